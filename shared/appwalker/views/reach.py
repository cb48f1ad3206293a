"""How much of the app a walk got to try."""

from dataclasses import dataclass

from appwalker.records.walk import Walk
from appwalker.text.formatting import counted, listed, one_line

SMALL_SHARE_PERCENT = 50
_WRITE_FLAGS = ("--allow-writes", "--allow-edits")


@dataclass(frozen=True)
class ControlsTried:
    tried: int
    seen: int
    """Without those that were sampled out, for which the ones that were chosen stand."""

    @classmethod
    def of(cls, walk: Walk) -> "ControlsTried":
        fates = walk.coverage.controls
        return cls(fates.get("tried", 0), sum(fates.values()) - fates.get("sampled_out", 0))

    def is_under(self, percent: float) -> bool:
        return (100 * self.tried / self.seen if self.seen else 0) < percent

    @property
    def clause(self) -> str:
        if not self.seen:
            return "it found no control to try"
        share = f"{self.tried:,} of {counted(self.seen, 'control')} ({100 * self.tried // self.seen}%)"
        return f"it tried only {share}"


def explored_nothing(walk: Walk) -> bool:
    """It saw no page, or was cut off on the first before it did anything there."""
    states = len(walk.states) or walk.totals.states
    did_nothing = states == 1 and not (walk.totals.actions or walk.transitions)
    has_run_out = walk.end_reason == "time_limit" and ControlsTried.of(walk).seen > 0
    return not states or (did_nothing and (walk.status == "stopped" or has_run_out))


def held_writes(walk: Walk) -> tuple[int, list[str]]:
    """How many writes only the leash on edits, or a read-only walk, held; and the flags that they need."""
    needs = {
        (held.kind, held.what): set(held.flag.split())
        for held in walk.coverage.held_back
        if held.flag and held.kind != "dialog" and set(held.flag.split()) <= set(_WRITE_FLAGS)
    }
    return len(needs), [flag for flag in _WRITE_FLAGS if any(flag in flags for flags in needs.values())]


def remarks(walk: Walk) -> list[str]:
    """Sentences about what was left untested, where that is much or is the user's to change."""
    controls, gaps = ControlsTried.of(walk), []
    is_counted = bool(walk.coverage.controls) and not explored_nothing(walk)
    # Below `min_coverage` the share is a cause of the outcome, and is named as that.
    if (
        is_counted
        and controls.is_under(SMALL_SHARE_PERCENT)
        and not controls.is_under(walk.config.min_coverage)
    ):
        gaps.append(controls.clause.removeprefix("it "))
    if walk.flows and not any(flow.outcome == "done" for flow in walk.flows):
        gaps.append(f"finished no flow, of {len(walk.flows):,} that it found")
    sentences = [f"It {listed(gaps)}."] if gaps else []
    if unused := walk.coverage.unused_excludes:
        sentences.append(
            f"No link matched the exclusion {listed([one_line(one, 60) for one in unused[:5]])}."
        )
    count, flags = held_writes(walk)
    if count:
        were, them = ("was", "it") if count == 1 else ("were", "them")
        sentences.append(f"{counted(count, 'write')} {were} held; {' '.join(flags)} lets {them} through.")
    return sentences
