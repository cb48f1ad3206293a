"""Measurements of a settled page, for the checks that look at it."""

from appwalker.records.base import Record


class Audit(Record):
    spinners: list[str] = []
