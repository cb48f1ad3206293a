"""Decides whether a replay passed."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from itertools import dropwhile, takewhile

from appwalker.missions.conditions import cannot_tell, reading_of, unmet
from appwalker.missions.logins import ENDS_LOGIN
from appwalker.missions.unmet import sighting_of
from appwalker.records.expectation import assertions_in
from appwalker.records.exploration import Run
from appwalker.records.finding import Sighting, asks_for_axe
from appwalker.records.page_condition import MAY_BE_STOPPED, subjects_of
from appwalker.records.scenario import ScenarioResult
from appwalker.records.step import Expectation, Step
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import brief
from appwalker_services.diagnostics.right_screen import FIND_SOMETHING, wrong_screen


def result_of(steps: Sequence[Step], run: Run, sightings: Mapping[int, Sequence[Sighting]]) -> ScenarioResult:
    """`sightings` are by step index, and unfolded."""
    result = _as_asserted(steps, run, sightings)
    return wrong_screen(steps, run, result) or result


def _as_asserted(
    steps: Sequence[Step], run: Run, sightings: Mapping[int, Sequence[Sighting]]
) -> ScenarioResult:
    since: list[Sighting] = []
    action: int | None = None
    for index, step in enumerate(steps):
        if not step.is_assertion:
            if index > 0 and steps[index - 1].is_assertion:
                since = []
            action = index
            since += sightings.get(index, ())
        if run.blocked_at is not None and index >= run.blocked_at:
            return _blocked(steps, run, sightings.get(action, ()) if action is not None else ())
        if not step.is_assertion:
            continue
        evidence = run.evidence.get(action) if action is not None else None
        if action is None or evidence is None:
            return ScenarioResult(outcome="blocked", step=index, reason="There is no page to check.")
        if step.action_type == "assert_check" and step.expect is None and not step.value:
            return ScenarioResult(outcome="blocked", step=index, reason="The step names no check.")
        if asks_for_axe(step) and evidence.violations is None:
            return ScenarioResult(outcome="blocked", step=index, reason="axe-core gave no result here.")
        if cannot_tell(step, evidence):
            return ScenarioResult(outcome="blocked", step=index, reason=reading_of(step, evidence).seen)
        requests = (request for at, one in run.evidence.items() if at < index for request in one.requests)
        if reason := unmet(step, evidence, requests) or _failure(step, since, sightings.get(action, ())):
            return ScenarioResult(outcome="failed", step=index, reason=reason)
    if run.blocked_at is not None:
        return _blocked(steps, run, ())
    return _error_page(steps, run) or _held_write(steps, run) or ScenarioResult(outcome="passed")


def unmet_again(
    expected: Sequence[Expectation], run: Run, sightings: Mapping[int, Sequence[Sighting]]
) -> list[Sighting]:
    """For the last action of a replay that was carried out to its end."""
    if run.blocked_at is not None or not run.evidence:
        return []
    page, seen = run.evidence[max(run.evidence)], [one for found in sightings.values() for one in found]
    requests = [request for one in run.evidence.values() for request in one.requests]
    found = []
    for bug in expected:
        step = assertions_in(bug)[-1]
        if (reason := unmet(step, page, requests) or _failure(step, seen, ())) and not cannot_tell(
            step, page
        ):
            found.append(sighting_of(bug, step, reason))
    return found


def _held_write(steps: Sequence[Step], run: Run) -> ScenarioResult | None:
    """A request that the leash kept from the server cannot fail there."""
    for index, evidence in sorted(run.evidence.items()):
        if steps[index].wrote and evidence.held and not any(step.wrote for step in evidence.steps[-1:]):
            reason = f"the leash holds its write back: {evidence.held[0].reason}"
            return ScenarioResult(outcome="blocked", step=index, reason=reason)
    return None


def unknown_check(steps: Sequence[Step], known: Collection[str]) -> ScenarioResult | None:
    """A check that is misspelt, or not installed here, would never fail."""
    for index, step in enumerate(steps):
        name = step.expect.check if step.expect else step.value
        if step.action_type == "assert_check" and name and name not in known:
            near = "".join(f"; did you mean {one}?" for one in get_close_matches(name, known, n=1))
            reason = f'No check is called "{brief(name)}"{near or "."}'
            return ScenarioResult(outcome="blocked", step=index, reason=reason)
    return None


def _error_page(steps: Sequence[Step], run: Run) -> ScenarioResult | None:
    """That a bug is absent from an error page proves nothing. Text that is found there still does."""
    for index, evidence in sorted(run.evidence.items()):
        asserted = {step.action_type for step in takewhile(lambda one: one.is_assertion, steps[index + 1 :])}
        # A form may well be answered with a 4xx once it is fixed.
        is_error = (evidence.status or 0) >= (400 if steps[index].action_type == "open_url" else 500)
        if is_error and asserted and not asserted & FIND_SOMETHING:
            reason = f"{evidence.url} answered {evidence.status}, so there is no page to check."
            return ScenarioResult(outcome="blocked", step=index, reason=reason)
    return None


def _blocked(steps: Sequence[Step], run: Run, last: Sequence[Sighting]) -> ScenarioResult:
    """A step that could not be done is a failure only where that is the bug which the next step expects."""
    start = run.blocked_at or 0
    if start < len(steps) and _is_rightly_stopped(steps, start, run):
        return ScenarioResult(outcome="passed")
    if start < len(steps) and not steps[start].is_assertion:
        start += 1
    blocking = [sighting for sighting in last if sighting.traits.blocks_step]
    for index, step in enumerate(steps[start:], start):
        if not step.is_assertion:
            break
        if reason := _failure(step, blocking, blocking):
            return ScenarioResult(outcome="failed", step=index, reason=reason)
    return ScenarioResult(outcome="blocked", step=run.blocked_at, reason=run.blocked_reason)


def _is_rightly_stopped(steps: Sequence[Step], index: int, run: Run) -> bool:
    """The step breaks a rule on purpose, and the app does not let it."""
    rule = steps[index].breaks
    following = list(dropwhile(lambda step: not step.is_assertion, steps[index:]))
    if rule == MAY_BE_STOPPED:
        return run.is_refused and "refused" in subjects_of(following)
    if not rule or {step.action_type for step in following} != {"assert_check"}:
        return False
    if rule != ENDS_LOGIN:
        return run.is_refused
    # The page has been opened again, and has no way to log out.
    opened = [at for at, step in enumerate(steps[:index]) if step.breaks and step.action_type == "open_url"]
    return any(at in run.evidence and (run.evidence[at].status or 0) < 500 for at in opened)


def error_among(sightings: Sequence[Sighting], step: Step) -> str | None:
    """The first error that an `assert_no_error` step is about."""
    return next((s.message for s in sightings if s.traits.is_error and _is_the_error(s, step)), None)


def _failure(step: Step, since: Sequence[Sighting], last: Sequence[Sighting]) -> str | None:
    """For the assertions that are about what the checks found."""
    if step.action_type == "assert_no_error":
        return error_among(since, step)
    if step.action_type != "assert_check":
        return None
    if step.expect:
        hits = [s for s in since if s.check == step.expect.check and _is_expected(s, step.expect)]
    else:
        hits = [s for s in last if s.check == step.value]
    return hits[0].message if hits else None


def _is_expected(sighting: Sighting, expect: Expectation) -> bool:
    is_alike = sighting.signature == expect.signature and sighting.severity != "info"
    return sighting.cause == expect.cause or is_alike


def _is_the_error(sighting: Sighting, step: Step) -> bool:
    if step.expect and sighting.category == step.expect.category and _is_expected(sighting, step.expect):
        return True
    if step.value:
        named = mask(step.value) in mask(sighting.message)
        return named and (sighting.severity != "info" or step.expect is None)
    return step.expect is None and sighting.severity != "info"
