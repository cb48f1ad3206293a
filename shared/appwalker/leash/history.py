"""Remembers what a run has done, so that each request is put down to the step that caused it."""

from collections.abc import Hashable
from dataclasses import replace

from appwalker.forms.meanings import takes_password
from appwalker.leash.causes import is_choice, sets_value
from appwalker.leash.own_records import OwnRecords
from appwalker.leash.ruling import ALLOW, READS, Lead, Ruling
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.text.masking import digest, mask, tokens_in
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest

MAX_REMEMBERED = 2000
MIN_TELLING_CHARS = 4


class RunHistory:
    """Of one run, from a reset on. A write may leave long after its step: as an autosave, or as a retry."""

    def __init__(self, own: OwnRecords, polls: set[str]) -> None:
        """`polls` outlasts the run: the requests that pages send while nothing has been done to them."""
        self.during = READS
        self.lead = Lead()
        self.added: tuple[str, ...] = ()
        """What the present step sends as a new record."""
        self._own = own
        self._polls = polls
        self._reads: set[str] = set()
        self._held: set[str] = set()
        self._saved_elsewhere: set[str] = set()
        self._document: Hashable = None
        self._touched: Ruling | None = None
        """On a step that may have left a write behind in the document."""
        self._unsent: dict[str, str] = {}
        """By selector, input that is for no search and no new record."""
        self._has_held = False
        own.doubted = set()

    def enter(self, document: Hashable) -> None:
        """Call it before a step is ruled on."""
        if document != self._document:
            self._saved_elsewhere |= tokens_in(*self._unsent.values())
            self._document, self._touched, self._unsent, self._has_held = document, None, {}, False
            self.lead = replace(self.lead, opener=ALLOW, last=ALLOW) if self.lead.goes_on else Lead()

    def begin(self, step: Step, value: str | None, page: Observation | None, ruling: Ruling) -> None:
        """`page` has the step's control first, and then the fields of its form."""
        control = page.controls[0] if page else None
        is_sending = ruling.cause == "adds" and not step.is_input
        fields = [one.selector for one in page.fields_of(control.form)] if page and control else []
        sent = self.lead.typed_in(fields) if is_sending else []
        self.added = tuple(sent) if ruling.verdict == "allow" else ()
        goes_on = bool(control and control.submits and _is_onward(control.name) and ruling.cause != "changes")
        for selector in fields if is_sending or goes_on or ruling.cause == "reads" else ():
            self._unsent.pop(selector, None)
        if self._unsent or self._has_held:
            ruling = _doubted(ruling) if not step.navigates else ruling
        if (
            control
            and sets_value(step, control)
            and ruling.cause not in ("reads", "types")
            and ruling.place != "own"
        ):
            self._unsent[control.selector] = value or ""
        self._own.doubted = self._saved_elsewhere | tokens_in(*self._unsent.values())
        if page and control and ruling.verdict == "allow":
            self._claim(step, value or "", page, ruling)
        self._note_touch(ruling)
        self.lead, self.during = self._lead_after(step, value, page, ruling), ruling

    def ruling_for(self, request: OutgoingRequest) -> Ruling:
        """The ruling on the step that caused the request, as far as that can be told."""
        during, signature = self.during, _signature(request)
        if during.cause == "adds" and _carries(request, self.added):
            return during
        if during.cause == "adds" and during.must_carry:
            during = replace(during, cause="unknown")
        if signature in self._held or _carries(request, tuple(tokens_in(*self._unsent.values()))):
            return replace(during, cause="unknown") if during.cause in ("reads", "types") else during
        if request.sent_on == "load" or signature in self._reads:
            return READS
        if request.sent_on == "timer":
            return READS if _shape(request) in self._polls else self._touched or READS
        if request.sent_on == "route" and (
            during.cause == "opens" or (during.cause == "reads" and during.href)
        ):
            return READS
        return during

    def note(self, request: OutgoingRequest, ruling: Ruling) -> None:
        if ruling.verdict != "allow":
            self._has_held = self._has_held or not (request.sent_on or request.kind == "ping")
            if len(self._held) < MAX_REMEMBERED:
                self._held.add(_signature(request))
        elif ruling.writes and ruling.cause != "adds" and ruling.place != "own":
            self._own.disown(tokens_in(*self._unsent.values()))
        elif not ruling.writes and request.method != "GET" and len(self._reads) < MAX_REMEMBERED:
            if request.sent_on in ("load", "route") or self.during.cause == "reads":
                self._reads.add(_signature(request))
            if (
                request.sent_on in ("load", "timer")
                and not self._touched
                and len(self._polls) < MAX_REMEMBERED
            ):
                self._polls.add(_shape(request))

    def _claim(self, step: Step, value: str, page: Observation, ruling: Ruling) -> None:
        own, control = self._own, page.controls[0]
        if self.added:
            own.claim(self.added, beside_other=ruling.place == "row" or own.is_below_other(page.url))
        elif step.action_type == "fill" and ruling.place == "own" and ruling.cause not in ("reads", "types"):
            shown = [control.record, control.nearby, *(one.field.value for one in page.controls if one.field)]
            if not takes_password(control):
                own.claim_edit([value], shown)

    def _note_touch(self, ruling: Ruling) -> None:
        is_link = ruling.cause == "opens" and bool(ruling.href)
        is_harmless = ruling.verdict == "allow" and (ruling.cause in ("reads", "types", "adds") or is_link)
        if not is_harmless and (self._touched is None or ruling.place != "own"):
            self._touched = replace(ruling, cause="unknown", href="", permitted=False)

    def _lead_after(self, step: Step, value: str | None, page: Observation | None, ruling: Ruling) -> Lead:
        lead, control = replace(self.lead, last=ruling), page.controls[0] if page else None
        if control is None:
            return lead
        if not (control.dialog or is_choice(control)):
            lead = replace(lead, opener=ruling)
        if takes_password(control):
            return lead
        if step.action_type == "fill":
            return replace(lead, typed={**lead.typed, control.selector: value or ""})
        if step.is_input:
            choice = "" if step.action_type == "uncheck" else value or control.name
            return replace(lead, ticked={**lead.ticked, control.selector: choice})
        if not control.submits:
            return lead
        return replace(lead, goes_on=ruling.cause == "adds" and _is_onward(control.name))


def _is_onward(label: str) -> bool:
    return says("onward", label) or says("next_step", label)


def _doubted(ruling: Ruling) -> Ruling:
    """The page holds a change that it has not saved, and may send it along with anything."""
    if ruling.cause in ("reads", "types"):
        return replace(ruling, cause="opens" if ruling.href else "unknown")
    return replace(ruling, must_carry=True)


def _carries(request: OutgoingRequest, values: tuple[str, ...]) -> bool:
    if not values:
        return False
    sent = [value for _, value in request.params]
    text = f"{request.url} {request.body or ''}"
    if tokens_in(*values) & tokens_in(text):
        return True
    return any(
        value in sent or (len(value) >= MIN_TELLING_CHARS and value in text) for value in values if value
    )


def _signature(request: OutgoingRequest) -> str:
    """The name of a server action is in a header."""
    return digest(request.method, request.url, request.body, sorted(request.headers.items()))


def _shape(request: OutgoingRequest) -> str:
    """The same for each round of a poll, whatever times and counters it sends."""
    return digest(
        request.method, mask(request.url[:500]), mask((request.body or "")[:500]), len(request.headers)
    )
