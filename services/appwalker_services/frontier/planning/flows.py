"""One flow for each form that the walk found, the best that came of it, and what was done with its record."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from appwalker.forms.choosing import button_of, sends
from appwalker.forms.purpose import purpose_of
from appwalker.records.app_map import KnownFlow
from appwalker.records.exploration import Trial
from appwalker.records.flow import Flow, FlowKind, FlowOutcome, RecordUse
from appwalker.records.step import Step
from appwalker.records.surface import Form, Observation
from appwalker.text.formatting import one_line
from appwalker.text.masking import UNIQUE_TOKEN, mask
from appwalker.text.words import says
from appwalker.web.urls import local_part, rough_route
from appwalker_services.frontier.planning.nodes import Node, Offer
from appwalker_services.frontier.planning.prerequisites import Prerequisites

_KINDS: dict[str, FlowKind] = {
    "search": "find", "create": "create", "edit": "edit", "own_account": "edit", "password": "edit"
}  # fmt: skip
_WORST_FIRST: tuple[FlowOutcome, ...] = ("over_budget", "blocked", "refused", "leashed", "done")
_NAME_CHARS = 80
MAX_KNOWN = 30


@dataclass
class _Sender:
    """An action that fills a form with ordinary values, and may send it."""

    url: str
    kind: FlowKind
    label: str
    about: str
    is_sure: bool
    """It is the form's submit button. Another button, or a key, may rightly do nothing."""
    is_guess: bool = False
    """It logs in with made-up values, which an app rightly refuses."""
    end: tuple[FlowOutcome, str] = ("over_budget", "the walk ended first")
    uses: list[RecordUse] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    """From a clean browser, where the app took it."""

    @property
    def name(self) -> str:
        is_both = self.label and self.about and self.label != self.about
        name = f"{self.label} ({self.about})" if is_both else self.label or self.about
        return one_line(UNIQUE_TOKEN.sub("…", name), _NAME_CHARS) or "A form with no name"


