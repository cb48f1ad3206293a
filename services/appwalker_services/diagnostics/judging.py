"""Runs every check over one piece of evidence."""

from dataclasses import dataclass, field

from appwalker.checks import Context, Traits
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Candidate, Sighting
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.excuses import excuse
from appwalker_services.diagnostics.folding import fold
from appwalker_services.diagnostics.registry import Registry

MAX_SIGHTINGS_PER_CHECK = 20


@dataclass(frozen=True)
class CheckResults:
    unfolded: list[Sighting]
    """Consequences too stand by themselves here, for assertions."""
    sightings: list[Sighting]
    """One for each cause."""
    notes: list[str]
    excused: list[tuple[str, str]] = field(default_factory=list)
    """Each rule that excused something, with a name for that sighting which holds for the whole walk."""


def judge(evidence: Evidence, context: Context, registry: Registry) -> CheckResults:
    found: dict[tuple[str, str], Sighting] = {}
    notes = list(registry.notes)
    for name, check in registry.checks.items():
        room = len(found) + MAX_SIGHTINGS_PER_CHECK
        try:
            for seen in check(evidence, context) or ():
                sighting = stamped(Sighting.model_validate(seen), name, registry.traits.get(name))
                if len(found) == room:
                    notes.append(f"The check {name} was cut off at {MAX_SIGHTINGS_PER_CHECK} sightings.")
                    break
                found.setdefault((sighting.category, sighting.cause), sighting)
        except Exception as error:
            notes.append(f"The check {name} failed: {type(error).__name__}: {brief(str(error))}")
    unfolded = excuse(list(found.values()), evidence, context)
    return CheckResults(unfolded, fold(unfolded, evidence, context), notes)


def stamped(sighting: Sighting, name: str, traits: Traits | None) -> Sighting:
    check = sighting.check or name
    known = {"check": check, "category": sighting.category or check, "traits": traits or sighting.traits}
    return sighting.model_copy(update=known)


def candidate_of(sighting: Sighting, evidence: Evidence) -> Candidate:
    step = action_of(evidence)
    of_page = sighting.about == "page"
    acted_on = evidence.url_before or step.page_url or evidence.url
    # What is seen on a new page belongs to that page, even where a form led there.
    shown_afterwards = of_page or (sighting.about == "action" and sighting.selector is not None)
    url = evidence.url if shown_afterwards or step.action_type == "open_url" else acted_on
    return Candidate(
        sighting=sighting,
        steps=evidence.steps,
        trail=evidence.trail,
        url=(url or acted_on).removesuffix("#"),
        state_id=evidence.state_id,
        look=evidence.look,
        selector=sighting.selector if of_page else step.selector,
        target_label=None if of_page else step.target_label,
    )
