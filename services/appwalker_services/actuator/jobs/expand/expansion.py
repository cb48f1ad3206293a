"""Tries the actions of one `Expand`, each from the state that it names."""

from urllib.parse import urldefrag

from appwalker.forms import Filler
from appwalker.forms.acceptance import refuses_account
from appwalker.forms.choosing import marks_of, same_form
from appwalker.records.exploration import Action, Trial
from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker.runtime.messages import Expand
from appwalker.text.words import says
from appwalker_services.actuator.jobs.expand.repeat import Repeat
from appwalker_services.actuator.jobs.expand.trials import Trials
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.idle_controls import may_be_idle, try_again
from appwalker_services.actuator.session.navigator import Lost, Navigator, has_navigated
from appwalker_services.actuator.session.outages import note_reached
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.submits import WatchedForm

MAX_CORRECTIONS = 3
MAX_DISTURBANCES = 4
_OUTCOME = {"wrote", "held", "opens_popup"}


class Expansion:
    def __init__(self, session: Session, message: Expand) -> None:
        self._session = session
        self._surface = session.surface
        self._message = message
        self._navigator = Navigator(session, message)
        self.trials = Trials(session.surface, message, self._navigator)
        self._repeat_after = Repeat(session, message, self._navigator, self.trials)
        self._form: WatchedForm | None = None
        """The one that the last attempt filled in or sent."""

    def run(self) -> None:
        work, under_way = self._surface.work, f"under way in {self._message.item_id}"
        culprit = work.board.get(under_way) if work.alone else None
        for action in self._message.actions:
            if action.key == culprit and self._message.path:
                self.trials.add_unreachable(action, "it took down the tester that tried it")
                continue
            if work.alone:
                work.board.set(under_way, action.key)
            try:
                self._try_until_undisturbed(action)
            except Lost as error:
                self._navigator.leave()
                self.trials.add_unreachable(action, str(error))

    def _try_until_undisturbed(self, action: Action) -> None:
        for attempt in range(MAX_DISTURBANCES + 1):
            self._session.tolerant = attempt == MAX_DISTURBANCES
            mark = self.trials.mark()
            try:
                self._try(action)
                return
            except Disturbed as disturbance:
                self.trials.take_back(mark)
                self._navigator.leave()
                if self._session.tolerant:
                    self.trials.add_unreachable(action, str(disturbance))

    def _try(self, action: Action) -> None:
        fills, done = action.fills, self._attempt(action, action.fills)
        while (
            done[-1].result == "unreachable"
            and not (self._navigator.is_fresh and done[-1].is_covered)
            and self._navigator.try_harder()
        ):
            done = self._attempt(action, fills)
        sent = self._submission(done[-1])
        for attempt in range(1, MAX_CORRECTIONS + 1):
            if not (sent and (corrected := self._correction(action, done, sent, attempt))):
                break
            self.trials.add_evidence(done, probing=True)
            self._navigator.leave()
            fills, done = corrected, self._attempt(action, corrected)
            sent = self._submission(done[-1])
        acted = done[-1]
        if action.step.action_type == "open_url" and action.step.value == self._surface.cache.job.app_url:
            check_opened(acted)
            note_reached(self._surface, acted)
        is_doubtful = may_be_idle(acted) and not (fills or action.probing)
        is_accepted = bool(fills and acted.page) and not (sent and sent.has_objections)
        trial = self.trials.add(action, done, accepted=is_accepted)
        # The reason quotes texts that are cut short.
        trial.submission = sent and sent.model_copy(update={"reason": ""})
        is_there = acted.result != "done" or self._session.check_login(acted)
        if acted.result == "done" or len(done) > 1:
            self._navigator.did(acted, stays=is_there and len(done) == 1 and _leaves_nothing(acted, trial))
        if is_there and is_doubtful:
            self._try_again(acted)
        elif acted.result == "done" and is_there and not _only_asked(done, trial):
            self._repeat_after.follow(action, done, trial)

    def _try_again(self, acted: Acted) -> None:
        evidence, steps = acted.evidence, len(self._surface.trail)
        evidence.second_try = second = try_again(self._session, acted, self.trials.has_room)
        if second.moved in ("choice", "fields"):
            # An exported test makes no second try, and must pass once the control is mended.
            evidence.steps = [*evidence.steps[:-1], *second.steps, evidence.steps[-1]]
        if len(self._surface.trail) > steps:
            self._navigator.leave()

    def _attempt(self, action: Action, fills: list[Step]) -> list[Acted]:
        """The last is the action itself, unless the leash stopped one of the fills."""
        self._form = None
        if stand_in := self._navigator.stand_in(action):
            acted = self._session.act(stand_in, Capture.TRIAL)
            if has_navigated(acted) or acted.step.wrote:
                acted.steps = [action.step.model_copy(update=acted.step.model_dump(include=_OUTCOME))]
                acted.step.page_url = acted.evidence.url_before = self._message.url
                return [acted]
            self._navigator.leave()
        self._navigator.reach(action)
        form = WatchedForm(self._surface, action.form) if action.form else None
        filled = run_steps(
            self._surface, fills, lambda _, step: self._session.act(step, Capture.NONE), skips_missing=True
        )
        done = [one for one in filled.acted if one.result == "done" or one is filled.acted[-1]]
        if done and (filled.obstacle or not self._surface.driver.is_fit):
            return done
        if form and done:
            chosen = (one for one in done if one.step.action_type != "fill")
            form.filled(has_changed=any("dom" in one.evidence.effects for one in chosen))
        self._form = form
        return [*(one for one in done if one.result == "done"), self._session.act(action.step, Capture.TRIAL)]

    def _submission(self, acted: Acted) -> Submission | None:
        if self._form is None:
            return None
        sent, control = self._form.judge(acted, acted.page), acted.evidence.control
        self._surface.additions.note_outcome(acted.step, sent.outcome)
        # A form has buttons that only add a row, or cancel.
        if acted.step.action_type == "press" or (control and control.submits) or acted.step.wrote:
            acted.evidence.submission = sent.outcome
        return sent

    def _correction(
        self, action: Action, done: list[Acted], sent: Submission, attempt: int
    ) -> list[Step] | None:
        form, may_correct = self._form, action.fills and not action.probing and sent.outcome != "held"
        if not (may_correct and self.trials.has_room(len(done))):
            return None
        if not (form and form.after and sent.has_objections):
            return None
        if refuses_account(form.untouched.page, sent.complaints):
            return None
        key = same_form(marks_of(form.untouched.page, action.form), form.after.page)
        page, tried = form.after.page if key else form.untouched.page, [one.step for one in done[:-1]]
        filler = Filler(self._surface.cache.job.config)
        return filler.correct(page, key or action.form, tried, attempt, sent.complaints)


def _only_asked(done: list[Acted], trial: Trial) -> bool:
    """A calculator or a search keeps nothing that another screen would show."""
    is_kept = trial.stored or any(one.step.wrote for one in done)
    return len(done) > 1 and not is_kept and says("asks", done[-1].step.target_label or "")


def _leaves_nothing(acted: Acted, trial: Trial) -> bool:
    evidence = acted.evidence
    went_away = urldefrag(evidence.url).url != urldefrag(evidence.url_before).url
    typed = "value" in evidence.effects and not went_away
    was_refused = any((one.status or 0) >= 400 and not one.ambient for one in evidence.requests)
    if was_refused and not evidence.new_document:  # what the next action shows would be put down to it
        return False
    return not (acted.stored or acted.step.wrote or typed or trial.failed or trial.dead_end or evidence.held)
