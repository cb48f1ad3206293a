"""The login arguments that several tools share."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from appwalker.records.login import Login
from appwalker.secrets.saved_logins import load_session
from appwalker_services.gateway.mcp.toolbox import ON_THE_SERVER
from appwalker_services.gateway.refusals import Invalid

Username = Annotated[str | None, Field(max_length=1000)]
Password = Annotated[
    str | None,
    Field(max_length=1000, description="For a throwaway account. Prefer a saved or stored login."),
]
LoginUrl = Annotated[str | None, Field(max_length=8000, description="The login page, if it is hard to find.")]
Headers = Annotated[dict[str, str] | None, Field(description="Sent to the app's own origins only.")]
SessionFile = Annotated[
    str | None,
    ON_THE_SERVER,
    Field(description="A saved login: from `appwalker login`, Playwright's storageState, or cookies."),
]


def login_of(
    app_url: str,
    username: str | None,
    password: str | None,
    login_url: str | None,
    headers: dict[str, str] | None,
    session_file: str | None,
) -> Login | None:
    if (username or login_url) and not (password or session_file):
        raise Invalid("password", "a login needs one")
    session = load_session(Path(session_file).expanduser(), app_url) if session_file else None
    login = Login(
        username=username, password=password, login_url=login_url, headers=headers or {}, session=session
    )
    return None if login == Login() else login
