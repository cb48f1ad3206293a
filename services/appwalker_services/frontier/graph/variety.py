"""Counts the pages that proved unlike the others at their kind of address."""

from collections import defaultdict
from dataclasses import dataclass, field

from appwalker_services.frontier.graph.page_summary import PageSummary, overlap
from appwalker_services.frontier.graph.routes import Routes, page_of, parameters

_SAME_LAYOUT = 0.9
_MAX_LAYOUTS = 30


@dataclass
class _Samples:
    tools: set[str] = field(default_factory=set)
    nameless_tools: set[str] = field(default_factory=set)
    layouts: list[frozenset[str]] = field(default_factory=list)
    unlike: int = 0

    def add(self, page: PageSummary) -> None:
        """A page that is built like another, and whose buttons differ only by its name, is alike."""
        is_built_anew = all(overlap(page.layout, one) < _SAME_LAYOUT for one in self.layouts)
        has_news = not page.nameless_tools <= self.nameless_tools
        if self.layouts and (has_news or is_built_anew) and not page.tools <= self.tools:
            self.unlike += 1
        self.tools |= page.tools
        self.nameless_tools |= page.nameless_tools
        if is_built_anew and len(self.layouts) < _MAX_LAYOUTS:
            self.layouts.append(page.layout)


class Variety:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._version = routes.version
        self._taken = 0
        self._pages: set[str] = set()
        self._samples: dict[tuple[str, str], _Samples] = defaultdict(_Samples)

    def unlike(self, route: str, key: str = "") -> int:
        """How many of the route's pages, or of those with the query key, had a control of their own."""
        self._catch_up()
        return self._samples[route, key].unlike

    def total(self) -> int:
        self._catch_up()
        return sum(samples.unlike for samples in self._samples.values())

    def _catch_up(self) -> None:
        if self._version != self._routes.version:
            self._version, self._taken = self._routes.version, 0
            self._pages.clear()
            self._samples.clear()
        for page in self._routes.visits[self._taken :]:
            keys = {key for key, _ in parameters(page.url)}
            if (address := page_of(page.url)) not in self._pages:
                self._pages.add(address)
                keys.add("")
            for key in keys:
                self._samples[self._routes.path(page.url), key].add(page)
        self._taken = len(self._routes.visits)
