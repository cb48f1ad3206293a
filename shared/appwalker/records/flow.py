"""Something that a user of the app sets out to do, and how far the walk got with it."""

from typing import Literal

from appwalker.records.base import Record

FlowKind = Literal["create", "find", "open", "edit", "delete", "submit"]
FlowOutcome = Literal["done", "refused", "blocked", "leashed", "over_budget"]


class RecordUse(Record):
    """One thing that was done with the record that a flow had just made."""

    kind: FlowKind
    url: str
    outcome: FlowOutcome
    reason: str = ""


class Flow(Record):
    kind: FlowKind
    name: str
    route_template: str
    outcome: FlowOutcome
    reason: str = ""
