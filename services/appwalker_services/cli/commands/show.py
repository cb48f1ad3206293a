"""Show a walk's findings, or its progress while it runs."""

from appwalker_services.cli.parameters import JsonFlag, WalkArgument
from appwalker_services.cli.terminal import local_time, print_json, say


def command(walk: WalkArgument, json: JsonFlag = False) -> None:
    from appwalker_services.cli import history, progress, summary

    found = history.find_walk(walk)
    found = history.findings(found.owner).current(found)
    if json:
        print_json(found)
        return
    say((found.app_url, "bold"), f", walk {found.walk_id}, {local_time(found.started_at)}, {found.status}")
    if found.status == "running":
        with history.client_of(found) as client:
            say(progress.describe(client.progress(found.walk_id), found.config.time_limit_s))
    else:
        for line in summary.summary(found, most_findings=None):
            say(*line)
