"""Real walks of a small app, held against a baseline."""

import json
import uuid

import pytest

from appwalker.api.client import GatewayClient, GatewayError
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.releases.baselines import baseline_of, file_text
from appwalker.releases.diffing import diff_of
from appwalker.settings import Settings
from appwalker.storage.volatile_regions import volatile_regions_in
from appwalker.views.outcome import exit_status
from tests.support.gateways import serving
from tests.support.releases import kiosk, names
from tests.support.sites import Reply, Site, page

pytestmark = pytest.mark.slow

BUGS = ("pour", "stock", "order")


def walked(client, app, baseline=None, login=None, app_name=None, **config):
    job = WalkJob(
        app_url=app.url, app_name=app_name or uuid.uuid4().hex, config=WalkConfig(fuzz="off", **config)
    )
    if baseline:
        baseline = baseline.model_copy(update={"app_name": job.app_name})
    return client.wait(client.submit(job, login, baseline))


@pytest.fixture(scope="module")
def first(client):
    app = Site(kiosk(*BUGS))
    walk = walked(client, app, app_name="kiosk")
    app.close()
    assert names(walk.findings) == sorted(BUGS)
    return walk


def test_bugs_fixed_and_planted_give_exactly_that_diff_at_another_port_and_build(client, site, first):
    app = site(
        kiosk("pour", "grind", "tip", build=1, extra='<p><button onclick="this.append(1)">Sugar</button>')
    )

    walk = walked(client, app, baseline_of(first), app_name="kiosk")

    diff = walk.diff
    assert names(diff.findings_new) == ["grind", "tip"]
    assert names(diff.findings_resolved) == ["order", "stock"]
    assert names(diff.findings_persistent) == ["pour"]
    assert diff.findings_persistent[0].cause_key not in {one.cause_key for one in first.findings}
    assert (diff.findings_not_rechecked, diff.states_added, diff.states_removed) == ([], [], [])
    assert [one.changes for one in diff.states_changed] == [['New: "Sugar".']]
    assert (diff.signal, exit_status(walk), diff.config_differences) == ("fail", 1, [])
    assert (walk.totals.findings_new, walk.totals.findings_repeated) == (2, 1)
    files = client.archive.files(walk.walk_id)
    assert "Against the baseline: Fail: 2 new findings, 2 resolved" in files.get("report.md").decode()
    assert "change by themselves" in files.get("diff.html").decode()
    assert len(volatile_regions_in(files.get(walk.states[0].screenshot))) == 1
    pages = [hit.path for hit in app.hits if hit.path in ("/", "/bar", "/till")]
    assert pages[0] != "/", "the known findings are replayed first"
    assert app.hits[-1].path == "/api/orders", "but one that writes comes last"


