"""`bench model`: check every model, run the parts, and print the figures side by side."""

import os
import tempfile
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.model import check_model, open_model
from appwalker.model.endpoint import Endpoint
from appwalker.records.job import WalkJob
from appwalker.records.walk import Walk
from appwalker.settings import Settings, load_settings
from appwalker_services.cli import progress
from appwalker_services.cli.bench_commands import Part
from appwalker_services.cli.bench_table import print_bench
from appwalker_services.cli.embedded import embedded
from appwalker_services.cli.jobs import check_browser
from appwalker_services.cli.model_bench.contestants import settings_of
from appwalker_services.cli.model_bench.pointing import measure_pointing
from appwalker_services.cli.model_bench.results import Bench, ModelResult
from appwalker_services.cli.model_bench.verdict import judged
from appwalker_services.cli.model_bench.walks import BenchLimits, measure_garden, measure_missions
from appwalker_services.cli.terminal import note, print_json

POLL_S = 0.2

Show = Callable[[str], None]


def bench_models(specs: Sequence[str], parts: Collection[Part], limits: BenchLimits, *, as_json: bool) -> int:
    # The garden is on this machine, so a fleet cannot walk it.
    base = load_settings().model_copy(update={"redis_url": None, "s3_endpoint": None, "model_cache": False})
    contestants = [settings_of(spec, base, os.environ) for spec in specs] or [base]
    for settings in contestants:
        _check(settings, named=len(contestants) > 1)
    if set(parts) - {Part.pointing}:
        check_browser(base)
    note(f"Each part may make {limits.model_calls} calls to each model. No answer comes from the cache.")

    bench = Bench()
    with progress.display() as show:
        if Part.garden in parts:
            walker = partial(_walk, base, lambda line: show(f"no model, garden: {line}"))
            bench.mechanical = measure_garden(walker, limits, guided=False)
        for settings in contestants:
            bench.models.append(judged(_measure(settings, parts, limits, show), bench.mechanical))
    if as_json:
        print_json(bench.model_dump(mode="json"))
    else:
        print_bench(bench)
    return 0


def _check(settings: Settings, *, named: bool) -> None:
    try:
        trouble = check_model(settings)
    except AppWalkerError as error:
        raise AppWalkerError(f"{settings.model}: {error}" if named else str(error)) from None
    if trouble:
        note(f"{settings.model}: {trouble}")


def _measure(settings: Settings, parts: Collection[Part], limits: BenchLimits, show: Show) -> ModelResult:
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
