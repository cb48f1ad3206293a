"""One cause gives one sighting: what follows from a failure is folded into it."""

import re
from collections.abc import Sequence

from appwalker.checks import Context
from appwalker.records.base import SEVERITIES
from appwalker.records.evidence import Evidence, PageError, Request
from appwalker.records.finding import Sighting
from appwalker.records.traits import Role
from appwalker_services.diagnostics import symptoms
from appwalker_services.diagnostics.actions import arrived, brief, has_appeared
from appwalker_services.diagnostics.network import DATA_TYPES, SOCKET_TYPES, has_failed
from appwalker_services.diagnostics.stacks import stack_lines
from appwalker_services.diagnostics.symptoms import SCRIPT_ERRORS, error_text, is_raw_template

_FAILURES = ("request", "policy")
_UPSTREAM_FIRST = (*_FAILURES, *SCRIPT_ERRORS, "error_text", "stuck")
_RENDERER = re.compile(r"\b(?:vue|angular|handlebars|mustache)\b|\$injector", re.I)
_NAMED_CONSEQUENCES = 2


def fold(sightings: Sequence[Sighting], evidence: Evidence, context: Context) -> list[Sighting]:
    """The roots, each with the worst severity of its consequences."""
    families: list[list[Sighting]] = []
    for sighting in sorted(sightings, key=lambda one: upstream_first(one.traits.role)):
        if _is_left_over(sighting, evidence, context):
            continue
        scores = [max(_link(member, sighting, evidence, context) for member in family) for family in families]
        if any(scores):
            families[scores.index(max(scores))].append(sighting)
        else:
            families.append([sighting])
    return [_merge(root, consequences) for root, *consequences in families]


def upstream_first(role: Role | None) -> int:
    return _UPSTREAM_FIRST.index(role) if role in _UPSTREAM_FIRST else len(_UPSTREAM_FIRST)


def _is_left_over(sighting: Sighting, evidence: Evidence, context: Context) -> bool:
    """Whether an earlier failure in this document left it on the page. It was sighted with that failure."""
    if sighting.about != "page" or arrived(evidence):
        return False
    failed_before = any(
        has_failed(request) and request.kind in {*DATA_TYPES, "script"}
        for request in evidence.earlier_failures
        if not context.is_foreign(request.url)
    )
    if sighting.traits.role == "leak":
        return failed_before
    return sighting.traits.role in ("stuck", "error_text") and (failed_before or context.threw_before)


def _link(root: Sighting, other: Sighting, evidence: Evidence, context: Context) -> int:
    """How surely `other` follows from `root`: 0 not, 1 by its kind, 2 by name."""
    if root.severity == "info" or other.traits.role in _FAILURES:
        return 0
    if root.traits.role in _FAILURES:
        return _link_to_failure(root, other, evidence)
    return _link_to_error(root, other, evidence, context) if root.traits.role in SCRIPT_ERRORS else 0


def _link_to_failure(root: Sighting, other: Sighting, evidence: Evidence) -> int:
    request = root.get(Request) if root.get(Request) in evidence.requests else None
    # What a policy forbids is often never sent, so there is no request to go by.
    forbidden_call = request is None and root.facts.get("directive") in ("connect-src", "mixed-content")
    is_stuck = other.traits.role == "stuck" and _is_new(other, evidence)
    if forbidden_call and (is_stuck or symptoms.speaks_of_network(error_text(other))):
        return 1
    if other.traits.role in SCRIPT_ERRORS:
        if root.traits.role == "policy" and "Content Security Policy" in error_text(other):
            return 2
        return _link_error_to_request(request, other, evidence) if request else 0
    if request is None or request.ambient:
        return 0
    kind = request.kind
    if other.traits.role == "layout":
        return int(kind == "stylesheet")
    if kind not in {*DATA_TYPES, *SOCKET_TYPES, "script"}:
        return 0
    if other.traits.role == "stuck":
        waits_for_another = any(r.pending and r.kind in DATA_TYPES for r in evidence.requests)
        return int(not waits_for_another and _is_new(other, evidence))
    if other.traits.role == "error_text":
        return int(kind != "script" and _is_new(other, evidence))
    if other.traits.role == "leak":
        text = other.facts.get("text", "")
        if kind == "script":
            return int("{{" in text)
        if not arrived(evidence):
            return int(has_appeared(text, evidence))
        # On a load there are many sources of data, so the failure must have been the only one.
        answered = any(r.kind in DATA_TYPES and r is not request for r in evidence.requests)
        return int(not answered and "undefined" in text)
    return 0


def _link_error_to_request(request: Request, error: Sighting, evidence: Evidence) -> int:
    message = error_text(error)
    if symptoms.speaks_of(message, request):
        return 2
    if request.kind == "script":
        if not symptoms.NO_SCRIPT.search(message):
            return 0
        name = symptoms.missing_name(message)
        file_words = symptoms.words_in(request.url.rpartition("/")[2])
        return 2 if symptoms.words_in("jquery" if name == "$" else name) & file_words else 1
    if request.kind in SOCKET_TYPES:
        return int(any(word in message.lower() for word in ("socket", "eventsource", "stream", "connect")))
    if request.kind not in DATA_TYPES:
        return 0
    if symptoms.speaks_of_network(message) or symptoms.BAD_ANSWER.search(message):
        return 1
    if request.ambient:
        return 0
    lacks_data = bool(symptoms.NO_DATA.search(message))
    if not arrived(evidence):
        return int(error.traits.role != "exception" or lacks_data)
    # Code that awaits a fetch rejects. A plain exception during a load is a mistake of its own.
    awaited = error.traits.role != "exception" or request.kind == "xhr"
    return int(awaited and lacks_data and "of null" not in message)


def _link_to_error(root: Sighting, other: Sighting, evidence: Evidence, context: Context) -> int:
    text = root.facts.get("error", "")
    if other.traits.role in ("stuck", "error_text"):
        if len(text) > 8 and text in " ".join(error_text(other).split()):
            return 2
        # A line in the console stops nothing, unless it is a framework's report of an error that it caught.
        stopped = root.traits.role != "log" or "Error" in error_text(root)
        return int(stopped and _is_new(other, evidence))
    error = root.get(PageError)
    if error and error.kind == "exception" and is_raw_template(other):
        # A renderer that died leaves many templates raw. A single one is a mistake of its own.
        raw = [odd for odd in evidence.audit.odd_texts if "{{" in odd.own] if evidence.audit else []
        trace = " ".join([error.message, *stack_lines(error.stack, context)])
        return int(len(raw) > 2 or bool(_RENDERER.search(trace)))
    return 0


def _is_new(sighting: Sighting, evidence: Evidence) -> bool:
    return arrived(evidence) or sighting.about == "action"


def _merge(root: Sighting, consequences: list[Sighting]) -> Sighting:
    if not consequences:
        return root
    worst_first = sorted(consequences, key=lambda sighting: SEVERITIES.index(sighting.severity))
    named = "".join(f"; then: {brief(s.message, 140)}" for s in worst_first[:_NAMED_CONSEQUENCES])
    lines = [line for s in worst_first for line in (f"It led to: {s.message}", *s.details[1:4])]
    severity = min(root.severity, worst_first[0].severity, key=SEVERITIES.index)
    merged = {"severity": severity, "message": root.message + named, "details": [*root.details, *lines]}
    return root.model_copy(update=merged)
