"""Brings the browser to an expansion's state by the cheapest way, and knows when it is still there."""

import contextlib
from urllib.parse import urldefrag

from appwalker.records.exploration import Action
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.runtime.messages import Expand
from appwalker.web.identity import fingerprint_of, same_screen
from appwalker_services.actuator.driver import PageChanged
from appwalker_services.actuator.session import detours
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps


class Lost(Exception):
    """The state cannot be reached. The message says why."""


class Navigator:
    def __init__(self, session: Session, message: Expand) -> None:
        self._session = session
        self._surface = session.surface
        self._message = message
        self._here: tuple[str, str] | None = None
        """The state's look and address in this run. None once only a reset leads back to it."""
        self.start: Observation | None = None
        """The page as it was on arrival."""
        self.detour: list[Acted] = []
        """What was done since the browser was last in the state."""
        self.typed: list[Step] = []
        """What that detour has put into a search box or a list."""
        self._near: Observation | None = None
        """The page on which the present action began, where that was only as good as the state."""
        self._may_be_near = True
        self._only_navigated = False
        self._by_menu_button = False
        self._glances = False
        self._by_shortcut = bool(message.shortcut) and message.look not in self._surface.cache.bad_shortcuts
        self._end_of_shortcut: tuple[str, str] | None = None
        """Where one that was given up had led."""
        self.is_fresh = False
        """Nothing has been done since the arrival."""

    @property
    def route(self) -> list[Step]:
        """For a replay. A path that wrote stays whole, since another server will not have its record."""
        wrote = any(step.wrote for step in self._message.path)
        return self._message.shortcut if self._by_shortcut and not wrote else self._message.path

    @property
    def may_undo(self) -> bool:
        is_in_one_window = len(self._surface.driver.windows) == 1
        return bool(self._here and self.detour) and self._surface.driver.is_fit and is_in_one_window

    def stand_in(self, action: Action) -> Step | None:
        """A menu that pages share can be used from wherever its last entry led."""
        page, step = self._surface.page, action.step
        if not (page and self._only_navigated and self._surface.driver.is_fit) or self._is_here():
            return None
        if action.fills or step.action_type != "click" or not (action.href or self._by_menu_button):
            return None
        for control in page.controls:
            is_same = control.href == action.href and (action.href or control.selector == step.selector)
            if is_same and control.name == (step.target_label or "") and (control.region or control.in_nav):
                is_current = control.selected or urldefrag(action.href or "").url == urldefrag(page.url).url
                return None if control.obscured or is_current else control.step("click")
        return None

    def can_start(self, action: Action) -> bool:
        return self._is_here() or self._is_as_good(action)

    def reach(self, action: Action) -> None:
        self._near = None
        if self._is_here() or (self.is_fresh and self._glances and _is_link(action)):
            self.detour = []
        elif self._is_as_good(action):
            self._near = None if self.typed else self._surface.page
        else:
            self._reset(action)

    def came_back(self, action: Action) -> bool:
        """After a way back was taken. Arrival is known by the page's identity."""
        self.typed = []
        if not self._here or self._here[1] != self._url:
            return False
        with self._surface.job_log.phase("reset"):
            self._surface.observed()
        self.detour = [one for one in self.detour if not has_navigated(one)]
        return self.can_start(action)

    def did(self, acted: Acted, *, stays: bool, typed: list[Step] | None = None) -> None:
        """`stays`: the action left nothing behind that the page would not show, but for what was `typed`."""
        navigated = has_navigated(acted) and not acted.step.opens_popup
        self._only_navigated &= stays and not typed and (navigated or self._is_here())
        self._by_menu_button = navigated and not (acted.evidence.control and acted.evidence.control.href)
        self.is_fresh = False
        self.detour.append(acted)
        self.typed = typed or self.typed
        if not stays:
            self._here = None

    def leave(self) -> None:
        self._here, self._near, self._only_navigated, self.is_fresh = None, None, False, False

    def is_misled(self, acted: Acted) -> bool:
        """Whether an action that began beside the state has to be done again from the state itself."""
        evidence = acted.evidence
        if self._near is None or acted.result != "done" or acted.step.wrote:
            return False
        is_mixed = self._result_of(acted) == "mixed"
        self._may_be_near &= not is_mixed
        return is_mixed or bool(evidence.errors) or not (evidence.had_effect or evidence.held)

    def shows_only_leftovers(self, acted: Acted) -> bool:
        return self._result_of(acted) == "nothing_new"

    def try_harder(self) -> bool:
        """After a control was not found. False where there is no better way to the state."""
        is_exact = self._here == (self._message.look, self._url) and not self._glances
        if self.is_fresh and (not self._by_shortcut or is_exact):
            return False
        if self.is_fresh:
            self._give_up_shortcut()
        self.leave()
        return True

    @property
    def _url(self) -> str:
        url = self._surface.driver.window.url
        return url if urldefrag(url).fragment.startswith(("/", "!")) else urldefrag(url).url

    def _is_here(self) -> bool:
        page = self._surface.page
        if not (page and self._here and self._surface.driver.is_fit) or self.typed:
            return False
        return self._here == (fingerprint_of(page), self._url)

    def _is_as_good(self, action: Action) -> bool:
        page, start = self._surface.page, self.start
        if not (page and start and self._here and self._surface.driver.is_fit):
            return False
        if self.typed:
            is_same = [one.selector for one in detours.replaceable(action, page)] == [
                one.selector for one in self.typed
            ]
            return is_same and same_screen(fingerprint_of(page), self._here[0])
        return self._may_be_near and self._here[1] == self._url and detours.is_as_good(action, start, page)

    def _result_of(self, acted: Acted) -> detours.Result:
        used = [one.evidence.control for one in (*self.detour, acted) if one.evidence.control]
        if not (self.start and self._near and acted.page and used):
            return "own"
        return detours.result_of(self.start, self._near, acted.page, used)

    def _reset(self, action: Action) -> None:
        self._only_navigated, self.detour, self.typed = False, [], []
        self._glances = _is_link(action)
        if self._by_shortcut and not self._travel(self._message.shortcut, strictly=True):
            self._give_up_shortcut()
        if not self._by_shortcut:
            self._travel(self._message.path, strictly=False)
            if self._here and self._here == self._end_of_shortcut:  # the page has changed, and not the way
                self._surface.cache.bad_shortcuts.discard(self._message.look)
        self.is_fresh = self._only_navigated = True

    def _is_on_its_screen(self) -> bool:
        with contextlib.suppress(PageChanged):
            return same_screen(fingerprint_of(self._surface.driver.glance()), self._message.look)
        return False

    def _give_up_shortcut(self) -> None:
        self._by_shortcut, self._end_of_shortcut = False, self._here
        self._surface.cache.bad_shortcuts.add(self._message.look)

    def _travel(self, steps: list[Step], *, strictly: bool, check_login: bool = True) -> bool:
        """The full path is trusted even if the page looks otherwise now: the app's data may have changed."""
        self._here = self.start = None
        self._session.reset()
        with self._surface.job_log.phase("reset"):
            return self._retrace(steps, strictly=strictly, check_login=check_login)

    def _retrace(self, steps: list[Step], *, strictly: bool, check_login: bool) -> bool:
        surface, last = self._surface, Capture.NONE if self._glances else Capture.PAGE
        captures = [*[Capture.NONE] * (len(steps) - 1), last]
        done = run_steps(surface, steps, lambda at, step: self._session.act(step, captures[at]))
        failed = bool(done.obstacle) or not surface.driver.is_fit
        if self._glances and done.acted and not failed and self._is_on_its_screen():
            self._here = (self._message.look, self._url)
            return True
        for acted in done.acted[-1:]:
            surface.observed()
            acted.page = acted.page or surface.page
            if check_login and not self._session.check_login(acted) and not failed:
                return self._travel(steps, strictly=strictly, check_login=False)
        if failed and strictly:
            return False
        if failed:
            reason = done.obstacle if surface.driver.is_fit else "a page on it hangs"
            raise Lost(f"the way to its page is gone: {reason}")
        if page := self._surface.page if steps else None:
            if strictly and not same_screen(fingerprint_of(page), self._message.look):
                self._surface.linger()
                page = self._surface.page or page
            self._here, self.start = (fingerprint_of(page), self._url), page
        return not strictly or bool(self._here and same_screen(self._here[0], self._message.look))


def _is_link(action: Action) -> bool:
    """It needs nothing of its page but to be there."""
    return bool(action.href) and action.step.action_type == "click"


def has_navigated(acted: Acted) -> bool:
    evidence = acted.evidence
    return acted.result == "done" and evidence.url.rstrip("#") != evidence.url_before.rstrip("#")
