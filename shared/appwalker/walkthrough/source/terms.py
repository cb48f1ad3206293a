"""Builds conditions and takes them apart."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from appwalker.walkthrough.source.evaluation import Undecided, value_of
from appwalker.walkthrough.source.operations import truthy
from appwalker.walkthrough.source.records import Term

MAX_TERMS = 600
MAX_DEPTH = 40


def constant(value: str | float | bool | None) -> Term:
    is_whole = isinstance(value, int) and not isinstance(value, bool)
    return Term(op="value", value=float(value or 0) if is_whole else value)


TRUE, FALSE, NOTHING = constant(True), constant(False), constant(None)


def field(name: str) -> Term:
    return Term(op="field", value=name)


def unknown(what: str, *inputs: Term) -> Term:
    """It keeps the fields that went into it, so that a rule can be listed with its field."""
    return Term(op="unknown", value=what[:80], terms=[field(name) for name in fields_in(*inputs)[:8]])


def regex(source: str, flags: str = "") -> Term:
    return Term(op="regex", terms=[constant(source), constant(flags)])


def applied(op: str, *terms: Term) -> Term:
    """Worked out at once where it can be."""
    if op in ("&&", "||", "??", "?:") and terms[0].op == "value":
        first = terms[0].value
        if op == "?:":
            return terms[1] if truthy(first) else terms[2]
        stops = first is not None if op == "??" else truthy(first) == (op == "||")
        return terms[0] if stops else terms[1]
    return bounded(_folded(Term(op=op, terms=list(terms))))


def bounded(term: Term) -> Term:
    level, count = [term], 0
    for _ in range(MAX_DEPTH):
        level = [part for whole in level for part in whole.terms]
        count += len(level)
        if not level:
            return term
        if count > MAX_TERMS:
            break
    return unknown("a very long expression", term)


def _folded(term: Term) -> Term:
    if term.op != "Date" and all(part.op in ("value", "regex", "list") for part in term.terms):
        with suppress(Undecided):
            value = value_of(term, {})
            if isinstance(value, str | bool) or (isinstance(value, float) and math.isfinite(value)):
                return constant(value)
    return term


def negated(term: Term) -> Term:
    """For where only truth counts: `!!x` is `x`."""
    return term.terms[0] if term.op == "!" else applied("!", term)


def all_of(terms: Iterable[Term]) -> Term:
    return _chained("&&", [term for term in terms if term != TRUE]) or TRUE


def any_of(terms: Iterable[Term]) -> Term:
    return _chained("||", [term for term in terms if term != FALSE]) or FALSE


def _chained(op: str, terms: list[Term]) -> Term | None:
    if len(terms) < 2:
        return terms[0] if terms else None
    half = len(terms) // 2
    return applied(op, _chained(op, terms[:half]) or TRUE, _chained(op, terms[half:]) or TRUE)


def conjuncts(term: Term) -> list[Term]:
    """Terms that are all true exactly when this one is."""
    if term.op in ("&&", "Boolean"):
        return [part for side in term.terms for part in conjuncts(side)]
    if term.op == "!":
        inner = term.terms[0]
        if inner.op in ("||", "Boolean"):
            return [part for side in inner.terms for part in conjuncts(negated(side))]
        if inner.op == "!":
            return conjuncts(inner.terms[0])
    return [] if term == TRUE else [term]


def parts_of(*terms: Term | None) -> Iterator[Term]:
    waiting = [term for term in reversed(terms) if term]
    while waiting:
        yield (term := waiting.pop())
        waiting += reversed(term.terms)


def fields_in(*terms: Term | None) -> list[str]:
    parts = islice(parts_of(*terms), MAX_TERMS * 8)
    return list(dict.fromkeys(str(part.value) for part in parts if part.op == "field"))


def unknown_in(*terms: Term | None) -> str:
    return next((str(part.value) for part in parts_of(*terms) if part.op == "unknown"), "")


def with_fields(term: Term, replacement: Callable[[str], Term]) -> Term:
    if term.op == "field":
        return replacement(str(term.value))
    return Term(op=term.op, value=term.value, terms=[with_fields(part, replacement) for part in term.terms])
