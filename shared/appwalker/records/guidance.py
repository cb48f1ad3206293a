"""What the frontier asks a model, and what comes back."""

from appwalker.records.base import Record


class Question(Record):
    pass


class Advice(Record):
    pass
