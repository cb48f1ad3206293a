"""Brings the browser to an expansion's state by the cheapest way, and knows when it is still there."""

from urllib.parse import urldefrag

from appwalker.identity import look_of, same_face
from appwalker.messages import Expand
from appwalker.records.exploration import Action
from appwalker.records.step import Step
from appwalker_services.actuator.aftermath import Care
from appwalker_services.actuator.surface import Acted
from appwalker_services.actuator.visitor import Visitor


class Lost(Exception):
    """The state cannot be reached. The message says why."""


class Wayfinder:
    def __init__(self, visitor: Visitor, message: Expand) -> None:
        self._visitor = visitor
        self._surface = visitor.surface
        self._message = message
        self._here: tuple[str, str] | None = None
        self._only_followed_links = False
        self._by_shortcut = bool(message.shortcut) and message.look not in self._surface.stay.bad_shortcuts
        self.is_fresh = False
        """Nothing has been done since the arrival."""

    @property
    def route(self) -> list[Step]:
        """For a replay. A path that wrote stays whole, since another server will not have its record."""
        message = self._message
        return (
            message.shortcut if self._by_shortcut and not any(s.wrote for s in message.path) else message.path
        )

    def reach(self, action: Action) -> None:
        if self._is_here() or self._offers(action):
            return
        self._only_followed_links = False
        with self._surface.notebook.phase("reset"):
            if self._by_shortcut and not self._travel(self._message.shortcut, strictly=True):
                self._give_up_shortcut()
            if not self._by_shortcut:
                self._travel(self._message.path, strictly=False)
        self.is_fresh = self._only_followed_links = True

    def did(self, acted: Acted, *, stays: bool) -> None:
        """`stays`: the action left nothing behind that the page's look would not show."""
        control, evidence = acted.evidence.control, acted.evidence
        followed_link = bool(control and control.href) and not (acted.step.opens_popup or evidence.errors)
        self._only_followed_links &= stays and (followed_link or self._is_here())
        self.is_fresh = False
        if not stays:
            self._here = None

    def leave(self) -> None:
        self._here, self._only_followed_links, self.is_fresh = None, False, False

    def try_harder(self) -> bool:
        """After a control was not found. False where there is no better way to the state."""
        if self.is_fresh and (not self._by_shortcut or self._here == (self._message.look, self._url)):
            return False
        if self.is_fresh:
            self._give_up_shortcut()
        self.leave()
        return True

    @property
    def _url(self) -> str:
        url = self._surface.context.tab.url
        return url if urldefrag(url).fragment.startswith(("/", "!")) else urldefrag(url).url

    def _is_here(self) -> bool:
        page = self._surface.page
        return bool(page and self._surface.context.is_fit and self._here == (look_of(page), self._url))

    def _offers(self, action: Action) -> bool:
        """A link of the frame that pages share can be followed from wherever the last one led."""
        page, step = self._surface.page, action.step
        if not (action.href and page and self._only_followed_links and self._surface.context.is_fit):
            return False
        same = (c for c in page.controls if (c.href, c.name) == (action.href, step.target_label or ""))
        usable = any(
            c.region and c.selector == step.selector and not (c.obscured or c.selected) for c in same
        )
        return usable and urldefrag(action.href).url != urldefrag(page.url).url

    def _give_up_shortcut(self) -> None:
        self._by_shortcut = False
        self._surface.stay.bad_shortcuts.add(self._message.look)

    def _travel(self, steps: list[Step], *, strictly: bool, check_login: bool = True) -> bool:
        """The full path is trusted even if the page looks otherwise now: the app's data may have changed."""
        self._here = None
        self._visitor.reset()
        for number, step in enumerate(steps, 1):
            acted = self._visitor.act(step, Care.ARRIVE if number == len(steps) else Care.PASS)
            failed = acted.result != "done" or not self._surface.context.is_fit
            if failed and self._surface.context.is_fit and self._visitor.keeper:
                acted.page = self._surface.frames.observe()
            suspected = (
                check_login and (failed or number == len(steps)) and not self._visitor.check_login(acted)
            )
            if suspected and not failed:
                return self._travel(steps, strictly=strictly, check_login=False)
            if failed and strictly:
                return False
            if failed:
                raise Lost(f"the way to its page is gone: {acted.reason or 'a page on it hangs'}")
        if page := self._surface.page if steps else None:
            if strictly and not same_face(look_of(page), self._message.look):
                self._surface.linger()
                page = self._surface.page or page
            self._here = (look_of(page), self._url)
        return not strictly or bool(self._here and same_face(self._here[0], self._message.look))
