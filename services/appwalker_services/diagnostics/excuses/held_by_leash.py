"""It follows from a request that the leash kept from the server."""

from urllib.parse import urlsplit

from appwalker.checks import Sighting
from appwalker.records.evidence import Request
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import arrived, has_appeared
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.network import DATA_TYPES
from appwalker_services.diagnostics.symptoms import SCRIPT_ERRORS, error_text, speaks_of_network


@drops(Sighting, *SCRIPT_ERRORS, "stuck", "leak", "error_text")
def follows(sighting: Sighting, case: Case) -> bool:
    evidence, role = case.evidence, sighting.traits.role
    held = [r for r in (*evidence.requests, *evidence.earlier_failures) if r.held]
    if not held and not any(entry.kind == "request" for entry in evidence.held):
        return False
    if role in SCRIPT_ERRORS and speaks_of_network(error_text(sighting)):
        return True
    needed = [r for r in held if _is_needed(r) and (role == "stuck" or r in evidence.requests)]
    if held and not needed:
        return False
    if role == "leak":
        return has_appeared(sighting.facts.get("text", ""), evidence)
    return role != "exception" or not arrived(evidence)


def _is_needed(request: Request) -> bool:
    is_tracking = request.kind in DATA_TYPES and says("tracking", urlsplit(request.url).path)
    return request.kind != "ping" and not request.ambient and not is_tracking
