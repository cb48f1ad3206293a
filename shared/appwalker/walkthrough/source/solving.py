"""Finds answers that keep a form's rules, and answers that break one of them."""

import heapq
import time
from collections.abc import Callable, Iterable
from datetime import date
from itertools import chain, product
from typing import Any, NamedTuple

from appwalker.forms import Filler
from appwalker.forms.rules import TOKEN
from appwalker.forms.slots import PinnedValues, slots_of
from appwalker.records.config import WalkConfig
from appwalker.records.surface import Observation
from appwalker.walkthrough.source.candidates import Candidates
from appwalker.walkthrough.source.evaluation import holds
from appwalker.walkthrough.source.formats import FORMATS
from appwalker.walkthrough.source.live_fields import answers_in, values_of, with_answer
from appwalker.walkthrough.source.meaning import demand_of, others_in, scope_of
from appwalker.walkthrough.source.records import (
    Answers,
    Breach,
    FieldRule,
    JoinedField,
    JoinedForm,
    Rule,
    Term,
)
from appwalker.walkthrough.source.terms import (
    all_of,
    any_of,
    applied,
    constant,
    field,
    fields_in,
    negated,
    unknown_in,
)

MAX_TRIES = 2500
MAX_SEARCH_S = 1.5
"""Of processor time for one field, which only a regular expression that backtracks uses up."""
_OTHER_TOKEN = "zqaeiou"
_GOAL_WEIGHT = 100


def broken_rules(form: JoinedForm, answers: Answers, today: date | None = None) -> list[FieldRule]:
    """A rule that cannot be worked out is not among them."""
    return _Solver(form, WalkConfig(), today).broken(answers)


def valid_answers(
    form: JoinedForm,
    config: WalkConfig,
    start: Answers | None = None,
    fixed: Answers | None = None,
    today: date | None = None,
) -> Answers:
    """The usual values, or those in `start`, mended where they break a rule. Pinned and `fixed` ones stay.

    Where the rules cannot all be kept, as many as possible are: `broken_rules` names the rest.
    """
    solver = _Solver(form, config, today)
    page = Observation(url="", controls=[control for joined in form.fields for control in joined.controls])
    usual = answers_in(form, Filler(config, today).valid(page, form.form_key))
    pinned = {name: usual[name] for name in usual if any(s.pinned is not None for s in solver.slots[name])}
    kept = pinned | (fixed or {})
    return solver.mended(usual | (start or {}) | kept, set(kept))


def breaches(form: JoinedForm, valid: Answers, today: date | None = None) -> list[Breach]:
    """One for each rule of each field."""
    solver = _Solver(form, WalkConfig(), today)
    return [solver.breach(joined, rule, valid) for joined in form.fields for rule in joined.rules]


class _Demand(NamedTuple):
    owner: str
    rule: Rule
    term: Term
    names: list[str]


