"""A device's app closes, and leaves the user on the home screen."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of, occasion_of
from appwalker_services.diagnostics.causes import action_key

TRAITS = Traits(rank=4, export="page_responds", is_error=True, blocks_step=True, breaks_page=True)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    step, control = action_of(evidence), evidence.control
    said = f"{step.target_label or ''} | {control.dialog if control else ''}"
    is_asked_for = step.action_type == "back" or step.key == "Escape" or says("quits", said)
    if evidence.has_quit and not is_asked_for:
        yield Sighting(
            severity="major",
            message=f"The app closes {occasion_of(evidence)}",
            cause=action_key(evidence),
            details=["The device shows its home screen, and its log has no crash of this app."],
        )
