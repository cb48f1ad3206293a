"""Success conditions as the assertions of a scenario."""

from appwalker.records.mission import Condition
from appwalker.records.step import Step


def assertion_of(condition: Condition) -> Step:
    action = f"assert_{condition.kind}"
    return Step.model_validate({"action_type": action, "value": condition.value or None})


def condition_of(assertion: Step) -> Condition:
    kind = assertion.action_type.removeprefix("assert_")
    return Condition.model_validate({"kind": kind, "value": assertion.value or ""})
