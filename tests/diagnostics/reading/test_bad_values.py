"""Which fields have which rule, and whether a value still breaks it."""

from datetime import datetime, time

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.step import Step
from appwalker.records.surface import Control, FormField
from appwalker_services.diagnostics.reading.bad_values import FormRules, clock_in, still_breaks

NOW = datetime(2031, 3, 12, 15, 30)


def field(name, kind="text", widget="", **details):
    return Control(selector=f"#{name}", name=name, widget=widget, field=FormField(kind=kind, **details))


def rules(*fields, about="", typed=None, clicked=(), **config):
    steps = [one.step("fill", (typed or {}).get(one.name, "5")) for one in fields]
    steps += [Step(action_type="click", target_label=label) for label in clicked]
    return FormRules(fields, steps, [about], WalkConfig(**config), NOW)


def told(values):
    return [(one.rule, *(step.value for step in one.fills)) for one in values]


@pytest.mark.parametrize(
    ("control", "bad"),
    [
        (field("Email", "email"), ("mail", "ann.{{unique}}.example.com")),
        (field("Website"), ("link", "no link {{unique}}")),
        (field("Phone"), ("phone", "abc 12")),
        (field("Date", placeholder="MM/DD/YYYY"), ("date", "13/45/2031")),
        (field("Price", "number"), ("negative", "-37")),
        (field("Guests", "number", min="1"), ("negative", "-37")),
    ],
)
def test_a_field_gets_the_value_that_breaks_its_format(control, bad):
    assert told(rules(control).of_formats(browser_checks=False)) == [bad]


@pytest.mark.parametrize(
    "control",
    [
        field("Email or username"),
        field("Phone extension"),
        field("Temperature", "number"),
        field("Price adjustment", "number"),
        field("Quantity", "number", help="-1 for no limit"),
        field("Price", "number", min="-50"),
        field("Date", "date"),
    ],
    ids=lambda control: control.name,
)
def test_a_field_that_may_take_anything_gets_none(control):
    assert told(rules(control).of_formats(browser_checks=False)) == []


def test_what_the_browser_stops_or_the_user_pinned_is_not_tried():
    guarded = rules(field("Email", "email"), field("Price", "number", min="0"))

    assert told(guarded.of_formats(browser_checks=True)) == []
    assert told(rules(field("Phone"), values={"Phone": "1"}).of_formats(browser_checks=False)) == []


def test_an_amount_in_a_ledger_may_be_negative():
    assert (
        told(rules(field("Amount", "number"), about="Add transaction").of_formats(browser_checks=False)) == []
    )


@pytest.mark.parametrize(
    ("first", "second", "kind", "values"),
    [
        ("Check-in", "Check-out", "date", ("{{today+30}}", "{{today+28}}")),
        ("Start date", "End date", "month", ("2031-05", "2031-04")),
        ("Start time", "End time", "time", ("15:00", "11:00")),
        ("Min price", "Max price", "number", ("10", "5")),
    ],
)
def test_a_range_is_reversed(first, second, kind, values):
    assert told(rules(field(first, kind), field(second, kind)).of_order()) == [("order", *values)]


def test_lists_of_times_swap_their_choices():
    lists = rules(field("From", "select"), field("To", "select"), typed={"From": "9 AM", "To": "1:30 PM"})

    assert told(lists.of_order()) == [("order", "1:30 PM", "9 AM")]


@pytest.mark.parametrize(
    ("first", "second", "kind", "about"),
    [
        ("Start time", "End time", "time", "Quiet hours"),
        ("Min order", "Max discount", "number", ""),
        ("Published", "Reviewed", "date", ""),
    ],
)
def test_fields_that_may_run_backwards_are_no_range(first, second, kind, about):
    assert told(rules(field(first, kind), field(second, kind), about=about).of_order()) == []


@pytest.mark.parametrize(
    ("label", "about", "broken"),
    [
        ("Due date", "", ["past"]),
        ("Date", "Book a room", ["past"]),
        ("Date of birth", "Book a room", ["future"]),
        ("Date", "New expense", ["future"]),
        ("Start date", "Work experience", ["future"]),
        ("Date", "Add book", []),
        ("Date", "Planned expense", []),
        ("Expected completion", "", []),
        ("Due date", "Import past invoices", []),
        ("Passport issued", "Book a trip", []),
    ],
)
def test_a_date_lies_ahead_or_behind_only_where_the_words_say_so(label, about, broken):
    assert [one.rule for one in rules(field(label, "date"), about=about).of_tense()] == broken


def test_a_booking_is_also_tried_at_an_earlier_hour_of_today():
    form = rules(
        field("Date", "date"), field("Start time", "time"), field("End time", "time"), about="Reserve"
    )

    assert told(form.of_tense()) == [("past", "{{today-14}}"), ("elapsed", "{{today}}", "00:15", "00:45")]


@pytest.mark.parametrize(("slot", "is_tried"), [("11:00 AM", True), ("4:00 PM", False)])
def test_a_slot_button_is_tried_today_once_its_time_has_passed(slot, is_tried):
    form = rules(field("Date", "date"), about="Reserve", clicked=[slot])

    assert (("elapsed", "{{today}}") in told(form.of_tense())) == is_tried


def test_spaces_go_where_a_value_is_needed():
    def blanked(*fields, names_record=False):
        return [one.label for one in rules(*fields).of_blanks(names_record=names_record)]

    assert blanked(field("Title"), field("Author name *")) == ["Author name *"]
    assert blanked(field("Title"), field("Notes", "textarea"), names_record=True) == ["Title"]
    assert blanked(field("Title"), field("Price", "number", required=True), names_record=True) == []
    assert blanked(field("Title (optional)"), names_record=True) == blanked(field("Title")) == []


@pytest.mark.parametrize(
    ("rule", "kind", "texts", "breaks"),
    [
        ("phone", "tel", ["12"], True),
        ("phone", "tel", [""], False),
        ("negative", "number", ["37"], False),
        ("order", "date", ["2031-04-02", "2031-04-01"], True),
        ("order", "date", ["2031-04-02", "2031-04-02"], False),
        ("order", "time", ["15:00", "11:00"], True),
        ("past", "date", ["2031-03-11"], True),
        ("past", "date", ["2031-03-12"], False),
        ("future", "month", ["2091-03"], True),
    ],
)
def test_a_value_that_the_page_has_corrected_breaks_nothing(rule, kind, texts, breaks):
    assert still_breaks(rule, [(field("Field", kind), text) for text in texts], NOW) == breaks


def test_times_of_day_are_read_from_labels():
    labels = ("9:30 AM - 10:00 AM", "12 am", "2pm", "14:05", "12 apples", "2031-03-12")

    assert list(map(clock_in, labels)) == [time(9, 30), time(0), time(14), time(14, 5), None, None]
