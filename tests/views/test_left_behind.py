import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.walk import HeldBack, OwnRecord
from appwalker.views.left_behind import left_behind_line
from appwalker.web.urls import origin_of
from appwalker_services.cli.summary import summary
from appwalker_services.gateway.mcp.briefs import left_behind_brief
from tests.support.records import a_full_walk
from tests.support.reports import report_of


def walk_that_left(sure=0, unsure=0, removed=None):
    walk = a_full_walk()
    note = OwnRecord(
        name="Fern zqabcde",
        url=f"{origin_of(walk.app_url)}/pots/new",
        target_label="Plant",
        reason="it clings",
    )
    walk.left_behind = [note.model_copy(update={"confirmed": True})] * sure + [note] * unsure
    walk.config, walk.cleaned_up = WalkConfig(clean_up=removed is not None), removed or 0
    return walk


@pytest.mark.parametrize(
    ("counts", "line"),
    [
        ((0, 0), ""),
        ((0, 0, 0), ""),
        (
            (2, 1),
            "The walk left 2 records behind and may have added 1 more; --clean-up deletes what a walk adds.",
        ),
        ((0, 0, 3), "The walk removed 3 records of its own, and left none behind."),
        ((0, 1, 3), "The walk removed 3 records of its own, but may have added 1 record."),
    ],
)
def test_the_line_tells_what_is_sure_from_what_is_not(counts, line):
    assert left_behind_line(walk_that_left(*counts)) == line


def test_every_account_names_the_record_its_page_its_control_and_why_it_stayed():
    walk = walk_that_left(sure=1, removed=2)
    files = report_of(walk)
    for said in (files["report.md"], files["report.html"], summary(walk), left_behind_brief(walk)):
        parts = ("removed 2 records", "Fern zqabcde", "pots/new", "Plant", "it clings")
        assert [part for part in parts if part not in str(said)] == []


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_a_held_message_is_listed_with_its_control(name):
    walk = a_full_walk()
    held = HeldBack(
        kind="request", what="SOCKET ws://x.test/live", url=walk.app_url, reason="", target_label="Hyväksy"
    )
    walk.coverage.held_back = [held]
    assert "Hyväksy" in report_of(walk)[name].decode()
