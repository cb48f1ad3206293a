"""Reads the rules of forms from their source, joins them with a live page, and keeps or breaks them."""

from appwalker.walkthrough.source.joining import join
from appwalker.walkthrough.source.live_fields import answers_in, steps_for
from appwalker.walkthrough.source.reading import read_source
from appwalker.walkthrough.source.solving import breaches, broken_rules, valid_answers
from appwalker.walkthrough.source.wording import describe

__all__ = [
    "answers_in",
    "breaches",
    "broken_rules",
    "describe",
    "join",
    "read_source",
    "steps_for",
    "valid_answers",
]
