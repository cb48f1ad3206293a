"""Finds the relative links that lead from a page to itself, at an ever longer address."""

from collections import defaultdict
from urllib.parse import urlsplit

from appwalker.text.masking import mask
from appwalker.web.urls import route_segments
from appwalker_services.frontier.graph.page_summary import PageSummary

Segments = tuple[str, ...]


class Loops:
    def __init__(self) -> None:
        self.count = 0
        self._linked_from: dict[tuple[Segments, Segments], PageSummary] = {}
        self._by_folder: dict[Segments, list[Segments]] = defaultdict(list)

    def learn(self, page: PageSummary) -> None:
        """A loop shows as a copy of the page that linked here, which has the very same link again."""
        folder = self.without(route_segments(page.url))[:-1]
        for below in sorted(page.folders):
            names = tuple(below.split("/"))
            self._linked_from.setdefault((folder, names), page)
            above, end = folder[: -len(names)], folder[-len(names) :]
            source = self._linked_from.get((above, names))
            is_copy = source and _content(page) == _content(source) and page.outside_links <= source.links
            if end == names and is_copy:
                self._by_folder[above].append(names)
                self.count += 1

    def without(self, segments: Segments) -> Segments:
        """The path with each turn of a loop cut out."""
        position = 0
        while self.count and position < len(segments) - 1:
            loops, rest = self._by_folder.get(segments[:position], ()), segments[position:-1]
            if turn := next((len(names) for names in loops if rest[: len(names)] == names), 0):
                segments = segments[:position] + segments[position + turn :]
            else:
                position += 1
        return segments


def _content(page: PageSummary) -> tuple[object, ...]:
    """Without its address, which a heading may repeat."""
    path = mask(urlsplit(page.url).path)
    return [heading.replace(path, "") for heading in page.headings], page.frame, page.layout, page.kinds
