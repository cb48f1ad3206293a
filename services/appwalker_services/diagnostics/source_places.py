"""Says where in the app's own code a sighting is to be mended."""

import posixpath
import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from appwalker.checks import Context
from appwalker.records.evidence import ConsoleLine, Evidence, PageError, Request, StackFrame
from appwalker.records.finding import Sighting
from appwalker.records.source import SourcePlace
from appwalker_services.diagnostics.actions import action_of
from appwalker_services.diagnostics.stacks import SCRIPT_FILE, is_own

_PYTHON_FRAME = re.compile(r'File "(?P<file>[^"]+)", line (?P<line>\d+), in (?P<name>\S+)')
_NODE_FRAME = re.compile(
    r"at (?:async )?(?:(?P<name>\S+).*? \()?(?:file://)?(?P<file>[^\s()]+?):(?P<line>\d+):\d+"
)
_NOT_THE_APPS = re.compile(r"node_modules|(?:site|dist)-packages|^node:|^<|/lib/python\d|^https?:|\.next/")
_MINIFIED_COLUMN = 500


def placed(sighting: Sighting, evidence: Evidence, context: Context) -> Sighting:
    """With its `source`, and what the server printed."""
    known = {"source": sighting.source or _source_of(sighting, evidence, context)}
    return sighting.model_copy(update=known | {"server_output": evidence.server_output})


def _source_of(sighting: Sighting, evidence: Evidence, context: Context) -> SourcePlace | None:
    request = sighting.get(Request)
    if request and (request.status or 0) >= 500 and (in_server := _in_trace(evidence.server_output)):
        return in_server
    cause = sighting.get(PageError) or sighting.get(ConsoleLine) or request
    thrown = _first_own(cause.stack if cause else evidence.hang_stack, context)
    code = evidence.control_code
    is_about_control = sighting.about != "page" or sighting.selector == action_of(evidence).selector
    if thrown or not (code and is_about_control):
        return thrown
    mapped = _first_own([frame for frame in code.frames if context.original(frame)], context)
    place = mapped or (code.stated or SourcePlace()).model_copy()
    served = (unquote(urlsplit(frame.url).path) for frame in code.frames)
    if same := next((path for path in served if (place.file or "").endswith(path)), None):
        place.file = same.lstrip("/")
    # A minifier leaves a letter or two of a name.
    component = code.component if len(code.component) > 3 or place.file else ""
    return place.model_copy(update={"component": component or None}) if place.file or component else None


def _first_own(stack: Sequence[StackFrame], context: Context) -> SourcePlace | None:
    """With no map, the line of a minified script says nothing, and that of a page is not its template's."""
    for frame in (one for one in stack if is_own(one, context)):
        original, served = context.original(frame), unquote(urlsplit(frame.url).path).lstrip("/")
        if original is None and (frame.column > _MINIFIED_COLUMN or not SCRIPT_FILE.search(served)):
            return None
        # A dev server's map names its file from the script's own folder.
        is_itself = original is None or original.url == posixpath.basename(served)
        file = served if is_itself or original is None else "/" * original.is_absolute + unquote(original.url)
        function = frame.function.rpartition(".")[2]
        name = function if re.fullmatch(r"[\w$]{3,}", function) and function != "eval" else None
        return SourcePlace(file=file, line=(original or frame).line, component=name)
    return None


def _in_trace(lines: Sequence[str]) -> SourcePlace | None:
    """The innermost of the app's own frames in the first trace that the server printed."""
    text = "\n".join(lines)
    first = re.split(r"(?m)^(?=\S)", text.partition("Traceback (most recent call last):\n")[2])
    frames = [*reversed(list(_PYTHON_FRAME.finditer(first[0]))), *_NODE_FRAME.finditer(text)]
    for frame in (one for one in frames if not _NOT_THE_APPS.search(one["file"])):
        name = (frame["name"] or "").rpartition(".")[2]
        return SourcePlace(
            file=frame["file"], line=int(frame["line"]), component=name if name.isidentifier() else None
        )
    return None
