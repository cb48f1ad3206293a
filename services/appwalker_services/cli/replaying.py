"""`replay`: run scenarios, and say for each whether its bug is still there."""

import dataclasses
from collections import Counter, defaultdict
from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.settings import Settings
from appwalker.storage.archive import Archive
from appwalker.storage.scenario_files import load_scenarios, rebase
from appwalker.web.urls import origin_of
from appwalker_services.cli import progress
from appwalker_services.cli.addresses import split_userinfo, web_url
from appwalker_services.cli.exporting import scenarios_of
from appwalker_services.cli.history import finished_walk
from appwalker_services.cli.jobs import (
    check_browser,
    job_for,
    login_for,
    missing_secret,
    services,
    settings_for,
)
from appwalker_services.cli.options import Options
from appwalker_services.cli.reachability import check_reachable
from appwalker_services.cli.terminal import clipped, complain, counted, print_json, say

_EXIT_STATUS = {"passed": 0, "failed": 1, "blocked": 2}
_STYLES = {"passed": "green", "failed": "bold red", "blocked": "bold yellow"}


@dataclasses.dataclass(frozen=True)
class _Batch:
    """Scenarios that share an app, a browser set-up and a login."""

    job: WalkJob
    login: Login | None
    positions: list[int]


def replay(reference: str, walk: str | None, options: Options) -> int:
    settings = settings_for(options)
    scenarios = _find(reference, walk, settings)
    if options.base_url:
        scenarios = [rebase(scenario, split_userinfo(options.base_url)[0]) for scenario in scenarios]
    batches = _batches(scenarios, options, settings)
    check_browser(settings)
    for origin in {origin_of(batch.job.app_url) for batch in batches}:
        check_reachable(origin, settings, insecure=options.insecure)

    results: dict[int, ScenarioResult] = {}
    with services(settings, options) as client, progress.display() as show:
        for batch in batches:
            show(f"Replaying {counted(len(batch.positions), 'scenario')} at {batch.job.app_url}")
            chosen = [scenarios[position] for position in batch.positions]
            results |= zip(batch.positions, client.replay(batch.job, chosen, batch.login), strict=True)
    return report([(scenarios[at], results[at]) for at in sorted(results)], as_json=options.json)


def report(outcomes: list[tuple[Scenario, ScenarioResult]], *, as_json: bool) -> int:
    """Print the outcomes, and return the exit status of the worst."""
    counts = Counter(result.outcome for _, result in outcomes)
    if as_json:
        print_json(
            [each.model_dump(include={"scenario_id", "name"}) | got.model_dump() for each, got in outcomes]
        )
    else:
        for scenario, result in outcomes:
            say((f"{result.outcome.upper():<8}", _STYLES[result.outcome]), _title(scenario))
            if result.outcome != "passed":
                say(" " * 8, (_cause(result), "dim"))
        say(", ".join(f"{counts[outcome]} {outcome}" for outcome in sorted(counts)))
    if blocked := [result for _, result in outcomes if result.outcome == "blocked"]:
        complain(f"{counted(len(blocked), 'scenario')} could not be carried out: {_cause(blocked[0])}")
    return max(_EXIT_STATUS[outcome] for outcome in counts)


def _title(scenario: Scenario) -> str:
    return clipped(scenario.title or scenario.name or scenario.scenario_id or "scenario", 110)


def _cause(result: ScenarioResult) -> str:
    return ("" if result.step is None else f"step {result.step + 1}: ") + clipped(result.reason, 300)


def _find(reference: str, walk: str | None, settings: Settings) -> list[Scenario]:
    if walk:
        return scenarios_of(finished_walk(walk, settings), [reference])
    path = Path(reference)
    if reference and (path.exists() or path.suffix or "/" in reference):
        return load_scenarios(path)
    try:
        return [Archive.of(settings).scenario(reference)]
    except AppWalkerError as error:
        raise AppWalkerError(
            f"{error} Give a scenario's id, file or folder; a finding's id needs --walk."
        ) from None


def _batches(scenarios: list[Scenario], options: Options, settings: Settings) -> list[_Batch]:
    alike = defaultdict(list)
    for position, scenario in enumerate(scenarios):
        set_up = scenario.model_dump_json(include={"viewport", "locale", "needs_login", "login_steps"})
        alike[options.base_url or _app_url(scenario), set_up].append(position)
    batches = []
    for (url, _), positions in alike.items():
        first = scenarios[positions[0]]
        own = dataclasses.replace(
            options,
            app=first.app_name or None,
            viewport=options.viewport or first.viewport,
            locale=options.locale or first.locale,
        )
        job = job_for(url, own, settings)
        for position in positions:
            if missing := missing_secret(scenarios[position].steps, options):
                raise AppWalkerError(f"the scenario {_title(scenarios[position])!r} needs {missing}")
        batches.append(_Batch(job, _login(first, login_for(url, own, job), options), positions))
    return batches


def _app_url(scenario: Scenario) -> str:
    opened = (step.value for step in scenario.steps if step.action_type == "open_url" and step.value)
    url = scenario.app_url or next(opened, "")
    try:
        return web_url(url)
    except ValueError:
        raise AppWalkerError(f"the scenario {_title(scenario)!r} names no app; give --base-url") from None


def _login(scenario: Scenario, given: Login | None, options: Options) -> Login | None:
    """Log in as the walk did, unless the user names another way."""
    missing = missing_secret(scenario.login_steps, options)
    if scenario.login_steps and not (
        missing or options.session or options.login_scenario or options.login_url
    ):
        return (given or Login()).model_copy(update={"steps": scenario.login_steps})
    if scenario.needs_login and not (given or options.cdp_url or options.profile):
        raise AppWalkerError(
            f"the scenario {_title(scenario)!r} needs a login: give --username and --password, or --session"
        )
    return given
