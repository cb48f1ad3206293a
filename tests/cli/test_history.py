import json
from pathlib import Path

import pytest

from appwalker.settings import load_settings
from appwalker.storage.archive import Archive
from tests.support.records import a_full_walk


@pytest.fixture
def stored():
    walk = a_full_walk(findings=12)
    Archive.of(load_settings()).publish(walk, [])
    return walk


def test_a_stored_walk_is_listed_and_shown_with_every_finding(appwalker, stored):
    assert stored.app_name in appwalker("list").stdout
    assert json.loads(appwalker("list", "--app", "another", "--json").stdout) == []
    shown = appwalker("show", stored.walk_id[:5]).stdout
    assert all(finding.finding_id in shown for finding in stored.findings)
    assert "already ended" in appwalker("stop", stored.walk_id).stdout


def test_a_folder_is_read_as_windows_saves_it(appwalker, stored):
    Path("out").mkdir()
    Path("out/walk.json").write_text(stored.model_dump_json(), encoding="utf-16")
    assert json.loads(appwalker("show", "out", "--json").stdout)["walk_id"] == stored.walk_id


def test_any_finding_is_exported_by_the_command_that_the_report_gives(appwalker, stored):
    minor = next(finding for finding in stored.findings if finding.severity == "minor")
    written = appwalker("export", stored.walk_id, minor.finding_id).stdout.splitlines()
    assert sorted(Path(path).suffix for path in written) == [".json", ".py", ".ts", ".yaml"]
    assert all(Path(path).is_file() for path in written)


def test_the_doctor_names_everything_that_is_missing(appwalker, monkeypatch):
    monkeypatch.setenv("APPWALKER_CHROMIUM", "/no/browser")
    Path("appwalker.toml").write_text("max-states = 0")
    result = appwalker("doctor", "--json")
    missing = [check["name"] for check in json.loads(result.stdout)["checks"] if not check["ok"]]
    assert (result.returncode, missing) == (2, ["Browser", "Config"])
