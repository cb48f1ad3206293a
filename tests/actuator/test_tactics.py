"""How a step finds its control when the plain way fails, and how a point of the page becomes a step."""

import pytest

from appwalker.records.base import Point
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from tests.support.walks import alarms

OUT_OF_REACH = 'style="position: relative; left: 3000px"'


def says(word):
    return f"onclick=\"out.textContent = '{word}'\""


@pytest.fixture
def replay(client, site):
    def run(body, step, expected):
        app = site(f'<body style="margin: 0">{body}<p id="out"></p>')
        steps = [
            Step(action_type="open_url", value=app.url + "/"),
            step,
            Step(action_type="assert_text", value=expected),
        ]
        job = WalkJob(app_url=app.url + "/", app_name="site", config=WalkConfig())
        return client.replay(job, [Scenario(steps=steps)])[0]

    return run


def icons(*words):
    return "".join(
        f'<button style="width: 40px; height: 40px; float: left" {says(w)}></button>' for w in words
    )


def test_an_icon_whose_selector_is_gone_is_found_by_its_place(replay):
    step = Step(action_type="click", selector=".gone", role="button", namesakes=2, spot=Point(x=60, y=20))

    assert replay(f"<div><i></i>{icons('a', 'second', 'c')}</div>", step, "second").outcome == "passed"


def test_a_neighbour_that_slid_into_its_place_is_not_taken_for_it(replay):
    step = Step(action_type="click", selector=".gone", role="button", namesakes=2, spot=Point(x=60, y=20))

    assert replay(icons("a", "third"), step, "third").outcome == "blocked"


def test_another_selector_is_tried_and_a_late_control_is_waited_for(replay):
    late = f"""<script>setTimeout(() => document.body.insertAdjacentHTML("afterbegin",
      `<button id="new" {says("came")}></button>`), 1200)</script>"""
    step = Step(action_type="click", selector="#old", alternatives=["#new"])

    assert replay(late, step, "came").outcome == "passed"


def test_the_keyboard_is_the_last_resort_and_hides_no_dead_or_covered_control(site, walk):
    app = site(f"""<h1>Home</h1><p id="out"></p><style>html, body {{ overflow: clip }}</style>
    <button {OUT_OF_REACH} {says("typed")}>Sunken</button>
    <button {OUT_OF_REACH}>Sunken and dead</button>
    <div style="position: relative"><button {says("under")}>Covered</button>
    <div id="lid" style="position: absolute; inset: 0"></div></div>""")

    result = walk(app)

    assert [(one.action_type, one.target_label) for one in result.transitions][:1] == [("press", "Sunken")]
    assert [note for note in result.coverage.notes if "Sunken" in note and "keyboard" in note]
    assert {one.label for one in result.coverage.untried if one.fate == "unreachable"} >= {"Sunken and dead"}
    assert [message.partition(":")[0] for message in alarms(result)] == ["Covered control"]


BOARD = """<div style="height: 2000px"></div><canvas id="board" width="300" height="200"></canvas>
<script>board.onclick = (event) => { out.textContent = `at ${event.offsetX},${event.offsetY}` }</script>"""


@pytest.mark.parametrize(
    "aim", [{"point": Point(x=250, y=2030)}, {"selector": "#board", "point": Point(x=250, y=30)}]
)
def test_a_point_is_clicked_wherever_the_page_is_scrolled(replay, aim):
    step = Step(action_type="click", target_label="East", **aim)

    assert replay(BOARD, step, "at 250,30").outcome == "passed"


@pytest.mark.parametrize(("shown", "seen_as"), [("Delete account", "Next"), ("Next", "Delete account")])
def test_the_leash_sees_both_the_element_under_a_point_and_its_label(replay, shown, seen_as):
    body = f'<button style="width: 200px; height: 50px" {says("gone")}><b>{shown}</b></button>'

    result = replay(body, Step(action_type="click", target_label=seen_as, point=Point(x=100, y=25)), "gone")

    assert result.outcome == "blocked" and "leash" in result.reason
