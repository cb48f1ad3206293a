"""Gets ready for a step: finds its control, asks the leash, and clears the pointer's way.

A control is sought by its selector, its place and its other selectors, then waited for, and at last given
to the keyboard. One that something lies on is never given to the keyboard: that is a finding.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from appwalker.leash import Ruling
from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker.records.surface import Control, FormField, Observation
from appwalker.records.walk import HeldBack
from appwalker.web.descriptions import description_of
from appwalker_services.actuator.driver import LATE_TIMER_MS, Driver, Impossible, Patience, Target
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.request_leash import held_back

MAX_DISMISSALS = 4
_POINTED = ("click", "double_click", "right_click", "long_press", "hover", "drag", "check", "uncheck")
_ANSWER_ENTER = ("a", "button", "summary")
_VERDICTS = ("allow", "hold", "refuse")
_GRACE_S = 0.15
_PROOF_GRACE_S = 0.6
_GRACES = 3
_MAX_SCROLLS = 2

Rule = Callable[[Step, Control | None, Observation], Ruling]


class StepRefused(Exception):
    """The leash does not allow the step."""

    def __init__(self, held: HeldBack) -> None:
        super().__init__(held.reason)
        self.held = held


@dataclass(frozen=True)
class RuledLink:
    """A plain link that the pointer could reach and that the leash allows, on a page that is left since."""

    target: Target
    ruling: Ruling


Shortcut = RuledLink | Literal["router"]
"""Does in exploration, for less, what a replay does in full: a link is followed from another page, or an
address is given to the app's router and not loaded."""


class Targeting:
    def __init__(
        self, rule: Rule, driver: Driver, do: Callable[[Step], bool], *, is_proof: bool, brisk: bool
    ) -> None:
        """`do` carries out a step that gets something out of the way. A `brisk` proof waits only once."""
        self._rule = rule
        self._driver = driver
        self._do = do
        self._grace_s = _PROOF_GRACE_S if is_proof else _GRACE_S
        self._graces_left = _GRACES if is_proof and not brisk else 1

    def to(
        self, step: Step, evidence: Evidence, capture: Capture, *, trusted: bool, after: Sequence[Step]
    ) -> tuple[Target | None, Ruling | None]:
        """`after` holds the step before, if there was one."""
        if step.navigates or not (step.selector or step.target_label or step.point):
            return None, None if trusted else self._ruling(step, None)
        target = self._find(step)
        follows_typing = any(one.action_type == "fill" for one in after)
        if target.control.submits and step.action_type == "click" and follows_typing:
            # A message that appears when the field is left would move the button from under the pointer.
            self._driver.blur(target)
            self._driver.settle(Patience(quiet_ms=0))
            target = self._find(step)
        dismissals = scrolls = 0
        while True:
            ruling = None if trusted else self._ruling(step, target)
            obstacle = self._obstacle(step, target, capture)
            if target.scrolled and target.point and scrolls < _MAX_SCROLLS:
                # What comes into view may only now load its script, and may move or replace the control.
                scrolls += 1
                self._driver.settle(Patience())
                target = self._find(step, lack="went away as it was scrolled into view")
                continue
            evidence.control = target.control
            evidence.reach = target.reach if obstacle or target.point else None
            if not obstacle:
                return target, ruling
            if dismissals < MAX_DISMISSALS and self._dismiss(target, first=not dismissals):
                dismissals += 1
            elif not self._give_time():
                if _is_for_keyboard(step, target):
                    target.takes_enter, evidence.reach = True, None
                    return target, ruling
                if step.action_type != "click" or target.control.field:
                    evidence.reach = None
                raise Impossible(obstacle)
            target = self._find(step)

    def ahead(self, step: Step) -> RuledLink | None:
        """It neither waits nor clears the way: a link that needs that gets a real click."""
        if not (target := self._driver.locate(step)) or target.control.disabled or not target.control.href:
            return None
        ruling = self._rule(step, target.control, target.page)
        if ruling.verdict != "allow" or ruling.cause not in ("reads", "opens") or ruling.writes:
            return None
        self._driver.aim(step, target)
        return (
            RuledLink(target, ruling)
            if target.point and target.reach and target.reach.is_plain_link
            else None
        )

    def _find(self, step: Step, lack: str = "is not on the page") -> Target:
        while (target := self._driver.locate(step)) is None:
            if not self._give_time():
                named = f'"{step.target_label or step.selector or "The point"}"'
                raise Impossible(f"{step.target_description or named} {lack}")
        return target

    def _ruling(self, step: Step, target: Target | None) -> Ruling:
        url = self._driver.window.url
        page = target.page if target else Observation(url=url)
        ruling = self._rule(step, _as_ruled(step, target.control) if target else None, page)
        if target and step.point and step.target_label:
            as_seen = target.control.model_copy(update={"name": step.target_label})
            ruling = _stricter(ruling, self._rule(step, as_seen, page))
        for implied in _implied(step, target.control) if target else ():
            ruling = _stricter(ruling, self._rule(*implied, page))
        unnamed = description_of(target.control) if target else step.value
        what = ruling.label or step.target_label or unnamed or ""
        if ruling.verdict == "refuse" and (held := held_back("control", what, url, ruling)):
            raise StepRefused(held)
        return ruling

    def _obstacle(self, step: Step, target: Target, capture: Capture) -> str | None:
        control = target.control
        if control.disabled and step.action_type != "hover":
            return "it is disabled"
        if step.action_type in (*_POINTED, "fill") or control.obscured or capture is Capture.PROOF:
            self._driver.aim(step, target)
        if target.point or not (control.obscured or (step.action_type in _POINTED and not control.field)):
            return None
        if (reach := target.reach) and reach.covered_by:
            return f"it is {'behind' if reach.cover_is_overlay else 'covered by'} {reach.covered_by}"
        return target.obstacle

    def _dismiss(self, target: Target, *, first: bool) -> bool:
        if target.dismisser and target.dismisser.selector != target.control.selector:
            return self._do(target.dismisser.step("click"))
        is_overlay = bool(target.reach and target.reach.cover_is_overlay)
        return first and is_overlay and self._do(Step(action_type="press", value="Escape"))

    def _give_time(self) -> bool:
        """What is missing may be on its way, and what is in the way may be leaving."""
        if not self._graces_left:
            return False
        self._graces_left -= 1
        self._driver.resume_action()
        self._driver.settle(Patience(horizon_ms=LATE_TIMER_MS))
        self._driver.cancelled.wait(self._grace_s)
        return True


