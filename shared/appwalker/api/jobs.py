"""Reads the JSON jobs that any program may push. No reason repeats a value, which might be a secret."""

import contextlib
import json
from difflib import get_close_matches

from pydantic import BaseModel, ValidationError

from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.model.modes import settled
from appwalker.records.job import WalkJob
from appwalker.records.mission import MissionCard
from appwalker.runtime.inbox import Taken
from appwalker.runtime.jobs import MAX_JOB_BYTES, MAX_MISSIONS, SECRET_WORD
from appwalker.settings import Settings
from appwalker.text.files import NOT_UNICODE, lone_surrogate_in


def start_pushed(client: Client, settings: Settings | None, pushed: Taken) -> str:
    """Returns the walk's id."""
    job = read_job(pushed.text, pushed.receipt)
    asked = job.config.mode if "mode" in job.config.model_fields_set else None
    return client.admit(settled(job, asked, settings))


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
    if (place := lone_surrogate_in(fields)) is not None:
        raise AppWalkerError(f"{place[:100] or 'The job'}: {NOT_UNICODE}.")
    if fields.get("commands") is not None:
        raise AppWalkerError("commands: a job cannot ask for an app to be started or reset.")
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
            hint = "; a login is named by login_profile." if SECRET_WORD.search(name) else hint
            raise AppWalkerError(f"{within}{name[:60]}: there is no such field{hint}")
        if isinstance(value, dict) and isinstance(inner := getattr(record, name), BaseModel):
            _refuse_unknown(value, inner, f"{within}{name}.")
