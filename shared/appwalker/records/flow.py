"""Something that a user of the app sets out to do, and how far the walk got with it."""

from typing import Literal

from appwalker.records.base import Record

FlowKind = Literal["create", "find", "open", "edit", "delete", "submit"]
FlowOutcome = Literal["done", "refused", "blocked", "leashed", "over_budget"]


class Flow(Record):
    kind: FlowKind
    name: str
    route_template: str
    outcome: FlowOutcome
    reason: str = ""
