"""An API console prints the request and its status, and to it any status is a result."""

import re

from appwalker.records.evidence import Request
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import arrived, healthy_audit
from appwalker_services.diagnostics.excuses import Case, lowers
from appwalker_services.diagnostics.network import DATA_TYPES


@lowers(Request, "request")
def shows_status(request: Request, case: Case) -> bool:
    audit, shown = healthy_audit(case.evidence), " ".join(case.evidence.appeared)
    if request.kind not in DATA_TYPES or (request.status or 0) < 400 or arrived(case.evidence):
        return False
    lines = [*case.evidence.appeared, *(audit.text.splitlines() if audit else ())]
    is_console = any(says("api_console", line) for line in lines)
    is_printed = request.url in shown and not re.search(r"fail|error:", shown, re.I)
    return bool(re.search(rf"\b{request.status}\b", shown)) and (is_console or is_printed)
