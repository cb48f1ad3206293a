"""Holds what a control, a request or a dialog would do against what the user allowed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from appwalker.forms.meanings import EDITORS, LISTS, TOGGLES
from appwalker.forms.purpose import Purpose, default_button, purpose_of
from appwalker.leash import causes
from appwalker.leash.controls import Risk, danger_at, risk_of_choosing, risk_of_pressing, risk_of_submitting
from appwalker.leash.history import RunHistory
from appwalker.leash.links import address_acts, link_acts
from appwalker.leash.mail import made_up_addresses, mails_others
from appwalker.leash.own_records import OwnRecords
from appwalker.leash.permissions import (
    EDITS,
    MAILS,
    OWN_ACCOUNT,
    PASSWORD,
    READ_ONLY,
    UNKNOWN_WRITE,
    Permissions,
    destroys_only_data,
)
from appwalker.leash.places import place_of, subjects_of
from appwalker.leash.ruling import ALLOW, NO_LEAD, READS, Lead, Ruling
from appwalker.leash.writes import WriteRules
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Control, Form, Observation
from appwalker.text.danger import danger_asked, danger_run
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.urls import local_part

_PASSIVE = frozenset(
    {"hover", "focus", "scroll", "back", "reload", "translate", "time_zone", "fail_requests"}
)
_NEVER: dict[Purpose, str] = {"own_account": OWN_ACCOUNT, "password": PASSWORD}


class Leash:
    def __init__(self, job: WalkJob, username: str | None = None) -> None:
        self.own = OwnRecords()
        self._job = job
        self._may = Permissions(job, username)
        self._writes = WriteRules(job, self._may, self.own)
        self._polls: set[str] = set()
        self._purposes: tuple[Observation | None, dict[str, Purpose]] = (None, {})

    def new_history(self) -> RunHistory:
        """For a run that begins."""
        return RunHistory(self.own, self._polls)

    @contextmanager
    def confined_to_own(self) -> Iterator[None]:
        """Meanwhile it allows nothing on records that the walk did not make, whatever the flags say."""
        rights = {"allow_edits": False, "disposable": False, "allow_destructive": []}
        job = self._job.model_copy(update={"config": self._job.config.model_copy(update=rights)})
        before = self._may, self._writes
        self._may = Permissions(job, self._may.username)
        self._writes = WriteRules(job, self._may, self.own)
        try:
            yield
        finally:
            self._may, self._writes = before

    def control(self, step: Step, control: Control | None, page: Observation, lead: Lead = NO_LEAD) -> Ruling:
        """Rule on a step before it is carried out. `control` is its target as `page` shows it."""
        if step.action_type in _PASSIVE or step.is_assertion:
            return READS
        if step.key == "Escape":  # what a control of unknown purpose has opened may save as it closes
            return READS if lead.opener is ALLOW or lead.opener.cause == "reads" else Ruling(label="Escape")
        if step.action_type == "open_url":
            return self._opening(step.value or "")
        if step.action_type == "press" and step.key not in ("Enter", "Space", " ", "Delete", "Backspace"):
            return Ruling(label=step.value or "")
        control = control or Control(selector="", name=step.target_label or "", role=step.role or "button")
        form, start = page.form_of(control), Ruling(place=place_of(control, page, lead, self.own))
        if step.key in ("Delete", "Backspace") and not control.field:
            return self._risky(Ruling(label=step.key), "the key may destroy data", (step.key,))
        if control.field and control.field.kind not in ("submit", "button", "image", "reset"):
            if form and step.key == "Enter":
                return self._pressing(default_button(form, page), form, page, lead, start)
            return self._changing(step, control, page, lead, start)
        saves = says("save", control.name) or (says("edit", control.name) and not control.href)
        submits = (control.submits or saves) and not says("dismiss", control.name)
        return self._pressing(control, form if submits else None, page, lead, start)

    def without_blocking(self, step: Step, control: Control | None, ruling: Ruling) -> Ruling:
        """Where no request can be blocked, a step whose writes would be held is not done at all."""
        if ruling.verdict != "allow":
            return replace(ruling, verdict="refuse")
        is_covered = (
            ruling.permitted or ruling.logs_in or self._may.may_edit or ruling.place in ("own", "own_page")
        )
        if is_covered or control is None or ruling.cause not in ("changes", "unknown"):
            return ruling
        if ruling.cause == "changes":
            return replace(ruling, verdict="refuse", reason=EDITS, flag=self._may.flags(edits=True))
        if ruling.writes or control.record or causes.sets_value(step, control):
            return replace(ruling, verdict="refuse", reason=UNKNOWN_WRITE, flag=self._may.flags(edits=True))
        return ruling

    def request(self, request: OutgoingRequest, during: Ruling | None = None) -> Ruling:
        """Rule on a request or a socket message. `during` is the ruling on the step that caused it."""
        return self._writes.rule(request, during or ALLOW)

    def dialog(self, kind: str, message: str, during: Ruling | None = None) -> Ruling:
        """Whether to accept a native `alert`, `confirm`, `prompt` or `beforeunload` dialog."""
        during, danger = during or ALLOW, danger_asked(message)
        if kind in ("alert", "beforeunload") or during.permitted or (kind == "prompt" and not danger):
            return ALLOW
        is_cleaning = during.destroys or (during.place == "own" and self._may.may_destroy_own)
        if danger:
            is_covered = (is_cleaning and destroys_only_data(danger)) or self._may.disposes_of(
                danger, message
            )
        else:
            is_covered = (is_cleaning or self._may.is_disposable) and not says("mail", message)
        return (
            ALLOW
            if is_covered
            else Ruling("refuse", "it asks for confirmation", self._may.flag_to_name(during))
        )

    def is_write(self, request: OutgoingRequest) -> bool:
        """Whether it may be one, where its cause is not known."""
        return self._writes.intent(request, ALLOW).kind not in ("read", "query", "login", "refresh")

    def _opening(self, url: str) -> Ruling:
        if danger := danger_at(url):
            ruling = Ruling(label=danger.word, href=url)
            return self._ruling_on(Risk(danger, "its address", (local_part(url),)), ruling, by_get=True)
        return READS

    def _changing(self, step: Step, control: Control, page: Observation, lead: Lead, start: Ruling) -> Ruling:
        assert control.field
        form = page.form_of(control)
        purpose = self._purpose(form, page) if form else "other"
        if purpose in _NEVER:
            return Ruling("refuse", _NEVER[purpose])
        blanks = step.action_type == "fill" and not (step.value or "").strip()
        is_spare = purpose == "search" or start.place == "own" or self._may.is_disposable
        if blanks and control.field.kind in EDITORS and control.field.value.strip() and not is_spare:
            return Ruling("refuse", "it would blank existing content")
        if step.action_type == "fill" and (danger := danger_run(step.value or "")):
            return self._ruling_on(Risk(danger, "the command"), Ruling(label=danger.word))
        choice = ""
        if step.action_type == "select":
            choice = step.value or ""
        elif control.field.kind in TOGGLES and step.action_type != "uncheck":
            choice = control.name or control.field.name
        label, cause = choice or control.name, causes.cause_of_input(control, purpose, page, lead)
        lends = cause if control.field.kind in LISTS or cause == "reads" else "unknown"
        ruling = replace(start, label=label, permitted=self._may.names(label), cause=cause, lends=lends)
        if risk := risk_of_choosing(choice):
            return self._ruling_on(risk, replace(ruling, cause="changes"))
        if cause != "reads" and says("mail", choice) and not ruling.permitted:
            return self._held_as_mail(ruling)
        if purpose == "edit" and cause != "reads":
            return self._as_edit(ruling)
        is_draft = cause == "types" and purpose != "login"
        return self._as_write(ruling) if is_draft else ruling

    def _pressing(
        self, control: Control | None, form: Form | None, page: Observation, lead: Lead, start: Ruling
    ) -> Ruling:
        """`form` is the one that it sends. With no `control`, Enter in one of its fields does."""
        name, text = (control.name, control.text) if control else ("", "")
        href = (control.href if control else None) or ""
        ruling = replace(start, label=name or text, permitted=self._may.names(name, text), href=href)
        risk = risk_of_pressing(control, page) if control else None
        purpose = self._purpose(form, page) if form else None
        if purpose in _NEVER:
            return Ruling("refuse", _NEVER[purpose], writes=True)
        if form and (risk is None or risk.doubtful):
            risk = risk_of_submitting(form, page, control) or risk
        if risk:
            about = subjects_of(control, page, lead)
            return self._ruling_on(risk, replace(ruling, cause="changes"), text, about, by_get=bool(href))
        if purpose == "login":
            return replace(ruling, logs_in=says("login", name) or control is None)
        if form and purpose:
            return self._submitting(control, form, purpose, page, lead, ruling)
        assert control
        return self._following(control, ruling) if href else self._using(control, page, lead, ruling)

    def _following(self, link: Control, ruling: Ruling) -> Ruling:
        if not link_acts(link):
            ruling = replace(ruling, cause=causes.cause_of_link(link), says_so=True)
            return (
                self._held_as_mail(ruling) if says("mail", ruling.label) and not ruling.permitted else ruling
            )
        request = OutgoingRequest("GET", ruling.href)
        is_own = ruling.place in ("own_page", "content") and self.own.are_all_named_in(request)
        ruling = replace(ruling, cause="changes", writes=True, place="own" if is_own else ruling.place)
        if (says("mail", ruling.label) or address_acts(request, only_mail=True)) and not ruling.permitted:
            ruling = self._held_as_mail(ruling)
        elif not ruling.permitted:
            ruling = self._as_edit(ruling)
        ruling = self._as_write(ruling)
        return replace(ruling, verdict="refuse") if ruling.verdict == "hold" else ruling

    def _using(self, control: Control, page: Observation, lead: Lead, ruling: Ruling) -> Ruling:
        cause = causes.cause_of_pressing(control, page, lead)
        ruling = replace(ruling, cause=cause, lends=causes.lent_by(control), says_so=True)
        if cause != "reads" and says("mail", ruling.label) and not ruling.permitted:
            return self._held_as_mail(ruling)
        return self._as_write(ruling) if cause == "types" else ruling

    def _submitting(
        self,
        button: Control | None,
        form: Form,
        purpose: Purpose,
        page: Observation,
        lead: Lead,
        ruling: Ruling,
    ) -> Ruling:
        cause, fields = (
            causes.cause_of_submitting(button, form, purpose, page, lead),
            page.fields_of(form.key),
        )
        ruling = replace(ruling, cause=cause)
        if cause == "reads" or (purpose == "search" and form.method == "get" and cause == "unknown"):
            return replace(ruling, spares_records=True)
        is_worded = says("create", ruling.label) or says("changes", ruling.label)
        ruling = replace(
            ruling,
            writes=purpose != "search",
            spares_records=purpose == "create",
            says_so=is_worded or purpose == "create",
            must_carry=not (is_worded or lead.goes_on or (button and button.part == "submit")),
        )
        if mails_others(ruling.label, fields, lead) and not ruling.permitted:
            return self._held_as_mail(ruling)
        if cause == "adds":
            ruling = replace(
                ruling, mails=says("mail", ruling.label), recipients=made_up_addresses(fields, lead)
            )
        ruling = self._as_edit(ruling) if purpose == "edit" else ruling
        return self._as_write(ruling) if ruling.writes else ruling

    def _as_edit(self, ruling: Ruling) -> Ruling:
        if self._may.may_edit or ruling.place == "own":
            return ruling
        flag = self._may.flags(edits=True)
        return replace(ruling, verdict="hold", reason=EDITS, flag=flag, permitted=False)

    def _as_write(self, ruling: Ruling) -> Ruling:
        if self._may.may_write or ruling.verdict != "allow":
            return ruling
        return replace(ruling, verdict="hold", reason=READ_ONLY, flag=self._may.flags())

    def _held_as_mail(self, ruling: Ruling) -> Ruling:
        return replace(ruling, verdict="hold", reason=MAILS, flag=self._may.flag_to_name(ruling))

    def _ruling_on(
        self, risk: Risk, ruling: Ruling, text: str = "", about: tuple[str, ...] = (), *, by_get: bool = False
    ) -> Ruling:
        """`about` are the texts around the control that may show whose data it is."""
        is_choice = risk.source == "the option"
        label = risk.names[0] if risk.names and (is_choice or not ruling.label) else ruling.label
        names = (ruling.label, text, *risk.names)
        ruling = replace(ruling, label=label or risk.danger.word, cause="changes")
        if not self._may.names(ruling.label, *names):
            address = OutgoingRequest("GET", ruling.href)
            is_disposed_of = self._may.disposes_of(risk.danger, *names, *about, *address.segments[-2:])
            is_own = ruling.place == "own" or (by_get and self.own.are_all_named_in(address))
            is_own = is_own or (ruling.place == "own_page" and not by_get)
            if is_disposed_of or (is_own and self._may.may_destroy_own and destroys_only_data(risk.danger)):
                ruling = self._as_write(replace(ruling, writes=True, destroys=not is_disposed_of))
                return replace(ruling, verdict="refuse") if by_get and ruling.verdict == "hold" else ruling
        reason = f"{risk.source} shows that it {risk.danger.effect}"
        ruling = self._risky(ruling, reason, names, by_get=by_get)
        is_held = risk.doubtful and not ruling.permitted and not by_get
        return replace(ruling, verdict="hold") if is_held else ruling

    def _risky(self, ruling: Ruling, reason: str, names: tuple[str, ...], *, by_get: bool = False) -> Ruling:
        ruling = replace(ruling, writes=True, permitted=self._may.names(ruling.label, *names))
        if not ruling.permitted:
            return replace(ruling, verdict="refuse", reason=reason, flag=self._may.flag_to_name(ruling))
        if self._may.may_write:
            return ruling
        # The network layer cannot tell a link that destroys from one that reads.
        return replace(self._as_write(ruling), verdict="refuse" if by_get else "hold")

    def _purpose(self, form: Form, page: Observation) -> Purpose:
        """Kept for the latest page, since each field of a long form asks."""
        known_page, purposes = self._purposes
        if known_page is not page:
            purposes = {}
            self._purposes = (page, purposes)
        if form.key not in purposes:
            purposes[form.key] = purpose_of(form, page, self._may.username)
        return purposes[form.key]
