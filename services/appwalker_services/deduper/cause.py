"""All sightings of one bug, and how far its proof has come."""

from typing import Literal

from appwalker.records.base import SEVERITIES, Severity
from appwalker.records.expectation import UNMET
from appwalker.records.finding import Candidate, Finding, FindingEvidence, Reproduction, Sighting, Unproven
from appwalker.records.step import Step
from appwalker.text.masking import dedup_key
from appwalker.views.steps import in_words
from appwalker.web.bug_paths import BugPath
from appwalker.web.urls import rough_route
from appwalker_services.deduper import keys
from appwalker_services.deduper.attempt import Attempt

MAX_PLACES = 25
MAX_WITNESSES = 3
"""The first sighting, and two others that came by other steps."""

Standing = Literal["proving", "reproduced", "flaky", "crash_log", "dropped", "blocked"]


class Cause:
    def __init__(self, finding_id: str) -> None:
        self.finding_id = finding_id
        self.places: list[Candidate] = []
        self.attempts: list[Attempt] = []
        self.former_keys: set[str] = set()
        self._witnesses: list[Candidate] = []

    def add(self, candidate: Candidate) -> None:
        former = keys.former_key(candidate.sighting, rough_route(candidate.url))
        if former and len(self.former_keys) < MAX_PLACES:
            self.former_keys.add(former)
        if len(self.places) < MAX_PLACES and _place(candidate) not in map(_place, self.places):
            self.places.append(candidate)
        if len(self._witnesses) < MAX_WITNESSES and all(candidate.steps != w.steps for w in self._witnesses):
            self._witnesses.append(candidate)

    def next_attempt(self) -> Attempt | None:
        """Start on the next way to the bug, unless one is being tried or has settled the matter."""
        if self.attempts and self.standing not in ("dropped", "blocked"):
            return None
        if not self.attempts and (guess := _guess(self._witnesses[0])):
            self.attempts.append(Attempt(self.finding_id, self._witnesses[0], guess, is_guess=True))
        elif untried := self._ways()[len(self._as_seen) :]:
            self.attempts.append(Attempt(self.finding_id, *untried[0]))
        else:
            return None
        return self.attempts[-1]

    @property
    def _as_seen(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.is_guess]

    @property
    def missed_guess(self) -> list[Step] | None:
        first = self.attempts[0]
        return first.steps if first.is_guess and first.verdict == "missed" and not first.hits else None

    def _ways(self) -> list[tuple[Candidate, list[Step]]]:
        first = self._witnesses[0]
        ways = [(witness, witness.steps) for witness in self._witnesses]
        # A control that is dead only after a long history has merely done its job already.
        if first.trail and first.trail != first.steps and first.sighting.traits.role != "no_effect":
            ways = [way for way in ways if way[1] != first.trail]
            ways.insert(1, (first, first.trail))
        return ways

    @property
    def standing(self) -> Standing:
        return "proving" if self.attempts[-1].verdict == "pending" else self.final_standing

    @property
    def final_standing(self) -> Standing:
        """How it stands if no more answers come."""
        last = self.attempts[-1]
        if last.verdict == "reproduced":
            return "reproduced"
        if last.candidate.sighting.crash_log:
            return "crash_log"
        if last.verdict == "flaky":
            # An experiment reads back data that the walk's other browsers change too.
            reads_back = last.steps[-1].experiment or last.candidate.sighting.check == UNMET
            return "dropped" if reads_back else "flaky"
        missed = any(attempt.verdict == "missed" for attempt in self._as_seen)
        return "dropped" if missed and not any(attempt.hits for attempt in self._as_seen) else "blocked"

    @property
    def witness(self) -> Candidate:
        """The last candidate tried, with the sighting of its replay, which had longer to look."""
        last = self.attempts[-1]
        return last.candidate.model_copy(update={"sighting": last.hits[0]}) if last.hits else last.candidate

    def finding(self) -> Finding | None:
        status = self.final_standing
        if status not in ("reproduced", "flaky", "crash_log"):
            return None
        attempt, witness = self.attempts[-1], self.witness
        sighting, route = witness.sighting, rough_route(witness.url)
        selector = sighting.selector or witness.selector
        return Finding(
            finding_id=self.finding_id,
            dedup_key=dedup_key(sighting.category, route, selector, sighting.message),
            cause_key=keys.cause_key(sighting, route),
            former_keys=sorted(self.former_keys),
            category=sighting.category,
            severity=_one_lower(sighting.severity) if status == "flaky" else sighting.severity,
            message=sighting.message,
            expected=sighting.expected,
            actual=sighting.actual,
            source=next((one.source for one in (*attempt.hits, sighting) if one.source), None),
            url=witness.url,
            route_template=route,
            selector=selector,
            target_label=witness.target_label,
            target_icon=witness.target_icon,
            state_id=witness.state_id,
            evidence=_evidence(attempt, sighting),
            steps=in_words(attempt.path),
            path=attempt.path,
            expect=sighting.expectation(),
            by_model=sighting.by_model,
            reproduction=Reproduction(status=status, hits=len(attempt.hits), runs=len(attempt.answered)),
        )

    def unproven(self) -> Unproven:
        attempt = max(self._as_seen or self.attempts, key=lambda one: len(one.hits))
        candidate = attempt.candidate
        return Unproven(
            category=candidate.sighting.category,
            severity=candidate.sighting.severity,
            message=candidate.sighting.message,
            url=candidate.url,
            target_label=candidate.target_label,
            reason=attempt.why_unproven,
        )


def _guess(candidate: Candidate) -> list[Step] | None:
    """A crash log stands with no replay, and a judgement or an expectation is never shrunk: they keep paths.

    So does what showed in a popup, which a replay of the popup's address would word differently.
    """
    seen = candidate.sighting
    if (
        seen.crash_log
        or seen.by_model
        or seen.check == UNMET
        or any(step.opens_popup for step in candidate.steps)
    ):
        return None
    return BugPath(candidate.steps, candidate.url, seen).likeliest_cut()


def _place(candidate: Candidate) -> tuple[str, str | None]:
    return candidate.url, candidate.sighting.selector or candidate.selector


def _one_lower(severity: Severity) -> Severity:
    return SEVERITIES[min(SEVERITIES.index(severity) + 1, len(SEVERITIES) - 1)]


def _evidence(attempt: Attempt, sighting: Sighting) -> FindingEvidence:
    """The page before the last step may come from any replay; the page after it only from one that hit."""
    return FindingEvidence(
        details=sighting.details,
        server_output=sighting.server_output,
        before=next((one.before for one in attempt.answered if one.before), None),
        after=next((one.after for one in attempt.answered if one.after and one.sighting), None),
        trace=next((one.trace for one in attempt.answered if one.trace), None),
    )
