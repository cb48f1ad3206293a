"""What healthy pages raise, what comes of a browser with nobody in front of it, and a browser's advice."""

import re

from appwalker.records.evidence import ConsoleLine, PageError
from appwalker_services.diagnostics.excuses import Case, lowers

_NO_FAULT = re.compile(
    r"ResizeObserver loop|AbortError|\bCancell?edError|(?:was|is|user) aborted|NotAllowedError"
    r"|play\(\) (?:request|failed)|Permissions check failed|Transition was skipped|^Script error\.?$"
)
_ADVICE_CHANNELS = {"deprecation", "intervention", "recommendation", "violation", "other"}
_TIMING = re.compile(r"[\w ]+ took [\d.]+ ?ms\.?")
"""A page's own stopwatch says how busy the walk's machine is."""
_NOT_ENFORCED = re.compile(r"report[- ]only|automatically upgraded|no further action", re.I)


@lowers(PageError)
def is_thrown(error: PageError, case: Case) -> bool:
    return bool(_NO_FAULT.search(error.message))


@lowers(ConsoleLine, "log", "policy")
def is_logged(line: ConsoleLine, case: Case) -> bool:
    if case.sighting.traits.role == "policy":
        return bool(_NOT_ENFORCED.search(line.text))
    return line.channel in _ADVICE_CHANNELS or bool(
        _NO_FAULT.search(line.text) or _TIMING.fullmatch(line.text)
    )
