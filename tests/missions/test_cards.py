import json

import pytest
from pydantic import ValidationError

from appwalker.errors import AppWalkerError
from appwalker.missions import load_cards, parse_cards
from appwalker.records.mission import MissionCard

WHOLE = """\
name: Order a fern
goal: Order one fern
persona: A gardener in a hurry
hints:
  - Ferns are under Shade
  - "Note": the basket is at the top
budget: {steps: 12, time: 1m 30s}
start: plants
success:
  url: /thanks
  text: Thank you
"""
SUCCESS = "success: {text: Saved}\n"


def card(text):
    [only] = parse_cards(text)
    return only


def conditions(text):
    return [(one.kind, one.value) for one in card(f"steps: [click: Go]\nsuccess: {text}").success]


def test_a_whole_card():
    assert card(WHOLE).model_dump(exclude_defaults=True) == {
        "name": "Order a fern",
        "goal": "Order one fern",
        "persona": "A gardener in a hurry",
        "hints": ["Ferns are under Shade", "Note: the basket is at the top"],
        "budget": {"steps": 12, "time_s": 90},
        "start": "/plants",
        "success": [{"kind": "url", "value": "/thanks"}, {"kind": "text", "value": "Thank you"}],
    }
    assert card(WHOLE).needs_model


@pytest.mark.parametrize(
    "data",
    [
        WHOLE.replace("\n", "\r\n").encode("utf-8-sig"),
        WHOLE.encode("utf-16"),
        f"```yaml\n{WHOLE}```\n".encode(),
        WHOLE.replace("goal: ", "Goal:\xa0").replace("start", "startUrl").encode(),
        json.dumps(card(WHOLE).model_dump(mode="json"), indent="\t").encode(),
    ],
    ids=["BOM and CRLF", "UTF-16", "fenced", "pasted", "its own record as JSON"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "a.yaml").write_bytes(data)
    assert load_cards(tmp_path / "a.yaml") == [card(WHOLE)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[url_contains: done, text_visible: Hi]", [("url", "*done*"), ("text", "Hi")]),
        ("{text: [a, b], text_absent: c}", [("text", "a"), ("text", "b"), ("no_text", "c")]),
        ("[{type: selector, value: '#ok'}, no_errors]", [("selector", "#ok"), ("no_error", "")]),
        ("{text: no, no_error: false}", [("text", "no")]),
        ("{text: [1.10, 007, 12:30, null]}", [("text", one) for one in ("1.10", "007", "12:30", "null")]),
        ("{request: {method: POST, url: /orders, status: 201}}", [("request", "POST /orders 201")]),
        (r"{url_matches: '/orders/\d+$'}", [("url", r"re:/orders/\d+$")]),
    ],
)
def test_conditions_in_their_natural_spellings(text, expected):
    assert conditions(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("click: Add to cart", [("click", "Add to cart", None, None)]),
        ("click Add to cart", [("click", "Add to cart", None, None)]),
        ("click: '#buy'", [("click", None, "#buy", None)]),
        ("click: {text: Buy, selector: .buy}", [("click", "Buy", ".buy", None)]),
        ("fill: {Name: x, Value: 007}", [("fill", "Name", None, "x"), ("fill", "Value", None, "007")]),
        ("fill: {label: Email, value: x}", [("fill", "Email", None, "x")]),
        ("{fill: Email, with: x}", [("fill", "Email", None, "x")]),
        ("{type: x, into: Email}", [("fill", "Email", None, "x")]),
        ("{type: click, target: Buy}", [("click", "Buy", None, None)]),
        ("fill: {Password: {{password}}}", [("fill", "Password", None, "{{password}}")]),
        ("{action_type: select, target_label: Size, value: 10}", [("select", "Size", None, "10")]),
        ("goto: cart", [("open_url", None, None, "/cart")]),
        ("press: Enter", [("press", None, None, "Enter")]),
        ("wait_for: Ready", [("assert_text", None, None, "Ready")]),
    ],
)
def test_steps_in_their_natural_spellings(text, expected):
    steps = card(f"{SUCCESS}steps:\n  - {text}").steps
    assert [(one.action_type, one.target_label, one.selector, one.value) for one in steps] == expected


def test_null_leaves_a_key_out_but_is_a_word_in_a_condition():
    read = card(
        "goal: x\nstart: null\nhints: ~\nbudget: {steps: 5.0, time: null}\nsuccess: {text_absent: null}"
    )
    assert (read.start, read.hints, read.budget.steps, read.budget.time_s) == ("", [], 5, None)
    assert read.success[0].value == "null"


def test_a_label_may_be_a_question():
    [step] = card(f"{SUCCESS}steps:\n- fill: {{What needs to be done?: Why not?}}").steps
    assert (step.target_label, step.value) == ("What needs to be done?", "Why not?")


