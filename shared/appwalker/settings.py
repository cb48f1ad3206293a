"""Where App Walker keeps its data and what it connects to. Each field is an `APPWALKER_*` variable."""

import socket
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from appwalker.errors import AppWalkerError

PREFIX = "APPWALKER_"
MOST_CONTEXTS = 6
"""On one machine, where no number is given."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, hide_input_in_errors=True, protected_namespaces=()
    )

    home: Path = Field(default=Path("~/.appwalker"), validate_default=True)
    """The embedded mode's records and logs."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    redis_url: str | None = Field(default=None, repr=False)
    """`redis://`, `rediss://`, `unix://` or `redis+sentinel://`. With it set, commands use the fleet."""
    redis_password: SecretStr | None = None
    redis_sentinel_password: SecretStr | None = None
    redis_ca_file: Path | None = None

    s3_endpoint: str | None = None
    s3_bucket: str | None = None
    s3_access_key: SecretStr | None = None
    """Without the two keys, the machine's IAM role is used."""
    s3_secret_key: SecretStr | None = None
    s3_region: str | None = None
    s3_prefix: str = ""
    s3_ca_file: Path | None = None

    vault_key: SecretStr | None = None
    """Encrypts the fleet's logins."""
    metrics_port: int | None = Field(default=None, ge=0, le=65535)
    """A worker's port for metrics and health. 0 picks a free one."""
    metrics_host: str = "0.0.0.0"
    lease_s: float = Field(default=10, ge=1, le=600)
    """How long a silent worker keeps its items. The same on every worker."""
    drain_s: float = Field(default=25, ge=0, le=3600)
    """How long running items may go on after SIGTERM."""

    public_url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    """The gateway's origin as its users see it, where a proxy stands between."""
    allow_hosts: str = ""
    """With any given, all that the gateway's walks may reach: `shop.test, *.cdn.test:443, 10.1.0.0/16`."""
    deny_hosts: str = ""
    """What they may not reach, besides metadata addresses and the fleet's own ports."""
    requests_per_minute: int = Field(default=1200, ge=1)
    """For each user of the gateway."""
    max_running_walks: int = Field(default=20, ge=1)
    """For each user of the gateway."""

    digest_webhook: SecretStr | None = None
    github_repo: str | None = None
    """`OWNER/NAME`. With the token, it lets findings that were judged real be filed there."""
    github_token: SecretStr | None = None
    github_api_url: str = "https://api.github.com"

    model: str | None = None
    """The model's name at its server. With it set, a walk is hybrid unless told otherwise."""
    model_base_url: str | None = Field(default=None, repr=False)
    """An OpenAI-compatible API, such as `http://localhost:11434/v1`."""
    model_api_key: SecretStr | None = None
    model_timeout_s: float = Field(default=60, gt=0, le=3600)
    """For one question, its retries included."""
    model_images: bool = True
    """Whether screenshots may be sent."""
    model_reply_tokens: int = Field(default=4096, ge=128)
    """The longest reply, a model's reasoning included."""
    model_temperature: float | None = Field(default=None, ge=0, le=2)
    """Unset, it is 0, except for models that are known to loop at 0."""
    model_cache: bool = True
    """Whether a question that was asked before is answered from the store."""

    browser: Literal["chromium", "firefox", "none"] = "chromium"
    """The one that a tester starts with. `none` is for a tester that has only devices."""
    firefox: str | None = None
    firefox_prefs: dict[str, bool | int | str] = {}
    """More preferences, as a JSON object."""
    devices: str = Field(default="", pattern=r"^[\s,]*([a-z]+:[^\s,]+[\s,]*)*$")
    """A tester's own, such as `android:emulator-5554, roku:192.168.1.9`."""
    adb_server: str = Field(default="127.0.0.1:5037", pattern=r"^(off|\S+:\d{1,5})$")
    appium_url: str | None = Field(default=None, repr=False)
    install: Path | None = None
    """The app's file, for its device."""
    roku_password: SecretStr | None = None
    """Of its developer mode."""
    roku_console_port: int = Field(default=8085, ge=1, le=65535)
    roku_installer_port: int = Field(default=80, ge=1, le=65535)
    chromium: str | None = None
    chromium_args: str = ""
    """More flags, with shell quoting."""
    headed: bool = False
    cdp_url: str | None = Field(default=None, repr=False)
    """A browser that runs elsewhere."""
    vm_name: str = Field(default_factory=socket.gethostname, min_length=1)
    """This tester's name."""
    browsers: int = Field(default=2, ge=1)
    """The most browser contexts at work at once. Left unset, see `most_contexts`."""
    open_browser_idle_s: float = Field(default=600, gt=0)
    """How long a tester keeps a user's browser open without a call."""

    @property
    def device_names(self) -> list[str]:
        return self.devices.replace(",", " ").split()

    @property
    def has_browser_count(self) -> bool:
        return "browsers" in self.model_fields_set

    @property
    def most_contexts(self) -> int:
        """Idle cores here say nothing of a fleet or a remote browser, and windows would crowd the screen."""
        is_fixed = self.has_browser_count or self.redis_url or self.cdp_url or self.headed
        return self.browsers if is_fixed else MOST_CONTEXTS

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str) -> str:
        return level.lower()


def variable(field: str) -> str:
    """The environment variable that sets a field."""
    return PREFIX + field.upper()


def load_settings(**overrides: Any) -> Settings:
    """Settings from the environment, under the overrides that are not None. A bad value is one line."""
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise AppWalkerError(f"{variable(str(problem['loc'][0]))}: {problem['msg']}") from None
    except SettingsError:
        raise AppWalkerError(f"{variable('firefox_prefs')}: it must be a JSON object") from None
