"""Lets a model choose a mission's steps. It only proposes: the conditions say when it is finished."""

import base64
import contextlib

from appwalker.missions.briefing import briefing, instructions, offered
from appwalker.missions.choices import MissionChoice, Stage, Unfit, step_of
from appwalker.missions.log import Ended
from appwalker.missions.logins import logs_in
from appwalker.model import Model, ModelFailure, Prompt
from appwalker.records.mission import MissionCard, Turn
from appwalker.records.step import Step
from appwalker.text.formatting import counted, one_line
from appwalker.views.steps import in_words
from appwalker_services.actuator.drivers.chromium.cdp import CdpError
from appwalker_services.actuator.drivers.chromium.tab import Cancelled
from appwalker_services.actuator.jobs.mission.steps import MissionSteps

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

    def steer(self, mission_steps: MissionSteps) -> None:
        """Returns once the conditions hold, and raises `Ended` where they never do."""
        mission_log, budget = mission_steps.mission_log, self._card.budget.steps
        if not mission_log.lack:
            reason = "Its conditions hold before any step, so they cannot show that the goal was reached."
            raise Ended("held_at_start", reason)
        for left in range(budget, 0, -1):
            choice, stage = self._ask(mission_steps, left)
            mission_steps.check_time()
            self._act_on(choice, stage, mission_steps)
            if not mission_log.lack:
                return
            mission_steps.check_time()
        raise Ended("out_of_steps", f"Its budget of {counted(budget, 'step')} ran out.")

    def _act_on(self, choice: MissionChoice, stage: Stage, mission_steps: MissionSteps) -> None:
        mission_log, said = mission_steps.mission_log, one_line(choice.reason, 200)
        if choice.action == "give_up":
            raise Ended("gave_up", f'The model gave up: "{said}".' if said else "The model gave up.")
        if choice.action == "done":
            if any(turn.outcome == _NOT_YET for turn in mission_log.turns):
                raise Ended("unmet", f"The model said that it was done, and it was not. {mission_log.lack}")
            mission_log.turns.append(
                Turn(action="Say that the goal is reached", outcome=_NOT_YET, done=False)
            )
            return
        try:
            step = step_of(choice, stage)
        except Unfit as unfit:
            mission_log.note_choice(str(unfit), stage.page)
            mission_log.turns.append(
                Turn(action=f"Choose {choice.action}", outcome=f"refused: {unfit}", done=False)
            )
            return
        twin = f" (control {choice.control})" if step.namesakes else ""
        mission_log.note_choice(in_words([step])[0] + twin, stage.page)
        if (
            mission_steps.do(step)
            and step.action_type == "open_url"
            and mission_steps.page.url != stage.page.url
        ):
            mission_steps.do(Step(action_type="open_url", value=stage.page.url))  # back from a wrong guess

    def _ask(self, mission_steps: MissionSteps, left: int) -> tuple[MissionChoice, Stage]:
        card, mission_log, cache = self._card, mission_steps.mission_log, mission_steps.surface.cache
        page, text = mission_steps.page, cache.redactor.text(mission_log.text)
        controls, images = offered(card, page), self._screenshots(mission_steps)
        self._known += f" {text}"
        clean = cache.redactor.record  # before the briefing cuts texts short, and a secret with them
        data = clean(
            briefing(clean(page), [*map(clean, controls)], text, mission_log.turns, mission_log.entered, left)
        )
        failures = 0
        while True:
            images = images if self._model.sees else []
            told = instructions(card, pictured=bool(images))
            self.calls += 1
            try:
                # Past the cache, or a mission that went wrong once would go wrong for ever.
                choice = self._model.ask(
                    MissionChoice, Prompt("mission", told, data, images, images_optional=True), fresh=True
                )
            except ModelFailure as failure:
                if mission_steps.surface.work.cancelled.is_set():
                    raise Cancelled from None
                failures += 1
                if failures == MAX_FAILURES or not self._model.available:
                    raise Ended("model_failed", f"The model could not go on. {failure}") from None
            else:
                pictured = bool(images) and self._model.sees
                typed = {step.value for step in mission_log.path}
                return choice, Stage(cache.job, page, controls, self._known, pictured, logs_in(card), typed)

    def _screenshots(self, mission_steps: MissionSteps) -> list[bytes]:
        if self._model.sees and not mission_steps.mission_log.shows_password(mission_steps.page):
            with contextlib.suppress(CdpError):
                taken = mission_steps.surface.frames.send(
                    "Page.captureScreenshot", format="jpeg", quality=_JPEG_QUALITY
                )
                return [base64.b64decode(taken["data"])]
        return []
