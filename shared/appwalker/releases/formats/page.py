"""`diff.html`, the recursive report: one file that loads nothing and runs no script."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from appwalker.records.base import Box
from appwalker.records.diff import Diff, Screen
from appwalker.records.finding import Finding
from appwalker.releases.formats import wording
from appwalker.releases.formats.tree import Branch
from appwalker.releases.formats.visual import visual_diff
from appwalker.views import screens as drawn
from appwalker.views.environment import ShownPicture, csp_hash, environment, static
from appwalker.views.graph import lay_out
from appwalker.views.marking import redraw

Reader = Callable[[str], bytes | None]
"""Gives a file of a walk's folder."""

PICTURE_PIXELS = 350_000
MOST_PICTURED = 40
"""Of each kind: changed screens, added, removed, and new findings."""


@dataclass(frozen=True)
class _Figure:
    caption: str
    picture: ShownPicture


def page_of(diff: Diff, tree: Sequence[Branch], read_base: Reader, read_new: Reader) -> str:
    style = static("base.css", "verdict.css", "findings.css", "graph.css", "diff.css")
    nodes = [
        drawn.ShownScreen(one.number, one.screen.name, one.screen.route_template, one.parent) for one in tree
    ]
    figures: dict[str, list[_Figure]] = {}
    for change in diff.states_changed[:MOST_PICTURED]:
        figures[change.screen_id] = _side_by_side(_shot(change.before, read_base), _shot(change, read_new))
    for screens, read, caption in (
        (diff.states_added, read_new, "Now"),
        (diff.states_removed, read_base, "Before"),
    ):
        figures |= {one.screen_id: _figures(caption, _shot(one, read)) for one in screens[:MOST_PICTURED]}
    template = environment("appwalker.releases.formats").get_template("diff.html")
    return template.render(
        diff=diff,
        wording=wording,
        tree=tree,
        graph=lay_out(nodes),
        figures=figures,
        evidence={one.finding_id: _evidence(one, read_new) for one in diff.findings_new[:MOST_PICTURED]},
        as_json=json.dumps,
        style=style,
        policy=f"default-src 'none'; img-src data:; style-src {csp_hash(style)}; base-uri 'none'",
    )


def _shot(screen: Screen, read: Reader) -> bytes | None:
    return read(screen.screenshot) if screen.screenshot else None


def _side_by_side(before: bytes | None, after: bytes | None) -> list[_Figure]:
    figures = _figures("Before", before) + _figures("Now", after)
    if before and after and (visual := visual_diff(before, after)):
        masked = " Grey parts change by themselves, and are left out." if visual.masked else ""
        figures += _figures(f"{visual.changed:.1%} differs.{masked}", visual.picture)
    return figures


def _evidence(finding: Finding, read: Reader) -> list[_Figure]:
    shots = {"Before the last step": finding.evidence.before, "After it": finding.evidence.after}
    return [
        one for words, shot in shots.items() if shot for one in _figures(words, read(shot.key), shot.mark)
    ]


def _figures(caption: str, screenshot: bytes | None, mark: Box | None = None) -> list[_Figure]:
    """One, or none where the screenshot is missing."""
    jpeg = redraw(screenshot, mark, PICTURE_PIXELS) if screenshot else None
    if jpeg is None:
        return []
    uri = "data:image/jpeg;base64," + base64.b64encode(jpeg.data).decode()
    return [_Figure(caption, ShownPicture(uri, jpeg.width, jpeg.height))]
