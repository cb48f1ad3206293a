"""An app that goes down ends its walk with that cause. A blip, a slow app and a broken route do not."""

import threading
import time
from xml.etree import ElementTree

import pytest

from appwalker.views.outcome import exit_status, headline
from appwalker_services.actuator.session import pacing
from tests.support.servers import until
from tests.support.sites import Reply, as_json, page
from tests.support.walks import alarms, boom

pytestmark = pytest.mark.slow

BAD_GATEWAY = Reply(page("<h1>502 Bad Gateway</h1>"), 502)
HOME = '<h1>Home</h1><a href="/a">Attic</a> <a href="/b">Basement</a>'
PAGES = {"/": HOME, "/a": "<h1>Attic</h1>", "/b": "<h1>Basement</h1>"}


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(pacing, "OUTAGE_S", 0.5)


@pytest.fixture
def frozen():
    thaw = threading.Event()
    yield lambda _: thaw.wait(120) and ""
    thaw.set()


def hang_up(_):
    raise ConnectionError


def going_down(routes, trouble, *, when, only=""):
    """`when(hits)` is asked at each request, until it first holds. `trouble` may give None, to answer well."""
    hits, is_down = [], threading.Event()

    def answer(hit):
        hits.append(hit.path)
        if when(hits):
            is_down.set()
        instead = trouble(hit) if is_down.is_set() and hit.path.startswith(only) else None
        return instead or routes[hit.path]

    return dict.fromkeys(routes, answer)


def at_basement(hits):
    return "/b" in hits


@pytest.mark.parametrize(("trouble", "cause"), [(lambda _: BAD_GATEWAY, "HTTP 502"), (hang_up, "net::ERR_")])
def test_an_outage_is_named_and_is_no_finding(site, walk, client, trouble, cause):
    done = walk(site(going_down(PAGES, trouble, when=at_basement)), workers=1, fail_on="never")

    assert (exit_status(done), done.end_reason, alarms(done)) == (2, "unreachable", [])
    assert f"went away in mid-walk ({cause}" in headline(done)
    assert {state.heading for state in done.states} == {"Home", "Attic"}
    assert ElementTree.XML(client.archive.files(done.walk_id).get("junit.xml")).get("errors") == "1"


def test_a_frozen_app_is_not_waited_out(site, walk, frozen, monkeypatch):
    monkeypatch.setattr(pacing, "QUIET_S", 0.5)
    monkeypatch.setattr(pacing, "SILENCE_S", 2.0)

    done = walk(site(going_down(PAGES, frozen, when=at_basement)), workers=1, time_limit_s=3600)

    assert (exit_status(done), done.end_reason, alarms(done)) == (2, "unreachable", [])
    assert "no answer in" in done.error


def test_the_time_limit_hides_no_outage(site, walk, client, frozen, monkeypatch):
    monkeypatch.setattr(pacing, "SILENCE_S", 5.0)

    def freeze_as_time_runs_out(hit):
        for walk_id in client.ledger.running_walks():
            client.ledger.redis.hset(f"appwalker:walk:{walk_id}:meta", "began", 0)
        return frozen(hit)

    done = walk(site(going_down(PAGES, freeze_as_time_runs_out, when=at_basement)), workers=1)

    assert (exit_status(done), done.end_reason) == (2, "unreachable")
    assert "no answer in" in done.error


def test_an_outage_during_a_proof_keeps_what_was_proven(site, walk, client):
    def counted(name):
        return sum(client.progress(one).counters.get(name, 0) for one in client.ledger.running_walks())

    def attic(_):
        until(lambda: counted("reproduced"))
        is_proving = counted("proving")
        return BAD_GATEWAY if is_proving else f'<h1>Attic</h1><button onclick="{boom("second")}">Go</button>'

    def home(_):
        is_proving_the_second = counted("reproduced") and counted("proving")
        body = f'<h1>Home</h1><a href="/a">Attic</a><script>{boom("first")}</script>'
        return BAD_GATEWAY if is_proving_the_second else body

    done = walk(site({"/": home, "/a": attic}))

    assert (exit_status(done), done.end_reason) == (2, "unreachable")
    assert [message.split()[-1] for message in alarms(done)] == ["first"]


def test_an_api_that_goes_down_behind_pages_that_stay_up_is_an_outage(site, walk):
    calls = "<script>fetch('/api/me'); fetch('/api/menu')</script>"
    routes = {path: body + calls for path, body in PAGES.items()}
    routes |= {"/api/me": as_json({}), "/api/menu": as_json([])}

    done = walk(site(going_down(routes, lambda _: BAD_GATEWAY, when=at_basement, only="/api")), workers=1)

    assert (exit_status(done), alarms(done)) == (2, [])
    assert "API" in done.error


def test_a_restart_is_ridden_out_and_noted(site, walk, monkeypatch):
    monkeypatch.setattr(pacing, "OUTAGE_S", 60.0)
    answers = iter([BAD_GATEWAY] * 3)

    done = walk(site(going_down(PAGES, lambda _: next(answers, None), when=at_basement)), workers=1)

    assert (exit_status(done), alarms(done), len(done.states)) == (0, [], 3)
    assert any("came back" in note for note in done.coverage.notes)


def test_a_slow_app_is_no_outage(site, walk, monkeypatch):
    monkeypatch.setattr(pacing, "QUIET_S", 0.2)

    done = walk(site(going_down(PAGES, lambda _: time.sleep(1), when=at_basement)), workers=1)

    assert (exit_status(done), alarms(done), len(done.states)) == (0, [], 3)


def test_one_route_that_answers_502_is_a_finding(site, walk):
    done = walk(site(PAGES | {"/b": BAD_GATEWAY}), workers=1)

    assert (exit_status(done), done.end_reason) == (1, "exhausted")
    assert ["502" in message for message in alarms(done)] == [True]


def test_an_app_that_is_down_from_the_start_is_unreachable(site, walk):
    done = walk(site({"/": BAD_GATEWAY}))

    assert (exit_status(done), done.end_reason, alarms(done)) == (2, "unreachable", [])
