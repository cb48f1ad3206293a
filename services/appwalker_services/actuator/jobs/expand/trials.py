"""Turns what an expansion did into trials for the frontier and evidence for diagnostics."""

from collections.abc import Sequence

from appwalker.records.evidence import Evidence
from appwalker.records.exploration import Action, Sequel, Trial
from appwalker.records.step import Step
from appwalker.records.surface import Control
from appwalker.runtime.messages import Expand
from appwalker.web.urls import rough_route
from appwalker_services.actuator.jobs import accessibility
from appwalker_services.actuator.jobs.page_content import note_content
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.navigator import Navigator, has_navigated
from appwalker_services.actuator.session.page_inputs import note_inputs
from appwalker_services.actuator.session.surface import Surface

MAX_TRAIL_STEPS = 40


class Trials:
    def __init__(self, surface: Surface, message: Expand, navigator: Navigator) -> None:
        self._surface = surface
        self._message = message
        self._navigator = navigator
        self.trials: list[Trial] = []
        self.evidence: list[Evidence] = []
        self._extra_inputs = 0
        self._fields: dict[tuple[str | None, str | None], Control] = {}

    def has_room(self, inputs: int = 1) -> bool:
        """Claims inputs beyond the expansion's own actions, if its budget has that many left."""
        budget = self._message.budget
        planned = sum(1 + len(action.fills) for action in self._message.actions)
        if budget is not None and planned + self._extra_inputs + inputs > budget:
            return False
        self._extra_inputs += inputs
        return True

    def fields_of(self, steps: Sequence[Step]) -> list[Control]:
        """Those that the steps have filled in this expansion."""
        keys = dict.fromkeys((step.selector, step.target_label) for step in steps if step.is_input)
        return [self._fields[key] for key in keys if key in self._fields]

    def mark(self) -> tuple[int, int]:
        return len(self.trials), len(self.evidence)

    def take_back(self, mark: tuple[int, int]) -> None:
        del self.trials[mark[0] :], self.evidence[mark[1] :]

    def add_unreachable(self, action: Action, reason: str) -> None:
        self.trials.append(Trial(key=action.key, result="unreachable", reason=reason))

    def add(
        self,
        action: Action,
        done: Sequence[Acted],
        *,
        accepted: bool = False,
        after: Sequence[Step] = (),
        sequel: Sequel | None = None,
        known_look: str = "",
    ) -> Trial:
        """`after` holds the steps from the state up to `done`."""
        acted, evidence = done[-1], done[-1].evidence
        self.add_evidence(done, probing=action.probing and sequel != "revisit", after=after)
        trial = Trial(key=action.key, result=acted.result, reason=acted.reason, sequel=sequel)
        trial.actions = sum(one.result == "done" for one in done) if self._message.path else 0
        self.trials.append(trial)
        if acted.result != "done":
            return trial
        trial.steps = [*after, *(step for one in done for step in one.steps)]
        is_unchanged = self._navigator.shows_only_leftovers(acted)
        trial.look = self._message.look if is_unchanged else evidence.look
        trial.effects, trial.accepted = evidence.effects, accepted
        trial.is_routed = has_navigated(acted) and not evidence.new_document
        trial.stored = any(one.stored for one in done)
        trial.reason = next((held.reason for one in done for held in one.evidence.held), "")
        is_loaded = evidence.new_document and evidence.url.startswith("http")
        is_error = is_loaded and (evidence.status or 400) >= 400
        trial.failed = bool(evidence.errors) or evidence.hung or evidence.crashed or is_error
        trial.dead_end = not self._is_explorable(acted)
        if acted.page and not (trial.dead_end or is_unchanged) and self._is_news(acted, known_look):
            trial.page, trial.text = acted.page, evidence.audit.text if evidence.audit else ""
            if self._surface.cache.job.may_write and not (trial.failed or acted.step.wrote):
                note_inputs(self._surface, acted)
            trial.screenshot = self._surface.camera.of_fingerprint(self._surface.driver, trial.look)
            accessibility.note_new_screen(self._surface, evidence)
            if acted.page.cut_off:
                note = f"{rough_route(acted.page.url)} was cut off: it has too many controls or rows."
                self._surface.job_log.notes.append(note)
        is_ordinary = sequel in (None, "flow") and not (action.probing or trial.dead_end or trial.failed)
        if is_ordinary and self._surface.cache.job.config.experiments != ["none"]:
            evidence.page = trial.page if evidence.look != self._message.look else None
            evidence.page = evidence.page or (acted.page if _has_set_value(acted) else None)
            is_sent_as_it_was = action.form and acted.step.wrote and not evidence.submission
            if is_sent_as_it_was or evidence.submission in ("accepted", "unconfirmed"):
                note_content(self._surface, evidence)
        return trial

    def add_move(self, last: Trial, acted: Acted) -> None:
        """A way back from where the `last` trial ended. Nothing is planned from the page that it leads to."""
        if acted.result == "done" and not is_unknown_to_server(acted):
            action, look = Action(key=last.key, step=acted.step), acted.evidence.look or "none"
            self.add(action, [acted], after=last.steps, sequel="revisit", known_look=look)

    def add_evidence(self, done: Sequence[Acted], *, probing: bool, after: Sequence[Step] = ()) -> None:
        steps, trail = [*self._navigator.route, *after], self._surface.trail
        for acted in done:
            steps, evidence = [*steps, *acted.steps], acted.evidence
            if acted.step.is_input and evidence.control:
                self._fields[acted.step.selector, acted.step.target_label] = evidence.control
            is_told = acted.result == "done" and (acted is done[-1] or _is_telling(evidence))
            if not (acted.is_covered or is_told):
                continue
            evidence.steps, evidence.state_id, evidence.probing = steps, self._message.state_id, probing
            if acted is done[-1] and len(steps) < len(trail) <= MAX_TRAIL_STEPS and not acted.is_covered:
                evidence.trail = list(trail)
            self.evidence.append(evidence)

    def _is_explorable(self, acted: Acted) -> bool:
        page, evidence = acted.page, acted.evidence
        if page is None or not page.is_html or (evidence.audit and evidence.audit.dev_overlay):
            return False
        in_scope = self._surface.scope.may_open(page.url) or page.url == "about:blank"
        # A form that was rejected, and a login page, may come with an error status.
        return in_scope and ((evidence.status or 200) < 400 or evidence.status in (400, 401, 422))

    def _is_news(self, acted: Acted, known_look: str) -> bool:
        """The same look at another address, or with other rows, may still hold new links."""
        evidence = acted.evidence
        if known_look:
            return evidence.look != known_look or acted.step.wrote
        went_on = {"navigation", "request"} & set(evidence.effects)
        return evidence.look != self._message.look or bool(went_on or evidence.appeared)


def is_unknown_to_server(acted: Acted) -> bool:
    """The browser has loaded an address that only the app's router may know, which is no fault of the app."""
    return acted.step.navigates and acted.evidence.status == 404


def _has_set_value(acted: Acted) -> bool:
    """Of a switch, a slider or a list, which leaves the page in the same state."""
    control = acted.evidence.control
    is_drawn = control is not None and (
        control.role in ("switch", "checkbox", "slider") or bool(control.widget)
    )
    return acted.evidence.had_effect and (
        is_drawn or acted.step.action_type in ("select", "check", "uncheck")
    )


def _is_telling(evidence: Evidence) -> bool:
    return bool(evidence.errors or evidence.console or evidence.requests or evidence.audit)
