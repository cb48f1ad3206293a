"""Where an error was thrown, and the part of its message that stays the same."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from appwalker.checks import Context
from appwalker.records.base import Severity
from appwalker.records.evidence import Evidence, PageError, StackFrame
from appwalker.records.finding import Sighting
from appwalker.text.masking import mask, signature_of
from appwalker_services.diagnostics.actions import about_of, arrived, brief, without_typed
from appwalker_services.diagnostics.causes import control_key, file_of, in_row

_SHOWN_FRAMES = 8
_SCRIPT_FILE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|astro|coffee|dart)$|^blob$")
_LIBRARY = re.compile(
    r"node_modules|bower_components|/\.vite/|/@vite/|(?:^|/)(?:vendors?|plugins|third[_-]party)/"
    r"|/(?:chunk-)?(?:vendors?|polyfills?|framework|jquery|react|vue|angular|zone|lodash|axios)\b[^/]*$"
)
_NAMELESS = re.compile(r"^$|anonymous|(?:^|\.)on[a-z]+$")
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


def error_cause(message: str, stack: Sequence[StackFrame], evidence: Evidence, context: Context) -> str:
    text = without_typed(headline(message), evidence)
    control = evidence.control
    if control and in_row(control) and not arrived(evidence):
        names = set(re.findall(r"\b[A-Z]\w+", control.row_text)) - {control.name.partition(" ")[0]}
        text = re.sub(r"(?<=\W)\w+", lambda word: "#" if word[0] in names else word[0], text)
    text = re.sub(r"#(?: #)+", "#", mask(re.sub(r"\?\w+=\S*", "", text)))
    return f"{text[:160]} @ {_site(stack, evidence, context)}"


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
        cause=error_cause(error.message, error.stack, evidence, context),
        signature=signature_of(f"{title}{place}: {text}", of_script=True),
        about=about_of(evidence),
        details=[text, *stack_lines(error.stack, context), *of_server],
        facts={"error": literal_part(error.message, evidence)},
        basis=[error],
    )


def _own_frame(stack: Sequence[StackFrame], context: Context) -> StackFrame | None:
    """The innermost frame of the app's own code: a library throws at one line for many mistakes."""
    frames = [frame for frame in stack if frame.url]
    for frame in frames:
        url = (context.original(frame) or frame).url
        if not context.is_foreign(frame.url) and not _LIBRARY.search(urlsplit(url).path):
            return frame
    return frames[0] if frames else None


def _site(stack: Sequence[StackFrame], evidence: Evidence, context: Context) -> str:
    frame = _own_frame(stack, context)
    if frame and (original := context.original(frame)):
        return f"{original.url}:{original.line}"
    if frame and _SCRIPT_FILE.search(file := file_of(frame.url)):
        return f"{file}:{frame.line}:{frame.column}"
    # A script in the page moves with the page's data, so its line says nothing.
    if frame and not _NAMELESS.search(frame.function):
        return f"inline {frame.function}"
    if evidence.control and not arrived(evidence):
        return f"inline {control_key(evidence.control)}"
    on_own_line = frame is not None and frame.line > 3 and frame.column < 160
    return f"inline {frame.column}" if frame and on_own_line else "inline"
