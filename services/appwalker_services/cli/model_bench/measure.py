"""Runs the bench's parts for each model."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from appwalker.model import open_model
from appwalker.model.endpoint import Endpoint
from appwalker.records.job import WalkJob
from appwalker.records.walk import Walk
from appwalker.settings import Settings
from appwalker_services.cli import progress
from appwalker_services.cli.embedded import embedded
from appwalker_services.cli.model_bench import BenchLimits, Part
from appwalker_services.cli.model_bench.pointing import measure_pointing
from appwalker_services.cli.model_bench.results import Bench, ModelResult
from appwalker_services.cli.model_bench.verdict import judged
from appwalker_services.cli.model_bench.walks import measure_garden, measure_missions

POLL_S = 0.2

Show = Callable[[str], None]


def measure_models(base: Settings, models: list[Settings], parts: set[Part], limits: BenchLimits) -> Bench:
    bench = Bench()
    with progress.display() as show:
        if Part.garden in parts:
            walker = partial(_walk, base, lambda line: show(f"no model, garden: {line}"))
            bench.mechanical = measure_garden(walker, limits, guided=False)
        for settings in models:
            bench.models.append(judged(_measure(settings, parts, limits, show), bench.mechanical))
    return bench


def _measure(settings: Settings, parts: set[Part], limits: BenchLimits, show: Show) -> ModelResult:
    def shown(part: Part) -> Show:
        return lambda line: show(f"{settings.model}, {part}: {line}")

    model = open_model(settings, max_calls=limits.model_calls, max_tokens=limits.model_tokens)
    assert model
    result = ModelResult(model=model.name, base_url=Endpoint.of(settings).shown)
    if Part.pointing in parts:
        result.pointing = measure_pointing(model, limits.pictures, shown(Part.pointing))
    if Part.missions in parts:
        result.missions = measure_missions(partial(_walk, settings, shown(Part.missions)), limits)
    if Part.garden in parts:
        result.garden = measure_garden(partial(_walk, settings, shown(Part.garden)), limits, guided=True)
    return result


def _walk(settings: Settings, show: Show, job: WalkJob) -> Walk:
    """In a home of its own, so that it neither meets nor joins the user's history."""
    with (
        tempfile.TemporaryDirectory(prefix="appwalker-bench-", ignore_cleanup_errors=True) as home,
        embedded(settings.model_copy(update={"home": Path(home)})) as client,
    ):
        client.submit(job)
        try:
            while (walk := client.wait(job.walk_id, POLL_S)) is None:
                show(progress.describe(client.progress(job.walk_id), job.config.time_limit_s))
        except KeyboardInterrupt:
            client.stop(job.walk_id)
            raise
    return walk
