"""Lets a model choose a mission's steps. It only proposes: the conditions say when it is finished."""

import base64
import contextlib

from appwalker.missions.briefing import briefing, instructions, offered
from appwalker.missions.choices import Choice, Stage, Unfit, step_of
from appwalker.missions.journey import Ended
from appwalker.missions.logins import logs_in
from appwalker.model import Model, ModelFailure, Prompt
from appwalker.records.mission import MissionCard, Turn
from appwalker.records.step import Step
from appwalker.views.text import counted, one_line
from appwalker.wording import in_words
from appwalker_services.actuator.cdp import CdpError
from appwalker_services.actuator.pursuit_steps import Walker
from appwalker_services.actuator.tab import Cancelled

MAX_FAILURES = 3
"""Questions in a row that the model leaves unanswered."""
_JPEG_QUALITY = 65
_NOT_YET = "the harness checked, and the goal is not reached"


class Steering:
    def __init__(self, card: MissionCard, model: Model) -> None:
        self.calls = 0
        self._card = card
        self._model = model
        self._known = " ".join([card.goal, card.persona, *card.hints, *(one.value for one in card.success)])

    def steer(self, walker: Walker) -> None:
        """Returns once the conditions hold, and raises `Ended` where they never do."""
        journey, budget = walker.journey, self._card.budget.steps
        if not journey.lack:
            reason = "Its conditions hold before any step, so they cannot show that the goal was reached."
            raise Ended("held_at_start", reason)
        for left in range(budget, 0, -1):
            choice, stage = self._ask(walker, left)
            walker.check_time()
            self._act_on(choice, stage, walker)
            if not journey.lack:
                return
            walker.check_time()
        raise Ended("out_of_steps", f"Its budget of {counted(budget, 'step')} ran out.")

    def _act_on(self, choice: Choice, stage: Stage, walker: Walker) -> None:
        journey, said = walker.journey, one_line(choice.reason, 200)
        if choice.action == "give_up":
            raise Ended("gave_up", f'The model gave up: "{said}".' if said else "The model gave up.")
        if choice.action == "done":
            if any(turn.outcome == _NOT_YET for turn in journey.turns):
                raise Ended("unmet", f"The model said that it was done, and it was not. {journey.lack}")
            journey.turns.append(Turn(action="Say that the goal is reached", outcome=_NOT_YET, done=False))
            return
        try:
            step = step_of(choice, stage)
        except Unfit as unfit:
            journey.note_choice(str(unfit), stage.page)
            journey.turns.append(
                Turn(action=f"Choose {choice.action}", outcome=f"refused: {unfit}", done=False)
            )
            return
        twin = f" (control {choice.control})" if step.namesakes else ""
        journey.note_choice(in_words([step])[0] + twin, stage.page)
        if walker.do(step) and step.action_type == "open_url" and walker.page.url != stage.page.url:
            walker.do(Step(action_type="open_url", value=stage.page.url))  # back from a wrong guess

    def _ask(self, walker: Walker, left: int) -> tuple[Choice, Stage]:
        card, journey, stay = self._card, walker.journey, walker.surface.stay
        page, text = walker.page, stay.redactor.text(journey.text)
        controls, images = offered(card, page), self._screenshots(walker)
        self._known += f" {text}"
        clean = stay.redactor.record  # before the briefing cuts texts short, and a secret with them
        data = clean(
            briefing(clean(page), [*map(clean, controls)], text, journey.turns, journey.entered, left)
        )
        failures = 0
        while True:
            images = images if self._model.sees else []
            told = instructions(card, pictured=bool(images))
            self.calls += 1
            try:
                # Past the cache, or a mission that went wrong once would go wrong for ever.
                choice = self._model.ask(
                    Choice, Prompt("mission", told, data, images, images_optional=True), fresh=True
                )
            except ModelFailure as failure:
                if walker.surface.work.cancelled.is_set():
                    raise Cancelled from None
                failures += 1
                if failures == MAX_FAILURES or not self._model.available:
                    raise Ended("model_failed", f"The model could not go on. {failure}") from None
            else:
                pictured = bool(images) and self._model.sees
                typed = {step.value for step in journey.path}
                return choice, Stage(stay.job, page, controls, self._known, pictured, logs_in(card), typed)

    def _screenshots(self, walker: Walker) -> list[bytes]:
        if self._model.sees and not walker.journey.shows_password(walker.page):
            with contextlib.suppress(CdpError):
                taken = walker.surface.frames.send(
                    "Page.captureScreenshot", format="jpeg", quality=_JPEG_QUALITY
                )
                return [base64.b64decode(taken["data"])]
        return []
