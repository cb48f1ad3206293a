"""A walk from a terminal: check the input, start it, follow it, and hand over its results.

Some imports are late on purpose, so that the browsers can start first.
"""

from __future__ import annotations

import contextlib
import threading
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError
from appwalker.records.baseline import Baseline
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.walk import Walk
from appwalker.secrets.urls import lacking, without_secrets
from appwalker.settings import Settings
from appwalker.views.outcome import exit_status, headline
from appwalker.web.urls import app_name_of
from appwalker_services.cli import progress
from appwalker_services.cli.embedded import connect
from appwalker_services.cli.interrupts import interruption
from appwalker_services.cli.jobs import check_browser, job_for, login_for, settings_for, with_mode
from appwalker_services.cli.options import Options
from appwalker_services.cli.out_folder import DEFAULT_PARENT, claim
from appwalker_services.cli.reachability import check_reachable
from appwalker_services.cli.summary import Line, diff_summary, model_policy, summary, write_policy
from appwalker_services.cli.terminal import complain, counted, note, print_json, say

if TYPE_CHECKING:
    from appwalker.client import Client
    from appwalker_services.cli.app_commands import AppCommands

POLL_S = 0.2


@dataclass(frozen=True)
class Plan:
    options: Options
    settings: Settings
    job: WalkJob
    login: Login | None
    baseline: Baseline | None = None


def plan(options: Options, walk_id: str | None = None, *, fleet_only: bool = False) -> Plan:
    """Everything that can be found wrong before a service starts is found here."""
    if not options.url:
        raise AppWalkerError("give the app's URL, like `appwalker walk http://localhost:3000`")
    settings = settings_for(options)
    if fleet_only and not settings.redis_url:
        raise AppWalkerError("submit needs a fleet: set APPWALKER_REDIS_URL, or use `appwalker walk`")
    job = job_for(options.url, options, settings, walk_id)
    login = login_for(options.url, options, job)
    baseline = None
    if options.baseline:
        from appwalker_services.cli.history import baseline_for

        baseline = baseline_for(options.baseline, job)
    job = with_mode(job, options, settings)
    check_browser(settings)
    if not options.start:
        _look_at_app(job, login, options, settings)
    job, login = without_secrets(job, login)
    if not options.profile and (lost := lacking([job.app_url], login)):
        raise AppWalkerError(
            f"the URL has lost its secret: put it back, or give --url-secret {lost[0]}=VALUE"
        )
    return Plan(options, settings, job, login, baseline)


def carry_out(planned: Plan, *, print_id: bool = False) -> Walk:
    """Walk, write the folder, and print the summary."""
    options, job = planned.options, planned.job
    name = f"{app_name_of(job.app_url)[:80]}-{datetime.now():%Y%m%d-%H%M%S}-{job.walk_id[:8]}"
    folder = options.out or DEFAULT_PARENT / name
    with contextlib.ExitStack() as stack:
        out = stack.enter_context(claim(folder))
        out.check_free_for_walk()
        commands = _commands(planned, stack)
        interrupted = stack.enter_context(interruption())
        client = stack.enter_context(connect(planned.settings, verbose=options.verbose))
        if commands:
            stack.enter_context(commands.serving(client))
            job = commands.attach(job)
        client.submit(job, planned.login, planned.baseline)
        if interrupted.is_set():
            client.stop(job.walk_id)
        else:
            announce(job)
        if print_id:
            say(job.walk_id)
        finished = _follow(client, job, interrupted)
        try:
            out.tell_of(out.write_walk(client.archive, job.walk_id, finished))
        except OSError as error:
            is_kept = client.archive.finished(job.walk_id) is not None
            kept = f"; the walk is kept, see `appwalker show {job.walk_id}`" * is_kept
            raise AppWalkerError(f"cannot write to {folder}: {error.strerror}{kept}") from None
    if not _has_nothing_to_show(finished):
        _print(summary(finished), "Report", folder / "report.html", options)
    if finished.diff:
        _print(diff_summary(finished.diff), "Changes", folder / "diff.html", options)
    if options.open:
        _open(folder / ("diff.html" if finished.diff else "report.html"))
    return finished


def _commands(planned: Plan, stack: contextlib.ExitStack) -> AppCommands | None:
    options, job = planned.options, planned.job
    if not (options.start or options.reset_command):
        return None
    from appwalker_services.cli.app_commands import AppCommands

    commands = stack.enter_context(
        AppCommands(job.app_url, options.start, options.reset_command, planned.login)
    )
    if options.start:
        _look_at_app(job, planned.login, options, planned.settings)
    return commands


def _look_at_app(job: WalkJob, login: Login | None, options: Options, settings: Settings) -> None:
    check_reachable(job.app_url, settings, insecure=options.insecure)
    if options.sitemap:
        _add_sitemap(options.sitemap, job, login)


def conclude(finished: Walk, options: Options) -> int:
    if options.json:
        print_json(finished)
    if finished.error or _has_nothing_to_show(finished):
        complain(finished.error or headline(finished))
    return exit_status(finished)


def _has_nothing_to_show(walk: Walk) -> bool:
    return walk.status != "completed" and not (walk.states or walk.findings)


def _print(lines: list[Line], name: str, page: Path, options: Options) -> None:
    say(stderr=options.json)
    for line in lines:
        say(*line, stderr=options.json)
    say((f"{name}: ", "bold"), str(page), stderr=options.json)


def _add_sitemap(source: str, job: WalkJob, login: Login | None) -> None:
    from appwalker_services.cli.sitemaps import read_sitemap

    sitemap = read_sitemap(source, job, login)
    job.config.start_urls = list(dict.fromkeys([*job.config.start_urls, *sitemap.urls]))
    line = f"The sitemap gives {counted(len(sitemap.urls), 'page')}"
    line += f", with {', '.join(sitemap.mapped[:3])[:200]} taken for the app" * bool(sitemap.mapped)
    line += f"; {sitemap.left_out} more left out, as out of scope or past the limit" * bool(sitemap.left_out)
    line += f"; {counted(sitemap.unread, 'linked sitemap')} not read" * bool(sitemap.unread)
    note(f"{line}.")


def announce(job: WalkJob) -> None:
    note("Walking ", (job.app_url, "bold"), (f" (walk {job.walk_id})", "dim"))
    note(write_policy(job))
    for line in (*model_policy(job), *job.notes):
        note(line)


def _follow(client: Client, job: WalkJob, interrupted: threading.Event) -> Walk:
    stopping = False
    with progress.display() as show:
        while (finished := client.wait(job.walk_id, POLL_S)) is None:
            if interrupted.is_set() and not stopping:
                stopping = True
                client.stop(job.walk_id)
                if client.progress(job.walk_id).counters.get("states"):
                    with contextlib.suppress(OSError):  # the terminal may be gone
                        note("Stopping, with a report of what was found so far. Ctrl-C again leaves at once.")
            show(progress.describe(client.progress(job.walk_id), job.config.time_limit_s))
    return finished


def _open(report: Path) -> None:
    import webbrowser

    if not webbrowser.open(report.resolve().as_uri()):
        note("Found no browser to open the report in.")
