"""Groups pages into screens: a route with its landmarks, headings and open dialog."""

from collections import defaultdict
from dataclasses import dataclass, field

from appwalker.text.masking import digest
from appwalker.web.urls import is_id
from appwalker_services.frontier.graph.page_summary import PageSummary, overlap
from appwalker_services.frontier.graph.routes import SLUG, Routes, is_routing_key, parameters

_SAME_PAGE_LAYOUT = 0.35
"""With less in common, two addresses are two screens even under one heading."""


@dataclass(eq=False)
class LiveScreen:
    path: str
    first: PageSummary
    shared: dict[str, str]
    """The parameters that all of its URLs have."""
    heading_sets: set[tuple[str, ...]] = field(default_factory=set)

    def add(self, page: PageSummary) -> None:
        own, shared = _blanked(page.url), self.shared.items()
        self.shared = {key: value if own[key] == value else SLUG for key, value in shared if key in own}
        self.heading_sets.add(page.headings)


class Screens:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._by_path: dict[str, list[LiveScreen]] = defaultdict(list)

    def find(self, page: PageSummary) -> LiveScreen | None:
        known = [one for one in self._by_path[self._routes.path(page.url)] if one.first.frame == page.frame]
        headed = (one for one in known if page.headings in one.heading_sets)
        alike = (one for one in headed if _is_same_place(page, one.first))
        other_records = (one for one in known if _is_another_record(page, one))
        return next(alike, None) or next(other_records, None)

    def add(self, page: PageSummary) -> LiveScreen:
        screen = self.find(page)
        if screen is None:
            screen = LiveScreen(self._routes.path(page.url), page, _blanked(page.url))
            self._by_path[screen.path].append(screen)
        screen.add(page)
        return screen

    def template(self, screen: LiveScreen) -> str:
        """A query key or a fragment is part of the route only where it changes the screen."""
        siblings = [one for one in self._by_path[screen.path] if one is not screen]
        plain = [one.first for one in siblings if not one.shared]
        if any(one.headings == screen.first.headings and one.frame != screen.first.frame for one in plain):
            return screen.path  # a dialog over the plain page
        telling = {
            key: value
            for key, value in screen.shared.items()
            if any(other.shared.get(key) != value for other in siblings) or _names_record(key, value, screen)
        }
        telling = {k: v for k, v in telling.items() if is_routing_key(k) and "{" not in v} or telling
        fragment = telling.pop("#", "") and _blanked(screen.first.url)["#"]
        query = "&".join(f"{key}={value}" for key, value in sorted(telling.items()))
        return screen.path + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")

    def identity(self, screen: LiveScreen) -> str:
        """The same in another walk, at another host, and with other records."""
        template = self.template(screen)
        headings = screen.first.headings
        if "{" in screen.path or "{id}" in template:
            twins = [one for one in self._by_path[screen.path] if one.first.frame == screen.first.frame]
            headings = (str(twins.index(screen)),)
        return digest(template.partition("://")[2] or template, screen.first.frame, headings)


def _blanked(url: str) -> dict[str, str]:
    return {key: "{id}" if is_id(value) else value[:60] for key, value in parameters(url)}


def _routing(url: str) -> dict[str, str]:
    return {key: value for key, value in _blanked(url).items() if is_routing_key(key) and value != "{id}"}


def _is_same_place(page: PageSummary, other: PageSummary) -> bool:
    if _routing(page.url) == _routing(other.url) and (page.headings or page.url == other.url):
        return True
    same_tools = _routing(page.url) == _routing(other.url) or overlap(page.tools, other.tools) >= 0.5
    return same_tools and overlap(page.layout, other.layout) >= _SAME_PAGE_LAYOUT


def _is_another_record(page: PageSummary, screen: LiveScreen) -> bool:
    """On a record's page the headings are the record's own."""
    own, theirs = _blanked(page.url), _blanked(screen.first.url)
    if page.url == screen.first.url or _routing(page.url) != _routing(screen.first.url):
        return False
    by_query = own == theirs and "{id}" in own.values()
    return ("{" in screen.path or by_query) and overlap(page.layout, screen.first.layout) >= _SAME_PAGE_LAYOUT


def _names_record(key: str, value: str, screen: LiveScreen) -> bool:
    return value == "{id}" and "{" not in screen.path and len(screen.heading_sets) > 1
