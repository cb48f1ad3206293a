"""A theme's starter page is empty within its frame, and a probe's address is no page at all."""

from appwalker.records.audit import Audit
from appwalker.text.words import says
from appwalker.web.urls import local_part
from appwalker_services.diagnostics.actions import arrived
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.network import went_wrong


@drops(Audit, "stuck")
def is_named_so(audit: Audit, case: Case) -> bool:
    """Its address says so, nothing failed, and its title or the link to it agrees."""
    evidence = case.evidence
    file = local_part(evidence.url).partition("?")[0].rstrip("/").rpartition("/")[2]
    if not says("blank_address", file.partition(".")[0]) or went_wrong(evidence):
        return False
    if not audit.painted and evidence.title:
        return False
    label = evidence.control.name if evidence.control else ""
    is_probe = not audit.painted and not evidence.control
    # What is done on such a page later changes nothing about it.
    return is_probe or not arrived(evidence) or says("blank_page", f"{label} {evidence.title}")
