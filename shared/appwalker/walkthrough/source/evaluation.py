"""Works out a condition for given values."""

from collections.abc import Mapping
from typing import Any

from appwalker.walkthrough.source.operations import OPERATIONS, truthy
from appwalker.walkthrough.source.records import Term

NOW = "(now)"
"""Among the values, the key of the present moment."""
LOOPS = ("some", "every", "filter", "map", "reduce")
"""Their terms are the list, the body and any start. Their value prefixes the body's variables."""
MAX_ROUNDS = 5000


class Undecided(Exception):
    """It hangs on something that is not known, or takes too long."""


def holds(term: Term, values: Mapping[str, Any]) -> bool | None:
    try:
        return truthy(value_of(term, values))
    except Undecided:
        return None


def value_of(term: Term, values: Mapping[str, Any]) -> Any:
    try:
        return _Evaluation(values).of(term)
    except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError, TimeoutError) as error:
        raise Undecided from error


class _Evaluation:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values
        self._variables: dict[str, Any] = {}
        self._rounds = 0

    def of(self, term: Term) -> Any:
        op, terms = term.op, term.terms
        match op:
            case "value":
                return term.value
            case "field":
                return self._values[str(term.value)]
            case "now":
                return self._values[NOW]
            case "variable":
                return self._variables[str(term.value)]
            case "&&" | "||":
                first = self.of(terms[0])
                return first if truthy(first) == (op == "||") else self.of(terms[1])
            case "??":
                return self.of(terms[1]) if (first := self.of(terms[0])) is None else first
            case "?:":
                return self.of(terms[1] if truthy(self.of(terms[0])) else terms[2])
            case _ if op in LOOPS:
                return self._loop(term)
        return OPERATIONS[op](*map(self.of, terms))

    def _loop(self, term: Term) -> Any:
        items = self.of(term.terms[0])
        results = [self.of(term.terms[2]) if term.op == "reduce" else None]
        for index, item in enumerate(items):
            self._rounds += 1
            if self._rounds > MAX_ROUNDS:
                raise Undecided
            known = {"item": item, "index": float(index), "sum": results[-1]}
            self._variables |= {f"{term.value}{name}": value for name, value in known.items()}
            results.append(self.of(term.terms[1]))
        if term.op in ("map", "reduce"):
            return results[1:] if term.op == "map" else results[-1]
        kept = [item for item, result in zip(items, results[1:], strict=True) if truthy(result)]
        return {"some": bool(kept), "every": len(kept) == len(items), "filter": kept}[term.op]