def _is_for_keyboard(step: Step, target: Target) -> bool:
    control, covered = target.control, bool(target.reach and target.reach.covered_by)
    is_free = not (covered or control.disabled or control.obscured or step.point)
    return is_free and step.action_type == "click" and control.tag in _ANSWER_ENTER


def _as_ruled(step: Step, control: Control) -> Control:
    """A button that opens a file chooser is a file field, whatever its label promises."""
    is_chooser = step.action_type == "upload" and not control.field
    return control.model_copy(update={"field": FormField(kind="file")}) if is_chooser else control


def _implied(step: Step, control: Control) -> list[tuple[Step, Control]]:
    """What else the step amounts to: a shortcut runs the command beside it, and so may an option."""
    click = step.model_copy(update={"action_type": "click", "value": None})
    if step.action_type == "upload" and not control.field:
        return [(click, control)]
    if control.widget == "shortcut":
        return [(click, control.model_copy(update={"role": role})) for role in ("", "button")]
    if control.widget == "listbox" and step.value:
        option = {"name": step.value, "role": "option", "tag": "", "hints": "", "field": None}
        return [(click, control.model_copy(update=option))]
    return []


def _stricter(ruling: Ruling, other: Ruling) -> Ruling:
    """A second view of a step, such as a model's name for its control, can only tighten the leash."""
    is_stricter = _VERDICTS.index(other.verdict) > _VERDICTS.index(ruling.verdict)
    cause = "changes" if other.cause == "changes" else ruling.cause
    return other if is_stricter else replace(ruling, writes=ruling.writes or other.writes, cause=cause)
