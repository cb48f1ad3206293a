"""Rules on a mission's `no_error` conditions, since only the checks can tell an error from noise."""

from collections.abc import Sequence

from appwalker.missions.conditions import assertion_of
from appwalker.records.finding import Sighting
from appwalker.records.mission import MissionCard, MissionResult
from appwalker.records.step import Step
from appwalker.views.steps import in_words
from appwalker_services.diagnostics.assertions import error_among


def with_errors(
    result: MissionResult, card: MissionCard, seen: Sequence[tuple[int, Sighting]]
) -> MissionResult:
    """Each sighting comes with the number of actions up to it."""
    result = result.model_copy(deep=True)
    for condition, outcome in zip(card.success, result.conditions, strict=False):
        if condition.kind == "no_error":
            outcome.holds = not _error(assertion_of(condition), seen, len(result.path))
            outcome.held_at_start = not _error(assertion_of(condition), seen, 1)
    actions = 0
    for step in result.path if result.outcome == "finished" else ():
        actions += not step.is_assertion
        if step.action_type == "assert_no_error" and (error := _error(step, seen, actions)):
            path = result.path[: -len(card.success)]
            failed = {"outcome": "failed", "end": "unmet", "reason": f"It met an error on the way: {error}"}
            told = {"path": path, "steps": in_words(path), "failed": step, "seen": error}
            return result.model_copy(update=failed | told)
    return result


def _error(assertion: Step, seen: Sequence[tuple[int, Sighting]], actions: int) -> str | None:
    return error_among([sighting for at, sighting in seen if at <= actions], assertion)
