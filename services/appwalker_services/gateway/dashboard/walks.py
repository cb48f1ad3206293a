"""The list of walks, and a walk's graph."""

from fastapi import Request, Response

from appwalker.api.requests import MAX_PAGE, WalkQuery
from appwalker.records.ai_state import AiState
from appwalker.releases.diffing import diff_of
from appwalker.releases.journal import app_names
from appwalker.views.graph import lay_out
from appwalker.views.outcome import judged_by
from appwalker.views.screens import screens_of
from appwalker.views.tables import phases
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.pictures import WalkPictures
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Arguments, Fields, checked, page_router, spelt_as
from appwalker_services.gateway.links import WALKS
from appwalker_services.gateway.operations.walks import controls_of
from appwalker_services.gateway.refusals import NoSuchRecord

router = page_router()

_PAGE = 25
_FILTERS = ("app_name", "project", "status", "offset")


@router.get("/")
def show_walks(given: Arguments, user: Caller, ops: Ops) -> Response:
    recent = ops.walks.newest(user, MAX_PAGE)
    if typed := given.get("app_name"):
        known = [*(one.app_name for one in recent), *app_names(ops.client.archive.store, user.id)]
        given["app_name"] = spelt_as(typed, known)
    if typed := given.get("project"):
        given["project"] = spelt_as(typed, (one.project for one in recent))
    query = checked(WalkQuery, {**given, "limit": _PAGE})
    return render("walks", user, page=ops.walks.page(user, query), query=query, recent=recent)


@router.get("/walks/{walk_id}")
def show_walk(walk_id: str, user: Caller, ops: Ops, state: str = "") -> Response:
    walk = ops.walks.get(user, walk_id)
    if walk.diff and (baseline := ops.releases.started_with(walk)):
        walk = judged_by(walk, diff_of(baseline, walk))  # with the verdicts as they are now
    screens = screens_of(walk)
    places = {visit.state.state_id: (screen, visit) for screen in screens for visit in screen.visits}
    if state and state not in places and walk.status != "running":
        raise NoSuchRecord("state", state)
    screen, visit = places.get(state, (None, None))
    return render(
        "walk",
        user,
        walk=walk,
        progress=ops.walks.progress(user, walk_id) if walk.status == "running" else None,
        graph=lay_out(screens),
        places=places,
        screen=screen,
        visit=visit,
        pictures=WalkPictures(ops, user, walk),
        controls=controls_of(walk, state),
        ai_state=AiState.of(walk),
        model_notes=[note for note in walk.coverage.notes if "mechanically" in note][:2],
        phases=phases(walk),
        state_link=lambda one: link("walks", walk_id, state=one.state_id),
    )


@router.get("/walks/{walk_id}/model")
def show_model(walk_id: str, user: Caller, ops: Ops) -> Response:
    walk = ops.walks.get(user, walk_id)
    return render("walk_model", user, walk=walk, state=AiState.of(walk))


@router.get("/walks/{walk_id}/expectations")
def show_expectations(walk_id: str, user: Caller, ops: Ops) -> Response:
    return render("walk_expectations", user, walk=ops.walks.get(user, walk_id))


@router.get("/walks/{walk_id}/missions")
def show_missions(walk_id: str, user: Caller, ops: Ops) -> Response:
    walk = ops.walks.get(user, walk_id)
    return render("walk_missions", user, walk=walk, pictures=WalkPictures(ops, user, walk))


@router.post("/walks/{walk_id}/stop")
def stop_walk_from_form(walk_id: str, fields: Fields, user: Caller, ops: Ops) -> Response:
    ops.walks.stop(user, walk_id)
    filters = {name: fields.get(name) for name in _FILTERS}
    return go_to(link(**filters) if "from_list" in fields else link("walks", walk_id))


@router.get(f"{WALKS}/{{walk_id}}/walk.json")
@router.get(f"{WALKS}/{{walk_id}}/report.md")
@router.get(f"{WALKS}/{{walk_id}}/graph.mmd")
@router.get(f"{WALKS}/{{walk_id}}/scenarios/{{name}}")
@router.get(f"{WALKS}/{{walk_id}}/screenshots/{{name}}")
@router.get(f"{WALKS}/{{walk_id}}/traces/{{name}}")
def follow_report_link(walk_id: str, request: Request, user: Caller, ops: Ops) -> Response:
    """A report links to the files that lie beside it in a folder."""
    ops.walks.summary(user, walk_id)
    path = request.url.path.removeprefix(f"{WALKS}/{walk_id}/")
    return go_to(WALKS + link(walk_id, "files", *path.split("/")))


@router.get("/testers")
def show_testers(user: Caller, ops: Ops) -> Response:
    return render("testers", user, testers=ops.testers(user))
