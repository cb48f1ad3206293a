"""After an action has changed data: opens the screens that may show it, and the new record's own page."""

from collections.abc import Callable

from appwalker.records.exploration import Action
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.runtime.messages import Expand
from appwalker.web.identity import same_screen
from appwalker_services.actuator.jobs.expand.concurrent_writes import suspects, under_way
from appwalker_services.actuator.jobs.expand.trials import Trials, is_unknown_to_server
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.page_inputs import may_have_changed
from appwalker_services.actuator.session.session import Session

MAX_PAGES_AFTER_EDGE = 5
MAX_TABS = 4
_TELLING_CHARS = 8

LookAtPage = Callable[[list[Step]], bool]
"""Gets the steps that have led to each page, and says whether it has found the record there."""


class Revisit:
    def __init__(
        self, session: Session, message: Expand, trials: Trials, action: Action, route: list[Step]
    ) -> None:
        self._session = session
        self._surface = session.surface
        self._fingerprints = message.revisit
        self._routed = set() if "router" in message.bad_ways else set(message.routed)
        self._has_loaded = False
        """Since the write. Until then the page may hold input that a change of route would send."""
        self._trials = trials
        self._action = action
        self._route = route
        self._typed: list[str] = []

    def run(
        self, steps: list[Step], start: Observation, look: LookAtPage | None, *, by_links_only: bool
    ) -> None:
        """By a link where there is one, since a load would lose what the page holds in memory."""
        fills = (step.value for step in steps if step.action_type == "fill")
        typed = ((self._surface.placeholders.fill(value) or "").strip() for value in fills)
        self._typed = [text[:40] for text in typed if len(text) >= _TELLING_CHARS]
        links = {c.href: c for c in reversed(start.controls) if c.href and not (c.obscured or c.frames)}
        urls = list(self._fingerprints)[: MAX_PAGES_AFTER_EDGE if self._action.probing else None]
        with under_way(self._surface.work.board, self._action.key, [*self._route, *steps]):
            self._open_new_record(steps, steps)
            for url in sorted(urls, key=lambda url: url not in links):
                link = links.get(url) if url != start.url else None
                link = link if link and self._is_offered(link) else None
                if (by_links_only and not link) or not self._surface.driver.is_fit:
                    continue
                if not may_have_changed(self._surface, url, by_link=link is not None):
                    continue
                step = link.step("click") if link else Step(action_type="open_url", value=url)
                acted = self._visit(step, steps, steps, self._fingerprints[url])
                self._has_loaded = self._has_loaded or bool(acted and acted.evidence.new_document)
                if acted is None or (by_links_only and acted.evidence.new_document):
                    return
                if look and acted.result == "done" and look([*steps, *acted.steps]):
                    continue
                self._open_tabs([*steps, *acted.steps], steps)
                self._open_new_record([*steps, *acted.steps], steps)

    @property
    def _controls(self) -> list[Control]:
        return self._surface.page.controls if self._surface.page else []

    def _is_offered(self, link: Control) -> bool:
        is_open = self._surface.page and self._surface.page.url == link.href
        return not is_open and any(c.selector == link.selector for c in self._controls)

    def _open_tabs(self, after: list[Step], write: list[Step]) -> None:
        tabs = [c for c in self._controls if c.role == "tab" and not (c.selected or c.obscured)]
        for tab in tabs[: 0 if self._action.probing else MAX_TABS]:
            if self._surface.driver.is_fit:
                self._visit(tab.step("click"), after, write, known_look="none")

    def _open_new_record(self, after: list[Step], write: list[Step]) -> None:
        links = [c for c in self._controls if c.href and c.href not in self._fingerprints]
        if own := [c for c in links if self._surface.scope.may_open(c.href or "") and self._matches(c)]:
            # Earlier tries may have left rows with some of the same values.
            link = max(own, key=self._matches)
            self._typed = []
            self._visit(link.step("click"), after, write, known_look="none")

    def _matches(self, link: Control) -> int:
        return sum(text in link.row_text or text in link.name for text in self._typed)

    def _visit(self, step: Step, after: list[Step], write: list[Step], known_look: str) -> Acted | None:
        """None where the revisits cannot go on."""
        if not self._trials.has_room():
            return None
        acted = self._by_router(step, known_look) or self._session.act(step, Capture.TRIAL)
        if acted.result == "done" and not is_unknown_to_server(acted):
            self._trials.add(self._action, [acted], after=after, sequel="revisit", known_look=known_look)
            others = suspects(self._surface.work.board, acted.evidence, [*self._route, *write])
            acted.evidence.steps = [*others, *acted.evidence.steps]
        return acted if self._surface.driver.is_fit and self._session.check_login(acted) else None

    def _by_router(self, step: Step, known_look: str) -> Acted | None:
        """Only a page that arrives as it is known to look counts. Anything else is loaded after all."""
        if not (self._has_loaded and step.action_type == "open_url" and step.value in self._routed):
            return None
        acted = self._session.act(step, Capture.TRIAL, by="router")
        evidence = acted.evidence
        has_arrived = acted.result == "done" and same_screen(evidence.look, known_look)
        has_arrived = has_arrived and ("dom" in evidence.effects or evidence.new_document)
        self._trials.trials[-1].ways_back["router"] = has_arrived
        if not has_arrived:
            self._routed.clear()
        return acted if (has_arrived and not evidence.errors) or not self._surface.driver.is_fit else None
