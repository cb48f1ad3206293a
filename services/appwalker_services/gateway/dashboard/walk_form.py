"""Reads the forms that start a walk or a replay."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from appwalker.api.requests import NewWalk
from appwalker.records.viewports import viewport_of
from appwalker.secrets.saved_logins import parse_session
from appwalker.text.capabilities import capability
from appwalker.web.addresses import origin, url_pattern, walkable_url
from appwalker_services.gateway.dashboard.routing import checked
from appwalker_services.gateway.refusals import Invalid

T = TypeVar("T")

_AS_TYPED = (
    "app_name", "project", "vm_name", "baseline", "login_profile", "max_states", "max_depth", "max_actions",
    "time_limit_s", "fuzz", "allow_writes", "allow_edits", "clean_up", "disposable", "insecure", "locale",
    "mining_verification", "mode", "goal", "spec", "model_calls", "model_tokens", "fail_on_judgement",
    "experiments", "accessibility", "fail_on", "min_coverage", "browser", "device", "input", "clear_data",
)  # fmt: skip
_ONE_A_LINE: dict[str, Callable[[str], str]] = {
    "exclude": url_pattern,
    "allow_origins": origin,
    "allow_destructive": str,
    "allow_requests": str,
}
OFFERED = frozenset({*_AS_TYPED, *_ONE_A_LINE, "viewport", "missions"})
"""The settings that the form has a field for."""
SECRET = (
    "login.password",
    "login.totp_secret",
    "login.session",
    "login.headers",
    "appium_url",
    "capabilities",
)
"""The fields that are never sent back."""
_LOGIN = ("username", "password", "login_url", "totp_secret")


def new_walk(fields: Mapping[str, str]) -> NewWalk:
    values: dict[str, object] = {name: fields[name].strip() for name in _AS_TYPED if name in fields}
    values["app_url"] = _url("app_url", fields.get("app_url", ""))
    for name, parse in _ONE_A_LINE.items():
        values[name] = [_read(name, parse, line) for line in _lines(fields.get(name, ""))]
    if "viewport" in fields:
        values["viewport"] = _read("viewport", viewport_of, fields["viewport"])
    if "appium_url" in fields:
        values["appium_url"] = _url("appium_url", fields["appium_url"])
    values["capabilities"] = dict(
        _read("capabilities", capability, one) for one in _lines(fields.get("capabilities", ""))
    )
    values["missions"] = [fields["missions"]] if "missions" in fields else []
    return checked(NewWalk, values | {"login": _login(fields)})


def replay_fields(fields: Mapping[str, str]) -> dict[str, object]:
    """For `RunOptions`."""
    base_url = _url("base_url", fields["base_url"]) if "base_url" in fields else None
    return {"base_url": base_url, "login": _login(fields)}


def _url(name: str, typed: str) -> str:
    return typed.strip() if "://" in typed else _read(name, walkable_url, typed)


def _login(fields: Mapping[str, str]) -> dict[str, object] | None:
    """A password is taken as it is: its spaces may belong to it."""
    given = {name: fields[f"login.{name}"] for name in _LOGIN if f"login.{name}" in fields}
    login: dict[str, object] = {
        name: one if name == "password" else one.strip() for name, one in given.items()
    }
    if "login.session" in fields:
        login["session"] = _read("login.session", parse_session, "\n".join(_lines(fields["login.session"])))
    if headers := [line.partition(":") for line in _lines(fields.get("login.headers", ""))]:
        if not all(name.strip() and colon for name, colon, _ in headers):
            raise Invalid("login.headers", "write each as Name: value")
        login["headers"] = {name.strip(): value.strip() for name, _, value in headers}
    return login or None


def _lines(typed: str) -> list[str]:
    return [line.strip() for line in typed.removeprefix("\ufeff").splitlines() if line.strip()]


def _read(name: str, parse: Callable[[str], T], typed: str) -> T:
    try:
        return parse(typed)
    except ValueError as error:
        raise Invalid(name, str(error)) from None
