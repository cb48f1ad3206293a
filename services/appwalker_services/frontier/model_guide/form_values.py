"""Has the model write the values of a form that rejects those of the rules."""

from collections import deque
from dataclasses import dataclass, field
from functools import partial

from appwalker.forms.rejected_form import RejectedForm
from appwalker.records.ai_state import AiState, WrittenValues
from appwalker.records.config import WalkConfig
from appwalker.records.exploration import Trial
from appwalker.records.guidance import Advice, ValuesQuestion
from appwalker.records.surface import Observation
from appwalker.web.login_pages import login_form
from appwalker_services.frontier.model_guide.briefing import page_of
from appwalker_services.frontier.model_guide.pending_questions import PendingQuestions
from appwalker_services.frontier.planning.explorer import Explorer
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority

MAX_ROUNDS = 3
_AT_ONCE = 1


@dataclass
class _Case:
    node: Node
    first: Offer
    """The rules' own try."""
    form: Observation
    rounds: list[WrittenValues] = field(default_factory=list)


class FormValues:
    def __init__(
        self, config: WalkConfig, explorer: Explorer, questions: PendingQuestions, state: AiState
    ) -> None:
        self._config = config
        self._explorer = explorer
        self._questions = questions
        self._state = state
        self._queue: deque[tuple[_Case, RejectedForm]] = deque()
        self._sent: dict[Offer, _Case] = {}

    def tried(self, node: Node, offer: Offer, trial: Trial) -> None:
        case = self._sent.pop(offer, None)
        if case:
            case.rounds[-1].accepted = trial.accepted
            if trial.accepted and not (trial.reason or trial.failed):
                self._vary(case, offer, trial)
        elif offer.form and offer.action.fills and not login_form(offer.form):
            case = _Case(node, offer, offer.form)
        sent = trial.submission
        if case and len(case.rounds) < MAX_ROUNDS and sent and sent.outcome == "rejected":
            pages, fills = (case.form, trial.page or case.form), trial.steps or offer.action.fills
            form = RejectedForm(offer.action.form, pages, fills, sent.complaints, self._config)
            if form.may_be_mended:
                self._queue.append((case, form))

    def ask_next(self) -> None:
        while self._queue and self._questions.count("values") < _AT_ONCE:
            case, form = self._queue.popleft()
            if self._questions.affords("values"):
                question = form.question(page_of(case.node), case.first.action.step.target_label or "", {})
                rejected = (pair for one in case.rounds for pair in one.values.items())
                question.rejected_before = [f"{name}: {value}" for name, value in rejected]
                self._questions.ask(question, partial(self._take, case, form, question), adds_work=True)

    def _take(self, case: _Case, form: RejectedForm, question: ValuesQuestion, advice: Advice) -> None:
        fills, values = form.refilled(advice.values.values) if advice.values else ([], {})
        if not values:
            return
        complaints = [*question.complaints, *(one.complaint for one in question.fields if one.complaint)]
        asked = question.model_dump(include={"page", "button"})
        written = WrittenValues(**asked, round=len(case.rounds) + 1, complaints=complaints, values=values)
        case.rounds.append(written)
        self._state.values.append(written)
        first = case.first.action
        action = first.model_copy(update={"key": f"{first.key}/written {written.round}", "fills": fills})
        offer = Offer(action, Priority.ADDED, [first.key, *case.first.covers], proposed=True)
        self._sent[offer] = case
        if case.first.proposed and self._config.mode == "ai":
            self._explorer.agenda.lead_with(case.node, offer, 0)
        else:
            self._explorer.agenda.add(case.node, [offer])

    def _vary(self, case: _Case, offer: Offer, trial: Trial) -> None:
        """The first edge values lay on top of values that the form rejects, so they got nowhere."""
        accepted = Offer(offer.action, offer.priority, form=case.form)
        self._explorer.agenda.add(case.node, self._explorer.planner.forms.variations(accepted, trial))
