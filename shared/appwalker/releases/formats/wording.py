"""A diff in words."""

from collections.abc import Sequence

from appwalker.records.diff import Diff, DiffFinding, Screen
from appwalker.records.finding import Finding
from appwalker.text.formatting import counted, listed
from appwalker.text.markdown import code, text

MESSAGE_CHARS = 200


def finding_groups(diff: Diff) -> dict[str, list[DiffFinding]]:
    return {
        "New": diff.findings_new,
        "From new checks": diff.findings_of_new_checks,
        "Resolved": diff.findings_resolved,
        "Not rechecked": diff.findings_not_rechecked,
        "Persistent": diff.findings_persistent,
        "Dismissed": diff.findings_dismissed,
    }


def headline(diff: Diff) -> str:
    counts = [f"{len(group)} {name.lower()}" for name, group in finding_groups(diff).items() if group]
    new = counted(len(diff.findings_new), "new finding") if diff.findings_new else "no new finding"
    return f"{diff.signal.capitalize()}: {', '.join([new, *counts[bool(diff.findings_new) :]])}."


def screen_groups(diff: Diff) -> dict[str, Sequence[Screen]]:
    return {
        "added": diff.states_added,
        "removed": diff.states_removed,
        "changed": diff.states_changed,
        "not reached": diff.states_not_reached,
    }


def screens_line(diff: Diff) -> str:
    counts = [f"{len(group)} {name}" for name, group in screen_groups(diff).items() if group]
    return f"Screens: {listed(counts)}." if counts else "No screen changed."


def finding_line(finding: Finding) -> str:
    """In Markdown."""
    control = f", “{text(finding.target_label, 60)}”" if finding.target_label else ""
    back = " **(regression)**" if finding.regression else ""
    where = f"on {code(finding.route_template, 120)}{control}"
    return f"**{finding.severity}**{back}: {text(finding.message, MESSAGE_CHARS)} ({where})"
