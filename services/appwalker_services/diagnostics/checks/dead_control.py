"""A click on a button or link changed nothing."""

import re
from collections.abc import Iterable
from urllib.parse import urldefrag

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.base import Severity
from appwalker.records.finding import SECOND_TRY
from appwalker.records.surface import Control
from appwalker.views.steps import in_words
from appwalker_services.diagnostics.actions import action_of, gave_input, label_of
from appwalker_services.diagnostics.causes import control_key, control_site, likeness_of

TRAITS = Traits(role="no_effect", export="control_responds", is_absence=True)

_WHY = {
    "none": "Nothing listens for a click on it.",
    "own": "Its click handler ran and changed nothing.",
    "delegated": "It has no click handler of its own, and those of the elements around it changed nothing.",
    "unknown": "The screen stays just as it was.",
}
_NOTHING_FOLLOWED = "No request, dialog or change to the page followed the click."
_PASSIVE_TAGS = {"label", "option", "select", "textarea", "video", "audio", "canvas", "iframe"}
_PASSIVE_ROLES = {
    "textbox",
    "searchbox",
    "slider",
    "spinbutton",
    "separator",
    "scrollbar",
    "tabpanel",
    "gridcell",
}
_BUTTON_CLASS = re.compile(r"\b(?:btn|button|cta)\b", re.I)
_GROUP_CLASS = re.compile(r"group|toolbar|\bbar\b|wrap|container")


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    control = evidence.control
    if control is None or not _promises_something(control, evidence) or not _was_fair_try(evidence):
        return
    label = label_of(evidence)
    listener = evidence.reach.listener if evidence.reach else "none"
    why = _WHY[listener]
    severity: Severity = "major"
    if _jumped_nowhere(control, evidence):
        why = "The page has no element with that id."
        severity, message = "minor", f"Dead link: {label} points to #{urldefrag(evidence.url).fragment}"
    elif evidence.had_effect:
        return
    elif control.placeholder and not _looks_like_button(control):
        severity, message = "minor", f"Placeholder link: {label} leads nowhere"
    else:
        message = f"Dead {'link' if control.href else 'button'}: {label} does nothing"
    yield Sighting(
        severity=severity,
        message=f"{message}. {why}",
        cause=control_key(control),
        site=control_site(control),
        likeness=likeness_of(control, f"{why} {control.href}"),
        per_route=not control.region,
        details=[why, *([] if listener == "unknown" else [_NOTHING_FOLLOWED]), *_second_try(evidence)],
        facts={SECOND_TRY: "needed"} if evidence.may_be_handled else {},
        basis=[control],
    )


def _second_try(evidence: Evidence) -> list[str]:
    steps = in_words(evidence.second_try.steps) if evidence.second_try else []
    return [f"It did nothing after this either: {'; '.join(steps)}."] if steps else []


def _looks_like_button(control: Control) -> bool:
    return control.role == "button" or bool(_BUTTON_CLASS.search(control.hints))


def _promises_something(control: Control, evidence: Evidence) -> bool:
    if control.disabled or control.selected or control.obscured or control.field:
        return False
    if evidence.reach and evidence.reach.invites == "drag":
        return False
    if control.wraps and control.tag not in ("a", "button"):
        return False  # A tree's item or a card leaves the work to the link that it holds.
    if control.tag in _PASSIVE_TAGS or control.role in _PASSIVE_ROLES:
        return False
    if control.guessed:
        return _looks_like_button(control) and bool(control.name) and not _GROUP_CLASS.search(control.hints)
    if control.href:
        here = evidence.url_before.rstrip("#/")
        leads_away = control.href.rstrip("#/") not in (here, urldefrag(here).url)
        return control.href.startswith("http") and leads_away
    return True


def _was_fair_try(evidence: Evidence) -> bool:
    step = action_of(evidence)
    if step.action_type != "click" or (
        evidence.reach and (evidence.reach.covered_by or evidence.reach.takes_no_focus)
    ):
        return False
    if step.point:  # a model may have seen a control where there is none
        return False
    if evidence.held or evidence.errors or evidence.hung or evidence.crashed or evidence.new_document:
        return False
    logged = any(line.level == "error" and line.channel != "network" for line in evidence.console)
    if evidence.probing or logged or (gave_input(evidence) and evidence.complaints):
        return False
    # `Show details` has nothing left to do when it is clicked again, nor has `Add` with the same value.
    earlier = [
        one
        for one in evidence.steps[:-1]
        if one.target_label == step.target_label or one is evidence.steps[-2]
    ]
    return not any(
        (one.action_type, one.selector, one.page_url) == ("click", step.selector, step.page_url)
        for one in earlier
    )


def _jumped_nowhere(control: Control, evidence: Evidence) -> bool:
    """In a menu, or with a slash, a fragment is a route, which may be the one that is already shown."""
    fragment = urldefrag(evidence.url).fragment
    is_anchor = bool(re.fullmatch(r"[\w-]+", fragment)) and fragment != "top"
    missing = evidence.audit is not None and evidence.audit.anchor_missing
    followed = control.href == evidence.url and set(evidence.effects) <= {"navigation"}
    return is_anchor and missing and followed and not control.in_menu and not control.region
