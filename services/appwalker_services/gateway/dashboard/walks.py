"""The list of walks, the form that starts one, and a walk's graph."""

import json
from typing import Annotated

from fastapi import Query, Request, Response

from appwalker.api.requests import WalkQuery
from appwalker.records.ai_state import AiState
from appwalker.records.config import WalkConfig
from appwalker.views.graph import lay_out
from appwalker.views.screens import screens_of
from appwalker.views.tables import phases
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.pictures import WalkPictures
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Arguments, Fields, checked, page_router
from appwalker_services.gateway.dashboard.walk_form import new_walk
from appwalker_services.gateway.links import WALKS
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.operations.walks import controls_of
from appwalker_services.gateway.refusals import FAILURES, NoSuchRecord, Refusal, refusal_for
from appwalker_services.gateway.users import User

router = page_router()

_PAGE = 25
_SUGGESTED_FROM = 100


@router.get("/")
def show_walks(given: Arguments, user: Caller, ops: Ops) -> Response:
    query = checked(WalkQuery, {**given, "limit": _PAGE})
    recent = ops.walks.page(user, WalkQuery(limit=_SUGGESTED_FROM)).walks
    return render("walks", user, page=ops.walks.page(user, query), query=query, recent=recent)


@router.get("/new-walk")
def show_walk_form(user: Caller, ops: Ops, like: Annotated[str, Query(max_length=80)] = "") -> Response:
    """`like` names a walk whose settings fill the form."""
    fields: dict[str, object] = {}
    if like:
        walk = ops.walks.summary(user, like).walk
        settings = walk.config.model_dump(exclude_defaults=True)
        fields = {name: _as_typed(value) for name, value in settings.items()}
        if walk.config.missions:
            fields["missions"] = json.dumps(settings["missions"], indent=1, ensure_ascii=False)
        if "experiments" in settings:
            fields["experiments"] = ", ".join(walk.config.experiments)
        fields |= walk.config.model_dump(include={"goal", "spec"}, exclude_defaults=True)
        if ops.admission.has_model():
            fields["mode"] = walk.config.mode
        fields |= walk.model_dump(include={"app_url", "app_name", "project"}, exclude_none=True)
    return _walk_form(ops, user, fields, None)


@router.post("/new-walk")
def start_walk_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    try:
        walk = ops.walks.start(user, new_walk(fields))
    except FAILURES as error:
        return _walk_form(ops, user, {**fields, "login.password": ""}, refusal_for(error))
    return go_to(link("walks", walk.walk_id))


@router.get("/walks/{walk_id}")
def show_walk(walk_id: str, user: Caller, ops: Ops, state: str = "") -> Response:
    walk = ops.walks.get(user, walk_id)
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
    return go_to("/" if "from_list" in fields else link("walks", walk_id))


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


def _walk_form(ops: Operations, user: User, fields: dict[str, object], refusal: Refusal | None) -> Response:
    return render(
        "new_walk",
        user,
        refusal.status if refusal else 200,
        form={"typed": fields, "refusal": refusal},
        defaults=WalkConfig(),
        has_model=ops.admission.has_model(),
        testers=sorted({(tester.vm_name, tester.vm_name) for tester in ops.testers(user)}),
    )


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return str(value).lower().removesuffix(".0")
