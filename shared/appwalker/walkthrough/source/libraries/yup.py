"""The rules in a yup schema. They let an empty value pass, as they do under Formik, unless it is required."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from appwalker.walkthrough.source import terms
from appwalker.walkthrough.source.libraries.predicates import complaints_of
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, SchemaSlot, message_in
from appwalker.walkthrough.source.names import child, dotted
from appwalker.walkthrough.source.records import RuleKind, Term
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.symbols import Array, Branches, Function, Link, Object, Schema, Value

_LIMITS: dict[str, dict[str, RuleKind]] = {
    "string": {"min": "min_length", "max": "max_length", "length": "length"},
    "array": {"min": "min_items", "max": "max_items"},
    "number": {"min": "min", "max": "max", "moreThan": "above", "lessThan": "below"},
    "date": {"min": "min", "max": "max"},
}
_TYPES = (*_LIMITS, "boolean", "bool", "mixed", "object")
_CASTS = {"trim": "trim", "lowercase": "toLowerCase", "uppercase": "toUpperCase", "round": "Math.round"}
_EXCLUSIVE = (
    ("required", "optional", "notRequired"),
    ("min", "moreThan", "positive"),
    ("max", "lessThan", "negative"),
    ("length",),
    ("oneOf",),
)
"""Of the calls in one group, the last takes the place of the others."""
_WITHOUT_RULES = re.compile(
    "nullable|nonNullable|defined|default|label|meta|strict|strip|typeError|noUnknown|ensure|"
    "transform|clone|optional|notRequired|compact|camelCase|exact"
)


def lay_out(book: Rulebook, schema: Schema, slot: SchemaSlot) -> Value:
    kind, place = schema.start.method, schema.start.place
    value: Value = slot.subject
    if schema.shape is not None:
        value = book.lay_out_shape(schema, slot)
    elif kind not in _TYPES:
        book.unknown(slot.at(place), f"{kind}()")
    else:
        if kind == "array":
            book.lay_out_items(schema, slot)
        book.entry(slot.name, place)
    slot = replace(slot, skips_empty=schema.shape is None)
    methods = {link.method for link in schema.links}
    if kind in ("number", "date") and schema.start.arguments != [terms.TRUE] and "transform" not in methods:
        mistyped = next((message_in(link, 0) for link in schema.links if link.method == "typeError"), "")
        worded = slot.at(place, mistyped)
        book.plain(worded, "number" if kind == "number" else "format", "date" * (kind == "date"))
    if schema.shape is None:
        slot = _cast(book, schema, slot)
        value = slot.subject
    whens = ((at, link) for at, link in enumerate(schema.links) if link.method == "when")
    branches = {at: list(_branches(book, schema, link, slot)) for at, link in whens}
    for at, link in enumerate(schema.links):
        for guard, branch in branches.get(at, ()):
            book.lay_out(branch, slot.under(guard).at(link.place))
        if at in branches or _overrides(schema.links[at + 1 :], link):
            continue
        here = slot
        for guard, branch in chain.from_iterable(branches.values()):
            if isinstance(branch, Schema) and _overrides(branch.links, link):
                here = here.under(terms.negated(guard))
        if link.method != "required":
            _link(book, schema, link, here, value)
        elif schema.shape is None and kind not in ("boolean", "bool", "array") and not _has_default(schema):
            book.plain(here.at_call(link, 0), "required")
    return value


def _cast(book: Rulebook, schema: Schema, slot: SchemaSlot) -> SchemaSlot:
    """yup casts a value before it tests it, wherever in the chain the cast stands."""
    kind = schema.start.method
    if kind in ("number", "date"):
        if slot.subject.op != kind.title():
            slot = replace(slot, subject=terms.applied(kind.title(), slot.subject))
        # A transform of these says what becomes of a text that is neither.
        is_lenient = any(link.method == "transform" for link in schema.links)
        slot = slot.under(terms.applied("isFinite", slot.subject)) if is_lenient else slot
    for link in schema.links:
        if link.method in _CASTS:
            slot = replace(slot, subject=terms.applied(_CASTS[link.method], slot.subject))
        elif link.method == "transform" and kind == "string":
            result = call(book.interpreter, link.argument(0), [slot.subject, terms.field(slot.name)])
            slot = replace(slot, subject=symbols.as_term(result))
    return slot


def _overrides(later: tuple[Link, ...], link: Link) -> bool:
    return any(link.method in group and other.method in group for group in _EXCLUSIVE for other in later)


def _has_default(schema: Schema) -> bool:
    defaults = (link.argument(0) for link in schema.links if link.method == "default")
    return any(value not in (terms.NOTHING, terms.constant("")) for value in defaults)


def _link(book: Rulebook, schema: Schema, link: Link, slot: SchemaSlot, value: Value) -> None:
    method, first, place = link.method, _resolved(link.argument(0), slot), link.place
    if kind := _LIMITS.get(schema.start.method, {}).get(method):
        book.limit(replace(slot, skips_empty="items" not in kind).at_call(link, 1), kind, first)
    elif method in ("positive", "negative"):
        book.plain(slot.at_call(link, 0), "above" if method == "positive" else "below", "0")
    elif method == "integer":
        book.plain(slot.at_call(link, 0), "integer")
    elif method in ("email", "url", "uuid", "datetime"):
        book.plain(slot.at_call(link, 0), "format", method)
    elif method == "matches":
        book.pattern(slot.at_call(link, 1), first)
    elif method in ("oneOf", "equals", "notOneOf", "isTrue"):
        allowed = Array([terms.TRUE]) if method == "isTrue" else first
        lists = [_resolved(other.argument(0), slot) for other in schema.links if other.method == "oneOf"]
        if method == "oneOf" and len(lists) > 1:
            items = [item for one in lists for item in symbols.items_of(one)]
            allowed = Array(items, any(not isinstance(one, Array) or one.is_open for one in lists))
        book.choices(slot.at_call(link, int(method != "isTrue")), allowed, wanted=method != "notOneOf")
    elif method == "test":
        _test(book, link, slot, value)
    elif not _WITHOUT_RULES.fullmatch(method) and method not in _CASTS:
        book.unknown(slot.at(place), method if " " in method else f"{method}()")


def _sibling(name: str, slot: SchemaSlot) -> Term:
    if name.startswith("$"):
        return terms.unknown("the form's context")
    return terms.field(child(slot.name.rpartition(".")[0], dotted(name)))


def _resolved(value: Value, slot: SchemaSlot) -> Value:
    """With a field for each `ref`, and without the `null` that is often listed beside one."""
    if isinstance(value, Array):
        items = [_resolved(item, slot) if isinstance(item, Schema) else item for item in value.items]
        has_ref = any(isinstance(item, Schema) for item in value.items)
        kept = [i for i in items if i != terms.NOTHING and (not has_ref or symbols.as_term(i).value != "")]
        return Array(kept, value.is_open)
    if isinstance(value, Schema) and value.start.method == "ref":
        return _sibling(symbols.words_of(value.start.argument(0)), slot)
    return value


def _test(book: Rulebook, link: Link, slot: SchemaSlot, value: Value) -> None:
    options = link.argument(0)
    last = link.argument(len(link.arguments) - 1)
    check = symbols.prop(options, "test") if isinstance(options, Object) else last
    positional = message_in(link, 1) if len(link.arguments) > 2 else ""
    message = symbols.words_of(symbols.prop(options, "message")) or positional
    parent = terms.field(slot.name.rpartition(".")[0])
    context = Object({"parent": parent, "originalValue": terms.field(slot.name)}, is_open=True)
    found = complaints_of(book.interpreter, check, [value, context], "truthy", link.place, context)
    slot = replace(slot, skips_empty=False, message=message)
    book.complaints(slot, found, own=not isinstance(value, Object))


def _branches(book: Rulebook, schema: Schema, link: Link, slot: SchemaSlot) -> Iterator[tuple[Term, Value]]:
    """What a `when` adds, and under which condition."""
    named, options = link.argument(0), link.argument(1)
    others: list[Value] = [_sibling(symbols.words_of(n), slot) for n in symbols.items_of(named)]
    bare = Schema("yup", Link(schema.start.method, [terms.TRUE], link.place))
    if not isinstance(options, Object):
        # yup 1 passes a list of the values; before that, each was an argument.
        takes_list = isinstance(options, Function) and b"[" in (options.node.text or b"").partition(b")")[0]
        given: list[Value] = [Array(others), bare] if takes_list else [*others, bare]
        result = call(book.interpreter, options, given)
        if isinstance(result, Branches):
            yield from ((terms.negated(result.test), result.no), (result.test, result.yes))
        else:
            yield terms.TRUE, result
        return
    wanted = symbols.prop(options, "is")
    if "is" not in options.props:
        test = terms.all_of(map(symbols.as_term, others))
    elif isinstance(wanted, Term):
        test = terms.all_of(terms.applied("==", symbols.as_term(other), wanted) for other in others)
    else:
        test = symbols.truth_of(call(book.interpreter, wanted, others))
    for key, guard in (("then", test), ("otherwise", terms.negated(test))):
        branch = symbols.prop(options, key)
        yield guard, call(book.interpreter, branch, [bare]) if isinstance(branch, Function) else branch
