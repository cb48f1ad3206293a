"""Joins the model's strategy, form values and vision to the frontier, and says which work may go out."""

from collections.abc import Sequence

from appwalker.records.ai_state import AiState, Refused
from appwalker.records.exploration import Trial
from appwalker.records.job import WalkJob
from appwalker.records.walk import Walk
from appwalker.runtime.messages import Advised, Message
from appwalker_services.frontier.model_guide.briefing import action_of, page_of
from appwalker_services.frontier.model_guide.form_values import FormValues
from appwalker_services.frontier.model_guide.pending_questions import PendingQuestions
from appwalker_services.frontier.model_guide.reserve import dips_into_reserve
from appwalker_services.frontier.model_guide.strategist import Strategist
from appwalker_services.frontier.model_guide.vision import Vision
from appwalker_services.frontier.planning.agenda import Slice
from appwalker_services.frontier.planning.explorer import Arrival, Explorer

_SLICES_PER_BROWSER = 3
"""While the model leads. What is out is past its reach."""


class Guide:
    def __init__(self, job: WalkJob, explorer: Explorer) -> None:
        self._config = config = job.config
        self._explorer = explorer
        self._state = AiState(mode="ai" if config.mode == "ai" else "hybrid", goal=config.goal)
        self._questions = PendingQuestions(config)
        self._strategist = Strategist(config, explorer, self._questions, self._state)
        self._form_values = FormValues(config, explorer, self._questions, self._state)
        self._vision = Vision(job, explorer, self._questions, self._state)

    def took(self, part: Slice, trials: Sequence[Trial], arrivals: Sequence[Arrival]) -> None:
        offers = {offer.action.key: offer for offer in part.offers}
        for trial in (one for one in trials if one.sequel is None):
            offer = offers[trial.key]
            self._form_values.tried(part.node, offer, trial)
            if offer.proposed and trial.reason and trial.result in ("leashed", "done"):
                refused = Refused(page=page_of(part.node), action=action_of(offer), reason=trial.reason)
                self._state.refused.append(refused)
        for arrival in arrivals:
            self._strategist.arrived(arrival)
            self._vision.arrived(arrival)

    def take(self, message: Advised) -> None:
        self._questions.take(message)

    def release(self) -> tuple[list[tuple[int, Slice]], list[Message]]:
        """The slices for the browsers, and the messages for the model."""
        agenda, questions = self._explorer.agenda, self._questions
        is_over = agenda.actions_left is not None and agenda.actions_left <= 0 and not agenda.out
        if self._explorer.start and not is_over:
            self._form_values.ask_next()
            self._vision.ask_next(is_idle=agenda.is_empty)
            self._strategist.ask_next()
        if self._strategist.leads and not (questions.is_gone or is_over) and self._explorer.start:
            parts = list(agenda.release(_SLICES_PER_BROWSER * self._config.workers, self._must_wait))
        else:
            parts = list(agenda.release())
        if agenda.is_empty:
            questions.withdraw(all_of_them=is_over)
        return parts, questions.to_send()

    def halt(self) -> list[Message]:
        self._questions.withdraw(all_of_them=True)
        return self._questions.to_send()

    def counters(self) -> dict[str, int]:
        return {"model_calls": self._questions.usage.calls, "model_gone": int(self._questions.is_gone)}

    def state(self) -> AiState:
        usage = self._questions.usage
        notes = [*usage.notes, *self._questions.notes.values()]
        return self._state.model_copy(update={"usage": usage, "notes": notes})

    def enter_in(self, walk: Walk) -> None:
        state = self.state()
        walk.ai_state = state.model_dump(mode="json")
        walk.coverage.notes[:0] = state.notes
        walk.coverage.held_back += self._vision.held_back
        agenda = self._explorer.agenda
        has_work = not agenda.is_empty or self._vision.holds_work or self._questions.may_add_work
        if has_work and walk.end_reason == "exhausted":  # the time ran out while only the model was at work
            walk.end_reason = "max_actions" if agenda.actions_left == 0 else "time_limit"

    def _must_wait(self, part: Slice) -> bool:
        """The reserve goes one step at a time, each after the model has seen where the last one led."""
        out = self._explorer.agenda.out.values()
        if self._config.goal and dips_into_reserve(part, self._explorer, self._config):
            is_asking = self._strategist.awaits_answer or self._questions.count("values")
            is_behind = any(one.leads or not part.leads for one in out)
            if is_asking or self._vision.is_reading_a_canvas or is_behind:
                return True
        return not part.leads and self._strategist.has_first_say_on(part)
