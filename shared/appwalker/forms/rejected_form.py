"""A form that was turned down: what a model is asked about it, and the steps that its values become."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from appwalker.forms.choices import YES, options_of, tickable
from appwalker.forms.choosing import marks_of, same_form
from appwalker.forms.filler import FILLING, Filler
from appwalker.forms.meanings import LISTS, MASK, TOGGLES
from appwalker.forms.slots import PinnedValues, Slot, slots_of
from appwalker.records.config import WalkConfig
from appwalker.records.guidance import MAX_FIELDS, FieldBrief, Value, ValuesQuestion
from appwalker.records.step import Step
from appwalker.records.submission import Complaint
from appwalker.records.surface import Observation
from appwalker.text.danger import is_harmless_choice
from appwalker.text.formatting import one_line, printable
from appwalker.text.masking import UNIQUE
from appwalker.text.phrases import plain

_RULES = ("required", "pattern", "min", "max", "step", "min_length", "max_length", "placeholder", "help")
_MAX_OPTIONS = 30
_MAX_ALERTS = 5


class RejectedForm:
    def __init__(
        self,
        form_key: str,
        pages: tuple[Observation, Observation],
        fills: Sequence[Step],
        complaints: Sequence[Complaint],
        config: WalkConfig,
        with_passwords: bool = False,
    ) -> None:
        """`pages`: the form as a browser will find it again, and as it was once it had been sent."""
        before, after = pages
        slots = slots_of(before.fields_of(form_key), None, PinnedValues(config.values), config.seed, date.min)
        key = same_form(marks_of(before, form_key), after)
        after = Filler(config).with_complaints(after if key else before, key or form_key, complaints)
        self._alerts = [one_line(alert) for alert in after.alerts if alert not in before.alerts][:_MAX_ALERTS]
        self._fills = {step.selector: step for step in fills if step.action_type in FILLING}
        self._complaints = {slot.index: _complaint(slot, after) for slot in slots}
        writable = [one for one in slots if _is_writable(one) and (with_passwords or not _is_secret(one))]
        writable.sort(key=lambda slot: not self._complaints[slot.index])
        self._slots = dict(enumerate(sorted(writable[:MAX_FIELDS], key=lambda slot: slot.index), 1))

    @property
    def may_be_mended(self) -> bool:
        """Not where every complaint is about a password or a pinned value."""
        is_own = any(self._complaints[slot.index] for slot in self._slots.values())
        return bool(self._slots) and (is_own or bool(self._alerts) or not any(self._complaints.values()))

    def question(self, page: str, button: str, rules: Mapping[str, Sequence[str]]) -> ValuesQuestion:
        """`rules`: by selector, those that the page does not show."""
        fields = [
            self._brief(n, slot, rules.get(slot.control.selector, ())) for n, slot in self._slots.items()
        ]
        return ValuesQuestion(page=page, button=one_line(button, 80), complaints=self._alerts, fields=fields)

    def refilled(self, values: Sequence[Value]) -> tuple[list[Step], dict[str, str]]:
        """All the steps that fill the form, and what is new in them by label."""
        fills = dict(self._fills)
        written: dict[str, str] = {}
        for one in values:
            slot = self._slots.get(one.field)
            step = _step(slot, one.value) if slot else None
            if slot and step and _said(step) != _said(fills.get(step.selector)):
                fills[step.selector] = step
                written[_label(slot)] = _said(step) or ""
        return list(fills.values()), written

    def _brief(self, number: int, slot: Slot, more_rules: Sequence[str]) -> FieldBrief:
        rules = (f"{name}: {value}" for name in _RULES if (value := getattr(slot.field, name)))
        tried = _said(self._fills.get(slot.control.selector))
        return FieldBrief(
            number=number,
            label=_label(slot),
            kind=slot.field.kind,
            rules="; ".join(filter(None, [one_line("; ".join(rules)), *more_rules])) or None,
            options=[one_line(label, 80) for label in options_of(slot)[:_MAX_OPTIONS]] or None,
            tried=tried and (MASK if _is_secret(slot) else one_line(tried, 120)),
            complaint=one_line(self._complaints[slot.index]) or None,
        )


def _is_writable(slot: Slot) -> bool:
    if slot.field.kind in TOGGLES:
        return bool(tickable([slot]))
    is_users = slot.pinned is not None or slot.holds_document
    return not (is_users or slot.field.kind == "file" or slot.meaning == "trap")


def _is_secret(slot: Slot) -> bool:
    return "password" in (slot.field.kind, slot.meaning)


def _complaint(slot: Slot, page: Observation) -> str:
    """An error message may have moved the field."""
    for control in page.controls:
        if control.field and control.field.complaint:
            is_named_so = bool(slot.field.name) and control.field.name == slot.field.name
            if is_named_so or control.selector == slot.control.selector:
                return control.field.complaint
    return ""


def _step(slot: Slot, value: str) -> Step | None:
    if slot.field.kind in TOGGLES:
        is_ticked = value.strip().lower() in YES
        step = slot.control.step("check" if is_ticked else "uncheck")
        return step if is_ticked or slot.field.kind == "checkbox" else None
    if slot.field.kind in LISTS and slot.field.options:
        labels = [label for label in options_of(slot) if label == value or plain(label) == plain(value) != ""]
        return slot.control.step("select", _literal(labels[0])) if labels else None
    if slot.field.kind in LISTS:
        return slot.control.step("select", _literal(value)) if is_harmless_choice(value) else None
    text = value if slot.field.kind == "textarea" else " ".join(value.split())
    return slot.control.step("fill", _literal(text))


def _literal(text: str) -> str:
    """The actuator would turn `{{password}}` into the secret."""
    return UNIQUE.join(re.sub(r"\{(?=\{)", "{ ", part) for part in printable(text).split(UNIQUE))


def _said(step: Step | None) -> str | None:
    if step and step.action_type in ("check", "uncheck"):
        return str(step.action_type == "check").lower()
    return step.value if step else None


def _label(slot: Slot) -> str:
    return one_line(slot.control.name or slot.field.name or slot.field.placeholder or slot.field.kind, 80)
