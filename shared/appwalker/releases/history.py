"""Adds up an app's events, and says what they mean for a walk."""

from collections import Counter
from collections.abc import Sequence

from appwalker.records.expectation import UNMET, cause_of
from appwalker.records.finding import Finding
from appwalker.records.history import Event, History, Tracked
from appwalker.records.walk import SeverityCounts, Walk
from appwalker.releases.baselines import brief, outline_screens
from appwalker.releases.matching import forerunners, pair, seen_again
from appwalker.releases.precision import precisions
from appwalker.releases.scenes import shows_scene
from appwalker.text.formatting import counted

MAX_ALIASES = 50
_WEIGHTIEST_FIRST = ("real", "not_a_bug", "agent_mistake", None, "duplicate")


def take(history: History, event: Event) -> None:
    for tracked in filter(None, tracked_for(history, event.fixed)):
        tracked.status = "fixed"
    for tracked in filter(None, tracked_for(history, event.still_there)):
        _reopen(tracked, event)
    for finding, seen in zip(event.seen, _regrouped(history, event.seen), strict=True):
        _see(history, seen, finding, event)
    for tracked in history.findings:
        if tracked.finding_id in event.gone and tracked.status == "open":
            tracked.status = "gone"
        if event.judgement and event.judgement.finding_id == tracked.finding_id:
            tracked.verdict, tracked.verdict_note = event.judgement.verdict, event.judgement.note
            tracked.judged_at = event.at
        tracked.issue_url = event.issue_urls.get(tracked.finding_id, tracked.issue_url)
        tracked.announced = tracked.announced or tracked.finding_id in (event.announced or ())
    if event.announced is not None:
        history.last_digest_at = event.at
    if switch := event.switch:
        history.switched_off = [check for check in history.switched_off if check != switch.check]
        if switch.on:
            history.switched_on_at[switch.check] = event.at
        else:
            history.switched_off.append(switch.check)


def tracked_for(history: History, findings: Sequence[Finding]) -> list[Tracked | None]:
    by_id = {name: one for one in history.findings for name in (*one.aliases, one.finding_id)}
    found = [
        by_id.get(finding.finding_id) or next(iter(_forerunners(history, finding)), None)
        for finding in findings
    ]
    taken = {one.finding_id for one in found if one}
    free = [one for one in history.findings if one.finding_id not in taken]
    unknown = [position for position, one in enumerate(found) if one is None]
    for new, old in pair([one.finding for one in free], [findings[at] for at in unknown]).items():
        found[unknown[new]] = free[old]
    return found


def event_of(walk: Walk, known: Sequence[Finding], history: History) -> Event:
    """`known` are the findings of the walk's baseline."""
    seen = seen_again(known, walk.findings)
    outcomes = {one.cause_key: "blocked" if one.new_fault else one.outcome for one in walk.rechecks}
    unseen = [trace(one) for position, one in enumerate(known) if position not in seen]
    return Event(
        at=walk.finished_at or walk.started_at,
        walk_id=walk.walk_id,
        seen=[trace(finding) for finding in walk.findings],
        fixed=[one for one in unseen if outcomes.get(one.cause_key) == "passed"],
        still_there=[one for one in unseen if outcomes.get(one.cause_key) == "failed"],
        gone=_gone(walk, history, {key for key, outcome in outcomes.items() if outcome != "passed"}),
    )


def trace(finding: Finding) -> Finding:
    """Enough to know it again."""
    return brief(finding).model_copy(update={"path": []})


def without_checks_off(walk: Walk, history: History) -> Walk:
    walk = walk.model_copy(deep=True)
    for row in precisions(history):
        if not row.enabled:
            hidden = sum(finding.check == row.check for finding in walk.findings)
            walk.findings = [finding for finding in walk.findings if finding.check != row.check]
            walk.checks_off.append(row.check)
            walk.coverage.notes.insert(
                0,
                f"The check {row.check} is switched off for this app ({row.reason}) and hid "
                f"{counted(hidden, 'finding')}: `appwalker checks --on {row.check}` brings it back.",
            )
    return walk


def annotated(walk: Walk, history: History) -> Walk:
    """The walk with what the history, which has taken it, knows of its findings."""
    walk = with_verdicts(walk, history)
    for finding, tracked in zip(walk.findings, tracked_for(history, walk.findings), strict=True):
        if tracked:
            finding.seen_count, finding.regression = tracked.seen_count, tracked.regressed_in == walk.walk_id
            finding.times_back = tracked.times_back
    by_cause = {one.finding.cause_key: one for one in history.findings}
    for recheck in walk.rechecks:
        recheck.times_back = by_cause[recheck.cause_key].times_back if recheck.cause_key in by_cause else 0
    return with_totals(walk)


def with_verdicts(walk: Walk, history: History) -> Walk:
    """A stored walk, with what has become of its findings since."""
    findings = [
        tracked.onto(finding) if tracked else finding.model_copy()
        for finding, tracked in zip(walk.findings, tracked_for(history, walk.findings), strict=True)
    ]
    standings: dict[str | None, str] = {one.finding.cause_key: one.standing for one in history.findings}
    rechecks = [
        one.model_copy(update={"standing": standings.get(one.cause_key, "open")}) for one in walk.rechecks
    ]
    return with_totals(walk.model_copy(update={"findings": findings, "rechecks": rechecks}))


