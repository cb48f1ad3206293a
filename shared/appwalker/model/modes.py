"""Settles a walk's mode before it starts: from what was asked for, and the model that there is."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from appwalker.errors import AppWalkerError
from appwalker.records.job import WalkJob
from appwalker.settings import Settings
from appwalker.text.formatting import one_line

if TYPE_CHECKING:
    from appwalker.runtime.roster import Member

Mode = Literal["mechanical", "ai", "hybrid"]

NO_MODEL = "needs a model, and no model is set up: set APPWALKER_MODEL and APPWALKER_MODEL_BASE_URL"
_NOT_USED = "needs a model, and a mechanical walk uses none: use `hybrid`"
_WITHOUT_MODEL = (
    "A coding agent needs none: over MCP (`appwalker mcp`) it calls walk_app, describe_app and "
    "check_expectations"
)


class ModeRefused(AppWalkerError):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem.rstrip('.')}.")
        self.field = field
        self.problem = problem


def has_model(settings: Settings | None, fleet: Iterable[Member] = ()) -> bool:
    """Whoever submits to a fleet need not know its model's key."""
    return bool(settings and settings.model) or any(member.model for member in fleet)


def settled(
    job: WalkJob, asked: Mode | None, settings: Settings | None, fleet: Iterable[Member] = ()
) -> WalkJob:
    """With no model, `hybrid` is mechanical and a goal is unused. The job's notes say so."""
    is_set_up = has_model(settings, fleet)
    if asked == "ai" and not is_set_up:
        raise ModeRefused("mode", f"`ai` {NO_MODEL}, or use `mechanical`")
    mode = (asked or "hybrid") if is_set_up else "mechanical"
    notes = list(job.notes)
    if mode == "mechanical":
        if job.config.spec:
            raise ModeRefused("spec", f"it {_NOT_USED if is_set_up else NO_MODEL}. {_WITHOUT_MODEL}")
        for card in filter(lambda one: one.needs_model, job.config.missions):
            lack = _NOT_USED if is_set_up else NO_MODEL
            raise ModeRefused("missions", f"{one_line(card.name, 60)!r} {lack}, or give the card `steps`")
        if asked == "hybrid":
            notes.append("The walk was to be hybrid, but no model is set up, so it ran mechanically.")
        if job.config.goal:
            notes.append("The goal was not used: the walk ran mechanically, with no model.")
    elif settings and settings.model:
        notes += _checked(settings)
    return job.model_copy(update={"config": job.config.model_copy(update={"mode": mode}), "notes": notes})


def _checked(settings: Settings) -> list[str]:
    from appwalker.model import check_model

    try:
        trouble = check_model(settings)
    except AppWalkerError as error:
        raise ModeRefused("mode", f"{str(error).rstrip('.')}. A mechanical walk needs no model") from None
    return [f"The model did not pass its check before the walk. {trouble}"] if trouble else []
