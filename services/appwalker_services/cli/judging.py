"""`findings`, `verdict`, `checks`, `digest`, `tickets` and `comment`."""

from pathlib import Path
from typing import cast, get_args

from appwalker.errors import AppWalkerError
from appwalker.records.base import SEVERITIES
from appwalker.records.history import Precision, TrackedFinding
from appwalker.records.walk import Walk
from appwalker.releases.findings import Findings, chosen, verdict_of
from appwalker.releases.tickets import Tracker, tickets_for
from appwalker.settings import load_settings
from appwalker.storage.archive import Archive
from appwalker.text.files import read_text
from appwalker_services.cli.comparing import choice
from appwalker_services.cli.history import finished_walk
from appwalker_services.cli.terminal import clipped, note, print_json, say, table

_MAX_COMMENT_BYTES = 1_000_000


def list_findings(app: str | None, owner: str, *, as_json: bool) -> int:
    found = _findings(owner).all(app)
    if as_json:
        print_json([one.model_dump(mode="json") for one in found])
    elif found:
        heading = ("FINDING", "APP", "SEVERITY", "STATUS", "SEEN", "VERDICT", "MESSAGE")
        table(heading, [_finding_row(one) for one in found])
    else:
        note("No walk has found anything yet.")
    return 0


def judge(
    finding_id: str,
    word: str,
    why: str,
    walk_reference: str | None,
    app: str | None,
    owner: str,
    *,
    as_json: bool,
) -> int:
    verdict, findings = verdict_of(word), _findings(owner)
    if walk_reference:
        walk, findings = _walk(walk_reference)
        finding_id, app = chosen(walk, [finding_id])[0].finding_id, walk.app_name
        findings.adopt(walk)
    judged = findings.judge(finding_id, verdict, why, app)
    if as_json:
        print_json(judged.model_dump(mode="json"))
    else:
        spelling = (verdict or "unjudged").replace("_", "-")
        say(f"{judged.finding_id} is now {spelling}: {clipped(judged.finding.message, 100)}")
    for row in findings.precision(judged.app_name)[judged.app_name]:
        if row.check == judged.finding.check and not row.enabled:
            note(
                f"The check {row.check} is switched off for this app ({row.reason}); see `appwalker checks`."
            )
    return 0


def checks(app: str | None, on: str | None, off: str | None, owner: str, *, as_json: bool) -> int:
    findings = _findings(owner)
    if on and off:
        raise AppWalkerError("give --on or --off, not both")
    if check := on or off:
        apps = [
            name for name, rows in findings.precision(app).items() if app or check in (x.check for x in rows)
        ]
        if len(apps) != 1:
            raise AppWalkerError(f"the check {check!r} has reported on {len(apps)} apps; name one with --app")
        findings.switch(apps[0], check, on=bool(on))
    by_app = findings.precision(app)
    if as_json:
        print_json({name: [row.model_dump() for row in rows] for name, rows in by_app.items()})
    else:
        heading = ("APP", "CHECK", "REAL", "FALSE", "DUPLICATE", "PRECISION", "STATE")
        table(heading, [_check_row(name, row) for name, rows in by_app.items() for row in rows])
    return 0


def digest(app: str | None, webhook: str | None, owner: str, *, peek: bool, as_json: bool) -> int:
    configured = load_settings().digest_webhook
    url = webhook or (configured.get_secret_value() if configured else None)
    made = _findings(owner).digest(app, webhook=None if peek else url, peek=peek)
    if as_json:
        print_json(made.model_dump(mode="json"))
    else:
        print(made.markdown, end="")
    if made.sent:
        note("Sent it to the webhook.")
    return 0


def tickets(reference: str, finding_ids: list[str], tracker: str, project: str | None, least: str) -> int:
    kind = cast(Tracker, choice("--tracker", tracker, *get_args(Tracker)))
    walk, _ = _walk(reference)
    wanted = chosen(walk, finding_ids, choice("--min-severity", least, *SEVERITIES))
    print_json([ticket.model_dump() for ticket in tickets_for(walk, wanted, kind, project)])
    if kind != "github" and not project:
        note("The payloads hold a placeholder for the project or team: give --project.")
    return 0


def file_issues(
    reference: str, finding_ids: list[str], tracker: str, repo: str | None, *, as_json: bool
) -> int:
    from appwalker.releases.github import GitHub

    if tracker.lower() != "github":
        raise AppWalkerError("--post files on GitHub only; send the other trackers' payloads yourself")
    github = GitHub(load_settings(), repo)
    walk, findings = _walk(reference)
    filed = findings.file(github, walk, chosen(walk, finding_ids, "info"))
    if as_json:
        print_json([one.model_dump() for one in filed])
    for one in () if as_json else filed:
        say(f"{one.finding_id}  {'filed' if one.created else 'was filed before'}: {one.url}")
    if not filed:
        note("Nothing was filed: only findings with the verdict `real` are. See `appwalker verdict`.")
    return 0


def comment(file: Path, pull_request: int, name: str, repo: str | None) -> int:
    from appwalker.releases.github import GitHub

    markdown = read_text(file, _MAX_COMMENT_BYTES)
    say(GitHub(load_settings(), repo).keep_comment(pull_request, name, markdown))
    return 0


def _findings(owner: str) -> Findings:
    return Findings(Archive.of(load_settings()), owner)


def _walk(reference: str) -> tuple[Walk, Findings]:
    walk = finished_walk(reference, load_settings())
    findings = _findings(walk.owner)
    return findings.current(walk), findings


def _finding_row(one: TrackedFinding) -> tuple[str, ...]:
    status = "regressed" if one.regressed_in and one.status == "open" else one.status
    facts = one.finding.severity, status, str(one.seen_count), one.verdict or "-"
    return (one.finding_id, clipped(one.app_name, 30), *facts, clipped(one.finding.message, 70))


def _check_row(app: str, row: Precision) -> tuple[str, ...]:
    counts = map(str, (row.real, row.false, row.duplicates))
    share = "-" if row.precision is None else f"{row.precision:.0%}"
    return (clipped(app, 40), row.check, *counts, share, "on" if row.enabled else f"off: {row.reason}")
