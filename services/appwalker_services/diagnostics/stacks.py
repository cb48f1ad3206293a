"""Where an error was thrown, and the part of its message that stays the same."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from appwalker.checks import Context
from appwalker.records.base import Severity
from appwalker.records.evidence import Evidence, PageError, StackFrame
from appwalker.records.finding import Sighting
from appwalker.text.masking import mask, signature_of
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import about_of, action_of, arrived, brief, without_typed
from appwalker_services.diagnostics.causes import control_key, file_of, in_row

_SHOWN_FRAMES = 8
SCRIPT_FILE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|astro|coffee|dart)$|^blob$")
_LIBRARY = re.compile(
    r"node_modules|bower_components|/\.vite/|/@vite/|(?:^|/)(?:vendors?|plugins|third[_-]party)/"
    r"|/(?:chunk-)?(?:vendors?|polyfills?|framework|jquery|react|vue|angular|zone|lodash|axios)\b[^/]*$"
)
_LIKELY_LIBRARY = re.compile(r"\.min\.js$|(?:^|/)libs/")
_ERROR_CODE = re.compile(r"(?:error #|\bNG0|#runtime-)\d+")
_NAMELESS = re.compile(r"^$|anonymous|(?:^|\.)on[a-z]+$")
_MINIFIED_COLUMN = 500
_SLIP = re.compile(r"^ReferenceError|Cannot (?:read|set|destructure) propert|is not (?:a function|iterable)")
"""The engine throws these at the line that is at fault."""
_PREFIX = re.compile(r"^(?:Uncaught(?: \(in promise\))?:? )?")
_ERROR_NAME = re.compile(r"^\w*(?:Error|Exception): ")


def headline(message: str) -> str:
    """An error's message without its stack."""
    return brief(_PREFIX.sub("", re.split(r"\n\s+at ", message.strip(), maxsplit=1)[0]), 300)


def literal_part(message: str, evidence: Evidence) -> str:
    """The longest stretch of a message that holds no id, number, origin or typed value."""
    line = _ERROR_NAME.sub("", headline(message.strip().partition("\n")[0])).rstrip("…")
    pieces = mask(re.sub(r"\w+://[^/\s]+", "#", without_typed(line, evidence))).split("#")
    return max((piece.strip() for piece in pieces), key=len)[:120]


def stack_lines(stack: Sequence[StackFrame], context: Context) -> list[str]:
    frames = (context.original(frame) or frame for frame in stack[:_SHOWN_FRAMES])
    return [f"at {f.function or '(anonymous)'} ({brief(f.url, 200)}:{f.line}:{f.column})" for f in frames]


def source_site(stack: Sequence[StackFrame], context: Context) -> str:
    """` (file:line)` where a source map gives it, for the end of a message."""
    frame = _own_frame(stack, context)
    original = context.original(frame) if frame else None
    return f" ({original.url}:{original.line})" if original else ""


class Origin(NamedTuple):
    """A sighting's fields of these names."""

    cause: str
    site: str = ""
    per_route: bool = False


def origin_of(message: str, stack: Sequence[StackFrame], evidence: Evidence, context: Context) -> Origin:
    """The `cause` needs nothing but the stack, so every replay gives it, and stored scenarios hold it."""
    text, thrower = _stable_text(message, evidence), _own_frame(stack, context)
    cause = f"{text} @ {_place(thrower, evidence, context)}"
    frame = _caller_at_fault(stack, message, context) or thrower
    where, per_route = _place(frame, evidence, context), False
    if frame is None or _place_in_file(frame, context) is None:
        where, per_route = _inline_site(frame, evidence) or (where, False)
    if frame and (caller := _caller_in_bundle(frame, stack, message, evidence, context)):
        where = f"{where} from {caller}"
    # A production build has numbers for its messages, and throws them all at one line.
    site = " ".join([text, *_ERROR_CODE.findall(headline(message))[:1], "@", where])
    return Origin(cause) if site == cause else Origin(cause, site, per_route)


def _stable_text(message: str, evidence: Evidence) -> str:
    text = without_typed(headline(message), evidence)
    control = evidence.control
    if control and in_row(control) and not arrived(evidence):
        names = set(re.findall(r"\b[A-Z]\w+", control.row_text)) - {control.name.partition(" ")[0]}
        text = re.sub(r"(?<=\W)\w+", lambda word: "#" if word[0] in names else word[0], text)
    return re.sub(r"#(?: #)+", "#", mask(re.sub(r"\?\w+=\S*", "", text)))[:160]


