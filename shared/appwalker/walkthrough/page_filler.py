"""Fills in one page of a form, and submits it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from appwalker.errors import AppWalkerError
from appwalker.forms.acceptance import judge
from appwalker.forms.choosing import loose_button, marks_of, same_form, submit_step
from appwalker.forms.effects import PageSnapshot, Submit
from appwalker.records.inspection import Done
from appwalker.records.step import Step
from appwalker.text.formatting import one_line
from appwalker.views.steps import in_words
from appwalker.walkthrough.form_page import is_secret
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.records import Brief, SubmitAttempt
from appwalker.walkthrough.remote_browser import CallResult, RemoteBrowser
from appwalker.walkthrough.source import join, steps_for, valid_answers
from appwalker.walkthrough.source.records import Answers, JoinedField, JoinedForm

MAX_FIELDS = 300
_STEPS_AT_ONCE = 8
_TRIES = 2


@dataclass
class CannotFill(Exception):
    attempt: SubmitAttempt


@dataclass
class LiveForm:
    """A form as it stands in the browser."""

    untouched: PageSnapshot
    snapshot: PageSnapshot
    form: JoinedForm
    typed: Answers = field(default_factory=dict)
    missed: dict[str, str] = field(default_factory=dict)
    """By field: why it could not be filled in."""

    @property
    def marks(self) -> set[str]:
        return marks_of(self.snapshot.page, self.form.form_key)

    def has_grown_in(self, after: PageSnapshot) -> bool:
        key = same_form(self.marks, after.page)
        return bool(key and marks_of(after.page, key) - self.marks)


@dataclass(frozen=True)
class SubmitResult:
    attempt: SubmitAttempt
    after: PageSnapshot | None
    picture: bytes | None = None


class PageFiller:
    def __init__(
        self, brief: Brief, browser: RemoteBrowser, narrator: Narrator, *, is_quiet: bool, is_login: bool
    ) -> None:
        """A quiet one narrates nothing, and takes a picture only of a submit."""
        self._brief = brief
        self._browser = browser
        self._narrator = narrator
        self._is_quiet = is_quiet
        self._is_login = is_login

    def fill(self, live: LiveForm, wanted: Answers, earlier: Answers, leave: Collection[str] = ()) -> None:
        """Fields that `wanted` lacks get valid values. The page is read anew after each choice."""
        tries: Counter[str] = Counter()
        while len(tries) < MAX_FIELDS:
            names = {one.name for one in live.form.fields}
            elsewhere = {name: answer for name, answer in earlier.items() if name not in names}
            plan = valid_answers(live.form, self._brief.job.config, fixed=elsewhere | live.typed | wanted)
            due = [
                one
                for one in live.form.fields
                if one.name in plan and one.name not in leave and tries[one.name] < _TRIES
                if one.name not in live.typed
                or (plan[one.name] != live.typed[one.name] and not tries[one.name])
            ]
            if not due:
                return
            self._enter(live, due, plan, tries)

    def leave_field(self, live: LiveForm) -> None:
        """A page may tidy a value once its field loses the focus."""
        self._see(live, self._browser.do([Step(action_type="press", value="Tab")], pictures=False))

    def submit(self, live: LiveForm) -> SubmitResult:
        page, key = live.snapshot.page, live.form.form_key
        button = None if key else loose_button(page)
        if (step := button.step("click") if button else submit_step(page, key)) is None:
            raise AppWalkerError("the form has no button that sends it, and no line to press Enter in")
        result = self._browser.do([step], pictures=True)
        done, held, picture = result.done[0], result.held, result.pictures[0]
        if not self._is_quiet:
            name = f"submit {step.target_label or ''}"
            self._narrator.say(in_words([step])[0], screenshot=self._narrator.keep(picture, name))

        def judged() -> SubmitAttempt:
            before = (live.untouched, live.snapshot, key)
            return _judged(Submit(*before, done, result.snapshot, held, self._is_login, self._brief.expect))

        attempt = judged()
        # A page may thank first and send later.
        is_early = attempt.outcome == "accepted" and not done.calls
        if done.result == "done" and (is_early or attempt.outcome in ("ignored", "unconfirmed")):
            result = self._browser.linger()
            later = result.done[0]
            done, held = _with_later(done, later), held + result.held
            if not is_early or any(one.method != "GET" for one in later.calls):
                attempt = judged()
        return SubmitResult(attempt, result.snapshot, picture)

    def _enter(self, live: LiveForm, due: list[JoinedField], plan: Answers, tries: Counter[str]) -> None:
        batch: list[tuple[JoinedField, Step]] = []
        for joined in due:
            if is_secret(joined):
                self._narrator.redactor.learn(self._browser.typed(plan[joined.name]))
            steps = steps_for(live.form, {joined.name: plan[joined.name]})[: _STEPS_AT_ONCE * 4]
            batch += [(joined, step) for step in steps]
            if not steps:
                live.typed[joined.name], tries[joined.name] = plan[joined.name], _TRIES
            if len(batch) >= _STEPS_AT_ONCE or any(step.action_type != "fill" for step in steps):
                break
        result = self._browser.do([step for _, step in batch], pictures=not self._is_quiet)
        for (joined, step), done, picture in zip(batch, result.done, result.pictures, strict=False):
            tries[joined.name] += 1
            if done.result == "leashed":
                held = Submit(live.untouched, live.snapshot, "", done, live.snapshot, result.held)
                raise CannotFill(_judged(held))
            if done.result == "done":
                chosen = done.step.value if step.action_type == "select" and not step.value else None
                live.typed[joined.name] = chosen or plan[joined.name]
                live.missed.pop(joined.name, None)
                self._tell(joined, step.model_copy(update={"value": chosen or step.value}), picture)
            else:
                live.missed[joined.name] = done.reason
        self._see(live, result)

    def _see(self, live: LiveForm, result: CallResult) -> None:
        if result.snapshot is None:
            reason = "the page hung or crashed while it was filled in"
            raise CannotFill(SubmitAttempt(outcome="broke", reason=reason))
        page, key = result.snapshot.page, live.form.form_key
        found = same_form(live.marks, page) or (key if page.fields_of(key) else None)
        if found is None and key:
            reason = "the form went away while it was filled in"
            raise CannotFill(SubmitAttempt(outcome="unconfirmed", reason=reason))
        live.snapshot, live.form = result.snapshot, join(self._brief.source, page, found or "")

    def _tell(self, joined: JoinedField, step: Step, picture: bytes | None) -> None:
        if self._is_quiet:
            return
        label, value = step.target_label or joined.label, step.value and self._browser.typed(step.value)
        words = in_words([step.model_copy(update={"value": value, "target_label": label})])[0]
        if is_secret(joined) and value:
            words = f'Type a password into "{one_line(label, 80)}"'
        screenshot = self._narrator.keep(picture, f"{step.action_type} {joined.name}")
        self._narrator.say(words, screenshot=screenshot)


def _judged(submit: Submit) -> SubmitAttempt:
    return SubmitAttempt(**dict(judge(submit)))


def _with_later(done: Done, later: Done) -> Done:
    first, then = done.evidence, later.evidence
    more = {name: getattr(first, name) + getattr(then, name) for name in ("errors", "appeared", "held")}
    evidence = first.model_copy(update=more)
    return done.model_copy(update={"calls": done.calls + later.calls, "evidence": evidence})
