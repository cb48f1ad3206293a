"""The list of what a walk added, and when the frontier asks for a clean-up."""

from datetime import UTC, datetime

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.exploration import Fatal, Tally, Trial, way_to
from appwalker.records.job import WalkJob
from appwalker.records.walk import OwnRecord
from appwalker.runtime.messages import CleanedUp, CleanUp, Drained, Tallied
from appwalker_services.frontier.left_behind import NOT_REACHED, LeftBehind, folded
from appwalker_services.frontier.machine import Frontier
from tests.support.surfaces import APP, a_button, a_page


def added(path="/add", token="zqabcde", **fields):
    return OwnRecord(name=f"Sample {token}", token=token, url=APP + path, **fields)


def drained(*records, clean_up=True, **ending):
    frontier = Frontier(WalkJob(app_url=APP, config=WalkConfig(clean_up=clean_up)))
    frontier.apply(Tallied(replay_id="one", tally=Tally(added=list(records))))
    (sent,) = frontier.apply(Drained(started_at=datetime.now(UTC), **ending))
    return frontier, sent


@pytest.mark.parametrize("confirmed", [True, False])
def test_the_pages_of_one_form_are_one_record(confirmed):
    last = added("/step/3", confirmed=confirmed)
    assert folded([added("/step/1"), added("/step/2"), last]) == [last]


def test_records_that_are_alike_are_counted():
    records = folded([added(confirmed=True)] * 2 + [added(token="")] * 3)
    assert [(one.count, one.confirmed) for one in records] == [(3, False), (2, True)]


@pytest.mark.parametrize("halted", [None, "time_limit"])
def test_the_clean_up_comes_before_the_conclusion(halted):
    frontier, sent = drained(added(), added(token="zqother"), halted=halted)
    assert isinstance(sent, CleanUp)

    (ending,) = frontier.apply(CleanedUp(left=sent.records[1:], removed=1))
    assert ending.walk.cleaned_up == 1
    assert [(one.token, one.reason) for one in ending.walk.left_behind] == [("zqother", NOT_REACHED)]


def test_a_clean_up_that_never_began_leaves_the_list_whole():
    frontier, _ = drained(added())
    assert frontier.apply(CleanedUp())[0].walk.left_behind == [added(reason=NOT_REACHED)]


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ({"clean_up": False}, ""),
        ({"halted": "stopped"}, "the walk was stopped before its clean-up"),
        ({"fatal": Fatal(reason="login_lost", message="Gone.")}, "the walk failed before its clean-up"),
    ],
)
def test_there_is_none_unasked_after_stop_or_after_a_failure(ending, reason):
    assert drained(added(), **ending)[1].walk.left_behind == [added(reason=reason)]


def test_the_clean_up_is_told_of_the_pages_that_show_a_record_or_delete_any():
    left_behind = LeftBehind()
    labels = {"/all": "Sample zqabcde", "/review": "Delete", "/help": "Log out", "/notes/4": "Delete"}
    pages = (a_page(a_button(label), path=path) for path, label in labels.items())
    left_behind.note_pages(Trial(key="", result="done", page=page) for page in pages)

    asked = left_behind.clean_up()
    assert asked.seen == {"zqabcde": [way_to(f"{APP}/all")]}
    assert asked.lists == [way_to(f"{APP}/all"), way_to(f"{APP}/review")]
