"""Text is cut off by its box, with no sign that there is more."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.actions import brief, healthy_audit
from appwalker_services.diagnostics.causes import spot_key
from appwalker_services.diagnostics.spots import spot_sighting

TRAITS = Traits(role="layout", export="text_fits", measures=("cut_off",))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    for clip in audit.clips if audit else ():
        side = "width" if clip.sideways else "height"
        yield spot_sighting(
            clip,
            "minor",
            f'Clipped text: "{brief(clip.text, 60)}" is cut off',
            cause=spot_key(clip),
            details=[f"{clip.hidden_px:.0f} px of the {side} of the text in {clip.selector} are hidden."],
        )
