"""Proposes shorter paths to a finding, the likeliest big cut first. A replay judges each."""

from collections.abc import Iterable, Mapping
from itertools import islice

from appwalker.records.finding import Finding, Sighting
from appwalker.records.step import Step
from appwalker.web.bug_paths import BugPath, with_cleared, with_presses
from appwalker_services.emitter.cuts.cut import Cut, Cuts, Tried
from appwalker_services.emitter.cuts.entries import MAX_ENTRY_CUTS, is_long_form, without_entries
from appwalker_services.emitter.cuts.writes import without_writes, write_cuts
from appwalker_services.emitter.scenarios import SCENARIO_SEVERITIES

MAX_TRIES = {"blocker": 6, "major": 6, "minor": 2, "info": 0}
"""Besides the proof's own cut. A path that becomes a test gets more for its writes and for a long form."""
MAX_JUMPS = 2


class Shrink:
    def __init__(self, finding: Finding, sighting: Sighting, missed: list[Step] | None = None) -> None:
        self.missed = missed
        """A cut that the proof has tried in vain."""
        self.best = finding.path
        self.scene = sighting.scene
        """Of `best`."""
        self._cause = (sighting.check, sighting.cause)
        path = BugPath(finding.path, finding.url, sighting)
        self._tries_left = MAX_TRIES[finding.severity]
        if finding.severity in SCENARIO_SEVERITIES:
            self._tries_left += len(write_cuts(path)) + MAX_ENTRY_CUTS * is_long_form(path)
        self._cuts = _cuts(path)
        # One replay says little about a bug that does not always show.
        is_worth_it = finding.reproduction.status == "reproduced" and self._tries_left
        self._cut = next(self._cuts, None) if is_worth_it else None

    @property
    def trying(self) -> list[Step] | None:
        return self._cut.steps if self._cut else None

    def take(
        self,
        sightings: Iterable[Sighting],
        cleared: Mapping[int, list[Step]],
        blocked_at: int | None = None,
        steered: Mapping[int, Step] | None = None,
    ) -> None:
        """Learn what the last step of `trying` showed, and move on to the next cut."""
        assert self._cut
        hit = next((one for one in sightings if (one.check, one.cause) == self._cause), None)
        if hit and self._cut.drops_writes and not hit.apart_from_records:
            hit = None
        done = with_cleared(with_presses(self._cut.steps, steered or {}), cleared)
        if hit and len(done) <= len(self.best):
            self.best, self.scene = done, hit.scene
        self._tries_left -= 1
        try:
            self._cut = self._cuts.send(Tried(hit is not None, blocked_at)) if self._tries_left else None
        except StopIteration:
            self._cut = None


def _cuts(path: BugPath) -> Cuts:
    path = yield from without_writes(path)
    for past_writes in (False, True):
        for steps in islice(path.jumps(past_writes), MAX_JUMPS):
            if (yield Cut(steps)).shows_bug:
                path = path.cut_to(steps)
                break
    if path.sighting.traits.is_absence:
        return path
    if not is_long_form(path):
        return (yield from _drops(path, path.free))
    path = yield from without_entries(path)
    # The last click before a form's page is the one that leads there, and a page needs some of its fields.
    clicks = [
        run if run.stop in path.needed and len(run) > 1 else run[:-1] for run in path.runs(of_entries=False)
    ]
    pages = path.runs(of_entries=True)
    halves = [half for page in pages for half in (page[len(page) // 2 :], page[: len(page) // 2])]
    return (yield from _drops(path, [*clicks, *halves]))


def _drops(path: BugPath, within: Iterable[range]) -> Cuts:
    """Drop the longest stretch that may go; where the bug needs it, try its halves."""
    spans = [span for stretch in within for span in path.detours(stretch)]
    dropped: set[int] = set()
    while spans:
        span = max(spans, key=len)
        spans.remove(span)
        if (yield Cut(path.without({*dropped, *span}))).shows_bug:
            dropped.update(span)
        elif half := len(span) // 2:
            spans += [*path.detours(span[:half]), *path.detours(span[half:])]
    return path.cut_to(path.without(dropped))
