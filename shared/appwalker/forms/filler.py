"""Turns a form on a page into the steps that fill it in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from appwalker.forms.corrections import corrected, named_by
from appwalker.forms.edges import edge_sets
from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.forms.rules import TOKEN
from appwalker.forms.slots import TICK, PinnedValues, Slot, Values, slots_of
from appwalker.forms.valid import candidates, valid_values
from appwalker.records.config import WalkConfig
from appwalker.records.step import Step
from appwalker.records.submission import Complaint
from appwalker.records.surface import Control, FormField, Observation
from appwalker.text.masking import UNIQUE
from appwalker.text.phrases import plain

FILLING = frozenset({"fill", "select", "check", "uncheck", "upload"})


class Filler:
    """The same seed, day and form give the same steps. None of them submits."""

    def __init__(self, config: WalkConfig, today: date | None = None) -> None:
        self._seed = config.seed
        self._pins = PinnedValues(config.values)
        self._today = today or date.today()

    def valid(self, page: Observation, form_key: str) -> list[Step]:
        """Steps that give the form valid values, in page order."""
        slots = self._slots(page.fields_of(form_key), page)
        return _steps(slots, valid_values(slots))

    def edge_count(self, page: Observation, form_key: str, accepted: Sequence[Step] = ()) -> int:
        return len(edge_sets(_keeping(accepted, self._slots(page.fields_of(form_key), page))))

    def edge(self, page: Observation, form_key: str, index: int, accepted: Sequence[Step] = ()) -> list[Step]:
        """Like `valid`, with the values of one edge set. A form that has since shrunk repeats its sets.

        `accepted` are the steps that the page took in the end. What they corrected is kept in every set.
        """
        slots = _keeping(accepted, self._slots(page.fields_of(form_key), page))
        sets = edge_sets(slots) or [valid_values(slots)]
        return _steps(slots, sets[index % len(sets)])

    def correct(
        self,
        page_after: Observation,
        form_key: str,
        tried: list[Step],
        attempt: int,
        complaints: Sequence[Complaint] = (),
        is_new: Callable[[list[Step]], bool] = bool,
    ) -> list[Step] | None:
        """The whole list of steps to try next, or None if there is no complaint or nothing new to try.

        `complaints` add to those that the page shows. What it says at large may be mere advice, so at first
        that only mends a value that goes against it.
        """
        tried = [step for step in tried if step.action_type in FILLING]
        key = form_key if page_after.fields_of(form_key) else _form_around(tried, page_after)
        for strict in (False, True):
            page = self.with_complaints(page_after, key, complaints, strict=strict)
            if (steps := self._corrected(page, key, tried, attempt)) and is_new(steps):
                return steps
        return None

    def with_complaints(
        self, page: Observation, form_key: str, complaints: Sequence[Complaint], *, strict: bool = True
    ) -> Observation:
        """A copy that shows each at its field, or else among the alerts."""
        fields, alerts = page.fields_of(form_key), list(page.alerts)
        said: dict[str, list[str]] = {}
        for one in complaints:
            if (strict or one.origin != "page") and (control := self.field_of(one, fields)):
                said.setdefault(control.selector, []).append(one.message)
            elif one.text not in alerts:
                alerts.append(one.text)
        controls = [
            with_field(c, complaint=" ".join(said[c.selector])) if c.selector in said else c
            for c in page.controls
        ]
        return page.model_copy(update={"controls": controls, "alerts": alerts})

    def field_of(self, complaint: Complaint, controls: list[Control]) -> Control | None:
        """By its selector, by the server's name for it, or by the words of the message."""
        found, key = [c for c in controls if c.selector == complaint.field], _squeezed(complaint.field)
        if not found and complaint.origin != "field":
            names = ((c, name) for c in controls if c.field for name in (c.field.name, c.field.id, c.name))
            found = [c for c, name in names if key and key == _squeezed(name)]
            found = found or self.named_by(complaint.message, controls)
        return next(iter(found), None)

    def _corrected(self, page: Observation, key: str, tried: list[Step], attempt: int) -> list[Step] | None:
        slots = self._slots(page.fields_of(key), page)
        placed = [(_slot_of(step, slots), step) for step in tried]
        earlier = {slot.index: step for slot, step in placed if slot}
        before = {index: _value_of(step) for index, step in earlier.items()}
        values = corrected(slots, before, _own_alerts(page, slots), attempt)
        if values == before:
            return None
        # A field that was locked or hidden once it had a value still needs that value on a fresh page.
        steps = [step for slot, step in placed if slot is None]
        for index in sorted(values):
            step = _step(slots[index], values[index])
            kept = earlier.get(index, step)
            steps.append(kept.model_copy(update={"value": step.value}))
        return steps

    def named_by(self, message: str, controls: list[Control]) -> list[Control]:
        """The fields that a message speaks of."""
        return [slot.control for slot in named_by(message, self._slots(controls, None))]

    def value_for(self, control: Control, page: Observation | None = None) -> str:
        """Text for a field that stands alone. With its `page`, a search box gets a word from there."""
        field = (control.field or FormField(kind="text")).model_copy(update={"readonly": False})
        usable = control.model_copy(update={"field": field, "disabled": False, "visible": True})
        for slot in self._slots([usable], page):
            value = valid_values([slot]).get(0) if field.kind in LISTS else slot.pinned
            return (next(iter(candidates(slot))) if value is None else value).replace(TOKEN, UNIQUE)
        return ""

    def _slots(self, controls: list[Control], page: Observation | None) -> list[Slot]:
        return slots_of(controls, page, self._pins, self._seed, self._today)


