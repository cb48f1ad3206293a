"""Tries the actions of one `Expand`, each from the state that it names."""

from urllib.parse import urldefrag

from appwalker.records.exploration import Action, Trial
from appwalker.records.surface import Observation
from appwalker.runtime.messages import Expand
from appwalker.text.masking import UNIQUE
from appwalker.text.words import says
from appwalker_services.actuator.jobs.expand.action_try import ActionTry
from appwalker_services.actuator.jobs.expand.flow import FormPages, add_trial, is_sound
from appwalker_services.actuator.jobs.expand.record_visit import RecordVisit
from appwalker_services.actuator.jobs.expand.repeat import Repeat
from appwalker_services.actuator.jobs.expand.sending import Sending
from appwalker_services.actuator.jobs.expand.trials import Trials, is_unknown_to_server
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.detours import replaceable
from appwalker_services.actuator.session.idle_controls import may_be_idle, try_again
from appwalker_services.actuator.session.navigator import Lost, Navigator
from appwalker_services.actuator.session.outages import note_reached
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.session import Session

MAX_DISTURBANCES = 4


class Expansion:
    def __init__(self, session: Session, message: Expand) -> None:
        self._session = session
        self._surface = session.surface
        self._message = message
        self._navigator = Navigator(session, message)
        self.trials = Trials(session.surface, message, self._navigator)
        self._repeat_after = Repeat(session, message, self._navigator, self.trials)
        self._sending = Sending(session, message, self._navigator, self.trials)
        self._pages = FormPages(session, self._sending, self.trials)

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
                self._sending.links.forget()
                self._navigator.leave()
                if self._session.tolerant:
                    self.trials.add_unreachable(action, str(disturbance))

    def _try(self, action: Action) -> None:
        attempt = self._sending.from_state(action)
        acted, done = attempt.acted, attempt.done
        if action.step.action_type == "open_url" and action.step.value == self._surface.cache.job.app_url:
            check_opened(acted)
            note_reached(self._surface, acted)
        if action.step.action_type == "reload" and is_unknown_to_server(acted):
            self._navigator.leave()
            return
        is_doubtful = may_be_idle(acted) and not (attempt.filled or action.fills or action.probing)
        trial = add_trial(self.trials, action, attempt)
        is_there = acted.result != "done" or self._session.check_login(acted)
        before = self._navigator.start or Observation(url="")
        self._sending.links.take(action, done, trial)
        if not is_there:
            self._sending.links.forget()
        if acted.result == "done" or len(done) > 1:
            typed = replaceable(action, before) if acted.result == "done" else []
            stays = is_there and _leaves_nothing(done, trial) and bool(typed or not _has_typed(done))
            self._navigator.did(acted, stays=stays, typed=typed)
        if is_there and is_doubtful:
            self._try_again(acted)
        elif acted.result == "done" and is_there:
            uses_record = action.uses_record
            if action.flow:
                action, attempt, trial = self._pages.go_through(action, attempt, trial, before)
            self._follow(action, attempt, trial, uses_record=uses_record)

    def _follow(self, action: Action, attempt: ActionTry, trial: Trial, *, uses_record: bool) -> None:
        if trial.sequel:
            self._navigator.leave()
        if trial.result != "done" or _only_asked(attempt.done, trial):
            return
        if not (uses_record and _has_made_record(trial)):
            self._repeat_after.follow(action, attempt.done, trial)
            return
        record, label = (
            RecordVisit(self._session, self._pages, self.trials, action, trial, attempt.acted.evidence),
            attempt.acted.step,
        )
        self._navigator.leave()
        record.begin(label.page_url or "")
        self._repeat_after.follow(action, attempt.done, trial, record.look_here)
        name = label.target_label or ""
        record.finish(is_listed=says("create", name) and not says("mail", name))

    def _try_again(self, acted: Acted) -> None:
        evidence, steps = acted.evidence, len(self._surface.trail)
        evidence.second_try = second = try_again(self._session, acted, self.trials.has_room)
        if second.moved in ("choice", "fields"):
            # An exported test makes no second try, and must pass once the control is mended.
            evidence.steps = [*evidence.steps[:-1], *second.steps, evidence.steps[-1]]
        if len(self._surface.trail) > steps:
            self._navigator.leave()


def _has_made_record(trial: Trial) -> bool:
    """One that can be told from others. A form that went without a word may have made it as well."""
    is_taken = trial.submission is not None and trial.submission.outcome in ("accepted", "unconfirmed")
    return is_taken and is_sound(trial) and any(UNIQUE in (step.value or "") for step in trial.steps)


def _only_asked(done: list[Acted], trial: Trial) -> bool:
    """A calculator or a search keeps nothing that another screen would show."""
    is_kept = trial.stored or any(one.step.wrote for one in done)
    label = done[-1].step.target_label or ""
    return len(done) > 1 and not is_kept and (says("asks", label) or says("search", label))


def _leaves_nothing(done: list[Acted], trial: Trial) -> bool:
    evidence = done[-1].evidence
    was_refused = any((one.status or 0) >= 400 and not one.ambient for one in evidence.requests)
    if was_refused and not evidence.new_document:  # what the next action shows would be put down to it
        return False
    has_changed = any(one.stored or one.step.wrote or one.evidence.held for one in done)
    return not (has_changed or trial.failed or trial.dead_end)


def _has_typed(done: list[Acted]) -> bool:
    evidence = done[-1].evidence
    went_away = urldefrag(evidence.url).url != urldefrag(evidence.url_before).url
    return len(done) > 1 or ("value" in evidence.effects and not went_away)
