"""Has the model read screenshots, for the controls that the DOM hides or leaves nameless."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial

from appwalker.leash import Leash, Ruling
from appwalker.model.vision import Located, locate, on_page
from appwalker.records.ai_state import AiState, Refused, SeenControl
from appwalker.records.exploration import Action
from appwalker.records.guidance import Advice, VisionQuestion
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.records.walk import HeldBack
from appwalker.text.formatting import counted
from appwalker.text.masking import digest, mask
from appwalker_services.frontier.graph.screens import LiveScreen
from appwalker_services.frontier.graph.states import MAX_PICTURES
from appwalker_services.frontier.model_guide.briefing import action_of, page_of
from appwalker_services.frontier.model_guide.merging import in_view, is_nameless, match_of
from appwalker_services.frontier.model_guide.pending_questions import PendingQuestions
from appwalker_services.frontier.planning.explorer import Arrival, Explorer
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority

_AT_ONCE = 2
_SAME_PLACE_PX = 64


class _Need(IntEnum):
    CANVAS = 0
    ICONS = 1
    PLAIN = 2


_GRACE_S = {_Need.CANVAS: 0, _Need.ICONS: 15, _Need.PLAIN: 3}
"""How long browsers with nothing else to do wait for an answer. For a canvas they wait until it comes."""
_PART_OF_SHARE = {_Need.CANVAS: 1, _Need.ICONS: 0.8, _Need.PLAIN: 0.5}


@dataclass(eq=False)
class _View:
    need: _Need
    node: Node
    page: Observation
    screenshot: str
    held: list[Offer] = field(default_factory=list)
    """The nameless buttons, which are not tried before the model has said what they are."""


class Vision:
    def __init__(self, job: WalkJob, explorer: Explorer, questions: PendingQuestions, state: AiState) -> None:
        self.held_back: list[HeldBack] = []
        self._config = job.config
        self._leash = Leash(job)
        self._explorer = explorer
        self._questions = questions
        self._state = state
        self._queue: list[_View] = []
        self._asked: list[_View] = []
        self._hits = Counter[str]()
        self._views = Counter[LiveScreen]()
        self._offered: set[str] = set()
        self._names_of_patterns: dict[str, str] = {}
        self._is_blind = False
        self._too_slow_for: set[_Need] = set()
        self._unread = 0

    @property
    def is_reading_a_canvas(self) -> bool:
        return any(view.need is _Need.CANVAS for view in self._asked)

    @property
    def holds_work(self) -> bool:
        return any(view.held for view in (*self._queue, *self._asked))

    def arrived(self, arrival: Arrival) -> None:
        node, page = arrival.node, arrival.page
        self._name_rows(node, page)
        if not (arrival.is_new_state and arrival.screenshot and node.state):
            return
        shown = list(filter(is_nameless, in_view(page, self._config.viewport)))
        patterns = {one.pattern for one in shown if one.pattern and not one.in_menu}
        nameless = {one.selector for one in (*shown, *(c for c in page.controls if c.pattern in patterns))}
        icons = {offer for offer in arrival.offers if offer.action.step.selector in nameless}
        need = _Need.CANVAS if page.canvases else _Need.ICONS if icons else _Need.PLAIN
        is_wanted = (need is not _Need.PLAIN or node.is_new_screen) and node.depth < self._config.max_depth
        if not is_wanted or self._views[node.state.screen] >= MAX_PICTURES:
            return
        self._views[node.state.screen] += 1
        view = _View(need, node, page, arrival.screenshot)
        if self._is_blind or self._questions.is_gone:
            self._pass_over(view)
            return
        if buttons := {offer for offer in icons if not offer.priority.explores}:
            view.held = [offer for _, offer in self._explorer.agenda.pull(lambda _, one: one in buttons)]
        self._queue.append(view)

    def ask_next(self, *, is_idle: bool) -> None:
        self._queue.sort(key=lambda view: view.need)
        while self._queue and len(self._asked) < _AT_ONCE:
            view = self._queue.pop(0)
            is_late = is_idle and view.need in self._too_slow_for
            if self._is_blind or is_late or not self._questions.affords("vision", _PART_OF_SHARE[view.need]):
                self._pass_over(view)
                continue
            self._asked.append(view)
            self._questions.ask(
                VisionQuestion(screenshot=view.screenshot),
                partial(self._take, view),
                grace_s=_GRACE_S[view.need],
                adds_work=view.need is _Need.CANVAS,
            )

    def _take(self, view: _View, advice: Advice) -> None:
        self._asked.remove(view)
        self._is_blind |= advice.lack == "blind"
        if advice.lack == "withdrawn":
            self._too_slow_for |= {need for need in _Need if need >= view.need}
        if advice.sight is None:
            self._pass_over(view)
            return
        self._explorer.agenda.add(view.node, view.held)
        controls = in_view(view.page, self._config.viewport)
        for seen in locate(advice.sight, self._config.viewport, controls, self._hits):
            control = match_of(seen, controls, view.page)
            if control is None:
                self._offer(view, seen)
            elif is_nameless(control):
                self._record(view, seen, control.selector)
                self._name(view.node, view.page, control, seen.label)
                if control.pattern and not control.in_menu:
                    self._names_of_patterns[control.pattern] = seen.label
        self._name_rows(view.node, view.page)

    def _pass_over(self, view: _View) -> None:
        self._explorer.agenda.add(view.node, view.held)
        if view.need is not _Need.PLAIN:
            self._unread += 1
            self._questions.notes["unread"] = (
                f"The model did not read {counted(self._unread, 'screen')} with a canvas or nameless "
                "controls, so only what the DOM lists was tried there."
            )

    def _offer(self, view: _View, seen: Located) -> None:
        node, point = view.node, on_page(seen.point, view.page)
        cell = (point.x // _SAME_PLACE_PX, point.y // _SAME_PLACE_PX)
        route = self._explorer.routes.path(node.url)
        key = "seen-" + digest(route, view.page.dialog, mask(seen.label).casefold(), cell)
        if key in self._offered:
            return
        self._offered.add(key)
        self._record(view, seen, None)
        self._explorer.coverage.plan(key, Control(selector="", name=seen.label), node)
        step = Step(action_type="click", target_label=seen.label, point=point)
        self._explorer.agenda.add(node, [Offer(Action(key=key, step=step), Priority.ADDED, proposed=True)])

    def _name_rows(self, node: Node, page: Observation) -> None:
        """What one row's icon is, every row's is."""
        for control in page.controls if self._names_of_patterns else ():
            if control.pattern in self._names_of_patterns and is_nameless(control):
                self._name(node, page, control, self._names_of_patterns[control.pattern])

    def _name(self, node: Node, page: Observation, control: Control, label: str) -> None:
        """The step keeps the DOM's own name, so a label can only tighten the leash."""
        agenda = self._explorer.agenda
        named = control.model_copy(update={"name": label})
        for offer in agenda.offers_on(node):
            step = offer.action.step
            if (step.selector, step.frames) == (control.selector, control.frames):
                offer.seen_as = label
                ruling = self._leash.control(step, named, page)
                if ruling.verdict not in ("allow", self._leash.control(step, control, page).verdict):
                    self._hold_back(node, offer, ruling)

    def _hold_back(self, node: Node, offer: Offer, ruling: Ruling) -> None:
        self._explorer.agenda.pull(lambda _, one: one is offer)
        reason = f'a model saw it as "{offer.seen_as}", and {ruling.reason}'
        for key in (offer.action.key, *offer.covers):
            self._explorer.coverage.decide(key, "leashed", reason)
        flag = ruling.flag or None
        held = HeldBack(kind="control", what=offer.seen_as, url=node.url, reason=reason, flag=flag)
        if held not in self.held_back:
            self.held_back.append(held)
            refused = Refused(page=page_of(node), action=action_of(offer), reason=ruling.reason)
            self._state.refused.append(refused)
        self._explorer.reconsider()

    def _record(self, view: _View, seen: Located, selector: str | None) -> None:
        page, point = page_of(view.node), on_page(seen.point, view.page)
        control = SeenControl(page=page, label=seen.label, kind=seen.kind, point=point, selector=selector)
        self._state.controls_seen.append(control)
