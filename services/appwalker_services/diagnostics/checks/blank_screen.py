"""A page shows nothing at all, or nothing but its menus."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import about_of, action_of, arrived, healthy_audit, label_of

TRAITS = Traits(role="stuck", rank=2, export="content_shown", breaks_page=True, measures=("blank",))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    if not (audit and audit.is_html) or evidence.status in (204, 205) or context.is_foreign(evidence.url):
        return
    if audit.painted and not (audit.empty_outlet and _should_fill_outlet(evidence)):
        return
    what = "nothing but its menus" if audit.painted else "nothing"
    moved = arrived(evidence)
    occasion = "" if moved else f" after {label_of(evidence)}"
    yield Sighting(
        severity="blocker",
        message=f"Blank screen: {rough_route(evidence.url)} shows {what}{occasion}",
        cause="main area" if audit.painted else "whole page",
        per_route=True,
        about=about_of(evidence) if moved or "dom" in evidence.effects else "page",
        selector=audit.empty_outlet,
        details=[f"No text, picture or control is visible in {audit.empty_outlet or 'the page'}."],
        basis=[audit],
    )


def _should_fill_outlet(evidence: Evidence) -> bool:
    """A list that a filter has emptied is no blank screen. What a menu leads to must show something."""
    if arrived(evidence) or evidence.errors:
        return True
    control = evidence.control
    from_menu = control is not None and control.in_menu and not control.field and not control.submits
    return from_menu and action_of(evidence).action_type == "click" and "dom" in evidence.effects
