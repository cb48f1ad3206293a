"""What it takes to be logged in. These records live only in memory and in the vault."""

from difflib import get_close_matches
from typing import Any, Literal

from pydantic import ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from appwalker.records.base import Record
from appwalker.records.databases import Database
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
    indexed_db: list[Database] = Field(default=[], repr=False)

    @property
    def size(self) -> int:
        """How many values it holds."""
        records = sum(len(store.records) for database in self.indexed_db for store in database.stores)
        return len(self.local) + len(self.session) + records


class SavedSession(Record):
    cookies: list[Cookie] = []
    origins: list[OriginStorage] = []


class Login(Record):
    model_config = ConfigDict(hide_input_in_errors=True)

    username: str | None = None
    password: str | None = Field(default=None, repr=False)
    totp_secret: str | None = Field(default=None, repr=False)
    login_url: str | None = None
    steps: list[Step] = Field(default=[], repr=False)
    """A login scenario. Its values may hold `{{username}}`, `{{password}}` and `{{totp}}`."""
    headers: dict[str, str] = Field(default={}, repr=False)
    """Sent to the app's origins only. Basic auth is an `Authorization` header here."""
    session: SavedSession | None = None
    url_secrets: dict[str, str] = Field(default={}, repr=False)
    """By a parameter's name, what stands for `[redacted]` in the app's URLs."""
    appium_url: str | None = Field(default=None, repr=False)
    capabilities: dict[str, Any] = Field(default={}, repr=False)
    """For a device's Appium session. A device cloud takes its key in either."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, given: object) -> object:
        """A misspelt key would leave the walk logged out."""
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise PydanticCustomError("unknown_key", "{problem}", {"problem": _no_such_key(str(key))})
        return given

    @property
    def has_credentials(self) -> bool:
        return bool(self.password or self.steps or self.headers or self.session is not None)

    def by_steps(self, steps: list[Step]) -> "Login":
        """A bare password logs in as an earlier walk did."""
        is_bare = self.password and not (self.steps or self.session or self.login_url)
        return self.model_copy(update={"steps": steps}) if is_bare else self

    def onto(self, stored: "Login | None") -> "Login":
        """A stored login, with this one's URL secrets and its way to a device."""
        stored = stored or self
        joined = stored.model_copy(update={"url_secrets": stored.url_secrets | self.url_secrets})
        return joined.through(self.appium_url, self.capabilities)

    def through(self, appium_url: str | None, capabilities: dict[str, Any]) -> "Login":
        way = {"appium_url": appium_url or self.appium_url, "capabilities": self.capabilities | capabilities}
        return self.model_copy(update=way)

    def lack(self) -> tuple[str, str] | None:
        """The key that it needs and does not have, and why."""
        if self.session == SavedSession() and not (self.password or self.steps):
            return "session", "it holds neither `cookies` nor `origins`"
        if self.password or self.steps or self.session:
            return None
        given = [name for name in ("username", "totp_secret", "login_url") if getattr(self, name)]
        return ("password", f"{given[0]} needs one") if given else None


def _no_such_key(key: str) -> str:
    """A key that is no word, or like none, may be a secret in the wrong place, and is not repeated."""
    known = list(Login.model_fields)
    name = key[:40].lower().replace("-", "_")
    close = get_close_matches(name, known, n=1) or [one for one in known if name and name in one]
    if not close:
        return f"a key is unknown; it takes {', '.join(known)}"
    unknown = repr(key[:40]) if name.replace("_", "").isalpha() else "a key"
    return f"{unknown} is unknown; the nearest key is {close[0]!r}"
