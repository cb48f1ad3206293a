"""The experiment's two functions, over evidence that is written down."""

import pytest

from appwalker.checks import Context, Inconclusive, Step
from appwalker.records.audit import Audit, Spinner
from appwalker.records.config import WalkConfig
from appwalker.records.evidence import Evidence, PageContent
from appwalker.records.surface import Control, Form, FormField, Heading, Observation
from appwalker.web.scope import Scope
from appwalker_services.diagnostics.experiments.saved_value_lost import judge, propose
from tests.diagnostics.evidence import APP, PAGE, call, document, thrown

WORD, TYPED = "zqfresh", "Amber {{unique}}"
VALUE = f"Amber {WORD}"
OPEN = Step(action_type="open_url", value=PAGE)
WRITE = call(method="POST", status=201, is_write=True)


def context(**config):
    return Context(Scope([APP]), WalkConfig(**config))


def field(name="Title", value="", kind="text"):
    return Control(selector=f"#{name}", name=name, form="form", field=FormField(kind=kind, value=value))


def item(text, selector="ul > li", **fields):
    return Control(selector=selector, name=text, row_text=text, pattern="row", **fields)


def shown(step, control, controls, lines, heading="Notes", values=None, notices=(), mentions=(), **fields):
    outline = {name: fields.pop(name) for name in ("dialog", "scrolls") if name in fields}
    headings, forms = [Heading(level=1, text=heading)], [Form(key="form")]
    return Evidence(
        **{"steps": [OPEN, step], "control": control, "url": PAGE, "audit": Audit(), **fields},
        page=Observation(url=PAGE, headings=headings, forms=forms, controls=controls, **outline),
        text="\n".join([heading, *lines]),
        content=PageContent(unique=WORD, values=values or {}, notices=notices, mentions=mentions),
    )


def run(sent=(), reloaded=(), *, button="Add", box=None, heading="Notes", enter=False):
    """By default, a list that loses its new row."""
    box, send = box or field(), Control(selector="#send", name=button, form="form", submits=True)
    fill, usual = box.step("fill", TYPED), {"controls": [box, send], "lines": ["Old"], "heading": heading}
    submit = box.step("press", "Enter") if enter else send.step("click")
    submit = submit.model_copy(update={"wrote": True, "page_url": PAGE})
    new_row = {"lines": ["Old", VALUE], "mentions": [item(VALUE)], "requests": [WRITE]}
    return [
        shown(fill, box, **usual),
        shown(
            submit, box if enter else send, **usual | new_row | {"steps": [OPEN, fill, submit]} | dict(sent)
        ),
        shown(Step(action_type="reload"), None, **usual | dict(reloaded)),
    ]


def settings(now, *, old="Corner shop", name="Motto", heading="Settings", button="Save"):
    sent = {"lines": ["Old", "Saved"], "mentions": [], "values": {f"#{name}": VALUE}}
    return run(sent, {"values": {f"#{name}": now}}, button=button, box=field(name, old), heading=heading)


def proposed(evidence, **config):
    return [
        [(one.action_type, one.value) for one in each.steps] for each in propose(evidence, context(**config))
    ]


def test_a_form_whose_value_joined_a_list_is_sent_again_and_reloaded():
    [proposal] = propose(run()[1], context())

    assert proposal.path == [OPEN]
    assert proposed(run()[1]) == [[("fill", TYPED), ("click", None), ("reload", None)]]


def test_a_form_has_one_subject_however_it_is_sent():
    subjects = {one.subject for enter in (False, True) for one in propose(run(enter=enter)[1], context())}

    assert len(subjects) == 1


def test_the_filled_fields_of_a_settings_form_get_the_word_only_where_they_hold_plain_words():
    sent = settings("")[1]
    sent.steps = [OPEN, sent.steps[-1]]
    sent.page.controls += [
        field("Folder", "./data"),
        field("Mail", "a@b.test", "email"),
        field("Team", "Blue"),
    ]
    sent.page.controls += [field("Shop", "Corner zqolder")]

    [steps] = proposed(sent, values={"Team": "Blue"})

    assert [value for _, value in steps[:-2]] == ["Corner shop {{unique}}", "Corner {{unique}}"]
    assert proposed(sent, fuzz="off") == []


