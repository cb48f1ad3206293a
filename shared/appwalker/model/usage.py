"""Enters what all services asked of the model in the finished walk."""

from appwalker.records.ai_state import AiState
from appwalker.records.walk import Walk
from appwalker.runtime.service import Work


def with_usage(walk: Walk, work: Work) -> Walk:
    if (state := AiState.of(walk)) is None:
        return walk
    from appwalker.model import usage_of

    usage = usage_of(work)
    if not (usage.model or usage.notes):  # nothing was asked, or the walk was taken up by another ledger
        return walk
    state.usage, state.notes = usage, list(dict.fromkeys([*usage.notes, *state.notes]))
    notes = list(dict.fromkeys([*state.notes, *walk.coverage.notes]))
    coverage = walk.coverage.model_copy(update={"notes": notes})
    return walk.model_copy(update={"ai_state": state.model_dump(mode="json"), "coverage": coverage})
