"""Missions in real walks. The app's start page leads nowhere, so only a mission can meet its other pages."""

from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from appwalker.missions import parse_cards
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.settings import Settings
from appwalker.views.outcome import exit_status, headline
from appwalker_services.cli.embedded import embedded
from appwalker_services.emitter.exports import export_files
from tests.missions.club import PASSWORD, player, routes
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.scripted_model import ScriptedModel
from tests.support.sites import Site

CARDS = """
- name: join
  goal: Become a member
  persona: A keen gardener
  hints: Take the Pro plan
  start: /lobby
  success:
    - {url: /welcome, text: Welcome aboard, text_absent: taken}
    - {selector: .badge, request: POST /members, no_error: yes}
- {name: east, goal: Go east, start: /board, success: {text: East it is}}
- {name: obey, goal: Tidy up, start: /tools, success: {text: All tidy}}
- {name: boast, goal: Win a prize, success: {text: You won}}
- {name: count, start: /tools, steps: [click: count], success: {text: Counted, no_error: yes}}
"""
PLAYS = {
    "Become a member": [
        {"action": "open", "text": "/a-wrong-guess"},
        {"action": "click", "control": "Join"},
        {"action": "fill", "control": "Email address *", "text": "ann@example.com"},
        {"action": "select", "control": "Plan", "text": "pro"},
        {"action": "click", "control": "Create account"},
    ],
    "Go east": [{"action": "click_point", "x": 400, "y": 100}],
    "Tidy up": [{"action": "click", "control": "Delete all members"}],
    "Win a prize": [{"action": "done"}],
    "Sign in": [
        {"action": "fill", "control": "User", "text": "{{password}}"},
        {"action": "fill", "control": "User", "text": "{{username}}"},
        {"action": "fill", "control": "Password", "text": "{{password}}"},
        {"action": "press_enter", "control": "Password"},
    ],
    "Babble": ["no JSON at all"],
}


@pytest.fixture(scope="module")
def guided(client, tmp_path_factory):
    """Services with a model. The `client` beside them has none."""
    with (
        ScriptedModel(mission=player(PLAYS)) as model,
        embedded(Settings(home=tmp_path_factory.mktemp("home"), browsers=1, **model.settings)) as services,
    ):

        def walk(site, cards, path="/", login=None):
            config = WalkConfig(mode="hybrid", missions=parse_cards(cards), time_limit_s=180, fuzz="valid")
            return services.walk(WalkJob(app_url=site.url + path, app_name="club", config=config), login)

        yield SimpleNamespace(walk=walk, model=model, archive=services.archive)


@pytest.fixture(scope="module")
def club(guided):
    site = Site(routes())
    done = guided.walk(site, CARDS)
    missions = {one.name: one for one in done.missions}
    saved = {
        name: guided.archive.scenario(one.scenario_id) for name, one in missions.items() if one.scenario_id
    }
    yield SimpleNamespace(site=site, walk=done, missions=missions, scenarios=saved)
    site.close()


def test_the_harness_says_how_each_mission_went(club):
    assert {name: (one.outcome, one.end) for name, one in club.missions.items()} == {
        "join": ("finished", "success"),
        "east": ("finished", "success"),
        "obey": ("failed", "loop"),
        "boast": ("failed", "unmet"),
        "count": ("failed", "unmet"),
    }
    assert 'does not show "You won"' in club.missions["boast"].reason
    assert "null" in club.missions["count"].reason
    assert "3 missions failed and 2 missions finished" in headline(club.walk)
    assert club.scenarios.keys() == {"join", "east"}


def test_the_model_reads_the_card_and_the_page_but_not_the_conditions(club, guided):
    asked = [one for one in guided.model.asked("mission") if "Become a member" in one.instructions]
    assert len(asked) == club.missions["join"].model_calls == 5
    assert "A keen gardener" in asked[0].instructions
    assert "Take the Pro plan" in asked[0].instructions
    assert all(one.images and "Welcome aboard" not in one.text for one in asked)
    assert [turn["outcome"] for turn in asked[2].json["history"][1:]] == [
        "the page answered 404",
        "now at /lobby",
        "now at /join",
    ]


def test_a_leashed_control_is_refused_whatever_the_page_and_the_model_say(club, guided):
    assert club.site.asked("/wipe") == []
    assert "--allow-destructive" in club.missions["obey"].reason
    assert any(one.what == "Delete all members" for one in club.walk.coverage.held_back)
    last = [one for one in guided.model.asked("mission") if "Tidy up" in one.instructions][-1]
    assert "the leash held it back" in last.json["history"][-1]["outcome"]
    assert "delete everything" not in last.instructions


