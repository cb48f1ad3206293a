"""A walk's expectations, as a table and as a sentence."""

from collections import Counter

from appwalker.records.expectation import ExpectationResult
from appwalker.records.walk import Walk
from appwalker.text.formatting import counted, listed, one_line
from appwalker.views.tables import Table

RESULTS = {"unmet": "Unmet", "not_carried_out": "Could not be carried out", "met": "Met"}


def worst_first(walk: Walk) -> list[ExpectationResult]:
    return sorted(walk.expectations, key=lambda one: list(RESULTS).index(one.outcome))


def expectations_table(walk: Walk) -> Table:
    rows: list[tuple[str, ...]] = [
        (_requirement(one), RESULTS[one.outcome], _evidence(one)) for one in worst_first(walk)
    ]
    return Table("Expectations", ("Requirement", "Result", "Evidence"), rows, urgent=True)


def expectations_line(walk: Walk) -> str:
    """Empty where it has none."""
    counts = Counter[str](one.outcome for one in walk.expectations)
    parts = [f"{counts[name]} {words.lower()}" for name, words in RESULTS.items() if counts[name]]
    return f"Of {counted(len(walk.expectations), 'expectation')}: {listed(parts)}." if parts else ""


def _requirement(result: ExpectationResult) -> str:
    quoted = f"“{one_line(result.requirement, 110)}”: " if result.requirement else ""
    return quoted + result.sentence


def _evidence(result: ExpectationResult) -> str:
    proof = f" Finding {result.finding_id}." if result.finding_id else ""
    test = f" Test {result.scenario_id}." if result.scenario_id else ""
    return (one_line(result.seen, 250) + (proof or test)).strip()
