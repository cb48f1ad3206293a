"""Print a walk's findings as a tracker's JSON payloads. Nothing is sent without --post."""

from typing import Annotated, get_args

from appwalker.errors import AppWalkerError
from appwalker_services.cli.parameters import JsonFlag, RepoFlag, WalkArgument, argument, choice, flag
from appwalker_services.cli.terminal import note, print_json, say


def command(
    walk: WalkArgument,
    finding_ids: Annotated[
        list[str] | None, argument("FINDING", "Default: all that are not dismissed.")
    ] = None,
    tracker: Annotated[str, flag("--tracker NAME", "github, jira, jira_dc or linear.")] = "github",
    project: Annotated[str | None, flag("--project KEY", "Jira's project key, or Linear's team id.")] = None,
    min_severity: Annotated[str, flag("--min-severity SEVERITY", "The mildest.")] = "minor",
    post: Annotated[bool, flag("--post", "File those that were judged real on GitHub, once each.")] = False,
    repo: RepoFlag = None,
    json: JsonFlag = False,
) -> None:
    from appwalker.records.base import SEVERITIES
    from appwalker.releases.findings import chosen
    from appwalker.releases.github import GitHub
    from appwalker.releases.ticket_text import TicketSource
    from appwalker.releases.tickets import Tracker, tickets_for
    from appwalker.settings import load_settings
    from appwalker_services.cli import history

    if post and tracker.lower() != "github":
        raise AppWalkerError("--post files on GitHub only; send the other trackers' payloads yourself")
    kind = choice("--tracker", tracker, *get_args(Tracker))
    github = GitHub(load_settings(), repo) if post else None
    found = history.finished_walk(walk)
    findings = history.findings(found.owner)
    found = findings.current(found)
    least = "info" if post else choice("--min-severity", min_severity, *SEVERITIES)
    wanted = chosen(found, finding_ids or [], least)
    base_url = (load_settings().public_url or "").rstrip("/") or None
    if github is None:
        source = TicketSource(history.archive().files(found.walk_id), base_url)
        print_json(tickets_for(found, wanted, kind, project, source))
        if kind != "github" and not project:
            note("The payloads hold a placeholder for the project or team: give --project.")
        return
    filed = findings.file(github, found, wanted, base_url)
    if json:
        print_json(filed)
    for one in () if json else filed:
        say(f"{one.finding_id}  {'filed' if one.created else 'was filed before'}: {one.url}")
    if not filed:
        note("Nothing was filed: only findings with the verdict `real` are. See `appwalker verdict`.")
