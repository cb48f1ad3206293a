"""What a walk comes to: its exit status, and the same in words."""

from collections import Counter

from appwalker.records.base import SEVERITIES, Severity
from appwalker.records.config import WalkConfig
from appwalker.records.finding import VISUAL_JUDGE, Finding
from appwalker.records.mission import MissionResult
from appwalker.records.walk import EndReason, Walk
from appwalker.text.formatting import counted, listed, one_line

SERIOUS: tuple[Severity, ...] = ("blocker", "major")
SIGNAL_STATUS = {"pass": 0, "fail": 1, "inconclusive": 2}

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


def exit_status(walk: Walk) -> int:
    """2 if the walk could not do its job, 1 for a finding at or above `fail_on` or a failed mission, else 0.

    A mission that could not be run is a job not done. With a baseline, the diff's signal decides.
    """
    if walk.diff:
        return SIGNAL_STATUS[walk.diff.signal]
    if walk.status == "error":
        return 2
    if walk.config.fail_on == "never":
        return 0
    failing = SEVERITIES[: SEVERITIES.index(walk.config.fail_on) + 1]
    counting = (one for one in walk.findings if not one.dismissed and may_fail(one, walk.config))
    outcomes = {mission.outcome for mission in walk.missions}
    if "failed" in outcomes or any(finding.severity in failing for finding in counting):
        return 1
    return 2 if "not_run" in outcomes else 0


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


def headline(walk: Walk) -> str:
    """The outcome in one sentence, and one more each for missions and for a model's judgements."""
    outcomes = Counter[str](mission.outcome for mission in walk.missions)
    endings = {"failed": "failed", "not_run": "could not be run", "finished": "finished"}
    missions = listed(
        [f"{counted(outcomes[name], 'mission')} {words}" for name, words in endings.items() if outcomes[name]]
    )
    judged = sum(finding.by_model and not finding.dismissed for finding in walk.findings)
    sentences = [_bugs(walk), missions and f"{missions}."]
    if judged:
        sentences.append(f"A model judged that {counted(judged, 'thing')} look{'s' * (judged == 1)} wrong.")
    return " ".join(filter(None, sentences))


def _bugs(walk: Walk) -> str:
    counts = Counter(one.severity for one in walk.findings if not (one.dismissed or one.by_model))
    bugs = listed([counted(counts[severity], noun) for severity, noun in _NOUNS.items() if counts[severity]])
    states = counted(len(walk.states) or walk.totals.states, "state")
    doubts = listed(reservations(walk))
    if walk.status == "error":
        cause = one_line(walk.error or ending(walk)).rstrip(".")
        return f"The walk failed after finding {bugs}: {cause}." if bugs else f"The walk failed: {cause}."
    if bugs:
        return f"Found {bugs} in {states}; {doubts}." if doubts else f"Found {bugs} in {states}."
    if not (walk.states or walk.totals.states):
        return f"Inconclusive: nothing was explored{f', as {doubts}' if doubts else ''}."
    if doubts:
        return f"Inconclusive: nothing proven in {states}, but {doubts}."
    aside = f", with {counted(counts['info'], 'finding')} for information" if counts["info"] else ""
    return f"No bugs found in {states}{aside}."
