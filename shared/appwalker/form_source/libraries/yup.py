"""The rules in a yup schema. They let an empty value pass, as they do under Formik, unless it is required."""

from __future__ import annotations

from dataclasses import replace

from appwalker.form_source.libraries import schemas
from appwalker.form_source.libraries.predicates import complaints_of
from appwalker.form_source.libraries.rulebook import Rulebook, Spot, message_in
from appwalker.form_source.names import child, dotted
from appwalker.form_source.records import RuleKind, Term
from appwalker.form_source.script.calls import call
from appwalker.form_source.script.symbols import (
    Array,
    Function,
    Link,
    Object,
    Schema,
    Value,
    as_term,
    prop,
    truth_of,
    words_of,
)
from appwalker.form_source.terms import NOTHING, TRUE, all_of, applied, field, negated, unknown

_LIMITS: dict[str, dict[str, RuleKind]] = {
    "string": {"min": "min_length", "max": "max_length", "length": "length"},
    "array": {"min": "min_items", "max": "max_items"},
    "number": {"min": "min", "max": "max", "moreThan": "above", "lessThan": "below"},
    "date": {"min": "min", "max": "max"},
}
_TYPES = (*_LIMITS, "boolean", "bool", "mixed", "object")
_LOOSENING = ("optional", "notRequired")
_WITHOUT_RULES = frozenset(
    ["nullable", "nonNullable", "defined", "default", "label", "meta", "strict", "strip", "typeError", "noUnknown", "ensure", "transform", "clone", "lowercase", "uppercase", "round", "truncate", "compact", "camelCase", "exact"]
)


def lay_out(book: Rulebook, schema: Schema, spot: Spot) -> Value:
    kind, place = schema.start.method, schema.start.place
    value: Value = spot.subject
    if schema.shape is not None:
        value = schemas.lay_out_shape(book, schema, spot)
    elif kind not in _TYPES:
        book.unknown(spot, f"{kind}()", place)
    else:
        if kind == "array":
            schemas.lay_out_items(book, schema, spot)
        book.entry(spot.name, place)
    spot = replace(spot, skips_empty=schema.shape is None)
    mistyped = next((message_in(link, 0) for link in schema.links if link.method == "typeError"), "")
    if kind in ("number", "date") and schema.start.arguments != [TRUE]:
        book.plain(
            spot, "number" if kind == "number" else "format", place, "date" * (kind == "date"), mistyped
        )
    # yup casts a value before it tests it, wherever in the chain the cast stands.
    casts = {"trim": "trim", "lowercase": "toLowerCase", "uppercase": "toUpperCase"}
    for op in (
        *(casts.get(link.method) for link in schema.links),
        {"number": "Number", "date": "Date"}.get(kind),
    ):
        if op:
            value = applied(op, spot.subject)
            spot = replace(spot, subject=value)
    loosened = max((at for at, link in enumerate(schema.links) if link.method in _LOOSENING), default=-1)
    for at, link in enumerate(schema.links):
        if link.method != "required":
            _link(book, schema, link, spot, value)
        elif at > loosened and schema.shape is None and kind not in ("boolean", "bool", "array"):
            book.plain(spot, "required", link.place, message=message_in(link, 0))
    return value


def _link(book: Rulebook, schema: Schema, link: Link, spot: Spot, value: Value) -> None:
    method, first, place = link.method, _resolved(link.argument(0), spot), link.place
    if kind := _LIMITS.get(schema.start.method, {}).get(method):
        book.limit(replace(spot, skips_empty="items" not in kind), kind, first, place, message_in(link, 1))
    elif method in ("positive", "negative"):
        book.plain(spot, "above" if method == "positive" else "below", place, "0", message_in(link, 0))
    elif method == "integer":
        book.plain(spot, "integer", place, message=message_in(link, 0))
    elif method in ("email", "url", "uuid", "datetime"):
        book.plain(spot, "format", place, method, message_in(link, 0))
    elif method == "matches":
        book.pattern(spot, first, place, message_in(link, 1))
    elif method in ("oneOf", "equals", "notOneOf", "isTrue"):
        allowed = Array([TRUE]) if method == "isTrue" else first
        book.choices(
            spot, allowed, place, message_in(link, int(method != "isTrue")), wanted=method != "notOneOf"
        )
    elif method == "test":
        _test(book, link, spot, value)
    elif method == "when":
        _when(book, schema, link, spot)
    elif method not in (*_WITHOUT_RULES, *_LOOSENING, "trim"):
        book.unknown(spot, method if " " in method else f"{method}()", place)


def _sibling(name: str, spot: Spot) -> Term:
    if name.startswith("$"):
        return unknown("the form's context")
    return field(child(spot.name.rpartition(".")[0], dotted(name)))


def _resolved(value: Value, spot: Spot) -> Value:
    """With a field for each `ref`, and without the `null` that is often listed beside one."""
    if isinstance(value, Array):
        items = [_resolved(item, spot) if isinstance(item, Schema) else item for item in value.items]
        has_ref = any(isinstance(item, Schema) for item in value.items)
        return Array(
            [i for i in items if i != NOTHING and (not has_ref or as_term(i).value != "")], value.is_open
        )
    is_ref = isinstance(value, Schema) and value.start.method == "ref"
    return (
        _sibling(words_of(value.start.argument(0)), spot) if isinstance(value, Schema) and is_ref else value
    )


def _test(book: Rulebook, link: Link, spot: Spot, value: Value) -> None:
    options = link.argument(0)
    check = prop(options, "test") if isinstance(options, Object) else link.argument(len(link.arguments) - 1)
    message = words_of(prop(options, "message")) or (message_in(link, 1) if len(link.arguments) > 2 else "")
    context = Object(
        {"parent": field(spot.name.rpartition(".")[0]), "originalValue": field(spot.name)}, is_open=True
    )
    found = complaints_of(book.machine, check, [value, context], "truthy", link.place, context)
    book.complaints(replace(spot, skips_empty=False), found, message, own=not isinstance(value, Object))


def _when(book: Rulebook, schema: Schema, link: Link, spot: Spot) -> None:
    named, options = link.argument(0), link.argument(1)
    others: list[Value] = [
        _sibling(words_of(n), spot) for n in (named.items if isinstance(named, Array) else [named])
    ]
    bare = Schema("yup", Link(schema.start.method, [TRUE], link.place))
    spot = replace(spot, subject=field(spot.name))
    if not isinstance(options, Object):
        # yup 1 passes a list of the values; before that, each was an argument.
        takes_list = isinstance(options, Function) and b"[" in (options.node.text or b"").partition(b")")[0]
        given = [Array(others), bare] if takes_list else [*others, bare]
        schemas.lay_out(book, call(book.machine, options, given), spot, link.place)
        return
    wanted = prop(options, "is")
    if isinstance(wanted, Term):
        test = all_of(applied("==", as_term(other), wanted) for other in others)
    else:
        test = truth_of(call(book.machine, wanted, others))
    for key, guard in (("then", test), ("otherwise", negated(test))):
        branch = prop(options, key)
        branch = call(book.machine, branch, [bare]) if isinstance(branch, Function) else branch
        schemas.lay_out(book, branch, spot.under(guard), link.place)