class Flows:
    def __init__(self) -> None:
        self._senders: dict[str, _Sender] = {}
        self._prerequisites = Prerequisites()
        self._start: tuple[Node, Offer] | None = None
        self._current: _Sender | None = None
        """That of the first page of the form whose trials are being taken."""

    @property
    def count(self) -> int:
        return len(self._senders)

    def see(self, page: Observation, url: str, offers: Iterable[Offer]) -> None:
        forms = {form.key: form for form in page.forms}
        for action in (one.action for one in offers if one.sends_form):
            label = action.step.target_label or ""
            if (form := forms.get(action.form)) and page.fields_of(form.key):
                purpose, button = purpose_of(form, page, None), button_of(page, form.key)
                kind = _KINDS.get(purpose, "submit")
                is_sure = action.step.action_type == "click" and (bool(form.method) or _promises(label))
                label = button.name if button and kind != "find" else ""
                self._senders[action.key] = _Sender(
                    url, kind, label, _about(form, page), is_sure, purpose == "login"
                )
            else:
                about = page.dialog or next((one.text for one in page.headings), "")
                is_sure = _promises(label) and not says("more_rows", label)
                kind = "edit" if says("save", label) else "submit"
                self._senders[action.key] = _Sender(url, kind, label, about, is_sure)

    def take(self, node: Node, offer: Offer, trial: Trial) -> None:
        self._start, self._current = (node, offer), self._senders.get(trial.key)
        if self._current:
            self._end(self._current, trial)

    def take_next(self, trial: Trial, answered: list[Offer]) -> None:
        """A form that a flow went on to. It is a flow of its own only where an opener led to it."""
        known = [self._senders.pop(key) for one in answered if (key := one.action.key) in self._senders]
        if trial.is_of_record or not (trial.sender and self._start):
            return
        label = trial.sender.target_label or ""
        about = ", ".join([one.target_label for one in trial.filled if one.is_input and one.target_label][:2])
        url = trial.sender.page_url or self._start[0].url
        if self._current is None:
            self._current = known[0] if known else _Sender(url, "submit", label, about, _promises(label))
            self._senders[f"{trial.key}/form"] = self._current
        elif trial.submission and trial.submission.outcome != "advanced":
            # A form that has several ways in is one flow, named for its last page.
            sender = self._current
            sender.url, sender.label, sender.about, sender.is_sure = url, label, about or sender.about, True
        self._end(self._current, trial)

    def retries(self) -> Iterator[tuple[Node, Offer]]:
        for node, offer, first in self._prerequisites.due():
            if sender := self._senders.get(first):
                self._senders[offer.action.key] = replace(sender, uses=[])
            yield node, offer

    def final(self, routes: Mapping[str, str]) -> list[Flow]:
        best: dict[tuple[str, str, str], Flow] = {}
        for sender in self._senders.values():
            outcome, reason = sender.end
            if outcome in ("blocked", "over_budget") and not (sender.is_sure or sender.kind == "find"):
                continue
            if outcome == "refused" and sender.is_guess:
                continue
            ends = [RecordUse(kind=sender.kind, url=sender.url, outcome=outcome, reason=reason), *sender.uses]
            for end in ends:
                route = routes.get(end.url) or rough_route(end.url)
                name = sender.name if end is ends[0] else f"The record from {sender.name}"
                flow = Flow(
                    kind=end.kind, name=name, route_template=route, outcome=end.outcome, reason=end.reason
                )
                kind = "create" if end.kind == "submit" else end.kind
                same = (route if end is ends[0] else "", kind, mask(name))
                best[same] = max(best.get(same, flow), flow, key=_merit)
        return list(best.values())

    def known(self) -> list[KnownFlow]:
        """Those that an expectation can reuse, each by a name of its own and its shortest way."""
        best: dict[tuple[str, str], _Sender] = {}
        usable = (one for one in self._senders.values() if one.end[0] == "done" and one.kind != "find")
        for sender in sorted((one for one in usable if one.steps), key=lambda one: len(one.steps)):
            best.setdefault((rough_route(sender.url), mask(sender.name)), sender)
        flows, names = [], Counter[str]()
        for sender in list(best.values())[:MAX_KNOWN]:
            button = sender.name.partition(" (")[0]
            names[button] += 1
            name = button + f" {names[button]}" * (names[button] > 1)
            flows.append(
                KnownFlow(name=name, kind=sender.kind, address=local_part(sender.url), steps=sender.steps)
            )
        return flows

    def _end(self, sender: _Sender, trial: Trial) -> None:
        sender.end, sender.uses = trial.end_of_sending(sender.kind), trial.uses
        if any(use.outcome == "done" for use in trial.uses):
            sender.end = ("done", "")
        if (
            sender.kind == "submit"
            and trial.is_live
            and not (trial.submission and trial.submission.outcome == "accepted")
        ):
            sender.kind = "edit"
        if sender.kind == "submit" and (says("create", sender.label) or any(map(_is_done, trial.uses))):
            sender.kind = "create"
        if self._start and sender.end[0] == "done" and trial.steps:
            sender.steps = [*self._start[0].path, *trial.steps]
        if self._start and sender.end[0] == "done" and sender.kind == "create":
            self._prerequisites.made(self._start[0], trial, f"{sender.name} {rough_route(sender.url)}")
        elif self._start and trial.empty_list and sender.end[0] == "blocked":
            self._prerequisites.lacks(*self._start, trial.empty_list)


def _merit(flow: Flow) -> tuple[int, bool]:
    return _WORST_FIRST.index(flow.outcome), flow.kind != "submit"


def _promises(label: str) -> bool:
    """With no `<form>`, an arrow or a tab beside some fields may be taken for their button."""
    return sends(label) or any(says(meaning, label) for meaning in ("create", "edit", "starts_form", "asks"))


def _is_done(use: RecordUse) -> bool:
    return use.outcome == "done"


def _about(form: Form, page: Observation) -> str:
    """Not by a heading where there is a choice: that of an edit form is often its record's name."""
    fields = [one.name for one in page.fields_of(form.key) if one.name]
    return ", ".join(fields[:2]) or form.heading