def with_totals(walk: Walk) -> Walk:
    standing = [finding for finding in walk.findings if not finding.dismissed]
    new = sum(finding.seen_count == 1 for finding in standing)
    totals = {
        "findings_by_severity": SeverityCounts(**Counter[str](finding.severity for finding in standing)),
        "findings_new": new,
        "findings_repeated": len(standing) - new,
        "regressions": sum(finding.regression for finding in standing),
        "findings_dismissed": len(walk.findings) - len(standing),
    }
    return walk.model_copy(update={"totals": walk.totals.model_copy(update=totals)})


def _forerunners(history: History, finding: Finding) -> list[Tracked]:
    """First the one whose verdict speaks for all. That one repeats another says nothing of the bug."""
    found = [history.findings[at] for at in forerunners([one.finding for one in history.findings], finding)]
    return sorted(found, key=lambda one: _WEIGHTIEST_FIRST.index(one.verdict))


def _regrouped(history: History, findings: Sequence[Finding]) -> list[Tracked | None]:
    """Like `tracked_for`, and brings what an earlier release tracked to one entry for each finding."""
    found = tracked_for(history, findings)
    earlier = [_forerunners(history, finding) for finding in findings]
    for at, (finding, tracked) in enumerate(zip(findings, found, strict=True)):
        if tracked is None or tracked not in earlier[at]:
            continue
        if any(one is tracked for one in found[:at]) or tracked.finding_id in (
            one.finding_id for one in findings if one is not finding
        ):
            tracked = found[at] = tracked.model_copy(update={"finding_id": finding.finding_id, "aliases": []})
            history.findings.append(tracked)
        for other in earlier[at]:
            if other in history.findings and other not in found:
                if _WEIGHTIEST_FIRST.index(other.verdict) < _WEIGHTIEST_FIRST.index(tracked.verdict):
                    tracked.verdict, tracked.verdict_note = other.verdict, other.verdict_note
                    tracked.judged_at = other.judged_at
                history.findings.remove(other)
                tracked.aliases = [*tracked.aliases, other.finding_id, *other.aliases]
                tracked.issue_url = tracked.issue_url or other.issue_url
    return found


def _see(history: History, tracked: Tracked | None, finding: Finding, event: Event) -> None:
    walk_id = event.walk_id or ""
    if tracked is None:
        walks = {"first_walk_id": walk_id, "last_walk_id": walk_id}
        times = {"first_seen": event.at, "last_seen": event.at}
        history.findings.append(Tracked(finding_id=finding.finding_id, finding=finding, **walks, **times))
        return
    if finding.finding_id not in (tracked.finding_id, *tracked.aliases):
        tracked.aliases = [*tracked.aliases, finding.finding_id][-MAX_ALIASES:]
    _reopen(tracked, event)
    tracked.seen_count += tracked.last_walk_id != walk_id
    tracked.finding = finding
    tracked.last_walk_id, tracked.last_seen = walk_id, event.at


def _reopen(tracked: Tracked, event: Event) -> None:
    """Whoever first sees it return marks it. If that is a replay, the next walk still tells of it."""
    if tracked.status != "open":
        tracked.status, tracked.announced, tracked.regressed_in = "open", False, None
        tracked.back_at, tracked.times_back = event.at, tracked.times_back + 1
    if tracked.back_at:
        tracked.regressed_in = tracked.regressed_in or event.walk_id


def _gone(walk: Walk, history: History, not_passed: set[str | None]) -> list[str]:
    """Steady findings that a whole walk would have met: it did what brought them about, and saw nothing."""
    met = {cause_of(one.sentence) for one in walk.expectations if one.outcome == "met"}
    expected = (one for one in history.findings if one.finding.rests_on_reading and one.status == "open")
    now_met = [one.finding_id for one in expected if one.finding.bug.cause in met]
    is_whole = walk.status == "completed" and walk.end_reason == "exhausted"
    if not is_whole or walk.config.ignore or walk.config.expectations_only:
        return now_met
    seen = {one.finding_id for one in tracked_for(history, walk.findings) if one}
    routes = {state.state_id: state.route_template for state in walk.states}
    done = {(routes.get(one.from_state_id), one.target_label) for one in walk.transitions}
    done |= {(route, None) for route in routes.values()}
    screens = outline_screens(walk)
    doubtful = {UNMET, *(one.category for one in walk.coverage.unproven)}
    return now_met + [
        one.finding_id
        for one in history.findings
        if one.status == "open"
        and one.finding_id not in seen
        and one.finding.reproduction.status == "reproduced"
        and not one.finding.by_model
        and (one.finding.route_template, one.finding.target_label) in done
        and one.finding.check not in walk.checks_off
        and one.finding.category not in doubtful
        and one.finding.cause_key not in not_passed
        and any(
            screen.route_template == one.finding.route_template and shows_scene(screen, one.finding)
            for screen in screens
        )
    ]
