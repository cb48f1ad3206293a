"""Moves what the browser has reported into an action's evidence."""

import base64
import contextlib
import json
from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from time import time

from appwalker.records.audit import Audit
from appwalker.records.evidence import Evidence, Request
from appwalker.records.step import Step
from appwalker.records.walk import Write
from appwalker.web.urls import rough_route
from appwalker_services.actuator.drivers.chromium.cdp import CdpError, NoAnswer, result_of
from appwalker_services.actuator.drivers.chromium.context import MAX_BODY_BYTES, MAX_LINES, BrowserContext
from appwalker_services.actuator.drivers.chromium.interceptor import Passage
from appwalker_services.actuator.drivers.chromium.traffic import MAX_REQUESTS, Exchange, is_telemetry
from appwalker_services.actuator.session.job_log import JobLog

MAX_BODY_CHARS = 4000
MAX_RETRY_AFTER_S = 120.0
_STATIC = ("image", "stylesheet", "font", "script", "media", "preflight")


def collect_evidence(
    context: BrowserContext, evidence: Evidence, step: Step, job_log: JobLog
) -> list[Exchange]:
    """Also notes the action's writes and what was held back. Returns its exchanges."""
    interceptor, traffic = context.interceptor, context.traffic
    with context.changed:
        exchanges, passages = traffic.drain(), interceptor.passages
        evidence.errors = list({(e.message, str(e.stack[:1])): e for e in context.errors.values()}.values())
        evidence.console, evidence.held = context.console, interceptor.declined
        evidence.appeared += interceptor.dialogs[:5]
        evidence.effects += [*context.effects, *(["external"] if interceptor.outside else [])]  # type: ignore[list-item]
        page = rough_route(context.tab.url)
        if context.cut_off:
            job_log.notes.append(f"On {page} the console was cut off at {MAX_LINES} lines for one action.")
        if traffic.cut_off:
            job_log.notes.append(f"On {page} requests were cut off at {MAX_REQUESTS} for one action.")
        context.errors, context.console, context.effects = {}, [], set()
        interceptor.passages, interceptor.declined, interceptor.dialogs, interceptor.outside = [], [], [], []
        context.cut_off = traffic.cut_off = False
        for exchange in exchanges:
            exchange.request = exchange.request.model_copy(update={"pending": not exchange.finished})
    job_log.held += evidence.held
    for passage in passages:
        _enter(passage, _request_of(passage, exchanges), context, evidence, step, job_log)
    for exchange in exchanges:
        if exchange.finished and interceptor.scope.is_app(exchange.request.url):
            _add_body(exchange, job_log)
    evidence.requests = [one.request.model_copy() for one in exchanges if _is_telling(one.request)]
    return exchanges


def retry_after_s(exchanges: Sequence[Exchange]) -> float | None:
    """How long the app asked to be left alone, if it did."""
    for exchange in exchanges:
        asked = exchange.headers.get("retry-after", "").strip()
        if exchange.request.status == 429 and asked:
            with contextlib.suppress(ValueError):
                seconds = (
                    float(asked) if asked.isdigit() else parsedate_to_datetime(asked).timestamp() - time()
                )
                return min(max(seconds, 0), MAX_RETRY_AFTER_S)
    return None


def merged(early: Audit | None, late: Audit | None) -> Audit | None:
    """The page as it ends up, with the odd texts of a toast that has gone meanwhile."""
    if not early or not late:
        return late or early
    texts = {one.text for one in late.odd_texts}
    gone = [one for one in early.odd_texts if one.live and one.text not in texts]
    return late.model_copy(update={"odd_texts": late.odd_texts + gone})


def _request_of(passage: Passage, exchanges: Sequence[Exchange]) -> Request | None:
    """What a service worker sends on behalf of the page has an id of its own."""
    same = [one for one in exchanges if one.id == passage.network_id]
    alike = [
        one for one in exchanges if (one.request.method, one.request.url) == (passage.method, passage.url)
    ]
    return next((one.request for one in same + alike), None)


def _enter(
    passage: Passage,
    request: Request | None,
    context: BrowserContext,
    evidence: Evidence,
    step: Step,
    job_log: JobLog,
) -> None:
    if request:
        request.is_write, request.operation = passage.is_write, passage.operation
        request.held = passage.held is not None
    incidental = bool(request and (request.ambient or is_telemetry(request)))
    status = (303 if request.redirects else request.status) if request else None
    if passage.held:
        job_log.held.append(passage.held)
        if not incidental and context.interceptor.scope.is_app(passage.url):
            evidence.held.append(passage.held)
    elif passage.is_write:
        label = None if incidental else step.target_label
        shown = request.status if request else None
        job_log.writes.append(Write(method=passage.method, url=passage.url, status=shown, target_label=label))
        refused = status is not None and (400 <= status < 500 or status == 501)
        step.wrote = step.wrote or not (incidental or refused)


def _is_telling(request: Request) -> bool:
    fine = (request.status or 400) < 400 and not request.error and "html" not in request.mime_type
    return not (fine and request.kind in _STATIC)


def _add_body(exchange: Exchange, job_log: JobLog) -> None:
    request = exchange.request
    wanted = (request.status or 0) >= 400 or request.operation is not None
    if request.kind not in ("xhr", "fetch") or not wanted or request.held:
        return
    if exchange.size > MAX_BODY_BYTES:
        limit = MAX_BODY_BYTES // 1_000_000
        job_log.notes.append(f"The answer of {rough_route(request.url)} was cut off: it is over {limit} MB.")
        return
    with contextlib.suppress(CdpError, NoAnswer):
        reply = result_of(exchange.session.post("Network.getResponseBody", requestId=exchange.id), 1)
        body = reply["body"]
        body = base64.b64decode(body).decode(errors="replace") if reply["base64Encoded"] else body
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
