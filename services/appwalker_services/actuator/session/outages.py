"""Tells an app that has gone down from a route that is broken, and waits a while for it to come back.

A failed request only raises the question. The app is down where what answered before does so no more:
its start page, or all of the known calls that its pages make as they load.
"""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from appwalker.records.evidence import Request
from appwalker.web.urls import origin_of, rough_route
from appwalker_services.actuator.driver import Cancelled, Exchange
from appwalker_services.actuator.session import pacing
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.job_log import WalkFailure
from appwalker_services.actuator.session.knock import Knocked, knock
from appwalker_services.actuator.session.reachability import absence_in
from appwalker_services.actuator.session.surface import Surface

_REACHED = "slowest answer"
"""On the board, once the start page has answered: the most seconds that a page has taken."""
_LEAST_WITNESSES, _MOST_WITNESSES = 2, 3
"""One call that stops answering is a broken route."""
_POLL_S = 0.5
_CAME_BACK = "The app was away for a moment and came back. What the walk did meanwhile was done again."


def note_reached(surface: Surface, acted: Acted) -> None:
    """From now on the start page is known to answer."""
    if not surface.work.board.get(_REACHED):
        surface.work.board.set(_REACHED, str(_page_wait_s(acted)))


def check_app(surface: Surface, acted: Acted, *, tolerant: bool) -> None:
    """Raises `WalkFailure` where the app is down, and unless `tolerant`, `Disturbed` where it was."""
    _learn_witnesses(surface, acted)
    if (waited_s := _page_wait_s(acted)) > pacing.QUIET_S and surface.work.board.get(_REACHED):
        surface.work.board.set(_REACHED, str(max(waited_s, _slowest_s(surface))))
        surface.job_log.notes.append(f"The app was slow at times: a page took over {pacing.QUIET_S:g} s.")
    faults = {_fault_of(one.request): one.request for one in acted.exchanges if _is_sign(surface, one)}
    # A proof always asks, since a finding rests on it.
    signs = [
        one for fault, one in faults.items() if surface.is_proof or fault not in surface.cache.own_faults
    ]
    if not signs or (tolerant and not surface.work.board.get(_REACHED)):
        return
    was_away = _await_app(surface, _url_of(signs[0]))
    if surface.work.cancelled.is_set():
        raise Cancelled
    if tolerant:
        return
    if was_away:
        raise pacing.Disturbed("the app kept going away")
    # The app may have come back before it was asked, and a page that is only read can be asked for again.
    page = next((one for one in signs if one.is_page and absence_in(one)), None)
    has_written = any(one.is_write for one in acted.evidence.requests)
    if (
        page
        and not (has_written or surface.is_proof)
        and surface.work.board.first(f"again {_fault_of(page)}")
    ):
        raise pacing.Disturbed("the page gave no answer of the app's")
    surface.cache.own_faults.update(faults)


@contextlib.contextmanager
def watching(surface: Surface) -> Iterator[None]:
    """Around a job. It does not wait out a frozen app, nor let the time limit hide an outage."""
    done = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        watch = pool.submit(_watch, surface, done)
        try:
            with contextlib.suppress(Cancelled):
                yield
        finally:
            done.set()
        has_answered_since = watch.result()
    if surface.work.cancelled.is_set():
        if not has_answered_since and surface.work.board.get(_REACHED) and surface.work.board.linger():
            _await_app(surface, surface.cache.job.app_url)
        raise Cancelled


def _watch(surface: Surface, done: threading.Event) -> bool:
    """For a page on its way, which holds up the job's thread. Returns whether it outlasted the job's time."""
    asked_about: Exchange | None = None
    while not done.wait(_POLL_S):
        quiet = (one for one in surface.driver.events(keep=True).exchanges if _is_quiet(one))
        page = next((one for one in quiet if one.request.is_page and not one.finished), None)
        if page is None or page is asked_about or not surface.work.board.get(_REACHED):
            continue
        asked_about = page

        def is_moot(page: Request = page.request) -> bool:
            is_answered = page.status is not None and not absence_in(page)
            return is_answered or (done.is_set() and not surface.work.cancelled.is_set())

        try:
            _await_app(surface, surface.cache.job.app_url, is_moot)
        except WalkFailure:
            surface.work.cancelled.set()
            raise
        if surface.work.cancelled.is_set():
            return True
    return False


