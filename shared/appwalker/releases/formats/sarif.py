"""`findings.sarif`, in SARIF 2.1.0."""

import json
import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from appwalker.records.diff import Diff
from appwalker.records.walk import Walk
from appwalker.releases.formats.results import CiResult, account_of
from appwalker.text.formatting import one_line, printable, titled
from appwalker.views.outcome import judged_by, result_of

MAX_TEXT_CHARS = 4000
_HELP = (
    "The alert lists the steps that show it. The walk's report.html has its pictures, and a scenario that "
    "fails under `appwalker replay` until it is fixed. If it is no bug, dismiss it with `appwalker verdict`."
)
_LEVELS = {"blocker": "error", "major": "error", "minor": "warning", "info": "note"}


def sarif_of(walk: Walk, diff: Diff | None, results: Sequence[CiResult]) -> bytes:
    """Code scanning ignores suppressions, and closes an alert that is left out. One not rechecked stays."""
    standing = [result for result in results if result.standing not in ("resolved", "dismissed")]
    checks = sorted({result.finding.check for result in standing})
    rules = [_rule(check, walk.about_checks.get(check)) for check in checks]
    problems = result_of(judged_by(walk, diff)).reasons
    notifications = [{"level": "error", "message": {"text": _plain(one)}} for one in problems]
    run = {
        "tool": {"driver": {"name": "App Walker", "version": version("appwalker"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not notifications, "toolExecutionNotifications": notifications}
        ],
        "results": [_result(result, has_baseline=diff is not None) for result in standing],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2).encode() + b"\n"


def _rule(check: str, about: str | None) -> dict[str, Any]:
    about = _plain(about or f"{titled(check)}, met while using the app in a browser.")
    return {
        "id": one_line(check),
        "shortDescription": {"text": _plain(titled(check))},
        "fullDescription": {"text": about},
        "help": {"text": f"{about} {_HELP}"},
    }


def _result(result: CiResult, *, has_baseline: bool) -> dict[str, Any]:
    finding = result.finding
    # Code scanning wants a file of the repository, and shows any relative path as one.
    path = "/".join(filter(None, finding.route_template.split("/"))) or "index"
    source = finding.source
    path, line = (source.file.lstrip("/"), source.line or 1) if source and source.file else (path, 1)
    location = {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(path, errors="replace")},
            "region": {"startLine": line},
        },
        "logicalLocations": [{"name": one_line(finding.route_template), "kind": "resource"}],
    }
    fields: dict[str, Any] = {
        "ruleId": one_line(finding.check),
        "level": _LEVELS[finding.severity],
        "message": {"text": _plain(account_of(finding))},
        "locations": [location],
        "partialFingerprints": {
            "causeKey/v1": finding.cause_key,
            "primaryLocationLineHash": finding.dedup_key,
        },
        "properties": {"findingId": finding.finding_id, "severity": finding.severity},
    }
    fields["properties"] |= {name.lower(): one_line(words, 600) for name, words in finding.contrast}
    if finding.by_model:
        # Code scanning fails a pull request on an error, and the model's words differ from walk to walk.
        fields["level"] = fields["level"] if result.fails else "note"
        fields["partialFingerprints"]["primaryLocationLineHash"] = finding.cause_key
        fields["properties"]["byModel"] = True
    if result.standing == "new check":
        fields["level"] = "note"
    if has_baseline:
        fields["baselineState"] = "new" if result.standing == "new" else "unchanged"
    return fields


def _plain(words: str) -> str:
    """Even in SARIF's plain text, brackets make links and braces make placeholders."""
    escaped = re.sub(r"[\[\]\\]", r"\\\g<0>", printable(words[:MAX_TEXT_CHARS]))
    return escaped.replace("{", "{{").replace("}", "}}")
