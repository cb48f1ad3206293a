"""An error is the page's data: in an article, a log, a bug tracker or an error monitor."""

import re
from urllib.parse import urlsplit

from appwalker.records.audit import Audit, Trace
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker_services.diagnostics.actions import is_news
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.symptoms import FEW_WORDS, announces, has_stack

_TEXT_FILE = re.compile(r"\.(?!php|aspx?|jsp|cgi|do$)\w{2,4}$")
_TIME = re.compile(r"\d\d:\d\d:\d\d")
_SOME_CONTENT = 12


@drops(Trace)
def is_data(trace: Trace, case: Case) -> bool:
    audit, path = case.evidence.audit or Audit(), urlsplit(case.evidence.url).path
    is_stack = has_stack(trace.text)
    if trace.in_link or says("explains_error", f"{trace.lead} {'' if is_stack else trace.text}"):
        return True
    if not audit.is_html:
        is_log = says("log_address", path) and _TIME.search(trace.lead + trace.text)
        return bool(_TEXT_FILE.search(path) or is_log)
    headings = " ".join(audit.headings[:3])
    if words("log_page").search(words("other_log").strip_from(plain(headings))):
        return True
    if any(announces("apology", one) for one in audit.headings[:3]) or says("announces_failure", trace.lead):
        return False
    # An article or a ticket holds its trace as content, and does not raise the alarm with it.
    if is_stack and trace.in_alert and not says("collects_errors", headings):
        return False
    if is_stack and trace.in_code and audit.prose_words > FEW_WORDS and not _answers_write(trace, case):
        return True
    # Under a bare `Incidents` there should be incidents. One of them has a title, or words around its trace.
    if any(_is_topic(one) and len(one.split()) > 2 for one in audit.headings):
        return True
    own_words = 0 if trace.in_code else sum(len(one.text.split()) for one in audit.traces)
    is_introduced = headings and trace.lead and not trace.lead.endswith(tuple(audit.headings))
    named = [*audit.headings, path if trace.in_code else ""]
    is_tracker = any(map(_is_topic, named)) or says("collects_errors", f"{path} {case.evidence.title}")
    return is_tracker and bool(is_introduced or audit.prose_words - own_words > _SOME_CONTENT)


def _answers_write(trace: Trace, case: Case) -> bool:
    wrote = any(request.is_write for request in case.evidence.requests)
    return wrote and is_news(trace.text.strip().partition("\n")[0], case.evidence)


def _is_topic(text: str) -> bool:
    return says("collects_errors", text) or says("quotes_errors", text)
