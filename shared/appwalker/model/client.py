"""The model as its callers see it: a typed answer, or a failure to go on without."""

from dataclasses import replace

from appwalker.model import failures
from appwalker.model.cache import Cache
from appwalker.model.exchange import ModelConnection, ModelExchange
from appwalker.model.prompt import PreparedPrompt, Prompt
from appwalker.model.replies import T
from appwalker.model.schema import schema_of
from appwalker.records.model_usage import ModelUsage
from appwalker.secrets.redaction import Redactor

STRIKES = 5
"""Unanswered questions in a row, after which the model is given up. One that timed out counts double."""
_TEXT, _IMAGES = "strikes:text", "strikes:images"


class Model:
    """Safe to share between threads."""

    def __init__(
        self, line: ModelConnection, redactor: Redactor, cache: Cache | None, *, images: bool
    ) -> None:
        self.name = line.model
        self._connection = line
        self._budget = line.tally
        self._redactor = redactor
        self._cache = cache
        self._images = images

    @property
    def sees(self) -> bool:
        """Whether images may be sent. It turns false once the server has refused one."""
        return self._images and self._budget.recall("blind") is None

    @property
    def available(self) -> bool:
        """False once the budget is spent or the model is given up. The cache may still answer."""
        return self._budget.recall("spent") is None and self._budget.recall("given_up") is None

    @property
    def usage(self) -> ModelUsage:
        return self._budget.usage()

    def ask(self, reply: type[T], prompt: Prompt, *, fresh: bool = False) -> T:
        """Raises `ModelFailure`. With `fresh`, the cache is neither read nor written."""
        try:
            return self._ask(reply, prompt, None if fresh else self._cache)
        except failures.CannotSee:
            if not prompt.images_optional:
                raise
        return self.ask(reply, replace(prompt, images=()), fresh=fresh)

    def _ask(self, reply: type[T], prompt: Prompt, cache: Cache | None) -> T:
        if self._connection.cancelled.is_set():
            raise failures.QuestionCancelled("The question to the model was called off.")
        if prompt.images and not self.sees:
            raise failures.CannotSee("The model takes no images.")
        self._budget.keep("name", self.name)
        question = PreparedPrompt.of(prompt, schema_of(reply), self._redactor)
        if cache and (known := cache.get(question, reply)) is not None:
            self._budget.count("cached")
            return known
        if reason := self._budget.recall("given_up"):
            raise failures.ModelFailure(reason)
        if spent := self._budget.recall("spent"):
            raise failures.BudgetSpent(f"{spent}.")
        try:
            record = ModelExchange(self._connection).answer(question, reply)
        except (failures.BudgetSpent, failures.QuestionCancelled):
            raise
        except failures.ModelFailure as failure:
            self._strike(failure, question)
            raise
        self._budget.count("answered")
        for streak in (_TEXT, _IMAGES) if question.images else (_TEXT,):
            self._budget.keep(streak, str(self._budget.count(streak, 0)))
        if cache:
            cache.put(question, record)
        return record

    def _strike(self, failure: failures.ModelFailure, question: PreparedPrompt) -> None:
        """Where images may be to blame, the failure has a streak of its own, which ends only the images."""
        budget = self._budget
        streak = _IMAGES if question.images and not isinstance(failure, failures.Unreachable) else _TEXT
        budget.count("failed")
        at_last_answer = int(budget.recall(streak) or 0)
        strikes = budget.count(streak, 2 if isinstance(failure, failures.TooSlow) else 1) - at_last_answer
        if isinstance(failure, failures.Unusable) or (strikes >= STRIKES and streak == _TEXT):
            budget.keep("given_up", str(failure))
            budget.note("given_up", f"The model was given up, so the work went on mechanically. {failure}")
        elif isinstance(failure, failures.CannotSee) or strikes >= STRIKES:
            budget.keep("blind", str(failure))
            budget.note("blind", f"The model was shown no more screenshots. {failure}")
        else:
            topic = type(failure).__name__
            budget.note(topic, f"A question to the model failed and was passed over. {failure}")
