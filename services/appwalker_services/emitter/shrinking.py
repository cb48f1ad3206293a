"""Proposes shorter paths to a finding, the likeliest big cut first. A replay judges each."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from itertools import groupby, islice
from urllib.parse import parse_qsl, urlsplit

from appwalker.records.finding import Finding, Sighting
from appwalker.records.step import Step
from appwalker.web.urls import is_id, rough_route

MAX_TRIES = {"blocker": 6, "major": 6, "minor": 2, "info": 1}
MAX_JUMPS = 2

_INPUT_ROLES = {"combobox", "option", "radio", "checkbox", "switch"}
_TRAVEL_ACTIONS = {"open_url", "hover", "focus", "scroll"}

Cuts = Generator[list[Step], bool, None]
"""Yields a path to try, and is told whether it still gave the bug."""


class Shrink:
    def __init__(self, finding: Finding, sighting: Sighting) -> None:
        self.best = finding.path
        self.scene = sighting.scene
        """Of `best`."""
        self._cause = (sighting.check, sighting.cause)
        self._tries_left = MAX_TRIES[finding.severity]
        self._cuts = _cuts(_Path(finding.path, finding.url, sighting))
        # One replay says little about a bug that does not always show.
        self.trying = next(self._cuts, None) if finding.reproduction.status == "reproduced" else None

    def take(self, sightings: Iterable[Sighting], cleared: Mapping[int, list[Step]]) -> None:
        """Learn what the last step of `trying` showed, and move on to the next cut.

        A replay dismisses banners by itself. An exported test does not, so the path keeps those steps.
        """
        assert self.trying
        hit = next((one for one in sightings if (one.check, one.cause) == self._cause), None)
        done = [one for index, step in enumerate(self.trying) for one in (*cleared.get(index, ()), step)]
        if hit and len(done) <= len(self.best):
            self.best, self.scene = done, hit.scene
        self._tries_left -= 1
        try:
            self.trying = self._cuts.send(hit is not None) if self._tries_left else None
        except StopIteration:
            self.trying = None


def _cuts(path: "_Path") -> Cuts:
    for past_writes in (False, True):
        for steps in islice(path.jumps(past_writes), MAX_JUMPS):
            if (yield steps):
                path = _Path(steps, path.url, path.sighting)
                break
    if not path.sighting.traits.is_absence:
        yield from _drops(path)


def _drops(path: "_Path") -> Cuts:
    """Drop the longest stretch that may go; where the bug needs it, try its halves."""
    spans: list[range] = []
    for needed, run in groupby(range(1, len(path.steps)), key=path.needed.__contains__):
        if not needed:
            indexes = list(run)
            spans += path.detours(range(indexes[0], indexes[-1] + 1))
    dropped: set[int] = set()
    while spans:
        span = max(spans, key=len)
        spans.remove(span)
        if (yield [step for i, step in enumerate(path.steps) if i not in dropped and i not in span]):
            dropped.update(span)
        elif half := len(span) // 2:
            spans += [*path.detours(span[:half]), *path.detours(span[half:])]


class _Path:
    def __init__(self, steps: list[Step], url: str, sighting: Sighting) -> None:
        self.steps, self.url, self.sighting = steps, url, sighting
        self._after_writes = max((i + 1 for i, step in enumerate(steps) if step.wrote), default=0)
        self.needed = {i for i in range(len(steps)) if self._is_needed(i)}

    def _is_needed(self, index: int) -> bool:
        step = self.steps[index]
        is_input = step.is_input or step.role in _INPUT_ROLES
        # The server still holds what the walk wrote, so a replay cannot tell that a write is needless.
        if step.wrote or step.experiment or (is_input and index < self._after_writes):
            return True
        if index == len(self.steps) - 1 and self.sighting.about != "page":
            return True
        if self.sighting.traits.is_absence:
            moved = self._page_at(index) != self._page_at(index + 1)
            return is_input or not (moved or step.role == "link" or step.action_type in _TRAVEL_ACTIONS)
        return False

    def _page_at(self, index: int) -> str | None:
        """Where the browser is before that step. Past the last step, that is the finding's page."""
        return self.steps[index].page_url if index < len(self.steps) else self.url

    def _opens_url(self, index: int) -> bool:
        return index < len(self.steps) and self.steps[index].action_type == "open_url"

    def jumps(self, past_writes: bool) -> Iterator[list[Step]]:
        """Paths that open a later page by its URL, in place of the steps from the start or the last write."""
        start = self._after_writes if past_writes else 0
        if past_writes and not start:
            return
        furthest = min((i for i in self.needed if i >= start), default=len(self.steps))
        for index in range(furthest, start, -1):
            url = self._page_at(index)
            if self._opens_url(index):
                yield self.steps[:start] + self.steps[index:]
            elif url and index - start > 1 and self._arrives_at(index) and not (start and _holds_id(url)):
                yield [*self.steps[:start], Step(action_type="open_url", value=url), *self.steps[index:]]

    def _arrives_at(self, index: int) -> bool:
        return index == len(self.steps) or self._page_at(index) != self._page_at(index - 1)

    def detours(self, within: range) -> Iterator[range]:
        """The longest stretches that end on the page where they began, so that the rest goes on as before."""
        start = within.start
        while start < within.stop:
            ends = range(within.stop, start, -1)
            end = next((i for i in ends if self._opens_url(i) or self._page_at(i) == self._page_at(start)), 0)
            if end:
                yield range(start, end)
            start = end or start + 1


def _holds_id(url: str) -> bool:
    """After a write such a URL may name the new record, which has another id in each run."""
    return "{id}" in rough_route(url) or any(is_id(value) for _, value in parse_qsl(urlsplit(url).query))
