"""A 404 says that what was asked for does not exist, and that was the question."""

import re
from urllib.parse import unquote_plus, urlsplit

from appwalker.checks import Evidence
from appwalker.records.evidence import Request
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker_services.diagnostics.actions import gave_input, typed_values, without_typed
from appwalker_services.diagnostics.excuses import Case, drops, lowers
from appwalker_services.diagnostics.network import DATA_TYPES, is_stock_phrase, last_url, said, shows_answer


@drops(Request, "request", "missing_page")
def is_the_answer(request: Request, case: Case) -> bool:
    evidence = case.evidence
    if request.status not in (404, 410) or not (request.is_page or request.kind in DATA_TYPES):
        return False
    if request.is_page:
        sentences = re.split(r"[.!?\n]", evidence.audit.text if evidence.audit else "")
        about_data = [one for one in sentences if not says("web_resource", one)]
        return gave_input(evidence) and (_has_typed_path(request, evidence) or _says_no_match(about_data))
    if _has_typed_path(request, evidence):
        return bool(said(evidence))
    return gave_input(evidence) and (_says_no_match(said(evidence)) or shows_answer(request, evidence))


@lowers(Request, "request")
def asks_if_there(request: Request, case: Case) -> bool:
    url = urlsplit(request.url)
    is_probe = (request.method in ("HEAD", "OPTIONS") or url.path.rstrip("/") == "/api") and not url.query
    is_missing = request.kind in DATA_TYPES and request.status in (404, 410)
    return is_missing and (is_probe or _has_typed_path(request, case.evidence))


def _has_typed_path(request: Request, evidence: Evidence) -> bool:
    """Whether the path itself names something that the walker made up."""
    typed = {value.lower() for value in typed_values(evidence)}
    segments = [unquote_plus(part).strip() for part in urlsplit(last_url(request)).path.split("/")[2:]]
    return any(part.lower() in typed or without_typed(part, evidence) == "#" for part in segments)


def _says_no_match(lines: list[str]) -> bool:
    """`No order with that number` does, and a bare `404 Not Found` does not."""
    lines = [words("no_answer").strip_from(plain(line)) for line in lines if "404" not in line]
    return any(says("no_match", line) and not is_stock_phrase(line) for line in lines)
