"""Follows steps as they fill a form in, so that the one which sends it can be judged."""

from collections.abc import Callable

from appwalker.forms.choosing import sends
from appwalker.forms.effects import PageSnapshot
from appwalker.records.page_condition import Reading, Subject
from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker.records.surface import Control
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.submits import WatchedForm, read_form
from appwalker_services.actuator.session.surface import Surface

_IS_TAKEN = {"accepted": True, "advanced": True, "rejected": False, "ignored": False}


class FormWatch:
    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._untouched: PageSnapshot | None = None
        self.entered: list[Step] = []
        """What has gone into the present form."""
        self.key = ""
        self.sent: Submission | None = None
        """Of the last step, where that was judged."""
        self.form: WatchedForm | None = None

    def act(self, step: Step, do: Callable[[], Acted], *, judged: bool = False) -> Acted:
        """`do` carries the step out. With `judged`, the step is taken to send the form."""
        surface, self.sent = self._surface, None
        if step.is_input and self._untouched is None:
            self._untouched = PageSnapshot.of(read_form(surface.driver, surface.page))
        if judged:
            self.form = WatchedForm(surface, self.key or self._form_of(step), self._untouched)
            self.form.filled(has_changed=True)
        acted = do()
        control = acted.evidence.control
        if judged and self.form:
            self.sent = self.form.judge(acted, acted.page)
            surface.additions.note_outcome(acted.step, self.sent.outcome)
        if step.is_input and control and acted.result == "done":
            self.entered.append(acted.step)
            self.key = control.form or self.key
        elif judged or "navigation" in acted.evidence.effects or (control and _ends_form(control)):
            self._untouched, self.entered, self.key = None, [], ""
        return acted

    def _form_of(self, step: Step) -> str:
        target = self._surface.driver.locate(step) if step.selector else None
        return target.control.form if target else ""


def form_reading(subject: Subject, sent: Submission) -> Reading:
    """A form that breaks the page is not accepted, and it is no refusal either."""
    complaints = "".join(f' "{one.text}"' for one in sent.complaints[:3])
    is_taken = _IS_TAKEN.get(sent.outcome)
    if is_taken is None and sent.outcome != "broke":
        return Reading(holds=None, seen=f"Nothing shows whether the form was taken: {sent.reason}.")
    how = {True: "was accepted", False: "was refused", None: "failed"}[is_taken]
    return Reading(
        holds=is_taken == (subject == "accepted"), seen=f"The form {how}: {sent.reason}.{complaints}"
    )


def _ends_form(control: Control) -> bool:
    return control.submits or (not control.field and sends(control.name))
