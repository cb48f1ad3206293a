"""The report's tables: what the walk wrote, held back and left out."""

from collections import defaultdict

from appwalker.records.base import SEVERITIES
from appwalker.records.walk import Fate, Walk
from appwalker.text.formatting import titled
from appwalker.views.tables import Code, Flag, Table
from appwalker.web.urls import short_url

__all__ = ["Code", "Flag", "Table", "flows", "gaps", "held_back", "writes"]

MAX_GAP_ROWS = 300
"""Writes and what was held back are never cut short."""
NAMED_PAGES = 3

_FATES: dict[Fate, str] = {
    "over_budget": "Controls that a limit cut off",
    "unreachable": "Controls that could not be reached",
    "leashed": "Controls that the leash held",
    "sampled_out": "Controls left out as repeats of ones that were tried",
}


def flows(walk: Walk) -> Table:
    rows: list[tuple[str, ...]] = [
        (titled(flow.kind), flow.name, Code(flow.route_template), titled(flow.outcome), flow.reason)
        for flow in walk.flows
    ]
    return Table("Flows", ("Kind", "Flow", "Route", "Outcome", "Why"), rows, MAX_GAP_ROWS)


def writes(walk: Walk) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            Code(f"{write.method} {short_url(write.url, walk.app_url)}"),
            write.target_label or "",
            str(write.status or "none"),
            f"{write.count}, maybe repeated" if write.maybe_repeated else str(write.count),
        )
        for write in walk.writes
    ]
    return Table("Requests", ("Request", "Control", "Answer", "Times"), rows)


def held_back(walk: Walk) -> Table:
    pages: dict[tuple[str, str, str, str, str | None], dict[str, None]] = defaultdict(dict)
    for held in walk.coverage.held_back:
        key = held.kind, held.what, held.target_label or "", held.reason, held.flag
        pages[key][short_url(held.url, walk.app_url)] = None
    rows: list[tuple[str, ...]] = [
        (
            Code(" ".join(short_url(word, walk.app_url) for word in what.split()))
            if kind == "request"
            else f"{titled(kind)} “{what}”",
            label,
            Code(_some(list(urls))),
            reason,
            Flag(flag) if flag else "No flag allows it",
        )
        for (kind, what, label, reason, flag), urls in pages.items()
    ]
    return Table("Controls, requests and dialogs", ("What", "Sent by", "Where", "Why", "Allow it with"), rows)


def gaps(walk: Walk) -> list[Table]:
    """The tables of what was not covered that have a row."""
    every = [_unproven(walk), _routes(walk), *(_controls(walk, fate) for fate in _FATES), _scripts(walk)]
    return [table for table in every if table.rows]


def _some(urls: list[str]) -> str:
    rest = len(urls) - NAMED_PAGES
    return ", ".join(urls[:NAMED_PAGES]) + (f" and {rest} more" if rest > 0 else "")


def _unproven(walk: Walk) -> Table:
    rows: list[tuple[str, ...]] = [
        (titled(one.severity), one.message, Code(short_url(one.url, walk.app_url)), one.reason)
        for one in sorted(walk.coverage.unproven, key=lambda one: SEVERITIES.index(one.severity))
    ]
    columns = ("Would be", "Seen once", "Where", "Why it is unproven")
    return Table("Unproven candidates", columns, rows, MAX_GAP_ROWS, urgent=True)


def _routes(walk: Walk) -> Table:
    rows: list[tuple[str, ...]] = [
        (Code(route.route_template), Code(short_url(route.url, walk.app_url)))
        for route in walk.coverage.routes
        if not route.visited
    ]
    return Table("Routes that were linked to but not visited", ("Route", "Example"), rows, MAX_GAP_ROWS)


def _controls(walk: Walk, fate: Fate) -> Table:
    rows: list[tuple[str, ...]] = [
        (control.label or Code(control.selector), Code(control.route_template), control.reason)
        for control in walk.coverage.untried
        if control.fate == fate
    ]
    title = _FATES[fate] + ", or as dead ends" * (fate == "sampled_out" and walk.config.mode == "ai")
    return Table(title, ("Control", "Route", "Why"), rows, MAX_GAP_ROWS)


def _scripts(walk: Walk) -> Table:
    rows: list[tuple[str, ...]] = [
        (Code(short_url(script.url, walk.app_url)), f"{script.functions_run:,} of {script.functions:,}")
        for script in sorted(walk.coverage.scripts, key=lambda one: one.functions_run - one.functions)
        if script.functions_run < script.functions
    ]
    return Table("Scripts with functions that never ran", ("Script", "Functions run"), rows, MAX_GAP_ROWS)
