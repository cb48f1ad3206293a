"""What each finding means for a CI run, whichever format tells it."""

from dataclasses import dataclass
from typing import Literal

from appwalker.records.diff import Diff
from appwalker.records.finding import Finding
from appwalker.records.walk import Walk
from appwalker.releases.signal import is_failing
from appwalker.views.outcome import may_fail

Standing = Literal["found", "new", "new check", "persistent", "not rechecked", "resolved", "dismissed"]


@dataclass(frozen=True)
class CiResult:
    finding: Finding
    standing: Standing
    """`found` where there is no baseline."""
    fails: bool


def results_of(walk: Walk, diff: Diff | None, fail_on: str | None = None) -> list[CiResult]:
    groups: list[tuple[Standing, list[Finding]]] = [("found", walk.findings)]
    if diff:
        groups = [
            ("new", [*diff.findings_new]),
            ("new check", [*diff.findings_of_new_checks]),
            ("persistent", [*diff.findings_persistent]),
            ("not rechecked", [*diff.findings_not_rechecked]),
            ("resolved", [*diff.findings_resolved]),
            ("dismissed", [*diff.findings_dismissed]),
        ]
    results = []
    for name, findings in groups:
        for finding in findings:
            standing = "dismissed" if finding.dismissed and name not in ("resolved", "new") else name
            is_serious = is_failing(finding.severity, fail_on or walk.config.fail_on)
            fails = is_serious and may_fail(finding, walk.config) and standing in ("found", "new")
            results.append(CiResult(finding, standing, fails))
    return results


def account_of(finding: Finding) -> str:
    """In plain text."""
    steps = [f"{number}. {step}" for number, step in enumerate(finding.steps, 1)]
    contrast = [f"{name}: {words}" for name, words in finding.contrast]
    details = finding.evidence.details[:20]
    return "\n".join([finding.message, f"Page: {finding.url}", *contrast, *steps, *details])
