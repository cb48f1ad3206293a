"""Taking a sent form apart, and telling whether it made a record."""

import pytest

from appwalker.records.step import Step
from appwalker.web.own_rows import for_any_run
from appwalker_services.diagnostics.reading.sent_form import SentForm, made_record
from tests.diagnostics.evidence import PAGE, call, document
from tests.diagnostics.experiments.written_down import (
    OPEN,
    TYPED,
    VALUE,
    WRITE,
    button,
    field,
    listing,
    row,
    sent,
    shown,
)

TITLE, COUNT, SAVE = field(), field("Count", kind="number"), button("Save")


def form_after(*steps, typed_in=()):
    evidence = sent([(TITLE, ""), (COUNT, "")], SAVE, typed_in=typed_in)
    evidence.steps[1:1] = [step.model_copy(update={"page_url": PAGE}) for step in steps]
    return SentForm.of(evidence)


def labels(steps):
    return [step.target_label for step in steps]


def test_a_search_and_the_opener_stay_in_the_path_and_a_refused_try_is_left_out():
    search, opener = field("Search").step("fill", "a"), button("New note", form="").step("click")
    tries = [
        COUNT.step("fill", "300"),
        TITLE.step("fill", TYPED),
        SAVE.step("click"),
        COUNT.step("fill", "3"),
    ]

    form = form_after(search, opener, *tries)

    assert labels(form.path) == [None, "Search", "New note"]
    assert [(one.label, one.step.value) for one in form.entries] == [("Count", "3"), ("Title", TYPED)]


def test_the_earlier_pages_of_a_wizard_come_with_their_fields_and_can_be_changed():
    day = field("Day", kind="date")
    steps = [day.step("fill", "2030-01-09"), button("Next").step("click"), TITLE.step("fill", TYPED)]

    form = form_after(*steps, typed_in=[day])
    filling = form.filling({form.entries[0]: day.step("fill", "2020-01-09")})

    assert (form.path, labels(form.earlier), form.entries[0].is_earlier) == ([OPEN], ["Day", "Next"], True)
    assert [(step.value, step.unread) for step in filling] == [
        ("2020-01-09", True),
        (None, True),
        (TYPED, False),
    ]


KEPT = {"controls": [TITLE, SAVE], "values": {"#Title": VALUE}}


@pytest.mark.parametrize(
    ("after", "wrote", "made"),
    [
        (listing(VALUE), False, "row"),
        ({"requests": [WRITE]}, True, "write"),
        ({"effects": ["storage"]}, False, "storage"),
        ({"appeared": ["Note saved"]}, False, "confirmation"),
        ({}, False, None),
        (KEPT | {"requests": [WRITE]}, True, None),
        (KEPT | {"requests": [document("/shop", 200, method="POST", is_write=True)]}, True, None),
        (KEPT | {"effects": ["storage"]}, False, None),
        ({"requests": [WRITE], "alerts": ["The title is required"]}, True, None),
        (listing(VALUE) | {"requests": [call(method="POST", status=500, is_write=True)]}, True, None),
    ],
)
def test_a_record_counts_as_made_only_where_something_shows_it(after, wrote, made):
    fill, submit = TITLE.step("fill", TYPED), SAVE.step("click").model_copy(update={"wrote": wrote})

    before, evidence = shown(fill, TITLE, **KEPT), shown(submit, SAVE, steps=[OPEN, fill, submit], **after)

    assert made_record(before, evidence) == made


@pytest.mark.parametrize(
    ("path", "selector"),
    [
        ("ul > li:nth-of-type(3) > a:nth-of-type(2)", 'ul > li:has-text("{{unique}}") > a:nth-of-type(2)'),
        ("ul > li:nth-of-type(30) > a", "ul > li:nth-of-type(30) > a"),
    ],
)
def test_a_step_on_the_walks_record_names_neither_its_id_nor_its_word(path, selector):
    step = Step(action_type="click", target_label=VALUE, selector='a[href="/notes/7"]', alternatives=[path])

    step = for_any_run(step, [row(VALUE)])

    assert (step.selector, step.alternatives, step.target_label) == (selector, [], TYPED)
