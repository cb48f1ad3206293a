"""The rules in a schema of zod 3 or 4."""

from __future__ import annotations

import re
from dataclasses import replace

from appwalker.walkthrough.source.formats import FORMATS
from appwalker.walkthrough.source.libraries import schemas
from appwalker.walkthrough.source.libraries.predicates import complaints_of
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, SchemaSlot, message_in
from appwalker.walkthrough.source.meaning import demand_of
from appwalker.walkthrough.source.names import child
from appwalker.walkthrough.source.records import RuleKind, Term
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.complaints import Convention, path_in
from appwalker.walkthrough.source.script.symbols import (
    Array,
    Foreign,
    Link,
    Object,
    Schema,
    Value,
    as_term,
    literal,
    prop,
    words_of,
)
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


def lay_out(book: Rulebook, schema: Schema, spot: SchemaSlot) -> Value:
    links, kind = list(schema.links), schema.start.method
    if any(link.method == "catch" for link in links):
        links = links[max(at for at, link in enumerate(links) if link.method == "catch") + 1 :]
        schema, kind = Schema("zod", schema.start._replace(method="any")), "any"
    if unions := [at for at, link in enumerate(links) if link.method == "or"]:
        either = Array([replace(schema, links=tuple(links[: unions[-1]])), links[unions[-1]].argument(0)])
        start = Link("union", [either], links[unions[-1]].place)
        schema, links, kind = Schema("zod", start), links[unions[-1] + 1 :], "union"
    optional_until = max((at for at, link in enumerate(links) if link.method in _OPTIONAL), default=-1)
    skips_empty = spot.skips_empty
    value = _start(book, schema, replace(spot, skips_empty=skips_empty or optional_until >= 0))
    family = "number" if kind in (*_NUMBERS, "date") else "array" if kind in ("array", "set") else "string"
    for at, link in enumerate(links):
        subject = value if isinstance(value, Term) else spot.subject
        here = replace(spot, subject=subject, skips_empty=skips_empty or at < optional_until)
        value = _link(book, link, here, value, family)
    return value


def _start(book: Rulebook, schema: Schema, spot: SchemaSlot) -> Value:
    link = schema.start
    kind, first, place = link.method, link.argument(0), link.place
    if schema.shape is not None:
        return schemas.lay_out_shape(book, schema, spot)
    if kind in ("union", "discriminatedUnion"):
        return _union(book, link, spot)
    if kind == "preprocess":
        subject = as_term(call(book.interpreter, first, [spot.subject]))
        return schemas.lay_out(book, link.argument(1), replace(spot, subject=subject), place)
    if kind == "lazy":
        book.unknown(spot, "lazy()", place)
        return spot.subject
    if kind == "array":
        schemas.lay_out_items(book, schema, spot)
    book.entry(spot.name, place)
    if kind in _NUMBERS:
        spot = replace(spot, subject=applied("Number", spot.subject))
        book.plain(spot, "integer" if "int" in kind else "number", place, message=message_in(link, 0))
    elif kind in ("enum", "nativeEnum", "literal"):
        listed = Array(list(first.props.values())) if isinstance(first, Object) else first
        book.choices(
            spot,
            Array([listed]) if isinstance(listed, Term) and kind == "literal" else listed,
            place,
            message_in(link, 1),
        )
    elif kind == "date":
        book.plain(spot, "format", place, "date", message_in(link, 0))
        return applied("Date", spot.subject)
    elif kind in ("instanceof", "file"):
        if not spot.skips_empty and not (isinstance(first, Foreign) and first.name == "FileList"):
            book.plain(spot, "required", place, message=message_in(link, int(kind != "file")))
    elif kind == "custom":
        if link.arguments:
            _link(book, link._replace(method="refine"), spot, spot.subject, "string")
    elif kind != "array":
        _link(book, link, spot, spot.subject, "string")
    return spot.subject


def _link(book: Rulebook, link: Link, spot: SchemaSlot, value: Value, family: str) -> Value:
    method, first, place = link.method, link.argument(0), link.place
    if method in _LIMITS[family]:
        book.limit(spot, _LIMITS[family][method], first, place, message_in(link, 1))
    elif method in _SIGNS:
        book.plain(spot, _SIGNS[method], place, "0", message_in(link, 0))
    elif method == "nonempty":
        book.plain(spot, _LIMITS[family]["min"], place, "1", message_in(link, 0))
    elif method == "int":
        book.plain(spot, "integer", place, message=message_in(link, 0))
    elif _FORMAT_NAMES.get(method, method) in FORMATS:
        book.plain(spot, "format", place, _FORMAT_NAMES.get(method, method), message_in(link, 0))
    elif method == "regex":
        book.pattern(spot, first, place, message_in(link, 1))
    elif method in ("lowercase", "uppercase"):
        book.pattern(
            spot, regex("^[^A-Z]*$" if method[0] == "l" else "^[^a-z]*$"), place, message_in(link, 0)
        )
    elif method in ("includes", "startsWith", "endsWith"):
        book.condition(spot, applied(method, spot.subject, as_term(first)), place, message_in(link, 1))
    elif method in ("trim", "toLowerCase", "toUpperCase"):
        return applied(method, spot.subject)
    elif method in ("transform", "overwrite"):
        with book.interpreter.watching() as noticed:
            context: list[Value] = [] if isinstance(first, Foreign) else [Foreign("ctx")]
            value = call(book.interpreter, first, [value, *context])
        book.complaints(spot, noticed.complaints)
        return value if isinstance(value, Object) else as_term(value)
    elif method in ("pipe", "and"):
        return schemas.lay_out(book, first, spot, place)
    elif method in ("refine", "superRefine", "check"):
        _refine(book, link, spot, value)
    elif not _WITHOUT_RULES.fullmatch(method) and method not in _OPTIONAL:
        book.unknown(spot, method if " " in method else f"{method}()", place)
    return value


