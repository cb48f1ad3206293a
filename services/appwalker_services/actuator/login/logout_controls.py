"""Finds the control that ended a login, and keeps every browser of the walk from using it again."""

import json
from collections import deque
from collections.abc import Callable

from appwalker.records.step import Step
from appwalker.records.walk import HeldBack
from appwalker.runtime.service import SharedState
from appwalker.web.login_pages import offers_logout
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.surface import Surface

ENDS_LOGIN = "it ends the login"
MAX_SUSPECTS = 4
_KNOWN = "ends the login"


class LogoutControls:
    """A control may end the login quietly, so that only a later action shows the loss."""

    def __init__(self) -> None:
        self._suspects: deque[list[Step]] = deque(maxlen=MAX_SUSPECTS)
        """The latest actions, each with all that led to it from a clean browser."""
        self._known: set[str] = set()

    def __contains__(self, step: Step) -> bool:
        return name_of(step) in self._known

    @property
    def latest(self) -> str:
        return _label_of(self._suspects[-1][-1]) if self._suspects else ""

    def catch_up(self, shared: SharedState) -> None:
        self._known = set(json.loads(shared.get(_KNOWN) or "[]"))

    def watch(self, surface: Surface, acted: Acted, *, is_doubted: bool) -> None:
        evidence, page = acted.evidence, acted.page
        is_from_server = evidence.new_document and all(one.is_page for one in evidence.requests)
        if is_from_server and page and offers_logout(page):
            self._suspects.clear()
        had_effect = evidence.requests or acted.stored or "navigation" in evidence.effects
        if acted.result == "done" and len(surface.trail) > 1 and (had_effect or is_doubted):
            self._suspects.append(list(surface.trail))

    def identify(self, surface: Surface, ends_login: Callable[[list[Step]], bool]) -> bool:
        """Does the suspects again. The caller keeps other browsers from logging in meanwhile."""
        steps = next((steps for steps in list(self._suspects) if ends_login(steps)), [])
        while len(steps) > 2 and ends_login(steps[:-1]):
            steps = steps[:-1]
        self._suspects.clear()
        if not steps:
            return False
        shared, step = surface.work.board, steps[-1]
        self.catch_up(shared)
        shared.set(_KNOWN, json.dumps([*self._known, name_of(step)]))
        what, url = _label_of(step), step.page_url or step.value or ""
        surface.job_log.held.append(HeldBack(kind="control", what=what, url=url, reason=ENDS_LOGIN))
        return True


def name_of(step: Step) -> str:
    """The same for a control on every page that has it."""
    value = step.value if step.action_type in ("open_url", "select") else None
    return json.dumps([step.action_type, step.selector, step.target_label, value])


def _label_of(step: Step) -> str:
    return step.target_label or step.selector or step.value or ""
