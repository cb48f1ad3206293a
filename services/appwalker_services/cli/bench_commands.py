"""`bench`, as --help shows it. `benching` does its work."""

from enum import StrEnum
from typing import Annotated

import typer


class Part(StrEnum):
    pointing = "pointing"
    missions = "missions"
    garden = "garden"


def _number(flag: str, help: str, least: int = 1) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(flag, metavar="N", min=least, max=10**9, help=help)
    return option


def model(
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            metavar="NAME[,url=URL][,key=VARIABLE]",
            help="A model to measure; repeat it to compare. Default: APPWALKER_MODEL.",
        ),
    ] = None,
    only: Annotated[
        list[Part] | None,
        typer.Option(
            "--only", metavar="PART", case_sensitive=False, help="pointing, missions or garden. Repeatable."
        ),
    ] = None,
    pictures: Annotated[int, _number("--pictures", "How many pictures to point at.")] = 8,
    missions: Annotated[int, _number("--missions", "How many missions to try, the easiest first.")] = 6,
    actions: Annotated[int, _number("--max-actions", "The actions of each walk of the garden.")] = 100,
    calls: Annotated[int, _number("--model-calls", "The most calls for each part and model.")] = 100,
    tokens: Annotated[int, _number("--model-tokens", "The most tokens for each part and model.")] = 300_000,
    time_limit: Annotated[
        str, typer.Option(metavar="TIME", help="The longest that a walk explores.")
    ] = "10m",
    json: Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")] = False,
) -> int:
    """Measure whether a model is good enough: pointing, missions, speed, and garden bugs found."""
    from appwalker_services.cli import benching, parsing
    from appwalker_services.cli.model_bench.walks import BenchLimits

    try:
        limits = BenchLimits(calls, tokens, parsing.time_limit(time_limit), pictures, missions, actions)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--time-limit") from None
    return benching.bench_models(models or [], only or list(Part), limits, as_json=json)


def register(app: typer.Typer) -> None:
    bench = typer.Typer(help="Measure a model.")
    bench.command()(model)
    app.add_typer(bench, name="bench")
