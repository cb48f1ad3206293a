"""Names for a hang or a crash. The line at which a loop is stopped is chance, so the action is the cause."""

from appwalker.records.evidence import Evidence
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import about_of, action_of, label_of
from appwalker_services.diagnostics.causes import control_key


def occasion_of(evidence: Evidence) -> str:
    if about_of(evidence) == "page":
        return f"while {rough_route(evidence.url)} loads"
    return f"after {action_of(evidence).action_type.replace('_', ' ')} on {label_of(evidence)}"


def blamed_for(evidence: Evidence) -> str:
    control = evidence.control
    if control is None or about_of(evidence) == "page":
        return f"load {rough_route(evidence.url)}"
    return (
        control_key(control)
        if control.region
        else f"{rough_route(evidence.url_before)} {control_key(control)}"
    )
