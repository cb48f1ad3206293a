"""Lets a model choose a mission's steps. It only proposes: the conditions say when it is finished."""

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
from appwalker_services.actuator.driver import Cancelled, Impossible
from appwalker_services.actuator.jobs.mission.steps import MissionActor

MAX_FAILURES = 3
"""Questions in a row that the model leaves unanswered."""
_NOT_YET = "the harness checked, and the goal is not reached"


class Steering:
    def __init__(self, card: MissionCard, model: Model) -> None:
        self.calls = 0
        self._card = card
        self._model = model
        self._known = " ".join([card.goal, card.persona, *card.hints, *(one.value for one in card.success)])

    def steer(self, actor: MissionActor) -> None:
        """Returns once the conditions hold, and raises `Ended` where they never do."""
        log, budget = actor.log, self._card.budget.steps
        if not log.lack:
            reason = "Its conditions hold before any step, so they cannot show that the goal was reached."
            raise Ended("held_at_start", reason)
        for left in range(budget, 0, -1):
            choice, stage = self._ask(actor, left)
            actor.check_time()
            self._act_on(choice, stage, actor)
            if not log.lack:
                return
            actor.check_time()
        raise Ended("out_of_steps", f"Its budget of {counted(budget, 'step')} ran out.")

    def _act_on(self, choice: MissionChoice, stage: Stage, actor: MissionActor) -> None:
        log, said = actor.log, one_line(choice.reason, 200)
        if choice.action == "give_up":
            raise Ended("gave_up", f'The model gave up: "{said}".' if said else "The model gave up.")
        if choice.action == "done":
            if any(turn.outcome == _NOT_YET for turn in log.turns):
                raise Ended("unmet", f"The model said that it was done, and it was not. {log.lack}")
            log.turns.append(Turn(action="Say that the goal is reached", outcome=_NOT_YET, done=False))
            return
        try:
            step = step_of(choice, stage)
        except Unfit as unfit:
            log.note_choice(str(unfit), stage.page)
            log.turns.append(Turn(action=f"Choose {choice.action}", outcome=f"refused: {unfit}", done=False))
            return
        twin = f" (control {choice.control})" if step.namesakes else ""
        log.note_choice(in_words([step])[0] + twin, stage.page)
        try:
            actor.do(step)
        except Impossible:
            if step.action_type == "open_url" and actor.page.url != stage.page.url:
                with contextlib.suppress(Impossible):  # back from a wrong guess
                    actor.do(Step(action_type="open_url", value=stage.page.url))

    def _ask(self, actor: MissionActor, left: int) -> tuple[MissionChoice, Stage]:
        card, log, cache = self._card, actor.log, actor.surface.cache
        page, text = actor.page, cache.redactor.text(log.text)
        controls, images = offered(card, page), self._screenshots(actor)
        self._known += f" {text}"
        clean = cache.redactor.record  # before the briefing cuts texts short, and a secret with them
        data = clean(briefing(clean(page), [*map(clean, controls)], text, log.turns, log.entered, left))
        failures = 0
        while True:
            images = images if self._model.sees else []
            told = instructions(card, pictured=bool(images))
            prompt = Prompt("mission", told, data, images, images_optional=True)
            self.calls += 1
            try:
                # Past the cache, or a mission that went wrong once would go wrong for ever.
                choice = self._model.ask(MissionChoice, prompt, fresh=True)
            except ModelFailure as failure:
                if actor.surface.work.cancelled.is_set():
                    raise Cancelled from None
                failures += 1
                if failures == MAX_FAILURES or not self._model.available:
                    raise Ended("model_failed", f"The model could not go on. {failure}") from None
            else:
                pictured = bool(images) and self._model.sees
                typed = {step.value for step in log.path}
                return choice, Stage(cache.job, page, controls, self._known, pictured, logs_in(card), typed)

    def _screenshots(self, actor: MissionActor) -> list[bytes]:
        if self._model.sees and not actor.log.shows_password(actor.page):
            return [*filter(None, [actor.surface.driver.screenshot()])]
        return []
