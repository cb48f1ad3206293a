"""Rules that are given at a field: react-hook-form's options, vee-validate's rules, and plain functions."""

import re
from dataclasses import replace

from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries.predicates import complaints_of
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, SchemaSlot
from appwalker.walkthrough.source.libraries.schemas import lay_out
from appwalker.walkthrough.source.records import RuleKind, Term
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.complaints import Convention
from appwalker.walkthrough.source.script.symbols import (
    Array,
    Branches,
    Function,
    Object,
    Schema,
    Value,
    as_term,
    literal,
    prop,
    truth_of,
    words_of,
)
from appwalker.walkthrough.source.terms import (
    FALSE,
    NOTHING,
    applied,
    constant,
    field,
    negated,
    regex,
    unknown_in,
)

_HOOK_FORM: dict[str, RuleKind] = {
    "minLength": "min_length",
    "maxLength": "max_length",
    "min": "min",
    "max": "max",
}
_VEE: dict[str, RuleKind] = {
    "min": "min_length",
    "max": "max_length",
    "length": "length",
    "len": "length",
    "min_value": "min",
    "max_value": "max",
}
_VEE_PATTERNS = {
    "alpha": r"^\p{L}*$",
    "alpha_num": r"^[\p{L}\d]*$",
    "alpha_dash": r"^[\p{L}\d_-]*$",
    "alpha_spaces": r"^[\p{L}\s]*$",
    "numeric": r"^\d+$",
    "integer": r"^-?\d+$",
}
_NOT_RULES = re.compile(
    "valueAsNumber|valueAsDate|setValueAs|onChange|onBlur|value|disabled|shouldUnregister|deps|"
    "message|trigger|whitespace|name|warningOnly"
)


def lay_out_options(
    book: Rulebook,
    rules: Value,
    spot: SchemaSlot,
    place: SourcePosition,
    convention: Convention = "true_or_message",
) -> None:
    """`spot.origin` tells whose names the options have: `min` is a length in vee-validate."""
    with book.interpreter.deeper():
        if isinstance(rules, Term) and rules.op == "?:":
            rules = Branches(*rules.terms)
        match rules:
            case Schema():
                lay_out(book, rules, spot, place)
            case Branches():
                lay_out_options(book, rules.yes, spot.under(rules.test), place, convention)
                lay_out_options(book, rules.no, spot.under(negated(rules.test)), place, convention)
            case Array():
                for item in rules.items:
                    lay_out_options(book, item, replace(spot, origin="code"), place, convention)
            case Function():
                where = rules.scope.code.place(rules.node)
                book.complaints(
                    spot, complaints_of(book.interpreter, rules, [spot.subject, field("")], convention, where)
                )
            case Object():
                _options(book, rules, spot, place)
            case Term(op="value", value=str(text)):
                for name, _, given in (part.strip().partition(":") for part in text.split("|") if part):
                    _vee_rule(book, name, Array([constant(item) for item in given.split(",")]), spot, place)
            case _ if rules not in (NOTHING, FALSE):
                book.unknown(
                    spot, unknown_in(as_term(rules)) or "rules that are worked out on the page", place
                )


def _options(book: Rulebook, options: Object, spot: SchemaSlot, place: SourcePosition) -> None:
    is_off = truth_of(prop(options, "disabled", "warningOnly"))
    if literal(is_off):
        return
    spot = spot if is_off.op == "value" else spot.under(negated(is_off))
    if literal(prop(options, "valueAsNumber")):
        spot = replace(spot, subject=applied("Number", spot.subject))
    elif "setValueAs" in options.props:
        spot = replace(
            spot, subject=as_term(call(book.interpreter, options.props["setValueAs"], [spot.subject]))
        )
    if options.is_open:
        book.unknown(spot, "more options in an object", place)
    shared = words_of(prop(options, "message"))
    is_number = literal(prop(options, "type")) in ("number", "integer")
    for key, given in options.props.items():
        where, here = options.places.get(key, place), spot
        if isinstance(given, Branches) and given.no in (NOTHING, FALSE):
            here, given = spot.under(given.test), given.yes
        value = prop(given, "value") if isinstance(given, Object) else given
        message = words_of(prop(given, "message")) or shared
        if _NOT_RULES.fullmatch(key) or given in (NOTHING, FALSE) or value == FALSE:
            continue
        if key == "required":
            _required(book, value, here, where, message)
        elif key == "validate":
            for check in given.props.values() if isinstance(given, Object) else [given]:
                lay_out_options(book, check, here, where)
        elif key == "pattern":
            book.pattern(replace(here, skips_empty=True), value, where, message)
        elif key in ("min", "max") and literal(prop(options, "type")) == "array":
            kind: RuleKind = "min_items" if key == "min" else "max_items"
            book.limit(replace(here, skips_empty=True), kind, value, where, message)
        elif key in _HOOK_FORM and (spot.origin == "react-hook-form" or is_number or "Length" in key):
            book.limit(replace(here, skips_empty=True), _HOOK_FORM[key], value, where, message)
        else:
            _vee_rule(book, str(literal(given)) if key == "type" else key, given, here, where, message)


def _required(book: Rulebook, value: Value, spot: SchemaSlot, place: SourcePosition, message: str) -> None:
    test = truth_of(value)
    if test.op in ("&&", "?:") and words_of(test.terms[1]) and not any(map(literal, test.terms[2:])):
        test, value = test.terms[0], test.terms[1]
    book.plain(
        spot if test.op == "value" else spot.under(test),
        "required",
        place,
        message=message or words_of(value),
    )


def _vee_rule(
    book: Rulebook, name: str, given: Value, spot: SchemaSlot, place: SourcePosition, message: str = ""
) -> None:
    listed: list[Value] = given.items if isinstance(given, Array) else [given]
    listed = list(given.props.values()) if isinstance(given, Object) else listed
    first, spot = listed[0] if listed else NOTHING, replace(spot, skips_empty=True)
    if name == "required":
        book.plain(spot, "required", place)
    elif name in _VEE:
        book.limit(spot, _VEE[name], first, place, message)
    elif name in ("email", "url"):
        book.plain(spot, "format", place, name, message)
    elif name in _VEE_PATTERNS or name == "digits":
        book.pattern(
            spot, regex(_VEE_PATTERNS.get(name) or rf"^\d{{{words_of(first)}}}$", "u"), place, message
        )
    elif name == "regex":
        book.pattern(spot, first, place, message)
    elif name == "between" and len(listed) == 2:
        book.limit(spot, "min", first, place)
        book.limit(spot, "max", listed[1], place)
    elif name in ("one_of", "not_one_of", "is", "is_not"):
        book.choices(spot, Array(listed), place, wanted="not" not in name)
    elif name == "confirmed":
        other = field(words_of(first).lstrip("@")) if words_of(first) else as_term(first)
        book.condition(spot, applied("===", spot.subject, other), place)
    elif name not in ("string", "number", "array"):
        book.unknown(spot, name, place, message)
