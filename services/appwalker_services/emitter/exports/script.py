"""The lines of a Playwright test, in either language."""

from collections.abc import Iterator, Sequence

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.text.masking import UNIQUE
from appwalker_services.emitter.exports import screens
from appwalker_services.emitter.exports.actions import action
from appwalker_services.emitter.exports.assertions import Assertion, assertion_for
from appwalker_services.emitter.exports.dialect import Dialect
from appwalker_services.emitter.exports.texts import SHADOW_BOUNDARY, quoted

_NO_WAY_IN = "This test needs a login: set APPWALKER_SESSION or APPWALKER_HEADERS"


def playwright_test(scenario: Scenario, code: Dialect) -> str:
    steps = scenario.steps
    if steps[0].action_type != "open_url":
        steps = [Step(action_type="open_url", value=scenario.app_url or "/"), *steps]
    steps = [step for step in steps if step.action_type != "time_zone"]  # it is an option of the context
    lines = list(_steps(code, steps, scenario))
    return code.file(scenario, [*_set_up(code, scenario), "", *lines])


def _set_up(code: Dialect, scenario: Scenario) -> Iterator[str]:
    written = scenario.model_dump_json(include={"steps", "login_steps"})
    yield code.assign("settle", code.call("prepare", "page"))
    if UNIQUE in written:
        yield code.assign("unique", code.call("unique_word"), awaited=False)
    if any(step.action_type == "assert_that" for step in scenario.steps):
        yield code.assign("remembered", "{}", awaited=False)
    if any(step.breaks for step in scenario.steps):
        yield code.assign("attempt", code.call("until_stopped", "page"), awaited=False)
    if SHADOW_BOUNDARY in written:
        yield code.do(code.call("open_shadow_roots", "page"))
    if scenario.needs_login:
        saved = code.call("use_saved_login", "page", code.app_url)
        yield from code.unless(saved, _login(code, scenario))
    # After the login, which the walk's leash lets through as well.
    for request in scenario.blocked_requests:
        yield code.do(code.call("block", "page", quoted(request.method), quoted(request.route)))
    if any(map(_is_held, scenario.steps)):
        yield code.assign(code.name("hold_writes"), code.call("write_gate", "page"))


def _is_held(step: Step) -> bool:
    """Where some of its writes went through, the test needs them."""
    return step.held and not (step.wrote or step.navigates)


def _may_be_stopped(steps: Sequence[Step]) -> bool:
    """Of the last. A plain field takes any text, so the first of them must be there."""
    *earlier, last = steps
    is_typed = last.action_type == "fill" and not last.widget
    return any(step.breaks for step in earlier) or bool(last.breaks and not is_typed)


def _login(code: Dialect, scenario: Scenario) -> list[str]:
    steps = [step for step in scenario.login_steps if not step.is_assertion]
    if not steps:
        return [code.fail(quoted(_NO_WAY_IN))]
    if steps[0].action_type != "open_url":
        steps.insert(0, Step(action_type="open_url", value=scenario.app_url or "/"))
    return [*(code.do(action(code, step, scenario)) for step in steps), code.do("settle(1000)")]


def _steps(code: Dialect, steps: Sequence[Step], scenario: Scenario) -> Iterator[str]:
    actions = [index for index, step in enumerate(steps) if not step.is_assertion]
    judged: dict[int, list[Assertion]] = {index: [] for index in actions}
    before: dict[int, list[str]] = {index: [] for index in actions}
    for number, index in enumerate((i for i, step in enumerate(steps) if step.is_assertion), 1):
        cause = max(i for i in actions if i < index)
        suffix = str(number) if number > 1 else ""
        assertion = assertion_for(code, steps[index], steps[cause], suffix)
        judged[cause].append(assertion)
        before[actions[max(actions.index(cause) - assertion.lead, 0)]] += assertion.before_action

    yield from (line for found in judged.values() for one in found for line in one.from_start)
    is_holding = False
    for index, assertions in judged.items():
        step, asserted = steps[index], steps[index + 1 : index + 1 + len(assertions)]
        turns = _is_held(step) != is_holding
        # A write must land before the page is left, and a page must be ready before it is used.
        opens = any(one.action_type == "open_url" for one in steps[max(index - 1, 0) : index + 1])
        if index and (assertions or before[index] or opens or turns or steps[index - 1].wrote):
            yield code.do("settle()")
        may_be_stopped = _may_be_stopped(steps[: index + 1])
        if not may_be_stopped:
            yield from screens.before_action(code, step, asserted)
        if turns:
            is_holding = not is_holding
            yield code.do(code.call("hold_writes", code.true if is_holding else code.false))
        yield from before[index]
        if step.confirms:
            yield code.do(code.method("page", "evaluate", quoted("void (window.confirm = () => true)")))
        control = next((one.control for one in assertions if one.control), "")
        act = next((one.instead for one in assertions if one.instead), action(code, step, scenario, control))
        if may_be_stopped:
            yield code.do(code.call("attempt", code.function(act)))
        elif step.opens_popup and (index != actions[-1] or any(one.looks_at_page for one in assertions)):
            yield code.assign("page", code.call("popup_of", "page", code.function(act)), new=False)
        else:
            yield code.do(act)
        if assertions and step.action_type == "fill":
            yield code.do('page.keyboard.press("Tab")')
        if assertions:
            yield ""
        # What must be there comes first, since a message may be gone after the wait.
        yield from (line for one in assertions if not one.waits for line in one.after)
        if any(one.waits for one in assertions):
            yield code.do("settle(LATE_MS)")
        yield from (line for one in assertions if one.waits for line in one.after)
        yield from screens.after_action(code, scenario, step, asserted)
