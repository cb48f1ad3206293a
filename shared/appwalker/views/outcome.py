"""What a walk comes to. Its exit status, its headline and the files for CI all follow from `result_of`."""

from collections import Counter
from dataclasses import dataclass

from appwalker.records.base import SEVERITIES, Severity
from appwalker.records.config import WalkConfig
from appwalker.records.diff import Diff, Signal
from appwalker.records.finding import VISUAL_JUDGE, Finding
from appwalker.records.mission import MissionResult
from appwalker.records.walk import EndReason, Walk
from appwalker.text.formatting import counted, listed, one_line
from appwalker.views.expectations import expectations_line
from appwalker.views.reach import ControlsTried, explored_nothing, remarks

SERIOUS: tuple[Severity, ...] = ("blocker", "major")
SIGNAL_STATUS = {"pass": 0, "fail": 1, "inconclusive": 2}
NOTHING_EXPLORED = "Nothing was explored."

_NOUNS: dict[Severity, str] = {"blocker": "blocker", "major": "major bug", "minor": "minor bug"}
_ENDINGS: dict[EndReason, str] = {
    "exhausted": "the walk ran out of new things to try",
    "max_states": "the walk ended at its limit of states",
    "max_depth": "the walk ended at its depth limit",
    "max_actions": "the walk ended at its limit of actions",
    "time_limit": "the walk ran out of time",
    "stopped": "the walk was stopped early",
    "unreachable": "the app could not be reached",
    "login_failed": "the login failed",
    "login_lost": "the login was lost",
    "no_browser": "no browser was available",
    "internal_error": "App Walker met an error of its own",
}


@dataclass(frozen=True)
class WalkResult:
    signal: Signal
    reasons: list[str]
    """Sentences that say why it is inconclusive."""
    headline: str


def result_of(walk: Walk) -> WalkResult:
    """A walk that could not do its job is inconclusive whatever it found. Then a failure outranks a doubt.

    With a baseline, the diff says what fails and what is in doubt.
    """
    flaws, doubts = job_undone(walk), _doubts(walk)
    signal: Signal = (
        "inconclusive" if flaws else "fail" if _fails(walk) else "inconclusive" if doubts else "pass"
    )
    reasons = list(dict.fromkeys([*flaws, *doubts])) if signal == "inconclusive" else []
    sentences = [*_verdict(walk, signal), *_asides(walk), *remarks(walk)]
    return WalkResult(signal, reasons, " ".join(sentences))


def exit_status(walk: Walk) -> int:
    return SIGNAL_STATUS[result_of(walk).signal]


def headline(walk: Walk) -> str:
    return result_of(walk).headline


def judged_by(walk: Walk, diff: Diff | None, fail_on: str | None = None) -> Walk:
    """The walk as if it had been started with that baseline and threshold."""
    config = walk.config.model_copy(update={"fail_on": fail_on or walk.config.fail_on})
    return walk.model_copy(update={"diff": diff, "config": config})


def job_undone(walk: Walk) -> list[str]:
    """Sentences that say why the walk counts for no gate, which neither `fail_on` nor a baseline changes."""
    if walk.status == "error" and walk.error:
        return [_sentence(f"{ending(walk)}: {one_line(walk.error)}")]
    if walk.status in ("error", "running"):
        return [_sentence(ending(walk))]
    return [_sentence(clause)] if (clause := _too_little(walk)) else []


def may_fail(finding: Finding, config: WalkConfig) -> bool:
    """A model's judgement fails no gate unless the user asks for that."""
    return config.fail_on_judgement or not finding.by_model


def mission_line(mission: MissionResult) -> str:
    """How it went, and why, in plain text."""
    words = {"finished": "was finished", "failed": "failed", "not_run": "could not be run"}[mission.outcome]
    return f'The mission "{one_line(mission.name, 80)}" {words}. {one_line(mission.reason, 600)}'.strip()


def serious_doubts(walk: Walk) -> int:
    """How many serious candidates are unproven. What only a model saw casts no doubt on a walk."""
    return sum(one.severity in SERIOUS and one.category != VISUAL_JUDGE for one in walk.coverage.unproven)


def ending(walk: Walk) -> str:
    """Why the walk ended, as a clause."""
    if walk.status == "running":
        return "the walk is still running"
    if walk.status == "stopped":
        return _ENDINGS["stopped"]
    return _ENDINGS[walk.end_reason] if walk.end_reason else "the walk did not record why it ended"


def ended_early(walk: Walk) -> bool:
    return walk.status != "completed" or walk.end_reason not in ("exhausted", None)


