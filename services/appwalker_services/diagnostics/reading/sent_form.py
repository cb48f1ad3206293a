"""A form that the walk has sent, taken apart so that an experiment can send it again with other values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from appwalker.forms.choosing import marks_of, same_form
from appwalker.forms.meanings import is_search_box, takes_password
from appwalker.forms.purpose import Purpose, purpose_of
from appwalker.forms.wording import is_onward
from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker.records.surface import Control, FormField, Observation
from appwalker.text.masking import UNIQUE, mask
from appwalker.text.words import says
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.reading.read_page import ReadPage

Made = Literal["row", "write", "storage", "confirmation"]
"""How it is known that a record was made, the surest first."""


@dataclass(frozen=True, eq=False)
class FormEntry:
    """A step that put a value into a field."""

    step: Step
    control: Control
    """As it was before the step."""
    field: FormField
    is_earlier: bool = False
    """It lies on an earlier page of a wizard."""

    @property
    def label(self) -> str:
        return self.control.name or self.field.placeholder or self.field.name


@dataclass(frozen=True, eq=False)
class SentForm:
    path: list[Step]
    """From a clean browser to the form's first page."""
    earlier: list[Step]
    """A wizard's pages before the last, with the steps that lead on."""
    inputs: list[Step]
    """What was done on the last page: fills, and clicks on choices. Tries that were refused are left out."""
    submit: Step
    entries: list[FormEntry]
    """Those of `earlier` and `inputs` whose field is known, in order."""
    before: Observation
    """The last page, before it was filled."""
    after: ReadPage
    key: str
    """The form's, in `before`."""

    @classmethod
    def of(cls, evidence: Evidence) -> "SentForm | None":
        """None unless exploration has sent a form here, and the app has not refused it."""
        before = evidence.page_before
        if not (before and evidence.page and evidence.content and len(evidence.steps) > 1):
            return None
        *steps, submit = evidence.steps
        start = first = _start_of_page(steps, submit, before)
        while first > 1 and _leads_on(steps[first - 1]):
            first = _start_of_page(steps[: first - 1], steps[first - 1], None)
        earlier, inputs = steps[first:start], _without_tries(steps[start:], submit)
        known = [*evidence.typed_in[::-1], *before.controls]
        entries = [
            FormEntry(step, control, control.field, is_earlier=index < len(earlier))
            for index, step in enumerate([*earlier, *inputs])
            if step.is_input and (control := _field_of(step, known)) and control.field
        ]
        keys = [evidence.control.form if evidence.control else ""]
        keys += [one.control.form for one in entries if not one.is_earlier]
        key = next((one for one in keys if before.fields_of(one)), keys[0])
        return cls(steps[:first], earlier, inputs, submit, entries, before, ReadPage(evidence), key)

    @property
    def subject(self) -> str:
        """Equal wherever the walk meets the form, and however it is sent."""
        fields = self.before.fields_of(self.key)
        in_frame = bool(fields) and all(one.region for one in fields)
        route = "" if in_frame else rough_route(self.submit.page_url or "")
        names = sorted({one.field.name or one.name for one in fields if one.field})
        return mask(f"{route} {'edit ' * self.is_edit}{', '.join(names[:6]) or self.button}")

    @property
    def button(self) -> str:
        """The name of what was pressed. Enter presses the form's first button, if that has one."""
        defaults = (one.name for one in self.before.controls if one.submits and one.form == self.key)
        is_key = self.submit.action_type == "press"
        return next(defaults, "") if is_key else self.submit.target_label or "unnamed"

    @property
    def purpose(self) -> Purpose:
        form = next((one for one in self.before.forms if one.key == self.key), None)
        return purpose_of(form, self.before, None) if form else "other"

    @property
    def is_search(self) -> bool:
        """It only asks or shows: a search, a filter, a calculator, a preview."""
        name = self.button or self.submit.target_label or ""
        only_seeks = bool(self.entries) and all(is_search_box(one.control) for one in self.entries)
        is_worded = any(says(one, name) for one in ("search", "asks", "preview"))
        return self.purpose == "search" or only_seeks or is_worded

    @property
    def is_login(self) -> bool:
        """It takes a password, as a sign-up does too."""
        is_typed = any(says("password", step.target_label or "") for step in (*self.earlier, *self.inputs))
        return is_typed or self.purpose == "login" or any(takes_password(one.control) for one in self.entries)

    @property
    def is_edit(self) -> bool:
        return self.purpose == "edit"

    @property
    def is_marked(self) -> bool:
        """Whether it was given the unique word, by which its record can be told from others."""
        return any(UNIQUE in (step.value or "") for step in (*self.earlier, *self.inputs))

    def filling(self, changes: Mapping[FormEntry, Step | None] | None = None) -> list[Step]:
        """All steps before the submit. `changes` replace an entry's step, or leave it out.

        Only the last is read, so that `judge` has the page on which the form is then sent.
        """
        swapped = {id(entry.step): step for entry, step in (changes or {}).items()}
        steps = [step for one in (*self.earlier, *self.inputs) if (step := swapped.get(id(one), one))]
        return [step.model_copy(update={"unread": step is not steps[-1]}) for step in steps]


