"""Rules in words."""

import json

from appwalker.walkthrough.source.formats import FORMATS
from appwalker.walkthrough.source.operations import FUNCTIONS, METHODS, as_text
from appwalker.walkthrough.source.records import Rule, Term

MAX_CHARS = 300
_WORDS = {
    "required": "required",
    "checked": "must be ticked",
    "min_length": "at least {} characters",
    "max_length": "at most {} characters",
    "length": "exactly {} characters",
    "number": "a number",
    "integer": "a whole number",
    "min": "at least {}",
    "max": "at most {}",
    "above": "more than {}",
    "below": "less than {}",
    "step": "a multiple of {}",
    "format": "{}",
    "pattern": "matches {}",
    "one_of": "one of {}",
    "none_of": "none of {}",
    "equals": "the same as {}",
    "differs": "not the same as {}",
    "min_items": "at least {} chosen",
    "max_items": "at most {} chosen",
    "condition": "{}",
    "unknown": "not understood: {}",
}
_OPPOSITES = {"===": "!==", "==": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def describe(rule: Rule) -> str:
    """It quotes the source's constants, so it is text to be escaped like any other."""
    words = _WORDS[rule.kind].format(_argument(rule))
    if rule.argument == "1":
        words = words.replace("characters", "character")
    words += f", when {_written(rule.when)}" if rule.when else ""
    return words if len(words) <= MAX_CHARS else words[: MAX_CHARS - 1] + "…"


def _argument(rule: Rule) -> str:
    if rule.test:
        return _written(rule.test)
    if rule.kind == "pattern":
        return f"/{rule.argument}/{rule.flags}"
    if rule.kind == "format" and rule.argument in FORMATS:
        return FORMATS[rule.argument].words
    return rule.other or ", ".join(choice or '""' for choice in rule.choices) or rule.argument


def _written(term: Term, inner: bool = False) -> str:
    op, terms = term.op, term.terms
    if op == "!" and terms[0].op in _OPPOSITES:
        op, terms = _OPPOSITES[terms[0].op], terms[0].terms
    parts = [_written(part, inner=not op[0].isalpha() or part is terms[0]) for part in terms]
    match op:
        case "value":
            is_quoted = isinstance(term.value, str | None)
            return json.dumps(term.value, ensure_ascii=False) if is_quoted else as_text(term.value)
        case "field" | "unknown" | "now" | "variable":
            return str(term.value or op).lstrip("0123456789")
        case "regex":
            return f"/{terms[0].value}/{terms[1].value}"
        case "list":
            return f"[{', '.join(parts)}]"
        case "!":
            return f"!{parts[0]}"
        case "length":
            return f"{parts[0]}.length"
        case _ if op in METHODS:
            return f"{parts[0]}.{op}({', '.join(parts[1:])})"
        case _ if op in FUNCTIONS or op.isalpha():
            return f"{op}({', '.join(parts)})"
    text = "{} ? {} : {}".format(*parts) if op == "?:" else f" {op} ".join(parts)
    return f"({text})" if inner else text
