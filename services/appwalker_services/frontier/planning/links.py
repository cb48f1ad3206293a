"""Decides which addresses are worth a visit, so that endless spaces of ids, filters and pages stay small."""

from collections import Counter, defaultdict
from enum import IntEnum
from urllib.parse import unquote_plus, urldefrag, urlsplit

from appwalker.web.urls import is_id, local_part
from appwalker_services.frontier.graph.routes import Routes, is_routing_key, page_of, parameters
from appwalker_services.frontier.graph.variety import Variety

VALUES_PER_KEY = 6
COMBINATIONS = 6
QUERIES_PER_ROUTE = 80
VISITS_PER_UNLIKE_PAGE = 3
MAX_EARNED_VISITS = 18
"""Records may all differ, by a button that shows their data."""


class VisitQuota(IntEnum):
    """How many pages of one template are visited, by where the link stands."""

    RECORD = 6
    CONTENT = 12
    MENU = 24
    ALWAYS = 60
    """In a row that is built unlike the rest."""


class Links:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._variety = Variety(routes)
        self.claimed: set[str] = set()
        self.owed: set[str] = set()
        """Chosen before, and not reached."""
        self._pages: set[str] = set()
        self._counted = (-1, Counter[str]())
        self._values: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._refunds = Counter[tuple[str, str]]()
        self._key_sets: dict[str, set[frozenset[str]]] = defaultdict(set)
        self._queries = Counter[str]()
        self._combinations = Counter[str]()

    def claim(self, url: str) -> None:
        """The address is visited, or will be."""
        if url in self.claimed:
            return
        self.claimed.add(url)
        route, pairs = self._routes.path(url), parameters(url)
        if (page := page_of(url)) not in self._pages:
            self._pages_by_route()[route] += 1
            self._pages.add(page)
        self._queries[route] += any(key != "#" for key, _ in pairs)
        self._combinations[route] += bool(pairs) and all(v in self._values[route, k] for k, v in pairs)
        self._key_sets[route].add(frozenset(key for key, _ in pairs))
        for key, value in pairs:
            self._values[route, key].add(value)

    def wants(self, url: str, quota: VisitQuota) -> bool:
        route, pairs = self._routes.path(url), parameters(url)
        if url in self.owed:
            return True
        if self._routes.is_looped(url) and self._pages_by_route()[route]:
            return False
        has_room = "{" not in route or self._pages_by_route()[route] < quota + self._earned(route)
        if has_room and page_of(url) not in self._pages:
            return True
        if self._queries[route] >= QUERIES_PER_ROUTE:
            return False
        if any(self._is_new(route, key, value, quota) for key, value in pairs):
            return True
        keys = frozenset(key for key, _ in pairs)
        is_new_mix = page_of(url) in self._pages and keys not in self._key_sets[route] and len(keys) <= 2
        return is_new_mix and (not keys or self._combinations[route] < COMBINATIONS)

    def is_new_place(self, url: str) -> bool:
        route = self._routes.path(url)
        named = (
            value not in self._values[route, key]
            for key, value in parameters(url)
            if is_routing_key(key) and not is_id(value)
        )
        return not self._pages_by_route()[route] or any(named)

    def is_unseen(self, url: str) -> bool:
        """Whether it is more than a new mix of known pages and values."""
        route = self._routes.path(url)
        has_new_value = any(value not in self._values[route, key] for key, value in parameters(url))
        return (has_new_value or page_of(url) not in self._pages) and not self._routes.is_looped(url)

    def unlike_pages(self) -> int:
        return self._variety.total()

    def new_keys(self, url: str) -> set[str]:
        """Those of its query that no address of its route has had."""
        route = self._routes.path(url)
        return {key for key in query_keys(url) if not self._values[route, key]}

    def only_leads_back(self, url: str, page_url: str) -> bool:
        """Whether all that is new in it is the way back to the page that holds it, as in `?next=`."""
        route, parts = self._routes.path(url), urlsplit(page_url)
        ways_back = {unquote_plus(one) for one in (page_url, local_part(page_url), parts.path, parts.query)}
        new = {unquote_plus(value) for key, value in parameters(url) if value not in self._values[route, key]}
        return bool(new) and new <= ways_back and page_of(url) in self._pages and not self.new_keys(url)

    def led_to_new_screen(self, url: str) -> None:
        """Its words pick screens, so more of them are worth a visit."""
        for key, value in parameters(url):
            if not is_id(value):
                self._refunds[self._routes.path(url), key] += 1

    def _is_new(self, route: str, key: str, value: str, quota: VisitQuota) -> bool:
        seen = self._values[route, key]
        names_place = not is_id(value) and (is_routing_key(key) or quota >= VisitQuota.MENU)
        more = max(self._refunds[route, key], self._earned(route, key))
        allowed = QUERIES_PER_ROUTE if names_place else VALUES_PER_KEY + more
        return value not in seen and len(seen) < (allowed * 2 if quota is VisitQuota.ALWAYS else allowed)

    def _earned(self, route: str, key: str = "") -> int:
        """A sample stands for the rest only as far as its pages are alike."""
        return min(VISITS_PER_UNLIKE_PAGE * self._variety.unlike(route, key), MAX_EARNED_VISITS)

    def _pages_by_route(self) -> Counter[str]:
        if self._counted[0] != self._routes.version:
            self._counted = (self._routes.version, Counter(map(self._routes.path, self._pages)))
        return self._counted[1]


def query_keys(url: str) -> set[str]:
    return {key for key, _ in parameters(url)} - {"#"}


def address_of(href: str, page_url: str = "") -> str:
    """A plain fragment matters only on the page that it belongs to."""
    if "#" not in href:
        return href
    url, fragment = urldefrag(href)
    is_route = fragment.startswith(("/", "!")) and bool(fragment.strip("/!"))
    return href if is_route or (fragment.strip("/!") and url == urldefrag(page_url).url) else url
