"""The Playwright code that fails on a login page, a maintenance page or another app.

On any of those the bug would seem to be gone.
"""

import json
from collections.abc import Iterator, Sequence

from appwalker.records.scenario import Scenario
from appwalker.records.scene import Scene, ScreenFeatures
from appwalker.records.step import Step
from appwalker.text.masking import mask
from appwalker.text.words import says, words
from appwalker.web.injected_failures import BAD_NEWS
from appwalker.web.resemblance import may_hide_content
from appwalker.web.urls import rough_route
from appwalker_services.emitter.exports.actions import action, css
from appwalker_services.emitter.exports.dialect import Dialect
from appwalker_services.emitter.exports.texts import quoted

_ABSENCES = {"assert_no_error", "assert_check", "assert_no_text"}
_MEANINGS = {
    "LOGIN_WORDS": "login",
    "LOGOUT_WORDS": "logout",
    "MAINTENANCE_WORDS": "maintenance",
    "OBJECTION_WORDS": "objection",
    "ASKING_WORDS": "asks_first",
    "SUCCESS_WORDS": "good",
}


def word_patterns() -> dict[str, str]:
    """The constants that probes and helpers are given, as string literals."""
    patterns = {name: words(meaning).pattern for name, meaning in _MEANINGS.items()}
    patterns["FAILURE_WORDS"] = "|".join(words(meaning).pattern for meaning in BAD_NEWS)
    return {name: quoted(pattern) for name, pattern in patterns.items()}


def before_action(code: Dialect, step: Step, assertions: Sequence[Step]) -> Iterator[str]:
    if step.action_type != "open_url":
        yield from _expect(code, _scene(assertions).before, step.target_label or "")


def after_action(code: Dialect, scenario: Scenario, step: Step, assertions: Sequence[Step]) -> Iterator[str]:
    bug, scene = next((one.expect for one in assertions if one.expect), None), _scene(assertions)
    if step.opens_popup or not assertions or any(one.action_type not in _ABSENCES for one in assertions):
        return
    if bug and scene.after and not (scene.is_broken or may_hide_content(bug.traits)):
        yield from _expect(code, scene.after, None)
    elif step.navigates or (step.role == "link" and not (bug and bug.traits.is_absence)):
        login = quoted("") if _is_login_meant(step, scene) else "LOGIN_WORDS"
        patterns = f"[{login}, LOGOUT_WORDS, MAINTENANCE_WORDS]"
        is_barrier = code.method(css(code, "body"), "evaluate_all", "IS_BARRIER", patterns)
        yield code.assert_that(is_barrier, quoted("This is a login or maintenance page"), holds=False)
        if scene.home and assertions[-1] is scenario.steps[-1]:
            yield code.comment(
                "A fixed page may look unlike the broken one, so the start page shows the app."
            )
            yield code.do(action(code, Step(action_type="open_url", value=scenario.app_url or "/"), scenario))
            yield from _expect(code, [scene.home], None)


def _scene(assertions: Sequence[Step]) -> Scene:
    return next((one.expect.scene for one in assertions if one.expect and one.expect.scene), Scene())


def _is_login_meant(step: Step, scene: Scene) -> bool:
    asked = rough_route(step.value or "") if step.action_type == "open_url" else step.target_label or ""
    was_so = any(one.barrier == "login" for one in (*scene.before, *scene.after))
    return was_so or any(says(meaning, asked) for meaning in ("login", "logout", "open_to_guests"))


def _expect(code: Dialect, screens: Sequence[ScreenFeatures], acted_on: str | None) -> Iterator[str]:
    if len(screens) != 1:
        return
    [screen] = screens
    features = {
        "title": screen.title,
        "headings": screen.headings,
        "controls": [name for name in screen.controls if name != mask(acted_on or "")],
        "menu": screen.menu or [],
        "hasControl": acted_on is not None,
    }
    stays = code.call(
        "stays", css(code, "body"), "IS_ANOTHER_SCREEN", quoted(json.dumps(features, ensure_ascii=False))
    )
    yield code.assert_that(stays, quoted("This is not the screen that was walked"), holds=False)
