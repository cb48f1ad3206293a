"""Puts one question to the model. This is the guide's only part that waits, and it is outside the machine."""

import contextlib
import dataclasses
import threading
import time
from collections.abc import Iterator

from appwalker.missions.expectations import FORMS
from appwalker.model import CannotSee, Model, ModelFailure, instructions, model_for, usage_of, vision
from appwalker.model.failures import QuestionCancelled
from appwalker.records.guidance import (
    Advice,
    HeadStart,
    Sight,
    Strategy,
    StrategyQuestion,
    Values,
    ValuesQuestion,
    VisionQuestion,
)
from appwalker.records.spec import WrittenExpectations
from appwalker.runtime.messages import AskModel, ReadSpec, SpecRead
from appwalker.runtime.service import Work
from appwalker.settings import Settings
from appwalker.storage.connection import WorkLost

HEAD_START_S = 2.0
SPEC_REPLY_TOKENS = 8000
_SPEC_TIMEOUTS = 3
_POLL_S = 0.05


def advice_on(consult: AskModel, settings: Settings, work: Work) -> Advice:
    about = consult.question.about
    if isinstance(about, HeadStart):
        return _head_start(about, work)
    with _until_withdrawn(consult, work) as cancelled:
        model = model_for(settings, dataclasses.replace(work, cancelled=cancelled))
        advice = _ask(model, about, work) if model else Advice(lack="gone")
    work.board.set(f"answered:{consult.name}", "yes")
    return advice.model_copy(update={"usage": usage_of(work)})


def read_spec(message: ReadSpec, settings: Settings, work: Work) -> SpecRead:
    """A whole suite takes a longer reply, and more time, than any other question."""
    room = {
        "model_reply_tokens": max(settings.model_reply_tokens, SPEC_REPLY_TOKENS),
        "model_timeout_s": settings.model_timeout_s * _SPEC_TIMEOUTS,
    }
    if not (model := model_for(settings.model_copy(update=room), work)):
        return SpecRead(name=message.name, failure="the worker has no model.")
    prompt = instructions.spec_prompt(message.question, work.job.config.spec, FORMS)
    try:
        return SpecRead(name=message.name, written=model.ask(WrittenExpectations, prompt).expectations)
    except ModelFailure as failure:
        return SpecRead(name=message.name, failure=str(failure))


def withdraw(name: str, work: Work) -> None:
    work.board.set(f"withdrawn:{name}", "yes")


def _ask(model: Model, about: StrategyQuestion | ValuesQuestion | VisionQuestion, work: Work) -> Advice:
    goal = work.job.config.goal
    try:
        match about:
            case StrategyQuestion():
                return Advice(strategy=model.ask(Strategy, instructions.strategy_prompt(about, goal)))
            case ValuesQuestion():
                return Advice(values=model.ask(Values, instructions.values_prompt(about, goal)))
            case VisionQuestion():
                if not (image := work.files.get(about.screenshot)):
                    return Advice(lack="failed")
                return Advice(sight=model.ask(Sight, vision.prompt_for(image)))
    except QuestionCancelled:
        return Advice(lack="withdrawn")
    except CannotSee:
        return Advice(lack="blind")
    except ModelFailure:
        return Advice(lack="failed" if model.available else "gone")


def _head_start(timer: HeadStart, work: Work) -> Advice:
    deadline = time.monotonic() + HEAD_START_S
    while not work.board.get(f"answered:{timer.consult}"):
        if work.cancelled.wait(_POLL_S) or time.monotonic() > deadline:
            return Advice(lack="withdrawn")
    return Advice()


@contextlib.contextmanager
def _until_withdrawn(consult: AskModel, work: Work) -> Iterator[threading.Event]:
    cancelled = threading.Event()
    safe_until = time.monotonic() + consult.question.grace_s

    def watch() -> None:
        with contextlib.suppress(WorkLost):
            while not (cancelled.wait(4 * _POLL_S) or work.cancelled.is_set()):
                if time.monotonic() > safe_until and work.board.get(f"withdrawn:{consult.name}"):
                    break
        cancelled.set()

    threading.Thread(target=watch, name="consult", daemon=True).start()
    try:
        yield cancelled
    finally:
        cancelled.set()
