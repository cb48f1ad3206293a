"""Carries out one action: fills its form in, presses its control, and corrects what the app objects to."""

from appwalker.forms import Filler
from appwalker.forms.acceptance import refuses_account
from appwalker.forms.choosing import marks_of, same_form
from appwalker.forms.completion import FormCompletion, empty_list_in
from appwalker.forms.effects import PageSnapshot
from appwalker.records.exploration import Action
from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker.records.surface import Observation
from appwalker.runtime.messages import Expand
from appwalker_services.actuator.jobs.expand.action_try import ActionTry
from appwalker_services.actuator.jobs.expand.links_ahead import LinksAhead
from appwalker_services.actuator.jobs.expand.same_form import SameForm
from appwalker_services.actuator.jobs.expand.trials import Trials
from appwalker_services.actuator.jobs.expand.ways_back import WaysBack
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.navigator import Navigator, has_navigated
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.submits import WatchedForm
from appwalker_services.actuator.session.write_turns import turn_to_write

MAX_CORRECTIONS = 3
MAX_MOVES = 12
"""To complete one page of a form, beyond the fills that were planned."""
_OUTCOME = {"wrote", "held", "opens_popup"}


class Sending:
    def __init__(self, session: Session, message: Expand, navigator: Navigator, trials: Trials) -> None:
        self._session = session
        self._surface = session.surface
        self._message = message
        self._navigator = navigator
        self._trials = trials
        self._ways_back = WaysBack(session, message, navigator, trials)
        self._same_form = SameForm(session, message, navigator, trials)
        self.links = LinksAhead(session, message, navigator)
        self.filler = Filler(session.surface.cache.job.config)

    def from_state(self, action: Action) -> ActionTry:
        attempt = (in_place := self._in_place(action)) or self._corrected(action)
        self._same_form.take(action, attempt, is_in_place=bool(in_place))
        return attempt

    def _in_place(self, action: Action) -> ActionTry | None:
        """Trouble may come from what earlier values have left, so it counts only from the state itself."""
        if (kept := self._same_form.bring_up(action)) is None:
            return None
        fills = [one for one in action.fills if one not in kept]
        attempt = self._fill_and_send(action, fills, kept, kept, untouched=self._same_form.untouched)
        is_doubtful = any(one.evidence.errors or one.evidence.held for one in attempt.done)
        is_doubtful = is_doubtful or attempt.acted.result != "done" or not self._surface.driver.is_fit
        return None if is_doubtful and not any(one.step.wrote for one in attempt.done) else attempt

    def _corrected(self, action: Action) -> ActionTry:
        """Each correction starts from the state again, so that its steps hold no failed try."""
        attempt = self._from_state(action, action.fills)
        while self._may_be_misplaced(action, attempt.acted) and self._navigator.try_harder():
            attempt = self._from_state(action, action.fills)
        for number in range(1, MAX_CORRECTIONS + 1):
            if (mend := self._mend(action, attempt, number)) is None:
                break
            self._trials.add_evidence(attempt.done, probing=True)
            self._navigator.leave()
            chosen = [step for step in attempt.filled if not step.is_input]
            attempt = self._from_state(action, [*mend, *chosen] if mend else attempt.filled, insists=not mend)
        return attempt

    def from_here(self, action: Action, after: list[Step]) -> ActionTry:
        """On the page that `after` has led to, which a reset would lose."""
        attempt = self._fill_and_send(action, action.fills, after)
        for number in range(1, MAX_CORRECTIONS + 1):
            if (mend := self._mend(action, attempt, number)) is None or not self._is_still_there(attempt):
                break
            self._trials.add_evidence(attempt.done, probing=True, after=attempt.after)
            steps = [step for one in attempt.done if one.result == "done" for step in one.steps]
            earlier, untouched = attempt.filled, attempt.form and attempt.form.untouched
            attempt = self._fill_and_send(action, mend, [*attempt.after, *steps], earlier, insists=not mend)
            if attempt.form and untouched:
                attempt.form.untouched = untouched
        return attempt

    def _may_be_misplaced(self, action: Action, acted: Acted) -> bool:
        control = acted.evidence.control
        is_settled = self._navigator.is_fresh and (
            acted.is_covered or (action.is_flow and control is not None and control.disabled)
        )
        return (acted.result == "unreachable" and not is_settled) or self._navigator.is_misled(acted)

    def _from_state(self, action: Action, fills: list[Step], *, insists: bool = False) -> ActionTry:
        if acted := self.links.follow(action):
            return ActionTry([acted])
        if stand_in := self._navigator.stand_in(action):
            acted = self._session.act(stand_in, Capture.TRIAL)
            if has_navigated(acted) or acted.step.wrote:
                acted.steps = [action.step.model_copy(update=acted.step.model_dump(include=_OUTCOME))]
                acted.step.page_url = acted.evidence.url_before = self._message.url
                return ActionTry([acted])
            self._navigator.leave()
        self._ways_back.try_for(action)
        self._navigator.reach(action)
        self.links.look(action)
        return self._fill_and_send(action, fills, [], insists=insists)

    def _fill_and_send(
        self,
        action: Action,
        fills: list[Step],
        after: list[Step],
        earlier: list[Step] | None = None,
        *,
        insists: bool = False,
        untouched: PageSnapshot | None = None,
    ) -> ActionTry:
        """`earlier` has gone into the form before. It `insists` on a choice from each group of controls."""
        form = WatchedForm(self._surface, action.form, untouched) if action.sends else None
        attempt, step, unset = ActionTry([], after), action.step, list[Step]()
        is_clear = self._fill(attempt, fills, unset)
        if is_clear and form and action.is_flow:
            completion = FormCompletion(self.filler, step, [*(earlier or ()), *fills])
            is_clear = self._complete(attempt, completion, unset, insists=insists)
            button = completion.button_on(page := self._surface.observed())
            step = button.step("click") if button and step.action_type == "click" else step
            attempt.empty_list = empty_list_in(page, button.form, unset) if button else ""
        steps = [*(earlier or ()), *(one.step for one in attempt.done if one.result == "done")]
        attempt.filled = list({(one.selector, one.action_type): one for one in steps}.values())
        if not is_clear:
            return attempt
        if form and attempt.done:
            chosen = (one for one in attempt.done if one.step.action_type != "fill")
            form.filled(has_changed=any("dom" in one.evidence.effects for one in chosen))
        with turn_to_write(self._surface, may_write=bool(form) and not step.wrote):
            attempt.done.append(self._session.act(step, Capture.TRIAL))
        if form:
            attempt.form, attempt.submission = form, self._judge(form, attempt.acted)
        return attempt

    def _fill(self, attempt: ActionTry, steps: list[Step], unset: list[Step]) -> bool:
        """False where the leash or the page's death has ended the attempt."""
        filled = run_steps(
            self._surface, steps, lambda _, step: self._session.act(step, Capture.NONE), skips_missing=True
        )
        attempt.done += (one for one in filled.acted if one.result == "done")
        unset += (one.step for one in filled.acted if one.result == "unreachable")
        is_over = bool(filled.acted) and bool(filled.obstacle or not self._surface.driver.is_fit)
        if is_over and filled.acted[-1].result != "done":
            attempt.done.append(filled.acted[-1])
        return not is_over

    def _complete(
        self, attempt: ActionTry, completion: FormCompletion, unset: list[Step], *, insists: bool
    ) -> bool:
        for _ in range(MAX_MOVES):
            steps = completion.next_move(self._surface.observed(), was_refused=insists)
            if not (steps and self._trials.has_room(len(steps))):
                break
            if not self._fill(attempt, steps, unset):
                if attempt.acted.result != "leashed" or steps[0].is_input:
                    return False
                attempt.done.pop()  # another choice may be allowed
        return True

    def _judge(self, form: WatchedForm, acted: Acted) -> Submission:
        sent, control = form.judge(acted, acted.page), acted.evidence.control
        self._surface.additions.note_outcome(acted.step, sent.outcome)
        # A form has buttons that only add a row, or cancel.
        if acted.step.action_type == "press" or (control and control.submits) or acted.step.wrote:
            acted.evidence.submission = sent.outcome
        return sent

    def _mend(self, action: Action, attempt: ActionTry, number: int) -> list[Step] | None:
        """Other values to try. With none, but not None, the form may lack a choice."""
        form, sent = attempt.form, attempt.submission
        if not (form and form.after and sent) or action.probing or sent.outcome == "held":
            return None
        if refuses_account(form.untouched.page, sent.complaints):
            return None
        mend: list[Step] | None = None
        fields = form.untouched.page.fields_of(action.form)
        is_about_value = any(self.filler.field_of(one, fields) for one in sent.complaints)
        if not is_about_value and self._may_lack_choice(action, attempt, form.after.page):
            mend = []
        elif (tried := [step for step in attempt.filled if step.is_input]) and sent.has_objections:
            key = same_form(marks_of(form.untouched.page, action.form), form.after.page)
            page = form.after.page if key else form.untouched.page
            mend = self.filler.correct(page, key or action.form, tried, number, sent.complaints)
        if mend is None and is_about_value and self._may_lack_choice(action, attempt, form.after.page):
            mend = []
        return mend if mend is not None and self._trials.has_room(len(attempt.done)) else None

    def _may_lack_choice(self, action: Action, attempt: ActionTry, page: Observation) -> bool:
        """Only before any choice was made, and where the page itself turned the form down."""
        acted, outcome = attempt.acted, attempt.submission and attempt.submission.outcome
        is_form = action.is_flow and action.step.action_type == "click" and bool(action.form or attempt.after)
        if not is_form or acted.result != "done" or acted.step.wrote or acted.evidence.errors:
            return False
        if outcome not in ("rejected", "ignored") or not all(step.is_input for step in attempt.filled):
            return False
        return bool(FormCompletion(self.filler, acted.step, attempt.filled).next_move(page, was_refused=True))

    def _is_still_there(self, attempt: ActionTry) -> bool:
        page = self._surface.page
        return bool(page and FormCompletion(self.filler, attempt.acted.step, []).button_on(page))
