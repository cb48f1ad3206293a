"""One try at an action, with the fills before it."""

from dataclasses import dataclass, field

from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker.text.masking import tokens_in
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.submits import WatchedForm


@dataclass
class ActionTry:
    done: list[Acted]
    """The last is the action itself, unless the leash stopped one of the fills."""
    after: list[Step] = field(default_factory=list)
    """The steps from the state up to `done`."""
    form: WatchedForm | None = None
    submission: Submission | None = None
    filled: list[Step] = field(default_factory=list)
    """What has gone into the form."""
    empty_list: str = ""
    known_look: str = ""
    """Set to its page's look where nothing is to be planned from it, as it only adds to an earlier try's."""

    @property
    def acted(self) -> Acted:
        return self.done[-1]

    @property
    def is_live(self) -> bool:
        form = self.form
        if not (form and form.after and self.acted.step.action_type == "press"):
            return False
        is_echoed = bool(tokens_in(form.after.text) - tokens_in(form.untouched.text))
        return is_echoed or any(one.stored or one.step.wrote for one in self.done)

    @property
    def is_accepted(self) -> bool:
        sent = self.submission
        is_filled = bool(self.filled) or bool(sent and sent.outcome == "accepted")
        return is_filled and self.acted.page is not None and not (sent and sent.has_objections)
