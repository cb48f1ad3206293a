import json

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.storage.scenario_files import MAX_FILE_BYTES, load_scenarios, rebase

STEPS = [
    {"action_type": "Open_URL", "value": "http://localhost:3000/café"},
    {"action_type": "FILL", "selector": "#n", "value": 3},
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("document", [STEPS, {"steps": STEPS}])
def test_a_file_reads_however_it_was_saved(tmp_path, encoding, document):
    text = "\n" + json.dumps(document, indent=1, ensure_ascii=False)
    (tmp_path / "order.json").write_text(text, encoding, newline="\r\n")
    [scenario] = load_scenarios(tmp_path / "order.json")
    assert (scenario.name, scenario.app_url) == ("order", "http://localhost:3000")
    assert [(s.action_type, s.value) for s in scenario.steps] == [
        ("open_url", STEPS[0]["value"]),
        ("fill", "3"),
    ]


def test_a_folder_or_the_out_folder_above_it_gives_all_its_scenarios(tmp_path):
    (tmp_path / "walk.json").write_text("{}")
    (tmp_path / "scenarios").mkdir()
    for name in ("b.JSON", "a.json", "test_a.py", "._a.json"):
        (tmp_path / "scenarios" / name).write_text(json.dumps(STEPS))
    for folder in (tmp_path, tmp_path / "scenarios"):
        assert [scenario.name for scenario in load_scenarios(folder)] == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b'{"steps": [', "line 1, column 12"),
        (b"\x80\x81\x82\x83", "not JSON text"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b" " * (MAX_FILE_BYTES + 1), "larger than 2 MB", id="large"),
        (7, "no steps"),
        ({"steps": "click"}, "not a list"),
        ({"format_version": 2, "steps": [{"action_type": "new"}]}, "newer App Walker"),
        ({"steps": STEPS, "viewport": {"width": 1}}, "viewport.width"),
        ([*STEPS, {"action_type": "clik\n"}], "step 3 has the unknown action_type 'clik"),
        (["click"], "step 1 has no action_type"),
        ([{"action_type": "click"}], "needs a selector or a target_label"),
        ([{"action_type": "click", "selector": []}], "step 1, 'selector'"),
        ([{"action_type": "fill", "selector": "#n"}], "needs a value"),
        ([{"action_type": "assert_check"}], "name of a check"),
        ([{"action_type": "open_url", "value": "file:///notes.txt"}], "http or https"),
    ],
)
def test_damage_is_one_line_that_names_the_file_and_the_cause(tmp_path, content, cause):
    file = tmp_path / "bad.json"
    file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(AppWalkerError, match=cause) as error:
        load_scenarios(file)
    assert "bad.json" in str(error.value) and "\n" not in str(error.value)


def test_nothing_to_load_is_an_error(tmp_path):
    with pytest.raises(AppWalkerError, match="no scenario file"):
        load_scenarios(tmp_path)
    with pytest.raises(AppWalkerError, match="No such file"):
        load_scenarios(tmp_path / "gone.json")


@pytest.mark.parametrize(
    ("walked", "url", "base", "expected"),
    [
        ("http://a:1/", "http://a:1/x?q=1#/y", "https://b", "https://b/x?q=1#/y"),
        ("http://a:1/", "http://a:10/x", "https://b", "http://a:10/x"),
        ("http://a:1/", "/x", "https://b/", "https://b/x"),
        ("http://a/login", "http://a/x", "http://b/login", "http://b/x"),
        ("http://a/", "http://a/x", "http://b/staging/", "http://b/staging/x"),
        ("http://a/app/", "http://a/app/x", "http://b/v2", "http://b/v2/x"),
        ("http://a/app/login", "http://a/app/x", "http://b/app", "http://b/app/x"),
    ],
)
def test_rebasing_moves_only_the_apps_own_urls(walked, url, base, expected):
    steps = [Step(action_type="open_url", value=url), Step(action_type="fill", value=url, page_url=url)]
    moved = rebase(Scenario(app_url=walked, steps=steps, login_steps=steps), base)
    assert (moved.steps[0].value, moved.steps[1].page_url, moved.steps[1].value) == (expected, expected, url)
    assert moved.login_steps == moved.steps
