"""Back, Reload and key chords in real Chromium."""

import pytest

from appwalker.missions import parse_cards
from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker_services.emitter.exports import export_files
from tests.support.exported import run_pytest_exports, run_ts_exports

PAGES = {
    "/": """<h1>Home</h1><a href="/next">Next</a><p id="out"></p>
        <button onclick="history.pushState(0, '', '/?deep'); out.textContent = 'Deep'">Deeper</button>
        <form method="post" action="/orders"><button>Add order</button></form>
        <script>
        out.textContent = `Load ${sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1}`
        onpopstate = () => (out.textContent = "Popped")
        onkeydown = (e) => (out.textContent = `Key ${e.key} ${e.ctrlKey} ${e.shiftKey}`)
        </script>""",
    "/next": "<h1>Second page</h1>",
    "/orders": "<h1>Ordered</h1>",
}
BACK, RELOAD = Step(action_type="back"), Step(action_type="reload")


def click(label):
    return Step(action_type="click", target_label=label)


def press(key):
    return Step(action_type="press", value=key)


def shows(text):
    return Step(action_type="assert_text", value=text)


def scenario(app, *steps):
    return Scenario(
        name="history", app_url=app.url, steps=[Step(action_type="open_url", value=app.url), *steps]
    )


def replay(client, app, *steps):
    return client.replay(WalkJob(app_url=app.url + "/"), [scenario(app, *steps)])[0]


ALL_OF_THEM = [
    *(RELOAD, shows("Load 2")),
    *(click("Next"), shows("Second page"), BACK, shows("Home")),
    *(click("Deeper"), BACK, shows("Popped")),
    *(press("Control+k"), shows("Key k true false")),
    *(press("Shift+F2"), shows("Key F2 false true")),
    *(press("+"), shows("Key + false false")),
]


def test_each_does_what_it_does_for_a_person(client, site):
    assert replay(client, site(PAGES), *ALL_OF_THEM).outcome == "passed"


@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
def test_their_exports_do_the_same(site, tmp_path, run):
    app = site(PAGES)
    for name, text in export_files(scenario(app, *ALL_OF_THEM)).items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    assert [(one.passed, one.message) for one in run(tmp_path, app.url).values()] == [(True, "")]


@pytest.mark.parametrize("steps", [[RELOAD], [Step(action_type="open_url", value="/next"), BACK]])
def test_neither_sends_a_form_again(client, site, steps):
    app = site(PAGES)
    steps = [one.model_copy(update={"value": one.value and app.url + one.value}) for one in steps]

    replay(client, app, click("Add order"), *steps)

    assert len(app.asked("/orders", "POST")) == 1


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (BACK, "no page to go back to"),
        (press("Hyper+k"), '"Hyper" is none of'),
        (press("Shift+Delete"), "leash"),
    ],
)
def test_one_that_cannot_be_done_blocks_the_replay_with_the_cause(client, site, step, reason):
    result = replay(client, site(PAGES), step)

    assert result.outcome == "blocked" and reason in result.reason


def test_a_mission_card_names_them():
    text = "steps: [back, refresh, press: Control+k]\nsuccess: {text: Home}"

    [card] = parse_cards(text, name="card", source="card")

    assert card.steps == [BACK, RELOAD, press("Control+k")]
