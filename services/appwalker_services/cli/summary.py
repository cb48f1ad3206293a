"""A walk in a few lines: what it is about to do, and how it went."""

import json

from appwalker.records.ai_state import DEAD_END, AiState
from appwalker.records.config import WalkConfig
from appwalker.records.diff import Diff
from appwalker.records.finding import Finding
from appwalker.records.job import WalkJob
from appwalker.records.walk import Walk
from appwalker.releases.formats import wording
from appwalker.text.formatting import listed
from appwalker.views.findings import ranked
from appwalker.views.guidance import deeds_line, usage_line
from appwalker.views.left_behind import NO_NAME, left_behind_line
from appwalker.views.outcome import SIGNAL_STATUS, exit_status, headline, mission_line
from appwalker.web.urls import is_device_url, local_part
from appwalker_services.cli.options import WRITING, flag_of
from appwalker_services.cli.terminal import STATUS_STYLES, Part, clipped, clock, counted

TOP_FINDINGS = 8
TOP_NOTES = 3
TOP_RECORDS = 3

Line = list[Part]

_KEEPS_DATA = "Each run begins with a restart, and keeps the app's data; --clear-data gives a clean start."
_ON_A_ROKU = "A Roku's data is cleared only by --install, before each proof."
_SEVERITY_STYLES = {"blocker": "bold red", "major": "red", "minor": "yellow", "info": "dim"}
_MISSION_STYLES = {"finished": "green", "failed": "red", "not_run": "yellow"}


def write_policy(job: WalkJob) -> str:
    config = job.config
    allowed = ", ".join(config.allow_destructive)
    if job.may_write:
        on_the_web = f"This walk will write: {_writes(config)} --read-only prevents that."
        policy = _on_device(job) if is_device_url(job.app_url) else on_the_web
        return policy + (f" It may also use these destructive controls: {allowed}." if allowed else "")
    idle = [flag_of(name) for name in WRITING if getattr(config, name)] + ["--allow-destructive"] * bool(
        allowed
    )
    if config.allow_writes is not None:
        return "This walk is read-only: requests that may change data are blocked."
    policy = "This walk is read-only, as the app is not on loopback. --allow-writes lets it write"
    return policy + (f"; without that, nothing is changed under {listed(idle)}." if idle else ".")


def _on_device(job: WalkJob) -> str:
    config = job.config
    refused = "pay or send mail" if config.disposable else "delete, pay or send mail"
    refused = refused if config.allow_edits or config.disposable else f"change a record, {refused}"
    data = "It clears the app's data on the device before each run." if config.may_clear_data else _KEEPS_DATA
    data = _ON_A_ROKU if job.app_url.startswith("roku:") else data
    return f"This walk may write, unchecked. It leaves out the controls that seem to {refused}. {data}"


def _writes(config: WalkConfig) -> str:
    if config.disposable:
        rights = "it may add, change and delete any of the app's data."
    elif config.allow_edits:
        rights = "it may add records and change existing ones."
    else:
        rights = "it may add records and change those that it added, and holds any other write."
    cleaning = (
        f" At its end it deletes the records that it added, for up to {clock(config.clean_up_limit_s)}."
    )
    return rights + cleaning * config.clean_up


def model_policy(job: WalkJob) -> list[str]:
    config = job.config
    if config.mode == "mechanical":
        return []
    budget = f"{counted(config.model_calls, 'call')} and {counted(config.model_tokens, 'token')}"
    role = "leads" if config.mode == "ai" else "helps"
    return [f"A model {role}, and is shown the app's pages: at most {budget}. --mode mechanical uses none."]


def summary(walk: Walk, most_findings: int | None = TOP_FINDINGS) -> list[Line]:
    lines: list[Line] = [[(headline(walk), STATUS_STYLES[exit_status(walk)])], [_effort(walk)]]
    shown = ranked(walk.findings)[:most_findings]
    if shown:
        lines += [[], *(line for finding in shown for line in _finding(finding))]
    if len(walk.findings) > len(shown):
        lines.append([f"  and {len(walk.findings) - len(shown)} more: appwalker show {walk.walk_id}"])
    lines.append([])
    lines += [[(clipped(mission_line(one), 300), _MISSION_STYLES[one.outcome])] for one in walk.missions]
    undone = [one for one in walk.expectations if one.outcome == "not_carried_out"][:TOP_NOTES]
    lines += [[(clipped(f"Not carried out: {one.sentence} {one.seen}", 300), "yellow")] for one in undone]
    if state := AiState.of(walk):
        lines.append([("Model: ", "bold"), f"{usage_line(state.usage)}. {deeds_line(state)}"])
    if gaps := _gaps(walk):
        lines.append([("Not covered: ", "bold"), "; ".join(gaps) + "."])
    lines += _left_behind(walk)
    notes = walk.coverage.notes
    lines += [[("Note: ", "bold"), clipped(note, 300)] for note in notes[:TOP_NOTES]]
    if len(notes) > TOP_NOTES:
        lines.append([f"The report has {counted(len(notes) - TOP_NOTES, 'more note')}."])
    return lines


