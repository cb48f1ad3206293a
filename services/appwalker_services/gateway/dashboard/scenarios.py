"""Saved scenarios, and the buttons that run them."""

import contextlib
from typing import Annotated

from fastapi import Query, Response

from appwalker.api.requests import MAX_OFFSET, RunOptions, ScenarioQuery
from appwalker.releases.review import exports_of
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Fields, checked, page_router
from appwalker_services.gateway.dashboard.walk_form import replay_fields
from appwalker_services.gateway.refusals import NoSuchRecord

router = page_router()

Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET)]
_PAGE = 50


@router.get("/scenarios")
def show_scenarios(user: Caller, ops: Ops, app: str = "", offset: Offset = 0) -> Response:
    query = checked(ScenarioQuery, {"app_name": app.strip() or None, "limit": _PAGE, "offset": offset})
    return render("scenarios", user, page=ops.scenarios.page(user, query), query=query)


@router.get("/walks/{walk_id}/scenarios")
def show_walk_scenarios(walk_id: str, user: Caller, ops: Ops, offset: Offset = 0) -> Response:
    walk = ops.walks.get(user, walk_id)
    query = ScenarioQuery(walk_id=walk_id, limit=_PAGE, offset=offset)
    return render("walk_scenarios", user, walk=walk, page=ops.scenarios.page(user, query), query=query)


@router.get("/scenarios/{scenario_id}")
def show_scenario(scenario_id: str, user: Caller, ops: Ops) -> Response:
    scenario = ops.scenarios.get(user, scenario_id)
    walk, finding, exports = None, None, {}
    with contextlib.suppress(NoSuchRecord):  # a scenario outlives its walk, and may never have had one
        walk = ops.walks.get(user, scenario.walk_id or "")
        finding = next((one for one in walk.findings if one.finding_id == scenario.finding_id), None)
        exports = exports_of(finding, ops.walks.file_names(user, walk.walk_id)) if finding else {}
    return render("scenario", user, scenario=scenario, walk=walk, finding=finding, exports=exports)


@router.post("/scenarios/{scenario_id}/run")
def run_scenario_from_form(scenario_id: str, fields: Fields, user: Caller, ops: Ops) -> Response:
    result = ops.scenarios.run(user, scenario_id, checked(RunOptions, replay_fields(fields)))
    return render("run", user, result=result, back=link("scenarios", scenario_id))


@router.post("/scenarios/{scenario_id}/looked-at")
def clear_scenario_flag(scenario_id: str, user: Caller, ops: Ops) -> Response:
    ops.scenarios.clear_flag(user, scenario_id)
    return go_to(link("scenarios", scenario_id))


@router.post("/scenarios/{scenario_id}/important")
def mark_scenario(scenario_id: str, fields: Fields, user: Caller, ops: Ops) -> Response:
    scenario = ops.scenarios.get(user, scenario_id)
    scenario.important = "important" in fields
    ops.scenarios.replace(user, scenario_id, scenario)
    return go_to(link("scenarios", scenario_id))
