"""A walk of a paper app, with a model that is a few functions."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from appwalker.records.ai_state import AiState
from appwalker.records.config import WalkConfig
from appwalker.records.guidance import Advice
from appwalker.records.job import WalkJob
from appwalker.records.model_usage import ModelUsage
from appwalker.runtime.messages import Advised, AskModel, Drained, Expand, StartWalk, Withdraw
from appwalker_services.frontier.machine import Frontier
from tests.support.paper_app import BASE, answer

_REPLIES = {"strategy": "strategy", "values": "values", "vision": "sight"}


@dataclass
class Guided:
    actions: list = field(default_factory=list)
    questions: list = field(default_factory=list)
    withdrawn: list = field(default_factory=list)
    journal: list = field(default_factory=list)
    """Each message that the machine took, with what it sent."""
    walk: object = None

    @property
    def labels(self):
        return [action.step.target_label for action in self.actions[1:]]

    @property
    def state(self):
        return AiState.of(self.walk)

    def asked(self, kind):
        return [question for question in self.questions if question.kind == kind]


def choosing(first=(), dead_ends=()):
    """A strategist that knows offers by a part of their words."""

    def picks(question, parts):
        found = [
            (part, one.number)
            for part in parts
            for one in question.offers
            if part in f"{one.action} {one.near}"
        ]
        return [{"offer": number, "reason": f"it says {part}"} for part, number in found][:5]

    return lambda question: {"first": picks(question, first), "dead_ends": picks(question, dead_ends)}


def guided_walk(pages, *, model, slow=False, react=None, halt_after=None, **config):
    """`model` maps a purpose to a function that gives a reply, or the name of a lack.

    A `slow` model answers only when no browser has work, and never once its question is withdrawn.
    `react(action, trial)` may change what an action led to.
    """
    job = WalkJob(walk_id="paper", app_url=BASE + "/", config=WalkConfig(**{"mode": "hybrid", **config}))
    frontier, run, calls = Frontier(job), Guided(), Counter()
    expansions, questions = [], []

    def apply(message):
        run.journal.append((message, sent := frontier.apply(message)))
        expansions.extend(one for one in sent if isinstance(one, Expand))
        questions.extend(one for one in sent if isinstance(one, AskModel))
        run.withdrawn += [one.name for one in sent if isinstance(one, Withdraw)]

    def advice_on(asked):
        about = asked.question.about
        if about.kind == "head_start" or (slow and asked.name in run.withdrawn):
            return Advice(lack="withdrawn" if slow else None)
        run.questions.append(about)
        calls[about.kind] += 1
        reply = model[about.kind](about) if about.kind in model else "failed"
        given = {"lack": reply} if isinstance(reply, str) else {_REPLIES[about.kind]: reply}
        return Advice(**given, usage=ModelUsage(calls=calls.total(), calls_by_purpose=calls))

    apply(StartWalk())
    while (expansions or questions) and len(run.journal) != halt_after:
        timers = [one for one in questions if slow and one.question.about.kind == "head_start"]
        if timers or (questions and not (slow and expansions)):
            questions.remove(asked := (timers or questions)[0])
            apply(Advised(name=asked.name, advice=advice_on(asked)))
            continue
        expanded = answer(expand := expansions.pop(0), pages)
        run.actions += expand.actions
        for action, trial in zip(expand.actions, expanded.trials, strict=True):
            trial.screenshot = action.href and action.href.removeprefix(BASE)
            if react:
                react(action, trial)
        apply(expanded)
    (conclude,) = frontier.apply(Drained(started_at=datetime.now(UTC)))
    run.walk = conclude.walk
    return run
