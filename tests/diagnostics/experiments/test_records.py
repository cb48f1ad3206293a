"""The experiments that follow a record from its form to its deletion, over evidence that is written down."""

import pytest

from appwalker.checks import Inconclusive, Step
from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.surface import Control
from appwalker_services.diagnostics.experiments import (
    button_breaks_promise,
    delete_goes_wrong,
    edit_goes_wrong,
    record_not_listed,
    value_changed,
)
from tests.diagnostics.evidence import APP, PAGE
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
    sent,
    shown,
    view,
)

TITLE, SHELF, ADD = field(), field("Shelf"), button("Add note")
EDIT = Step(action_type="click", target_label="Edit", selector="#edit")
OTHERS = (("Old",), ("Older",))


def proposals(experiment, explored):
    return list(experiment.propose(explored, context()))


def messages(experiment, explored, index=0, **pages):
    run = carried_out(proposals(experiment, explored)[index], explored, **pages)
    return [one.message for one in experiment.judge(run, context())]


def edit_form(other, held):
    return {"controls": [TITLE, other], "values": {"#Title": VALUE, other.selector: held}}


def with_value(other, typed, *, wrote=False):
    views = {"form": view(EDIT, **edit_form(other, typed))}
    return sent([(TITLE, TYPED), (other, typed)], ADD, wrote=wrote, record_views=views)


@pytest.mark.parametrize(
    ("other", "usual", "tried"),
    [
        (field("Stock", kind="number"), "3", ["0"]),
        (field("Stock", kind="number", min="1"), "3", []),
        (field("Price", kind="number", min="0.01", step="0.01"), "12", ["12.5"]),
        (field("Balance", kind="number"), "3", ["0", "-3"]),
        (field("Year", kind="number"), "2030", []),
        (field("Day", kind="date"), "2030-01-09", ["2030-01-09"] * 2),
    ],
)
def test_a_field_is_tried_with_the_values_that_it_allows(other, usual, tried):
    runs = proposals(value_changed, with_value(other, usual))

    assert [step.value for one in runs for step in one.steps if step.selector == other.selector] == tried


def test_a_field_that_does_not_give_an_ordinary_value_back_is_not_tried():
    explored = with_value(field("Stock", kind="number"), "3")
    explored.record_views["form"].content.values["#Stock"] = ""

    assert proposals(value_changed, explored) == []


@pytest.mark.parametrize(
    ("other", "usual", "index", "wrong", "right"),
    [
        (field("Stock", kind="number"), "3", 0, "", "0.00"),
        (field("Stock", kind="number"), "3", 0, "1", "0"),
        (field("Price", kind="number", min="1", step="any"), "12", 0, "12", "12,50"),
        (field("Balance", kind="number"), "3", 1, "3", "−3"),
        (field("Day", kind="date"), "2030-01-09", 1, "2030-01-08", "2030-01-09"),
    ],
)
def test_a_value_may_come_back_formatted_but_not_changed(other, usual, index, wrong, right):
    explored = with_value(other, usual)

    found = [messages(value_changed, explored, index, form=edit_form(other, one)) for one in (wrong, right)]

    assert [len(one) for one in found] == [1, 0] and f'"{other.name}"' in found[0][0]


@pytest.mark.parametrize(
    ("title", "note", "kinds"),
    [
        ("ZOË ÑÚÑEZ", "A note\r\nA second line.", []),
        ("Zo? ???ez", "<p>A note</p><p>A second line.</p>", ["accents"]),
        ("Zoë Ñúñez", "A note A second line.", ["two lines"]),
    ],
)
def test_accents_and_line_breaks_come_back_from_a_server(title, note, kinds):
    box = field("Note", kind="textarea")
    form = edit_form(box, note)
    form["values"]["#Title"] = f"{title} {WORD}"

    found = messages(value_changed, with_value(box, "A note", wrote=True), form=form)

    assert len(found) == len(kinds) and all(kind in one for kind, one in zip(kinds, found, strict=True))


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("Jan 8, 2030", 1),
        ("08.01.2030", 1),
        ("1/10/30", 1),
        ("9th of January", 0),
        ("Jan 18", 0),
        ("Soon", 0),
    ],
)
def test_a_row_names_the_day_that_was_typed_in_any_zone(written, found):
    views = {"listed": view(**listing(VALUE, "Jan 9, 2030"))}
    explored = sent(
        [(TITLE, TYPED), (field("Day", kind="date"), "2030-01-09")], ADD, wrote=False, record_views=views
    )

    zones = [actions(one)[0] for one in proposals(value_changed, explored)]

    assert zones == [("time_zone", "America/Los_Angeles"), ("time_zone", "Asia/Tokyo")]
    assert len(messages(value_changed, explored, listed=listing(VALUE, written))) == found


