"""The budget and the usage, in counters that all workers of a walk share."""

import threading
from collections import Counter
from typing import Protocol

from appwalker.model.failures import BudgetSpent
from appwalker.records.model_usage import ModelUsage

MIN_REPLY_TOKENS = 128
_MAX_NOTES = 10


class Counters(Protocol):
    """The part of a walk's shared state that a budget needs."""

    def add(self, name: str, amount: int) -> int: ...

    def get(self, name: str) -> str | None: ...

    def set(self, name: str, value: str) -> None: ...


class MemoryCounters:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()
        self._values: dict[str, str] = {}

    def add(self, name: str, amount: int) -> int:
        with self._lock:
            self._counts[name] += amount
            return self._counts[name]

    def get(self, name: str) -> str | None:
        return self._values.get(name)

    def set(self, name: str, value: str) -> None:
        self._values[name] = value


class ModelBudget:
    def __init__(self, counters: Counters, max_calls: int | None, max_tokens: int | None) -> None:
        self._counters = counters
        self._max_calls = max_calls
        self._max_tokens = max_tokens

    def count(self, name: str, amount: int = 1) -> int:
        return self._counters.add(f"model:count:{name}", amount)

    def recall(self, name: str) -> str | None:
        return self._counters.get(f"model:{name}")

    def keep(self, name: str, value: str) -> None:
        self._counters.set(f"model:{name}", value)

    def note(self, topic: str, sentence: str) -> None:
        """Only the first sentence on a topic is kept."""
        if self.count(f"noted:{topic}") == 1:
            self._append("notes", sentence)

    def reserve(self, tokens_in: int, tokens_out: int) -> int | None:
        """Hold tokens for a call, and give the length that its reply may have.

        None means that calls under way hold what is left, and may give some back.
        """
        if self._max_tokens is None:
            return tokens_out
        over = max(self.count("held", tokens_in + tokens_out) - self._max_tokens, 0)
        if tokens_out - over >= MIN_REPLY_TOKENS:
            self.count("held", -over)
            return tokens_out - over
        self.count("held", -tokens_in - tokens_out)
        used = self.count("tokens_in", 0) + self.count("tokens_out", 0)
        if used + tokens_in + MIN_REPLY_TOKENS > self._max_tokens:
            raise self.spent(self._max_tokens, "token")
        return None

    def take_call(self, purpose: str) -> None:
        taken = self.count("calls")
        if self._max_calls is not None and taken > self._max_calls:
            raise self.spent(self._max_calls, "call")
        if self.count(f"purpose:{purpose}") == 1:
            self._append("purposes", purpose)

    def settle(self, held: int, tokens_in: int, tokens_out: int, seconds: float) -> None:
        self.count("tokens_in", tokens_in)
        self.count("tokens_out", tokens_out)
        self.count("held", tokens_in + tokens_out - held)
        self.count("milliseconds", round(seconds * 1000))

    def spent(self, limit: int, unit: str) -> BudgetSpent:
        sentence = f"The model's budget of {limit:,} {unit}{'s' * (limit != 1)} was spent"
        self.keep("spent", sentence)
        self.note("spent", f"{sentence}, so the work went on mechanically.")
        return BudgetSpent(f"{sentence}.")

    def usage(self) -> ModelUsage:
        by_purpose = {name: self.count(f"purpose:{name}", 0) for name in sorted(self._list("purposes"))}
        return ModelUsage(
            model=self.recall("name") or "",
            calls=sum(by_purpose.values()),
            answered=self.count("answered", 0),
            cached=self.count("cached", 0),
            failed=self.count("failed", 0),
            malformed=self.count("malformed", 0),
            tokens_in=self.count("tokens_in", 0),
            tokens_out=self.count("tokens_out", 0),
            estimated=self.count("estimated", 0) > 0,
            seconds=self.count("milliseconds", 0) / 1000,
            calls_by_purpose=by_purpose,
            max_calls=self._max_calls,
            max_tokens=self._max_tokens,
            budget_spent=self.recall("spent") is not None,
            given_up=self.recall("given_up") is not None,
            notes=self._list("notes")[:_MAX_NOTES],
        )

    def _append(self, name: str, value: str) -> None:
        self.keep(f"{name}:{self.count(name)}", value)

    def _list(self, name: str) -> list[str]:
        values = (self.recall(f"{name}:{index + 1}") for index in range(self.count(name, 0)))
        return [value for value in values if value is not None]
