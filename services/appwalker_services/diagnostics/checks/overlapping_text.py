"""Two texts are drawn on top of each other."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.actions import brief, healthy_audit
from appwalker_services.diagnostics.causes import spot_key
from appwalker_services.diagnostics.spots import spot_sighting

TRAITS = Traits(role="layout", export="texts_apart", measures=("overlap", "misaligned"))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    involved: set[str] = set()
    for overlap in audit.overlaps if audit else ():
        other = overlap.other
        # One element out of place may lie on several others.
        is_known = bool(involved & {overlap.selector, other.selector})
        involved |= {overlap.selector, other.selector}
        if not is_known:
            area = f"{overlap.width:.0f} by {overlap.height:.0f} px"
            yield spot_sighting(
                overlap,
                "minor",
                f'Overlapping text: "{brief(overlap.text, 50)}" and "{brief(other.text, 50)}"',
                cause=f"{spot_key(overlap)} {spot_key(other)}",
                details=[f"The letters of {overlap.selector} and {other.selector} share {area}."],
                facts={"other": other.selector},
                also=other,
            )
