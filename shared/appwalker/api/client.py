"""A gateway's REST API, for Python programs."""

import time
from collections.abc import Iterator
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from appwalker.api import releases, replies, requests
from appwalker.api.checkpoints import CheckpointPage, NewVerdict, PendingCheckpoint, ShownCheckpoint
from appwalker.client import Progress
from appwalker.errors import AppWalkerError
from appwalker.records.baseline import Baseline
from appwalker.records.checkpoint import Verdict
from appwalker.records.diff import Diff
from appwalker.records.finding import Finding
from appwalker.records.history import Precision, TrackedFinding
from appwalker.records.scenario import Scenario
from appwalker.records.walk import State, Transition
from appwalker.releases.digest import Digest
from appwalker.releases.review import Review
from appwalker.releases.tickets import Filed, Ticket

M = TypeVar("M", bound=BaseModel)

_RUN_TIMEOUT_S = 1500


class GatewayError(AppWalkerError):
    def __init__(self, message: str, status: int | None = None, field: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        """None where no answer came."""
        self.field = field


class GatewayClient:
    """Keyword arguments are the REST API's own fields and query parameters."""

    def __init__(self, url: str, token: str, user: str, *, timeout_s: float = 30) -> None:
        headers = {"Authorization": f"Bearer {token.strip()}", "X-User-Id": user}
        self._http = httpx.Client(base_url=f"{url.rstrip('/')}/api/tests", headers=headers, timeout=timeout_s)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def start_walk(self, app_url: str, **fields: Any) -> replies.ShownWalk:
        body = _body(requests.NewWalk, app_url=app_url, **fields)
        return self._ask(replies.ShownWalk, "POST", "app-walks", json=body)

    def walks(self, **query: Any) -> replies.WalkPage:
        return self._ask(replies.WalkPage, "GET", "app-walks", params=query)

    def walk(self, walk_id: str, **query: Any) -> replies.ShownWalk:
        return self._ask(replies.ShownWalk, "GET", _walk(walk_id), params=query)

    def stop(self, walk_id: str) -> replies.Stopped:
        return self._ask(replies.Stopped, "POST", _walk(walk_id, "stop"))

    def progress(self, walk_id: str) -> Progress:
        return self._ask(Progress, "GET", _walk(walk_id, "progress"))

    def events(self, walk_id: str) -> Iterator[Progress]:
        """Each change, until the walk ends or the gateway closes the stream."""
        try:
            with self._http.stream("GET", _walk(walk_id, "events")) as response:
                name = ""
                for line in _checked(response).iter_lines():
                    key, _, value = line.partition(": ")
                    name = value if key == "event" else name
                    if (key, name) == ("data", "progress"):
                        yield Progress.model_validate_json(value)
                    elif (key, name) == ("data", "problem"):
                        raise GatewayError(replies.Problem.model_validate_json(value).detail)
        except httpx.HTTPError as error:
            raise self._no_answer(error) from None

    def wait(self, walk_id: str, timeout_s: float | None = None) -> replies.ShownWalk:
        """The finished walk, or the running one once the time is up."""
        began = time.monotonic()
        while self.progress(walk_id).status == "running":
            if timeout_s is not None and time.monotonic() - began >= timeout_s:
                break
            time.sleep(0.5)
        return self.walk(walk_id)

    def states(self, walk_id: str, **query: Any) -> list[State]:
        return self._ask(replies.StatePage, "GET", _walk(walk_id, "states"), params=query).states

    def state(self, walk_id: str, state_id: str) -> replies.ShownState:
        return self._ask(replies.ShownState, "GET", _walk(walk_id, "states", state_id))

    def screenshot(self, walk_id: str, state_id: str) -> bytes:
        return self.request("GET", _walk(walk_id, "states", state_id, "screenshot")).content

    def transitions(self, walk_id: str, **query: Any) -> list[Transition]:
        return self._ask(
            replies.TransitionPage, "GET", _walk(walk_id, "transitions"), params=query
        ).transitions

    def findings(self, walk_id: str, **query: Any) -> list[Finding]:
        return self._ask(replies.FindingPage, "GET", _walk(walk_id, "findings"), params=query).findings

    def report(self, walk_id: str) -> str | None:
        """The HTML, or None while the walk runs."""
        response = self.request("GET", _walk(walk_id, "report.html"))
        return None if response.status_code == httpx.codes.ACCEPTED else response.text

    def files(self, walk_id: str) -> list[str]:
        return list(self.request("GET", _walk(walk_id, "files")).json())

    def file(self, walk_id: str, path: str) -> bytes:
        return self.request("GET", _walk(walk_id, "files", *path.split("/"))).content

    def add_state(self, walk_id: str, **fields: Any) -> State:
        return self._ask(State, "POST", _walk(walk_id, "states"), json=_body(requests.NewState, **fields))

    def add_transition(self, walk_id: str, **fields: Any) -> Transition:
        body = _body(requests.NewTransition, **fields)
        return self._ask(Transition, "POST", _walk(walk_id, "transitions"), json=body)

    def add_finding(self, walk_id: str, **fields: Any) -> Finding:
        return self._ask(
            Finding, "POST", _walk(walk_id, "findings"), json=_body(requests.NewFinding, **fields)
        )

    def finish(self, walk_id: str) -> replies.ShownWalk:
        return self._ask(replies.ShownWalk, "POST", _walk(walk_id, "finish"))

    def save_scenario(self, scenario: Scenario) -> Scenario:
        return self._ask(Scenario, "POST", "app-scenarios", json=scenario.model_dump(mode="json"))

    def scenarios(self, **query: Any) -> replies.ScenarioPage:
        return self._ask(replies.ScenarioPage, "GET", "app-scenarios", params=query)

    def scenario(self, scenario_id: str) -> Scenario:
        return self._ask(Scenario, "GET", _scenario(scenario_id))

    def replace_scenario(self, scenario: Scenario) -> Scenario:
        return self._ask(
            Scenario, "PUT", _scenario(scenario.scenario_id), json=scenario.model_dump(mode="json")
        )

    def delete_scenario(self, scenario_id: str) -> None:
        self.request("DELETE", _scenario(scenario_id))

    def run_scenario(self, scenario_id: str, **fields: Any) -> replies.ScenarioRun:
        path, body = f"{_scenario(scenario_id)}/run", _body(requests.RunOptions, **fields)
        return self._ask(replies.ScenarioRun, "POST", path, json=body, timeout=_RUN_TIMEOUT_S)

    def checkpoints(self, **query: Any) -> CheckpointPage:
        return self._ask(CheckpointPage, "GET", _checkpoint(), params=query)

    def pending_checkpoint(self, walk_id: str | None = None, wait_seconds: float = 0) -> PendingCheckpoint:
        """The oldest. While there is none, wait for one for up to 25 seconds."""
        query = {"walk_id": walk_id, "wait_seconds": wait_seconds}
        timeout_s = wait_seconds + (self._http.timeout.read or 0)
        return self._ask(PendingCheckpoint, "GET", _checkpoint("pending"), params=query, timeout=timeout_s)

    def checkpoint(self, checkpoint_id: str) -> ShownCheckpoint:
        return self._ask(ShownCheckpoint, "GET", _checkpoint(checkpoint_id))

    def checkpoint_screenshot(self, checkpoint_id: str) -> bytes:
        return self.request("GET", _checkpoint(checkpoint_id, "screenshot")).content

    def submit_checkpoint(self, checkpoint_id: str, verdict: Verdict, notes: str = "") -> ShownCheckpoint:
        """The first verdict stands: another after it raises, with the status 409."""
        body = _body(NewVerdict, verdict=verdict, notes=notes)
        return self._ask(ShownCheckpoint, "POST", _checkpoint(checkpoint_id, "verdict"), json=body)

    def set_baseline(self, walk_id: str, **fields: Any) -> releases.ListedBaseline:
        body = _body(releases.NewBaseline, walk_id=walk_id, **fields)
        return self._ask(releases.ListedBaseline, "POST", "app-baselines", json=body)

    def baseline(self, app_name: str) -> Baseline:
        return self._ask(Baseline, "GET", _path("app-baselines", app_name))

    def baselines(self) -> list[releases.ListedBaseline]:
        return self._ask(releases.BaselineList, "GET", "app-baselines").baselines

    def clear_baseline(self, app_name: str) -> None:
        self.request("DELETE", _path("app-baselines", app_name))

    def diff(self, new_walk_id: str, **query: Any) -> Diff:
        return self._ask(Diff, "GET", "app-diffs", params={"new_walk_id": new_walk_id, **query})

    def diff_report(self, new_walk_id: str, name: str = "diff.html", **query: Any) -> str:
        params = {"new_walk_id": new_walk_id, **query}
        return self.request("GET", _path("app-diffs", name), params=params).text

    def tracked_findings(self, **query: Any) -> releases.TrackedPage:
        return self._ask(releases.TrackedPage, "GET", "app-findings", params=query)

    def review(self, finding_id: str, **query: Any) -> Review:
        return self._ask(Review, "GET", _path("app-findings", finding_id), params=query)

    def judge(self, finding_id: str, verdict: str | None, **fields: Any) -> TrackedFinding:
        body = _body(releases.NewFindingVerdict, verdict=verdict, **fields)
        return self._ask(TrackedFinding, "POST", _path("app-findings", finding_id, "verdict"), json=body)

    def verify(self, finding_id: str, **fields: Any) -> releases.Verified:
        path, body = _path("app-findings", finding_id, "verify"), _body(releases.Verification, **fields)
        return self._ask(releases.Verified, "POST", path, json=body, timeout=_RUN_TIMEOUT_S)

    def run_all_scenarios(self, app_name: str, **fields: Any) -> releases.AppRuns:
        body = _body(releases.AppRun, app_name=app_name, **fields)
        return self._ask(releases.AppRuns, "POST", "app-scenario-runs", json=body, timeout=_RUN_TIMEOUT_S)

    def checks(self, app_name: str | None = None) -> dict[str, list[Precision]]:
        return self._ask(releases.CheckList, "GET", "app-checks", params={"app_name": app_name}).apps

    def switch_check(self, app_name: str, check: str, *, enabled: bool) -> Precision:
        body = _body(releases.CheckSwitch, app_name=app_name, enabled=enabled)
        return self._ask(Precision, "PUT", _path("app-checks", check), json=body)

    def digest(self, **fields: Any) -> Digest:
        return self._ask(Digest, "POST", "app-digests", json=_body(releases.DigestRequest, **fields))

    def tickets(self, walk_id: str, **fields: Any) -> list[Ticket]:
        body = _body(releases.TicketRequest, walk_id=walk_id, **fields)
        return self._ask(releases.TicketList, "POST", "app-tickets", json=body).tickets

    def file_tickets(self, walk_id: str, **fields: Any) -> list[Filed]:
        body = _body(releases.FilingRequest, walk_id=walk_id, **fields)
        return self._ask(releases.FiledList, "POST", "app-tickets/file", json=body).filed

    def testers(self) -> list[replies.Tester]:
        return self._ask(replies.TesterList, "GET", "testers").testers

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Any route, by its path below `/api/tests/`. The options are httpx's."""
        if "params" in options:
            options["params"] = {key: one for key, one in options["params"].items() if one is not None}
        try:
            return _checked(self._http.request(method, path, **options))
        except httpx.HTTPError as error:
            raise self._no_answer(error) from None

    def _ask(self, reply: type[M], method: str, path: str, **options: Any) -> M:
        response = self.request(method, path, **options)
        try:
            return reply.model_validate_json(response.content)
        except ValidationError:
            raise GatewayError(
                "The answer is not that of an App Walker gateway.", response.status_code
            ) from None

    def _no_answer(self, error: Exception) -> GatewayError:
        return GatewayError(
            f"No gateway answers at {self._http.base_url.netloc.decode()} ({type(error).__name__})."
        )


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    try:
        problem = replies.Problem.model_validate_json(response.read())
    except ValidationError:
        problem = replies.Problem(detail=f"The gateway answered {response.status_code}.")
    raise GatewayError(problem.detail, response.status_code, problem.field)


def _body(model: type[BaseModel], /, **fields: Any) -> dict[str, Any]:
    try:
        return model.model_validate(fields).model_dump(mode="json", exclude_unset=True)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise GatewayError(f"{field}: {problem['msg']}.", field=field) from None


def _path(*parts: str) -> str:
    return "/".join(quote(part, safe="") for part in parts)


def _walk(*parts: str) -> str:
    return _path("app-walks", *parts)


def _checkpoint(*parts: str) -> str:
    return _path("app-checkpoints", *parts)


def _scenario(scenario_id: str) -> str:
    return _path("app-scenarios", scenario_id)
