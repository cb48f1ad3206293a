"""One flow for each form that the walk found, and the best that came of sending it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from appwalker.forms.purpose import default_button, purpose_of
from appwalker.records.exploration import Trial
from appwalker.records.flow import Flow, FlowKind, FlowOutcome
from appwalker.records.surface import Form, Observation
from appwalker.text.formatting import one_line
from appwalker.text.masking import mask
from appwalker.web.urls import rough_route
from appwalker_services.frontier.planning.nodes import Offer

_KINDS: dict[str, FlowKind] = {
    "search": "find", "create": "create", "edit": "edit", "own_account": "edit", "password": "edit"
}  # fmt: skip
_WORST_FIRST: tuple[FlowOutcome, ...] = ("over_budget", "blocked", "refused", "leashed", "done")
_NAME_CHARS = 80


@dataclass(frozen=True)
class _Sender:
    """An action that fills a form with ordinary values, and may send it."""

    url: str
    kind: FlowKind
    name: str
    is_sure: bool
    """It is the form's submit button. Another button, or a key, may rightly do nothing."""


class Flows:
    def __init__(self) -> None:
        self._senders: dict[str, _Sender] = {}
        self._ends: dict[str, tuple[FlowOutcome, str]] = {}

    def see(self, page: Observation, url: str, offers: Iterable[Offer]) -> None:
        forms = {form.key: form for form in page.forms}
        buttons = {control.selector for control in page.controls if control.submits}
        sent: set[tuple[str, str | None]] = set()
        for action in (offer.action for offer in offers):
            way = (action.form, action.step.selector)
            # A second offer for one button sends the form empty, or with odd values.
            if (form := forms.get(action.form)) and way not in sent:
                sent.add(way)
                kind = _KINDS.get(purpose_of(form, page, None), "submit")
                self._senders[action.key] = _Sender(url, kind, _name_of(form, page), way[1] in buttons)

    def take(self, trial: Trial) -> None:
        if sender := self._senders.get(trial.key):
            self._ends[trial.key] = _end_of(trial, sender.kind)

    def final(self, routes: Mapping[str, str]) -> list[Flow]:
        best: dict[tuple[str, str, str], Flow] = {}
        for key, sender in self._senders.items():
            outcome, reason = self._ends.get(key, ("over_budget", "the walk ended first"))
            if outcome == "blocked" and not sender.is_sure:
                continue
            route = routes.get(sender.url) or rough_route(sender.url)
            flow = Flow(
                kind=sender.kind, name=sender.name, route_template=route, outcome=outcome, reason=reason
            )
            same = (route, sender.kind, mask(sender.name))
            best[same] = max(best.get(same, flow), flow, key=lambda one: _WORST_FIRST.index(one.outcome))
        return list(best.values())


def _name_of(form: Form, page: Observation) -> str:
    """Not by a heading where there is a choice: that of an edit form is often its record's name."""
    button, fields = default_button(form, page), [one.name for one in page.fields_of(form.key) if one.name]
    about = ", ".join(fields[:2]) or form.heading
    label = button.name if button else ""
    name = f"{label} ({about})" if label and about and label != about else label or about
    return one_line(name, _NAME_CHARS) or "A form with no name"


def _end_of(trial: Trial, kind: FlowKind) -> tuple[FlowOutcome, str]:
    sent = trial.submission
    if trial.result == "leashed" or (sent and sent.outcome == "held"):
        return "leashed", trial.reason
    if trial.result != "done" or sent is None:
        return "blocked", trial.reason or "it could not be filled in"
    if sent.outcome == "rejected":
        return "refused", one_line(sent.complaints[0].text) if sent.complaints else "the app did not take it"
    if sent.outcome == "broke":
        return "blocked", "the app failed when it was sent"
    if sent.outcome == "advanced":
        return "done", "it led to the form's next page"
    is_kept = trial.stored or any(step.wrote for step in trial.steps)
    if sent.outcome == "accepted" or is_kept or (kind == "find" and sent.outcome == "unconfirmed"):
        return "done", ""
    return "blocked", "nothing showed that the app took it"