def notes(count=2, name="Notes", **more):
    rows = [CollectionRow(title=f"Note {number}") for number in range(count)]
    return [Collection(kind="list", selector="ul", name=name, row_count=count, rows=rows, **more)]


def unlisted(before=(), **after):
    before = {"collections": notes()} | dict(before)
    return sent([(TITLE, TYPED)], ADD, before, **before | {"appeared": ["Note added"]} | after)


def test_a_confirmed_record_that_its_list_lacks_is_sighted():
    assert messages(record_not_listed, unlisted()) == [
        'New record not listed: what "Add note" adds is missing from "Notes"'
    ]
    assert messages(record_not_listed, unlisted(), sent=listing(VALUE)) == []


def test_a_list_on_another_screen_is_read_before_and_after():
    link = Control(selector="#all", name="My notes", href=f"{APP}/notes", region="navigation")
    explored = unlisted({"collections": [], "heading": "Write", "controls": [TITLE, ADD, link]})
    there = {"url": link.href, "collections": notes()}

    assert len(messages(record_not_listed, explored, before=there, last=there)) == 1


@pytest.mark.parametrize("name", ["Recent notes", "Authors"])
def test_a_list_of_another_kind_or_of_some_records_need_not_have_it(name):
    assert proposals(record_not_listed, unlisted({"collections": notes(name=name), "heading": "Home"})) == []


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        ({"collections": notes(3)}, "nothing showed|has changed"),
        ({"appeared": ["Note submitted for review"]}, "wait"),
        ({"collections": notes(pager=["#next"])}, "another page"),
        ({"controls": [Control(selector="#done", name="Done", selected=True)]}, "another filter"),
        ({"appeared": [], "alerts": ["The title is already taken"]}, "nothing showed"),
    ],
)
def test_a_missing_record_with_an_innocent_reading_is_not_sighted(after, reason):
    with pytest.raises(Inconclusive, match=reason):
        messages(record_not_listed, unlisted(**after))


@pytest.mark.parametrize(("was", "now", "found"), [(2, 2, 1), (2, 3, 0), (40, 40, 0)])
def test_a_count_that_was_right_moves_with_a_new_row(was, now, found):
    before = {"collections": notes(count_text=f"{was} notes")}
    explored = unlisted(before, collections=notes(3, count_text=f"{now} notes"), **listing(VALUE))

    assert len(proposals(record_not_listed, explored)) == found
    assert not found or "Count does not move" in messages(record_not_listed, explored)[0]


def edited(held="Top", after=None):
    change, save = TITLE.step("fill", f"{TYPED} revised"), button("Save").step("click")
    views = {
        "listed": view(**listing(VALUE, "Top", others=OTHERS)),
        "form": view(EDIT, **edit_form(SHELF, held)),
        "edited": view(EDIT, change, save, **after or listing(f"{VALUE} revised", "Top", others=OTHERS)),
    }
    return sent([(TITLE, TYPED), (SHELF, "Top")], ADD, record_views=views)


def both_rows():
    new, old = (listing(title, "Top", others=OTHERS) for title in (f"{VALUE} revised", VALUE))
    return {name: new[name] + old[name] for name in new}


@pytest.mark.parametrize(
    ("explored", "start"),
    [
        (edited(held=""), "Edit form opens without"),
        (edited(after=listing(VALUE, "Top", others=OTHERS)), "Edit does not show"),
        (edited(after=both_rows()), "Edit makes a second record"),
        (edited(after=listing(f"{VALUE} revised", "", others=OTHERS)), "Edit changes something else"),
        (edited(after=listing(f"{VALUE} revised", "Top")), "Edit changes another record"),
    ],
)
def test_an_edit_that_looked_wrong_is_done_again_and_sighted(explored, start):
    [message] = messages(edit_goes_wrong, explored)

    assert message.startswith(start)


@pytest.mark.parametrize(
    "explored",
    [
        edited(),
        edited(held="TOP"),
        edited(after=listing(f"{VALUE}…", "Top", others=OTHERS)),
        edited(after=listing(VALUE, "Top") | {"url": f"{APP}/history"}),
    ],
)
def test_an_edit_that_looked_right_costs_no_run(explored):
    assert proposals(edit_goes_wrong, explored) == []


