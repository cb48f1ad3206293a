"""Reads the forms that start a walk or a replay."""

from collections.abc import Mapping

from appwalker.api.requests import NewWalk
from appwalker_services.gateway.dashboard.routing import checked

_AS_TYPED = (
    "app_url", "app_name", "project", "vm_name", "baseline", "max_states", "max_depth", "time_limit_s",
    "fuzz", "allow_writes", "allow_edits", "clean_up", "disposable", "insecure", "mining_verification",
    "mode", "goal", "spec", "model_calls", "model_tokens", "fail_on_judgement", "experiments",
    "accessibility",
)  # fmt: skip
_ONE_A_LINE = ("exclude", "allow_origins", "allow_destructive")
_LOGIN = ("username", "password", "login_url")


def new_walk(fields: Mapping[str, str]) -> NewWalk:
    values: dict[str, object] = {name: fields[name].strip() for name in _AS_TYPED if name in fields}
    for name in _ONE_A_LINE:
        values[name] = [line.strip() for line in fields.get(name, "").splitlines() if line.strip()]
    values["missions"] = [fields["missions"]] if "missions" in fields else []
    return checked(NewWalk, values | {"login": _login(fields)})


def replay_fields(fields: Mapping[str, str]) -> dict[str, object]:
    """For `RunOptions`."""
    return {"base_url": fields.get("base_url", "").strip() or None, "login": _login(fields)}


def _login(fields: Mapping[str, str]) -> dict[str, str] | None:
    """A password is taken as it is: its spaces may belong to it."""
    given = {name: fields[f"login.{name}"] for name in _LOGIN if f"login.{name}" in fields}
    return {name: value if name == "password" else value.strip() for name, value in given.items()} or None
