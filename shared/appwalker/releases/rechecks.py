"""Replays that say whether a known bug is still there."""

from collections.abc import Sequence

from appwalker.records.expectation import assertions_in
from appwalker.records.finding import Finding
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.records.step import Step
from appwalker.records.walk import Walk
from appwalker.releases.scenes import staged_in
from appwalker.runtime.messages import Replayed
from appwalker.secrets.urls import lacking
from appwalker.storage.scenario_files import rebase
from appwalker.web.urls import origin_of

FLAKY_RUNS = 4
"""A bug that showed in one replay of two passes this many by chance about once in sixteen."""
JUDGED_RUNS = 2
"""A model overlooks a thing now and then."""
_PLAIN_ERRORS = ("no_error_thrown", "no_error_logged", "request_succeeds")
"""`assert_no_error` can name these by their text or their path."""


def steps_for(finding: Finding, app_url: str) -> list[Step]:
    """The finding's path, then an assertion that fails while the bug is there."""
    steps = list(finding.path)
    if not steps or steps[0].action_type != "open_url":
        steps.insert(0, Step(action_type="open_url", value=app_url if steps else finding.url))
    return [*steps, *(assertions_in(finding.bug) or [_assertion(finding)])]


def scenario_of(walk: Walk, finding: Finding) -> Scenario:
    """What replays it, whether or not the walk wrote a scenario for it."""
    return Scenario(
        **walk.model_dump(include={"owner", "app_name", "app_url", "walk_id", "got_in_by", "login_steps"}),
        **walk.config.model_dump(include={"viewport", "locale", "insecure"}),
        steps=steps_for(staged_in(walk, finding), walk.app_url),
        needs_login=walk.had_login,
    )


def moved(steps: list[Step], home: str, app_url: str) -> list[Step]:
    """Steps that were recorded at `home`, for the app at `app_url`."""
    return rebase(Scenario(app_url=home, steps=steps), origin_of(app_url)).steps


def runs_for(finding: Finding) -> int:
    if finding.reproduction.hits < max(finding.reproduction.runs, 1):
        return FLAKY_RUNS
    return JUDGED_RUNS if finding.by_model else 1


def result_for(replayed: Replayed) -> ScenarioResult:
    """A page that no longer opens cannot show the bug, and that is no fix.

    A new fault on the way is left to the walk, which lists it as a finding of its own.
    """
    result, last = replayed.result, max(replayed.sightings, default=None)
    if (result.outcome == "passed" or result.new_fault) and last is not None:
        for sighting in replayed.sightings[last]:
            if sighting.traits.breaks_page and sighting.severity != "info":
                reason = f"its page now fails in another way: {sighting.message}"
                return ScenarioResult(outcome="blocked", step=last, reason=reason)
    return ScenarioResult(outcome="passed") if result.new_fault and result.step != last else result


def noting_lost_secrets(result: ScenarioResult, steps: Sequence[Step], login: Login | None) -> ScenarioResult:
    """A page may open without its secret, but only a bug's own steps can tell that it did."""
    names = lacking((step.value or "" for step in steps if step.action_type == "open_url"), login)
    if not names or (steps[-1].expect and result.outcome != "blocked"):
        return result
    hint = f"Its URL needs the secret `{names[0]}`: give it in the base URL, or as a URL secret."
    return ScenarioResult(outcome="blocked", step=result.step, reason=f"{hint} {result.reason}".strip())


def overall(results: Sequence[ScenarioResult]) -> ScenarioResult:
    """One failure shows the bug, and only passes all round show a fix."""
    return min(results, key=lambda result: ("failed", "blocked", "passed").index(result.outcome))


def _assertion(finding: Finding) -> Step:
    expect = finding.expect
    if expect is None:
        return Step(action_type="assert_no_error")
    if not (expect.traits.is_error and expect.traits.export in _PLAIN_ERRORS):
        return Step(action_type="assert_check", value=expect.check, expect=expect)
    part = expect.facts.get("error") or expect.facts.get("path", "").partition("{id}")[0]
    return Step(action_type="assert_no_error", value=part or None, expect=expect)
