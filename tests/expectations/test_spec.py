"""`--spec`: a model turns prose into expectations, and mends those that could not be carried out."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from appwalker.errors import AppWalkerError
from appwalker.storage.spec_files import load_spec
from tests.expectations.rooms import rooms
from tests.support.scripted_model import ScriptedModel, Status
from tests.support.sites import Site

SPEC = "# Rooms\n\nGuests book rooms. No booking lies in the past. The list can be exported.\n"


def written(requirement, that, **card):
    return {"requirement": requirement, "that": that, "card": json.dumps(card)}


PAST = written(
    "No booking lies in the past",
    "A past date is <b>refused</b>",
    steps=[{"flow": "Save", "with": {"Date": "yesterday"}}],
    then="refused",
)
EXPORT = written("can be exported", "It exports", steps=["click Download"], then="download")
MENDED = written("can be exported", "It exports", steps=["click Export"], then="download")
HOPELESS = {"requirement": "Guests book rooms", "that": "It books", "card": "$(touch made)"}


def writer(asked):
    return {"expectations": [MENDED, HOPELESS] if asked.json["not_carried_out"] else [PAST, EXPORT, HOPELESS]}


def walk_with(model, folder):
    app = Site(rooms())
    (folder / "spec.md").write_text(SPEC)
    command = [sys.executable, "-m", "appwalker_services.cli", "walk", app.url, "--spec", "spec.md"]
    command += ["--disposable", "--experiments", "none", "--fuzz", "valid", "--out", "out", "--json"]
    env = os.environ | model.environment | {"APPWALKER_HOME": str(folder / "home")}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=200)
    app.close()
    model.close()
    return SimpleNamespace(done=done, walk=json.loads(done.stdout), out=folder / "out", model=model)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return walk_with(ScriptedModel(spec=writer), tmp_path_factory.mktemp("spec"))


def test_the_model_gets_the_spec_and_the_map_and_mends_twice(run):
    first, second, third = run.model.asked("spec")

    assert "No booking lies in the past" in first.instructions and "Guest*, Room" in first.json["map"]
    export, hopeless = second.json["not_carried_out"]
    assert '"Download" is not on the page' in export["problem"] and "Export" in export["names_on_the_page"]
    assert [one["that"] for one in third.json["not_carried_out"]] == [hopeless["that"]]


def test_each_requirement_has_its_result(run):
    results = {one["requirement"]: one["outcome"] for one in run.walk["expectations"]}

    assert list(results.values()) == ["unmet", "met", "not_carried_out"]
    assert run.done.returncode == 1 and "Of 3 expectations" in run.done.stderr
    assert [one["category"] for one in run.walk["findings"] if one["severity"] == "major"] == [
        "unmet_expectation"
    ]
    assert len(list(run.out.glob("scenarios/test_*.py"))) == 2
    assert not (run.out.parent / "made").exists()


def test_the_reports_show_the_table_as_text(run):
    html, markdown, junit = (
        (run.out / name).read_text() for name in ("report.html", "summary.md", "junit.xml")
    )

    assert all(word in html for word in ("Requirement", "Could not be carried out", "&lt;b&gt;refused"))
    assert "No booking lies in the past" in markdown and "<b>refused" not in html + markdown
    assert 'name="It exports"' in junit


def test_a_model_that_does_not_read_the_spec_passes_no_walk(tmp_path):
    run = walk_with(ScriptedModel(spec=Status(400)), tmp_path)

    assert run.done.returncode == 2 and "did not read the spec" in run.done.stderr


@pytest.mark.parametrize(
    "data", [SPEC.replace("\n", "\r\n").encode("utf-8-sig"), SPEC.encode("utf-16"), f"\n\n{SPEC}\n".encode()]
)
def test_a_spec_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "spec.md").write_bytes(data)
    assert load_spec(tmp_path / "spec.md") == SPEC.strip()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "text"),
        (b"%PDF-1.7\n1 0 obj", "is a PDF"),
        (b"word " * 30_000, "longer than the limit"),
        (b"word " * 300_000, "limit"),
    ],
    ids=["empty", "picture", "PDF", "long", "huge"],
)
def test_a_bad_spec_names_the_cause(tmp_path, data, cause):
    (tmp_path / "spec.md").write_bytes(data)
    with pytest.raises(AppWalkerError, match=cause):
        load_spec(tmp_path / "spec.md")
