"""Judge a finding. Any verdict but `real` dismisses it in later walks too."""

from typing import Annotated

from appwalker_services.cli.parameters import AppFlag, JsonFlag, OwnerFlag, argument, flag
from appwalker_services.cli.terminal import clipped, note, print_json, say


def command(
    finding: Annotated[str, argument("FINDING", "Its id, or the start of it.")],
    word: Annotated[str, argument("VERDICT", "real, duplicate, not-a-bug, agent-mistake or none.")],
    why: Annotated[str, flag("--note TEXT", "Why.")] = "",
    walk: Annotated[str | None, flag("--walk WALK", "A walk that has it.")] = None,
    app: AppFlag = None,
    owner: OwnerFlag = "local",
    json: JsonFlag = False,
) -> None:
    from appwalker.releases.findings import chosen, verdict_of
    from appwalker_services.cli import history

    verdict, findings = verdict_of(word), history.findings(owner)
    if walk:
        found = history.finished_walk(walk)
        findings = history.findings(found.owner)
        found = findings.current(found)
        finding, app = chosen(found, [finding])[0].finding_id, found.app_name
        findings.adopt(found)
    judged = findings.judge(finding, verdict, why, app)
    if json:
        print_json(judged)
    else:
        spelling = (verdict or "unjudged").replace("_", "-")
        say(f"{judged.finding_id} is now {spelling}: {clipped(judged.finding.message, 100)}")
    for row in findings.precision(judged.app_name)[judged.app_name]:
        if row.check == judged.finding.check and not row.enabled:
            note(
                f"The check {row.check} is switched off for this app ({row.reason}); see `appwalker checks`."
            )
