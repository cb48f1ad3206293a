"""Moves what the driver has reported into an action's evidence."""

import contextlib
import json
from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from time import time

from appwalker.records.audit import Audit
from appwalker.records.evidence import Evidence, Request
from appwalker.records.step import Step
from appwalker.records.walk import Write
from appwalker.secrets.bodies import shown_body
from appwalker.web.outgoing import SOCKET
from appwalker.web.scope import Scope
from appwalker.web.urls import rough_route
from appwalker_services.actuator.driver import MAX_BODY_BYTES, Driver, Events, Exchange, Intercepted
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.walk_cache import LeashedDriver

MAX_BODY_CHARS = 4000
MAX_RETRY_AFTER_S = 120.0
_BODIES_S = 2.0
_STATIC = ("image", "stylesheet", "font", "script", "media", "preflight")


def collect_evidence(leashed: LeashedDriver, evidence: Evidence, step: Step, job_log: JobLog) -> Events:
    """Also notes the action's writes and what was held back."""
    events, scope = leashed.driver.events(), leashed.leash.scope
    evidence.errors += events.errors
    evidence.console += events.console
    evidence.held += events.declined
    evidence.appeared += events.dialogs[:5]
    evidence.effects += events.effects
    evidence.fault, evidence.has_quit = evidence.fault or events.fault, evidence.has_quit or events.has_quit
    step.confirms = step.confirms or (bool(events.dialogs) and not events.declined)
    if events.outside:
        evidence.effects.append("external")
    job_log.notes += events.notes
    job_log.held += events.declined
    for one in events.intercepted:
        _enter(one, scope, evidence, step, job_log)
    own = [one for one in events.exchanges if one.finished and scope.is_app(one.request.url)]
    for exchange in (one for one in own if (one.request.status or 500) >= 400 and not one.request.held):
        exchange.request.stack = exchange.stack
        exchange.request.sent_body = shown_body(exchange.sent_body) if exchange.sent_body else None
    _add_bodies(leashed.driver, own, job_log)
    evidence.requests += [one.request.model_copy() for one in events.exchanges if _is_telling(one.request)]
    return events


def retry_after_s(exchanges: Sequence[Exchange], scope: Scope) -> float | None:
    """How long the app asked to be left alone, if it did."""
    for exchange in exchanges:
        asked = exchange.headers.get("retry-after", "").strip()
        if exchange.request.status == 429 and asked and scope.is_app(exchange.request.url):
            with contextlib.suppress(ValueError):
                delay = float(asked) if asked.isdigit() else parsedate_to_datetime(asked).timestamp() - time()
                return min(max(delay, 0), MAX_RETRY_AFTER_S)
    return None


def merged(early: Audit | None, late: Audit | None) -> Audit | None:
    """The page as it ends up, with the odd texts of a toast that has gone meanwhile."""
    if not early or not late:
        return late or early
    texts = {one.text for one in late.odd_texts}
    gone = [one for one in early.odd_texts if one.live and one.text not in texts]
    return late.model_copy(update={"odd_texts": late.odd_texts + gone})


def _enter(sent: Intercepted, scope: Scope, evidence: Evidence, step: Step, job_log: JobLog) -> None:
    request, decision = sent.request, sent.decision
    if request:
        request.is_write, request.operation = decision.writes, decision.operation
        request.held, request.injected = decision.held is not None, decision.failure is not None
        if request.held and sent.method == SOCKET:
            evidence.requests.append(request)
    incidental = bool(request and (request.ambient or request.is_telemetry))
    status = (303 if request.redirects else request.status) if request else None
    if decision.held:
        job_log.held.append(decision.held)
        if not incidental and scope.is_app(sent.url):
            evidence.held.append(decision.held)
            step.held = True
    elif decision.writes and not decision.failure:
        label, shown = None if incidental else step.target_label, request.status if request else None
        job_log.writes.append(Write(method=sent.method, url=sent.url, status=shown, target_label=label))
        refused = status is not None and (400 <= status < 500 or status == 501)
        step.wrote = step.wrote or not (incidental or refused)


def _is_telling(request: Request) -> bool:
    fine = (request.status or 400) < 400 and not request.error and "html" not in request.mime_type
    return not (fine and request.kind in _STATIC)


def _add_bodies(driver: Driver, exchanges: Sequence[Exchange], job_log: JobLog) -> None:
    wanted = []
    for exchange in exchanges:
        request = exchange.request
        is_telling = (request.status or 0) >= 400 or request.operation is not None
        if request.kind not in ("xhr", "fetch") or not is_telling or request.held:
            continue
        if exchange.size > MAX_BODY_BYTES:
            route, limit = rough_route(request.url), MAX_BODY_BYTES // 1_000_000
            job_log.notes.append(f"The answer of {route} was cut off: it is over {limit} MB.")
        else:
            wanted.append(exchange)
    for exchange, data in driver.bodies(wanted, _BODIES_S).items():
        request, body = exchange.request, data.decode(errors="replace")
        request.body = (body if request.operation is None else _without_data(body))[:MAX_BODY_CHARS]


def _without_data(body: str) -> str:
    """A GraphQL answer's errors may come after any amount of data, and the data may be private."""
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        return body
    for one in answer if isinstance(answer, list) else [answer]:
        if isinstance(one, dict) and isinstance(one.get("data"), dict):
            one["data"] = {name: None if value is None else "…" for name, value in one["data"].items()}
    return json.dumps(answer, ensure_ascii=False).encode(errors="replace").decode()
