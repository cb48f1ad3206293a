"""What a job must be before it becomes a walk. No reason repeats a value, which might be a secret."""

import contextlib
import json
import math
import re
from collections.abc import Iterator
from difflib import get_close_matches
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from appwalker.errors import AppWalkerError
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.mission import MissionCard
from appwalker.secrecy import is_weak
from appwalker.urls import origin_of

MAX_JOB_BYTES = 1_000_000
MAX_WORKERS = 1000
MAX_MISSIONS = 50
_MAX_NAME_CHARACTERS = 255
_EXCERPT_CHARACTERS = 2000
_SECRET_WORD = re.compile(
    r"passw|pwd|pass\b|secret|token|cookie|auth|header|session|credential|key\b|login(?!_profile)|\"values\"",
    re.IGNORECASE,
)
_USERINFO = re.compile(r"(?<=[/\"])[^/\"@]*:[^\"@]*@")


def read_job(text: bytes, default_id: str) -> WalkJob:
    """A JSON job. An unknown key is refused, since a misspelt limit or leash would not hold."""
    if len(text) > MAX_JOB_BYTES:
        raise AppWalkerError(f"The job is larger than {MAX_JOB_BYTES:,} bytes.")
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        raise AppWalkerError(f"The job is not JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise AppWalkerError("The job is not JSON: it is not text, or it is nested too deeply.") from None
    if not isinstance(fields, dict):
        raise AppWalkerError('The job must be a JSON object, like {"app_url": "https://app.example"}.')
    if isinstance(config := fields.get("config"), dict) and "missions" in config:
        fields["config"] = config | {"missions": cards_in(config["missions"], "config.missions")}
    try:
        job = WalkJob.model_validate({**fields, "walk_id": fields.get("walk_id") or default_id})
    except ValidationError as error:
        problem = error.errors()[0]
        raise AppWalkerError(f"{'.'.join(map(str, problem['loc']))[:100]}: {problem['msg']}.") from None
    _refuse_unknown(fields, job)
    return job


def cards_in(given: object, source: str) -> list[MissionCard]:
    """From a request's list, in which a card is an object or YAML text. They are read as a file's are."""
    members = given if isinstance(given, list) else [given]
    if len(members) > MAX_MISSIONS:
        raise AppWalkerError(f"{source}: the most is {MAX_MISSIONS} cards.")
    return [card for number, one in enumerate(members, 1) for card in _cards_of(one, number, source)]


def check_job(job: WalkJob) -> None:
    """Refuse what would only fail later, in a service."""
    for place, problem in _problems(job):
        raise AppWalkerError(f"{place}: {problem}.")


def check_holds_no_password(job: WalkJob, login: Login) -> None:
    """Cards and the goal go into queue messages and reports as they stand."""
    password = login.password
    if not password or is_weak(password):
        return
    if password in job.config.goal:
        raise AppWalkerError("The goal holds the login's password. Leave it out: the walk logs in by itself.")
    spelt = json.dumps(password)[1:-1]
    for number, card in enumerate(job.config.missions, 1):
        if spelt in json.dumps(card.model_dump(mode="json", exclude_defaults=True)):
            raise AppWalkerError(
                f"Mission card {number} holds the login's password. Write {{{{password}}}} in its place."
            )


def excerpt(text: bytes) -> str:
    """Enough of a refused job to know it by. It ends at the first word that may lead up to a secret."""
    shown = _USERINFO.sub("", text[: 2 * _EXCERPT_CHARACTERS].decode(errors="replace"))
    secret = _SECRET_WORD.search(shown)
    end = min(secret.end() if secret else len(shown), _EXCERPT_CHARACTERS)
    return shown if end == len(shown) else f"{shown[:end]}..."


def _cards_of(member: object, number: int, source: str) -> list[MissionCard]:
    from appwalker.missions import parse_cards

    with contextlib.suppress(ValidationError):
        card = MissionCard.model_validate(member)
        if card.model_dump(mode="json") == member:  # as a walk's own config has it
            return [card]
    text = member if isinstance(member, str) else json.dumps(_without_nulls(member))
    return parse_cards(text, name=f"mission-{number}", source=f"{source}: entry {number}")


def _without_nulls(value: object, depth: int = 4) -> object:
    """Many clients send one for each key that is not set."""
    if depth and isinstance(value, dict):
        return {key: _without_nulls(item, depth - 1) for key, item in value.items() if item is not None}
    return [_without_nulls(item, depth - 1) for item in value] if depth and isinstance(value, list) else value


def _refuse_unknown(fields: dict[str, object], record: BaseModel, within: str = "") -> None:
    known = list(type(record).model_fields)
    for name, value in fields.items():
        if name not in known:
            close = get_close_matches(name[:60], known, n=1)
            hint = f"; did you mean {close[0]}?" if close else "."
            hint = "; a login is named by login_profile." if _SECRET_WORD.search(name) else hint
            raise AppWalkerError(f"{within}{name[:60]}: there is no such field{hint}")
        if isinstance(value, dict) and isinstance(inner := getattr(record, name), BaseModel):
            _refuse_unknown(value, inner, f"{within}{name}.")


def _problems(job: WalkJob) -> Iterator[tuple[str, str]]:
    config = job.config
    for place, urls in (
        ("app_url", [job.app_url]),
        ("config.start_urls", config.start_urls),
        ("config.allow_origins", config.allow_origins),
    ):
        for url in urls:
            if not origin_of(url).startswith(("http://", "https://")) or " " in origin_of(url):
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
