"""A path to a bug, and which of its steps no replay can show to be needless."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from urllib.parse import parse_qsl, urlsplit

from appwalker.records.finding import Sighting
from appwalker.records.step import Step
from appwalker.web.urls import is_device_url, is_id, rough_route

CHOICE_ROLES = {"combobox", "option", "radio", "checkbox", "switch"}
_TRAVEL_ACTIONS = {"open_url", "hover", "focus", "scroll"}


def is_entry(step: Step) -> bool:
    return step.is_input or step.role in CHOICE_ROLES


class BugPath:
    def __init__(self, steps: list[Step], url: str, sighting: Sighting) -> None:
        self.steps, self.url, self.sighting = steps, url, sighting
        self._after_writes = max((i + 1 for i, step in enumerate(steps) if step.wrote), default=0)
        # A form that the server failed on stored nothing, so its fields can be tried like any others.
        failed = sighting.about == "action" and sighting.facts.get("method", "GET") != "GET"
        stored = steps[:-1] if failed and sighting.facts.get("status") else steps
        self._after_stored = max((i + 1 for i, step in enumerate(stored) if step.wrote), default=0)
        self.needed = {i for i in range(len(steps)) if self._is_needed(i)}

    def without(self, dropped: Collection[int]) -> list[Step]:
        return [step for index, step in enumerate(self.steps) if index not in dropped]

    def cut_to(self, steps: list[Step]) -> "BugPath":
        return BugPath(steps, self.url, self.sighting)

    def runs(self, *, of_entries: bool) -> list[range]:
        """The stretches that may go, of steps that fill a form or of the others."""
        return _stretches(i for run in self.free for i in run if is_entry(self.steps[i]) == of_entries)

    @property
    def free(self) -> list[range]:
        required = self.sighting.required_controls
        kept = self.needed | {i for i, step in enumerate(self.steps) if step.selector in required}
        return _stretches(i for i in range(1, len(self.steps)) if i not in kept)

    def _is_needed(self, index: int) -> bool:
        step = self.steps[index]
        # The server still holds what the walk wrote, so a replay cannot tell that it is needless.
        if step.wrote or step.experiment or (is_entry(step) and index < self._after_stored):
            return True
        if index == len(self.steps) - 1 and self.sighting.about != "page":
            return True
        if self.sighting.traits.is_absence:
            moved = self.page_at(index) != self.page_at(index + 1)
            return is_entry(step) or not (moved or step.role == "link" or step.action_type in _TRAVEL_ACTIONS)
        return False

    def page_at(self, index: int) -> str | None:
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
            url = self.page_at(index)
            if self._opens_url(index):
                yield self.steps[:start] + self.steps[index:]
            elif is_device_url(url or ""):
                continue  # it names a screen, and opens none
            elif url and index - start > 1 and self._arrives_at(index) and not (start and holds_id(url)):
                yield [*self.steps[:start], Step(action_type="open_url", value=url), *self.steps[index:]]

    def likeliest_cut(self) -> list[Step] | None:
        return next(chain(self.jumps(past_writes=False), self.jumps(past_writes=True)), None)

    def _arrives_at(self, index: int) -> bool:
        return index == len(self.steps) or self.page_at(index) != self.page_at(index - 1)

    def detours(self, within: range) -> Iterator[range]:
        """The longest stretches that end on the page where they began, so that the rest goes on as before."""
        start = within.start
        while start < within.stop:
            ends = range(within.stop, start, -1)
            end = next((i for i in ends if self._opens_url(i) or self.page_at(i) == self.page_at(start)), 0)
            if end:
                yield range(start, end)
            start = end or start + 1


def with_cleared(steps: Sequence[Step], cleared: Mapping[int, list[Step]]) -> list[Step]:
    """A replay dismisses banners by itself. An exported test does not, so its path keeps those steps."""
    return [one for index, step in enumerate(steps) for one in (*cleared.get(index, ()), step)]


def with_presses(steps: Sequence[Step], steered: Mapping[int, Step]) -> list[Step]:
    """The arrow keys depend on where the focus was, so only those of a clean run are worth exporting."""
    return [
        step.model_copy(update={"presses": steered[index].presses}) if index in steered else step
        for index, step in enumerate(steps)
    ]


def holds_id(url: str) -> bool:
    """After a write such a URL may name the new record, which has another id in each run."""
    return "{id}" in rough_route(url) or any(is_id(value) for _, value in parse_qsl(urlsplit(url).query))


def _stretches(indexes: Iterable[int]) -> list[range]:
    found: list[range] = []
    for index in indexes:
        start = found.pop().start if found and found[-1].stop == index else index
        found.append(range(start, index + 1))
    return found
