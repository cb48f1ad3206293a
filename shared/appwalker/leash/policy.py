"""Holds what a control, a request or a dialog would do against what the user allowed."""

import re
import shlex
from dataclasses import replace

from appwalker.errors import AppWalkerError
from appwalker.forms.meanings import EDITORS, TOGGLES
from appwalker.forms.purpose import Purpose, default_button, purpose_of
from appwalker.leash.controls import Risk, danger_at, risk_of_choosing, risk_of_pressing, risk_of_submitting
from appwalker.leash.requests import Intent, changes_own_login, intent_of, sends_password
from appwalker.leash.ruling import ALLOW, Ruling
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Control, Form, Observation
from appwalker.text.danger import danger_asked, danger_run
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.scope import Scope
from appwalker.web.urls import local_part, matches

_PASSIVE = frozenset({"hover", "focus", "scroll", "back", "reload"})
_READ_ONLY = "the walk is read-only"
_EDITS = "it changes an existing record or a setting"
_NEVER: dict[Purpose, str] = {
    "own_account": "it changes the account that the walk is logged in with",
    "password": "it changes a password",
}


class Leash:
    def __init__(self, job: WalkJob, username: str | None = None) -> None:
        self._config = job.config
        self._may_write = job.may_write
        self._scope = Scope.of(job)
        self._username = username
        allowed = job.config.allow_destructive
        self._labels = {_squeezed(label) for label in allowed if not label.startswith("re:")}
        self._patterns = [_compiled(label[3:]) for label in allowed if label.startswith("re:")]
        self._purposes: tuple[Observation | None, dict[str, Purpose]] = (None, {})

    def control(self, step: Step, control: Control | None, page: Observation) -> Ruling:
        """Rule on a step before it is carried out. `control` is its target as `page` shows it."""
        if step.action_type in _PASSIVE or step.is_assertion:
            return ALLOW
        if step.action_type == "open_url":
            return self._opening(step.value or "")
        if step.action_type == "press" and step.key not in ("Enter", "Space", " ", "Delete", "Backspace"):
            return ALLOW
        control = control or Control(selector="", name=step.target_label or "", role=step.role or "button")
        form = page.form_of(control)
        if step.key in ("Delete", "Backspace") and not control.field:
            return self._risky(Ruling(label=step.key), "the key may destroy data", (step.key,))
        if control.field and control.field.kind not in ("submit", "button", "image", "reset"):
            if form and step.key == "Enter":
                return self._pressing(default_button(form, page), form, page, submits=True)
            return self._changing(step, control, form, page)
        saves = says("save", control.name) or (says("edit", control.name) and not control.href)
        return self._pressing(control, form, page, submits=bool(form) and (control.submits or saves))

    def request(self, request: OutgoingRequest, during: Ruling | None = None) -> Ruling:
        """Rule on a request. `during` is the ruling on the step that caused it."""
        intent, during = self._intent(request), during or ALLOW
        if intent.kind in ("read", "refresh"):
            return ALLOW
        if not self._scope.is_app(request.url):
            return Ruling("refuse", "it writes to a host outside the app", writes=True)
        if intent.kind == "login" or (during.logs_in and intent.kind == "create" and sends_password(request)):
            return ALLOW
        if intent.kind == "password":
            return Ruling("refuse", _NEVER["password"], writes=True)
        if intent.danger and not during.permitted:
            flag = self._flags(destructive=during.label) if during.label else ""
            reason = f'"{intent.danger.word}" in the request {intent.danger.effect}'
            return Ruling("refuse", reason, flag, writes=True)
        if during.verdict != "allow":
            return Ruling("refuse", during.reason, during.flag, writes=True)
        edits = intent.kind == "edit" or (intent.kind == "post_to_record" and not during.spares_records)
        if edits and changes_own_login(request, self._username):
            return Ruling("refuse", _NEVER["own_account"], writes=True)
        if edits and not self._config.allow_edits and not during.permitted:
            return Ruling("refuse", _EDITS, self._flags(edits=True), writes=True)
        if not self._may_write:
            return Ruling("refuse", _READ_ONLY, self._flags(), writes=True)
        return Ruling(permitted=during.permitted, writes=True)

    def dialog(self, kind: str, message: str, during: Ruling | None = None) -> Ruling:
        """Whether to accept a native `alert`, `confirm`, `prompt` or `beforeunload` dialog."""
        during = during or ALLOW
        if kind in ("alert", "beforeunload") or during.permitted:
            return ALLOW
        if kind == "prompt" and not danger_asked(message):
            return ALLOW
        flag = self._flags(destructive=during.label) if during.label else ""
        return Ruling("refuse", "it asks for confirmation", flag)

    def is_write(self, request: OutgoingRequest) -> bool:
        return self._intent(request).kind not in ("read", "login", "refresh")

    def _intent(self, request: OutgoingRequest) -> Intent:
        intent = intent_of(request)
        if intent.kind == "read" or request.operations or request.effective_method not in ("GET", "POST"):
            return intent
        # A wide pattern such as /api/* does not make a read of /api/items/3/delete.
        word = intent.danger.word if intent.danger else "password" if intent.kind == "password" else ""
        patterns = self._config.allow_requests
        named = any(word in pattern.lower() and matches(pattern, request.url) for pattern in patterns)
        return Intent("read") if named else intent

    def _opening(self, url: str) -> Ruling:
        if danger := danger_at(url):
            names = (danger.word, local_part(url))
            return self._risky(Ruling(label=danger.word), f"its address {danger.effect}", names, by_get=True)
        return ALLOW

    def _changing(self, step: Step, control: Control, form: Form | None, page: Observation) -> Ruling:
        assert control.field
        purpose = self._purpose(form, page) if form else "other"
        if purpose in _NEVER:
            return Ruling("refuse", _NEVER[purpose])
        blanks = step.action_type == "fill" and not (step.value or "").strip()
        if blanks and control.field.kind in EDITORS and control.field.value.strip() and purpose != "search":
            return Ruling("refuse", "it would blank existing content")
        if step.action_type == "fill" and (danger := danger_run(step.value or "")):
            return self._ruling_on(Risk(danger, "the command"), Ruling(label=danger.word))
        choice = ""
        if step.action_type == "select":
            choice = step.value or ""
        elif control.field.kind in TOGGLES and step.action_type != "uncheck":
            choice = control.name or control.field.name
        ruling = Ruling(label=choice or control.name, permitted=self._permits(choice or control.name))
        if risk := risk_of_choosing(choice):
            return self._ruling_on(risk, ruling)
        if purpose == "edit" and not self._config.allow_edits:
            return self._held_as_edit(ruling)
        return ruling

    def _pressing(
        self, control: Control | None, form: Form | None, page: Observation, *, submits: bool
    ) -> Ruling:
        name, text = (control.name, control.text) if control else ("", "")
        ruling = Ruling(label=name or text, permitted=self._permits(name, text))
        risk = risk_of_pressing(control, page) if control else None
        purpose: Purpose | None = None
        if form and submits and not says("dismiss", name):
            purpose = self._purpose(form, page)
            if purpose in _NEVER:
                return Ruling("refuse", _NEVER[purpose], writes=True)
            if risk is None or risk.doubtful:
                risk = risk_of_submitting(form, page, control) or risk
        if risk:
            return self._ruling_on(risk, ruling, text, by_get=bool(control and control.href))
        if purpose in (None, "login"):
            return replace(ruling, logs_in=purpose == "login" and says("login", name))
        if purpose == "search" or (says("preview", name) and not says("save", name)):
            return replace(ruling, spares_records=True)
        ruling = replace(ruling, writes=True, spares_records=purpose == "create")
        if purpose == "edit" and not self._config.allow_edits:
            return self._held_as_edit(ruling)
        if not self._may_write:
            return replace(ruling, verdict="hold", reason=_READ_ONLY, flag=self._flags())
        return ruling

    def _held_as_edit(self, ruling: Ruling) -> Ruling:
        return replace(ruling, verdict="hold", reason=_EDITS, flag=self._flags(edits=True), permitted=False)

    def _ruling_on(self, risk: Risk, ruling: Ruling, text: str = "", *, by_get: bool = False) -> Ruling:
        is_choice = risk.source == "the option"
        label = risk.names[0] if risk.names and (is_choice or not ruling.label) else ruling.label
        reason = f"{risk.source} shows that it {risk.danger.effect}"
        names = (ruling.label, text, *risk.names)
        ruling = self._risky(replace(ruling, label=label or risk.danger.word), reason, names, by_get=by_get)
        is_held = risk.doubtful and not ruling.permitted and not by_get
        return replace(ruling, verdict="hold") if is_held else ruling

    def _risky(self, ruling: Ruling, reason: str, names: tuple[str, ...], *, by_get: bool = False) -> Ruling:
        ruling = replace(ruling, writes=True, permitted=self._permits(ruling.label, *names))
        if not ruling.permitted:
            flag = self._flags(destructive=ruling.label)
            return replace(ruling, verdict="refuse", reason=reason, flag=flag)
        if self._may_write:
            return ruling
        # The network layer cannot tell a link that destroys from one that reads.
        return replace(ruling, verdict="refuse" if by_get else "hold", reason=_READ_ONLY, flag=self._flags())

    def _purpose(self, form: Form, page: Observation) -> Purpose:
        """Kept for the latest page, since each field of a long form asks."""
        known_page, purposes = self._purposes
        if known_page is not page:
            purposes = {}
            self._purposes = (page, purposes)
        if form.key not in purposes:
            purposes[form.key] = purpose_of(form, page, self._username)
        return purposes[form.key]

    def _permits(self, *names: str) -> bool:
        return any(
            _squeezed(name) in self._labels or any(pattern.search(name) for pattern in self._patterns)
            for name in filter(None, names)
        )

    def _flags(self, *, edits: bool = False, destructive: str = "") -> str:
        flags = [] if self._may_write else ["--allow-writes"]
        if edits:
            flags.append("--allow-edits")
        if label := " ".join(destructive.split()):
            label = f"re:^{re.escape(label)}$" if label.startswith(("re:", "-")) else label
            flags.append(f"--allow-destructive {shlex.quote(label)}")
        return " ".join(flags)


def _squeezed(label: str) -> str:
    return "".join(label.casefold().split())


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE)
    except re.error as error:
        raise AppWalkerError(f"--allow-destructive: bad regex {pattern!r}: {error}") from error
