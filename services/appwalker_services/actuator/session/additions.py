"""Notes the records that actions add and delete, for the leash and for the walk's record."""

import contextlib

from appwalker.leash import Leash, Ruling
from appwalker.records.step import Step
from appwalker.records.submission import SubmitOutcome
from appwalker.records.surface import Observation
from appwalker.records.walk import OwnRecord
from appwalker.text.danger import danger_in
from appwalker.text.formatting import one_line
from appwalker.text.masking import tokens_in
from appwalker_services.actuator.driver import MAX_BODY_BYTES, Driver, DriverError, Events, Intercepted
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.walk_cache import LeashedDriver

MAX_NAME_CHARS = 80
_ANSWERS_S = 1.0
_CREATED = 201


class AddedRecords:
    def __init__(self, leash: Leash, job_log: JobLog) -> None:
        self._own = leash.own
        self._job_log = job_log
        self._latest: tuple[Step, OwnRecord] | None = None
        self._subject: set[str] = set()
        """The tokens of the walk's record that it has last dealt with."""

    def note_step(self, page: Observation, ruling: Ruling) -> None:
        """`page` has the step's control first."""
        control = page.controls[0]
        if ruling.place == "own":
            self._subject = tokens_in(control.record, control.nearby, page.dialog_text) or self._subject
        else:
            self._subject = self._own.tokens_at(page.url) if ruling.place == "own_page" else set()

    def note_writes(self, leashed: LeashedDriver, step: Step, events: Events) -> None:
        sent = [one for one in events.intercepted if one.decision.writes and not one.decision.held]
        taken = [one for one in sent if step.wrote and not (one.request and (one.request.status or 0) >= 400)]
        during = leashed.leash.history.during
        if any(one.method != "GET" for one in taken) and (during.destroys or danger_in(during.label)):
            self._job_log.deleted += sorted(self._subject)
        if added := [one for one in taken if one.decision.adds]:
            self._learn_ids(leashed.driver, added, events)
            if not (self._latest and self._latest[0] is step):
                self._enter(leashed, step, added)

    def note_outcome(self, step: Step, outcome: SubmitOutcome) -> None:
        """The judgement on a form goes before what its answer seemed to show."""
        if self._latest is None or self._latest[0] is not step:
            return
        record = self._latest[1]
        record.confirmed = record.confirmed or outcome == "accepted"
        others = [one for one in self._job_log.added if one is not record]
        # What was accepted may have shown a message in red, or more fields beside the new record.
        is_added = record.confirmed or outcome in ("unconfirmed", "broke", "held")
        self._job_log.added[:] = [*others, record] if is_added else others

    def _learn_ids(self, driver: Driver, added: list[Intercepted], events: Events) -> None:
        calls = [one for one in events.exchanges if any(one.request is sent.request for sent in added)]
        readable = [one for one in calls if "json" in one.request.mime_type and one.size <= MAX_BODY_BYTES]
        answers = driver.bodies(readable, _ANSWERS_S)
        for call in calls:
            self._own.note_addition(call.request.url, answers.get(call, b"").decode(errors="replace"))

    def _enter(self, leashed: LeashedDriver, step: Step, added: list[Intercepted]) -> None:
        history, made_up = leashed.leash.history, self._own.made_up
        typed = [value for value in history.added if value.strip()]
        name = next((value for value in typed if made_up in tokens_in(value)), "")
        is_shown, is_sent_back = self._aftermath(leashed.driver, [name] if name else typed[:1])
        if not typed and history.during.writes:  # a form that was sent empty
            is_sent_back = _has_complaints(leashed.driver)
        is_created = any(one.request and one.request.status == _CREATED for one in added)
        record = OwnRecord(
            name=one_line(name or "".join(typed[:1]), MAX_NAME_CHARS),
            token=made_up if name else "",
            target_label=step.target_label,
            url=step.page_url or "",
            shown_at=leashed.driver.window.url,
            confirmed=is_created or (bool(name) and is_shown and not history.lead.goes_on),
        )
        self._latest = step, record
        if is_created or not is_sent_back:
            self._job_log.added.append(record)

    def _aftermath(self, driver: Driver, typed: list[str]) -> tuple[bool, bool]:
        """Whether the page shows the record with the form done with, and whether it objects to the form."""
        token = self._own.made_up
        with contextlib.suppress(DriverError):
            if driver.is_fit and typed:
                view = driver.form_state()
                is_in_form = not set(typed).isdisjoint(view.values.values())
                if is_in_form:  # as it is on the new record's own edit page
                    self._own.note_page(driver.observe())
                if token in self._own.tokens_at(driver.window.url):
                    return True, False
                objects = any(one.tone == "bad" and one.is_marked for one in view.notices)
                return token in tokens_in(view.text) and not (is_in_form or objects), is_in_form and objects
        return False, False


def _has_complaints(driver: Driver) -> bool:
    with contextlib.suppress(DriverError):
        return driver.is_fit and bool(driver.observe().complaints)
    return False
