"""The rules in a schema of zod 3 or 4."""

from __future__ import annotations

import re
from dataclasses import replace

from appwalker.walkthrough.source.formats import FORMATS
from appwalker.walkthrough.source.libraries.predicates import complaints_of
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, SchemaSlot
from appwalker.walkthrough.source.meaning import demand_of
from appwalker.walkthrough.source.names import child
from appwalker.walkthrough.source.records import RuleKind, Term
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.complaints import Convention, path_in
from appwalker.walkthrough.source.script.symbols import Array, Foreign, Link, Object, Schema, Value
from appwalker.walkthrough.source.terms import all_of, any_of, applied, constant, field, regex

_FORMAT_NAMES = {"guid": "uuid", "uuidv4": "uuid", "httpUrl": "url", "ip": "ipv4"}
_NUMBERS = ("number", "bigint", "int", "int32")
_LIMITS: dict[str, dict[str, RuleKind]] = {
    "string": {"min": "min_length", "max": "max_length", "length": "length"},
    "array": {"min": "min_items", "max": "max_items"},
    "number": {
        **{"min": "min", "gte": "min", "gt": "above", "max": "max", "lte": "max", "lt": "below"},
        **{"multipleOf": "step", "step": "step"},
    },
}
_SIGNS: dict[str, RuleKind] = {
    "positive": "above",
    "negative": "below",
    "nonnegative": "min",
    "nonpositive": "max",
}
_OPTIONAL = ("optional", "nullish", "nullable", "default", "prefault")
_WITHOUT_RULES = re.compile(
    "string|any|unknown|boolean|stringbool|object|strictObject|looseObject|describe|meta|brand|"
    "readonly|strict|strip|passthrough|loose|catchall|finite|safe|required|unwrap|register|"
    "normalize|innerType|null|undefined"
)


def lay_out(book: Rulebook, schema: Schema, slot: SchemaSlot) -> Value:
    links, kind = list(schema.links), schema.start.method
    if any(link.method == "catch" for link in links):
        links = links[max(at for at, link in enumerate(links) if link.method == "catch") + 1 :]
        schema, kind = Schema("zod", schema.start._replace(method="any")), "any"
    if unions := [at for at, link in enumerate(links) if link.method == "or"]:
        either = Array([replace(schema, links=tuple(links[: unions[-1]])), links[unions[-1]].argument(0)])
        start = Link("union", [either], links[unions[-1]].place)
        schema, links, kind = Schema("zod", start), links[unions[-1] + 1 :], "union"
    optional_until = max((at for at, link in enumerate(links) if link.method in _OPTIONAL), default=-1)
    skips_empty = slot.skips_empty
    value = _start(book, schema, replace(slot, skips_empty=skips_empty or optional_until >= 0))
    family = "number" if kind in (*_NUMBERS, "date") else "array" if kind in ("array", "set") else "string"
    for at, link in enumerate(links):
        subject = value if isinstance(value, Term) else slot.subject
        here = replace(slot, subject=subject, skips_empty=skips_empty or at < optional_until)
        value = _link(book, link, here, value, family)
    return value


def _start(book: Rulebook, schema: Schema, slot: SchemaSlot) -> Value:
    link = schema.start
    kind, first, place = link.method, link.argument(0), link.place
    if schema.shape is not None:
        return book.lay_out_shape(schema, slot)
    if kind in ("union", "discriminatedUnion"):
        return _union(book, link, slot)
    if kind == "preprocess":
        subject = symbols.as_term(call(book.interpreter, first, [slot.subject]))
        return book.lay_out(link.argument(1), replace(slot, subject=subject).at(place))
    if kind == "lazy":
        book.unknown(slot.at(place), "lazy()")
        return slot.subject
    if kind == "array":
        book.lay_out_items(schema, slot)
    book.entry(slot.name, place)
    if kind in _NUMBERS:
        slot = replace(slot, subject=applied("Number", slot.subject))
        book.plain(slot.at_call(link, 0), "integer" if "int" in kind else "number")
    elif kind in ("enum", "nativeEnum", "literal"):
        listed = Array(list(first.props.values())) if isinstance(first, Object) else first
        listed = Array([listed]) if isinstance(listed, Term) and kind == "literal" else listed
        book.choices(slot.at_call(link, 1), listed)
    elif kind == "date":
        book.plain(slot.at_call(link, 0), "format", "date")
        return applied("Date", slot.subject)
    elif kind in ("instanceof", "file"):
        if not slot.skips_empty and not (isinstance(first, Foreign) and first.name == "FileList"):
            book.plain(slot.at_call(link, int(kind != "file")), "required")
    elif kind == "custom":
        if link.arguments:
            _link(book, link._replace(method="refine"), slot, slot.subject, "string")
    elif kind != "array":
        _link(book, link, slot, slot.subject, "string")
    return slot.subject


