"""Spares a reset between two sets of odd values for one form: it is typed over, or opened again."""

from itertools import takewhile

from appwalker.forms.effects import PageSnapshot
from appwalker.records.exploration import Action
from appwalker.records.step import Step
from appwalker.runtime.messages import Expand
from appwalker.text.masking import UNIQUE
from appwalker.web.identity import screen_of
from appwalker_services.actuator.jobs.expand.action_try import ActionTry
from appwalker_services.actuator.jobs.expand.trials import Trials
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.detours import control_of, replaceable
from appwalker_services.actuator.session.navigator import Navigator, has_navigated
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.submits import read_form


class SameForm:
    def __init__(self, session: Session, message: Expand, navigator: Navigator, trials: Trials) -> None:
        self._session = session
        self._surface = session.surface
        self._navigator = navigator
        self._trials = trials
        self._may_reopen = "reopen" not in message.bad_ways
        self._last: tuple[Action, ActionTry] | None = None
        self._screens: set[str] = set()
        """Those that the tries since the last reset have ended on."""

    @property
    def untouched(self) -> PageSnapshot | None:
        form = self._last[1].form if self._last else None
        return form.untouched if form else None

    def take(self, action: Action, attempt: ActionTry, *, is_in_place: bool) -> None:
        evidence, earlier = attempt.acted.evidence, self._screens if is_in_place else set()
        screen = screen_of(evidence.look)
        self._screens = earlier | {screen}
        attempt.known_look = evidence.look if screen in earlier else ""
        has_failed = any((one.status or 0) >= 500 for one in evidence.requests) or evidence.errors
        is_sound = attempt.acted.result == "done" and not (
            has_failed or evidence.held or evidence.new_document
        )
        self._last = (action, attempt) if is_sound and self._is_variation(action) else None

    def bring_up(self, action: Action) -> list[Step] | None:
        """Those of the action's fills that then stand in the form. None where it takes a reset."""
        surface = self._surface
        if not (self._last and self._is_variation(action) and surface.driver.is_fit):
            return None
        earlier, attempt = self._last
        has_stayed = bool(surface.trail) and surface.trail[-1] is attempt.acted.step
        if not has_stayed or earlier.step != action.step or len(surface.driver.windows) > 1:
            return None
        self._navigator.leave()
        is_refused = bool(attempt.submission and attempt.submission.outcome in ("rejected", "ignored"))
        if not is_refused:
            surface.placeholders.renew()
        if self._is_open(action) and not has_navigated(attempt.acted):
            return standing(action.fills, attempt, is_refused=is_refused)
        return [] if self._may_reopen and self._reopen(action, attempt) else None

    def _is_variation(self, action: Action) -> bool:
        start = self._navigator.start
        return bool(action.probing and action.fills and start and not replaceable(action, start))

    def _is_open(self, action: Action) -> bool:
        page, start = self._surface.observed(), self._navigator.start
        controls = [control_of(step, page) for step in (action.fills[0], action.step)]
        is_same = start is not None and (page.url, page.dialog) == (start.url, start.dialog)
        return is_same and all(one and not one.obscured for one in controls)

    def _reopen(self, action: Action, attempt: ActionTry) -> bool:
        """By Back, and by the clicks that opened it on its page. It has to come as it first did."""
        url = attempt.acted.step.page_url
        steps = [*takewhile(lambda one: one.page_url == url, reversed(self._navigator.route))][::-1]
        if any(one.wrote or one.action_type != "click" for one in steps) or not attempt.form:
            return False
        if not (steps := [Step(action_type="back")] * has_navigated(attempt.acted) + steps):
            return False
        with self._surface.job_log.phase("reset"):
            done = run_steps(self._surface, steps, lambda _, step: self._session.act(step, Capture.NONE))
            is_clean = not (done.obstacle or any(one.evidence.errors for one in done.acted))
            is_back = is_clean and self._is_open(action)
            values = read_form(self._surface.driver, self._surface.page).values if is_back else None
        self._may_reopen = self._trials.trials[-1].ways_back["reopen"] = (
            values == attempt.form.untouched.values
        )
        return self._may_reopen


def standing(fills: list[Step], last: ActionTry, *, is_refused: bool) -> list[Step] | None:
    """The `fills` that the `last` try has left in the form. None where they cannot undo that try."""
    form = last.form
    if not (form and form.after) or {one.selector for one in last.filled} - {one.selector for one in fills}:
        return None
    before, after = form.before.values, form.after.values
    typed = {(one.selector, one.action_type, one.value) for one in last.filled}

    def stands(step: Step) -> bool:
        field = step.selector or ""
        is_there = (field, step.action_type, step.value) in typed and before.get(field) == after.get(field)
        return is_there and (is_refused or (field in after and UNIQUE not in (step.value or "")))

    # A choice may reset the fields after it, and a second click may take a choice back.
    until = next((at for at, one in enumerate(fills) if not (stands(one) or _is_typed(one))), len(fills))
    return [*filter(stands, fills[:until])] if all(one.is_input for one in fills[until:]) else None


def _is_typed(step: Step) -> bool:
    return step.action_type == "fill" and not step.widget
