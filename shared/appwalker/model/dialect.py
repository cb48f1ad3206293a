"""What one server takes in a request, as learnt from its refusals."""

import re
from typing import Literal

from appwalker.model.prompt import MAX_DATA_CHARS, Json, PreparedPrompt
from appwalker.model.refusals import Cause
from appwalker.model.schema import is_strict, without_bounds
from appwalker.records.base import Record
from appwalker.settings import Settings

_MIN_DATA_CHARS = 500
_SHORT_REPLY_TOKENS = 1024
_LOOPS_WHEN_COLD = re.compile(r"gemini(?!-[12]\.)", re.IGNORECASE)
"""From version 3 on, Gemini takes a low temperature without complaint, and may then repeat itself."""


def temperature_of(settings: Settings) -> float | None:
    """None leaves it to the server."""
    if settings.model_temperature is not None:
        return settings.model_temperature
    return None if _LOOPS_WHEN_COLD.search(settings.model or "") else 0


class ServerDialect(Record):
    format: Literal["json_schema", "json_object", "text"] = "json_schema"
    bounds: bool = True
    """It takes limits on numbers and lengths in a schema."""
    only_strict: bool = False
    """It takes only schemas that it can enforce."""
    token_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    temperature: bool = True
    system_role: bool = True
    data_chars: int = MAX_DATA_CHARS
    reply_tokens: int | None = None

    def request(
        self, model: str, question: PreparedPrompt, reply_tokens: int, temperature: float | None
    ) -> Json:
        body: Json = {"model": model, "messages": question.messages(system_role=self.system_role)}
        body[self.token_field] = reply_tokens
        if self.temperature and temperature is not None:
            body["temperature"] = temperature
        strict = is_strict(question.schema)
        if self.format == "json_schema" and (strict or not self.only_strict):
            name = re.sub(r"[^\w-]", "_", question.purpose, flags=re.ASCII)[:64]
            schema = question.schema if self.bounds else without_bounds(question.schema)
            described = {"name": name, "strict": strict, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif self.format == "json_object":
            body["response_format"] = {"type": "json_object"}
        return body

    def after(self, cause: Cause, question: PreparedPrompt) -> "ServerDialect | None":
        """What to try next, or None if nothing is left to give way on."""
        changes: dict[str, object] = {}
        if cause == "token_field" and self.token_field == "max_tokens":
            changes = {"token_field": "max_completion_tokens"}
        elif cause in ("temperature", "system_role"):
            changes = {cause: False}
        elif cause == "bounds" and self.bounds:
            changes = {"bounds": False}
        elif cause == "strict" and not (self.only_strict or is_strict(question.schema)):
            changes = {"only_strict": True}
        elif cause in ("bounds", "strict", "format", "unknown"):
            changes = {"format": "json_object" if self.format == "json_schema" else "text"}
        elif cause in ("length", "token_field"):
            # Some servers count the longest reply against the context, and others cap it.
            changes = {"reply_tokens": _SHORT_REPLY_TOKENS}
            half = min(len(question.data), self.data_chars) // 2
            if self.reply_tokens and half >= _MIN_DATA_CHARS:
                changes = {"data_chars": half}
        changed = self.model_copy(update=changes)
        return None if changed == self else changed
