"""Completes a finding's scene with what its whole walk knows."""

from collections.abc import Iterable, Sequence

from appwalker.records.diff import Screen
from appwalker.records.finding import Finding
from appwalker.records.scene import Scene, ScreenFeatures
from appwalker.records.step import Expectation
from appwalker.records.walk import Walk
from appwalker.releases.baselines import outline_screens
from appwalker.text.masking import digest, mask
from appwalker.web.resemblance import announces_maintenance, names_of, resembles, shortened
from appwalker.web.urls import rough_route

MAX_KEYS = 400
MAX_SCREENS = 10
_KEY_DIGITS = 8


def fault_keys(fault: Expectation) -> set[str]:
    """It is known by either, since a rebuild moves its cause, and other data changes its message."""
    return {digest(fault.check, name, length=_KEY_DIGITS) for name in (fault.cause, fault.signature) if name}


def staged(finding: Finding, findings: Sequence[Finding], screens: Sequence[Screen]) -> Finding:
    """`findings` and `screens` are its walk's. Those of an earlier release stand in for a recorded scene."""
    if finding.expect is None:
        return finding
    scene = (finding.expect.scene or _scene_in_graph(finding, screens)).model_copy()
    others = [one for one in findings if one.severity != "info" and one.finding_id != finding.finding_id]
    known = _keys(one for one in findings if one.dismissed)
    if scene.faults is None and finding.expect.traits.role != "no_effect":
        known |= _keys(others)
    scene.faults = sorted(known.union(scene.faults or ()))
    scene.elsewhere = sorted(_keys(others[: MAX_KEYS // 2]).difference(scene.faults))
    has_witness = scene.before and finding.path and finding.path[-1].action_type != "open_url"
    start = next((one for one in screens if one.parent_id is None), None)
    if scene.on_arrival and not has_witness and start and start.route_template != finding.route_template:
        scene.home = features_in_graph(start)
    return finding.model_copy(update={"expect": finding.expect.model_copy(update={"scene": scene})})


def staged_in(walk: Walk, finding: Finding) -> Finding:
    return staged(finding, walk.findings, outline_screens(walk))


def shows_scene(screen: Screen, finding: Finding) -> bool:
    """Whether a screen on the finding's route is the app's own, and no notice or other app in its place."""
    now, scene = features_in_graph(screen), finding.bug.scene or Scene()
    then = [] if scene.is_broken else scene.after if scene.on_arrival else scene.before
    # A graph does not list a screen's shared controls.
    outlines = [one.model_copy(update={"controls": [], "headings": one.headings[:1]}) for one in then]
    if then:
        return any(resembles(one, now, acted_on=finding.target_label) for one in outlines)
    return not announces_maintenance([screen.name, screen.title])


def is_stand_in(base: Sequence[Screen], new: Sequence[Screen]) -> bool:
    """Whether a walk saw only a notice, or another app, where the baseline's walk saw the app."""
    before = [features_in_graph(one) for one in base]
    return bool(base and new) and not any(
        resembles(then, now) for now in map(features_in_graph, new) for then in before
    )


def features_in_graph(screen: Screen) -> ScreenFeatures:
    is_heading = mask(screen.name) != screen.title and screen.name != screen.route_template
    features = ScreenFeatures(
        route=screen.route_template,
        title=screen.title,
        headings=names_of([screen.name] * is_heading),
        controls=names_of(screen.controls),
    )
    return shortened(features)


def _keys(findings: Iterable[Finding]) -> set[str]:
    return {key for one in findings for key in fault_keys(one.bug)}


def _scene_in_graph(finding: Finding, screens: Sequence[Screen]) -> Scene:
    routes = (finding.route_template, rough_route(finding.url))
    there = [features_in_graph(one) for one in screens if one.route_template in routes]
    there = there if len(there) <= MAX_SCREENS else []
    if finding.target_label is not None and finding.path and not finding.path[-1].navigates:
        return Scene(before=there)
    return Scene(after=there, on_arrival=True, is_broken=finding.bug.traits.breaks_page)
