"""`appwalker walkthrough`, as a user runs it."""

import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from appwalker_services.cli.main import run
from tests.support.react_form import SERVER_MESSAGE, SOURCE, signup_routes
from tests.support.scripted_model import Status
from tests.support.trace_viewer import contents_of, viewing


def walkthrough(folder, *arguments):
    command = [sys.executable, "-m", "appwalker_services.cli", "walkthrough", *map(str, arguments)]
    environment = os.environ | {"APPWALKER_HOME": str(folder / "home")}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_react_form_passes_and_its_trace_opens_in_playwrights_viewer(site, tmp_path):
    members = []
    done = walkthrough(tmp_path, site(signup_routes(members=members)).url + "/signup", "--folder", SOURCE)

    assert done.returncode == 0, done.stderr
    [member], [out] = members, (tmp_path / "appwalker-out").iterdir()
    assert re.fullmatch(r"walkthrough-\d{8}-\d{6}", out.name)
    assert done.stderr.count("Rejected") == 1 and SERVER_MESSAGE in done.stderr
    report, trace = (out / "report.md").read_text(), (out / "trace.zip").read_bytes()
    pictures = sorted(f"screenshots/{one.name}" for one in (out / "screenshots").iterdir())
    assert pictures[:2] == ["screenshots/01-page-load.png", "screenshots/02-fill-email.png"]
    assert all(picture in report for picture in pictures) and "schemas.ts" in report
    assert member["password"] not in done.stdout + done.stderr + report + contents_of(trace)

    with viewing(trace) as viewer:
        expect(viewer.steps.first).to_contain_text("Open http://127.0.0.1", timeout=60_000)
        page = viewer.show('Click "Next"', "Before")
        expect(page.get_by_label("Member reference")).to_have_value(member["member"])
        page = viewer.show(member["nickname"], "Before")
        expect(page.get_by_text(SERVER_MESSAGE)).to_have_css("color", "rgb(176, 0, 32)")
        expect(viewer.show('Click "Create account"').get_by_role("heading")).to_have_text("Welcome aboard")
        expect(viewer.panel("Network")).to_contain_text("422")


@pytest.mark.acceptance
def test_negative_finds_the_one_rule_that_a_react_form_does_not_enforce(site, tmp_path):
    url = site(signup_routes(unchecked="age")).url + "/signup"
    done = walkthrough(tmp_path, url, "--folder", SOURCE, "--negative", "--json")
    checks = json.loads(done.stdout)["checks"]
    assert done.returncode == 1
    assert {one["field"] for one in checks if one["result"] == "not_enforced"} == {"age"}
    assert {one["field"] for one in checks if one["result"] == "enforced"} >= {"member", "confirm", "terms"}


@pytest.fixture
def closed(site, tmp_path, monkeypatch):
    """The URL of an app that is not running."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path / "home"))
    app = site("")
    app.close()
    return app.url + "/signup"


def test_the_source_is_analyzed_while_the_app_is_not_running(closed, capsys):
    assert run(["walkthrough", closed, "--folder", str(SOURCE), "--analyze-only"]) == 0
    said = capsys.readouterr().out
    assert "member" in said and "at least 18" in said and "from the source alone" in said


def test_an_unreachable_app_still_gets_a_report(closed, tmp_path):
    assert run(["walkthrough", closed, "--out", "out"]) == 2
    assert "Blocked" in (tmp_path / "out/report.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--folder", "nowhere"], "nowhere"),
        (["--folder", str(SOURCE), "--entry", "Gone.tsx"], "Gone.tsx"),
        (["--entry", "App.tsx"], "--folder"),
        (["--value", "email"], "FIELD=TEXT"),
        (["--negative", "--analyze-only"], "only one"),
    ],
)
def test_bad_input_is_named_before_anything_starts(closed, tmp_path, capsys, arguments, cause):
    assert run(["walkthrough", closed, *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_wrong_key_is_named_before_anything_starts(closed, tmp_path, capsys, monkeypatch, scripted_model):
    for name, value in scripted_model(check=Status(401)).environment.items():
        monkeypatch.setenv(name, value)
    assert run(["walkthrough", closed]) == 2
    assert "APPWALKER_MODEL_API_KEY" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