def reservations(walk: Walk) -> list[str]:
    """Clauses that say why the findings may not be all there is."""
    clauses = [ending(walk)] if ended_early(walk) else []
    if unproven := serious_doubts(walk):
        clauses.append(f"{counted(unproven, 'serious candidate')} could not be proven or ruled out")
    return clauses


def _too_little(walk: Walk) -> str:
    controls, least = ControlsTried.of(walk), walk.config.min_coverage
    return f"{controls.clause}, where --min-coverage asks for {least:g}%" if controls.is_under(least) else ""


def _fails(walk: Walk) -> bool:
    if walk.diff:
        return walk.diff.signal == "fail"
    if walk.config.fail_on == "never":
        return False
    failing = SEVERITIES[: SEVERITIES.index(walk.config.fail_on) + 1]
    counting = (one for one in walk.findings if not one.dismissed and may_fail(one, walk.config))
    has_failed_mission = any(mission.outcome == "failed" for mission in walk.missions)
    return has_failed_mission or any(finding.severity in failing for finding in counting)


def _doubts(walk: Walk) -> list[str]:
    doubts = [NOTHING_EXPLORED] if explored_nothing(walk) else []
    is_answered = any(one.outcome != "not_carried_out" for one in walk.expectations)
    if (walk.config.spec or walk.config.expectations) and not is_answered:
        doubts.append("No expectation was carried out.")
    if walk.diff and walk.diff.signal == "inconclusive":
        doubts += walk.diff.reasons or ["The comparison with the baseline is inconclusive."]
    elif not walk.diff and walk.config.fail_on != "never":
        doubts += [mission_line(mission) for mission in walk.missions if mission.outcome == "not_run"]
    return doubts


def _verdict(walk: Walk, signal: Signal) -> list[str]:
    """Only status 2 begins with "Inconclusive" or "The walk failed", and only 0 with "No bugs found"."""
    counts = Counter(one.severity for one in walk.findings if not (one.dismissed or one.by_model))
    bugs = listed([counted(counts[severity], noun) for severity, noun in _NOUNS.items() if counts[severity]])
    if walk.status == "error":
        cause = one_line(walk.error or ending(walk)).rstrip(".")
        return [f"The walk failed after finding {bugs}: {cause}." if bugs else f"The walk failed: {cause}."]
    states, gaps = counted(len(walk.states) or walk.totals.states, "state"), reservations(walk)
    if explored_nothing(walk) and signal == "inconclusive":
        why = f", as {listed(gaps)}" if gaps else ""
        return [f"Inconclusive: nothing was explored{why}.", *[f"Found {bugs}."] * bool(bugs)]
    but = listed([*gaps, *filter(None, [_too_little(walk)])])
    if bugs:
        found = f"found {bugs} in {states}" + (f"; {but}" if but else "")
    elif but or signal != "pass":
        found = f"nothing proven in {states}" + (f", but {but}" if but else "")
    else:
        aside = f", with {counted(counts['info'], 'finding')} for information" if counts["info"] else ""
        found = f"no bugs found in {states}{aside}"
    if signal == "inconclusive":
        found = f"inconclusive: {found}"
    elif signal == "fail" and not bugs:
        found = f"failed, though no check proved a bug in {states}" + (f"; {but}" if but else "")
    return [_sentence(found), *_gate(walk, signal, is_serious=any(counts[one] for one in SERIOUS))]


def _gate(walk: Walk, signal: Signal, *, is_serious: bool) -> list[str]:
    """What stands between the findings and the status."""
    if walk.diff and signal == "pass":
        return ["It passes against its baseline."]
    if walk.diff and not job_undone(walk):
        return [f"Against its baseline: {one_line(reason, 200)}" for reason in walk.diff.reasons[:1]]
    return [f"It passes with --fail-on {walk.config.fail_on}."] if signal == "pass" and is_serious else []


def _asides(walk: Walk) -> list[str]:
    """One sentence each for missions, expectations and a model's judgements."""
    outcomes = Counter[str](mission.outcome for mission in walk.missions)
    endings = {"failed": "failed", "not_run": "could not be run", "finished": "finished"}
    missions = listed(
        [f"{counted(outcomes[name], 'mission')} {words}" for name, words in endings.items() if outcomes[name]]
    )
    sentences = list(filter(None, [missions and f"{missions}.", expectations_line(walk)]))
    if judged := sum(finding.by_model and not finding.dismissed for finding in walk.findings):
        sentences.append(f"A model judged that {counted(judged, 'thing')} look{'s' * (judged == 1)} wrong.")
    return sentences


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:].rstrip('.')}."
