"""The page looks for something in one place, is told that it is not there, and gets it from another."""

import re
from urllib.parse import urlsplit

from appwalker.records.evidence import Request
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker_services.diagnostics.excuses import Case, lowers
from appwalker_services.diagnostics.network import DATA_TYPES, data_calls, said
from appwalker_services.diagnostics.symptoms import speaks_of

_NOT_THERE = (404, 405, 410, 501)
_VERSION_OR_LOCALE = re.compile(r"(?<=[/.])(?:v\d+(?:\.\d+)?|[a-z]{2}(?:[-_][A-Z][A-Za-z]{1,3})?)(?=[/.]|$)")


@lowers(Request, "request")
def has_fallback(request: Request, case: Case) -> bool:
    evidence = case.evidence
    if request.kind not in DATA_TYPES or request.status not in _NOT_THERE or request.is_write:
        return False
    is_thrown = any(one.kind == "rejection" or speaks_of(one.message, request) for one in evidence.errors)
    if is_thrown or evidence.complaints or any(says("trouble", line) for line in said(evidence)):
        return False
    answered = (r for r in data_calls(evidence) if 200 <= (r.status or 0) < 400 and not r.error)
    return any(_stands_in(r, request) for r in answered if not (r.is_telemetry or r.is_write))


def _stands_in(other: Request, failed: Request) -> bool:
    wanted, got = (urlsplit(one.url).path.rstrip("/") for one in (failed, other))
    # A page that may be served under any prefix tries several at once.
    if got.count("/") > 1 and wanted != got and wanted.endswith(got) and _is_pages_prefix(failed, got):
        return True
    if other.follows != failed.url:
        return False
    wanted_name, got_name = (path.rpartition("/")[2] for path in (wanted, got))
    if says("probe", f"{wanted_name} {got_name}") or says("fallback", got_name):
        return True
    return wanted != got and _subject(wanted) == _subject(got)


def _is_pages_prefix(request: Request, rest: str) -> bool:
    prefix = urlsplit(request.url).path.rstrip("/").removesuffix(rest)
    return f"{urlsplit(request.document_url).path}/".startswith(f"{prefix}/")


def _subject(path: str) -> str:
    """What is left of `/api/v2/config.local.json` without what tells its variants apart."""
    return words("variant").strip_from(plain(_VERSION_OR_LOCALE.sub("", path))).removeprefix("api ")
