"""Fills in one page of a form, and submits it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from appwalker.errors import AppWalkerError
from appwalker.records.inspection import Done
from appwalker.records.step import Step
from appwalker.text.formatting import one_line
from appwalker.views.steps import in_words
from appwalker.walkthrough.choosing import loose_button, marks_of, same_form, submit_step
from appwalker.walkthrough.form_page import is_secret
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.outcomes import judge
from appwalker.walkthrough.records import Brief, SubmitAttempt
from appwalker.walkthrough.remote_browser import CallResult, RemoteBrowser
from appwalker.walkthrough.signs import PageSnapshot, Submit
from appwalker.walkthrough.source import join, steps_for, valid_answers
from appwalker.walkthrough.source.records import Answers, JoinedField, JoinedForm

MAX_FIELDS = 300
_STEPS_AT_ONCE = 8
_TRIES = 2


class Stuck(Exception):
    """The form cannot be filled in."""

    def __init__(self, attempt: SubmitAttempt) -> None:
        super().__init__(attempt.reason)
        self.attempt = attempt


@dataclass
class Sheet:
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


@dataclass(frozen=True)
class Sent:
    attempt: SubmitAttempt
    after: PageSnapshot | None
    picture: bytes | None = None
    is_new_document: bool = False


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

    def sheet(self, snapshot: PageSnapshot, key: str) -> Sheet:
        return Sheet(snapshot, snapshot, join(self._brief.source, snapshot.page, key))

    def fill(self, sheet: Sheet, wanted: Answers, earlier: Answers, leave: Collection[str] = ()) -> None:
        """Fields that `wanted` lacks get valid values. The page is read anew after each choice."""
        tries: Counter[str] = Counter()
        while len(tries) < MAX_FIELDS:
            names = {one.name for one in sheet.form.fields}
            fixed = (
                {name: answer for name, answer in earlier.items() if name not in names} | sheet.typed | wanted
            )
            plan = valid_answers(sheet.form, self._brief.job.config, fixed=fixed)
            due = [
                one
                for one in sheet.form.fields
                if one.name in plan and one.name not in leave and tries[one.name] < _TRIES
                if one.name not in sheet.typed
                or (plan[one.name] != sheet.typed[one.name] and not tries[one.name])
            ]
            if not due:
                return
            self._enter(sheet, due, plan, tries)

    def leave_field(self, sheet: Sheet) -> None:
        """A page may tidy a value once its field loses the focus."""
        self._see(sheet, self._browser.do([Step(action_type="press", value="Tab")], pictures=False))

    def submit(self, sheet: Sheet) -> Sent:
        page, key = sheet.snapshot.page, sheet.form.form_key
        button = None if key else loose_button(page)
        if (step := button.step("click") if button else submit_step(page, key)) is None:
            raise AppWalkerError("the form has no button that sends it, and no line to press Enter in")
        result = self._browser.do([step], pictures=True)
        done, held, picture = result.done[0], result.held, result.pictures[0]
        if not self._is_quiet:
            name = f"submit {step.target_label or ''}"
            self._narrator.say(in_words([step])[0], screenshot=self._narrator.keep(picture, name))

        def judged() -> SubmitAttempt:
            brief, sights = self._brief, (sheet.untouched, sheet.snapshot)
            return judge(
                Submit(*sights, key, done, result.snapshot, held, brief.source, self._is_login, brief.expect)
            )

        attempt = judged()
        # A page may thank first and send later.
        is_early = attempt.outcome == "accepted" and not done.calls
        if done.result == "done" and (is_early or attempt.outcome in ("ignored", "unconfirmed")):
            result = self._browser.linger()
            later = result.done[0]
            done, held = _with_later(done, later), held + result.held
            if not is_early or any(one.method != "GET" for one in later.calls):
                attempt = judged()
        return Sent(attempt, result.snapshot, picture, done.evidence.new_document)

    def _enter(self, sheet: Sheet, due: list[JoinedField], plan: Answers, tries: Counter[str]) -> None:
        batch: list[tuple[JoinedField, Step]] = []
        for joined in due:
            if is_secret(joined):
                self._narrator.redactor.learn(self._browser.typed(plan[joined.name]))
            steps = steps_for(sheet.form, {joined.name: plan[joined.name]})[: _STEPS_AT_ONCE * 4]
            batch += [(joined, step) for step in steps]
            if not steps:
                sheet.typed[joined.name], tries[joined.name] = plan[joined.name], _TRIES
            if len(batch) >= _STEPS_AT_ONCE or any(step.action_type != "fill" for step in steps):
                break
        result = self._browser.do([step for _, step in batch], pictures=not self._is_quiet)
        for (joined, step), done, picture in zip(batch, result.done, result.pictures, strict=False):
            tries[joined.name] += 1
            if done.result == "leashed":
                raise Stuck(
                    judge(Submit(sheet.untouched, sheet.snapshot, "", done, sheet.snapshot, result.held))
                )
            if done.result == "done":
                chosen = done.step.value if step.action_type == "select" and not step.value else None
                sheet.typed[joined.name] = chosen or plan[joined.name]
                sheet.missed.pop(joined.name, None)
                self._tell(joined, step.model_copy(update={"value": chosen or step.value}), picture)
            else:
                sheet.missed[joined.name] = done.reason
        self._see(sheet, result)

    def _see(self, sheet: Sheet, result: CallResult) -> None:
        if result.snapshot is None:
            raise Stuck(
                SubmitAttempt(outcome="broke", reason="the page hung or crashed while it was filled in")
            )
        page, key = result.snapshot.page, sheet.form.form_key
        found = same_form(sheet.marks, page) or (key if page.fields_of(key) else None)
        if found is None and key:
            raise Stuck(
                SubmitAttempt(outcome="unconfirmed", reason="the form went away while it was filled in")
            )
        sheet.snapshot, sheet.form = result.snapshot, join(self._brief.source, page, found or "")

    def _tell(self, joined: JoinedField, step: Step, picture: bytes | None) -> None:
        if self._is_quiet:
            return
        label, value = step.target_label or joined.label, step.value and self._browser.typed(step.value)
        words = in_words([step.model_copy(update={"value": value, "target_label": label})])[0]
        if is_secret(joined) and value:
            words = f'Type a password into "{one_line(label, 80)}"'
        self._narrator.say(
            words, screenshot=self._narrator.keep(picture, f"{step.action_type} {joined.name}")
        )


def _with_later(done: Done, later: Done) -> Done:
    first, then = done.evidence, later.evidence
    more = {name: getattr(first, name) + getattr(then, name) for name in ("errors", "appeared", "held")}
    return done.model_copy(
        update={"calls": done.calls + later.calls, "evidence": first.model_copy(update=more)}
    )
