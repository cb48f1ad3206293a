import json
from pathlib import Path

import pytest

from appwalker.storage.archive import Summary
from appwalker.storage.archive.pruning import baseline_walk_ids
from appwalker_services.cli.main import with_baseline_value
from tests.support.records import APP
from tests.support.releases import bug, walk_with

NOWHERE = "http://127.0.0.1:9"


def test_baselines_are_set_got_listed_and_cleared_by_owner(record, archive, appwalker):
    walk = record(walk_with(bug(0)))

    assert appwalker("baseline", "set", walk.walk_id, "--notes", "reviewed").returncode == 0

    assert json.loads(appwalker("baseline", "get", "Shop admin", "--json").stdout)["notes"] == "reviewed"
    assert walk.walk_id in appwalker("baseline", "list").stdout
    assert json.loads(appwalker("baseline", "list", "--owner", "bob", "--json").stdout) == []
    assert baseline_walk_ids(archive.store) == {walk.walk_id}
    assert appwalker("baseline", "clear", "--app", "Shop admin").returncode == 0
    assert (baseline_walk_ids(archive.store), archive.finished(walk.walk_id)) == (set(), walk)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_diff_takes_ids_folders_and_files_as_editors_save_them(record, appwalker, encoding):
    socket = bug(0, message=f"{APP.replace('http', 'ws')}/live failed")
    base, new = record(walk_with(socket)), record(walk_with(bug(0), bug(1)))
    appwalker("baseline", "set", base.walk_id, "--file", "base.json")
    text = Path("base.json").read_text()
    Path("base.json").write_text(text, encoding, newline="\r\n")
    Path("new").mkdir()
    Path("new/walk.json").write_text(new.model_dump_json())

    failed = appwalker("diff", "base.json", "new", "--json", "--out", "report")

    assert "://" not in text and base.walk_id not in text
    assert (failed.returncode, len(json.loads(failed.stdout)["findings_new"])) == (1, 1)
    assert "Button B" in Path("report/diff.html").read_text()
    assert appwalker("diff", base.walk_id, "base.json").returncode == 0
    assert appwalker("diff", base.walk_id, "new", "--fail-on", "Blocker").returncode == 0
    appwalker("verdict", new.findings[1].finding_id, "not-a-bug", "--walk", "new")
    assert appwalker("diff", "base.json", "new").returncode == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("baseline set nothing", "no walk 'nothing'"),
        ("baseline set running", "still running"),
        ("baseline set failed", "cannot be a baseline"),
        ("baseline set good --app Blog", "another app"),
        ("baseline set good --file damaged.json", "in the way"),
        ("baseline set good --important none.json", "none.json"),
        ("baseline get Blog", "has no baseline"),
        ("baseline clear Blog", "has no baseline"),
        ("diff good running", "still running"),
        ("diff good blog", "another app"),
        ("diff damaged.json good", "damaged.json is damaged"),
        ("diff other.json good", "other.json is damaged"),
        ("diff newer.json good", "format 99"),
        ("diff missing.json good", "no file missing.json"),
        ("diff good good --fail-on soon", "--fail-on"),
        (f"walk {NOWHERE} --baseline", "has no baseline"),
        (f"walk {NOWHERE} --app Blog --baseline good", "another app"),
        (f"walk {NOWHERE} --baseline newer.json", "format 99"),
        ("verdict f00000000000 maybe", "no verdict"),
        ("verdict nothing real", "no finding"),
        ("verdict f00000000000 real", "Several apps"),
        ("checks --on nothing --app Blog", "No check"),
        ("digest --app nothing", "has not been walked"),
        ("tickets running", "still running"),
        ("tickets good nothing", "no finding"),
        ("tickets good --tracker trac", "--tracker"),
        ("tickets good --post", "is off"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(record, archive, appwalker, command, cause):
    record(walk_with(bug(0), walk_id="good"))
    record(walk_with(bug(0), walk_id="blog", app_name="Blog"))
    record(walk_with(walk_id="failed", status="error", error="No login"))
    archive.announce(Summary(walk=walk_with(walk_id="running", status="running")))
    files = {"damaged.json": '{"app_url": ', "other.json": "[1]", "newer.json": '{"format_version": 99}'}
    for name, text in files.items():
        Path(name).write_text(text)
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    result = appwalker(*command.split())

    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("rest", "is_alone"), [("", True), ("--json", True), ("localhost:3000", True), ("base.json", False)]
)
def test_the_baseline_flag_may_stand_alone(rest, is_alone):
    assert with_baseline_value(["--baseline", *rest.split()])[0] == "--baseline" + "=pinned" * is_alone
