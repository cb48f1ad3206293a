"""Puts what reviewers have said since into a stored `report.html`."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from appwalker.records.finding import Finding
from appwalker.records.walk import Walk
from appwalker.text.formatting import one_line, titled

NOTE_CHARS = 2000
_SLOT = re.compile(r'<p class="reviewed" data-finding="([^"]*)">.*?</p>')
_LINKS = "<span data-links></span>"


def review_line(finding: Finding, limit: int = NOTE_CHARS) -> str:
    """Empty where nobody has judged it."""
    if not finding.verdict:
        return ""
    note = f" The reviewer's note: {one_line(finding.verdict_note, limit)}" * bool(finding.verdict_note)
    return f"Verdict: {titled(finding.verdict).lower()}.{note}"


def review_slot(finding: Finding) -> Markup:
    slot = Markup('<p class="reviewed" data-finding="{}">{}</p>')
    return slot.format(finding.finding_id, review_line(finding))


def with_reviews(report: bytes, walk: Walk, links: Mapping[str, str]) -> bytes:
    """Page text is escaped in a report, so none of it can pass for a slot."""
    slots = {one.finding_id: review_slot(one) for one in walk.findings}
    text = _SLOT.sub(lambda found: slots.get(found[1], found[0]), report.decode(errors="replace"))
    anchors = "".join(Markup('<a href="{}">{}</a>').format(href, words) for words, href in links.items())
    return text.replace(_LINKS, anchors or _LINKS).encode(errors="replace")
