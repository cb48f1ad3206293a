from collections import Counter

import pytest

from appwalker.model.vision import Sight, locate
from appwalker.records.base import Box, Point
from appwalker.records.config import Viewport
from appwalker.records.surface import Control
from appwalker.web.identity import fingerprint_of
from appwalker_services.frontier.graph.states import MAX_PICTURES
from tests.support.paper_app import BASE, button, link, paper_walk, screen
from tests.support.paper_model import guided_walk

SQUARE = Viewport(width=1000, height=1000)
CANVAS = Box(x=0, y=400, width=800, height=500)


def box(x, y):
    return Box(x=x - 20, y=y - 10, width=40, height=20)


def icon(selector, x, y, **fields):
    return Control(
        selector=selector, tag="button", role="button", box=box(x, y), **{"shape": selector, **fields}
    )


def sight(*spots):
    return {"controls": [{"label": label, "kind": "button", "x": x, "y": y} for label, x, y in spots]}


def look_at(page, *spots, **more):
    return guided_walk(
        lambda _: page, model={"vision": lambda _: sight(*spots)}, viewport=SQUARE, allow_writes=True, **more
    )


@pytest.mark.parametrize(
    ("save", "play"),
    [
        ((250, 125), (500, 750)),
        ((320, 100), (640, 600)),
        ((0.25, 0.125), (0.5, 0.75)),
        ((125, 250), (750, 500)),
    ],
    ids=["thousandths", "pixels", "fractions", "y first"],
)
def test_a_models_own_convention_is_learned_from_the_controls_that_the_dom_knows(save, play):
    hits = Counter()
    first = locate(Sight(**sight(("Save", *save))), Viewport(), [button("Save", box=box(320, 100))], hits)
    later = locate(Sight(**sight(("Play", *play))), Viewport(), [], hits)
    assert [one.point for one in first + later] == [Point(x=320, y=100), Point(x=640, y=600)]


def test_points_outside_the_picture_and_empty_labels_are_dropped():
    seen = locate(Sight(**sight(("Above", 10, -5), (" ", 10, 10), ("Fine", 500, 500))), Viewport())
    assert [(one.label, one.point) for one in seen] == [("Fine", Point(x=640, y=400))]


def test_only_what_the_dom_lacks_becomes_a_click_at_a_point_of_the_page():
    surface = Control(selector="canvas", tag="canvas", box=CANVAS, guessed=True)
    page = screen("Game", button("Save", box=box(100, 100)), button("Help", box=box(300, 100)), surface)
    page.canvases, page.scrolled = [CANVAS], Point(x=0, y=50)
    run = look_at(page, ("Store", 105, 102), ("help", 600, 200), ("Save", 200, 600), ("Save", 201, 601))
    (step,) = [action.step for action in run.actions if action.step.point]
    assert (step.target_label, step.selector, step.point) == ("Save", None, Point(x=200, y=650))
    assert [(one.label, one.selector) for one in run.state.controls_seen] == [("Save", None)]
    assert run.walk.coverage.controls["tried"] == 4


def test_an_icon_that_is_seen_to_delete_is_leashed_in_every_row():
    rows = [
        icon(f"#bin{row}", 500, 100 * row, shape="bin", pattern="bins", row_text=str(row))
        for row in (1, 2, 30)
    ]
    page = screen("Notes", icon("#star", 100, 100), *rows)
    spots = ("Delete", 500, 100), ("Favourite", 100, 100)
    run = look_at(page, *spots)
    assert [action.step.selector for action in run.actions[1:]] == ["#star"]
    assert run.walk.coverage.controls["leashed"] == 3
    assert [(one.what, one.flag) for one in run.walk.coverage.held_back] == [
        ("Delete", "--allow-destructive Delete")
    ]
    assert [one.action for one in run.state.refused] == ['click "Delete"']
    assert len(look_at(page, *spots, allow_destructive=["Delete"]).actions) == 5


@pytest.mark.parametrize("lack", ["failed", "blind", "gone", "slow"])
def test_icons_that_the_model_does_not_name_are_tried_as_the_rules_would(lack):
    page = screen("Notes", icon("#star", 100, 100))
    run = guided_walk(lambda _: page, model={"vision": lambda _: lack}, slow=lack == "slow")
    assert [action.step for action in run.actions] == paper_walk(lambda _: page)[1]
    assert "did not read 1 screen" in run.walk.coverage.notes[0]


def test_a_canvas_is_read_first_and_is_waited_for():
    def pages(path):
        page = screen(path, *(link(one, in_nav=True) for one in ("/a", "/b", "/c", "/game")))
        return page.model_copy(update={"canvases": [CANVAS] * (path == "/game")})

    run = guided_walk(pages, model={"vision": lambda _: sight(("Play", 200, 600))}, slow=True)
    assert [question.screenshot for question in run.asked("vision")] == ["/game"]
    assert run.labels[-1] == "Play"


def test_pictures_tell_the_states_of_a_screen_apart_up_to_a_cap():
    def scene(name):
        return screen("Game").model_copy(update={"url": BASE + "/", "canvases": [CANVAS], "picture": name})

    def repaint(action, trial):
        if action.step.point:
            trial.page = scene(action.step.target_label)
            trial.look, trial.screenshot = fingerprint_of(trial.page) + trial.page.picture, trial.page.picture

    spots = [(f"Door {letter}", 30 * number + 10, 600) for number, letter in enumerate("abcdefghijklmnop")]
    states = look_at(scene("hall"), *spots, react=repaint).walk.states
    assert (len(states), len({state.screen_id for state in states})) == (1 + MAX_PICTURES, 1)
    assert states[0].state_id == paper_walk(lambda _: scene(""))[0].states[0].state_id
