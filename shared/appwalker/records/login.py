"""What it takes to be logged in. These records live only in memory and in the vault."""

from typing import Literal

from pydantic import Field

from appwalker.records.base import Record
from appwalker.records.step import Step


class Cookie(Record):
    name: str
    value: str = Field(repr=False)
    domain: str = ""
    """With a leading dot it covers subdomains. Empty means the app's host."""
    path: str = "/"
    expires: float | None = None
    """Seconds since the epoch; None for a cookie that ends with the browser."""
    secure: bool = False
    http_only: bool = False
    same_site: Literal["Strict", "Lax", "None"] | None = None


class OriginStorage(Record):
    origin: str
    local: dict[str, str] = Field(default={}, repr=False)
    session: dict[str, str] = Field(default={}, repr=False)


class SavedSession(Record):
    cookies: list[Cookie] = []
    origins: list[OriginStorage] = []


class Login(Record):
    username: str | None = None
    password: str | None = Field(default=None, repr=False)
    totp_secret: str | None = Field(default=None, repr=False)
    login_url: str | None = None
    steps: list[Step] = Field(default=[], repr=False)
    """A login scenario. Its values may hold `{{username}}`, `{{password}}` and `{{totp}}`."""
    headers: dict[str, str] = Field(default={}, repr=False)
    """Sent to the app's origins only. Basic auth is an `Authorization` header here."""
    session: SavedSession | None = None
