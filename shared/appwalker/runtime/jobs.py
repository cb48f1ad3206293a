"""What a job must be before it becomes a walk. No reason repeats a value, which might be a secret."""

import json
import math
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from appwalker.errors import AppWalkerError
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.secrets.urls import hidden_in_text
from appwalker.secrets.values import is_weak
from appwalker.web.addresses import DEVICE_FORMS, is_device_app
from appwalker.web.urls import is_device_url, is_web_url, origin_of

MAX_JOB_BYTES = 1_000_000
MAX_WORKERS = 1000
MAX_MISSIONS = 50
_MAX_NAME_CHARACTERS = 255
_EXCERPT_CHARACTERS = 2000
SECRET_WORD = re.compile(
    r"passw|pwd|pass\b|secret|token|cookie|auth|header|session|credential|key\b|login(?!_profile)|\"values\"",
    re.IGNORECASE,
)
_USERINFO = re.compile(r"(?<=[/\"])[^/\"@]*:[^\"@]*@")


def check_job(job: WalkJob) -> None:
    """Refuse what would only fail later, in a service."""
    for place, problem in _problems(job):
        raise AppWalkerError(f"{place}: {problem}.")


def check_login(login: Login | None) -> None:
    if login and (lack := login.lack()):
        raise AppWalkerError("login.{}: {}.".format(*lack))


def check_holds_no_password(job: WalkJob, login: Login) -> None:
    """Cards and the goal go into queue messages and reports as they stand."""
    password = login.password
    if not password or is_weak(password):
        return
    if password in job.config.goal:
        raise AppWalkerError("The goal holds the login's password. Leave it out: the walk logs in by itself.")
    if password in job.config.spec:
        raise AppWalkerError("The spec holds the login's password. Leave it out: the walk logs in by itself.")
    spelt = json.dumps(password)[1:-1]
    for number, one in enumerate(job.config.expectations, 1):
        if spelt in json.dumps(one.model_dump(mode="json", exclude_defaults=True)):
            raise AppWalkerError(
                f"Expectation {number} holds the login's password. Write {{{{password}}}} in its place."
            )
    for number, card in enumerate(job.config.missions, 1):
        if spelt in json.dumps(card.model_dump(mode="json", exclude_defaults=True)):
            raise AppWalkerError(
                f"Mission card {number} holds the login's password. Write {{{{password}}}} in its place."
            )


def excerpt(text: bytes) -> str:
    """Enough of a refused job to know it by. It ends at the first word that may lead up to a secret."""
    shown = _USERINFO.sub("", text[: 2 * _EXCERPT_CHARACTERS].decode(errors="replace"))
    shown = hidden_in_text(shown)
    secret = SECRET_WORD.search(shown)
    end = min(secret.end() if secret else len(shown), _EXCERPT_CHARACTERS)
    return shown if end == len(shown) else f"{shown[:end]}..."


def _device_problems(job: WalkJob) -> Iterator[tuple[str, str]]:
    config = job.config
    if not is_device_app(job.app_url):
        yield "app_url", f"an app on a device is written {DEVICE_FORMS}"
    if not config.allow_writes:
        yield "config.allow_writes", "a device walk needs it, since nothing can block a device's requests"
    for name in ("start_urls", "allow_origins", "exclude", "allow_requests", "accessibility", "clean_up"):
        if getattr(config, name):
            yield f"config.{name}", "it is for a web app, and a device walk cannot keep to it"


def _problems(job: WalkJob) -> Iterator[tuple[str, str]]:
    config, is_on_device = job.config, is_device_url(job.app_url)
    if is_on_device:
        yield from _device_problems(job)
    elif given := next((name for name in ("device", "input", "clear_data") if getattr(config, name)), None):
        yield f"config.{given}", "it is for an app on a device"
    for place, urls in (
        ("app_url", [] if is_on_device else [job.app_url]),
        ("config.start_urls", config.start_urls),
        ("config.allow_origins", config.allow_origins),
    ):
        for url in urls:
            if not is_web_url(url) or " " in origin_of(url):
                yield place, "it must be an http or https URL"
            elif "@" in urlsplit(url).netloc:
                yield place, "a user and password belong in a login, not in the URL"
    for place in ("app_name", "project", "owner", "vm_name", "login_profile"):
        name = getattr(job, place) or ""
        if len(name) > _MAX_NAME_CHARACTERS or not name.isprintable():
            yield place, f"a name is one line of at most {_MAX_NAME_CHARACTERS} characters"
    names = [card.name for card in config.missions]
    if len(names) > MAX_MISSIONS:
        yield "config.missions", f"the most is {MAX_MISSIONS} cards"
    if len(set(names)) < len(names):
        yield "config.missions", "two cards have one name; give each its own"
    if config.workers > MAX_WORKERS:
        yield "config.workers", f"the most is {MAX_WORKERS}"
    for place in ("time_limit_s", "delay_s"):
        if not math.isfinite(getattr(config, place)):
            yield f"config.{place}", "it must be a finite number"
    patterns = {name: getattr(config, name) for name in ("exclude", "allow_requests", "allow_destructive")}
    patterns["values"] = list(config.values)
    patterns["ignore"] = [text or "" for rule in config.ignore for text in (rule.url, rule.message)]
    for place, texts in patterns.items():
        for text in texts:
            try:
                re.compile(text[3:] if text.startswith("re:") else "")
            except (re.error, OverflowError, RecursionError) as error:
                yield f"config.{place}", f"a regex is not valid: {error}"
