"""Walks, their parts and their files."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from appwalker.api import replies
from appwalker.api.requests import NewFinding, NewState, NewTransition, NewWalk, Paging, WalkQuery
from appwalker.records.base import Severity
from appwalker.records.finding import Finding
from appwalker.records.walk import State, Transition
from appwalker_services.gateway.access import BaseUrl, Caller, Ops
from appwalker_services.gateway.dashboard.rendering import render
from appwalker_services.gateway.links import WALKS, shown
from appwalker_services.gateway.paging import cut
from appwalker_services.gateway.refusals import NoSuchRecord

router = APIRouter(prefix=WALKS, tags=["Walks"])

_PICTURE: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}, "image/png": {}}}}
_MOST_PARTS = 10_000
_ZIP = "application/zip"


class _Parts(Paging):
    limit: int = Field(default=_MOST_PARTS, ge=1, le=_MOST_PARTS)


class _Findings(_Parts):
    severity: Severity | None = None
    category: str | None = None


@router.post("", status_code=201)
def start_walk(request: NewWalk, user: Caller, ops: Ops, base_url: BaseUrl) -> replies.ShownWalk:
    """Answers at once, while the walk runs on."""
    return shown(ops.walks.start(user, request), base_url)


@router.get("")
def list_walks(query: Annotated[WalkQuery, Query()], user: Caller, ops: Ops) -> replies.WalkPage:
    """The newest first."""
    return ops.walks.page(user, query)


@router.get("/{walk_id}")
def get_walk(
    walk_id: str,
    user: Caller,
    ops: Ops,
    base_url: BaseUrl,
    include_states: bool = True,
    include_transitions: bool = True,
    include_findings: bool = True,
) -> replies.ShownWalk:
    """A running walk comes with its graph and its proven findings so far."""
    wanted = {"states": include_states, "transitions": include_transitions, "findings": include_findings}
    emptied: dict[str, list[object]] = {name: [] for name, is_wanted in wanted.items() if not is_wanted}
    return shown(ops.walks.get(user, walk_id).model_copy(update=emptied), base_url)


@router.post("/{walk_id}/stop")
def stop_walk(walk_id: str, user: Caller, ops: Ops) -> replies.Stopped:
    """The walk keeps what it has found."""
    return ops.walks.stop(user, walk_id)


@router.post("/{walk_id}/finish")
def finish_walk(walk_id: str, user: Caller, ops: Ops, base_url: BaseUrl) -> replies.ShownWalk:
    """End an outside explorer's walk, which then gets its scenarios and report."""
    return shown(ops.walks.finish(user, walk_id), base_url)


@router.get("/{walk_id}/states")
def list_states(walk_id: str, query: Annotated[_Parts, Query()], user: Caller, ops: Ops) -> replies.StatePage:
    states, counts = cut(ops.walks.get(user, walk_id).states, query)
    return replies.StatePage(states=states, **counts)


@router.post("/{walk_id}/states", status_code=201)
def add_state(walk_id: str, state: NewState, user: Caller, ops: Ops) -> State:
    return ops.outside.add_state(user, walk_id, state)


@router.get("/{walk_id}/states/{state_id}")
def get_state(walk_id: str, state_id: str, user: Caller, ops: Ops) -> replies.ShownState:
    """With its controls, and what became of each."""
    return ops.walks.state(user, walk_id, state_id)


@router.get("/{walk_id}/states/{state_id}/screenshot", response_class=Response, responses=_PICTURE)
def get_screenshot(walk_id: str, state_id: str, user: Caller, ops: Ops) -> Response:
    return _inert(ops.walks.screenshot(user, walk_id, state_id))


@router.get("/{walk_id}/transitions")
def list_transitions(
    walk_id: str, query: Annotated[_Parts, Query()], user: Caller, ops: Ops
) -> replies.TransitionPage:
    transitions, counts = cut(ops.walks.get(user, walk_id).transitions, query)
    return replies.TransitionPage(transitions=transitions, **counts)


@router.post("/{walk_id}/transitions", status_code=201)
def add_transition(walk_id: str, transition: NewTransition, user: Caller, ops: Ops) -> Transition:
    return ops.outside.add_transition(user, walk_id, transition)


@router.get("/{walk_id}/findings")
def list_findings(
    walk_id: str, query: Annotated[_Findings, Query()], user: Caller, ops: Ops
) -> replies.FindingPage:
    """The worst first."""
    wanted = [
        one
        for one in ops.walks.get(user, walk_id).findings
        if query.severity in (None, one.severity) and query.category in (None, one.category)
    ]
    findings, counts = cut(wanted, query)
    return replies.FindingPage(findings=findings, **counts)


@router.post("/{walk_id}/findings", status_code=201)
def add_finding(walk_id: str, finding: NewFinding, user: Caller, ops: Ops) -> Finding:
    """One with a known `dedup_key` is answered with the finding that the walk has."""
    return ops.outside.add_finding(user, walk_id, finding)


@router.get(
    "/{walk_id}/report.html",
    response_class=Response,
    responses={
        200: {"content": {"text/html": {}}},
        202: {"content": {"text/html": {}}, "description": "The walk is running; the page reloads itself."},
    },
)
def get_report(walk_id: str, user: Caller, ops: Ops, download: bool = False) -> Response:
    """With today's verdicts and notes. It holds its pictures, scenarios and tests."""
    walk = ops.walks.summary(user, walk_id).walk
    links = {} if download else {"Download": "report.html?download=true", "Zip": "walk.zip"}
    try:
        report = ops.walks.report(user, walk_id, links)
    except NoSuchRecord:
        return render("no_report", user, 202 if walk.status == "running" else 200, walk=walk)
    return HTMLResponse(report, headers=_saved_as("report.html") if download else None)


@router.get("/{walk_id}/walk.zip", response_class=Response, responses={200: {"content": {_ZIP: {}}}})
def get_zip(walk_id: str, user: Caller, ops: Ops) -> Response:
    """The walk's reports, screenshots, traces and tests, as `--out` writes them."""
    return Response(ops.walks.zipped(user, walk_id), headers=_saved_as("walk.zip"), media_type=_ZIP)


@router.get("/{walk_id}/files")
def list_files(walk_id: str, user: Caller, ops: Ops) -> list[str]:
    """Reports, screenshots and exported tests, by their paths."""
    return ops.walks.file_names(user, walk_id)


@router.get(
    "/{walk_id}/files/{path:path}", response_class=Response, responses={200: {"content": {"*/*": {}}}}
)
def get_file(walk_id: str, path: str, user: Caller, ops: Ops) -> Response:
    return _inert(ops.walks.file(user, walk_id, path))


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _inert(data: bytes) -> Response:
    """A picture, or else plain text: nothing that a browser would run."""
    signatures = {b"\xff\xd8\xff": "image/jpeg", b"\x89PNG": "image/png", b"PK\x03\x04": _ZIP}
    kind = next((kind for start, kind in signatures.items() if data.startswith(start)), "text/plain")
    return Response(data, media_type=kind)
