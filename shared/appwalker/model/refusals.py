"""What a server means by an error. No two of them word it alike."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from appwalker.model.endpoint import Endpoint, HttpReply
from appwalker.model.failures import ModelFailure, Unusable
from appwalker.secrets.redaction import Redactor

Cause = Literal[
    "key", "quota", "model", "address", "busy", "length", "images",
    "token_field", "temperature", "system_role", "bounds", "strict", "format", "unknown",
]  # fmt: skip

_QUOTE_CHARS = 200
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_ABOUT_THE_ACCOUNT: tuple[tuple[Cause, str], ...] = (
    ("quota", r"insufficient_quota|credit balance|\blimit: 0(?![\d.]\d|\d)"),
    (
        "key",
        r"(invalid|incorrect|valid|missing)[ _-](x-)?api[ _-]?key|api[ _]key[ _](not valid|invalid|expired)",
    ),
    ("model", r"model_not_found|(unknown|invalid|no such) model|\bmodel\b.{0,120}(not found|not exist)"),
)
_ABOUT_THE_REQUEST: tuple[tuple[Cause, str], ...] = (
    ("length", r"context[ _](length|size|window)|prompt is too long|token count|too many tokens|too large"),
    ("token_field", r"max_completion_tokens"),
    ("length", r"max_tokens"),
    ("temperature", r"temperature"),
    ("bounds", r"(max|min)(items|length)|properties maximum|'(max|min)imum'"),
    ("strict", r"json_schema\.strict"),
    (
        "format",
        r"response_format|json_schema|json_object|json mode|response_?schema|grammar|structured output",
    ),
    ("images", r"image|vision|multi-?modal|mmproj|content.{0,30} must be a string"),
    ("system_role", r"system (role|message|prompt)|developer instruction|roles must alternate|'system'"),
)


@dataclass(frozen=True)
class ServerRefusal:
    cause: Cause
    status: int
    words: str
    wait_s: float | None

    @classmethod
    def of(cls, response: HttpReply) -> "ServerRefusal":
        return cls(_cause(response), response.status, _words(response.text), _seconds(response))

    def failure(self, endpoint: Endpoint, model: str) -> ModelFailure:
        server = f"The model's server at {endpoint.shown}"
        status = f"HTTP {self.status}"
        said = f"{status}: {self.words}" if self.words else status
        match self.cause:
            case "key" if endpoint.key:  # its words may quote a part of the key
                return Unusable(f"{server} refused the API key ({status}). Check APPWALKER_MODEL_API_KEY.")
            case "key":
                return Unusable(f"{server} wants an API key ({status}). Set APPWALKER_MODEL_API_KEY.")
            case "quota":
                return Unusable(f"{server} says that the account has no credit or quota for it ({said}).")
            case "model":
                return Unusable(
                    f"{server} does not know the model {model!r} ({said}). Check APPWALKER_MODEL."
                )
            case "address":
                return Unusable(
                    f"{endpoint.shown} is not an OpenAI-compatible API ({said}). "
                    "Check APPWALKER_MODEL_BASE_URL."
                )
            case "length":
                return ModelFailure(f"The question is too long for the model ({said}).")
        return ModelFailure(f"{server} answered with an error ({said}).")


def _cause(response: HttpReply) -> Cause:
    status, text = response.status, "" if _is_page(response.text) else response.text[:4000].lower()
    if status in (401, 402):
        return "key" if status == 401 else "quota"
    if cause := _first_match(_ABOUT_THE_ACCOUNT, text):
        return cause
    if status == 403:
        return "key"
    if status in (408, 409, 429) or status > 501:
        return "busy"
    if status == 413:
        return "length"
    if status == 404 and "image" in text:  # a router that has no provider for images
        return "images"
    if status == 404 and re.search(r"\bmodels?\b", text):
        return "model"
    if status < 400 or status in (404, 405, 501):
        return "address"
    # llama.cpp and Ollama answer some bad requests with 500.
    return _first_match(_ABOUT_THE_REQUEST, text) or ("busy" if status == 500 else "unknown")


def _first_match(patterns: tuple[tuple[Cause, str], ...], text: str) -> Cause | None:
    return next((cause for cause, pattern in patterns if re.search(pattern, text)), None)


def _is_page(text: str) -> bool:
    return text.lstrip().startswith("<")


def _words(body: str) -> str:
    """The server's own message, on one line that is safe to print."""
    said: object = "" if _is_page(body) else body
    with suppress(ValueError, RecursionError):
        said = json.loads(body)
    if isinstance(said, list) and said:
        said = said[0]
    for member in ("error", "message", "detail"):
        if isinstance(said, dict):
            said = said.get(member, said)
    text = "".join(char if char.isprintable() else " " for char in Redactor().text(str(said)[:2000]))
    return " ".join(text.split())[:_QUOTE_CHARS].rstrip(".")


def _seconds(response: HttpReply) -> float | None:
    """How long the server asks to be left alone. Some say it only in their message."""
    if re.fullmatch(_NUMBER, response.retry_after):
        return float(response.retry_after)
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(response.retry_after).timestamp() - time.time(), 0)
    said = re.search(rf"(?:retry|try again) in ({_NUMBER}) ?s", response.text)
    return float(said[1]) if said else None
