"""Every option that commands share, declared once.

A field `max_states` is the flag `--max-states`, the variable `APPWALKER_MAX_STATES`
and the key `max-states` in appwalker.toml. None means that the walk's default holds.
"""

# ruff: noqa: RUF009 (each default is a dataclasses.field)

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from appwalker.text import capabilities
from appwalker.web import addresses
from appwalker_services.cli import parsing

if TYPE_CHECKING:
    from appwalker.model.modes import Mode
    from appwalker.records.config import IgnoreRule, Viewport

MAX_WORKERS = 64
"""On this machine. A fleet has a limit of its own."""


WRITING = ("allow_edits", "clean_up", "disposable")
"""The switches that mean nothing in a walk that may not write."""


class Group(Enum):
    """Commands take options by the group. The value is its heading in --help."""

    APP = "App"
    SCOPE = "Scope"
    EXPLORING = "Exploring"
    LEASH = "Leash"
    LOGIN = "Login"
    BROWSER = "Browser"
    PLATFORM = "Other browsers, and devices"
    RESULTS = "Results"
    OUTPUT = "Output"
    REPLAY = "Replay"
    COMMANDS = "The app's own commands"


IN_A_BROWSER = (Group.SCOPE, Group.LEASH, Group.LOGIN, Group.BROWSER, Group.OUTPUT)
WALKING = (Group.APP, Group.EXPLORING, Group.RESULTS, Group.PLATFORM, *IN_A_BROWSER)


@dataclass(frozen=True)
class CliOption:
    group: Group
    metavar: str | None
    """None for a switch."""
    parse: Callable[[str], object]
    help: str
    repeats: bool = False


def _one(group: Group, metavar: str, parse: Callable[[str], object], help: str) -> Any:
    return field(default=None, metadata={"option": CliOption(group, metavar, parse, help)})


def _many(group: Group, metavar: str, parse: Callable[[str], object], help: str) -> Any:
    return field(default=(), metadata={"option": CliOption(group, metavar, parse, help, repeats=True)})


def _switch(group: Group, help: str) -> Any:
    return field(default=False, metadata={"option": CliOption(group, None, parsing.switch, help)})


