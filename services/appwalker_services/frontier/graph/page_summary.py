"""The little that the frontier keeps of a page, to tell later whether another is like it."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass

from appwalker.records.surface import Control, Observation
from appwalker.text.masking import mask
from appwalker.web.identity import kind_of, kinds_of, main_headings

_SHORTEST_TYPED = 2
_LONG_TYPED = 30
_MOST_NAMES = 60
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class PageSummary:
    url: str
    title: str
    heading: str
    dialog: str
    frame: tuple[tuple[str, ...], str]
    """Its landmarks and its masked dialog."""
    headings: tuple[str, ...]
    layout: frozenset[str]
    kinds: frozenset[str]
    tools: frozenset[str]
    """The kinds of its own buttons and fields, which pages of one template share."""
    names: tuple[str, ...] = ()
    """Of its own controls, for a diff to say which came and went."""
    picture: str = ""
    """A hash of what its canvases show."""
    nameless_tools: frozenset[str] = frozenset()
    """Its `tools` without the words of its headings: "Follow Ada" on Ada's page is "Follow Ben" on Ben's."""
    folders: frozenset[str] = frozenset()
    """Those below its own that its links lead into."""
    links: frozenset[str] = frozenset()
    """Kept only where it has `folders`."""

    @classmethod
    def of(cls, page: Observation, typed: Iterable[str] = ()) -> "PageSummary":
        """What the walker `typed` is no part of a heading: "Results for rose" is one screen."""
        words = sorted({mask(text) for text in typed if len(mask(text)) >= _SHORTEST_TYPED}, key=len)
        headings = main_headings(page)
        for word in reversed(words):
            end = ".*" if len(word) > _LONG_TYPED else r"(?!\w)"  # long text may be shown cut short
            pattern = re.compile(rf"(?<!\w){re.escape(word[:_LONG_TYPED])}{end}", re.IGNORECASE)
            headings = [pattern.sub("#", heading) for heading in headings]
        own = [c for c in page.controls if not (c.href or c.region or c.obscured)]
        own_words = {word for one in page.headings for word in _WORD.findall(one.text.lower())}
        folders = _folders_below(page)
        return cls(
            url=page.url.removesuffix("#"),
            title=page.title,
            heading=page.headings[0].text if page.headings else "",
            dialog=page.dialog,
            frame=(tuple(page.landmarks), mask(page.dialog)),
            headings=tuple(dict.fromkeys(headings)),
            layout=frozenset(page.layout),
            kinds=kinds_of(page),
            tools=frozenset(map(kind_of, own)),
            names=tuple(sorted({mask(c.name) for c in page.controls if _is_named_part(c)})[:_MOST_NAMES]),
            picture=page.picture,
            nameless_tools=frozenset(_kind_without(own_words, control) for control in own),
            folders=folders,
            links=frozenset(c.href for c in page.controls if c.href and folders),
        )

    @property
    def outside_links(self) -> set[str]:
        """Those that lead out of its folder."""
        return {one for one in self.links if not one.startswith(_folder_of(self.url))}

    def is_like(self, other: "PageSummary") -> bool:
        """Whether the two could be one template filled with two records."""
        built_alike = overlap(self.layout, other.layout) >= 0.6 and overlap(self.tools, other.tools) >= 0.5
        return self.frame == other.frame and built_alike


def _kind_without(words: Set[str], control: Control) -> str:
    name = " ".join(word for word in _WORD.findall(mask(control.name).lower()) if word not in words)
    return kind_of(control.model_copy(update={"name": name}))


def _folders_below(page: Observation) -> frozenset[str]:
    own = _folder_of(page.url)
    linked = (_folder_of(control.href) for control in page.controls if control.href)
    return frozenset(one[len(own) : -1] for one in linked if one.startswith(own)) - {""}


def _folder_of(url: str) -> str:
    return url.partition("#")[0].partition("?")[0].rpartition("/")[0] + "/"


def _is_named_part(control: Control) -> bool:
    in_record = bool(control.pattern) and not control.in_menu
    return bool(control.name) and not (control.region or control.obscured or in_record)


def overlap(one: Set[str], other: Set[str]) -> float:
    """The Jaccard index."""
    return len(one & other) / len(one | other) if one or other else 1.0
