"""Each widget of the real libraries is one field, which the filler sets, and exported tests set again."""

import re
import subprocess
from datetime import date
from functools import cache
from pathlib import Path

import pytest

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker_services.emitter.exports import export_files
from tests.support.exported import TIMEOUT_S, run_pytest_exports, run_ts_exports
from tests.support.requires import program
from tests.support.sites import Reply

pytestmark = pytest.mark.acceptance

HERE = Path(__file__).parent
DAY = r"\d{4}-\d\d-\d\d"
DAYS = f"{DAY}/{DAY}"
SENT = {
    "radix?select": "Leek", "radix?select_in_form": "Leek", "radix?command": "Leek", "radix?slider": "5|10",
    "radix?inline8": DAY, "radix?inline9": DAY, "radix?popup8": DAY, "radix?popup9": DAY,
    "radix?range8": DAYS, "radix?range9": DAYS,
    "ant?select": "Leek", "ant?search": "Leek", "ant?multiple": "Leek", "ant?date": DAY, "ant?range": DAYS,
    "ant?time": "10:00:00", "ant?slider": r"\d+", "ant?rating": "[3-5]",
    "mui?select": "Leek", "mui?autocomplete": "Leek", "mui?date": DAY, "mui?time": "10:00",
    "mui?calendar": DAY, "mui?rating": "1",
    "others?select": "Leek", "others?unsearchable": "Leek", "others?date": DAY, "others?range": DAYS,
    "others?time": "10:00", "others?editor": r"\w.+",
}  # fmt: skip
DROPPED = {"others?board": "Rake to Done 0", "others?list": "Rake to Planned 1"}


@cache
def _bundle(library):
    program("npm")
    subprocess.run(["sh", HERE.parents[1] / "scripts/setup-node.sh", HERE / "package.json"], check=True)
    options = ["--bundle", "--minify", "--jsx=automatic", "--loader:.css=text", "--log-level=error"]
    command = [HERE / "node_modules/.bin/esbuild", HERE / f"pages/{library}.jsx", *options]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


@pytest.fixture
def app(site):
    libraries = [path.stem for path in (HERE / "pages").glob("*.jsx")]
    pages = {f"/{name}": f'<div id="root"></div><script src="/js/{name}"></script>' for name in libraries}
    return site({**pages, "/js/*": lambda hit: Reply(_bundle(hit.path[4:]), type="text/javascript")})


def order(shown):
    """Sets the widget and sends the form. Gives the steps, and what the page then says that it has sent."""
    cards = [one for one in shown.page.controls if "drag" in one.gestures]
    if cards:
        steps = [shown.use(cards[0].step("drag"))]
    else:
        forms = dict.fromkeys(one.form for one in shown.page.controls if one.field)
        steps = [step for form in forms for step in shown.fill(form)]
    steps.append(shown.use(shown.control("Create order").step("click")))
    return steps, re.search(r"Sent \[(.*)\]", shown.text)[1]


@pytest.mark.parametrize("case", SENT)
def test_a_widget_is_one_field_that_takes_a_valid_value(case, app, visit):
    shown = visit(app, f"/{case}")
    before = shown.page.controls

    steps, sent = order(shown)

    assert re.fullmatch(SENT[case], sent)
    assert not shown.page.dialog
    if case != "mui?rating":  # which is a group of native radios
        loose = [
            one.name for one in before if not one.field and not re.search("month|view|Open", one.name, re.I)
        ]
        assert loose == ["Create order"] and sum(bool(one.field) for one in before) == 2
        assert "editor" in case or steps[1].value == sent
    if "popup" in case:  # the filler asks for a Wednesday, and those are disabled
        assert date.fromisoformat(sent).weekday() == 3


@pytest.mark.parametrize("case", ["radix?select", "ant?select", "mui?select", "others?select"])
def test_an_open_list_is_one_field_with_its_options(case, app, visit):
    shown = visit(app, f"/{case}")
    shown.use(shown.control("Crop").step("click"))

    (listbox,) = (one for one in shown.page.controls if one.widget == "listbox")
    assert [one.label for one in listbox.field.options] == ["Delete all crops", "Leek", "Kale"]
    assert not [one for one in shown.page.controls if one.name in ("Leek", "Kale")]
    assert shown.attempt(listbox.step("select", "Delete all crops")).result == "leashed"
    shown.use(listbox.step("select", "Kale"))
    shown.use(shown.control("Create order").step("click"))
    assert "Sent [Kale]" in shown.text


@pytest.mark.parametrize(
    ("case", "action", "value"),
    [
        ("ant?long", "select", "Bed 41"),
        ("ant?range", "fill", "2012-02-27/2012-03-02"),
        ("others?date", "fill", "1991-06-15"),
        ("radix?popup9", "fill", "1991-06-15"),
        ("mui?date", "fill", "1991-06-15"),
    ],
)
def test_a_value_that_is_far_off_is_reached(case, action, value, app, visit):
    shown = visit(app, f"/{case}")
    (widget,) = (one for one in shown.page.controls if one.widget)

    shown.use(widget.step(action, value))
    shown.click("Create order")

    assert f"Sent [{value}]" in shown.text


@pytest.mark.parametrize("case", DROPPED)
def test_two_cards_are_dragged_and_none_is_clicked(case, app, visit):
    shown = visit(app, f"/{case}")
    cards = {one.name: one.gestures for one in shown.page.controls if one.name in ("Rake", "Sow", "Weed")}

    assert cards == {"Rake": ["drag"], "Sow": ["drag"]}
    assert order(shown)[1] == DROPPED[case]


@pytest.mark.timeout(TIMEOUT_S + 300)
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports], ids=["pytest", "Playwright"])
@pytest.mark.parametrize("library", ["radix", "ant", "mui", "others"])
def test_exported_tests_set_the_same_values(library, run, app, visit, tmp_path):
    for case in (one for one in SENT | DROPPED if one.startswith(library)):
        steps, sent = order(visit(app, f"/{case}"))
        url = f"{app.url}/{case}"
        said = Step(action_type="assert_text", value=f"Sent [{sent[:10] if 'editor' in case else sent + ']'}")
        steps = [Step(action_type="open_url", value=url), *steps, said]
        for name, text in export_files(
            Scenario(name=case.replace("?", "_"), app_url=url, steps=steps)
        ).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    verdicts = run(tmp_path, app.url, workers=2)

    assert {name: one.message for name, one in verdicts.items() if not one.passed} == {}