@pytest.mark.parametrize(
    "selector", ['a[title=":visible (x"]', r"#a\[1", "x-app >>> li:not(.done) > a", "[data-at=text]"]
)
def test_unusual_css_is_taken(selector):
    assert card(f"goal: x\nsuccess:\n  selector: {json.dumps(selector)}").success[0].value == selector


def test_assertions_that_end_the_steps_stand_in_for_success():
    read = card(
        "steps:\n- click: Go\n- {action_type: assert_text, value: Hi}\n- action_type: assert_no_error"
    )
    assert [one.kind for one in read.success] == ["text", "no_error"]
    assert len(read.steps) == 1
    assert not read.needs_model


@pytest.mark.parametrize(
    ("text", "steps", "seconds"), [("8", 8, None), ("2m", 20, 120), ("{minutes: 1}", 20, 60)]
)
def test_a_bare_budget_is_steps(text, steps, seconds):
    budget = card(f"goal: x\n{SUCCESS}budget: {text}").budget
    assert (budget.steps, budget.time_s) == (steps, seconds)


def test_several_cards_in_a_file_or_a_folder(tmp_path):
    (tmp_path / "a.yml").write_text(f"goal: x\n{SUCCESS}---\nname: second\ngoal: y\n{SUCCESS}")
    (tmp_path / "b.YAML").write_text(
        "missions:\n- &base {goal: z, success: {url: /z}}\n- {<<: *base, goal: w}"
    )
    (tmp_path / "notes.txt").write_text("not a card")
    cards = load_cards(tmp_path)
    assert [(one.name, one.goal) for one in cards] == [
        ("a-1", "x"),
        ("second", "y"),
        ("b-1", "z"),
        ("b-2", "w"),
    ]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
DAMAGED = {
    "": "it is empty",
    "just words": "line 1: a card takes keys with values: name, goal",
    "goal: x": "no success condition",
    SUCCESS: "needs a `goal`",
    "goal: x\nsuccess: [no_error]": "`no_error` alone",
    "goal: x\nsucess: {text: a}": "line 2: a card has no 'sucess'. Did you mean `success`?",
    "goal: x\nsuccess:\n  colour: red": "line 3: a success condition has no 'colour'.* url, url_contains",
    "goal: x\nsuccess: It works": "line 2: a success condition takes keys",
    "goal: x\nsuccess:\n  selector: #ok": "line 3: `selector` has no value. Put quotes",
    "goal: x\nsuccess: {url_matches: '('}": "needs a regular expression",
    "goal: x\nsuccess: {request: it is sent}": "needs a path",
    f"goal: x\ngoal: y\n{SUCCESS}": "line 2: 'goal' is given twice, first on line 1",
    f"goal: x\nobjective: y\n{SUCCESS}": "gives `goal` twice",
    f"goal: x\n{SUCCESS}budget: 0": "line 3: the budget's `steps` takes a number from 1 to 200",
    f"goal: x\n{SUCCESS}budget: {{time: soon}}": "takes a time",
    f"goal: x\n{SUCCESS}start: 'javascript:go()'": "`start` needs an http",
    f"goal: x\n{SUCCESS}password: hunter2": "takes no `password`",
    f"{SUCCESS}steps:\n- evaluate: go()": "line 3: a step has no 'evaluate'.* open_url, click",
    f"{SUCCESS}steps:\n- fill: Email": "line 3: `fill` needs a value",
    f"name: a\ngoal: x\n{SUCCESS}---\nname: a\ngoal: x\n{SUCCESS}": "2 mission cards called 'a'",
    "goal: x\nsuccess: {selector: 'a[href'}": "line 2: the selector .* lacks its partner",
    "goal: x\nsuccess: {selector: text=Saved}": "line 2: the selector 'text=Saved' is not CSS",
    f"{SUCCESS}steps:\n- click: {{selector: '//a[1]'}}": "line 3: the selector .* XPath",
    "goal: [x": "this is not YAML",
    "goal: \x07": "control character",
    BOMB: "with its aliases",
    "goal: " + "[" * 5000: "nested deeper",
    "#" * 200_001: "larger than the limit",
}


@pytest.mark.parametrize(("text", "problem"), DAMAGED.items(), ids=DAMAGED.values())
def test_a_damaged_card_is_refused_by_its_cause(text, problem):
    with pytest.raises(AppWalkerError, match=problem.replace("?", r"\?")):
        parse_cards(text)


def test_a_missing_file_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(AppWalkerError, match=r"nothing\.yaml"):
        load_cards(tmp_path / "nothing.yaml")
    with pytest.raises(AppWalkerError, match="no mission card"):
        load_cards(tmp_path)


def test_a_record_with_no_condition_is_refused_too():
    with pytest.raises(ValidationError, match="no success condition"):
        MissionCard(name="a", goal="x")
