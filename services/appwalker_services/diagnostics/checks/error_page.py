"""A stack trace or an error page is shown under a status that says all is well."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.audit import Audit, Spot, Trace
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import (
    about_of,
    arrived,
    brief,
    has_appeared,
    healthy_audit,
    typed_values,
    without_typed,
)
from appwalker_services.diagnostics.demo_pages import is_demo
from appwalker_services.diagnostics.network import REFUSALS

TRAITS = Traits(
    role="error_text",
    rank=3,
    export="text_absent",
    is_error=True,
    breaks_page=True,
    measures=("error_shown", "blank"),
)

_STACK = re.compile(
    r"Traceback \(most recent call last\)|goroutine \d+ \[|\.rb:\d+:in |Stack trace:\s*#0"
    r"|\bat [\w$.<>/(\[][^\n]{0,160}(?:\.\w+:\d+:\d+|\.(?:java|kt|scala):\d+\)|\.cs:line \d+)"
    r"|(?:Fatal error|Parse error|Warning|Notice|Deprecated): .{1,300} on line \d+"
)
_MESSAGE = re.compile(
    r"\b(?:[a-z]+\d?\.)*[A-Z]\w{1,40}(?:Error|Exception)(?:: | at /).*|\bError: .*|SQLSTATE\[.*|ORA-\d{5}.*"
    r"|(?:Fatal error|Parse error|Warning|Notice|Deprecated): .* on line \d+|error in your SQL syntax"
    r"|Cannot read propert(?:y|ies) .*|[\w$.]+ is not a function\b"
)
_HANDLED = re.compile(
    r"(?:Validation|Auth\w*|Permission|Forbidden|NotFound|Syntax|Parse)Error|^Error: (?!.{0,20}\bE[A-Z]{5})"
)
_EXPLAINED = re.compile(
    r"\b(?:examples?|samples?|e\.g|for instance|such as|like this|looks? like|if you|you (?:may|might"
    r"|will|'ll)|troubleshoot\w*|how to|to fix|fixed|reported|reproduce|pasted?|I (?:get|got|see)"
    r"|means|throws|raises)\b",
    re.I,
)
_LISTS_ERRORS = re.compile(
    r"(?<!audit )(?<!activity )\blogs?\b|\b(?:errors|exceptions|crash\w*|failed \w+s|playground|debugging)\b",
    re.I,
)
_COLLECTS_ERRORS = re.compile(
    r"\b(?:findings?|exceptions|crashes|failures|incidents|evidence|scenarios|regressions"
    r"|(?:bug|crash|error) reports?|test (?:results|runs))\b",
    re.I,
)
_MAY_QUOTE_ERRORS = re.compile(
    r"\b(?:issues?|tickets?|bugs?|incidents?|docs|documentation|guides?|tutorials?|troubleshoot\w*|faq|help"
    r"|changelog|release notes|blog|console)\b",
    re.I,
)
_ANNOUNCES_FAILURE = re.compile(
    r"(?:went wrong|error occurred|(?:could not|failed to) \w+[\w ]{0,30})\W*$", re.I
)
_HEADLINE = re.compile(
    r"^\W*(?:(?:oops|whoops|sorry|uh[- ]oh|error|http|we(?:'|’)re sorry, but)\W*)*(?:"
    r"50[0234]\b\W*(?:$|error|internal|server|bad|service|gateway)|(?:internal )?server error|bad gateway"
    r"|service (?:temporarily )?unavailable|gateway time-?out"
    r"|(?:looks like )?something(?: has)? (?:went|gone) wrong|(?:unexpected )?application error"
    r"|an? (?:unexpected |unhandled |internal )?(?:error|exception) (?:has )?occurred"
    r"|whitelabel error page|error establishing a database|database (?:connection )?error|fatal error"
    r"|unhandled (?:runtime )?(?:error|exception)|there has been a critical error)",
    re.I,
)
_ONLY_A_TOPIC = re.compile(r"\?$|error (?:rates?|logs?|pages?|codes?|handling|reports?|counts?)\b", re.I)
_LITTLE_ELSE = 80
"""A page of more words than this is about something, and not only an apology."""


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.audit and evidence.audit.dev_overlay and not evidence.errors:
        yield from _overlay(evidence.audit.dev_overlay, evidence)
    audit = healthy_audit(evidence)
    if audit is None or context.is_foreign(evidence.url):
        return
    traces = [trace for trace in audit.traces if _is_failure(trace, audit, evidence)]
    if traces:
        yield _of_traces(traces, audit, evidence)
        return
    first_lines = audit.headings[:2] + audit.text.splitlines()[:1]
    headline = next((line for line in first_lines if _HEADLINE.search(line) and len(line) < 160), None)
    refused = any(request.status in REFUSALS for request in evidence.requests)
    if not headline or _ONLY_A_TOPIC.search(headline) or audit.prose_words > _LITTLE_ELSE or refused:
        return
    if headline.isdigit() and not re.search(r"error|wrong|unavailable|sorry|try again", audit.text, re.I):
        return
    # Being sent to `/error` is a failure. Following a link that names it is not.
    target = (evidence.control.href or "") if evidence.control and arrived(evidence) else evidence.url
    if not is_demo(target, evidence):
        yield Sighting(
            severity="blocker",
            message=f'Error page: "{brief(headline, 100)}" is shown with status {evidence.status or 200}',
            cause=mask(headline),
            per_route=True,
            about=about_of(evidence) if arrived(evidence) or has_appeared(headline, evidence) else "page",
            details=[f"The page says: {brief(audit.text, 500)}"],
            facts={"text": _lasting_part(headline, evidence)},
            basis=[Spot(text=audit.text[:500])],
        )


def _is_failure(trace: Trace, audit: Audit, evidence: Evidence) -> bool:
    message = _MESSAGE.search(trace.text)
    has_stack = bool(_STACK.search(trace.text))
    if not has_stack and (message is None or _HANDLED.search(message[0])):
        return False
    if trace.in_link or any(len(value) > 20 and value[:40] in trace.text for value in typed_values(evidence)):
        return False
    prose = trace.lead if has_stack else f"{trace.lead} {trace.text}"
    if _EXPLAINED.search(prose):
        return False
    if not audit.is_html:
        return has_stack and not re.search(r"\.\w{2,4}$|\blogs?\b|\braw\b", urlsplit(evidence.url).path)
    # In a bug tracker or an error monitor, errors are the data.
    if _COLLECTS_ERRORS.search(" ".join([urlsplit(evidence.url).path, evidence.title, *audit.headings])):
        return False
    headings = " ".join(audit.headings[:3])
    # Under a bare `Tickets` there should be tickets. One of them would have a title of its own.
    replaces_content = trace.lead.endswith(headings) and len(headings.split()) <= 2
    is_sample = trace.in_code and bool(headings) and not _HEADLINE.search(headings)
    topic = f"{headings} {urlsplit(evidence.url).path}" if is_sample else headings
    if _LISTS_ERRORS.search(headings) or (_MAY_QUOTE_ERRORS.search(topic) and not replaces_content):
        return False
    if has_stack:
        return (
            not trace.in_code
            or audit.prose_words <= _LITTLE_ELSE
            or bool(_ANNOUNCES_FAILURE.search(trace.lead))
        )
    # A bare message counts as a line of its own, and not as the answer to what was typed.
    if any(request.status in REFUSALS for request in evidence.requests):
        return False
    is_news = not arrived(evidence) and has_appeared(trace.text, evidence)
    is_own_line = message is not None and len(trace.text[: message.start()].split()) <= 6
    return is_own_line and (is_news or audit.prose_words <= _LITTLE_ELSE)


def _of_traces(traces: list[Trace], audit: Audit, evidence: Evidence) -> Sighting:
    trace = next((trace for trace in traces if _MESSAGE.search(trace.text)), traces[0])
    messages = _MESSAGE.findall(trace.text) or [trace.text.strip().partition("\n")[0]]
    # Python puts the error last, and everything else puts it first.
    message = brief(messages[-1] if "Traceback" in trace.text else messages[0], 160)
    has_stack = any(_STACK.search(trace.text) for trace in traces)
    is_news = not arrived(evidence) and has_appeared(trace.text[:80], evidence)
    is_whole_page = not is_news and (has_stack or len(audit.text) < 2 * len(trace.text))
    return Sighting(
        severity="blocker" if is_whole_page else "major",
        message=f"{'A stack trace' if has_stack else 'A raw error'} is shown on the page: {message}",
        cause=mask(without_typed(message, evidence)),
        per_route=True,
        about=about_of(evidence) if arrived(evidence) or is_news else "page",
        selector=trace.selector or None,
        details=[brief(line, 200) for line in trace.text.splitlines()[:12] if line.strip()],
        facts={"text": _lasting_part(message, evidence)},
        basis=[trace],
    )


def _lasting_part(text: str, evidence: Evidence) -> str:
    return max(map(str.strip, mask(without_typed(text, evidence)).rstrip("…").split("#")), key=len)


def _overlay(text: str, evidence: Evidence) -> Iterable[Sighting]:
    """A build error throws nothing in the page. Where the console has the error, that speaks for it."""
    logged = any(line.level == "error" and line.channel == "console" for line in evidence.console)
    if arrived(evidence) and not logged:
        yield Sighting(
            severity="blocker",
            message=f"The dev server shows an error: {brief(text, 160)}",
            cause=mask(text)[:160],
            about="page",
            details=[brief(text, 1200)],
            basis=[Spot(text=text)],
        )