def test_a_tenth_of_the_budget_is_inconclusive_and_resolves_nothing(client, site, first):
    budget = max(first.totals.actions // 10, 1)

    walk = walked(client, site(kiosk(*BUGS)), baseline_of(first), max_actions=budget, allow_writes=False)

    assert (walk.diff.signal, exit_status(walk)) == ("inconclusive", 2)
    assert (walk.diff.findings_resolved, walk.diff.states_removed) == ([], [])
    assert names(walk.diff.findings_persistent) == ["pour", "stock"]
    assert names(walk.diff.findings_not_rechecked) == ["order"]
    assert {one.setting for one in walk.diff.config_differences} == {"max_actions", "may_write"}


def test_a_broken_login_is_inconclusive(client, site, first):
    form = """<h1>Sign in</h1><form method="post"><label>User <input name="user"></label>
    <label>Password <input type="password" name="password"></label><button>Sign in</button></form>"""
    app = site(
        {"/*": lambda hit: Reply(page(form + "<p role=alert>Wrong password</p>" * (hit.method == "POST")))}
    )
    baseline = baseline_of(first).model_copy(update={"logged_in": True})

    walk = walked(client, app, baseline, Login(username="ada", password="stale-password"))

    assert (walk.end_reason, walk.diff.signal, exit_status(walk)) == ("login_failed", "inconclusive", 2)
    assert names(walk.diff.findings_not_rechecked) == sorted(BUGS)


def test_a_committed_file_passes_known_bugs_and_fails_an_important_scenario(appwalker, site, first, tmp_path):
    def scenario(text):
        steps = [Step(action_type="open_url", value="/till"), Step(action_type="assert_text", value=text)]
        return Scenario(name=text, steps=steps)

    file = tmp_path / "baseline.json"
    file.write_text(
        file_text(baseline_of(first).model_copy(update={"scenarios": [scenario("Till"), scenario("Gone")]}))
    )

    done = appwalker(
        "walk", site(kiosk(*BUGS)).url, "--fuzz", "off", "--baseline", file, "--out", "out", "--json"
    )

    diff = json.loads((tmp_path / "out/diff.json").read_text())
    assert (done.returncode, json.loads(done.stdout)["diff"]) == (1, diff)
    assert [one["outcome"] for one in diff["scenarios"]] == ["passed", "failed"]
    assert (len(diff["reasons"]), diff["findings_new"], len(diff["findings_persistent"])) == (1, [], 3)
    assert {"junit.xml", "findings.sarif", "summary.md", "diff.html"} <= {
        one.name for one in tmp_path.glob("out/*")
    }
    assert appwalker("baseline", "set", "out", "--app", "kiosk", "--file", "again.json").returncode == 0
    assert (tmp_path / "again.json").read_text() == file_text(baseline_of(first))


def test_a_morning_over_rest(client, site):
    app = site(kiosk("pour", "tip"))
    with serving(client, Settings(requests_per_minute=10**6)) as gateway:
        ada, bob = (
            GatewayClient(gateway.url, gateway.operations.tokens.create(one), one) for one in ("ada", "bob")
        )
        base = ada.wait(ada.start_walk(app.url, app_name="a/b", fuzz="off").walk_id)
        pour, tip = (one.finding_id for one in base.findings)
        ada.set_baseline(base.walk_id, notes="reviewed")

        review = ada.review(pour)
        assert review.replay_status == "reproduced 2/2"
        assert [stop.state.route_template for stop in review.trajectory] == ["/", "/bar"]
        assert len(review.contact_sheet) == len(review.finding.steps) + 1
        assert all(ada.file(base.walk_id, frame.shot.key) for frame in review.contact_sheet)
        assert ada.request("GET", f"app-findings/{pour}/contact-sheet.jpg").content[:2] == b"\xff\xd8"
        assert list(review.exports) == ["JSON", "pytest", "Playwright", "Maestro"]
        for attempt in (
            lambda: bob.review(pour),
            lambda: bob.diff(base.walk_id),
            lambda: bob.baseline("a/b"),
        ):
            with pytest.raises(GatewayError) as refusal:
                attempt()
            assert refusal.value.status == 404
        with pytest.raises(GatewayError, match="baseline: There is no walk"):
            bob.start_walk(app.url, baseline=base.walk_id)

        ada.judge(tip, "not_a_bug")
        app.routes.update(kiosk("tip"))
        assert ada.verify(pour).status == "resolved"
        runs = ada.run_all_scenarios("a/b")
        assert (runs.passed, runs.failed) == (1, 1)

        app.routes.update(kiosk("pour", "tip"))
        again = ada.wait(ada.start_walk(app.url, app_name="a/b", fuzz="off", baseline="pinned").walk_id)
        assert [(one.seen_count, one.regression, one.verdict) for one in again.findings] == [
            (2, True, None),
            (2, False, "not_a_bug"),
        ]
        assert again.diff.signal == ada.diff(again.walk_id).signal == diff_of(base, again).signal == "fail"
        assert "(regression)" in ada.diff_report(again.walk_id, "summary.md")
        assert [ticket.finding_id for ticket in ada.tickets(again.walk_id)] == [pour]
        assert [one.finding_id for one in ada.digest().apps[0].findings] == [pour]
        assert not ada.switch_check("a/b", "dead_control", enabled=False).enabled
        with pytest.raises(GatewayError, match="Only an admin"):
            ada.file_tickets(again.walk_id)
        ada.clear_baseline("a/b")
        assert ada.baselines() == []
