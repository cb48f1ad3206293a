"""Has a model judge a replay's own screenshots. Where it cannot, the replay is blocked, and never passes."""

from collections.abc import Sequence

from appwalker.model import Model, ModelFailure
from appwalker.model.visual_judge import find_defects, sighting_of
from appwalker.records.finding import Sighting, asks_the_judge
from appwalker.records.scenario import ScenarioResult
from appwalker.records.step import Step
from appwalker.runtime.messages import RejudgeScreenshot, Replay, Replayed
from appwalker.runtime.service import Work

NO_MODEL = "it is a model's judgement, and there is no model that sees"


def needs_judge(replay: Replay, replayed: Replayed) -> bool:
    return replayed.result.outcome == "passed" and bool(_questions(replay))


def unjudged(replay: Replay, replayed: Replayed, reason: str) -> Replayed:
    action, _ = _questions(replay)[0]
    result = ScenarioResult(outcome="blocked", step=action, reason=reason)
    return replayed.model_copy(update={"result": result})


def judge_replay(message: RejudgeScreenshot, model: Model | None, work: Work) -> Replayed:
    replay, replayed = message.replay, message.replayed.model_copy(deep=True)
    if not (model and model.sees):
        return unjudged(replay, replayed, NO_MODEL)
    seen: dict[int, list[Sighting]] = {}
    for action, assertion in _questions(replay):
        if action not in seen:
            shot = replayed.after.get(action)
            if not (screenshot := work.files.get(shot.key) if shot else None):
                return unjudged(replay, message.replayed, "there is no screenshot for the model to judge")
            try:
                seen[action] = [sighting_of(one) for one in find_defects(model, screenshot, fresh=True)]
            except ModelFailure as failure:
                return unjudged(replay, message.replayed, f"the model did not judge it again: {failure}")
            replayed.sightings.setdefault(action, []).extend(seen[action])
        if assertion is not None and (hit := _expected(replay.steps[assertion], seen[action])):
            replayed.result = ScenarioResult(outcome="failed", step=assertion, reason=hit.message)
            break
    return replayed


def _questions(replay: Replay) -> list[tuple[int, int | None]]:
    """Each action whose page is to be judged, with the assertion that asks for it. A proof has none."""
    questions: list[tuple[int, int | None]] = []
    action = 0
    for index, step in enumerate(replay.steps):
        action = action if step.is_assertion else index
        if asks_the_judge(step):
            questions.append((action, index))
    return [*questions, (action, None)] if replay.claims else questions


def _expected(assertion: Step, seen: Sequence[Sighting]) -> Sighting | None:
    return next((one for one in seen if not assertion.expect or one.cause == assertion.expect.cause), None)
