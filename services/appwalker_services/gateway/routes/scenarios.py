"""Saved scenarios."""

from typing import Annotated

from fastapi import APIRouter, Query

from appwalker.api.replies import ScenarioPage, ScenarioRun
from appwalker.api.requests import NewScenario, RunOptions, ScenarioQuery
from appwalker.records.scenario import Scenario
from appwalker_services.gateway.access import Caller, Ops

router = APIRouter(prefix="/api/tests/app-scenarios", tags=["Scenarios"])


@router.post("", status_code=201)
def save_scenario(scenario: NewScenario, user: Caller, ops: Ops) -> Scenario:
    """It gets a new id, whatever id it brings."""
    return ops.scenarios.save(user, scenario)


@router.get("")
def list_scenarios(query: Annotated[ScenarioQuery, Query()], user: Caller, ops: Ops) -> ScenarioPage:
    return ops.scenarios.page(user, query)


@router.get("/{scenario_id}")
def get_scenario(scenario_id: str, user: Caller, ops: Ops) -> Scenario:
    return ops.scenarios.get(user, scenario_id)


@router.put("/{scenario_id}")
def replace_scenario(scenario_id: str, scenario: NewScenario, user: Caller, ops: Ops) -> Scenario:
    """No later walk overwrites a scenario that was changed."""
    return ops.scenarios.replace(user, scenario_id, scenario)


@router.delete("/{scenario_id}", status_code=204)
def delete_scenario(scenario_id: str, user: Caller, ops: Ops) -> None:
    ops.scenarios.delete(user, scenario_id)


@router.post("/{scenario_id}/run")
def run_scenario(scenario_id: str, user: Caller, ops: Ops, options: RunOptions | None = None) -> ScenarioRun:
    """Replay it in a fresh browser context, and answer with the outcome."""
    return ops.scenarios.run(user, scenario_id, options)
