"""What became of each control that was seen."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from appwalker.records.surface import Control
from appwalker.records.walk import ControlFate, Fate
from appwalker.web.descriptions import description_of
from appwalker_services.frontier.planning.nodes import Node

MAX_LISTED = 2000
_WEIGHT: dict[Fate, int] = {"leashed": 0, "unreachable": 1, "over_budget": 2, "sampled_out": 3, "tried": 4}
_PENDING = "the walk ended first"


@dataclass(slots=True)
class _Entry:
    label: str
    selector: str
    node: Node
    fate: Fate
    reason: str


class CoverageTracker:
    def __init__(self, *, keeps_left_out: bool = False) -> None:
        self.left_out: list[tuple[str, Control, Node]] = []
        """Links and plain buttons that were sampled out, which a model may ask for."""
        self._keeps_left_out = keeps_left_out
        self._entries: dict[str, _Entry] = {}

    def of(self, key: str) -> Fate | None:
        return self._entries[key].fate if key in self._entries else None

    def note(self, key: str, control: Control, node: Node, fate: Fate, reason: str) -> None:
        """What is known of the control stands, unless this is the first word of it."""
        if key not in self._entries:
            self._entries[key] = _Entry(_label(control), control.selector, node, fate, reason)
            is_plain = "click" in control.gestures and not (control.field or control.submits)
            is_wanted = self._keeps_left_out and len(self.left_out) < MAX_LISTED
            if is_wanted and is_plain and fate == "sampled_out":
                self.left_out.append((key, control, node))

    def plan(self, key: str, control: Control, node: Node) -> None:
        if self.of(key) != "tried":
            self._entries[key] = _Entry(_label(control), control.selector, node, "over_budget", _PENDING)

    def decide(self, key: str, fate: Fate, reason: str = "") -> None:
        """Of several actions on one control, one that was tried counts, unless another was leashed."""
        entry = self._entries.get(key)
        if entry and (entry.fate not in ("tried", "leashed") or fate == "leashed"):
            entry.fate, entry.reason = fate, reason

    def counts(self) -> dict[Fate, int]:
        counts = Counter(entry.fate for entry in self._entries.values())
        return {fate: counts[fate] for fate in reversed(_WEIGHT)}

    def untried(self, ids: Mapping[str, str], routes: Mapping[str, str]) -> list[ControlFate]:
        entries = [one for one in self._entries.values() if one.fate != "tried"]
        entries.sort(key=lambda one: _WEIGHT[one.fate])
        return [
            ControlFate(
                label=entry.label,
                selector=entry.selector,
                route_template=routes.get(entry.node.url, ""),
                state_id=ids.get(entry.node.state.id, "") if entry.node.state else "",
                fate=entry.fate,
                reason=entry.reason,
            )
            for entry in entries[:MAX_LISTED]
        ]


def _label(control: Control) -> str:
    return control.name or description_of(control)
