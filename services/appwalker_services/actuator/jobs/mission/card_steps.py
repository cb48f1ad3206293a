"""Carries out a card's own steps one by one, and checks its conditions."""

import contextlib
from collections.abc import Sequence
from datetime import date
from functools import partial
from urllib.parse import urldefrag, urljoin

from appwalker.missions.log import MissionLog, held_back
from appwalker.missions.targets import lasting
from appwalker.records.page_condition import MAY_BE_STOPPED, OF_A_FORM, PageCondition, Reading, Subject
from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.jobs.mission.naming import Naming
from appwalker_services.actuator.jobs.mission.steps import MissionActor
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.assertions import note_reading
from appwalker_services.actuator.session.form_watch import FormWatch, form_reading

_WIPED = "But a step loaded a page, which wiped what the app had kept in memory. Go there by clicks."


class RightlyStopped(Exception):
    """The app has kept a value from being entered, or a form from being sent, as the card expects."""


class CardSteps:
    def __init__(self, actor: MissionActor) -> None:
        self.actor = actor
        self.naming = Naming(actor.surface)
        self.forms = FormWatch(actor.surface)
        self.expects: Sequence[Subject] = ()
        """What the assertions after the present step are about."""
        self.doubt = ""
        """Why the refusal of the last form may be the steps' own doing."""
        self._mishap = ""
        """Why a condition that fails from now on may be the steps' own doing."""
        self._sent: Submission | None = None
        self._holds_data = False
        self._log: MissionLog = actor.log

    def begin(self, expects: Sequence[Subject]) -> None:
        self._note_refusal()
        self.expects, self.doubt, self._sent = expects, "", None

    def open(self, url: str, *, by_link: bool, may_be_missing: bool = False) -> Acted:
        """`by_link`, where the page has one, since a load would wipe what the app keeps in memory."""
        url = urljoin(self.actor.surface.cache.job.app_url, url)
        links = (one for one in self.actor.page.controls if one.href and not one.obscured) if by_link else ()
        if link := next((one for one in links if _same_page(one.href or "", url)), None):
            return self.do(link.step("click"))
        self._mishap = self._mishap or _WIPED * self._holds_data
        step = Step(
            action_type="open_url", value=url, as_guest=self._log.card.as_guest and not self._log.path
        )
        return self.forms.act(step, partial(self.actor.do, step, may_be_missing=may_be_missing))

    def named(self, step: Step, *, is_given: bool = False) -> Acted:
        """A step as the card has it."""
        before = self._log.actions[-1:]
        if step.action_type == "press" and not (step.selector or step.target_label) and before:
            # The key goes to the field that was just filled, and the leash has to know which that is.
            typed_in = before[0].model_copy(update={"action_type": "press", "value": step.value})
            step = typed_in if before[0].action_type == "fill" else step
        found = self.naming.step(step)
        if found is None and (hover := self.naming.hover_over_row(step)):
            with contextlib.suppress(Impossible):
                self.do(hover)
            found = self.naming.step_now(step)
        if found is None and step.intent:
            raise self.naming.lack(step)
        doing = (found or step).model_copy(update={"is_given": is_given, "breaks": step.breaks})
        sends = not step.is_input and any(one in OF_A_FORM for one in self.expects)
        try:
            return self.do(doing, judged=sends)
        except Impossible:
            if found is None and self.actor.surface.driver.locate(step) is None:
                raise self.naming.lack(step) from None
            raise

    def do(self, step: Step, *, judged: bool = False) -> Acted:
        """Raises `RightlyStopped` where a step that the app should stop could not be done."""
        is_picked = step.is_given and (bool(step.widget) or step.action_type == "select")
        if "refused" in self.expects and (judged or is_picked):
            step = step.model_copy(update={"breaks": MAY_BE_STOPPED})
        had_entries = bool(self.forms.entered)
        try:
            acted = self.forms.act(step, partial(self.actor.do, step), judged=judged)
        except Impossible as obstacle:
            if step.breaks != MAY_BE_STOPPED or not (self.actor.undone and self.actor.undone.is_refused):
                raise
            self._log.did([lasting(step, date.today())])
            self._sent = Submission(outcome="rejected", reason=f'"{step.target_label}": {obstacle}')
            raise RightlyStopped from None
        self._sent = self.forms.sent
        if held := next(iter(acted.evidence.held), None):
            self._mishap = (
                self._mishap or f"Before that, {held_back(held.reason, held.flag, f'a {held.kind}')}."
            )
        if had_entries and not self.forms.entered and not acted.evidence.new_document:
            self._holds_data = not (acted.step.wrote or acted.stored)
        elif step.action_type == "reload":
            self._holds_data = False
        return acted

    def read(self, assertion: Step) -> Step:
        """Notes what the page answers. Returns the assertion with what its names stand for here."""
        condition, surface, page = PageCondition.of(assertion), self.actor.surface, self._log.page
        if condition is None or not surface.driver.is_fit:
            return assertion
        found = self.naming.condition(condition)
        if condition.subject in OF_A_FORM and self._sent:
            page.readings[found.written] = self._of_form(condition.subject, self._sent)
        reading = note_reading(surface, page, found, found.written)
        if not reading.holds and (late := self.naming.condition(condition)) != found:
            found, reading = late, note_reading(surface, page, late, late.written)
        self._note_refusal()
        if reading.holds is False and self._mishap:
            page.readings[found.written] = Reading(holds=None, seen=f"{reading.seen} {self._mishap}")
        return found.step

    def _note_refusal(self) -> None:
        """Of a form that the card sent on its way, and said nothing about."""
        sent = self._sent
        if sent and sent.outcome in ("rejected", "held") and not set(self.expects) & set(OF_A_FORM):
            advice = self.doubt or 'If it should have been taken, expect "accepted".'
            self._mishap = self._mishap or f"Before that: {form_reading('accepted', sent).seen} {advice}"

    def _of_form(self, subject: Subject, sent: Submission) -> Reading:
        reading = form_reading(subject, sent)
        if self.doubt and sent.outcome in ("rejected", "ignored"):
            return Reading(holds=None, seen=f"{reading.seen} {self.doubt}")
        return reading


def _same_page(href: str, url: str) -> bool:
    return href.rstrip("/") == url.rstrip("/") or (
        urldefrag(href).url == url and not urldefrag(href).fragment
    )