@dataclass(frozen=True, repr=False)  # some fields are secrets
class Options:
    url: str | None = _one(
        Group.APP, "URL", addresses.walkable_url, "Where the walk starts, or a device's app."
    )
    app: str | None = _one(Group.APP, "NAME", parsing.name, "The app's name. Default: its host and port.")
    project: str | None = _one(Group.APP, "NAME", parsing.name, "The project that the app belongs to.")
    baseline: str | None = _one(
        Group.APP,
        "[WALK|FILE]",
        parsing.text,
        "Fail only on what is new. Alone, it means the app's baseline.",
    )
    start_url: tuple[str, ...] = _many(Group.APP, "URL", parsing.text, "Another page or path to start from.")
    sitemap: str | None = _one(Group.APP, "URL|FILE", parsing.text, "Start from a sitemap's pages too.")

    base_url: str | None = _one(
        Group.REPLAY, "URL", addresses.walkable_url, "Replay against the app at this URL."
    )

    allow_origin: tuple[str, ...] = _many(Group.SCOPE, "ORIGIN", addresses.origin, "Another origin to enter.")
    exclude: tuple[str, ...] = _many(
        Group.SCOPE, "PATTERN", parsing.url_pattern, "Pages to stay out of: a path glob or re:REGEX."
    )

    mode: "Mode | None" = _one(
        Group.EXPLORING,
        "MODE",
        parsing.one_of("mechanical", "ai", "hybrid"),
        "mechanical, ai or hybrid. Default: hybrid where a model is set up.",
    )
    max_states: int | None = _one(Group.EXPLORING, "N", parsing.whole_number(1), "Default: 200.")
    max_depth: int | None = _one(Group.EXPLORING, "N", parsing.whole_number(0), "Default: 6.")
    max_actions: int | None = _one(Group.EXPLORING, "N", parsing.whole_number(1), "Default: no limit.")
    time_limit: float | None = _one(Group.EXPLORING, "TIME", parsing.time_limit, "Like 90s. Default: 10m.")
    seed: int | None = _one(
        Group.EXPLORING, "N", parsing.whole_number(0, 2**53), "Seeds choices and form values. Default: 0."
    )
    fuzz: str | None = _one(
        Group.EXPLORING,
        "LEVEL",
        parsing.one_of("off", "valid", "edge"),
        "What forms get: off, valid, or edge (the default).",
    )
    experiments: tuple[str, ...] = _many(
        Group.EXPLORING, "NAME,...", parsing.text, "Which experiments run: names, all (the default) or none."
    )
    accessibility: bool = _switch(
        Group.EXPLORING, "Run axe-core on each screen, and report its serious rules."
    )

    read_only: bool = _switch(Group.LEASH, "Block every request that may change data.")
    allow_writes: bool = _switch(Group.LEASH, "Submit forms even off loopback. A device needs it.")
    allow_edits: bool = _switch(Group.LEASH, "Submit forms that change existing records or settings.")
    clean_up: bool = _switch(Group.LEASH, "Delete the records that the walk made, at its end.")
    disposable: bool = _switch(Group.LEASH, "All of the app's data may be changed or deleted.")
    allow_request: tuple[str, ...] = _many(
        Group.LEASH, "PATTERN", parsing.pattern, "A request that only reads, though it is sent by POST."
    )
    allow_destructive: tuple[str, ...] = _many(
        Group.LEASH, "LABEL", parsing.pattern, "A destructive control to use: its label or re:REGEX."
    )
    delay: float | None = _one(Group.LEASH, "TIME", parsing.duration, "A pause before each action.")

    username: str | None = _one(Group.LOGIN, "USER", parsing.text, "The user to log in as.")
    password: str | None = _one(Group.LOGIN, "TEXT", parsing.text, "Better given as APPWALKER_PASSWORD.")
    totp_secret: str | None = _one(Group.LOGIN, "KEY", parsing.totp_secret, "The key for one-time codes.")
    login_url: str | None = _one(Group.LOGIN, "URL", parsing.text, "The login page, if it is hard to find.")
    login_scenario: Path | None = _one(Group.LOGIN, "FILE", parsing.path, "A scenario that logs in.")
    session: Path | None = _one(Group.LOGIN, "FILE", parsing.path, "A saved login: storageState or cookies.")
    header: tuple[tuple[str, str], ...] = _many(
        Group.LOGIN, "'K: V'", parsing.header, "A header to send to the app's origins."
    )
    basic_auth: str | None = _one(Group.LOGIN, "USER:PASS", parsing.basic_auth, "HTTP basic authentication.")
    profile: str | None = _one(Group.LOGIN, "NAME", parsing.name, "A stored login; see `appwalker profile`.")
    owner: str | None = _one(Group.LOGIN, "NAME", parsing.name, "Owns the walk and profile. Default: local.")

    workers: int | None = _one(
        Group.BROWSER, "N", parsing.whole_number(1), "The most pages at once. Default: 2 to 6."
    )
    viewport: "Viewport | None" = _one(
        Group.BROWSER, "WxH|DEVICE", parsing.viewport, "Like 1280x800 (the default), phone or tablet."
    )
    locale: str | None = _one(Group.BROWSER, "LOCALE", parsing.locale, "The browser's language, like de-DE.")
    insecure: bool = _switch(Group.BROWSER, "Accept any TLS certificate.")
    headed: bool = _switch(Group.BROWSER, "Show the browser's windows.")
    cdp_url: str | None = _one(Group.BROWSER, "URL", parsing.cdp_url, "Use a browser that already runs.")
    tester: str | None = _one(Group.BROWSER, "NAME", parsing.name, "The one tester of the fleet to use.")

    out: Path | None = _one(Group.RESULTS, "DIR", parsing.path, "Default: a new folder in appwalker-out/.")
    fail_on: str | None = _one(
        Group.RESULTS,
        "SEVERITY",
        parsing.one_of("blocker", "major", "minor", "never"),
        "Exit 1 from: blocker, major (the default), minor or never.",
    )
    open: bool = _switch(Group.RESULTS, "Open the report when it is ready.")

    json: bool = _switch(Group.OUTPUT, "Print only JSON on stdout.")
    verbose: bool = _switch(Group.OUTPUT, "Print the services' logs on stderr.")

    # Tables, which only appwalker.toml can hold.
    values: dict[str, str] = field(default_factory=dict)
    ignore: "tuple[IgnoreRule, ...]" = ()

    goal: str | None = _one(Group.EXPLORING, "TEXT", parsing.text, "What the model steers the walk towards.")
    mission: tuple[Path, ...] = _many(
        Group.EXPLORING, "FILE", parsing.path, "A mission card, or a folder of them."
    )
    model_calls: int | None = _one(
        Group.EXPLORING, "N", parsing.whole_number(0), "The most calls to the model. Default: 200."
    )
    model_tokens: int | None = _one(
        Group.EXPLORING, "N", parsing.whole_number(0), "The most tokens for those. Default: 500000."
    )
    min_coverage: float | None = _one(
        Group.RESULTS, "PERCENT", parsing.percentage, "Exit 2 where fewer of the controls seen were tried."
    )
    fail_on_judgement: bool = _switch(Group.RESULTS, "Let a model's judgement count for --fail-on.")
    spec: Path | None = _one(
        Group.EXPLORING, "FILE", parsing.path, "What the app is meant to do, as prose. It needs a model."
    )
    start: str | None = _one(
        Group.COMMANDS, "COMMAND", parsing.text, "Start the app, wait for its URL, and stop it afterwards."
    )
    reset_command: str | None = _one(
        Group.COMMANDS, "COMMAND", parsing.text, "Put the app's data back before each replay."
    )
    url_secret: tuple[tuple[str, str], ...] = _many(
        Group.LOGIN, "NAME=VALUE", parsing.url_secret, "What stands for NAME=[redacted] in the app's URLs."
    )
    browser: str | None = _one(
        Group.PLATFORM, "NAME", parsing.one_of("chromium", "firefox"), "chromium (the default) or firefox."
    )
    device: str | None = _one(
        Group.PLATFORM, "ID", parsing.device, "A device's serial or UDID, where there are several."
    )
    input: str | None = _one(
        Group.PLATFORM, "KIND", parsing.one_of("touch", "dpad"), "touch or dpad. Default: the device's own."
    )
    appium_url: str | None = _one(
        Group.PLATFORM, "URL", addresses.web_url, "Drive the device through this Appium server."
    )
    capability: tuple[tuple[str, object], ...] = _many(
        Group.PLATFORM, "K=V", capabilities.capability, "A capability for Appium. V may be JSON."
    )
    install: Path | None = _one(
        Group.PLATFORM, "FILE", parsing.path, "Install the app from this file. Its data is then cleared."
    )
    clear_data: bool = _switch(Group.PLATFORM, "Clear the app's data on the device before each run.")


OPTIONS: dict[str, CliOption] = {
    each.name: each.metadata["option"] for each in fields(Options) if each.metadata
}


def key_of(name: str) -> str:
    return name.replace("_", "-")


def flag_of(name: str) -> str:
    return "URL" if name == "url" else f"--{key_of(name)}"


def variable_of(name: str) -> str:
    return f"APPWALKER_{name.upper()}"