def diff_summary(diff: Diff) -> list[Line]:
    style = STATUS_STYLES[SIGNAL_STATUS[diff.signal]]
    lines: list[Line] = [[(wording.headline(diff), style), " ", wording.screens_line(diff)]]
    lines += [[clipped(line, 300)] for line in (*diff.reasons, *diff.notes)]
    for name, group in wording.finding_groups(diff).items():
        if group and name != "Persistent":
            lines += [[(f"{name}:", "bold")]]
            lines += [line for one in group[:TOP_FINDINGS] for line in _finding(one)]
            lines += [[f"  and {len(group) - TOP_FINDINGS} more"]] * (len(group) > TOP_FINDINGS)
    for one in diff.config_differences:
        base, new = (
            "not set" if value is None else json.dumps(value, ensure_ascii=False)
            for value in (one.base, one.new)
        )
        lines.append([("Differs: ", "bold"), clipped(f"{one.setting} was {base}, and is {new}", 200)])
    return lines


def _effort(walk: Walk) -> str:
    writes = sum(write.count for write in walk.writes)
    done = [counted(walk.totals.states, "state"), counted(walk.totals.actions, "action")]
    done += [] if is_device_url(walk.app_url) else [counted(writes, "write")]
    took = f" in {clock((walk.finished_at - walk.started_at).total_seconds())}" if walk.finished_at else ""
    return f"{listed(done)}{took}."


def _finding(finding: Finding) -> list[Line]:
    control = f', "{clipped(finding.target_label, 40)}"' if finding.target_label else ""
    marks = ", flaky" if finding.reproduction.status == "flaky" else ""
    marks += ", a model's judgement" * finding.by_model
    marks += ", regression" * finding.regression + ", dismissed" * finding.dismissed
    marks += f", seen in {finding.seen_count} walks" * (finding.seen_count > 1)
    place = f"{clipped(local_part(finding.url), 50)}{control}{marks}  ({finding.finding_id})"
    return [
        [(f"  {finding.severity:<8}", _SEVERITY_STYLES[finding.severity]), clipped(finding.message, 100)],
        [" " * 10, (place, "dim")],
    ]


def _left_behind(walk: Walk) -> list[Line]:
    lines: list[Line] = [[("Added: ", "bold"), said]] if (said := left_behind_line(walk)) else []
    for one in sorted(walk.left_behind, key=lambda one: not one.confirmed)[:TOP_RECORDS]:
        control = f', "{clipped(one.target_label, 40)}"' if one.target_label else ""
        place = (
            clipped(local_part(one.url), 50) + control + f": {clipped(one.reason, 120)}" * bool(one.reason)
        )
        lines.append([f"  {clipped(one.name or NO_NAME, 50)}  ", (place, "dim")])
    if len(walk.left_behind) > TOP_RECORDS:
        lines.append(["  The report lists them all."])
    return lines


def _gaps(walk: Walk) -> list[str]:
    coverage = walk.coverage
    dead_ends = sum(one.reason.startswith(DEAD_END) for one in coverage.untried)
    gaps = [
        (
            coverage.controls.get("over_budget", 0),
            "control",
            "not reached" if walk.status == "error" else "past the limits",
        ),
        (coverage.controls.get("leashed", 0), "control", "held back by the leash"),
        (coverage.controls.get("unreachable", 0), "control", "out of reach"),
        (coverage.controls.get("sampled_out", 0) - dead_ends, "control", "like others that were tried"),
        (dead_ends, "control", "that the model called a dead end"),
        (sum(not route.visited for route in coverage.routes), "route", "not opened"),
        (sum(held.kind == "request" for held in coverage.held_back), "request", "blocked"),
        (len(coverage.unproven), "suspected bug", "unproven"),
        (coverage.ignored_findings, "finding", "silenced by ignore rules"),
    ]
    return [f"{counted(count, noun)} {fate}" for count, noun, fate in gaps if count]
