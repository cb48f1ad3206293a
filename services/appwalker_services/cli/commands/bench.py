"""Measure a model."""

import os
from typing import Annotated

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli import parsing
from appwalker_services.cli.model_bench import BenchLimits, Part
from appwalker_services.cli.parameters import flag
from appwalker_services.cli.terminal import note, print_json

_MODELS = "A model to measure; repeat it to compare. Default: APPWALKER_MODEL."
_Models = Annotated[list[str] | None, flag("--model NAME[,url=URL][,key=VARIABLE]", _MODELS)]
_Parts = Annotated[
    list[Part] | None, flag("--only PART", "pointing, missions or garden. Repeatable.", case_sensitive=False)
]

command = typer.Typer()


def _number(name: str, help: str) -> object:
    return flag(f"{name} N", help, min=1, max=10**9)


@command.command()
def model(
    models: _Models = None,
    only: _Parts = None,
    pictures: Annotated[int, _number("--pictures", "How many pictures to point at.")] = 8,
    missions: Annotated[int, _number("--missions", "How many missions to try, the easiest first.")] = 6,
    actions: Annotated[int, _number("--max-actions", "The actions of each walk of the garden.")] = 100,
    calls: Annotated[int, _number("--model-calls", "The most calls for each part and model.")] = 100,
    tokens: Annotated[int, _number("--model-tokens", "The most tokens for each part and model.")] = 300_000,
    time_limit: Annotated[str, flag("--time-limit TIME", "The longest that a walk explores.")] = "10m",
    json: Annotated[bool, flag("--json", "Print only JSON on stdout.")] = False,
) -> None:
    """Measure whether a model is good enough: pointing, missions, speed, and garden bugs found."""
    from appwalker.model import check_model
    from appwalker.settings import load_settings
    from appwalker_services.cli.jobs import check_browser
    from appwalker_services.cli.model_bench import contestants, measure, table

    try:
        limits = BenchLimits(calls, tokens, parsing.time_limit(time_limit), pictures, missions, actions)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--time-limit") from None
    parts = set(only or Part)
    # The garden is on this machine, so a fleet cannot walk it.
    base = load_settings().model_copy(update={"redis_url": None, "s3_endpoint": None, "model_cache": False})
    chosen = [contestants.settings_of(spec, base, os.environ) for spec in models or []] or [base]
    for settings in chosen:
        try:
            trouble = check_model(settings)
        except AppWalkerError as error:
            raise AppWalkerError(f"{settings.model}: {error}" if len(chosen) > 1 else str(error)) from None
        if trouble:
            note(f"{settings.model}: {trouble}")
    if parts - {Part.pointing}:
        check_browser(base)
    note(f"Each part may make {calls} calls to each model. No answer comes from the cache.")
    bench = measure.measure_models(base, chosen, parts, limits)
    (print_json if json else table.print_bench)(bench)
