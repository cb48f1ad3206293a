"""Something that a user cannot dismiss lies on top of a control."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import brief, label_of

TRAITS = Traits(export="control_reachable", blocks_step=True, measures=("overlap",))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    control, reach = evidence.control, evidence.reach
    if control is None or reach is None or not reach.covered_by or reach.cover_is_overlay:
        return
    if control.disabled or control.guessed:
        return
    cover = f'{reach.covered_by} ("{brief(reach.cover_text, 40)}")' if reach.cover_text else reach.covered_by
    yield Sighting(
        severity="major",
        message=f"Covered control: {label_of(evidence)} cannot be clicked, because {cover} lies on top of it",
        cause=mask(reach.covered_by),
        per_route=not control.region,
        details=[f"Every point of {control.selector} is under {reach.covered_by}."],
        facts={"other": reach.covered_by},
        basis=[reach],
    )
