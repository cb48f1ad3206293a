"""Whether a release may go ahead. Finding nothing new is a pass only if the walk looked as hard as before."""

from collections.abc import Iterator
from typing import Any

from appwalker.records.base import SEVERITIES
from appwalker.records.baseline import Baseline
from appwalker.records.config import WalkConfig
from appwalker.records.diff import Diff, Difference
from appwalker.records.walk import BROWSERS_FAILED, EndReason, Walk
from appwalker.releases.scenes import is_stand_in
from appwalker.text.formatting import counted, one_line
from appwalker.views.outcome import ending, may_fail, mission_line
from appwalker.web.urls import local_part, origin_of

LEAST_SCREENS = 0.75
LEAST_CONTROLS = 0.6
"""Shares of what the baseline covered."""
_FEW_CONTROLS = 5
_LIMITS: dict[EndReason | None, str] = {
    "time_limit": "time_limit_s",
    "max_actions": "max_actions",
    "max_states": "max_states",
    "max_depth": "max_depth",
}
"""From the one that cuts a walk shortest to the one that leaves out least."""


def is_failing(severity: str, fail_on: str) -> bool:
    ranks: list[str] = list(SEVERITIES)
    return fail_on != "never" and ranks.index(severity) <= ranks.index(fail_on)


def unfinished(walk: Walk | None, outcome: str, fail_on: str) -> list[str]:
    missions = walk.missions if walk and fail_on != "never" else []
    return [mission_line(mission) for mission in missions if mission.outcome == outcome]


def failures(diff: Diff, fail_on: str, config: WalkConfig | None = None) -> Iterator[str]:
    counting = (finding for finding in diff.findings_new if may_fail(finding, config or WalkConfig()))
    if failing := [finding for finding in counting if is_failing(finding.severity, fail_on)]:
        back = sum(finding.regression for finding in failing)
        of_them = f", counting {counted(back, 'regression')}" if back else ""
        yield f"{counted(len(failing), 'new finding')} at or above {fail_on}{of_them}."
    for scenario in diff.scenarios:
        if scenario.outcome == "failed":
            title = one_line(scenario.title, 80)
            yield f'The important scenario "{title}" failed: {one_line(scenario.reason)}'


def doubts(
    diff: Diff, base: Baseline, new: Baseline, walk: Walk | None, shared_screens: int
) -> Iterator[str]:
    if base.status == "error":
        yield "The baseline's own walk failed."
    if new.status != "completed" or _ended_sooner(base, new):
        why = ending(walk) if walk else f"the walk ended by {new.end_reason}"
        detail = f": {one_line(walk.error).rstrip('.')}" if walk and walk.error else ""
        sooner = ", sooner than the baseline" if new.status == "completed" else ""
        yield f"{why[0].upper()}{why[1:]}{sooner}{detail}."
    # An earlier release called a walk logged in wherever it had a login.
    is_as_before = new.login_unproven and base.login_unproven is None
    if base.logged_in and not (new.logged_in or is_as_before) and new.end_reason != "login_failed":
        yield "The baseline was logged in, and this walk was not."
    if walk and (lost := sum(one.reason.startswith(BROWSERS_FAILED) for one in walk.coverage.untried)):
        yield f"A tester was lost, and {counted(lost, 'control')} went untried."
    if smaller := list(_smaller(base, new, shared_screens)):
        yield from smaller
    elif is_stand_in(base.screens, new.screens):
        yield "No screen looks like any of the baseline's, as on a login or maintenance page."
    for scenario in diff.scenarios:
        if scenario.outcome == "blocked":
            title = one_line(scenario.title, 80)
            yield f'The important scenario "{title}" could not be carried out: {one_line(scenario.reason)}'


def differences(base: Baseline, new: Baseline) -> list[Difference]:
    before, after = _settings(base), _settings(new)
    differing = (key for key in before if before[key] != after[key])
    return [Difference(setting=key, base=before[key], new=after[key]) for key in differing]


def _ended_sooner(base: Baseline, new: Baseline) -> bool:
    if new.end_reason not in _LIMITS:
        return False
    order = list(_LIMITS)
    if base.end_reason not in _LIMITS:
        return base.status == "completed"
    setting = _LIMITS[new.end_reason]
    theirs, ours = getattr(base.config, setting), getattr(new.config, setting)
    return order.index(new.end_reason) < order.index(base.end_reason) or theirs is None or ours < theirs


def _smaller(base: Baseline, new: Baseline, shared: int) -> Iterator[str]:
    before, after = len(base.screens), len(new.screens)
    # One screen less is a page that was taken out, unless it was half of the app.
    if after < before * LEAST_SCREENS and (before - after > 1 or after * 2 <= before):
        yield f"Coverage is clearly smaller: {counted(after, 'screen')}, where the baseline had {before}."
    elif shared * 2 < before:
        yield f"Only {shared} of the baseline's {counted(before, 'screen')} were found again."
    elif new.controls_tried < min(base.controls_tried * LEAST_CONTROLS, base.controls_tried - _FEW_CONTROLS):
        tried = counted(new.controls_tried, "control")
        yield f"Coverage is clearly smaller: {tried} tried, where the baseline tried {base.controls_tried}."


def _settings(outline: Baseline) -> dict[str, Any]:
    """Without the host, and without what cannot change a walk's findings."""
    settings = outline.config.model_dump(
        mode="json", exclude={"workers", "fail_on", "fail_on_judgement", "min_coverage", "allow_writes"}
    )
    settings["expectations"] = [one.sentence for one in outline.config.expectations]
    settings["missions"] = [card.name for card in outline.config.missions]
    home = ("", origin_of(outline.app_url))
    settings["start_urls"] = [local_part(u) if origin_of(u) in home else u for u in outline.config.start_urls]
    settings["allow_origins"] = [one for one in outline.config.allow_origins if origin_of(one) not in home]
    extra = {
        "start_path": local_part(outline.app_url),
        "may_write": outline.may_write,
        "logged_in": outline.logged_in,
    }
    return settings | extra