def error_sighting(
    error: PageError, evidence: Evidence, context: Context, *, severity: Severity, title: str
) -> Sighting:
    place = "" if error.source == "page" else f" in a {error.source}"
    text = headline(error.message)
    overlay = evidence.audit.dev_overlay if evidence.audit else None
    of_server = [f"The dev server says: {brief(overlay, 600)}"] if overlay else []
    return Sighting(
        category="console_error",
        severity=severity,
        message=f"{title}{place}: {text}{source_site(error.stack, context)}",
        **origin_of(error.message, error.stack, evidence, context)._asdict(),
        signature=signature_of(f"{title}{place}: {text}", of_script=True),
        about=about_of(evidence),
        details=[text, *stack_lines(error.stack, context), *of_server],
        facts={"error": literal_part(error.message, evidence)},
        basis=[error],
    )


def _own_frame(stack: Sequence[StackFrame], context: Context) -> StackFrame | None:
    """The innermost frame of the app's own code: a library throws at one line for many mistakes."""
    frames = [frame for frame in stack if frame.url]
    return next((frame for frame in frames if is_own(frame, context)), frames[0] if frames else None)


def is_own(frame: StackFrame, context: Context) -> bool:
    return (
        bool(frame.url) and not context.is_foreign(frame.url) and not _LIBRARY.search(_path(frame, context))
    )


def _path(frame: StackFrame, context: Context) -> str:
    return urlsplit((context.original(frame) or frame).url).path


def _caller_at_fault(stack: Sequence[StackFrame], message: str, context: Context) -> StackFrame | None:
    """Past what only throws on behalf of its callers: a minified file of its own, or an assertion."""
    frames = [frame for frame in stack if is_own(frame, context)]
    if stack and frames and stack[0] is frames[0] and says("failed_assertion", headline(message)):
        frames = frames[1:]
    for frame in frames:
        asserts = says("assertion", frame.function.rpartition(".")[2])
        if not asserts and not _LIKELY_LIBRARY.search(_path(frame, context)):
            return frame
    return None


def _caller_in_bundle(
    thrower: StackFrame, stack: Sequence[StackFrame], message: str, evidence: Evidence, context: Context
) -> str | None:
    """With no map, a library's guard looks like the app's code. Each view that it brings down is a bug."""
    is_minified = thrower.column > _MINIFIED_COLUMN and context.original(thrower) is None
    is_blank = evidence.audit is not None and not evidence.audit.painted
    if not (is_minified and is_blank) or _SLIP.search(headline(message)):
        return None
    callers = stack[stack.index(thrower) + 1 :]
    return next((_place_in_file(one, context) for one in callers if one.url), None)


def _place_in_file(frame: StackFrame, context: Context) -> str | None:
    if original := context.original(frame):
        return f"{original.url}:{original.line}"
    file = file_of(frame.url)
    return f"{file}:{frame.line}:{frame.column}" if SCRIPT_FILE.search(file) else None


def _inline_site(frame: StackFrame | None, evidence: Evidence) -> tuple[str, bool] | None:
    """A script in the page is known by its code. Also says whether that holds for one route only."""
    control, step = evidence.control, action_of(evidence)
    sends = control and control.form and (step.key == "Enter" or (control.submits and not step.key))
    form = f"form {control.region} {mask(control.form)}" if control and sends else ""
    function = "" if frame is None or _NAMELESS.search(frame.function) else frame.function.rpartition(".")[2]
    if frame is None or frame.statement is None:
        # The form's answer has replaced the document that threw.
        return (form, not control.region) if control and form and not function else None
    code = f"code {frame.statement.digest}"
    if frame.is_handler:
        owner = "" if control is None or evidence.new_document else form or control_key(control)
        return f"{code} {owner}", False
    # A template's loop repeats its statements for each row.
    repeat = 0 if control and in_row(control) and not arrived(evidence) else frame.statement.repeat
    return f"{code} {repeat} {mask(function)}", False


def _place(frame: StackFrame | None, evidence: Evidence, context: Context) -> str:
    if frame and (place := _place_in_file(frame, context)):
        return place
    # A script in the page moves with the page's data, so its line says nothing.
    if frame and not _NAMELESS.search(frame.function):
        return f"inline {frame.function}"
    if evidence.control and not arrived(evidence):
        return f"inline {control_key(evidence.control)}"
    on_own_line = frame is not None and frame.line > 3 and frame.column < 160
    return f"inline {frame.column}" if frame and on_own_line else "inline"
