"""Notices where code reports an error, and under what conditions."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from appwalker.text.words import says
from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.symbols import Array, Branches, Foreign, Link, Object, Value
from appwalker.walkthrough.source.terms import NOTHING, negated

Convention = Literal["truthy", "true_or_message", "message"]
"""How a validator says that all is well: with anything truthy, with anything but a text or false, or with
anything falsy."""
Failure = tuple[tuple[Term, ...], str]

_ERROR = re.compile(r"err(?!ed)|invalid|addIssue|issues\.push|setCustomValidity|problem", re.IGNORECASE)
_REPORTING = re.compile(r"(?:^|\.)(?:(?:set|show|add|display|report|mark)\w*|push|error)$")
_NOTICE = re.compile(r"alert|toast|message|msg|textContent|innerText|innerHTML|\bwarn", re.IGNORECASE)
_NO_ERROR = re.compile(
    r"(?:no|clear|reset|hide|remove|without)_?err|err\w*(?:free|class|style|colou?r)", re.I
)
_NO_MESSAGE = re.compile(r"\s+|&nbsp;|none|hidden")


def failures(value: Value, convention: Convention) -> list[Failure]:
    return list(islice(_failures(value, convention, ()), symbols.MAX_ALTERNATIVES))


def _failures(value: Value, convention: Convention, path: tuple[Term, ...]) -> Iterator[Failure]:
    if len(path) > symbols.MAX_ALTERNATIVES:
        return
    if isinstance(value, Term) and value.op in ("?:", "&&", "||"):
        first, *rest = value.terms
        if value.op == "?:":
            value = Branches(first, *rest)
        elif value.op == "||":
            yield from _failures(first, convention, path) if convention == "message" else ()
            yield from _failures(rest[0], convention, (*path, negated(first)))
            return
        elif convention == "message" or symbols.words_of(rest[0]):
            yield from _failures(rest[0], convention, (*path, first))
            return
    if isinstance(value, Branches):
        for side, test in ((value.yes, value.test), (value.no, negated(value.test))):
            # Where `a || b` gives `a`, that is truthy.
            if convention == "message" or symbols.as_term(side) != test:
                yield from _failures(side, convention, (*path, test))
    elif isinstance(value, Object):
        if "message" in value.props:
            yield path, symbols.words_of(value.props["message"])
    elif symbols.words_of(value) or (isinstance(value, Foreign) and path and _is_message(value)):
        if convention != "truthy":
            yield path, symbols.words_of(value)
    elif (term := symbols.as_term(value)).op != "value":
        yield (*path, term if convention == "message" else negated(term)), ""
    elif {"truthy": not term.value, "true_or_message": term.value is False}.get(convention, term.value):
        yield path, ""


def _is_message(value: Foreign) -> bool:
    return not value.inputs and not value.name.endswith(")")


def note_call(interpreter: Interpreter, callee: str, link: Link) -> None:
    if callee.startswith(("console.", "logger.")) or not link.arguments or _NO_ERROR.search(callee):
        return
    first, last = link.arguments[0], link.arguments[-1]
    if link.method == "addIssue" or callee.endswith("issues.push"):
        message = symbols.words_of(symbols.prop(first, "message")) or symbols.words_of(first)
        interpreter.complain(message, link.place, path_in(symbols.prop(first, "path")))
    elif link.method == "setState" and isinstance(first, Object):
        for key, value in first.props.items():
            note_assignment(interpreter, key, key, value, link.place)
    elif _ERROR.search(callee) and _REPORTING.search(callee):
        about = str(first.value) if isinstance(first, Term) and first is not last else ""
        _note(interpreter, last, link.place, about)
    elif _NOTICE.search(link.method) and says("reproach", symbols.words_of(first)):
        interpreter.complain(symbols.words_of(first), link.place)


def note_assignment(
    interpreter: Interpreter, target: str, key: str, value: Value, place: SourcePosition
) -> None:
    is_styling = re.search(r"style|class|hidden", target) or _NO_ERROR.search(target)
    if _ERROR.search(target) and not is_styling:
        _note(interpreter, value, place, key)
    elif _NOTICE.search(target) and says("reproach", symbols.words_of(value)):
        interpreter.complain(symbols.words_of(value), place)


def path_in(value: Value) -> str:
    names = value.items if isinstance(value, Array) else [value] if value != NOTHING else []
    return ".".join(name if isinstance(name := symbols.literal(item), str) else "*" for item in names)


def _note(interpreter: Interpreter, value: Value, place: SourcePosition, about: str) -> None:
    is_table = isinstance(value, Object) and "message" not in value.props
    entries = value.props if isinstance(value, Object) and is_table else {about: value}
    for name, entry in entries.items():
        if isinstance(entry, Term) and entry.op == "field":
            continue
        for conditions, message in failures(entry, "message"):
            if not _NO_MESSAGE.fullmatch(message):
                interpreter.complain(message, place, name, conditions)
