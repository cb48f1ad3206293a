"""Runs every check over one piece of evidence."""

from dataclasses import dataclass, field

from appwalker.checks import Context, Traits
from appwalker.records import format_1
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Candidate, Sighting
from appwalker.text.masking import digest
from appwalker.web.descriptions import description_of, icon_of
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief, label_of
from appwalker_services.diagnostics.excuses import Case, excuse
from appwalker_services.diagnostics.folding import fold, upstream_first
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
    notes, excused = list(registry.notes), []
    roles = {name: traits.role for name, traits in registry.traits.items()}
    for name in sorted(registry.checks, key=lambda name: upstream_first(roles.get(name))):
        room, groups = len(found) + MAX_SIGHTINGS_PER_CHECK, set()
        try:
            for given in registry.checks[name](evidence, context) or ():
                seen = stamped(Sighting.model_validate(given), name, registry.traits.get(name))
                seen = _signed(seen, evidence)
                if len(found) == room:
                    notes.append(f"The check {name} was cut off at {MAX_SIGHTINGS_PER_CHECK} sightings.")
                    break
                if seen.group and seen.group in groups:
                    continue
                rule, kept = excuse(Case(seen, evidence, context, list(found.values())))
                if rule:
                    route = rough_route(evidence.url) if seen.per_route else ""
                    excused.append((rule, digest(seen.check, seen.identity, route)))
                if kept:
                    groups.add(kept.group)
                    found.setdefault((kept.category, kept.identity), kept)
        except Exception as error:
            notes.append(f"The check {name} failed: {type(error).__name__}: {brief(str(error))}")
    unfolded = list(found.values())
    return CheckResults(unfolded, fold(unfolded, evidence, context), notes, excused)


def stamped(sighting: Sighting, name: str, traits: Traits | None) -> Sighting:
    check = sighting.check or name
    known = {"check": check, "category": sighting.category or check, "traits": traits or sighting.traits}
    return sighting.model_copy(update=known)


def _signed(sighting: Sighting, evidence: Evidence) -> Sighting:
    """The words for a control with no name change with the page's data, so its selector signs for it."""
    selector, label = action_of(evidence).selector, label_of(evidence)
    if not selector or evidence.control is None or evidence.control.name or action_of(evidence).target_label:
        return sighting
    if sighting.signature != format_1.signature(sighting.category, sighting.message):
        return sighting
    signature = format_1.signature(sighting.category, sighting.message.replace(label, selector))
    return sighting.model_copy(update={"signature": signature})


def candidate_of(sighting: Sighting, evidence: Evidence) -> Candidate:
    step = action_of(evidence)
    of_page = sighting.about == "page"
    acted_on = evidence.url_before or step.page_url or evidence.url
    # What is seen on a new page belongs to that page, even where a form led there.
    shown_afterwards = of_page or (sighting.about == "action" and sighting.selector is not None)
    url = evidence.url if shown_afterwards or step.action_type == "open_url" else acted_on
    control = None if of_page else evidence.control
    is_plain = control is None or bool(control.name and not control.namesakes)
    return Candidate(
        sighting=sighting,
        steps=evidence.steps,
        trail=evidence.trail,
        url=(url or acted_on).removesuffix("#"),
        state_id=evidence.state_id,
        look=evidence.look,
        selector=sighting.selector if of_page else step.selector,
        target_label=None if of_page else step.target_label,
        target_description=description_of(control) if control and not is_plain else "",
        target_icon=icon_of(control) if control and not control.name else "",
    )
