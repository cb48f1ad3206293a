"""A test for pytest, on Appium's own client."""

import re
from collections.abc import Iterator
from importlib.resources import files
from urllib.parse import urlsplit

from appwalker.records.scenario import Scenario
from appwalker.records.step import Expectation, Step
from appwalker_services.emitter.exports.python import title_line
from appwalker_services.emitter.exports.texts import one_line, promise_of, quoted

_FILE = """\
# {title}
# Written by App Walker. {promise}
# To run it: pip install Appium-Python-Client pytest; APPIUM_URL=http://127.0.0.1:4723 pytest {file}
# APPIUM_CAPABILITIES takes more capabilities as JSON. CLEAR_DATA=1 deletes the app's data first.
{library}

@pytest.fixture
def app() -> Iterator[WalkedApp]:
    yield from session({system}, {app}, uses_remote={uses_remote})


def test_{name}(app: WalkedApp) -> None:
{body}
"""
_ROW = re.compile(r':has-text\("(.*)"\)')


def appium_test(scenario: Scenario) -> str:
    steps, (system, app) = [*scenario.login_steps, *scenario.steps], urlsplit(scenario.app_url)[:2]
    is_steered = any(step.presses is not None for step in steps)
    library = (files(__package__) / "library" / "appium_app.py").read_text(encoding="utf-8")
    lines = [line for at, step in enumerate(steps) for line in _lines(step, steps[at + 1 : at + 2])]
    return _FILE.format(
        title=title_line(scenario),
        promise=promise_of(scenario),
        file=f"test_{scenario.name}.py",
        library=library.split("\n", 1)[1],
        system=quoted(system),
        app=quoted(app),
        uses_remote=is_steered or scenario.input == "dpad" or system == "tvos",
        name=scenario.name,
        body="\n".join(f"    {line}" for line in lines),
    )


def _lines(step: Step, following: list[Step]) -> Iterator[str]:
    kind, value, target = step.action_type, quoted(step.value or ""), _target(step)
    if step.expect:
        yield _assertion(step.expect)
    elif kind in ("assert_text", "assert_no_text"):
        yield f"assert {'not ' * (kind == 'assert_no_text')}app.shows({value})"
    elif any(one.expect and one.expect.traits.export == "focus_leaves" for one in following):
        yield f"app.focus({target})"
    elif kind == "open_url":
        yield "app.restart()"
    elif kind == "back" or step.key == "Escape":
        yield "app.back()"
    elif kind in ("fill", "press"):
        yield f"app.type({value if kind == 'fill' else quoted(chr(10))}, {target})"
    elif kind == "scroll":
        yield "app.scroll()"
    elif kind in ("click", "check", "uncheck", "long_press"):
        yield f"app.press({target}{', is_held=True' * (kind == 'long_press')})"
    elif kind == "assert_no_error":
        yield "assert app.is_running()"
    else:
        yield f'pytest.skip("Only `appwalker replay` can do the step {kind}.")'


def _target(step: Step) -> str:
    selector, row = step.selector or "", _ROW.search(step.selector or "")
    given = {
        "id": selector[1:] * selector.startswith("#"),
        "name": step.target_label or "",
        "row": row[1] if row else "",
    }
    return ", ".join(f"{key}={quoted(text)}" for key, text in given.items() if text) or 'name=""'


def _assertion(expect: Expectation) -> str:
    facts = {name: quoted(text) for name, text in expect.facts.items()}
    texts = f"{quoted(expect.selector or '')}, {facts.get('other')}"
    shown = [
        f"{'not ' * (name == 'absent')}app.shows({facts[name]})"
        for name in ("present", "absent")
        if name in facts
    ]
    conditions = {
        "page_responds": "app.is_running()",
        "control_responds": "app.has_changed()",
        "control_reachable": "app.is_running()",
        "content_shown": "app.has_content()",
        "texts_apart": f"not app.overlap({texts})",
        "focus_kept": "app.has_focus()",
        "focus_leaves": f"len(app.focus_places()) > int({facts.get('count')})",
        "rows_shown": " and ".join(shown),
    }
    if "text" in facts:
        conditions["text_shown"] = f"app.shows({facts['text']})"
        conditions["text_absent"] = conditions["text_not_added"] = f"not app.shows({facts['text']})"
    if condition := conditions.get(expect.traits.export or ""):
        return f"assert {condition}, {quoted(one_line(expect.message))}"
    return 'pytest.skip("Only `appwalker replay` can assert this one.")'
