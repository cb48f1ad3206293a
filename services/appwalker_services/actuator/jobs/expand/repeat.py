"""What follows an action: the same control again, and then the screens that may show changed data."""

import re

from appwalker.records.exploration import Action, Trial
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.runtime.messages import Expand
from appwalker.text.words import says, spelled
from appwalker_services.actuator.jobs.expand.revisit import LookAtPage, Revisit
from appwalker_services.actuator.jobs.expand.trials import Trials
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.detours import control_of
from appwalker_services.actuator.session.navigator import Navigator
from appwalker_services.actuator.session.session import Session

MAX_REPEATS = 3
MAX_PAGES = 12
_ONE_OF_MANY = ("tab", "radio", "menuitemradio")
_PAGER = re.compile(rf"^\W*{spelled('pager')}\b|^[›»>→]$", re.IGNORECASE)
_KEEPS = re.compile(rf"\b{spelled('keeps')}", re.IGNORECASE)


class Repeat:
    def __init__(self, session: Session, message: Expand, navigator: Navigator, trials: Trials) -> None:
        self._session = session
        self._surface = session.surface
        self._message = message
        self._navigator = navigator
        self._trials = trials
        self._revisited: set[str] = set()

    def follow(self, action: Action, done: list[Acted], trial: Trial, look: LookAtPage | None = None) -> None:
        if trial.dead_end or trial.reason:
            return
        acted, is_form = done[-1], bool(action.fills) or len(done) > 1 or trial.sequel == "flow"
        wrote = any(one.step.wrote for one in done) and (trial.accepted or not is_form)
        control = acted.evidence.control
        # The same control in another row changes the same kind of data.
        is_new_kind = control is not None and (is_form or control.shape + control.name not in self._revisited)
        is_refused = bool(trial.submission and trial.submission.outcome == "rejected")
        if not (is_form or wrote or trial.failed or is_refused):
            self._repeat(action, acted, trial, keeps_it_on=is_new_kind)
        page = self._surface.page
        if not control or not page or control.region == "notice" or not self._surface.driver.is_fit:
            return
        name, has_only_opened = control.name, page.dialog not in ("", control.dialog) and not is_form
        in_memory = "dom" in trial.effects and not (
            acted.evidence.new_document or action.probing or has_only_opened
        )
        in_memory = in_memory and (trial.accepted or says("create", name) or bool(_KEEPS.search(name)))
        wrote = wrote and not _only_fetched_markup(action, acted)
        if (wrote or trial.stored or in_memory) and is_new_kind:
            self._revisited.add(control.shape + name)
            self._navigator.leave()
            revisit = Revisit(self._session, self._message, self._trials, action, self._navigator.route)
            revisit.run(trial.steps, page, look, by_links_only=not (wrote or trial.stored))

    def _repeat(self, action: Action, acted: Acted, trial: Trial, *, keeps_it_on: bool) -> None:
        """A toggle closes again, which is also the cheapest way back. A counter or a pager goes on."""
        steps, step = trial.steps, acted.step
        is_pager = bool(_PAGER.search(step.target_label or ""))
        goes_on = (is_pager or trial.look == self._message.look) and bool(acted.evidence.appeared)
        repeats = MAX_REPEATS if (goes_on and not trial.submission) or step.action_type == "scroll" else 1
        for _ in range(MAX_PAGES if goes_on and is_pager else repeats):
            evidence = acted.evidence
            moved = evidence.url.rstrip("#") != evidence.url_before.rstrip("#") or evidence.new_document
            if moved or "dom" not in evidence.effects or not (again := _again(step, self._surface.page)):
                break
            if not self._trials.has_room():
                break
            acted = self._session.act(again, Capture.TRIAL)
            if acted.result != "done":
                break
            repeated = self._trials.add(action, [acted], after=steps, sequel="repeat")
            steps = repeated.steps
            self._navigator.did(acted, stays=not (acted.stored or acted.step.wrote or repeated.failed))
            is_stuck = is_pager and acted.evidence.appeared == evidence.appeared
            if repeated.failed or repeated.dead_end or repeated.reason or acted.step.wrote or is_stuck:
                break
            # A toggle that was switched off again leaves nothing to look at elsewhere.
            if trial.stored and not goes_on:
                if keeps_it_on and self._trials.has_room() and (again := _again(step, self._surface.page)):
                    self._session.act(again, Capture.PAGE)
                break


def _only_fetched_markup(action: Action, acted: Acted) -> bool:
    """Older apps fetch the parts of a page by POST: a tree's branch, a panel, suggestions."""
    label = acted.step.target_label or ""
    if action.fills or says("create", label) or says("save", label) or _KEEPS.search(label):
        return False
    writes = (request for request in acted.evidence.requests if request.is_write)
    return all(one.kind == "xhr" and "html" in one.mime_type for one in writes)


def _again(step: Step, page: Observation | None) -> Step | None:
    if page is None or step.action_type not in ("click", "scroll"):
        return None
    if step.selector is None:
        return step
    if not (control := control_of(step, page)):
        return None
    is_same = control.name == (step.target_label or "") or not control.pattern or control.in_menu
    is_chosen = control.selected and control.role in _ONE_OF_MANY
    usable = is_same and not (control.obscured or control.disabled or control.href or is_chosen)
    return control.step(step.action_type) if usable else None
