"""The login arguments that several tools share."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from appwalker.records.login import Login
from appwalker.secrets.saved_logins import load_session
from appwalker_services.gateway.mcp.toolbox import ON_THE_SERVER
from appwalker_services.gateway.refusals import Invalid


class LoginArguments(BaseModel):
    username: str | None = Field(default=None, max_length=1000)
    password: str | None = Field(default=None, max_length=1000)
    login_url: str | None = Field(default=None, max_length=8000)
    headers: dict[str, str] | None = None
    url_secrets: dict[str, str] | None = None
    session_file: Annotated[str | None, ON_THE_SERVER] = None


def take_login(fields: dict[str, Any], app_url: str = "") -> Login | None:
    """Removes the login's arguments from a tool's `fields`."""
    given = {name: fields.pop(name, None) for name in LoginArguments.model_fields}
    file = given.pop("session_file")
    if (given["username"] or given["login_url"]) and not (given["password"] or file):
        raise Invalid("password", "a login needs one")
    given |= {name: given[name] or {} for name in ("headers", "url_secrets")}
    login = Login(**given, session=load_session(Path(file).expanduser(), app_url) if file else None)
    return None if login == Login() else login