def with_field(control: Control, **changes: str) -> Control:
    return control.model_copy(update={"field": control.field and control.field.model_copy(update=changes)})


def _steps(slots: list[Slot], values: Values) -> list[Step]:
    return [_step(slots[index], values[index]) for index in sorted(values)]


def _step(slot: Slot, value: str | None) -> Step:
    kind = slot.field.kind
    if kind in TOGGLES:
        return slot.control.step("check" if value == TICK else "uncheck")
    if kind in LISTS:
        return slot.control.step("select", value)
    return slot.control.step("upload" if kind == "file" else "fill", (value or "").replace(TOKEN, UNIQUE))


def _value_of(step: Step) -> str | None:
    if step.action_type in ("check", "uncheck"):
        return step.action_type
    return step.value and step.value.replace(UNIQUE, TOKEN)


def _slot_of(step: Step, slots: list[Slot]) -> Slot | None:
    """An error message may have moved the field, or become a part of its label."""
    selectors = {step.selector, *step.alternatives}
    matches = (
        [slot for slot in slots if slot.control.selector == step.selector],
        [slot for slot in slots if slot.control.name == step.target_label],
        [slot for slot in slots if selectors & {slot.control.selector, *slot.control.alternatives}],
    )
    return next((found[0] for found in matches if len(found) == 1), None)


def _keeping(accepted: Sequence[Step], slots: list[Slot]) -> list[Slot]:
    """The slots, with those pinned whose first value had to be corrected."""
    if not accepted:
        return slots
    valid, kept = valid_values(slots), list(slots)
    for step in accepted:
        slot = _slot_of(step, slots) if step.action_type in FILLING else None
        if slot and _value_of(step) != valid.get(slot.index):
            kept[slot.index] = replace(slot, pinned=_value_of(step))
    return kept


def _own_alerts(page: Observation, slots: list[Slot]) -> list[str]:
    """Without those that stand at a field of another form."""
    own = {slot.control.form for slot in slots}
    others = [control.field for control in page.controls if control.field and control.form not in own]
    return [alert for alert in page.alerts if not any(alert in f"{f.help} {f.complaint}" for f in others)]


def _form_around(tried: list[Step], page: Observation) -> str:
    """A form's key may change with the page."""
    selectors = {step.selector for step in tried}
    return next((control.form for control in page.controls if control.selector in selectors), "")


def _squeezed(name: str) -> str:
    return plain(name.rpartition(".")[2]).replace(" ", "")
