"""Which control leads into a form, and which button carries a form on to its end."""

from appwalker.forms.choosing import button_of, is_incidental, is_login_page, next_form, sends, submit_step
from appwalker.forms.meanings import takes_password
from appwalker.forms.purpose import purpose_of
from appwalker.forms.wording import is_onward
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.words import says


def may_start_flow(control: Control) -> bool:
    """Whether its label promises a form, or the next page of one that is made of choices."""
    label = control.name or control.text
    is_plain = not (control.field or control.href) and control.role != "tab" and "click" in control.gestures
    promises = says("create", label) or says("edit", label) or says("starts_form", label) or sends(label)
    return is_plain and promises and not says("login", label) and control.region != "notice"


def next_sender(page: Observation, before: Observation, *, goes_on: bool) -> tuple[Step, str] | None:
    """The step that sends what a step has brought up, and its form's key.

    `goes_on`: that step sent an earlier page of the same form, so the same button may serve again.
    """
    if is_login_page(page):
        return None
    shown = page.model_copy(update={"controls": [one for one in page.controls if not one.obscured]})
    form = next_form(shown, before, {})
    if form and (is_incidental(form, page) or purpose_of(form, page, None) in ("search", "login")):
        form = None
    old = {(one.name, one.dialog) for one in before.controls if not one.obscured}
    buttons = [
        one
        for one in shown.controls
        if _may_send(one) and one.dialog == page.dialog and (goes_on or (one.name, one.dialog) not in old)
    ]
    onward = next((one for one in reversed(buttons) if is_onward(one.name)), None)
    if form:
        own = button_of(shown, form.key)
        if own is None or not sends(own.name) or (goes_on and not is_onward(own.name)):
            # Its own button may only add a part, and the one that ends it may stand far below.
            after = shown.controls[shown.controls.index(shown.fields_of(form.key)[0]) :]
            last = next((one for one in reversed(buttons) if one in after), None)
            own = onward if goes_on and onward else own if own and sends(own.name) else last or own
        step = own.step("click") if own else submit_step(shown, form.key)
        return (step, form.key) if step else None
    # With no field to show that a form has begun, a button that waits for a choice does.
    buttons = [one for one in buttons if goes_on or one.disabled]
    last = onward if onward in buttons else next(reversed(buttons), None)
    if last is None or any(map(takes_password, page.fields_of(last.form))):
        return None
    return last.step("click"), last.form


def _may_send(control: Control) -> bool:
    is_button = control.role == "button" and not (control.field or control.href or control.region)
    return is_button and sends(control.name) and not says("aside", control.name)
