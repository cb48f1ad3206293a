"""Selectors that find the row of a run's own record, wherever a list has put it."""

import re
from collections.abc import Sequence

from appwalker.records.evidence import OwnRow
from appwalker.records.step import Step
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN

_POSITION = re.compile(r":nth-of-type\(\d+\)")
_NAMES_RECORD = re.compile(r"\[href=\"[^\"]*\d")


def rows_like(row: OwnRow) -> str:
    """It and the rows beside it."""
    return _POSITION.sub("", row.path)


def selector_of_own(row: OwnRow, text: str = UNIQUE) -> str:
    """Playwright knows `:has-text` too."""
    return f'{rows_like(row)}:has-text("{text}")'


def for_any_run(step: Step, rows: Sequence[OwnRow]) -> Step:
    """The step as another run must do it, whose record has another word, id and place."""
    path = (step.alternatives or [step.selector or ""])[-1]
    texts = step.model_dump(include={"target_label", "target_description", "value"}, exclude_none=True)
    update: dict[str, object] = {name: UNIQUE_TOKEN.sub(UNIQUE, text) for name, text in texts.items()}
    if row := next((one for one in rows if f"{path} ".startswith(f"{one.path} ")), None):
        update |= {"selector": selector_of_own(row) + path[len(row.path) :], "alternatives": [], "spot": None}
    elif _NAMES_RECORD.search(step.selector or ""):
        update |= {"selector": path, "alternatives": []}
    return step.model_copy(update=update)


def is_in_own_row(step: Step) -> bool:
    return UNIQUE in (step.selector or "") or ':has-text("' in (step.selector or "")
