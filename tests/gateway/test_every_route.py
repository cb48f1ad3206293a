"""Goes over whatever routes the app has, so that a new one cannot forget who is asking."""

import contextlib
import os
import re
from datetime import UTC, datetime, timedelta
from typing import get_args
from unittest import SkipTest

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from appwalker.records.checkpoint import Checkpoint, CheckpointContext
from appwalker.storage.checkpoints import checkpoint_id
from appwalker_services.gateway.app import API_ROUTERS, OTHER_ROUTERS
from tests.gateway.conftest import NOWHERE

APP = f"http://{NOWHERE}/"
SECRET = "ada-only"
"""In each of her records."""
OPEN = {"/healthz", "/readyz", "/sign-in", "/sign-out", "/docs", "/openapi.json"}
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 4))
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
BODIES = {
    "add_state": {"url": APP},
    "add_transition": {"from_state_id": "home", "to_state_id": "home"},
    "add_finding": {"category": "typo", "severity": "minor", "message": "Oops"},
    "replace_scenario": {"steps": [{"action_type": "open_url", "value": APP}]},
    "submit_checkpoint": {"verdict": "pass"},
    "judge_finding": {"verdict": "real"},
}
"""For routes that would otherwise refuse the body before they look for the record."""
ROUTES = [
    pytest.param(route, method, id=f"{method} {route.path}")
    for router in API_ROUTERS + OTHER_ROUTERS
    for route in router.routes
    for method in route.methods
    if route.path not in OPEN and not route.path.startswith("/static/")
]


@pytest.fixture(scope="module")
def adas(operations_only):
    """One of her records for each kind of path parameter. A route with a new kind fails until it is here."""
    ada, walks = operations_only.caller("ada"), "/api/tests/app-walks"
    walk_id = ada.post(walks, json={"app_url": APP, "app_name": "shop", "explorer": "outside"}).json()[
        "walk_id"
    ]
    ada.post(f"{walks}/{walk_id}/states", json={"url": APP, "state_id": "home", "title": SECRET})
    bug = {"category": "crash", "severity": "blocker", "message": SECRET, "state_id": "home"}
    ada.post(f"{walks}/{walk_id}/findings", json=bug)
    ada.post(f"{walks}/{walk_id}/finish")
    [finding] = operations_only.operations.client.wait(walk_id).findings
    ada.post("/api/tests/app-baselines", json={"walk_id": walk_id}).raise_for_status()
    return {
        "walk_id": walk_id,
        "state_id": "home",
        "path": "walk.json",
        "app_name": "shop",
        "name": "diff.json",
        "check": "crash",
        "base": walk_id,
        "new": walk_id,
        "finding_id": finding.finding_id,
        "cause_key": finding.cause_key,
        "scenario_id": finding.scenario_id,
        "checkpoint_id": checkpoint_of(operations_only, walk_id),
    }


def checkpoint_of(gateway, walk_id):
    now = datetime.now(UTC)
    checkpoint = Checkpoint(
        checkpoint_id=checkpoint_id(walk_id, 1),
        walk_id=walk_id,
        owner="ada",
        kind="mine",
        prompt=SECRET,
        context=CheckpointContext(scenario_steps=[]),
        created_at=now,
        expires_at=now + timedelta(days=1),
    )
    gateway.operations.client.checkpoints.ask(checkpoint, b"picture")
    return checkpoint.checkpoint_id


def ask(caller, route, method, names):
    """The route, with one of `names` wherever its path, query or body has a place for it."""
    path = route.path.replace(":path", "").format(**names)
    fields = route.body_field.field_info.annotation if route.body_field else None
    model = next((one for one in (fields, *get_args(fields)) if hasattr(one, "model_fields")), None)
    body = model and {name: names[name] for name in model.model_fields.keys() & names.keys() - {"path"}}
    return caller.request(
        method, path, params=names | {"file": names["path"]}, json=BODIES.get(route.name, body)
    )


def stored(gateway):
    store = gateway.operations.client.archive.store
    return {key: store.get(key) for key in store.keys("")}


def test_the_app_has_no_route_that_these_tests_miss(operations_only):
    documented = operations_only.stranger().get("/openapi.json").json()["paths"]
    assert documented.keys() <= {param.values[0].path.replace(":path", "") for param in ROUTES}


@pytest.mark.parametrize(("route", "method"), ROUTES)
def test_a_route_needs_a_token_and_its_user(operations_only, adas, route, method):
    token = f"Bearer {operations_only.operations.tokens.create('ada')}"
    for headers in (
        {"X-User-Id": "ada"},
        {"Authorization": token},
        {"Authorization": token + "x", "X-User-Id": "ada"},
    ):
        assert ask(operations_only.stranger(headers=headers), route, method, adas).status_code == 401


@pytest.mark.parametrize(("route", "method"), ROUTES)
def test_anothers_record_is_not_found_shown_or_changed(operations_only, adas, route, method):
    ben = operations_only.caller("ben")
    before = stored(operations_only)
    replies = [ask(ben, route, method, adas)]
    if "{" not in route.path:
        replies.append(ben.request(method, route.path))

    if re.search(r"_id}|app_name", route.path):
        assert replies[0].status_code == 404, replies[0].text
    for reply in replies:
        assert reply.status_code < 500 and SECRET not in reply.text
    assert "{" in route.path or adas["walk_id"] not in replies[-1].text
    assert stored(operations_only).items() >= before.items()


def test_the_owner_finds_what_another_does_not(operations_only, adas):
    ada = operations_only.caller("ada")
    reads = [route for route, method in (param.values for param in ROUTES) if method == "GET"]
    found = [route for route in reads if ask(ada, route, "GET", adas).is_success]
    assert len(found) > len(reads) * 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    "mode", [GenerationMode.POSITIVE, pytest.param(GenerationMode.NEGATIVE, marks=pytest.mark.acceptance)]
)
def test_no_generated_request_gets_a_server_error(operations_only, adas, mode):
    """With no browser, and an allow-list of one closed port, nothing is walked or looked up."""
    schema = schemathesis.openapi.from_dict(operations_only.app.openapi()).exclude(path_regex="/events$")
    fuzzer = operations_only.caller("fuzzer")
    for result in schema.get_all_operations():
        walk = fuzzer.post("/api/tests/app-walks", json={"app_url": APP, "explorer": "outside"}).json()

        @seed(1)
        @settings(
            max_examples=EXAMPLES,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(result.ok().as_strategy(generation_mode=mode))
        def probe(case):
            if "walk_id" in (case.path_parameters or {}):
                case.path_parameters["walk_id"] = walk["walk_id"]  # noqa: B023 (it runs within this turn)
            if isinstance(case.query, dict):
                case.query.pop("wait_seconds", None)
            headers = {name: fuzzer.headers[name] for name in ("Authorization", "X-User-Id")}
            response = case.call(base_url=operations_only.url, headers=headers)
            case.validate_response(response, checks=CHECKS)

        with contextlib.suppress(Unsatisfiable, SkipTest):  # a route that takes no input has no bad one
            probe()
