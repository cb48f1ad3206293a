"""Schemas that go out, and the many ways in which a record comes back."""

import json
from typing import Literal

import jsonschema
import pytest
from pydantic import Field

from appwalker.model.failures import Malformed
from appwalker.model.replies import Completion, completion_in, record_in
from appwalker.model.schema import is_strict, schema_of
from appwalker.records.base import Record


class Move(Record):
    verb: Literal["click", "fill"]
    title: str = Field(default="", max_length=12)
    weight: float | None


class Plan(Record):
    moves: list[Move] = Field(max_length=2)


GOOD = '{"moves": [{"verb": "click", "title": "a } b", "weight": null}]}'
PLAN = Plan(moves=[Move(verb="click", title="a } b", weight=None)])


def read(text):
    return record_in(Completion(text=text), Plan)


def test_a_schema_is_whole_in_itself_and_fits_strict_mode():
    schema = schema_of(Plan)
    move = schema["properties"]["moves"]["items"]

    jsonschema.validate(json.loads(GOOD), schema)
    assert is_strict(schema)
    assert (move["required"], move["additionalProperties"]) == (["verb", "title", "weight"], False)
    assert not any(word in json.dumps(schema) for word in ("$ref", "$defs", "default"))


def test_a_schema_with_a_dictionary_is_not_called_strict():
    class Values(Record):
        values: dict[str, str]

    assert not is_strict(schema_of(Values))


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Sure [1], here is {{the}} plan:\n{GOOD}\nAnything else?",
        f'<think>Perhaps {{"moves": []}}?</think>{GOOD}',
        f'Perhaps {{"moves": []}}?</think>\n{GOOD}',
        f"The schema is {json.dumps(schema_of(Plan))}, so: {GOOD}",
        json.dumps(json.loads(GOOD)["moves"]),
    ],
)
def test_the_record_is_found(text):
    assert read(text) == PLAN


def test_a_wordy_reply_is_trimmed_and_a_null_stands_for_the_default():
    moves = [{"verb": "fill", "title": title, "weight": None} for title in ("x" * 99, None, "third")]

    assert [move.title for move in read(json.dumps({"moves": moves})).moves] == ["x" * 12, ""]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no JSON object with moves"),
        ("I cannot help with that.", "no JSON object"),
        ('{"code": "alert(1)"}', "no JSON object"),
        (GOOD.replace("click", "evaluate"), "moves.0.verb"),
        (GOOD.replace("null", "NaN"), "no JSON object"),
        (GOOD[:-1], "no JSON object"),
        (f"<think>{GOOD}", "no JSON object"),
        pytest.param("[" * 100_000, "no JSON object", id="deep"),
        pytest.param("{ " * 100_000, "no JSON object", id="endless"),
    ],
)
def test_junk_gets_a_complaint(text, complaint):
    with pytest.raises(Malformed, match=complaint):
        read(text)


@pytest.mark.parametrize(
    "message",
    [
        {"content": [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": GOOD}]},
        {"content": None, "tool_calls": [{"function": {"name": "plan", "arguments": GOOD}}]},
        {"content": json.loads(GOOD)},
    ],
)
def test_a_reply_may_come_in_parts_or_as_a_tool_call(message):
    assert record_in(completion_in(json.dumps({"choices": [{"message": message}]})), Plan) == PLAN


@pytest.mark.parametrize("body", ["", "<html>", "[]", '{"choices": []}', '{"choices": [{"message": 3}]}'])
def test_other_bodies_are_no_completion(body):
    assert completion_in(body) is None
