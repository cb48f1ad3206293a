"""What else a form needs before its button works: fields that came late, and choices among plain controls.

A grid of time slots, a row of chips or a set of cards has no markup that calls it a field. It shows as
controls that are alike and stand before the button, and the button tells when enough has been chosen.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from appwalker.forms.choosing import button_of, fields_in, is_incidental, sends
from appwalker.forms.filler import Filler
from appwalker.forms.meanings import LISTS
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.danger import danger_in, is_harmless_choice
from appwalker.text.words import says

MAX_PICKS = 2
"""From one group. A second makes a range, or leaves a day that has no free slot."""

_Group = tuple[str, ...]
_TICKS: _Group = ("ticks",)


class FormCompletion:
    """Proposes one move at a time, since each may change what the page offers."""

    def __init__(self, filler: Filler, sender: Step, planned: Sequence[Step]) -> None:
        """`sender` presses the form's button, or Enter in one of its fields."""
        self._filler = filler
        self._sender = sender
        self._used: set[str | None] = set()
        self._labels: set[str | None] = set()
        self._picks = Counter[_Group]()
        self._popup = ""
        self._take(planned)

    def button_on(self, page: Observation) -> Control | None:
        """Its selector may have shifted, or its label may now name a price."""
        step = self._sender
        own = [one for one in page.controls if one.frames == step.frames and one.role == (step.role or "")]
        named = [one for one in own if one.name == (step.target_label or "")]
        placed = [one for one in own if one.selector == step.selector]
        return next((one for one in placed if one in named), None) or next(iter(named[-1:] + placed), None)

    def next_move(self, page: Observation, *, was_refused: bool = False) -> list[Step]:
        """Nothing once the form looks complete. One that `was_refused` gets a choice from every group."""
        if not (button := self.button_on(page)):
            return []
        if page.dialog and page.dialog != button.dialog:
            return self._in_popup(page, button)
        self._popup = ""
        steps = self._unfilled(page, button.form)
        if not steps and (button.disabled or was_refused):
            steps = self._of_neighbours(page, button) or self._choice(page, button)
        return self._take(steps)

    def _take(self, steps: Sequence[Step]) -> list[Step]:
        self._used |= {step.selector for step in steps}
        self._labels |= {step.target_label for step in steps if step.is_input and step.target_label}
        return list(steps)

    def _unfilled(self, page: Observation, form_key: str) -> list[Step]:
        steps = self._filler.valid(page, form_key)
        return [
            one for one in steps if one.selector not in self._used and one.target_label not in self._labels
        ]

    def _of_neighbours(self, page: Observation, button: Control) -> list[Step]:
        """With no `<form>`, fields that lie far from their button are taken for forms of their own.

        So is a part that adds an entry, of which the whole may need one.
        """
        for form in page.forms:
            fields, own = fields_in(page, form.key), button_of(page, form.key)
            is_near = fields and all(_is_around(one, button) for one in fields)
            adds_part = own and says("adds_a_part", own.name) and bool(button.dialog or not form.method)
            is_part = is_near and (own is None or adds_part) and not is_incidental(form, page)
            if is_part and form.key != button.form and (steps := self._unfilled(page, form.key)):
                return [*steps, own.step("click")] if own else steps
        return []

    def _in_popup(self, page: Observation, button: Control) -> list[Step]:
        """A choice has opened a picker, which gets one choice of its own and is then closed."""
        was_open, self._popup = self._popup == page.dialog, page.dialog
        inside = [one for one in page.controls if one.dialog == page.dialog]
        largest = max(_groups(inside, button).values(), key=len, default=[])
        if not was_open and (member := self._member_of(largest)):
            return self._take([member.step("click")])
        return [Step(action_type="press", value="Escape")]

    def _choice(self, page: Observation, button: Control) -> list[Step]:
        before = page.controls[: page.controls.index(button)]
        around = [one for one in before if _is_around(one, button)]
        if not button.disabled and page.fields_of(button.form) and not button.dialog:
            around = [one for one in around if one.form == button.form]
        groups = _groups(around, button)
        ticks = [one for one in around if _is_free_tick(one) and one.form in (button.form, one.selector)]
        if ticks:
            groups[_TICKS] = ticks

        def rank(key: _Group) -> tuple[int, bool]:
            is_chosen = any(one.selected for one in groups[key])
            return self._picks[key] or is_chosen, len(groups[key]) == 1

        for key in sorted(groups, key=rank):
            is_wanted = key == _TICKS or says("adds_a_part", groups[key][0].name)
            is_due = rank(key)[0] < MAX_PICKS if button.disabled else rank(key) == (0, False) or is_wanted
            if is_due and self._picks[key] < MAX_PICKS and (member := self._member_of(groups[key])):
                self._picks[key] += 1 if button.disabled else MAX_PICKS
                return [member.step("check" if member.field else "click")]
        return []

    def _member_of(self, group: list[Control]) -> Control | None:
        """From the middle on: the first is often chosen already, or today, and the last is "Other"."""
        free = [one for one in group if not (one.disabled or one.selected or one.selector in self._used)]
        return free[len(free) // 2] if free else None


def empty_list_in(page: Observation, form_key: str, unset: Sequence[Step]) -> str:
    """The name of a list that has nothing to choose. `unset` are the steps that could not be done."""
    failed = {step.selector for step in unset if step.action_type == "select"}
    for control in page.fields_of(form_key):
        field = control.field
        if field and field.kind in LISTS:
            is_empty = field.kind == "select" and not any(one.value for one in field.options)
            if is_empty or control.selector in failed:
                return control.name or field.name or field.value or "a list"
    return ""


def _is_around(control: Control, button: Control) -> bool:
    place = (control.dialog, control.frames, control.region) == (button.dialog, button.frames, button.region)
    return place and not control.obscured


def _is_free_tick(control: Control) -> bool:
    is_tick = control.field is not None and control.field.kind == "checkbox" and not control.field.checked
    return is_tick and is_harmless_choice(control.name) and not says("picks_rows", control.name)


def _groups(controls: Sequence[Control], button: Control) -> dict[_Group, list[Control]]:
    """Siblings, or else the same part of each card. In the order of the page."""
    plain = [one for one in controls if one is not button and _may_choose(one)]
    siblings = Counter((one.pattern, one.parent, one.tag) for one in plain)
    groups: dict[_Group, list[Control]] = defaultdict(list)
    for one in plain:
        key = (one.pattern, one.parent, one.tag)
        groups[key if siblings[key] > 1 or not one.pattern else (one.pattern,)].append(one)
    return groups


def _may_choose(control: Control) -> bool:
    is_plain = not (control.field or control.href or control.in_nav or control.obscured)
    is_command = sends(control.name) or any(says(one, control.name) for one in ("dismiss", "clear", "edit"))
    is_sender = control.submits and not control.disabled and not control.pattern
    # The text of a card may start with any word.
    is_command = is_command and not (control.pattern and len(control.name.split()) > 3)
    return (
        is_plain and "click" in control.gestures and not (is_command or is_sender or danger_in(control.name))
    )