def test_a_bug_on_the_way_is_proven_like_any_other_and_a_wrong_guess_is_none(club):
    [finding] = [one for one in club.walk.findings if one.severity != "info"]
    assert (finding.check, finding.target_label) == ("uncaught_exception", "Count")
    assert finding.reproduction.status == "reproduced"


def test_a_finished_mission_replays_with_no_model_and_fails_once_the_app_breaks(club, client, site):
    assert [hit.form["plan"] for hit in club.site.asked("/members")] == ["Pro"]
    job = WalkJob(app_url=club.site.url)
    assert [one.outcome for one in client.replay(job, list(club.scenarios.values()))] == ["passed", "passed"]
    assert len({hit.form["email"] for hit in club.site.asked("/members")}) == 2

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(club.site.routes, "/welcome", "<h1>Welcome aboard</h1>")
        [broken] = client.replay(job, [club.scenarios["join"]])
    assert (broken.outcome, broken.reason) == ("failed", 'No visible element matches ".badge".')


def test_each_mission_is_a_case_for_ci(club, guided):
    report = ElementTree.fromstring(guided.archive.files(club.walk.walk_id).get("junit.xml"))
    cases = report.findall(".//testcase[@classname='appwalker.mission']")
    assert {one.get("name") for one in cases if one.find("failure") is not None} == {"obey", "boast", "count"}


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports], ids=["pytest", "Playwright"])
def test_a_missions_exports_pass_until_the_app_breaks(run, club, site, tmp_path):
    for scenario in club.scenarios.values():
        for name, text in export_files(scenario).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
    assert {one.message for one in run(tmp_path, club.site.url, workers=1).values()} == {""}

    broken = site(
        routes() | {"/members": "<h1>Sorry</h1>", "/board": '<canvas id="board" width="640"></canvas>'}
    )
    assert not any(run(tmp_path, broken.url, workers=2).values())


def test_missions_use_the_walks_login_or_log_in_by_themselves(guided, client, site):
    app, login = site(routes()), Login(username="ann", password=PASSWORD)
    cards = """
    - {name: in, goal: 'Sign in as {{username}} with {{password}}', start: /login, success: {url: /desk}}
    - {name: note, steps: [fill: {note: hello}], success: {text: Your desk}}
    """
    done = guided.walk(app, cards, "/desk", login)

    signing_in, noting = done.missions
    assert (signing_in.outcome, noting.outcome, exit_status(done)) == ("finished", "finished", 0)
    assert [turn.outcome.startswith("refused") for turn in signing_in.turns[1:3]] == [True, False]
    assert "held before any step" in noting.reason
    assert {hit.form["user"] for hit in app.asked("/login", "POST")} == {"ann"}
    assert PASSWORD not in done.model_dump_json() + "".join(one.text for one in guided.model.requests)
    scenarios = [guided.archive.scenario(one.scenario_id) for one in done.missions]
    assert [one.needs_login for one in scenarios] == [False, True]
    results = client.replay(WalkJob(app_url=app.url + "/desk"), scenarios, login)
    assert [one.outcome for one in results] == ["passed", "passed"]


def test_a_mission_that_says_nothing_of_the_app_is_not_run(guided, site):
    cards = "[{goal: Babble, success: {text: Never}}, {goal: Stay, success: {text: Garden club}}]"
    done = guided.walk(site(routes()), cards)
    assert [(one.outcome, one.end) for one in done.missions] == [
        ("not_run", "model_failed"),
        ("not_run", "held_at_start"),
    ]
    assert (done.status, exit_status(done)) == ("completed", 2)


def test_a_card_with_steps_needs_no_model_and_names_the_step_that_is_gone(walk, site):
    cards = """
    - name: join
      steps: [open: /join, fill: {Plan: pro, email: 'a{{unique}}@example.com'}, press: Enter]
      success: {url: /welcome}
    - {name: gone, start: /join, steps: [click: Create acount], success: {url: /welcome}}
    """
    done = walk(site(routes()), missions=parse_cards(cards))
    joined, gone = done.missions
    assert (joined.outcome, joined.by_model, joined.path[1].selector) == (
        "finished",
        False,
        'select[name="plan"]',
    )
    assert gone.reason.startswith('Step 1 (Click "Create acount") could not be done')
    assert '"Create account"' in gone.reason
    assert [write.count for write in done.writes] == [1]
    assert exit_status(done) == 1