def _await_app(surface: Surface, failed_url: str, is_moot: Callable[[], bool] = lambda: False) -> bool:
    """Returns whether it had been away. The time limit does not end the wait; a stop does."""
    work, start_url = surface.work, surface.cache.job.app_url
    slow_s = 2 * _slowest_s(surface)
    away_since: float | None = None

    def is_wanted() -> bool:
        return not is_moot() and (not work.cancelled.is_set() or work.board.linger())

    while True:
        place, knocked = _ask(surface, failed_url, max(pacing.SILENCE_S, slow_s), is_wanted)
        if knocked.is_answered or is_moot():
            break
        if knocked.is_silent and knocked.waited_s < max(pacing.QUIET_S, slow_s) and not away_since:
            return False  # it was stopped before it could tell
        cause = knocked.absence or f"no answer in {knocked.waited_s:.0f} s"
        if not work.board.get(_REACHED):
            raise WalkFailure("unreachable", f"The app at {start_url} does not answer ({cause}).")
        away_since = away_since or time.monotonic()
        if knocked.is_silent or time.monotonic() - away_since > pacing.OUTAGE_S or not is_wanted():
            raise WalkFailure("unreachable", f"{place} went away in mid-walk ({cause}).")
        time.sleep(_POLL_S)
    # One late answer and then a prompt one is a stall. An app that is slow is so each time.
    was_late = knocked.is_answered and knocked.waited_s > pacing.QUIET_S and not work.cancelled.is_set()
    has_stalled = was_late and _ask(surface, failed_url, pacing.QUIET_S / 2, is_wanted)[1].is_answered
    if away_since or has_stalled:
        surface.job_log.notes.append(_CAME_BACK)
    return bool(away_since or has_stalled)


def _ask(
    surface: Surface, failed_url: str, within_s: float, is_wanted: Callable[[], bool]
) -> tuple[str, Knocked]:
    """The part of the app that is worst off, and how it answered."""
    start_url, origin = surface.cache.job.app_url, origin_of(failed_url)
    app, start = f"The app at {start_url}", knock(surface, start_url, within_s, is_wanted)
    witnesses = _witnesses(surface, origin) if start.is_answered else []
    if len(witnesses) < _LEAST_WITNESSES:
        return app, start
    failures: list[Knocked] = []
    for url in sorted(witnesses, key=lambda url: rough_route(url) == rough_route(failed_url)):
        has_waited = any(one.is_silent for one in failures)
        knocked = knock(surface, url, min(within_s, pacing.QUIET_S) if has_waited else within_s, is_wanted)
        if knocked.is_answered:
            return app, max(start, knocked, key=lambda one: one.waited_s)
        failures.append(knocked)
    return f"The app's API at {origin}", failures[0]


def _witnesses(surface: Surface, origin: str) -> list[str]:
    return list(json.loads(surface.work.board.get(f"witnesses {origin}") or "[]"))


def _learn_witnesses(surface: Surface, acted: Acted) -> None:
    """A call that a page makes as it loads only reads, so it may be made again."""
    if acted.step.action_type != "open_url":
        return
    for request in acted.evidence.requests:
        origin, route = origin_of(request.url), rough_route(request.url)
        is_read = request.kind in ("xhr", "fetch") and request.method == "GET" and not request.is_write
        met = surface.cache.witnesses_met.setdefault(origin, set())
        if not is_read or request.status != 200 or route in met or len(met) >= _MOST_WITNESSES:
            continue
        met.add(route)
        known = _witnesses(surface, origin) if surface.scope.is_app(request.url) else None
        if known is not None and len(known) < _MOST_WITNESSES and route not in map(rough_route, known):
            surface.work.board.set(f"witnesses {origin}", json.dumps([*known, request.url]))


def _is_sign(surface: Surface, exchange: Exchange) -> bool:
    request = exchange.request
    is_unheard = _is_quiet(exchange) and not request.held and (request.is_page or not exchange.finished)
    return bool(absence_in(request) or is_unheard) and surface.scope.is_app(_url_of(request))


def _is_quiet(exchange: Exchange) -> bool:
    return exchange.request.status is None and time.monotonic() - exchange.started_at >= pacing.QUIET_S


def _url_of(request: Request) -> str:
    return [request.url, *request.redirects][-1]


def _fault_of(request: Request) -> str:
    return f"{origin_of(request.url)}{rough_route(request.url)} {request.status}"


def _page_wait_s(acted: Acted) -> float:
    pages = (one for one in acted.exchanges if one.request.is_page)
    return max((one.answered_at - one.started_at for one in pages if one.answered_at), default=0)


def _slowest_s(surface: Surface) -> float:
    return float(surface.work.board.get(_REACHED) or 0)
