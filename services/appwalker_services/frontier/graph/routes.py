"""Learns route templates. An id is plain from the URL; words become a slug once their pages prove alike."""

import re
from collections import defaultdict
from urllib.parse import parse_qsl, urlsplit

from appwalker.text.words import words
from appwalker.web.urls import origin_of, route_segments
from appwalker_services.frontier.graph.loops import Loops
from appwalker_services.frontier.graph.page_summary import PageSummary

ALIKE_PAGES = 3
ALIKE_TOP_PAGES = 6
"""At the top level, plain words are mostly the app's own places."""
SLUG = "{slug}"

_MAX_SAMPLES = 30
_LIKE_A_SLUG = re.compile(r"\w[-_:+%]\w")

Family = tuple[str, ...]


class Routes:
    def __init__(self, home: str) -> None:
        self.home_origin = origin_of(home)
        self.visits: list[PageSummary] = []
        """The pages that it has learned from."""
        self._loops = Loops()
        self._samples: dict[Family, dict[str, PageSummary]] = defaultdict(dict)
        self._slugs: dict[Family, PageSummary] = {}
        self._literal: set[tuple[str, ...]] = set()

    @property
    def version(self) -> int:
        """Grows whenever a word turns into a slug, or a loop is found."""
        return len(self._slugs) + self._loops.count

    def keep_literal(self, url: str) -> None:
        """A menu names places, however alike they look."""
        self._literal.add(route_segments(url))

    def learn(self, page: PageSummary, *, among_records: bool) -> None:
        """`among_records`: a link in a repeated row or card led here."""
        self.visits.append(page)
        self._loops.learn(page)
        segments = self._loops.without(route_segments(page.url))
        for position, word in enumerate(segments):
            if segments in self._literal or not word or "{" in word:
                continue
            family = _family(segments, position)
            if family in self._slugs:
                if not page.is_like(self._slugs[family]) and not among_records and not page.dialog:
                    self._literal.add(segments)
            elif among_records or _LIKE_A_SLUG.search(word):
                samples = self._samples[family]
                if len(samples) < _MAX_SAMPLES:
                    samples.setdefault(word, page)
                needed = ALIKE_PAGES if position or _LIKE_A_SLUG.search(word) else ALIKE_TOP_PAGES
                alike = {name for name, other in samples.items() if other.is_like(page)}
                if len(alike) >= needed:
                    self._slugs[family] = page
                    self._literal.update(_family(segments, position, name) for name in samples.keys() - alike)

    def path(self, url: str) -> str:
        """The template of the URL's path and `#/route`. At another origin it starts with that."""
        segments = self._loops.without(route_segments(url))
        if segments not in self._literal:
            families = (_family(segments, position) for position, word in enumerate(segments) if word)
            segments = next((family for family in families if family in self._slugs), segments)
        origin = origin_of(url)
        return ("" if origin == self.home_origin else origin) + "/" + "/".join(segments)

    def is_looped(self, url: str) -> bool:
        """Whether it is a longer address of some page."""
        segments = route_segments(url)
        return self._loops.without(segments) != segments


def page_of(url: str) -> str:
    """The address without its query and its plain fragment."""
    parts = urlsplit(url)
    route = parts.fragment.partition("?")[0] if parts.fragment.startswith(("/", "!")) else ""
    return parts._replace(query="", fragment=route).geturl()


def parameters(url: str) -> list[tuple[str, str]]:
    """Those of the query, of a `#/route`'s query, and a plain fragment under the key `#`."""
    parts = urlsplit(url)
    pairs = parse_qsl(parts.query)
    if parts.fragment.startswith(("/", "!")):
        return pairs + parse_qsl(parts.fragment.partition("?")[2])
    return pairs + ([("#", parts.fragment)] if parts.fragment else [])


def is_routing_key(key: str) -> bool:
    """Whether the query key's name says that it picks a screen."""
    return words("routing_key").is_all_of(key.lower())


def _family(segments: tuple[str, ...], position: int, word: str = SLUG) -> Family:
    return (*segments[:position], word, *segments[position + 1 :])
