"""`junit.xml`: a test for the walk, and for each finding, important scenario, mission and expectation."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from appwalker.records.diff import Diff
from appwalker.records.walk import Walk
from appwalker.releases.formats.results import CiResult, account_of
from appwalker.text.formatting import one_line, printable
from appwalker.views.outcome import judged_by, result_of

MAX_TEXT_CHARS = 8000
_TAGS = {"failed": "failure", "blocked": "error"}
_MISSION_TAGS = {"failed": "failure", "not_run": "error"}


def junit_of(walk: Walk, diff: Diff | None, results: Sequence[CiResult], fail_on: str | None = None) -> bytes:
    suite = Element("testsuite", name=one_line(f"App Walker: {walk.app_name}"))
    outcome = result_of(judged_by(walk, diff, fail_on))
    error = "error" if outcome.signal == "inconclusive" else None
    _case(suite, "walk", "The walk is conclusive", error, " ".join(outcome.reasons), outcome.headline)
    for result in results:
        finding = result.finding
        tag = "failure" if result.fails else None if result.standing == "resolved" else "skipped"
        name = f"{one_line(finding.message, 160)} [{finding.finding_id}]"
        why = f"{finding.severity}, {result.standing}, on {finding.route_template}"
        _case(suite, finding.check, name, tag, why, account_of(finding))
    for scenario in diff.scenarios if diff else ():
        _case(suite, "scenario", scenario.title, _TAGS.get(scenario.outcome), scenario.reason)
    for mission in walk.missions:
        tag = _MISSION_TAGS.get(mission.outcome)
        tag = "skipped" if tag and (fail_on or walk.config.fail_on) == "never" else tag
        _case(suite, "mission", mission.name, tag, mission.reason, "\n".join(mission.steps))
    for one in walk.expectations:
        if one.outcome != "unmet":  # that is among the findings
            _case(suite, "expectation", one.sentence, None if one.outcome == "met" else "skipped", one.seen)

    seconds = (walk.finished_at - walk.started_at).total_seconds() if walk.finished_at else 0
    counts = {"tests": len(suite), "time": round(seconds, 3)}
    counts |= {f"{tag}s": len(suite.findall(f"testcase/{tag}")) for tag in ("failure", "error")}
    root = Element("testsuites", {name: str(count) for name, count in counts.items()})
    suite.attrib |= root.attrib | {"skipped": str(len(suite.findall("testcase/skipped")))}
    root.append(suite)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _case(suite: Element, kind: str, name: str, tag: str | None, message: str, body: str = "") -> None:
    case = SubElement(suite, "testcase", classname=one_line(f"appwalker.{kind}"), name=one_line(name))
    if tag:
        SubElement(case, tag, message=one_line(message, 1000)).text = printable(body[:MAX_TEXT_CHARS])
