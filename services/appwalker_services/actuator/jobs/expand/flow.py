"""Goes on from an action, in the same visit, through the form that it opened and each of its pages."""

from appwalker.forms.leading import next_sender
from appwalker.records.exploration import Action, Sequel, Trial
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker_services.actuator.jobs.expand.action_try import ActionTry
from appwalker_services.actuator.jobs.expand.sending import Sending
from appwalker_services.actuator.jobs.expand.trials import Trials
from appwalker_services.actuator.session.session import Session

MAX_FORM_PAGES = 8


class FormPages:
    def __init__(self, session: Session, sending: Sending, trials: Trials) -> None:
        self._session = session
        self._sending = sending
        self._trials = trials

    def go_through(
        self, action: Action, attempt: ActionTry, trial: Trial, before: Observation
    ) -> tuple[Action, ActionTry, Trial]:
        """`before` is the page on which `action` was done. Returns the last that was tried."""
        seen: set[str] = set()
        for _ in range(MAX_FORM_PAGES):
            page, sent = self._session.surface.page, attempt.submission
            goes_on = bool(sent and sent.outcome == "advanced")
            # A button that has no form may as well have opened one.
            is_over = sent and not goes_on and (action.form or attempt.filled or sent.outcome == "accepted")
            if not (page and is_sound(trial)) or is_over or trial.look in seen:
                break
            if not (sender := next_sender(page, before, goes_on=goes_on)):
                break
            fills = self._sending.filler.valid(page, sender[1])
            if not (sent_on := self.send(action.key, sender, fills, trial.steps, probing=action.probing)):
                break
            seen.add(trial.look)
            (action, attempt, trial), before = sent_on, page
        return action, attempt, trial

    def send(
        self,
        key: str,
        sender: tuple[Step, str],
        fills: list[Step],
        after: list[Step],
        *,
        probing: bool = False,
    ) -> tuple[Action, ActionTry, Trial] | None:
        """A form on the present page. None where the walk's budget has no room for it."""
        if not self._trials.has_room(1 + len(fills)):
            return None
        action = Action(key=key, step=sender[0], form=sender[1], fills=fills, flow="send", probing=probing)
        attempt = self._sending.from_here(action, after)
        trial = add_trial(self._trials, action, attempt, "flow")
        if attempt.acted.result == "done" and not self._session.check_login(attempt.acted):
            trial.dead_end = True
        return action, attempt, trial


def add_trial(trials: Trials, action: Action, attempt: ActionTry, sequel: Sequel | None = None) -> Trial:
    sent = attempt.submission
    trial = trials.add(
        action,
        attempt.done,
        accepted=attempt.is_accepted,
        after=attempt.after,
        sequel=sequel,
        known_look=attempt.known_look,
    )
    # The reason quotes texts that are cut short.
    trial.submission = sent and sent.model_copy(update={"reason": ""})
    if action.sends:
        trial.sender = action.step.model_copy(update={"page_url": attempt.acted.step.page_url})
        trial.filled, trial.empty_list = attempt.filled, attempt.empty_list
        trial.is_live = attempt.is_live
    if attempt.form and attempt.acted.evidence.content:
        evidence = attempt.acted.evidence
        evidence.page_before, evidence.typed_in = (
            attempt.form.untouched.page,
            trials.fields_of(evidence.steps),
        )
    return trial


def is_sound(trial: Trial) -> bool:
    return trial.result == "done" and not (trial.failed or trial.dead_end or trial.reason)