def _refine(book: Rulebook, link: Link, spot: SchemaSlot, value: Value) -> None:
    if link.method == "check":
        for start in (check.start for check in link.arguments if isinstance(check, Schema)):
            _link(book, start._replace(method=start.method.removesuffix("Length")), spot, value, "string")
        if isinstance(link.argument(0), Schema):
            return
    arguments: list[Value] = (
        [Object({"value": value}, is_open=True)] if link.method == "check" else [value, Foreign("ctx")]
    )
    convention: Convention | None = "truthy" if link.method == "refine" else None
    found = complaints_of(book.interpreter, link.argument(0), arguments, convention, link.place)
    path = path_in(prop(link.argument(1), "path"))
    placed = [c._replace(about=child(spot.name, c.about or path) if c.about or path else "") for c in found]
    book.complaints(spot, placed, message_in(link, 1), own=not isinstance(value, Object))


def _union(book: Rulebook, link: Link, spot: SchemaSlot) -> Value:
    listed = link.argument(int(link.method != "union"))
    options = listed.items if isinstance(listed, Array) and not listed.is_open else []
    shaped = [option for option in options if isinstance(option, Schema) and option.shape]
    if shaped and len(shaped) == len(options) and (key := words_of(link.argument(0)) or _telling_key(shaped)):
        return _tagged_union(book, shaped, key, spot, link)
    filled = [option for option in options if not _is_empty(option)]
    spot = replace(spot, skips_empty=spot.skips_empty or len(filled) < len(options))
    if len(filled) == 1:
        return schemas.lay_out(book, filled[0], spot, link.place)
    if shaped or not filled:
        book.unknown(spot, f"{link.method}()", link.place)
    elif all(isinstance(option, Schema) and option.start.method == "literal" for option in filled):
        values = [option.start.argument(0) for option in filled if isinstance(option, Schema)]
        book.choices(spot, Array(values), link.place, message_in(link, 1))
    elif (test := any_of(_demand(book, option, spot, link) for option in filled)).op != "value":
        book.condition(spot, test, link.place, message_in(link, 1))
    return spot.subject


def _tagged_union(book: Rulebook, options: list[Schema], key: str, spot: SchemaSlot, link: Link) -> Value:
    name, values, tags = child(spot.name, key), Object(is_open=True), list[Value]()
    for option in options:
        tag = (option.shape or {}).get(key)
        given = tag.start.argument(0) if isinstance(tag, Schema) else Foreign(key)
        own = given.items if isinstance(given, Array) else [given]
        guard = any_of(applied("==", field(name), as_term(item)) for item in own)
        rest = replace(option, shape={k: v for k, v in (option.shape or {}).items() if k != key})
        result = schemas.lay_out(book, rest, spot.under(guard), link.place)
        values.props |= result.props if isinstance(result, Object) else {}
        tags += own
    if not any(isinstance(literal(tag), bool) for tag in tags):
        book.choices(replace(spot, name=name, subject=field(name)), Array(tags), link.place)
    book.entry(name, link.place)
    values.props[key] = field(name)
    return values


def _telling_key(options: list[Schema]) -> str:
    def is_tag(value: Value | None) -> bool:
        return isinstance(value, Schema) and value.start.method == "literal"

    return next(
        (k for k in options[0].shape or {} if all(is_tag((o.shape or {}).get(k)) for o in options)), ""
    )


def _is_empty(option: Value) -> bool:
    if not isinstance(option, Schema):
        return False
    is_blank = option.start.method == "literal" and option.start.argument(0) == constant("")
    is_short = any(n.method in ("length", "max") and n.argument(0) == constant(0) for n in option.links)
    return is_blank or is_short or option.start.method in ("null", "undefined", "nan")


def _demand(book: Rulebook, option: Value, spot: SchemaSlot, link: Link) -> Term:
    apart = Rulebook(book.interpreter)
    schemas.lay_out(apart, option, replace(spot, guards=(), skips_empty=False), link.place)
    return all_of(demand_of(rule, spot.name) for rule in apart.entry(spot.name, link.place).rules)
