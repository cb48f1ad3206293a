"""Success conditions, which are also a scenario's assertions. A mission and a replay check them alike."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from urllib.parse import unquote

from appwalker.records.evidence import Evidence, Request
from appwalker.records.mission import REQUEST, Condition
from appwalker.records.page_condition import Reading
from appwalker.records.step import Step
from appwalker.text.formatting import one_line
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN
from appwalker.web.urls import local_part, origin_of

_TOAST_S = 1.0
"""What goes away sooner was a placeholder, and no message."""


def assertion_of(condition: Condition) -> Step:
    return Step.model_validate({"action_type": f"assert_{condition.kind}", "value": condition.value or None})


def condition_of(assertion: Step) -> Condition:
    kind = assertion.action_type.removeprefix("assert_")
    return Condition.model_validate({"kind": kind, "value": assertion.value or ""})


def url_regex(pattern: str) -> str:
    """To be searched for in a decoded URL, in Python or in JavaScript.

    The path, or a route in the fragment, must end with the pattern. After a `*` it may stand anywhere.
    """
    if pattern.startswith("re:"):
        return re.sub(r"^\^(?=\\?/)", r"^\\w+://[^/]*", pattern.removeprefix("re:"))
    pattern = unquote(local_part(pattern) if origin_of(pattern) else pattern)
    if pattern == "/":
        return r"^\w+://[^/]*/?(\?[^#]*)?(#!?/?|#[^!/].*)?$"
    literals = (re.sub(r"[^\w\s/]", r"\\\g<0>", part) for part in re.split(r"\*+", pattern.rstrip("/")))
    wanted = ".*".join(literals).replace(r"\{\{unique\}\}", UNIQUE_TOKEN.pattern)
    wanted = wanted.replace(r"\{id\}", "[^/?#]+")
    before = "" if pattern.startswith("*") else r"([^?#]*|[^#]*#[^?]*)"
    return rf"^\w+://[^/]*(?=/){before}{wanted}/?([?#&].*)?$"


@dataclass(frozen=True)
class WantedRequest:
    method: str
    """Empty for any."""
    url: str
    """A regular expression, as is `status`."""
    status: str

    @classmethod
    def of(cls, text: str) -> "WantedRequest":
        parts = re.fullmatch(REQUEST, text)
        method, url, status = parts.groups("") if parts else ("", text, "")
        return cls(method.upper(), url_regex(url), status.replace("x", "."))

    def is_met_by(self, request: Request) -> bool:
        if request.held or request.status is None or self.method not in ("", request.method):
            return False
        if not re.search(self.url, unquote(request.url)):
            return False
        if self.status.startswith("3") and request.redirects:
            return True
        return bool(re.fullmatch(self.status or "[123]..", str(request.status)))


def unmet(assertion: Step, page: Evidence, requests: Iterable[Request]) -> str | None:
    """Why it does not hold on the page. `requests` are all so far. Errors are left to the checks."""
    value = assertion.value or ""
    quoted, status = f'"{one_line(value, 160)}"', page.status or 0
    match assertion.action_type:
        case "assert_that" if not (reading := reading_of(assertion, page)).holds:
            return reading.seen
        case "assert_text" if not shows(page.text or "", value) and not shows(_toasts(page), value):
            return f"The page does not show {quoted}."
        case "assert_no_text" if shows(page.text or "", value):
            return f"The page shows {quoted}."
        case "assert_no_text" if page.text is None:
            return "The page could not be read."
        case "assert_selector" if value not in page.shown:
            return f"No visible element matches {quoted}."
        case "assert_url" if not re.search(url_regex(value), unquote(page.url)):
            return f"The address is {one_line(local_part(page.url), 160)}, which does not match {quoted}."
        case "assert_url" | "assert_no_text" if status in (403, 404, 410) or status >= 500:
            return f"{one_line(local_part(page.url), 160)} answered {status}."
        case "assert_request" if not any(map(WantedRequest.of(value).is_met_by, requests)):
            how = "" if WantedRequest.of(value).status else " with success"
            return f"No request {quoted} was answered{how}."
    return None


def reading_of(assertion: Step, page: Evidence) -> Reading:
    return page.readings.get(assertion.value or "") or Reading(holds=None, seen="The page could not be read.")


def cannot_tell(assertion: Step, page: Evidence) -> bool:
    return assertion.action_type == "assert_that" and reading_of(assertion, page).holds is None


def shown_in_passing(wanted: str, page: Evidence) -> str | None:
    """The message, if one that came and went said one of the alternatives."""
    lines = _toasts(page, at_least_s=0).splitlines()
    return next((line for line in lines if any(shows(line, one) for one in wanted.split("|") if one)), None)


@cache
def condition_reader() -> str:
    """The JavaScript function that answers a `PageCondition`, for a driver and for an exported test."""
    source = (files(__package__) / "read_condition.js").read_text(encoding="utf-8")
    return source.replace("export default ", "", 1).strip()


def shows(text: str, wanted: str) -> bool:
    pattern = re.escape(" ".join(wanted.split())).replace(re.escape(UNIQUE), UNIQUE_TOKEN.pattern)
    return re.search(pattern, " ".join(text.split()), re.IGNORECASE) is not None


def _toasts(page: Evidence, at_least_s: float = _TOAST_S) -> str:
    """Messages that came and went. After a failure, what went may be a change that the app took back."""
    failed = page.errors or page.held or any(one.error or (one.status or 0) >= 400 for one in page.requests)
    return "" if failed or page.waited_s < at_least_s else "\n".join(page.appeared)
