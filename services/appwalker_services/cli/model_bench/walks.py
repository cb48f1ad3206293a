"""The parts that walk the garden: its missions, and its bugs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from appwalker.errors import AppWalkerError
from appwalker.missions import load_cards
from appwalker.records.ai_state import AiState
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.mission import MissionCard
from appwalker.records.model_usage import ModelUsage
from appwalker.records.walk import Walk
from appwalker_services.cli.model_bench import BenchLimits
from appwalker_services.cli.model_bench.results import GardenBugs, MissionOutcome, Missions
from appwalker_services.garden.score import score
from appwalker_services.garden.server import serve

Walker = Callable[[WalkJob], Walk]
_KEPT = {"name", "outcome", "end", "reason"}


def cards() -> list[MissionCard]:
    return load_cards(Path(__file__).with_name("missions.yaml"))


def measure_missions(walker: Walker, limits: BenchLimits) -> Missions:
    with serve(fixed=True) as garden:
        walk = _walk(walker, garden.url, limits, mode="ai", missions=cards()[: limits.missions], max_depth=0)
    ran = [one for one in walk.missions if one.outcome != "not_run"]
    steps, seconds = sum(one.model_calls for one in ran), sum(one.duration_s for one in ran)
    return Missions(
        finished=sum(one.outcome == "finished" for one in walk.missions),
        total=len(walk.missions),
        not_run=sum(one.outcome == "not_run" for one in walk.missions),
        seconds_a_step=round(seconds / steps, 2) if steps else None,
        outcomes=[
            MissionOutcome(**one.model_dump(include=_KEPT), steps=one.model_calls) for one in walk.missions
        ],
        usage=_usage(walk) or ModelUsage(),
    )


def measure_garden(walker: Walker, limits: BenchLimits, *, guided: bool) -> GardenBugs:
    """Given time, a walk finds every bug with no model. So the actions are few, and their choice counts."""
    mode = "ai" if guided else "mechanical"
    with serve() as garden:
        walk = _walk(walker, garden.url, limits, mode=mode, max_actions=limits.actions)
        result = score(walk, garden.harm())
    judgements = sum(finding.by_model for finding in result.false)
    state = AiState.of(walk)
    advice = [*state.decisions, *state.dead_ends] if state else []
    return GardenBugs(
        found=len(result.found),
        planted=len(result.found) + len(result.missed),
        false_alarms=len(result.false) - judgements,
        judgements=judgements,
        harm=sum(result.harm.values()),
        actions=walk.totals.transitions,
        advice_in_time=sum(one.effect != "too_late" for one in advice),
        end_reason=walk.end_reason,
        usage=_usage(walk),
    )


def _walk(walker: Walker, url: str, limits: BenchLimits, **config: Any) -> Walk:
    budget = {"model_calls": limits.model_calls, "model_tokens": limits.model_tokens}
    whole = WalkConfig.model_validate({"time_limit_s": limits.time_limit_s, **budget, **config})
    walk = walker(WalkJob(app_url=url, app_name="garden", config=whole))
    if walk.status == "error":
        raise AppWalkerError(f"The walk of the garden failed: {walk.error}")
    return walk


def _usage(walk: Walk) -> ModelUsage | None:
    state = AiState.of(walk)
    return state.usage if state else None
