"""Writes the walk's record, all but its findings."""

from datetime import UTC, datetime

from appwalker.records.app_map import AppMap
from appwalker.records.exploration import Fatal
from appwalker.records.job import WalkJob
from appwalker.records.walk import Coverage, EndReason, RouteCoverage, Totals
from appwalker.runtime.messages import Conclude, Drained
from appwalker.storage.archive import blank_walk
from appwalker_services.frontier.graph.states import FinalGraph
from appwalker_services.frontier.planning.coverage import MAX_LISTED
from appwalker_services.frontier.planning.explorer import Explorer
from appwalker_services.frontier.tallies import Tallies

_STUCK = (
    "The walk never got past the login page. Give --username and --password, or a saved login with --session."
)
_UNPROVEN = "Nothing shows that the login took: the app looks the same without it."


def conclude(job: WalkJob, drained: Drained, explorer: Explorer, tallies: Tallies, actions: int) -> Conclude:
    graph = explorer.graph.final()
    walk = blank_walk(job, drained.started_at)
    is_stopped = drained.halted == "stopped"
    failure = None if is_stopped else _failure(job, explorer, drained, tallies.entry_note)
    fatal = drained.fatal or tallies.fatal or failure
    walk.status = "error" if fatal else "stopped" if is_stopped else "completed"
    walk.end_reason = fatal.reason if fatal else drained.halted or _limit_met(explorer)
    walk.error = fatal.message if fatal else None
    walk.finished_at = datetime.now(UTC)
    walk.logged_in, walk.login_steps = tallies.logged_in, tallies.login_steps
    walk.got_in_by = tallies.got_in_by
    walk.states, walk.transitions, walk.writes = graph.states, graph.transitions, tallies.writes()
    walk.left_behind, walk.cleaned_up = tallies.left_behind.records(), tallies.left_behind.removed
    walk.totals = Totals(states=len(graph.states), transitions=len(graph.transitions), actions=actions)
    walk.flows = explorer.flows.final(graph.routes)
    walk.map = None if job.config.expectations_only else map_of(explorer, graph)
    walk.coverage = _coverage(graph, explorer, tallies)
    walk.coverage.unused_excludes = [] if fatal else _unused_excludes(job, explorer, walk.coverage)
    walk.login_unproven = not tallies.logged_in if tallies.used_login else None
    walk.coverage.notes[:0] = [
        *job.notes,
        *filter(None, [tallies.entry_note]),
        *[_UNPROVEN] * bool(walk.login_unproven),
    ]
    walk.testers = dict(sorted(tallies.testers.items()))
    walk.vm_name = walk.vm_name or next(iter(tallies.testers), None)
    walk.seconds_by_phase = {phase: round(seconds, 2) for phase, seconds in sorted(tallies.seconds.items())}
    return Conclude(walk=walk, routes=graph.routes, states=graph.ids)


def map_of(explorer: Explorer, graph: FinalGraph) -> AppMap:
    screens, left_out = explorer.map_notes.final(graph)
    return AppMap(screens=screens, flows=explorer.flows.known(), screens_left_out=left_out)


def _failure(job: WalkJob, explorer: Explorer, drained: Drained, entry_note: str) -> Fatal | None:
    start = explorer.start
    if drained.halted and drained.halted not in ("time_limit", "internal_error"):
        message = f"A tester ended the walk ({drained.halted}), and was lost before it said more."
        return Fatal(reason=drained.halted, message=message)
    if start is None:
        return Fatal(reason="unreachable", message=f"{job.app_url} did not open within the time limit.")
    if start.result != "done":
        return Fatal(reason="unreachable", message=f"{job.app_url} was not opened: {start.reason}.")
    if not explorer.graph.states and not start.failed:
        return Fatal(reason="unreachable", message=f"{job.app_url} shows no web page to explore.")
    if explorer.stuck_at_login and not job.config.expectations_only:
        return Fatal(reason="login_failed", message=f"{_STUCK} {entry_note}".strip())
    return None


def _unused_excludes(job: WalkJob, explorer: Explorer, coverage: Coverage) -> list[str]:
    scope = explorer.planner.links.scope
    for held in (one for one in coverage.held_back if one.kind == "request"):
        scope.excludes(held.what.partition(" ")[2].partition(" ")[0])
    return [
        one for one in job.config.exclude if one not in scope.matched and not job.config.expectations_only
    ]


def _limit_met(explorer: Explorer) -> EndReason:
    if explorer.agenda.over_budget:
        return "max_actions"
    return next((one for one in ("max_states", "max_depth") if one in explorer.limits_met), "exhausted")


def _coverage(graph: FinalGraph, explorer: Explorer, tallies: Tallies) -> Coverage:
    routes, links = explorer.routes, explorer.planner.links
    visited = {state.route_template: state.url for state in reversed(graph.states)}
    paths = {routes.path(url) for url in (*graph.routes, *explorer.opened)}
    opened = [RouteCoverage(route_template=one, url=visited[one], visited=True) for one in sorted(visited)]
    coverage = Coverage(
        controls=explorer.coverage.counts(),
        untried=explorer.coverage.untried(graph.ids, graph.routes),
        routes=opened + links.unvisited(paths),
        scripts=tallies.scripts(),
        held_back=[*tallies.held(), *links.held.values()],
        notes=tallies.notes(),
    )
    if len(coverage.untried) == MAX_LISTED:
        coverage.notes.append(
            f"The list of untried controls is cut off at {MAX_LISTED}; the counts are whole."
        )
    return coverage
