"""Names what is wrong with the model's settings, before anything is started."""

import json
import time
from contextlib import suppress
from difflib import get_close_matches

from pydantic import BaseModel

from appwalker.model.dialect import ServerDialect, temperature_of
from appwalker.model.endpoint import CHAT, Endpoint
from appwalker.model.failures import ModelFailure, Unreachable, Unusable
from appwalker.model.prompt import PreparedPrompt
from appwalker.model.refusals import ServerRefusal
from appwalker.model.replies import completion_in
from appwalker.model.schema import schema_of
from appwalker.settings import Settings

_CHECK_S = 10.0
_LIST_S = 3.0
_REPLY_TOKENS = 16


class _Answer(BaseModel):
    ok: bool


_QUESTION = PreparedPrompt("check", "This tests the connection. Set ok to true.", "", (), schema_of(_Answer))


def check_model(settings: Settings) -> str | None:
    """Raises where a walk could never use the model. Trouble that may pass is returned as a sentence.

    It asks a tiny question, since a list of models may be missing, or open to any key.
    """
    if not settings.model:
        raise Unusable(
            "No model is set up. Set APPWALKER_MODEL and APPWALKER_MODEL_BASE_URL, "
            "and APPWALKER_MODEL_API_KEY if the server wants a key."
        )
    endpoint, name = Endpoint.of(settings), settings.model.strip()
    deadline = time.monotonic() + min(settings.model_timeout_s, _CHECK_S)
    try:
        refusal = _refusal(endpoint, name, temperature_of(settings), deadline)
    except Unreachable:
        raise
    except ModelFailure as failure:
        return str(failure)
    if refusal is None:
        return None
    if refusal.status == 200 and (refusal.words or _models(endpoint) is not None) and not _meant(endpoint):
        return f"The model's server at {endpoint.shown} answered with something that is no chat completion."
    problem = refusal.failure(endpoint, name)
    # A server that rejects so plain a request in every dialect will reject the walk's too.
    if isinstance(problem, Unusable) or (refusal.cause != "busy" and refusal.status < 500):
        raise Unusable(f"{problem}{_advice(refusal, endpoint, name)}")
    return str(problem)


def _refusal(
    endpoint: Endpoint, name: str, temperature: float | None, deadline: float
) -> ServerRefusal | None:
    dialect = ServerDialect()
    while True:
        response = endpoint.send(CHAT, dialect.request(name, _QUESTION, _REPLY_TOKENS, temperature), deadline)
        if response.status == 200 and completion_in(response.text):
            return None
        refusal = ServerRefusal.of(response)
        if refusal.cause == "length":  # a model that reasons cannot finish in so few tokens
            return None
        if not (following := dialect.after(refusal.cause, _QUESTION)):
            return refusal
        dialect = following


def _advice(refusal: ServerRefusal, endpoint: Endpoint, name: str) -> str:
    if refusal.cause == "model" and (known := _models(endpoint)):
        return f" It has {', '.join(repr(one[:80]) for one in get_close_matches(name, known, 5, 0))}."
    if refusal.cause == "address" and 300 <= refusal.status < 400:
        return " A redirect is not followed, since the key would go with it: give the final address."
    if refusal.cause == "address" and (meant := _meant(endpoint)):
        return f" The API is at {meant}."
    if refusal.cause == "address" and "/v1" not in endpoint.shown:
        return " Most end in /v1."
    return ""


def _meant(endpoint: Endpoint) -> str | None:
    """The base URL, if only its `/v1` was left out."""
    missing = not endpoint.shown.endswith("/v1") and _models(endpoint, "/v1") is not None
    return f"{endpoint.shown}/v1" if missing else None


def _models(endpoint: Endpoint, prefix: str = "") -> list[str] | None:
    with suppress(ModelFailure, ValueError, LookupError, TypeError, RecursionError):
        response = endpoint.send(f"{prefix}/models", None, time.monotonic() + _LIST_S)
        return [str(entry["id"]) for entry in json.loads(response.text)["data"]]
    return None
