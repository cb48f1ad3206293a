"""Holds a walk against a baseline."""

from collections.abc import Iterator

from appwalker.errors import AppWalkerError
from appwalker.records import format_1
from appwalker.records.base import SEVERITIES
from appwalker.records.baseline import Baseline
from appwalker.records.diff import Diff, DiffFinding, Recheck
from appwalker.records.finding import Finding
from appwalker.records.walk import Coverage, Walk
from appwalker.releases import signal
from appwalker.releases.baselines import check_same_app, outline
from appwalker.releases.matching import pair, seen_again
from appwalker.releases.screens import compare_screens
from appwalker.secrets.urls import hidden_baseline
from appwalker.text.formatting import counted
from appwalker.views.outcome import NOTHING_EXPLORED, job_undone, serious_doubts
from appwalker.views.reach import explored_nothing
from appwalker.views.steps import in_words

_NOT_REPLAYED = "The walk did not see it, and did not replay it: a walk with a baseline does."


def diff_of(base: Baseline | Walk, new: Baseline | Walk, fail_on: str | None = None) -> Diff:
    """Like `compare`, but it refuses to compare two apps."""
    base = outline(base) if isinstance(base, Walk) else base
    after = outline(new) if isinstance(new, Walk) else new
    check_same_app(base, after.app_name, after.app_url)
    # Names that come from hosts prove nothing, so here the screens decide.
    is_comparable = base.screens and after.screens and base.logged_in == after.logged_in
    is_strange = not {one.screen_id for one in base.screens} & {one.screen_id for one in after.screens}
    if base.app_name != after.app_name and is_comparable and is_strange and after.status == "completed":
        raise AppWalkerError(
            "The baseline is of another app: the two have neither a name nor a screen in common."
        )
    return compare(base, new, fail_on)


def compare(base: Baseline, new: Baseline | Walk, fail_on: str | None = None) -> Diff:
    """`fail_on` is by default the new walk's own."""
    walk = new if isinstance(new, Walk) else None
    base, after = hidden_baseline(base), hidden_baseline(outline(new) if isinstance(new, Walk) else new)
    rechecks = walk.rechecks if walk else []
    screens = compare_screens(base, after, walk.coverage if walk else Coverage())
    diff = Diff(
        app_name=after.app_name or base.app_name,
        base_walk_id=base.walk_id,
        new_walk_id=after.walk_id,
        signal="pass",
        states_added=screens.added,
        states_removed=screens.removed,
        states_changed=screens.changed,
        states_not_reached=screens.not_reached,
        scenarios=[recheck for recheck in rechecks if recheck.cause_key is None],
        config_differences=signal.differences(base, after),
    )
    _sort_findings(diff, base, new, rechecks)
    fail_on = fail_on or after.config.fail_on
    failures = [*signal.failures(diff, fail_on, after.config), *signal.unfinished(walk, "failed", fail_on)]
    doubts = list(signal.doubts(diff, base, after, walk, screens.shared))
    doubts += signal.unfinished(walk, "not_run", fail_on)
    doubts += [NOTHING_EXPLORED] if walk and explored_nothing(walk) else []
    undone = job_undone(walk) if walk else []
    diff.signal = "fail" if failures and not undone else "inconclusive" if undone or doubts else "pass"
    diff.reasons = list(dict.fromkeys([*undone, *failures, *doubts]))
    diff.notes = list(_notes(base, walk, diff))
    return diff


def _sort_findings(diff: Diff, base: Baseline, new: Baseline | Walk, rechecks: list[Recheck]) -> None:
    pairs = pair(base.findings, new.findings)
    lacked = set(new.checks) - set(base.checks or format_1.CHECKS) - {one.check for one in base.findings}
    for position, finding in enumerate(new.findings):
        before = base.findings[pairs[position]] if position in pairs else None
        if finding.dismissed:
            diff.findings_dismissed.append(_listed(finding))
        elif before and finding.times_back > before.times_back:
            diff.findings_new.append(_came_back(finding))
        elif before:
            diff.findings_persistent.append(_listed(finding))
        elif finding.check in lacked:
            diff.findings_of_new_checks.append(_listed(finding))
        else:
            diff.findings_new.append(_came_back(finding) if finding.regression else _listed(finding))

    replays = {recheck.cause_key: recheck for recheck in rechecks}
    seen = seen_again(base.findings, new.findings)
    for finding in (one for position, one in enumerate(base.findings) if position not in seen):
        recheck = replays.get(finding.cause_key)
        if recheck is None:
            diff.findings_not_rechecked.append(_listed(finding, _NOT_REPLAYED))
        elif recheck.outcome == "blocked":
            diff.findings_not_rechecked.append(_listed(finding, f"Its replay was blocked: {recheck.reason}"))
        elif recheck.outcome == "passed":
            diff.findings_resolved.append(_listed(finding))
        elif recheck.standing == "dismissed":
            diff.findings_dismissed.append(_listed(finding))
        elif recheck.times_back > finding.times_back and not recheck.new_fault:
            diff.findings_new.append(_came_back(finding))
        else:
            note = recheck.reason if recheck.new_fault else "The walk did not list it, but its replay fails."
            diff.findings_persistent.append(_listed(finding, note))
    for group in (
        diff.findings_new,
        diff.findings_persistent,
        diff.findings_resolved,
        diff.findings_not_rechecked,
    ):
        group.sort(key=lambda finding: SEVERITIES.index(finding.severity))


def _listed(finding: Finding, note: str = "") -> DiffFinding:
    return DiffFinding(**dict(finding) | {"steps": finding.steps or in_words(finding.path), "note": note})


def _came_back(finding: Finding) -> DiffFinding:
    """A baseline excuses a bug only until it is fixed."""
    return _listed(finding.model_copy(update={"regression": True}), "It came back after a fix.")


def _notes(base: Baseline, walk: Walk | None, diff: Diff) -> Iterator[str]:
    for check in sorted({one.check for one in diff.findings_of_new_checks}):
        yield f"The baseline lacks {check}, whose findings fail no gate until it is set again."
    if walk is None:
        return
    if count := serious_doubts(walk):
        yield f"{counted(count, 'serious candidate')} could not be proven or ruled out."
    if not walk.config.fail_on_judgement and (count := sum(one.by_model for one in diff.findings_new)):
        yield f"A model's judgement fails no gate, and stands behind {counted(count, 'new finding')}."
    for check in walk.checks_off:
        yield f"The check {check} is switched off for this app."
    if base.scenarios and not diff.scenarios:
        yield "The baseline's important scenarios were not run: a walk with a baseline runs them."