@pytest.mark.parametrize("enter", [False, True])
@pytest.mark.parametrize("button", ["Search", "Calculate", "Preview", "Next", "Save and continue", "Go"])
def test_a_button_that_does_not_say_that_it_saves_gets_no_experiment(button, enter):
    assert proposed(run(button=button, enter=enter)[1]) == []


@pytest.mark.parametrize(
    "sent",
    [
        {"lines": ["Old"]},
        {"lines": ["Old", f"Thank you, {VALUE}"]},
        {"notices": [VALUE]},
        {"requests": [document("/shop", 200, method="POST", is_write=True)]},
        {"requests": [call(method="POST", status=202, is_write=True)]},
        {"requests": [call(method="POST", status=500, is_write=True)]},
        {"errors": [thrown()]},
    ],
)
def test_no_experiment_is_proposed_where_its_control_would_not_hold(sent):
    assert proposed(run(sent)[1]) == []


def test_a_sign_up_and_a_form_that_sends_nothing_get_no_experiment():
    sign_up, in_memory = run()[1], run()[1]
    sign_up.steps.insert(1, field("Password", kind="password").step("fill", "Tq7!vexo"))
    in_memory.steps[-1].wrote = False

    assert proposed(sign_up) == proposed(in_memory) == []


@pytest.mark.parametrize(
    "evidence",
    [
        run(),
        run({"lines": ["Old", VALUE, f"Saved {VALUE}."], "notices": [f"Saved {VALUE}."]}),
        run(reloaded={"lines": ["Old", "Untitled"]}),
        run({"mentions": [], "controls": [item(f"{VALUE} Open", "div.card > a")]}),
        settings("Corner shop"),
        settings(""),
    ],
)
def test_a_value_that_was_shown_as_saved_and_is_gone_is_sighted(evidence):
    [seen] = judge(evidence, context())

    assert (seen.category, seen.severity, seen.facts) == ("wrong_behaviour", "major", {"text": TYPED})
    assert seen.expected.startswith('"Amber <unique word>" is still there') and seen.actual
    assert WORD not in seen.model_dump_json()


def test_the_value_of_an_earlier_run_does_not_stand_in():
    older = {"lines": ["Old", "Amber zqolder"]}
    evidence = run({"lines": ["Old", "Amber zqolder", VALUE]}, older)
    evidence[0].text = evidence[2].text

    assert len(list(judge(evidence, context()))) == 1


@pytest.mark.parametrize(
    "evidence", [run(reloaded={"lines": [VALUE]}), run(reloaded={"lines": [VALUE.upper()]}), settings(VALUE)]
)
def test_a_value_that_is_still_there_passes(evidence):
    assert list(judge(evidence, context())) == []


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        (run({"mentions": [item(VALUE, "main > p")]}), "did not show"),
        (run({"mentions": [item(VALUE, dialog="Mine")]}), "did not show"),
        (run({"lines": ["Old"], "mentions": []}, {"lines": [VALUE]}), "did not show"),
        (run({"requests": [call(method="POST", status=422, is_write=True)]}), "did not show"),
        (settings("", old="", heading="Notes"), "did not show"),
        (settings("", old="", button="Add"), "did not show"),
        (settings("", old="", name="Token"), "did not show"),
        (settings("Amber zqother"), "someone else"),
        (run({"heading": "Your plan"}), "another view"),
        (run({"lines": ["Old", VALUE, "Choose a plan"]}), "another view"),
        (run({"controls": [Control(selector="#mine", name="Mine", selected=True)]}), "another view"),
        (run(reloaded={"lines": []}), "another view"),
        (run(reloaded={"audit": Audit(spinners=[Spinner()])}), "did not load"),
        (run(reloaded={"requests": [call(status=None, pending=True)]}), "did not load"),
        (run(reloaded={"status": 500}), "did not load"),
        (run(reloaded={"controls": [Control(selector="a", name="Next")]}), "another page"),
        (run(reloaded={"controls": [Control(selector="a", name="2")]}), "another page"),
        (run(reloaded={"scrolls": True}), "another page"),
        (run(reloaded={"lines": ["Old", "Amber zq…"]}), "cut short"),
    ],
)
def test_evidence_with_an_innocent_reading_is_neither_a_bug_nor_a_pass(evidence, reason):
    with pytest.raises(Inconclusive, match=reason):
        list(judge(evidence, context()))
