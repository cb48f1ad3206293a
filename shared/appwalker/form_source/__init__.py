"""Reads the rules of forms from their source, joins them with a live page, and keeps or breaks them."""

from appwalker.form_source.joining import join
from appwalker.form_source.live_fields import answers_in, steps_for
from appwalker.form_source.reading import read_source
from appwalker.form_source.solving import breaches, broken_rules, valid_answers
from appwalker.form_source.wording import describe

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
