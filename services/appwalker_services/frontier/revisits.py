"""The pages that may show what an action has written."""

import re
from itertools import takewhile
from urllib.parse import urlsplit

from appwalker_services.frontier.nodes import Node

MAX_PAGES = 40
_SHOWS_DATA = re.compile(
    r"cart|basket|\bbag|checkout|inbox|message|list|histor|activit|recent|dashboard|overview|summar|report"
    r"|stat|order|favo|wish|saved|compar|profile|account|admin|feed|log",
    re.IGNORECASE,
)


class Revisits:
    def __init__(self) -> None:
        self._looks: dict[str, str] = {}
        self._shows_data: set[str] = set()

    def add(self, node: Node) -> None:
        """Only the first page of each screen that a plain address leads to."""
        if node.is_new_screen and node.place and node.short[-1].action_type == "open_url":
            self._looks.setdefault(node.url, node.look)
            if _SHOWS_DATA.search(f"{urlsplit(node.url)[2:]} {node.place.page.heading}"):
                self._shows_data.add(node.url)

    def near(self, url: str) -> dict[str, str]:
        """The page itself, those that share its path, those that sound like lists, then the rest."""
        own = urlsplit(url).path.split("/")

        def distance(other: str) -> tuple[bool, int, bool]:
            shared = len(list(takewhile(bool, map(str.__eq__, own, urlsplit(other).path.split("/")))))
            return other != url, -min(shared, 3), other not in self._shows_data

        return {other: self._looks[other] for other in sorted(self._looks, key=distance)[:MAX_PAGES]}
