"""A walk keeps to the pace that it is asked for, and notices an app that goes away."""

import itertools
import time

import pytest

from appwalker.views.outcome import exit_status
from tests.support.sites import Reply, page

pytestmark = pytest.mark.slow

HOME = '<h1>Home</h1><a href="/a">Attic</a> <a href="/b">Basement</a>'
PAGES = {"/": HOME, "/a": "<h1>Attic</h1>", "/b": "<h1>Basement</h1>"}


def timed(routes, times):
    def answer(hit):
        times.append(time.monotonic())
        found = routes[hit.path]
        return found(hit) if callable(found) else found

    return dict.fromkeys(routes, answer)


def test_a_delay_comes_before_every_action(site, walk):
    times = []

    walk(site(timed(PAGES, times)), delay_s=0.4, workers=1)

    assert len(times) >= len(PAGES)
    assert all(later - earlier >= 0.4 for earlier, later in itertools.pairwise(times))


def test_retry_after_is_obeyed_and_the_page_is_asked_for_again(site, walk):
    times, limited = [], []

    def attic(_):
        if limited:
            return PAGES["/a"]
        limited.append(len(times))
        return Reply(page("<h1>Too many requests</h1>"), 429, headers={"Retry-After": "2"})

    done = walk(site(timed(PAGES | {"/a": attic}, times)), workers=1)

    assert times[limited[0]] - times[limited[0] - 1] >= 2
    assert {state.heading for state in done.states} == {"Home", "Attic", "Basement"}
    assert not done.findings
    assert any("429" in note for note in done.coverage.notes)


def test_an_app_that_goes_away_ends_the_walk_with_no_finding(site, walk, monkeypatch):
    monkeypatch.setattr("appwalker_services.actuator.session.pacing.OUTAGE_S", 1.0)

    def last_page(_):
        served.close()
        return '<h1>Attic</h1><a href="/c">Chest</a>'

    served = site(PAGES | {"/a": last_page})

    done = walk(served, workers=1)

    assert (exit_status(done), done.end_reason) == (2, "unreachable")
    assert "went away" in done.error
    assert not done.findings
