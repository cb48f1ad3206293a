"""Expectations as callers write them."""

import pytest

from appwalker.missions.expectations import expectations_in
from appwalker.records.page_condition import PageCondition


def read(**fields):
    return expectations_in([{"that": "It works", **fields}])[0]


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({}, "expectations[0]: it needs `then`"),
        ({"that": None, "then": "accepted"}, "it needs `that`"),
        ({"when": [], "then": "accepted"}, "has no 'when'. Did you mean `then`? It takes"),
        ({"then": [{"present": "A"}, {"shiny": "B"}]}, "expectations[0].then[1].shiny: a condition has no"),
        ({"then": {"count": "Orders"}}, "takes either `is`"),
        ({"then": {"present": "A", "is": 3}}, "go with `value`, `count`"),
        ({"then": {"count": "rows", "is": "{{n}} + 1"}}, "no step before it remembers that"),
        ({"then": {"present": "{{password}}"}}, "cannot hold a part of the login"),
        ({"then": {"order": ["A"]}}, "two texts or more"),
        ({"start": "javascript:alert(1)", "then": {"present": "A"}}, "`start` needs"),
    ],
)
def test_a_malformed_one_says_where_and_what_is_taken(fields, problem):
    one = read(**fields)
    assert one.card is None and problem in one.problem


def test_the_rest_of_a_batch_is_read():
    deep = []
    for _ in range(200):
        deep = [deep]
    batch = expectations_in(
        [7, "that: [", {"that": "Deep", "then": deep}, "That: Fine\r\nthen: {present: A}"]
    )

    assert [bool(one.card) for one in batch] == [False, False, False, True]
    assert batch[1].problem.startswith("expectations[1], line ")


def test_the_page_is_reloaded_once_before_what_must_outlast_it():
    card = read(
        then=[{"present": "A"}, {"present": "A", "after_reload": True}, {"absent": "B", "after_reload": True}]
    ).card

    assert [one.action_type for one in card.steps] == ["assert_that", "reload", "assert_that"]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"accepted": False}, {"subject": "refused"}),
        ({"count": 3}, {"subject": "count", "compare": "3"}),
        ({"text": "Saved"}, {"subject": "present", "name": "Saved"}),
        (
            {"sorted_by": "Price", "direction": "desc"},
            {"subject": "order", "name": "Price", "descending": True},
        ),
    ],
)
def test_other_spellings_mean_the_same(given, meant):
    assert PageCondition.of(read(then=[given, {"present": "A"}]).card.steps[0]) == PageCondition(**meant)
