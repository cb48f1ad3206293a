"""The experiment's two functions, over evidence that is written down."""

import pytest

from appwalker.checks import Inconclusive
from appwalker.records.audit import Audit, Spinner
from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.surface import Control, FormField
from appwalker_services.diagnostics.experiments.saved_value_lost import judge, propose
from tests.diagnostics.evidence import APP, PAGE, call, document, thrown
from tests.diagnostics.experiments.written_down import (
    OPEN,
    TYPED,
    VALUE,
    WORD,
    WRITE,
    actions,
    button,
    carried_out,
    context,
    field,
    listing,
    row,
    sent,
    shown,
)

MENU = [
    Control(selector=f"#to-{name}", name=name, href=url, region="navigation", in_nav=True)
    for name, url in (("Log out", f"{APP}/out"), ("Notes", PAGE), ("Help", f"{APP}/help"))
]


def added(after=(), *, name="Add", enter=False, wrote=True, more=()):
    box, send = field(), button(name)
    before = {"controls": [box, send, *more]}
    evidence = sent([(box, TYPED)], send, before, wrote=wrote, **listing(VALUE) | dict(after))
    if enter:
        press = box.step("press", "Enter").model_copy(update={"wrote": wrote, "page_url": PAGE})
        evidence.steps[-1], evidence.control = press, box
    return evidence


def run(after=(), reloaded=(), **form):
    """By default, a list that loses its new row."""
    [proposal] = propose(explored := added(**form), context())
    usual = {"controls": explored.page.controls, "lines": ["Old"]}
    now = usual | listing(VALUE) | {"requests": explored.requests} | dict(after)
    return carried_out(proposal, explored, sent=now, returned=now, reloaded=usual | dict(reloaded))


def saved(old="Corner shop", name="Motto", heading="Settings", label="Save", **more):
    page = {"heading": heading}
    return sent([(field(name, old), "")], button(label), page, **page, **more)


def settings(now, *, old="Corner shop", name="Motto"):
    box, page = field(name, old), {"heading": "Settings"}
    explored = sent([(box, "" if old else "Amber")], button("Save"), page, **page)
    [proposal] = propose(explored, context())
    page |= {"controls": explored.page.controls}
    typed = proposal.steps[0].value.replace("{{unique}}", WORD)
    after = page | {"lines": ["Saved"], "values": {box.selector: typed}, "requests": [WRITE]}
    reloaded = page | {"values": {box.selector: typed if now is None else now}}
    return carried_out(proposal, explored, filled=page, sent=after, reloaded=reloaded)


def proposed(evidence, **config):
    return [actions(one) for one in propose(evidence, context(**config))]


def test_a_form_whose_value_joined_a_list_is_sent_again_and_reloaded():
    [proposal] = propose(added(), context())

    assert proposal.path == [OPEN]
    assert actions(proposal) == [("fill", TYPED), ("click", None), ("reload", None)]


def test_a_form_has_one_subject_however_it_is_sent():
    subjects = {one.subject for enter in (False, True) for one in propose(added(enter=enter), context())}

    assert len(subjects) == 1


def test_the_filled_fields_of_a_settings_form_get_the_word_only_where_they_hold_plain_words():
    evidence = saved()
    evidence.page_before.controls += [
        field("Folder", "./data"),
        field("Mail", "a@b.test", "email"),
        field("Team", "Blue"),
        field("Shop", "Corner zqolder"),
    ]

    [steps] = proposed(evidence, values={"Team": "Blue"})

    assert [value for _, value in steps[:-2]] == ["Corner shop {{unique}}", "Corner {{unique}}"]
    assert proposed(evidence, fuzz="off") == []


@pytest.mark.parametrize("enter", [False, True])
@pytest.mark.parametrize("name", ["Search", "Calculate", "Preview", "Next", "Save and continue", "Go"])
def test_a_button_that_does_not_say_that_it_saves_gets_no_experiment(name, enter):
    assert proposed(added(name=name, enter=enter)) == []


@pytest.mark.parametrize(
    "evidence",
    [
        added(listing()),
        added(listing(f"Thank you, {VALUE}")),
        added({"notices": [VALUE]}),
        added({"requests": [document("/shop", 200, method="POST", is_write=True)]}),
        added({"requests": [call(method="POST", status=202, is_write=True)]}),
        added({"requests": [call(method="POST", status=500, is_write=True)]}),
        added({"errors": [thrown()]}),
        added({"new_document": True}),
        saved(old="", heading="Notes"),
        saved(old="", label="Add"),
    ],
)
def test_no_experiment_is_proposed_where_its_control_would_not_hold(evidence):
    assert proposed(evidence) == []


def test_a_sign_up_and_a_part_of_an_unsent_form_get_no_experiment():
    sign_up, part = added(), added(wrote=False, more=[button("Create meeting", form="")])
    password = field("Password", kind="password").step("fill", "Tq7!vexo")
    sign_up.steps.insert(1, password.model_copy(update={"page_url": PAGE}))

    assert proposed(sign_up) == proposed(part) == []


