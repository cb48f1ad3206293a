"""Which changes an app has promised to keep.

Much that a page shows was never meant to last: a result, a preview, a filter, a part of an unsent form.
"""

from appwalker.forms.meanings import TOGGLES
from appwalker.forms.purpose import is_among_settings
from appwalker.forms.wording import is_good_news, is_onward
from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of, arrived
from appwalker_services.diagnostics.reading.sent_form import SentForm

_SAVING = ("create", "save", "edit", "finish", "starts_form")


def says_it_saves(form: SentForm) -> bool:
    """Fields with no button at all are a live editor, or a list's box for a new entry."""
    name = form.button
    promises = not name or any(says(one, name) for one in _SAVING)
    return promises and not (form.is_search or form.is_login or is_onward(name) or form.submit.frames)


def is_draft(page: Observation, own: list[Step]) -> bool:
    """Whether another button than those of the `own` steps is yet to send what the page holds."""
    names = {step.target_label for step in own}
    pagers = {selector for one in page.collections for selector in one.pager}
    buttons = (one for one in page.controls if one.role == "button" and not (one.field or one.obscured))
    others = (one for one in buttons if one.name not in names and one.selector not in pagers)
    return any(
        is_onward(one.name) or says("save", one.name) or says("finish", one.name)
        for one in others
        if not (one.region == "navigation" or (one.pattern and one.namesakes) or says("search", one.name))
    )


def setting_steps(evidence: Evidence) -> list[Step]:
    """The action's steps. A choice in an open dropdown is one step with the click that opened it."""
    *path, step = evidence.steps or [action_of(evidence)]
    if path and step.action_type == "select" and step.widget == "listbox" and path[-1].widget == "dropdown":
        opener = path.pop()
        step = opener.model_copy(update={"action_type": "select", "value": step.value, "wrote": step.wrote})
    return [*path, step]


def set_at_once(evidence: Evidence) -> Control | None:
    """The switch, slider or list that the action has set, where that changes a record or a setting."""
    page, step = evidence.page, setting_steps(evidence)[-1]
    control = next((one for one in page.controls if one.selector == step.selector), None) if page else None
    if not (page and control and control.field) or arrived(evidence) or evidence.held or evidence.errors:
        return None
    if step.key == "Tab":  # it only leaves the control
        return None
    is_slider = control.field.kind == "range"
    if not (is_slider or control.field.kind in ("checkbox", "select", "combobox")):
        return None
    tools = {selector for one in page.collections for selector in (*one.filters, *one.sorts, *one.pager)}
    is_tool = control.selector in tools or any(says(one, control.name) for one in ("search", "view_setting"))
    if is_tool or control.region or control.frames or page.dialog:
        return None
    if step.wrote or any(map(is_good_news, evidence.appeared)):
        is_sent_later = any(one.submits and one.form == control.form for one in page.controls if one.form)
        return None if is_sent_later and is_draft(page, []) else control
    # A box that is ticked may only pick its row, and a list may only prepare an order.
    is_state = is_slider or control.role == "switch"
    is_state = is_state or (control.field.kind not in TOGGLES and says("record_state", control.name))
    is_placed = _is_on_record(control, page) or is_among_settings(page)
    return control if is_state and is_placed and not is_draft(page, evidence.steps) else None


def _is_on_record(control: Control, page: Observation) -> bool:
    around = f"{control.caption} {control.row_text}"
    rows = (row for one in page.collections for row in one.rows)
    return bool(control.pattern) and any(row.title and row.title in around for row in rows)
