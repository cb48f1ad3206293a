"""Whether a bug could follow from a record that the walk added.

The server keeps such records, so a replay that leaves out the write shows the bug either way.
"""

from collections.abc import Sequence

from appwalker.records.evidence import Evidence, Request
from appwalker.records.finding import Sighting
from appwalker.text.masking import tokens_in
from appwalker_services.diagnostics.actions import submitted
from appwalker_services.diagnostics.network import DATA_TYPES, SOCKET_TYPES
from appwalker_services.diagnostics.symptoms import SCRIPT_ERRORS

_AUDITED_CHARS = 2000
_FILES = ("script", "stylesheet", "font")


def is_apart(sighting: Sighting, run: Sequence[Evidence]) -> bool:
    """`run` ends with the action that showed it. In doubt the answer is no."""
    evidence, request = run[-1], sighting.get(Request)
    if _may_show_records(run):
        return False
    match sighting.traits.role:
        case "no_effect":
            return not evidence.may_be_handled
        case "missing_page" | "policy":
            return True
        case "request" | "failed_page" if request:
            # The page to which a form's answer leads may well list the records.
            is_own_form = request.is_write and not request.redirects and submitted(evidence)
            return is_own_form or request.kind in _FILES
        case role if role in SCRIPT_ERRORS:
            return sighting.about == "action" and not any(map(_reads_data, run))
    return False


def _may_show_records(run: Sequence[Evidence]) -> bool:
    """Those of the walk are known by their made-up word. A page that is blank or long may hide it."""
    audit = run[-1].audit
    if audit is None or not audit.painted or len(audit.text) >= _AUDITED_CHARS:
        return True
    controls = [one.control for one in run if one.control]
    return bool(tokens_in(audit.text, *(f"{one.name} {one.record} {one.row_text}" for one in controls)))


def _reads_data(evidence: Evidence) -> bool:
    return any(one.kind in {*DATA_TYPES, *SOCKET_TYPES} and not one.is_telemetry for one in evidence.requests)
