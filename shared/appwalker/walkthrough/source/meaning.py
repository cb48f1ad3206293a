"""What each kind of rule demands, as a condition."""

from collections.abc import Callable

from appwalker.walkthrough.source.operations import as_number
from appwalker.walkthrough.source.records import Rule, Term
from appwalker.walkthrough.source.terms import (
    all_of,
    any_of,
    applied,
    constant,
    field,
    fields_in,
    negated,
    regex,
    unknown,
    with_fields,
)

COMPARISONS = {"min": ">=", "max": "<=", "above": ">", "below": "<"}
SIZES = {"min_length": ">=", "max_length": "<=", "length": "===", "min_items": ">=", "max_items": "<="}


def demand_of(rule: Rule, name: str) -> Term:
    """True when the field `name` keeps the rule, or the rule does not apply."""
    return any_of([negated(scope_of(rule, name)), _test_of(rule, rule.subject or field(name))])


def scope_of(rule: Rule, name: str) -> Term:
    is_filled = [negated(applied("blank", field(name)))] if rule.skips_empty else []
    return all_of([*is_filled, *([rule.when] if rule.when else [])])


def others_in(rule: Rule, name: str) -> list[str]:
    named = [*filter(None, [rule.other]), *fields_in(rule.test, rule.subject, rule.when)]
    return [other for other in dict.fromkeys(named) if other != name]


def renamed(rule: Rule, replacement: Callable[[str], Term]) -> Rule:
    """The rule with something else in place of each field that it names."""
    terms = {"test": rule.test, "when": rule.when, "subject": rule.subject}
    changes: dict[str, object] = {key: with_fields(term, replacement) for key, term in terms.items() if term}
    return rule.model_copy(update=changes | {"other": rule.other and str(replacement(rule.other).value)})


def _test_of(rule: Rule, value: Term) -> Term:
    limit, text = constant(as_number(rule.argument)), applied("String", value)
    if rule.kind in SIZES:
        return applied(SIZES[rule.kind], applied("length", value if "items" in rule.kind else text), limit)
    if rule.kind in COMPARISONS:
        return _comparison(rule, value)
    match rule.kind:
        case "required" | "checked":
            return negated(applied("blank", value))
        case "number":
            return applied("isFinite", value)
        case "integer":
            return applied("isInteger", applied("Number", value))
        case "step":
            return applied("multiple", value, limit)
        case "format":
            return applied("format", constant(rule.argument), value)
        case "pattern":
            return applied("test", regex(rule.argument, rule.flags), text)
        case "one_of" | "none_of":
            listed = applied("includes", Term(op="list", terms=list(map(constant, rule.choices))), text)
            return listed if rule.kind == "one_of" else negated(listed)
        case "equals" | "differs":
            same = applied("==", value, field(rule.other))
            return same if rule.kind == "equals" else negated(same)
    return rule.test or unknown(rule.argument)


def _comparison(rule: Rule, value: Term) -> Term:
    """Dates and times, which a page's `min` and `max` give in ISO form, are in order as texts."""
    if rule.other:
        return applied(COMPARISONS[rule.kind], applied("Number", value), field(rule.other))
    number = as_number(rule.argument)
    return applied(COMPARISONS[rule.kind], value, constant(number if number == number else rule.argument))


def gist(rule: Rule) -> str:
    """The same for two statements of one rule."""
    ignored = {"message", "origin", "file", "line", "skips_empty", "subject"}
    return rule.model_dump_json(exclude=None if rule.kind == "unknown" else ignored)
