"""`summary.md` for a pull request, and `diff.md`, the whole comparison."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from appwalker.records.diff import Diff
from appwalker.records.finding import Finding
from appwalker.records.walk import Walk
from appwalker.releases.formats.tree import Branch
from appwalker.releases.formats.wording import finding_groups, finding_line, headline, screens_line
from appwalker.text.markdown import bullets, code, table, text
from appwalker.views import outcome, reach
from appwalker.views.expectations import expectations_table

SUMMARY_ROWS = 15
"""For each list, so that the whole fits in a GitHub comment."""
SUMMARY_STEPS = 8
_DEEPEST = 10


def summary_of(walk: Walk | None, diff: Diff | None) -> str:
    blocks = []
    if diff:
        blocks += [*_opening(diff), text(" ".join(reach.remarks(walk))) if walk else ""]
        blocks += [*_findings(diff, SUMMARY_ROWS), *_settings(diff)]
    elif walk:
        standing = [finding for finding in walk.findings if not finding.dismissed]
        blocks += [f"## App Walker: {text(walk.app_name, 100)}", f"**{text(outcome.headline(walk), 1000)}**"]
        blocks += [_list(standing, SUMMARY_ROWS), bullets(text(one) for one in walk.coverage.notes[:5])]
    if walk and walk.missions:
        missions = (text(outcome.mission_line(one)) for one in walk.missions[:SUMMARY_ROWS])
        blocks += ["### Missions", bullets(missions)]
    if walk and walk.expectations:
        data = expectations_table(walk)
        rows = ([text(cell, 300) for cell in row] for row in data.rows[:SUMMARY_ROWS])
        blocks += ["### Expectations", table(data.columns, rows)]
    return _joined(blocks)


def markdown_of(diff: Diff, tree: Sequence[Branch]) -> str:
    return _joined([*_opening(diff), *_findings(diff, None), *_screens(diff, tree), *_settings(diff)])


def _joined(blocks: Sequence[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _opening(diff: Diff) -> Iterator[str]:
    yield f"## App Walker: {text(diff.app_name, 100)}"
    yield f"**{headline(diff)}** {screens_line(diff)}"
    yield bullets(text(line) for line in [*diff.reasons, *diff.notes][:SUMMARY_ROWS])


def _findings(diff: Diff, most: int | None) -> Iterator[str]:
    for name, group in finding_groups(diff).items():
        if group and most and name in ("Persistent", "Dismissed"):
            yield f"<details><summary>{name} ({len(group)})</summary>\n\n{_list(group, most)}\n\n</details>"
        elif group:
            yield f"### {name} ({len(group)})"
            yield _list(group, most, with_steps=name == "New")
    if diff.scenarios:
        yield "### Important scenarios"
        yield bullets(f"**{one.outcome}**: {text(one.title, 160)}" for one in diff.scenarios[:most])


def _list(findings: Sequence[Finding], most: int | None, *, with_steps: bool = False) -> str:
    lines = []
    for finding in findings[:most]:
        lines.append(f"- {finding_line(finding)} {text(getattr(finding, 'note', ''), 200)}".rstrip())
        contrast = finding.contrast if with_steps else []
        lines += [f"  - {name}: {text(words, 200 if most else 600)}" for name, words in contrast]
        steps = list(enumerate(finding.steps, 1))[-SUMMARY_STEPS if most else 0 :] if with_steps else []
        # Only a list that starts at 1 may interrupt a paragraph.
        lines += [""] * bool(steps) + [f"  {number}. {text(step, 120)}" for number, step in steps]
    if rest := len(findings) - len(findings[:most]):
        lines.append(f"- and {rest} more, in the report")
    return "\n".join(lines)


def _screens(diff: Diff, tree: Sequence[Branch]) -> Iterator[str]:
    children = defaultdict(list)
    for branch in tree:
        children[branch.parent].append(branch)
    changes = {screen.screen_id: screen.changes for screen in diff.states_changed}
    lines = []
    pending = [(root, 0) for root in reversed(children[None])]
    while pending:
        branch, depth = pending.pop()
        screen = branch.screen
        parts = [text(screen.name, 80), code(screen.route_template), *(f"**{one}**" for one in branch.marks)]
        parts += [text(change) for change in changes.get(screen.screen_id, ())]
        lines.append("  " * min(depth, _DEEPEST) + "- " + " ".join(parts))
        pending += [(child, depth + 1) for child in reversed(children[branch.number])]
    if lines:
        yield "### Screens"
        yield "\n".join(lines)


def _settings(diff: Diff) -> Iterator[str]:
    if diff.config_differences:
        yield "### Settings that differ"
        rows = (
            (code(one.setting), code(json.dumps(one.base), 200), code(json.dumps(one.new), 200))
            for one in diff.config_differences
        )
        yield table(("Setting", "Baseline", "This walk"), rows)