def made_record(before: Evidence, sent: Evidence) -> Made | None:
    """`sent` is of a form's submit, and `before` of any step that was read on the way there."""
    old, new = ReadPage(before), ReadPage(sent)
    has_failed = any((one.status or 500) >= 400 for one in new.writes)
    if sent.errors or sent.held or has_failed or (new.step.wrote and not new.is_taken and _is_kept(old, new)):
        return None
    if len(new.own_rows) > len(old.own_rows):
        return "row"
    is_done_with = not _is_kept(old, new)
    if new.bad_news(old) and not (is_done_with and new.good_news(old)):
        return None
    if _has_grown(old.page, new.page):
        return "row"
    if is_done_with or new.good_news(old):
        if new.is_taken:
            return "write"
        if new.is_stored and not sent.new_document:
            return "storage"
    return "confirmation" if new.good_news(old) else None


def _is_kept(old: ReadPage, new: ReadPage) -> bool:
    """Whether the form still stands there with what was typed."""
    key = new.control.form if old.page.fields_of(new.control.form) else old.control.form
    if not (now := same_form(marks_of(old.page, key), new.page)):
        return False
    typed = {old.value_of(step) for step in new.evidence.steps if step.action_type == "fill"} - {""}
    held = {new.content.values.get(one.selector, "") for one in new.page.fields_of(now)}
    marked = {one for one in typed if old.content.unique in one}
    return not typed or not held.isdisjoint(marked or typed)


def _has_grown(old: Observation, new: Observation) -> bool:
    counts = {one.selector: one.row_count for one in old.collections}
    is_same_page = old.url == new.url
    return is_same_page and any(
        one.row_count > counts.get(one.selector, one.row_count) for one in new.collections
    )


def _start_of_page(steps: Sequence[Step], sender: Step, page: Observation | None) -> int:
    """Of the steps that fill the page which `sender` sends. The `page` tells a choice from an opener."""
    start = len(steps)
    for index in range(len(steps) - 1, 0, -1):
        step = steps[index]
        is_try = _is_same(step, sender) and not _leads_on(step)
        if step.navigates or step.page_url != sender.page_url or (step.wrote and not is_try):
            break
        if _leads_on(step):
            return index + 1
        if step.is_input:
            if _searches(step) and not _is_of_form(step, sender, page):
                break
            start = index
        elif not (is_try or _may_choose(step, page)):
            break
    return start


def _leads_on(step: Step) -> bool:
    return step.action_type == "click" and is_onward(step.target_label or "") and not step.wrote


def _may_choose(step: Step, page: Observation | None) -> bool:
    label = step.target_label or ""
    if step.action_type == "press":
        return step.key in ("Tab", "Escape")
    opens = any(says(one, label) for one in ("create", "edit", "starts_form")) and not says(
        "adds_a_part", label
    )
    is_behind = page and any(one.selector == step.selector and one.obscured for one in page.controls)
    return step.action_type == "click" and step.role not in ("link", "tab") and not (opens or is_behind)


def _searches(step: Step) -> bool:
    return step.role == "searchbox" or says("search", step.target_label or "")


def _is_of_form(step: Step, sender: Step, page: Observation | None) -> bool:
    forms = {one.selector: one.form for one in page.controls} if page else {}
    return bool(key := forms.get(step.selector or "")) and key == forms.get(sender.selector or "")


def _is_same(step: Step, other: Step) -> bool:
    return (step.action_type, step.selector) == (other.action_type, other.selector)


def _without_tries(steps: Sequence[Step], submit: Step) -> list[Step]:
    """A field that was corrected keeps its place, and gets its last value."""
    kept = (step for step in steps if not _is_same(step, submit))
    return list({step.selector if step.is_input else index: step for index, step in enumerate(kept)}.values())


def _field_of(step: Step, controls: Sequence[Control]) -> Control | None:
    placed = [
        one for one in controls if one.field and (one.selector, one.frames) == (step.selector, step.frames)
    ]
    return next((one for one in placed if one.name == (step.target_label or "")), None)
