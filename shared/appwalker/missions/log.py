"""What a mission has done so far, and what that comes to."""

import re
from collections import Counter
from collections.abc import Sequence

from appwalker.missions.conditions import assertion_of, reading_of, unmet
from appwalker.missions.logins import PASSWORD, logs_in
from appwalker.records.evidence import Evidence
from appwalker.records.mission import ConditionResult, MissionCard, MissionEnd, MissionResult, Turn
from appwalker.records.page_condition import PageCondition
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.text.formatting import one_line
from appwalker.text.masking import UNIQUE
from appwalker.views.steps import in_words
from appwalker.web.urls import local_part

MAX_REPEATS = 2
"""How often one action may be chosen on a page that has not changed."""

_NOT_RUN = ("held_at_start", "model_failed", "called_off", "error")
_ENTRIES = {"check": "ticked", "uncheck": "unticked"}


class Ended(Exception):
    def __init__(self, end: MissionEnd, reason: str = "") -> None:
        super().__init__(reason)
        self.end: MissionEnd = end


class MissionLog:
    def __init__(self, card: MissionCard, unique: str = UNIQUE) -> None:
        """`unique` is the word that this run types for `{{unique}}`."""
        self.card = card
        self.assertions = [assertion_of(condition) for condition in card.success]
        self.path: list[Step] = []
        self.turns: list[Turn] = []
        self.evidence: list[Evidence] = []
        self.entered: dict[str, str] = {}
        """What was put into the present page's fields, by selector."""
        self.failed: Step | None = None
        """The one of the card's steps that did not hold."""
        self._unique = unique
        self.page = Evidence(steps=[])
        self._at_start: list[bool] = []
        self._seen: list[str] = []
        self._chosen = Counter[str]()
        self._password_fields: set[str] = set()

    @property
    def actions(self) -> list[Step]:
        return [step for step in self.path if not step.is_assertion]

    @property
    def text(self) -> str:
        return self.page.text or ""

    def did(self, steps: Sequence[Step], evidence: Evidence | None = None) -> None:
        """`evidence` is of the last step."""
        self.path += map(self._lasting, steps)
        judged = (one for one in steps if (condition := PageCondition.of(one)) and not condition.remember)
        self._seen += [reading_of(one, self.page).seen for one in judged]
        if evidence is None:
            return
        step = self.path[-1]
        evidence.steps = self.actions
        self.evidence.append(evidence)
        self.page = evidence
        if evidence.new_document or evidence.url != evidence.url_before:
            self.entered, self._password_fields = {}, set()
        elif step.selector and step.action_type in ("fill", "select", "upload", *_ENTRIES):
            self.entered[step.selector] = _ENTRIES.get(step.action_type, step.value or "")
            if PASSWORD in (step.value or ""):
                self._password_fields |= {step.selector, step.target_label or step.selector}
        self._at_start = self._at_start or [not self.unmet(one) for one in self.assertions]

    def was_covered(self, step: Step, evidence: Evidence) -> None:
        evidence.steps = [*self.actions, self._lasting(step)]
        self.evidence.append(evidence)

    def unmet(self, assertion: Step) -> str | None:
        """Only this run's own unique word will do: the walk leaves others in the app."""
        is_looked_up = assertion.action_type in ("assert_selector", "assert_that")
        if UNIQUE in (value := assertion.value or "") and not is_looked_up:
            assertion = assertion.model_copy(update={"value": value.replace(UNIQUE, self._unique)})
        return unmet(assertion, self.page, (request for one in self.evidence for request in one.requests))

    @property
    def lack(self) -> str | None:
        """Why the mission is not finished."""
        return next(filter(None, map(self.unmet, self.assertions)), None)

    def shows_password(self, page: Observation) -> bool:
        """The eye beside the field may have been clicked."""
        plain = (one for one in page.controls if one.field and one.field.kind != "password")
        return any(self._password_fields & {one.selector, one.name} for one in plain)

    def note_choice(self, choice: str, page: Observation) -> None:
        """Raises `Ended` where the model goes round in circles."""
        moment = repr((choice, page.url, page.picture, self.text, sorted(self.entered.items())))
        self._chosen[moment] += 1
        if self._chosen[moment] > MAX_REPEATS:
            raise Ended("loop", f"The model went round in circles: {choice}.")

    def result(self, ended: Ended) -> MissionResult:
        finished = ended.end == "success"
        path = [*self.path, *self.assertions] if finished else self.path
        conditions = [
            ConditionResult(condition=_in_words(one), holds=not self.unmet(one), held_at_start=held)
            for one, held in zip(self.assertions, self._at_start, strict=False)
        ]
        failed = (
            self.failed or next(filter(self.unmet, self.assertions), None) if ended.end == "unmet" else None
        )
        last = (
            reading_of(one, self.page).seen for one in self.assertions if one.action_type == "assert_that"
        )
        return MissionResult(
            url=self.page.url,
            failed=failed,
            seen=self.unmet(failed) or "" if failed else " ".join([*self._seen, *last]) if finished else "",
            name=self.card.name,
            goal=self.card.goal,
            outcome="finished" if finished else "not_run" if ended.end in _NOT_RUN else "failed",
            end=ended.end,
            reason=" ".join(filter(None, [str(ended), *self._remarks(ended.end)])),
            by_model=self.card.needs_model,
            logged_out=logs_in(self.card),
            steps=in_words(path),
            path=path,
            turns=self.turns,
            conditions=conditions,
        )

    def _remarks(self, end: MissionEnd) -> list[str | None]:
        if end == "success":
            return ["Its conditions held before any step, too."] * all(self._at_start)
        if end in _NOT_RUN or end == "blocked":
            return []
        held = [turn for turn in self.turns if "the leash" in turn.outcome]
        lack = None if end == "unmet" else self.lack
        return [lack, *(f"{one.action}: {one.outcome}." for one in held[-1:])]

    def _lasting(self, step: Step) -> Step:
        """The next run has another unique word."""
        texts = {name: getattr(step, name) for name in ("value", "target_label")}
        word = re.compile(re.escape(self._unique), re.IGNORECASE)
        return step.model_copy(update={name: word.sub(UNIQUE, text) for name, text in texts.items() if text})


def outcome_of(evidence: Evidence, step: Step) -> str:
    """What a step that was done led to, for the model and for the report."""
    parts = []
    if evidence.url != evidence.url_before:
        parts.append(f"now at {one_line(local_part(evidence.url), 100)}")
    if evidence.new_document and (evidence.status or 0) >= 400:
        parts.append(f"the page answered {evidence.status}")
    if said := one_line(" ".join(evidence.complaints or evidence.appeared), 160):
        parts.append(f'the page says "{said}"')
    parts += [held_back(one.reason, one.flag, f"a {one.kind}") for one in evidence.held[:1]]
    is_idle = step.action_type == "click" and not evidence.effects
    return "; ".join(parts) or ("nothing changed" if is_idle else "done")


def held_back(reason: str, flag: str | None, what: str = "it") -> str:
    return f"the leash held {what} back: {reason}" + (f" ({flag} would allow it)" if flag else "")


def _in_words(assertion: Step) -> str:
    return in_words([assertion])[0].removeprefix("Check that ")