def _link(book: Rulebook, link: Link, slot: SchemaSlot, value: Value, family: str) -> Value:
    method, first, place = link.method, link.argument(0), link.place
    if method in _LIMITS[family]:
        book.limit(slot.at_call(link, 1), _LIMITS[family][method], first)
    elif method in _SIGNS:
        book.plain(slot.at_call(link, 0), _SIGNS[method], "0")
    elif method == "nonempty":
        book.plain(slot.at_call(link, 0), _LIMITS[family]["min"], "1")
    elif method == "int":
        book.plain(slot.at_call(link, 0), "integer")
    elif _FORMAT_NAMES.get(method, method) in FORMATS:
        book.plain(slot.at_call(link, 0), "format", _FORMAT_NAMES.get(method, method))
    elif method == "regex":
        book.pattern(slot.at_call(link, 1), first)
    elif method in ("lowercase", "uppercase"):
        book.pattern(slot.at_call(link, 0), regex("^[^A-Z]*$" if method[0] == "l" else "^[^a-z]*$"))
    elif method in ("includes", "startsWith", "endsWith"):
        book.condition(slot.at_call(link, 1), applied(method, slot.subject, symbols.as_term(first)))
    elif method in ("trim", "toLowerCase", "toUpperCase"):
        return applied(method, slot.subject)
    elif method in ("transform", "overwrite"):
        with book.interpreter.watching() as noticed:
            context: list[Value] = [] if isinstance(first, Foreign) else [Foreign("ctx")]
            value = call(book.interpreter, first, [value, *context])
        book.complaints(slot, noticed.complaints)
        return value if isinstance(value, Object) else symbols.as_term(value)
    elif method in ("pipe", "and"):
        return book.lay_out(first, slot.at(place))
    elif method in ("refine", "superRefine", "check"):
        _refine(book, link, slot, value)
    elif not _WITHOUT_RULES.fullmatch(method) and method not in _OPTIONAL:
        book.unknown(slot.at(place), method if " " in method else f"{method}()")
    return value


def _refine(book: Rulebook, link: Link, slot: SchemaSlot, value: Value) -> None:
    if link.method == "check":
        for start in (check.start for check in link.arguments if isinstance(check, Schema)):
            _link(book, start._replace(method=start.method.removesuffix("Length")), slot, value, "string")
        if isinstance(link.argument(0), Schema):
            return
    arguments: list[Value] = (
        [Object({"value": value}, is_open=True)] if link.method == "check" else [value, Foreign("ctx")]
    )
    convention: Convention | None = "truthy" if link.method == "refine" else None
    found = complaints_of(book.interpreter, link.argument(0), arguments, convention, link.place)
    path = path_in(symbols.prop(link.argument(1), "path"))
    placed = [c._replace(about=child(slot.name, c.about or path) if c.about or path else "") for c in found]
    book.complaints(slot.at_call(link, 1), placed, own=not isinstance(value, Object))


def _union(book: Rulebook, link: Link, slot: SchemaSlot) -> Value:
    listed = link.argument(int(link.method != "union"))
    options = listed.items if isinstance(listed, Array) and not listed.is_open else []
    shaped = [option for option in options if isinstance(option, Schema) and option.shape]
    are_all_shaped = shaped and len(shaped) == len(options)
    if are_all_shaped and (key := symbols.words_of(link.argument(0)) or _telling_key(shaped)):
        return _tagged_union(book, shaped, key, slot, link)
    filled = [option for option in options if not _is_empty(option)]
    slot = replace(slot, skips_empty=slot.skips_empty or len(filled) < len(options))
    if len(filled) == 1:
        return book.lay_out(filled[0], slot.at(link.place))
    if shaped or not filled:
        book.unknown(slot.at(link.place), f"{link.method}()")
    elif all(isinstance(option, Schema) and option.start.method == "literal" for option in filled):
        values = [option.start.argument(0) for option in filled if isinstance(option, Schema)]
        book.choices(slot.at_call(link, 1), Array(values))
    elif (test := any_of(_demand(book, option, slot, link) for option in filled)).op != "value":
        book.condition(slot.at_call(link, 1), test)
    return slot.subject


def _tagged_union(book: Rulebook, options: list[Schema], key: str, slot: SchemaSlot, link: Link) -> Value:
    name, values, tags = child(slot.name, key), Object(is_open=True), list[Value]()
    for option in options:
        tag = (option.shape or {}).get(key)
        given = tag.start.argument(0) if isinstance(tag, Schema) else Foreign(key)
        own = symbols.items_of(given)
        guard = any_of(applied("==", field(name), symbols.as_term(item)) for item in own)
        rest = replace(option, shape={k: v for k, v in (option.shape or {}).items() if k != key})
        result = book.lay_out(rest, slot.under(guard).at(link.place))
        values.props |= result.props if isinstance(result, Object) else {}
        tags += own
    if not any(isinstance(symbols.literal(tag), bool) for tag in tags):
        book.choices(replace(slot, name=name, subject=field(name)).at(link.place), Array(tags))
    book.entry(name, link.place)
    values.props[key] = field(name)
    return values


def _telling_key(options: list[Schema]) -> str:
    def is_tag(value: Value | None) -> bool:
        return isinstance(value, Schema) and value.start.method == "literal"

    shapes = [option.shape or {} for option in options]
    return next((key for key in shapes[0] if all(is_tag(shape.get(key)) for shape in shapes)), "")


def _is_empty(option: Value) -> bool:
    if not isinstance(option, Schema):
        return False
    is_blank = option.start.method == "literal" and option.start.argument(0) == constant("")
    is_short = any(n.method in ("length", "max") and n.argument(0) == constant(0) for n in option.links)
    return is_blank or is_short or option.start.method in ("null", "undefined", "nan")


def _demand(book: Rulebook, option: Value, slot: SchemaSlot, link: Link) -> Term:
    apart = replace(book, fields={})
    apart.lay_out(option, replace(slot, guards=(), skips_empty=False).at(link.place))
    return all_of(demand_of(rule, slot.name) for rule in apart.entry(slot.name, link.place).rules)
