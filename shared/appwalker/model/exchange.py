"""One question, from its first request to a valid reply: retries, fallbacks and the budget."""

import random
import threading
import time
from dataclasses import dataclass

from appwalker.model.budget import ModelBudget
from appwalker.model.dialect import ServerDialect
from appwalker.model.endpoint import CHAT, Endpoint
from appwalker.model.failures import (
    CannotSee,
    Dropped,
    Malformed,
    ModelFailure,
    QuestionCancelled,
    TooSlow,
    Unreachable,
)
from appwalker.model.prompt import PreparedPrompt, tokens_in
from appwalker.model.refusals import ServerRefusal
from appwalker.model.replies import Completion, T, completion_in, record_in

RETRIES = 2
BACKOFF_S = 0.5
_RESERVE_POLL_S = 0.1


@dataclass(frozen=True)
class ModelConnection:
    """What all questions to one model have in common."""

    endpoint: Endpoint
    model: str
    timeout_s: float
    reply_tokens: int
    temperature: float | None
    tally: ModelBudget
    cancelled: threading.Event


class ModelExchange:
    def __init__(self, connection: ModelConnection) -> None:
        self._connection = connection
        self._budget = connection.tally
        self._deadline = time.monotonic() + connection.timeout_s
        known = connection.tally.recall("dialect") or "{}"
        self._known = self._dialect = ServerDialect.model_validate_json(known)
        self._retries = 0

    def answer(self, question: PreparedPrompt, reply: type[T]) -> T:
        """A malformed reply is sent back once, with the complaint."""
        while True:
            completion = Completion()
            try:
                completion = self._completion(question)
                return record_in(completion, reply)
            except Malformed as complaint:
                self._budget.count("malformed")
                if question.correction:
                    raise Malformed(f"The model's reply was malformed twice: {complaint}.") from None
                question = question.corrected(completion.text, str(complaint))

    def _completion(self, question: PreparedPrompt) -> Completion:
        while True:
            try:
                outcome = self._call(question.cut(self._dialect.data_chars))
            except (Unreachable, Dropped) as failure:
                self._back_off(failure)
                continue
            if isinstance(outcome, ServerRefusal):
                self._give_way(outcome, question)
                continue
            if self._dialect != self._known:  # only what led to an answer is worth passing on
                self._budget.keep("dialect", self._dialect.model_dump_json())
            if len(question.data) > self._dialect.data_chars:
                self._budget.note(
                    "cut", "Some pages were too long for the model, which saw only their start."
                )
            return outcome

    def _give_way(self, refusal: ServerRefusal, question: PreparedPrompt) -> None:
        failure = refusal.failure(self._connection.endpoint, self._connection.model)
        if refusal.cause == "busy":
            self._back_off(failure, refusal.wait_s)
        elif dialect := self._dialect.after(refusal.cause, question):
            self._dialect = dialect
        elif question.images and refusal.cause in ("images", "unknown"):
            raise CannotSee(f"The model takes no images (HTTP {refusal.status}: {refusal.words}).")
        else:
            raise failure

    def _back_off(self, failure: ModelFailure, wait_s: float | None = None) -> None:
        if wait_s is None:
            wait_s = BACKOFF_S * 2**self._retries * random.uniform(0.75, 1.25)
        self._retries += 1
        if self._retries > RETRIES:
            raise failure
        self._pause(wait_s, failure)

    def _pause(self, seconds: float, too_late: ModelFailure) -> None:
        if time.monotonic() + seconds >= self._deadline:
            raise too_late
        if self._connection.cancelled.wait(seconds):
            raise QuestionCancelled("The question to the model was called off.")

    def _call(self, question: PreparedPrompt) -> Completion | ServerRefusal:
        connection, estimate = self._connection, question.estimated_tokens()
        wanted = min(connection.reply_tokens, self._dialect.reply_tokens or connection.reply_tokens)
        while (granted := self._budget.reserve(estimate, wanted)) is None:
            self._pause(_RESERVE_POLL_S, ModelFailure("Other calls hold the last of the model's tokens."))
        used, started = (0, 0), time.monotonic()
        try:
            self._budget.take_call(question.purpose)
            body = self._dialect.request(connection.model, question, granted, connection.temperature)
            response = connection.endpoint.send(CHAT, body, self._deadline, connection.cancelled)
            if response.status != 200:
                return ServerRefusal.of(response)
            completion = completion_in(response.text)
            if completion and completion.counts:
                used = completion.counts.prompt_tokens, completion.counts.out
            else:
                used = estimate, min(tokens_in(completion.text), granted) if completion else 0
                self._budget.count("estimated")
            if not completion:
                raise Malformed("it is not a chat completion")
            return completion
        except (TooSlow, QuestionCancelled):  # the server has read the question, and will charge for it
            used = estimate, 0
            self._budget.count("estimated")
            raise
        finally:
            self._budget.settle(estimate + granted, *used, time.monotonic() - started)
