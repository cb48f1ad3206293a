"""What `bench model` prints: a column for each model, then a verdict on each."""

from collections.abc import Iterable, Iterator

from appwalker_services.cli.model_bench.results import Bench, GardenBugs, MissionOutcome, ModelResult
from appwalker_services.cli.terminal import clipped, plain, say, table

_NOTHING = "-"
_HEADLINES = {
    True: ("good enough in what was measured", "green"),
    False: ("not good enough in at least one part", "bold red"),
    None: ("too little was measured to say", "yellow"),
}


def print_bench(bench: Bench) -> None:
    columns = [(plain(clipped(one.model, 32)), dict(_figures(one))) for one in bench.models]
    if bench.mechanical:
        columns.append(("no model", dict(_garden(bench.mechanical))))
    labels = dict.fromkeys(label for _, figures in columns for label in figures)
    rows = [(label, *(figures.get(label, _NOTHING) for _, figures in columns)) for label in labels]
    table(("", *(name for name, _ in columns)), rows)
    for result in bench.models:
        say()
        say((f"{result.model}: ", "bold"), _HEADLINES[result.good_enough])
        for sentence in result.verdict:
            say("  ", sentence)
        for line in _unfinished(result.missions.outcomes if result.missions else ()):
            say((f"  {line}", "dim"))
        for note in dict.fromkeys(note for usage in result.usages for note in usage.notes):
            if not any(note in sentence for sentence in result.verdict):
                say((f"  {note}", "dim"))


def _unfinished(missions: Iterable[MissionOutcome]) -> Iterator[str]:
    """One line for each reason."""
    names: dict[str, list[str]] = {}
    for mission in missions:
        if mission.outcome != "finished":
            names.setdefault(clipped(mission.reason, 160), []).append(mission.name)
    for reason, (first, *others) in names.items():
        yield f"Mission {first!r}{f' and {len(others)} more' * bool(others)}: {reason}"


def _figures(result: ModelResult) -> Iterator[tuple[str, str]]:
    if pointing := result.pointing:
        hit = f"{pointing.hits} of {pointing.targets} hit, {pointing.strays} stray"
        accuracy = _NOTHING if pointing.accuracy is None else f"{pointing.accuracy:.0%} ({hit})"
        yield "Pointing accuracy", accuracy
        yield "Time a picture", _seconds(pointing.seconds_a_picture)
    if missions := result.missions:
        not_run = f", {missions.not_run} not run" * bool(missions.not_run)
        yield "Missions finished", f"{missions.finished} of {missions.total}{not_run}"
        yield "Time a step", _seconds(missions.seconds_a_step)
    if result.garden:
        yield from _garden(result.garden)
    usages = result.usages
    yield "Calls", f"{sum(one.calls for one in usages)}, {sum(one.malformed for one in usages)} malformed"
    tokens_in, tokens_out = sum(one.tokens_in for one in usages), sum(one.tokens_out for one in usages)
    yield "Tokens in, out", f"{tokens_in:,}, {tokens_out:,}"


def _garden(garden: GardenBugs) -> Iterator[tuple[str, str]]:
    yield "Garden bugs found", f"{garden.found} of {garden.planted} in {garden.actions} actions"
    yield "False alarms, harm", f"{garden.false_alarms}, {garden.harm}"
    if garden.usage:
        yield "Advice in time", str(garden.advice_in_time)
        yield "Unplanted judgements", str(garden.judgements)


def _seconds(seconds: float | None) -> str:
    return _NOTHING if seconds is None else f"{seconds:.1f} s"
