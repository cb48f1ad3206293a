"""A write succeeded, and nothing told the user so."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.actions import action_of, arrived, label_of
from appwalker_services.diagnostics.causes import endpoint_of, request_facts
from appwalker_services.diagnostics.network import DATA_TYPES, said

TRAITS = Traits(export="feedback_shown", is_absence=True)

_FEEDBACK = {"navigation", "dom", "value", "canvas", "dialog", "popup", "download", "validation", "media"}


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    field = evidence.control.field if evidence.control else None
    # A field or a switch that saves itself shows its new value.
    saves_itself = field is not None and field.kind in ("checkbox", "radio")
    if saves_itself or action_of(evidence).action_type not in ("click", "press"):
        return
    if arrived(evidence) or _FEEDBACK & set(evidence.effects) or said(evidence) or evidence.errors:
        return
    for request in evidence.requests:
        wrote = request.is_write and request.kind in DATA_TYPES and 200 <= (request.status or 0) < 300
        unseen = request.ambient or request.held
        refused = request.operation is not None and '"errors"' in (request.body or "")
        if wrote and not unseen and not refused and not context.is_foreign(request.url):
            endpoint = endpoint_of(request, evidence)
            yield Sighting(
                severity="info",
                message=f"No feedback: {label_of(evidence)} sent {endpoint} and the page showed nothing",
                cause=endpoint,
                details=[f"{request.method} {request.url} answered {request.status}."],
                facts=request_facts(request, evidence),
                basis=[request],
                group="action",
            )
