"""Joins the strategist, the scribe and the eyes to the frontier, and says which work may go out meanwhile."""

from collections.abc import Sequence

from appwalker.messages import Advised, Message
from appwalker.records.ai_state import AiState, Refused
from appwalker.records.exploration import Trial
from appwalker.records.job import WalkJob
from appwalker.records.walk import Walk
from appwalker_services.frontier.agenda import Slice
from appwalker_services.frontier.explorer import Arrival, Explorer
from appwalker_services.frontier.guide.briefing import action_of, page_of
from appwalker_services.frontier.guide.consults import Consults
from appwalker_services.frontier.guide.eyes import Eyes
from appwalker_services.frontier.guide.reserve import dips_into_reserve
from appwalker_services.frontier.guide.scribe import Scribe
from appwalker_services.frontier.guide.strategist import Strategist

_SLICES_PER_BROWSER = 3
"""While the model leads. What is out is past its reach."""


class Guide:
    def __init__(self, job: WalkJob, explorer: Explorer) -> None:
        self._config = config = job.config
        self._explorer = explorer
        self._state = AiState(mode="ai" if config.mode == "ai" else "hybrid", goal=config.goal)
        self._consults = Consults(config)
        self._strategist = Strategist(config, explorer, self._consults, self._state)
        self._scribe = Scribe(config, explorer, self._consults, self._state)
        self._eyes = Eyes(job, explorer, self._consults, self._state)

    def took(self, part: Slice, trials: Sequence[Trial], arrivals: Sequence[Arrival]) -> None:
        offers = {offer.action.key: offer for offer in part.offers}
        for trial in (one for one in trials if one.sequel is None):
            offer = offers[trial.key]
            self._scribe.tried(part.node, offer, trial)
            if offer.proposed and trial.reason and trial.result in ("leashed", "done"):
                refused = Refused(page=page_of(part.node), action=action_of(offer), reason=trial.reason)
                self._state.refused.append(refused)
        for arrival in arrivals:
            self._strategist.arrived(arrival)
            self._eyes.arrived(arrival)

    def take(self, message: Advised) -> None:
        self._consults.take(message)

    def release(self) -> tuple[list[tuple[int, Slice]], list[Message]]:
        """The slices for the browsers, and the messages for the model."""
        agenda, consults = self._explorer.agenda, self._consults
        is_over = agenda.actions_left is not None and agenda.actions_left <= 0 and not agenda.out
        if self._explorer.start and not is_over:
            self._scribe.consult()
            self._eyes.consult(is_idle=agenda.is_empty)
            self._strategist.consult()
        if self._strategist.leads and not (consults.is_gone or is_over) and self._explorer.start:
            parts = list(agenda.release(_SLICES_PER_BROWSER * self._config.workers, self._must_wait))
        else:
            parts = list(agenda.release())
        if agenda.is_empty:
            consults.withdraw(all_of_them=is_over)
        return parts, consults.to_send()

    def halt(self) -> list[Message]:
        self._consults.withdraw(all_of_them=True)
        return self._consults.to_send()

    def counters(self) -> dict[str, int]:
        return {"model_calls": self._consults.usage.calls, "model_gone": int(self._consults.is_gone)}

    def state(self) -> AiState:
        usage = self._consults.usage
        return self._state.model_copy(
            update={"usage": usage, "notes": [*usage.notes, *self._consults.notes.values()]}
        )

    def enter_in(self, walk: Walk) -> None:
        state = self.state()
        walk.ai_state = state.model_dump(mode="json")
        walk.coverage.notes[:0] = state.notes
        walk.coverage.held_back += self._eyes.held_back
        has_work = not self._explorer.agenda.is_empty or self._eyes.holds_work or self._consults.may_add_work
        if has_work and walk.end_reason == "exhausted":  # the time ran out while only the model was at work
            walk.end_reason = "max_actions" if self._explorer.agenda.actions_left == 0 else "time_limit"

    def _must_wait(self, part: Slice) -> bool:
        """The reserve goes one step at a time, each after the model has seen where the last one led."""
        out = self._explorer.agenda.out.values()
        if self._config.goal and dips_into_reserve(part, self._explorer, self._config):
            is_thinking = (
                self._strategist.is_thinking
                or self._eyes.is_reading_a_canvas
                or self._consults.count("values")
            )
            if is_thinking or any(one.leads or not part.leads for one in out):
                return True
        return not part.leads and self._strategist.has_first_say_on(part)
