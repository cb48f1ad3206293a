"""Run scenarios. They fail while their bugs are there."""

from __future__ import annotations

import contextlib
import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from appwalker.errors import AppWalkerError
from appwalker.web.addresses import split_userinfo, walkable_url
from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import IN_A_BROWSER, Group, Options
from appwalker_services.cli.parameters import argument, flag
from appwalker_services.cli.terminal import clipped, complain, counted, print_json, say

if TYPE_CHECKING:
    from appwalker.records.job import WalkJob
    from appwalker.records.login import Login
    from appwalker.records.scenario import Scenario, ScenarioResult
    from appwalker.settings import Settings

_EXIT_STATUS = {"passed": 0, "failed": 1, "blocked": 2}
_STYLES = {"passed": "green", "failed": "bold red", "blocked": "bold yellow"}


@with_options(Group.REPLAY, Group.COMMANDS, Group.PLATFORM, *IN_A_BROWSER)
def command(
    options: Options,
    scenario: Annotated[str, argument("SCENARIO", "A scenario's id, file or folder, or a finding's id.")],
    walk: Annotated[str | None, flag("--walk WALK", "The walk that holds the finding.", "walk")] = None,
) -> int:
    from appwalker.storage.scenario_files import rebase
    from appwalker.web.urls import origin_of
    from appwalker_services.cli import embedded, jobs, progress, reachability
    from appwalker_services.cli.app_commands import AppCommands

    scenarios = _find(scenario, walk)
    if options.base_url:
        scenarios = [rebase(one, split_userinfo(options.base_url)[0]) for one in scenarios]
    browser = options.browser or scenarios[0].browser
    settings = jobs.settings_for(dataclasses.replace(options, url=_app_url(scenarios[0]), browser=browser))
    batches = list(_batches(scenarios, options, settings))
    jobs.check_browser(settings)
    first, login, _ = batches[0]

    results: dict[int, ScenarioResult] = {}
    with contextlib.ExitStack() as stack:
        commands = stack.enter_context(
            AppCommands(first.app_url, options.start, options.reset_command, login)
        )
        for origin in {origin_of(job.app_url) for job, _, _ in batches}:
            reachability.check_reachable(origin, settings, insecure=options.insecure)
        client = stack.enter_context(embedded.connect(settings, verbose=options.verbose))
        stack.enter_context(commands.serving(client))
        show = stack.enter_context(progress.display())
        for job, login, positions in batches:
            show(f"Replaying {counted(len(positions), 'scenario')} at {origin_of(job.app_url)}")
            replayed = client.replay(commands.attach(job), [scenarios[at] for at in positions], login)
            results |= zip(positions, replayed, strict=True)
    return _report([(scenarios[at], results[at]) for at in sorted(results)], as_json=options.json)


def _report(outcomes: list[tuple[Scenario, ScenarioResult]], *, as_json: bool) -> int:
    """Print the outcomes, and return the exit status of the worst."""
    counts = Counter(result.outcome for _, result in outcomes)
    if as_json:
        names = {"scenario_id", "name"}
        print_json([each.model_dump(include=names) | got.model_dump() for each, got in outcomes])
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


def _find(reference: str, walk: str | None) -> list[Scenario]:
    from appwalker.storage.scenario_files import load_scenarios
    from appwalker_services.cli import history

    if walk:
        return history.scenarios_of(history.finished_walk(walk), [reference])
    if reference and ((path := Path(reference)).exists() or path.suffix or "/" in reference):
        return load_scenarios(path)
    try:
        return [history.archive().scenario(reference)]
    except AppWalkerError as error:
        hint = "Give a scenario's id, file or folder; a finding's id needs --walk."
        raise AppWalkerError(f"{error} {hint}") from None


def _batches(
    scenarios: list[Scenario], options: Options, settings: Settings
) -> Iterator[tuple[WalkJob, Login | None, list[int]]]:
    """The positions of scenarios that share an app, a browser set-up and a login."""
    from appwalker.web.urls import is_device_url
    from appwalker_services.cli.jobs import job_for, login_for, missing_secret

    alike = defaultdict(list)
    for position, scenario in enumerate(scenarios):
        set_up = scenario.model_dump_json(
            include={"viewport", "locale", "needs_login", "got_in_by", "login_steps", "browser", "input"}
        )
        alike[_app_url(scenario), set_up].append(position)
    for (url, _), positions in alike.items():
        first = scenarios[positions[0]]
        kept = ("input",) if is_device_url(url) else ("viewport", "locale", "browser")
        as_walked = {name: getattr(options, name) or getattr(first, name) for name in kept}
        own = dataclasses.replace(options, app=first.app_name or None, **as_walked)
        job = job_for(url, own, settings)
        for position in positions:
            if missing := missing_secret(scenarios[position].steps, options):
                raise AppWalkerError(f"the scenario {_title(scenarios[position])!r} needs {missing}")
        yield job, _login(first, login_for(options.base_url or url, own, job), options), positions


def _app_url(scenario: Scenario) -> str:
    from appwalker.storage.scenario_files import home_of

    try:
        return walkable_url(home_of(scenario))
    except ValueError:
        raise AppWalkerError(f"the scenario {_title(scenario)!r} names no app; give --base-url") from None


def _login(scenario: Scenario, given: Login | None, options: Options) -> Login | None:
    """Log in as the walk did, unless the user names another way."""
    from appwalker.records.login import Login
    from appwalker_services.cli.jobs import missing_secret

    if scenario.got_in_by and not (given and given.has_credentials):
        return given
    is_another_way = options.session or options.login_scenario or options.login_url
    if scenario.login_steps and not (is_another_way or missing_secret(scenario.login_steps, options)):
        return (given or Login()).model_copy(update={"steps": scenario.login_steps})
    if scenario.needs_login and not ((given and given.has_credentials) or options.cdp_url or options.profile):
        raise AppWalkerError(
            f"the scenario {_title(scenario)!r} needs a login: give --username and --password, or --session"
        )
    return given
