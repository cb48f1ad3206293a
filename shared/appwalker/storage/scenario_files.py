"""Reads scenario files, as App Walker wrote them or as a person edited them."""

import json
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlsplit

from pydantic import ValidationError

from appwalker.errors import AppWalkerError
from appwalker.records.base import FORMAT_VERSION
from appwalker.records.mission import condition_problem
from appwalker.records.scenario import Scenario
from appwalker.records.step import ActionType, Step
from appwalker.storage.stores.documents import first_problem
from appwalker.text.files import decode
from appwalker.web.injected_failures import SYNTAX, InjectedFailure
from appwalker.web.urls import is_app_url, local_part, origin_of

MAX_FILE_BYTES = 2_000_000
MAX_STEPS = 1000

_ACTION_TYPES = frozenset(name for group in get_args(ActionType) for name in get_args(group))
_NEED_VALUE = {"open_url", "upload", "press"}
_NEED_NO_TARGET = {"open_url", "scroll", "press", "back", "reload", "translate", "time_zone"}


class _DamageError(Exception):
    """What is wrong with a file, without its name."""


def load_scenarios(path: Path | str) -> list[Scenario]:
    """The scenario in a file, or those in a folder or in its `scenarios/`, by file name."""
    path = Path(path)
    try:
        return [_load(file) for file in _files(path)]
    except OSError as error:
        raise AppWalkerError(f"Cannot read {error.filename or path}: {error.strerror}") from None


def rebase(scenario: Scenario, base_url: str) -> Scenario:
    """Move the URLs on the scenario's own origin, and bare paths, to another deployment of the app."""
    home = home_of(scenario)

    def moved(step: Step) -> Step:
        urls = {"page_url": step.page_url} | ({"value": step.value} if step.action_type == "open_url" else {})
        return step.model_copy(update={k: _moved(url, home, base_url) for k, url in urls.items() if url})

    steps = {name: [moved(step) for step in getattr(scenario, name)] for name in ("steps", "login_steps")}
    return scenario.model_copy(update={"app_url": _moved(home or "/", home, base_url), **steps})


def home_of(scenario: Scenario) -> str:
    """Its `app_url`, or else the first origin that it opens. Empty where it opens only paths."""
    opened = (origin_of(step.value or "") for step in scenario.steps if step.action_type == "open_url")
    return scenario.app_url or next(filter(None, opened), "")


def resolved(steps: list[Step], app_url: str) -> list[Step]:
    """With each bare path on the app's origin."""
    return [
        step.model_copy(update={"value": origin_of(app_url) + step.value})
        if step.action_type == "open_url" and step.value and step.value.startswith("/")
        else step
        for step in steps
    ]


def _moved(url: str, home: str, base_url: str) -> str:
    if origin_of(url) not in ("", origin_of(home)):
        return url
    local = "/" + local_part(url).removeprefix("/")
    old_root, new_root = (urlsplit(one).path.rstrip("/") for one in (home, base_url))
    # A base URL with a path of its own says that the app is mounted there.
    if new_root not in ("", old_root) and not _is_below(local, new_root):
        local = new_root + (local.removeprefix(old_root) if _is_below(local, old_root) else local)
    return origin_of(base_url) + local


def _is_below(local: str, root: str) -> bool:
    return (urlsplit(local).path + "/").startswith(root + "/")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    folder = path / "scenarios" if (path / "scenarios").is_dir() else path
    documents = (file for file in folder.iterdir() if file.suffix.lower() == ".json")
    files = sorted(file for file in documents if not file.name.startswith(".") and file.name != "walk.json")
    if not files:
        raise AppWalkerError(f"There is no scenario file (*.json) in {folder}")
    return files


def _load(file: Path) -> Scenario:
    if file.exists() and not file.is_file():
        raise AppWalkerError(f"Cannot read {file}: it is not a regular file")
    with file.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    try:
        scenario = _scenario(_parsed(data, file))
    except _DamageError as damage:
        raise AppWalkerError(f"{file} is not a usable scenario: {damage}") from None
    scenario.name = scenario.name or file.stem
    return scenario


def _parsed(data: bytes, file: Path) -> Any:
    if len(data) > MAX_FILE_BYTES:
        raise _DamageError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    if not data.strip():
        raise _DamageError("it is empty")
    try:
        return json.loads(decode(data, str(file)))
    except json.JSONDecodeError as error:
        raise _DamageError(f"the JSON breaks at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise _DamageError("it is nested too deeply") from None
    except ValueError as error:
        raise _DamageError(f"it is not JSON text: {error}") from None


def _scenario(document: Any) -> Scenario:
    if isinstance(document, list):
        document = {"steps": document}
    if not isinstance(document, dict) or not document.get("steps"):
        raise _DamageError("it has no steps")
    version = document.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise _DamageError(f"it has format_version {version}, which needs a newer App Walker")
    steps = {key: _steps(document.get(key) or [], key) for key in ("steps", "login_steps")}
    try:
        scenario = Scenario.model_validate(document | steps)
    except ValidationError as error:
        raise _DamageError(_first_problem(error)) from None
    scenario.app_url = home_of(scenario)
    return scenario


def _steps(listed: Any, key: str) -> list[Step]:
    if not isinstance(listed, list):
        raise _DamageError(f"`{key}` is not a list")
    if len(listed) > MAX_STEPS:
        raise _DamageError(f"it has more than {MAX_STEPS} steps")
    noun = key.replace("_", " ").removesuffix("s")
    return [_step(fields, f"{noun} {number}") for number, fields in enumerate(listed, 1)]


def _step(fields: Any, name: str) -> Step:
    if not isinstance(fields, dict) or not isinstance(fields.get("action_type"), str):
        raise _DamageError(f"{name} has no action_type")
    action = fields["action_type"].strip().lower().replace("-", "_").replace(" ", "_")
    if action not in _ACTION_TYPES:
        raise _DamageError(f"{name} has the unknown action_type {fields['action_type'][:40]!r}")
    if type(fields.get("value")) in (int, float):
        fields = fields | {"value": str(fields["value"])}
    try:
        step = Step.model_validate(fields | {"action_type": action})
    except ValidationError as error:
        raise _DamageError(f"{name}, {_first_problem(error)}") from None
    if lack := step_problem(step):
        raise _DamageError(f"{name} ({action}) needs {lack}")
    return step


def step_problem(step: Step) -> str | None:
    """What the step needs and lacks."""
    action = step.action_type
    if (action in _NEED_VALUE and not step.value) or (action == "fill" and step.value is None):
        return "a value"
    if action == "fail_requests":
        return None if InjectedFailure.of(step.value) else SYNTAX
    if action == "assert_check":
        return None if step.expect or step.value else "the name of a check as its value"
    if step.is_assertion:
        return condition_problem(action.removeprefix("assert_"), step.value or "")
    if action not in _NEED_NO_TARGET and not (step.selector or step.target_label or step.point):
        return "a selector or a target_label"
    if action == "open_url" and not _is_web_address(step.value or ""):
        return "an http or https URL, or a path that starts with /"
    return None


def _is_web_address(url: str) -> bool:
    return is_app_url(url) or (url[0] == "/" and url[1:2] != "/")


def _first_problem(error: ValidationError) -> str:
    return "{!r}: {}".format(*first_problem(error))
