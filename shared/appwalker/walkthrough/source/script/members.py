"""The properties and methods of JavaScript's own types."""

from __future__ import annotations

from appwalker.walkthrough.source import terms
from appwalker.walkthrough.source.evaluation import LOOPS
from appwalker.walkthrough.source.names import child
from appwalker.walkthrough.source.operations import METHODS, as_text
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script import calls
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.symbols import (
    MAX_ALTERNATIVES,
    Array,
    Branches,
    Foreign,
    Function,
    Namespace,
    Object,
    Schema,
    Value,
    as_term,
    choose,
    items_of,
    literal,
    nth,
    truth_of,
)

_OWN_VALUE = ("value", "checked", "current", "elements")
"""A Vue ref, a React ref and a DOM element all stand for the field that they hold."""
_SYNONYMS = {"has": "includes", "valueOf": "getTime", "toLocaleLowerCase": "toLowerCase"}


def member(interpreter: Interpreter, owner: Value, key: Term) -> Value:
    name = as_text(key.value) if key.op == "value" else None
    with interpreter.deeper():
        match owner:
            case Branches():
                yes, no = member(interpreter, owner.yes, key), member(interpreter, owner.no, key)
                return choose(owner.test, yes, no)
            case Object() | Array() if name is None:
                return _any_member(owner, key)
            case Object() if name is not None:
                return owner.props.get(name) or (Foreign(name) if owner.is_open else _unwrapped(owner, name))
            case Array() if name is not None:
                if name in ("length", "size"):
                    if owner.is_open:
                        return terms.unknown("a list's length")
                    return terms.constant(len(owner.items))
                return nth(owner.items, int(name)) if name.isdecimal() else _unwrapped(owner, name)
            case Namespace() if name:
                return owner.export(name) or Foreign(name)
            case Schema() if name in ("shape", "fields") and owner.shape is not None:
                return Object(dict(owner.shape))
            case Schema() if name in ("options", "enum", "value"):
                return owner if name == "value" else owner.start.argument(0)
            case Foreign():
                return Foreign(f"{owner.name[-200:]}.{name or '*'}", owner.package, owner.inputs)
            case Term():
                return _term_member(owner, name, key)
    return Foreign(name or "a property")


def _unwrapped(owner: Value, name: str) -> Value:
    """`computed` and `ref` are read as what they hold."""
    return owner if name == "value" and isinstance(owner, Array) else terms.NOTHING


def _any_member(owner: Object | Array, key: Term) -> Value:
    table = owner.props if isinstance(owner, Object) else {str(n): v for n, v in enumerate(owner.items)}
    if len(table) > MAX_ALTERNATIVES // 2:
        return terms.unknown("a long table", key)
    result: Value = terms.NOTHING
    for name, value in reversed(table.items()):
        result = choose(terms.applied("==", key, terms.constant(name)), value, result)
    return result


def _term_member(owner: Term, name: str | None, key: Term) -> Value:
    if name in _OWN_VALUE or owner == terms.NOTHING:
        return owner
    if name == "length" or (name == "size" and owner.op == "distinct"):
        return terms.applied("length", owner)
    if name == "source" and owner.op == "regex":
        return owner.terms[0]
    if name is None or name.isdecimal():
        return terms.applied("at", owner, key)
    return terms.field(child(str(owner.value), name)) if owner.op == "field" else terms.unknown(name, owner)


def term_method(interpreter: Interpreter, owner: Term, name: str, arguments: list[Value]) -> Value:
    name = _SYNONYMS.get(name, name)
    if name == "exec":
        return terms.applied("match", as_term(nth(arguments, 0)), owner)
    if name == "get" and owner == terms.field("") and isinstance(key := literal(nth(arguments, 0)), str):
        return terms.field(key)
    if name in LOOPS and isinstance(nth(arguments, 0), Function):
        prefix = str(interpreter.nesting)
        names = ["sum", "item", "index"][name != "reduce" :]
        body = calls.call(interpreter, arguments[0], [Term(op="variable", value=prefix + n) for n in names])
        if not isinstance(body, Term):
            return Array([body], is_open=True)
        return terms.bounded(Term(op=name, value=prefix, terms=[owner, body, *map(as_term, arguments[1:2])]))
    operands = [owner, *map(as_term, arguments)]
    return terms.applied(name, *operands) if name in METHODS else Foreign(f"{name}()", inputs=tuple(operands))


def array_method(interpreter: Interpreter, owner: Array, name: str, arguments: list[Value]) -> Value:
    first = nth(arguments, 0)
    interpreter.spend(len(owner.items) // 10)
    if not owner.items and name in ("includes", "has", "indexOf", "some", "every", "find"):
        return terms.unknown("a list that is filled later", as_term(first))
    if name in ("map", "flatMap", "forEach", "filter", "some", "every", "find"):
        items = enumerate(list(owner.items))
        results = [calls.call(interpreter, first, [item, terms.constant(at)]) for at, item in items]
        return _gathered(owner, name, results)
    match name:
        case "push":
            owner.items += arguments
            owner.is_open |= terms.all_of(interpreter.conditions) != terms.TRUE
            return terms.NOTHING
        case "concat":
            more = (item for a in arguments for item in items_of(a))
            return Array([*owner.items, *more], owner.is_open)
        case "reduce" if len(arguments) == 2:
            total = arguments[1]
            for at, item in enumerate(list(owner.items)):
                total = calls.call(interpreter, first, [total, item, terms.constant(at)])
            return total
        case "sort" | "toSorted":
            return owner
    return term_method(interpreter, as_term(owner), name, arguments)


def _gathered(owner: Array, name: str, results: list[Value]) -> Value:
    if name in ("map", "flatMap", "forEach"):
        return Array(results, owner.is_open)
    tests = [terms.applied("Boolean", truth_of(result)) for result in results]
    if name in ("some", "every"):
        whole = terms.any_of(tests) if name == "some" else terms.all_of(tests)
        return terms.unknown("a list that is not known", whole) if owner.is_open else whole
    kept = [
        (test, item) for test, item in zip(tests, owner.items, strict=False) if literal(test) is not False
    ]
    if name == "filter":
        is_undecided = any(test.op != "value" for test in tests)
        if is_undecided and all(isinstance(item, Term) for _, item in kept):
            return terms.unknown("a filtered list", *tests) if owner.is_open else _kept_terms(kept)
        return Array([item for _, item in kept], owner.is_open or any(test != terms.TRUE for test, _ in kept))
    found: Value = terms.NOTHING
    for test, item in reversed(kept):
        found = choose(test, item, found)
    return found


def _kept_terms(kept: list[tuple[Term, Value]]) -> Term:
    """As in `[hasDigit, hasCapital].filter(Boolean).length`."""
    items = Term(op="list", terms=[terms.applied("&&", test, as_term(item)) for test, item in kept])
    return terms.bounded(Term(op="filter", value="0", terms=[items, Term(op="variable", value="0item")]))