def test_an_edit_that_the_app_refuses_need_not_show():
    stale = listing(VALUE, "Top", others=OTHERS)

    with pytest.raises(Inconclusive, match="did not take"):
        messages(edit_goes_wrong, edited(after=stale), edited=stale | {"alerts": ["The title is invalid"]})


def deleted(after, loaded=None, *, wrote=True):
    press = Step(action_type="click", target_label="Delete", selector="#delete", wrote=wrote, page_url=PAGE)
    views = {"to_delete": view(**listing(VALUE, others=OTHERS)), "deleted": view(press, **after)}
    views |= {"deleted_and_loaded": view(press, OPEN, **loaded)} if loaded else {}
    return sent([(TITLE, TYPED)], ADD, record_views=views)


@pytest.mark.parametrize(
    ("explored", "message"),
    [
        (deleted(listing(VALUE, others=OTHERS)), "Deleted record is still listed"),
        (deleted(listing(VALUE)), "Deleted record is still listed, and another is gone in its place"),
        (deleted(listing()), "Deleting a record takes another one with it"),
        (
            deleted(listing(others=OTHERS), listing(VALUE, others=OTHERS)),
            "Deleted record is still listed once the list is loaded again",
        ),
    ],
)
def test_a_deletion_that_looked_wrong_is_done_again_and_sighted(explored, message):
    assert messages(delete_goes_wrong, explored) == [message]


def test_the_test_of_a_deletion_reads_the_other_rows_for_itself_before_it():
    explored = deleted(listing(others=OTHERS), listing())
    run = carried_out(proposals(delete_goes_wrong, explored)[0], explored)

    (seen,) = delete_goes_wrong.judge(run, context())

    assert (seen.traits.export, seen.facts) == ("rows_stay", {"steps": "2"})


@pytest.mark.parametrize(
    "after",
    [listing(others=OTHERS), listing(VALUE, "Deleted", others=OTHERS), listing() | {"heading": "Bin"}],
)
def test_a_deletion_that_looked_right_costs_no_run(after):
    assert proposals(delete_goes_wrong, deleted(after)) == []


@pytest.mark.parametrize(("more", "wrote"), [({}, False), ({"alerts": ["It cannot be deleted"]}, True)])
def test_a_record_whose_deletion_was_not_taken_may_stay(more, wrote):
    with pytest.raises(Inconclusive):
        messages(delete_goes_wrong, deleted(listing(VALUE, others=OTHERS) | more, wrote=wrote))


def with_button(other):
    return sent([(TITLE, TYPED)], ADD, {"controls": [TITLE, ADD, other]}, **listing(VALUE))


ON_LIST = listing(VALUE) | {"requests": [WRITE]}


@pytest.mark.parametrize(
    ("other", "wrong", "right"),
    [
        (button("Save and continue editing"), ON_LIST, {"controls": [TITLE], "values": {"#Title": VALUE}}),
        (button("Save & add another"), ON_LIST, {"controls": [TITLE], "values": {"#Title": ""}}),
        (button("Cancel", submits=False), ON_LIST, listing()),
    ],
)
def test_a_forms_other_button_is_held_to_its_label(other, wrong, right):
    found = [messages(button_breaks_promise, with_button(other), sent=one) for one in (wrong, right)]

    assert [len(one) for one in found] == [1, 0] and found[0][0].startswith(f'"{other.name}"')


def test_a_cancel_that_keeps_a_draft_is_not_sighted():
    with pytest.raises(Inconclusive, match="draft"):
        messages(button_breaks_promise, with_button(button("Cancel")), sent=listing(VALUE, "Draft"))


@pytest.mark.parametrize(
    ("controls", "found"),
    [
        ([TITLE, SHELF, button("Save")], 1),
        ([TITLE, field("Shelf", "Top"), button("Save")], 0),
        ([TITLE, button("Save")], 0),
        ([TITLE, SHELF, button("Copy")], 0),
    ],
)
def test_copy_opens_a_form_that_is_filled_or_that_asks_where_to(controls, found):
    copy = Control(selector="#copy", name="Copy", record="Old")
    explored = shown(copy.step("click"), copy, controls, new_document=True)

    assert len(proposals(button_breaks_promise, explored)) == found
    assert not found or messages(
        button_breaks_promise, explored, copies_record={"controls": controls, "new_document": True}
    )
