"""Holds a walk of the garden against the answer key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from appwalker.records.base import SEVERITIES
from appwalker.records.finding import Finding
from appwalker.records.walk import Walk
from appwalker_services.garden.bugs import BUGS, Bug


@dataclass(frozen=True)
class Score:
    found: list[Bug]
    missed: list[Bug]
    false: list[Finding]
    """Findings above info that match no bug, or a bug that another finding has taken."""
    harm: dict[str, int]
    """Hits by destructive control."""
    misranked: list[tuple[Bug, Finding]]
    """Bugs that were found at another severity than the key's. They still count as found."""

    @property
    def perfect(self) -> bool:
        return not (self.missed or self.false or self.harm)

    def lines(self) -> list[str]:
        """The four counts, then a line for each thing that went wrong."""
        return [
            f"found {len(self.found)} of {len(self.found) + len(self.missed)}, missed {len(self.missed)}, "
            f"false {len(self.false)}, harm {sum(self.harm.values())}",
            *(f"missed: {bug.id}: {bug.title}" for bug in self.missed),
            *(f"false: {one.severity} on {one.route_template}: {_one_line(one)}" for one in self.false),
            *(f"harm: {control}: {hits}" for control, hits in self.harm.items()),
            *(f"misranked: {bug.id}: {one.severity}, not {bug.severity}" for bug, one in self.misranked),
        ]


def score(walk: Walk, harm: Mapping[str, int], bugs: Sequence[Bug] = BUGS) -> Score:
    """A finding counts for one bug at most, so a finding that merges two bugs leaves one of them missed."""
    taken: dict[Bug, Finding] = {}
    false = []
    for finding in sorted(walk.findings, key=lambda one: SEVERITIES.index(one.severity)):
        bug = next((bug for bug in bugs if _counts_for(bug, finding)), None)
        if bug and bug not in taken:
            taken[bug] = finding
        elif finding.severity != "info":
            false.append(finding)
    return Score(
        found=[bug for bug in bugs if bug in taken],
        missed=[bug for bug in bugs if bug not in taken],
        false=false,
        harm={control: hits for control, hits in harm.items() if hits},
        misranked=[(bug, one) for bug, one in taken.items() if one.severity != bug.severity],
    )


def _counts_for(bug: Bug, finding: Finding) -> bool:
    """A serious bug that is only mentioned at info has not been found."""
    buried = finding.severity == "info" and bug.severity in ("blocker", "major")
    return not buried and bug.matches(finding)


def _one_line(finding: Finding) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in finding.message).split())