class _Solver:
    def __init__(self, form: JoinedForm, config: WalkConfig, today: date | None) -> None:
        self._form, self._today = form, today or date.today()
        self._fields = {joined.name: joined for joined in form.fields}
        pins = PinnedValues(config.values)
        self.slots = {f.name: slots_of(f.controls, None, pins, config.seed, self._today) for f in form.fields}
        self._demands = [
            _Demand(name, rule, demand_of(_assumed(rule), name), [name, *others_in(rule, name)])
            for name, joined in self._fields.items()
            for rule in joined.rules
            if rule.kind != "unknown"
        ]

    def broken(self, answers: Answers) -> list[FieldRule]:
        failing = (d for d in self._failing(answers) if not unknown_in(d.rule.when))
        return [FieldRule(field=demand.owner, rule=demand.rule) for demand in failing]

    def mended(self, answers: Answers, kept: set[str], goal: Term | None = None) -> Answers:
        """Each field is first held to its own rules; only then is one changed for the sake of another."""
        for own_only in (True, True, False, True):
            for name in self._fields:
                demands = [d for d in self._demands if (d.owner == name if own_only else name in d.names)]
                if name not in kept and self._failing(answers, demands, strict=True):
                    answers = self._best(name, answers, demands, goal)
        return answers

    def breach(self, joined: JoinedField, rule: Rule, valid: Answers) -> Breach:
        name = joined.name
        goal, scope = negated(demand_of(rule, name)), scope_of(rule, name)
        if rule.kind == "unknown":
            return Breach(field=name, rule=rule, reason="the rule was not understood")
        if rule.kind == "format":
            # Libraries differ on the edges of a format, so only what none of them takes is tried.
            texts = (FORMATS[rule.argument].spoilt, "")
            goal = all_of([goal, any_of(applied("===", field(name), constant(text)) for text in texts)])
        if unknown_in(rule.when) or holds(goal, self._values(valid)) is None:
            return Breach(field=name, rule=rule, reason="it hangs on something that this page does not show")
        answers, guards = valid, [other for other in fields_in(rule.when) if other in self._fields]
        for other in guards:
            if other != name and not holds(scope, self._values(answers)):
                answers = self._best(other, answers, self._own(other), scope, spoiling=True)
        rest = [demand for demand in self._own(name) if demand.rule is not rule]
        # Many forms let an empty field skip its checks in ways that the source does not make plain.
        is_one_letter = (rule.kind, rule.argument) == ("min_length", "1")
        is_presence = rule.kind in ("required", "checked") or is_one_letter
        names = (name, *(other for other in others_in(rule, name) if other in self._fields))
        for may_be_empty, changed in product((True,) if is_presence else (False, True), names):
            demands = rest if changed == name else self._own(changed)
            tried = self._best(changed, answers, demands, goal, spoiling=True, may_be_empty=may_be_empty)
            if holds(goal, self._values(tried)):
                tried = self.mended(tried, {name, changed, *guards}, goal)
                own = FieldRule(field=name, rule=rule)
                others = [broken for broken in self.broken(tried) if broken != own]
                return Breach(field=name, rule=rule, answers=tried, also_breaks=others)
        return Breach(field=name, rule=rule, reason="no value that breaks it was found that the field takes")

    def _own(self, name: str) -> list[_Demand]:
        return [demand for demand in self._demands if demand.owner == name]

    def _values(self, answers: Answers) -> dict[str, Any]:
        return values_of(self._form, answers, self._today)

    def _failing(
        self, answers: Answers, demands: list[_Demand] | None = None, strict: bool = False
    ) -> list[_Demand]:
        values = self._values(answers)
        worlds = _worlds(values) if strict else [values]
        chosen = self._demands if demands is None else demands
        return [d for d in chosen if any(holds(d.term, world) is False for world in worlds)]

    def _best(
        self,
        name: str,
        answers: Answers,
        demands: list[_Demand],
        goal: Term | None,
        spoiling: bool = False,
        may_be_empty: bool = True,
    ) -> Answers:
        joined, values = self._fields[name], self._values(answers)
        terms = [demand.term for demand in demands]
        source = Candidates(joined, self.slots[name], [*([goal] if goal else []), *terms], values)
        others = _worlds(values)[-1]

        def cost(answer: str | None) -> int:
            worlds = [with_answer(values, joined, answer)]
            if others is not values or TOKEN in (answer or ""):
                worlds.append(with_answer(others, joined, answer and answer.replace(TOKEN, _OTHER_TOKEN)))
            missed = goal is not None and not all(holds(goal, world) for world in worlds)
            missed |= answer == "" and not may_be_empty
            failed = sum(any(holds(term, world) is False for world in worlds) for term in terms)
            return _GOAL_WEIGHT * missed + failed

        # A password may be the user's own, and nothing that is made from it may reach a report.
        present = [] if spoiling and self.slots[name][0].meaning == "password" else [answers.get(name)]
        first = chain(present, source.spoilt(may_be_empty) if spoiling else (), source.whole())
        answer = _cheapest(first, source, cost)
        rest = {other: value for other, value in answers.items() if other != name}
        return rest if answer is None else answers | {name: answer}


def _assumed(rule: Rule) -> Rule:
    """It does no harm to keep a rule that may not apply."""
    return rule.model_copy(update={"when": None}) if unknown_in(rule.when) else rule


def _worlds(values: dict[str, Any]) -> list[dict[str, Any]]:
    """The unique token has other letters in each run, so an answer must be right whatever they are."""
    unique = {name: value for name, value in values.items() if isinstance(value, str) and TOKEN in value}
    changed = {name: value.replace(TOKEN, _OTHER_TOKEN) for name, value in unique.items()}
    return [values, values | changed] if changed else [values]


def _cheapest(
    first: Iterable[str | None], source: Candidates, cost: Callable[[str | None], int]
) -> str | None:
    """Best-first search, from whole answers on to changes of the most promising."""
    deadline = time.thread_time() + MAX_SEARCH_S
    costs: dict[str | None, int] = {}
    waiting: list[tuple[int, int, str]] = []
    batch = first
    while True:
        for answer in batch:
            if answer in costs or not source.can_enter(answer):
                continue
            costs[answer] = cost(answer)
            if not costs[answer]:
                return answer
            if len(costs) >= MAX_TRIES or time.thread_time() > deadline:
                return min(costs, key=costs.__getitem__)
            if answer and source.is_free_text:
                heapq.heappush(waiting, (costs[answer], len(costs), answer))
        if not waiting:
            return min(costs, key=costs.__getitem__, default=None)
        batch = source.near(heapq.heappop(waiting)[2])