@pytest.mark.parametrize(
    "evidence",
    [
        run(),
        run({"lines": ["Old", VALUE, f"Saved {VALUE}."], "notices": [f"Saved {VALUE}."]}),
        run(reloaded={"lines": ["Old", "Untitled"]}),
        run(listing(VALUE, "Open")),
        run({"effects": ["storage"]}, wrote=False),
        settings("Corner shop"),
        settings(""),
    ],
)
def test_a_value_that_was_shown_as_saved_and_is_gone_is_sighted(evidence):
    [seen] = judge(evidence, context())

    assert (seen.category, seen.severity) == ("wrong_behaviour", "major")
    assert seen.facts == {"text": evidence[0].steps[-1].value}
    assert ' <unique word>" is still there after a reload' in seen.expected and seen.actual
    assert WORD not in seen.model_dump_json()


def test_the_value_of_an_earlier_run_does_not_stand_in():
    evidence = run({"lines": ["Old", "Amber zqolder", VALUE]}, {"lines": ["Old", "Amber zqolder"]})
    evidence[0].text = evidence[2].text

    assert len(list(judge(evidence, context()))) == 1


@pytest.mark.parametrize(
    "evidence", [run(reloaded={"lines": [VALUE]}), run(reloaded={"lines": [VALUE.upper()]}), settings(None)]
)
def test_a_value_that_is_still_there_passes(evidence):
    assert list(judge(evidence, context())) == []


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        (run({"own_rows": []}), "did not show"),
        (run({"own_rows": [row(VALUE, in_dialog=True)]}), "did not show"),
        (run(listing(), {"lines": [VALUE]}), "did not show"),
        (run({"requests": [call(method="POST", status=422, is_write=True)]}), "did not show"),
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


def test_forms_that_keep_nothing_have_one_minor_cause_between_them():
    seen = [one for name in ("Add", "Create") for one in judge(run(wrote=False, name=name), context())]

    assert [(one.severity, one.cause, one.per_route) for one in seen] == [("minor", seen[0].cause, False)] * 2


def test_a_form_that_sends_nothing_is_left_by_the_menu_before_the_reload():
    evidence = run(wrote=False, more=MENU)
    returned = shown(evidence[3].steps[-1], controls=evidence[1].page.controls, lines=["Old"])

    [seen] = judge([*evidence[:3], returned], context())

    assert [one.steps[-1].target_label for one in evidence] == ["Title", "Add", "Help", "Notes", None]
    assert list(judge(evidence[:4], context())) == []
    assert seen.severity == "major" and "after leaving the screen" in seen.message


def lamp(kind="range", role="slider", name="Brightness", caption="Desk lamp"):
    return Control(
        selector="#lamp",
        name=name,
        role=role,
        caption=caption,
        pattern="card",
        field=FormField(kind=kind, value="40"),
    )


def set_on_card(control, *more, key="End", **evidence):
    cards = Collection(kind="cards", selector="#cards", rows=[CollectionRow(title="Desk lamp")])
    page = {"controls": [control, *MENU, *more], "collections": [cards], "values": {"#lamp": "100"}}
    return shown(control.step("press", key), control, **page | evidence), page


@pytest.mark.parametrize(("now", "found"), [("40", 1), ("100", 0)])
def test_a_slider_on_a_record_keeps_its_value_when_the_screen_is_left(now, found):
    explored, page = set_on_card(lamp())
    [proposal] = propose(explored, context())

    seen = list(judge(carried_out(proposal, explored, returned=page | {"values": {"#lamp": now}}), context()))

    assert [(one.selector, one.facts) for one in seen] == [("#lamp", {"value": "100"})] * found


@pytest.mark.parametrize(
    "explored",
    [
        set_on_card(lamp(caption="Loan amount")),
        set_on_card(lamp(name="Zoom")),
        set_on_card(lamp("checkbox", "checkbox", "Desk lamp")),
        set_on_card(lamp("select", "combobox", "Size")),
        set_on_card(lamp(), button("Save")),
        set_on_card(lamp(), dialog="Adjust"),
        set_on_card(lamp(), key="Tab"),
    ],
)
def test_a_control_that_promises_to_keep_nothing_gets_no_experiment(explored):
    assert proposed(explored[0]) == []


def test_a_list_that_the_app_confirms_needs_no_record_around_it():
    explored, _ = set_on_card(lamp("select", "combobox", "", caption=""), appeared=["Status updated"])

    assert len(proposed(explored)) == 1


def test_a_choice_in_an_open_dropdown_is_made_again_from_the_shut_one():
    shut = lamp("select", "combobox", "", caption="").model_copy(update={"widget": "dropdown"})
    explored, _ = set_on_card(shut, appeared=["Status updated"])
    choice = Control(selector="#options", widget="listbox").step("select", "Sold")
    explored.steps = [OPEN, shut.step("click"), choice]

    [proposal] = propose(explored, context())

    first = proposal.steps[0]
    assert (proposal.path, first.action_type, first.selector, first.value) == (
        [OPEN],
        "select",
        "#lamp",
        "Sold",
    )
