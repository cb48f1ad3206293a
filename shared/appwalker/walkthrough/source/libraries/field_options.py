"""Rules that are given at a field: react-hook-form's options, vee-validate's rules, and plain functions."""

import re
from dataclasses import replace

from appwalker.walkthrough.source import terms
from appwalker.walkthrough.source.libraries.predicates import complaints_of
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, SchemaSlot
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
    items_of,
    literal,
    prop,
    truth_of,
    words_of,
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
    book: Rulebook, rules: Value, slot: SchemaSlot, convention: Convention = "true_or_message"
) -> None:
    """`slot.origin` tells whose names the options have: `min` is a length in vee-validate."""
    with book.interpreter.deeper():
        if isinstance(rules, Term) and rules.op == "?:":
            rules = Branches(*rules.terms)
        match rules:
            case Schema():
                book.lay_out(rules, slot)
            case Branches():
                lay_out_options(book, rules.yes, slot.under(rules.test), convention)
                lay_out_options(book, rules.no, slot.under(terms.negated(rules.test)), convention)
            case Array():
                for item in rules.items:
                    lay_out_options(book, item, replace(slot, origin="code"), convention)
            case Function():
                arguments: list[Value] = [slot.subject, terms.field("")]
                found = complaints_of(book.interpreter, rules, arguments, convention, rules.place)
                book.complaints(slot, found)
            case Object():
                _options(book, rules, slot)
            case Term(op="value", value=str(text)):
                for name, _, given in (part.strip().partition(":") for part in text.split("|") if part):
                    _vee_rule(book, name, Array([terms.constant(item) for item in given.split(",")]), slot)
            case _ if rules not in (terms.NOTHING, terms.FALSE):
                what = terms.unknown_in(as_term(rules))
                book.unknown(slot, what or "rules that are worked out on the page")


def _options(book: Rulebook, options: Object, slot: SchemaSlot) -> None:
    is_off = truth_of(prop(options, "disabled", "warningOnly"))
    if literal(is_off):
        return
    slot = slot if is_off.op == "value" else slot.under(terms.negated(is_off))
    if literal(prop(options, "valueAsNumber")):
        slot = replace(slot, subject=terms.applied("Number", slot.subject))
    elif "setValueAs" in options.props:
        cast = call(book.interpreter, options.props["setValueAs"], [slot.subject])
        slot = replace(slot, subject=as_term(cast))
    if options.is_open:
        book.unknown(slot, "more options in an object")
    shared = words_of(prop(options, "message"))
    is_number = literal(prop(options, "type")) in ("number", "integer")
    for key, given in options.props.items():
        here = slot.at(options.places.get(key, slot.place))
        if isinstance(given, Branches) and given.no in (terms.NOTHING, terms.FALSE):
            here, given = here.under(given.test), given.yes
        value = prop(given, "value") if isinstance(given, Object) else given
        worded = replace(here, skips_empty=True, message=words_of(prop(given, "message")) or shared)
        if _NOT_RULES.fullmatch(key) or given in (terms.NOTHING, terms.FALSE) or value == terms.FALSE:
            continue
        if key == "required":
            _required(book, value, worded)
        elif key == "validate":
            for check in given.props.values() if isinstance(given, Object) else [given]:
                lay_out_options(book, check, here)
        elif key == "pattern":
            book.pattern(worded, value)
        elif key in ("min", "max") and literal(prop(options, "type")) == "array":
            kind: RuleKind = "min_items" if key == "min" else "max_items"
            book.limit(worded, kind, value)
        elif key in _HOOK_FORM and (slot.origin == "react-hook-form" or is_number or "Length" in key):
            book.limit(worded, _HOOK_FORM[key], value)
        else:
            _vee_rule(book, str(literal(given)) if key == "type" else key, given, worded)


def _required(book: Rulebook, value: Value, slot: SchemaSlot) -> None:
    test = truth_of(value)
    if test.op in ("&&", "?:") and words_of(test.terms[1]) and not any(map(literal, test.terms[2:])):
        test, value = test.terms[0], test.terms[1]
    slot = replace(slot, message=slot.message or words_of(value))
    book.plain(slot if test.op == "value" else slot.under(test), "required")


def _vee_rule(book: Rulebook, name: str, given: Value, slot: SchemaSlot) -> None:
    listed = list(given.props.values()) if isinstance(given, Object) else items_of(given)
    first, slot = listed[0] if listed else terms.NOTHING, replace(slot, skips_empty=True)
    unworded = slot.at(slot.place)
    if name == "required":
        book.plain(unworded, "required")
    elif name in _VEE:
        book.limit(slot, _VEE[name], first)
    elif name in ("email", "url"):
        book.plain(slot, "format", name)
    elif name in _VEE_PATTERNS or name == "digits":
        book.pattern(slot, terms.regex(_VEE_PATTERNS.get(name) or rf"^\d{{{words_of(first)}}}$", "u"))
    elif name == "regex":
        book.pattern(slot, first)
    elif name == "between" and len(listed) == 2:
        book.limit(unworded, "min", first)
        book.limit(unworded, "max", listed[1])
    elif name in ("one_of", "not_one_of", "is", "is_not"):
        book.choices(unworded, Array(listed), wanted="not" not in name)
    elif name == "confirmed":
        other = terms.field(words_of(first).lstrip("@")) if words_of(first) else as_term(first)
        book.condition(unworded, terms.applied("===", slot.subject, other))
    elif name not in ("string", "number", "array"):
        book.unknown(slot, name)
