"""The questions that are with the model, and each purpose's share of the budget."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from appwalker.records.config import WalkConfig
from appwalker.records.guidance import Advice, Purpose, Question, Subject
from appwalker.records.model_usage import ModelUsage
from appwalker.runtime.messages import Advised, AskModel, Message, Withdraw

_SHARES: dict[str, dict[Purpose, float]] = {
    "hybrid": {"strategy": 0.3, "values": 0.15, "vision": 0.35},
    "ai": {"strategy": 0.45, "values": 0.1, "vision": 0.25},
}
"""Of the walk's calls. The rest is left to the visual judge and its proofs."""
_BESIDE_MISSIONS = 0.6
"""What is left of each share where a mission or a spec needs the model too."""
_TASKS: dict[Purpose, str] = {
    "strategy": "Ranking actions",
    "values": "Writing form values",
    "vision": "Reading screenshots",
}


@dataclass
class _Open:
    kind: str
    take: Callable[[Advice], None]
    adds_work: bool
    withdrawn: bool = False


class PendingQuestions:
    def __init__(self, config: WalkConfig) -> None:
        self.usage = ModelUsage(max_calls=config.model_calls, max_tokens=config.model_tokens)
        self.notes: dict[str, str] = {}
        """By topic."""
        self.is_gone = False
        self._config = config
        is_shared = config.spec or any(card.needs_model for card in config.missions)
        self._scale = _BESIDE_MISSIONS if is_shared else 1
        self._open: dict[str, _Open] = {}
        self._outbox: list[Message] = []
        self._asked = 0

    @property
    def may_add_work(self) -> bool:
        return any(one.adds_work for one in self._open.values())

    def count(self, kind: str) -> int:
        return sum(one.kind == kind for one in self._open.values())

    def affords(self, purpose: Purpose, part: float = 1) -> bool:
        """Call this only with a question at hand, since a no for the whole share is noted."""
        config, usage, shares = self._config, self.usage, _SHARES[self._config.mode]
        own = math.ceil(config.model_calls * shares[purpose] * self._scale * part)
        whole = sum(shares.values()) * self._scale
        has_calls = usage.calls_by_purpose.get(purpose, 0) + self.count(purpose) < own
        has_budget = usage.calls < config.model_calls * whole and usage.tokens < config.model_tokens * whole
        if not (has_calls and has_budget) and part == 1 and not self.is_gone:
            self.notes[purpose] = (
                f"{_TASKS[purpose]} spent its share of the model's budget, and the walk went on mechanically "
                "in that. --model-calls and --model-tokens raise the budget."
            )
        return has_calls and has_budget and not self.is_gone

    def ask(
        self, about: Subject, take: Callable[[Advice], None], *, grace_s: float = 0, adds_work: bool = False
    ) -> str:
        """A question that `adds_work` is waited for even when the browsers have nothing left."""
        self._asked += 1
        name = f"{about.kind}-{self._asked}"
        self._open[name] = _Open(about.kind, take, adds_work)
        self._outbox.append(AskModel(name=name, question=Question(about=about, grace_s=grace_s)))
        return name

    def take(self, message: Advised) -> None:
        if (asked := self._open.pop(message.name, None)) is None:
            return
        advice = message.advice
        if advice.usage and advice.usage.calls >= self.usage.calls:
            self.usage = advice.usage
        self.is_gone |= advice.lack == "gone"
        if advice.lack == "broken":
            self.notes["broken"] = "A question to the model made its worker fail, and was passed over."
        asked.take(advice)

    def withdraw(self, *, all_of_them: bool) -> None:
        for name, one in self._open.items():
            if not one.withdrawn and one.kind != "head_start" and (all_of_them or not one.adds_work):
                one.withdrawn = True
                self._outbox.append(Withdraw(name=name))

    def to_send(self) -> list[Message]:
        sent, self._outbox = self._outbox, []
        return sent
