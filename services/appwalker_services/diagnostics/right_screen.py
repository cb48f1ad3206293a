"""A replay says something of a bug only on the screen where the bug was."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from appwalker.missions.conditions import unmet
from appwalker.records.evidence import Evidence
from appwalker.records.exploration import Run
from appwalker.records.page_condition import subjects_of
from appwalker.records.scenario import ScenarioResult
from appwalker.records.scene import Scene, ScreenFeatures
from appwalker.records.step import Expectation, Step
from appwalker.text.words import says
from appwalker.web.resemblance import app_votes, is_same_route, may_hide_content, resembles
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import brief

FIND_SOMETHING = {"assert_text", "assert_selector", "assert_request"}
"""Assertions that show by themselves that the page is the right one."""


def wrong_screen(steps: Sequence[Step], run: Run, result: ScenarioResult) -> ScenarioResult | None:
    """Blocks a replay that met a login page, a maintenance page, another screen or another app."""
    end = len(steps) if result.step is None else result.step + 1
    for index in sorted(run.screens.before.keys() | run.screens.after.keys()):
        assertions = list(takewhile(lambda one: one.is_assertion, steps[index + 1 :]))
        if index >= end or not assertions:
            continue
        has_failed = result.outcome == "failed" and end <= index + 1 + len(assertions)
        stop = _Stop(steps[: index + 1], assertions, run, has_failed)
        if not stop.is_vouched_for and (reason := stop.barrier() or stop.strangeness()):
            return ScenarioResult(outcome="blocked", step=index, reason=reason)
    return None


@dataclass
class _Stop:
    """An action that assertions follow."""

    path: Sequence[Step]
    assertions: Sequence[Step]
    run: Run
    has_failed: bool

    def __post_init__(self) -> None:
        index = len(self.path) - 1
        self.step = self.path[index]
        self.evidence: Evidence | None = self.run.evidence.get(index)
        self.before = None if self.step.action_type == "open_url" else self.run.screens.before.get(index)
        self.after = self.run.screens.after.get(index)
        self.bug: Expectation | None = next((one.expect for one in self.assertions if one.expect), None)
        self.scene = (self.bug and self.bug.scene) or Scene()

    @property
    def is_vouched_for(self) -> bool:
        requests = [request for one in self.run.evidence.values() for request in one.requests]
        subjects = set(subjects_of(list(self.assertions)))
        if subjects and (self.has_failed or subjects - {"absent", "no_control"}):
            return True  # a card may be about the login page itself
        finding = (one for one in self.assertions if one.action_type in FIND_SOMETHING)
        return any(self.evidence and not unmet(one, self.evidence, requests) for one in finding)

    def barrier(self) -> str | None:
        for now, then in ((self.before, self.scene.before), (self.after, self.scene.after)):
            if not (now and now.barrier):
                continue
            was_so = any(one.barrier == now.barrier for one in (*then, *self.scene.before))
            if now.barrier == "maintenance" and not self._is_the_notice_meant(was_so):
                return f"{now.route} shows a maintenance page, so there is no page to check."
            if now.barrier == "login" and not (was_so or self._is_the_login_meant(now)):
                return f"{now.route} asks to log in, so there is no page to check."
        return None

    def _is_the_notice_meant(self, was_so: bool) -> bool:
        """It may be the bug itself."""
        if self.has_failed and (bug := self.bug):
            return was_so or bug.facts.get("status") == "503" or bug.traits.role == "error_text"
        return was_so and not self.scene.is_broken

    def _is_the_login_meant(self, now: ScreenFeatures) -> bool:
        if now is self.after and not self._only_travels:
            return True
        steps = self.path if now is self.before else self.path[-1:]
        asked = [url for step in steps for url in (step.page_url, _opened(step)) if url]
        asked += [self.evidence.control.href or ""] if self.evidence and self.evidence.control else []
        routes = [rough_route(url) for url in asked]
        named = [*routes, *(step.target_label or "" for step in steps)]
        named += [one.value or "" for one in self.assertions if one.action_type == "assert_url"]
        return (
            any(says("login", text) for text in named)
            or any(says("logout", step.target_label or _opened(step)) for step in self.path)
            or (now.route in routes and says("open_to_guests", now.route))
            or (now is self.before and any(map(_types_password, self.run.evidence.values())))
        )

    @property
    def _only_travels(self) -> bool:
        """A form or a button may rightly lead to the login, and a control that was dead has then answered."""
        evidence = self.evidence
        if evidence is None or (self.bug and self.bug.traits.is_absence):
            return False
        is_link = bool(evidence.control and evidence.control.href)
        is_turned_away = any(
            one.is_page and one.method == "GET" and one.redirects for one in evidence.requests
        )
        return self.step.navigates or is_link or is_turned_away or self.scene.on_arrival

    def strangeness(self) -> str | None:
        if self.evidence is None or (self.has_failed and self.bug and self.bug.traits.is_error):
            return None
        now = self.after if self.scene.on_arrival else self.before
        if now is None or (self._has_arrived(now) if self.scene.on_arrival else self._is_at_the_control()):
            return None
        then = self.scene.after if self.scene.on_arrival else self.scene.before
        was = f", which showed {_name(then[0])}" if len(then) == 1 and not self.scene.is_broken else ""
        return f"{now.route} shows {_name(now)}, and is not the screen where the bug was{was}."

    def _is_at_the_control(self) -> bool:
        """A slow page may be whole only after the action."""
        label = self.step.target_label or ""
        pages = (one for one in (self.before, self.after) if one)
        seen = (resembles(then, now, acted_on=label) for now in pages for then in self.scene.before)
        return not self.scene.before or any(seen)

    def _has_arrived(self, now: ScreenFeatures) -> bool:
        scene = self.scene
        if scene.after and not scene.is_broken:
            if any(resembles(then, now) for then in scene.after):
                return True
            may_differ = self.bug and may_hide_content(self.bug.traits)
            if not (may_differ and any(_may_have_become(then, now) for then in scene.after)):
                return False
        if self.before and scene.before:
            return self._is_at_the_control()
        return self._is_in_the_app(now)

    def _is_in_the_app(self, page: ScreenFeatures) -> bool:
        then, now = self.scene.home, self.run.screens.home
        if then is None:
            return self.scene.is_broken or all(app_votes(one, page) >= 0 for one in self.scene.after)
        if now is None or now.barrier == "maintenance":
            return False
        # A notice in the app's frame is the same at every address.
        differ = (now.headings, now.controls) != (page.headings, page.controls)
        return resembles(then, now) or (differ and app_votes(then, now) > 0)


def _may_have_become(then: ScreenFeatures, now: ScreenFeatures) -> bool:
    """A fix brings content. It neither moves the page nor strips it of its controls."""
    return is_same_route(then.route, now.route) and bool(now.controls or len(then.controls) <= 1)


def _opened(step: Step) -> str:
    return step.value or "" if step.action_type == "open_url" else ""


def _types_password(evidence: Evidence) -> bool:
    field = evidence.control.field if evidence.control else None
    return bool(field and field.kind == "password")


def _name(screen: ScreenFeatures) -> str:
    names = dict.fromkeys(filter(None, [*screen.headings[:1], screen.title]))
    return f'"{brief(" · ".join(names), 100)}"' if names else "a page with no heading"
