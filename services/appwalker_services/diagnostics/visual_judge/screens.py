"""Which screens a model is shown, and which of its claims are worth a proof."""

from collections.abc import Collection, Iterator, Sequence

from appwalker.model import Model, ModelFailure
from appwalker.model.visual_judge import MEANINGS, Defect, find_defects, sighting_of
from appwalker.records.evidence import Evidence
from appwalker.records.finding import VISUAL_JUDGE
from appwalker.releases.journal import Journal
from appwalker.releases.precision import precisions
from appwalker.runtime.messages import JudgeScreenshot, Noticed
from appwalker.runtime.service import Work
from appwalker.text.masking import digest, mask
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import healthy_audit
from appwalker_services.diagnostics.judging import candidate_of

SHARE = 0.2
"""Of a walk's calls, for screens that are judged for the first time."""
STOP_AT = 0.7
"""With this much of the budget gone, what is left is kept for proofs and missions."""
ROUTES_PER_KIND = 3

_SCREEN_DIGITS = 8
_OUT_OF_SHARE = "The visual judge did not see every screen: its share of the model's budget was spent."


def screens_to_judge(evidence: Sequence[Evidence], model: Model, work: Work) -> Iterator[JudgeScreenshot]:
    """One for each screen that is new to the walk."""
    if not (model.sees and model.available):
        return
    for one in evidence:
        if not one.look or one.probing or not healthy_audit(one):
            continue
        screen, screenshot = one.look[:_SCREEN_DIGITS], f"screenshots/{one.look}.jpg"
        shown = f"appraised:{screen}"
        if work.board.get(shown) and work.attempt == 1:
            continue
        if not _is_off(work) and work.files.get(screenshot) and work.board.first(shown):
            work.board.set(shown, "yes")
            yield JudgeScreenshot(name=screen, evidence=one, screenshot=screenshot)


def judge_screen(
    message: JudgeScreenshot, measured: Collection[str], model: Model | None, work: Work
) -> Noticed:
    """`measured` are the kinds of defect that a check reports on this page."""
    answer, screenshot = Noticed(name=message.item_id), work.files.get(message.screenshot)
    if not (model and model.sees and screenshot):
        return answer
    if not _is_within_share(model, work):
        return answer.model_copy(update={"notes": [_OUT_OF_SHARE]})
    try:
        defects = find_defects(model, screenshot)
    except ModelFailure:  # the model's own record of its use says why
        return answer
    for defect in defects:
        if defect.kind in measured:
            continue
        if _is_news(defect, rough_route(message.evidence.url), work):
            candidate = candidate_of(sighting_of(defect), message.evidence)
            answer.candidates.append(candidate.model_copy(update={"trail": []}))
        else:
            answer.notes.append(
                f'The visual judge said "{MEANINGS[defect.kind].words}" of more screens than are '
                f"listed: the same words count once, and a kind counts on {ROUTES_PER_KIND} routes."
            )
    return answer


def _is_within_share(model: Model, work: Work) -> bool:
    config, usage = work.job.config, model.usage
    if usage.calls >= STOP_AT * config.model_calls or usage.tokens >= STOP_AT * config.model_tokens:
        return False
    return work.board.add("appraisals", 1) <= max(1, SHARE * config.model_calls)


def _is_news(defect: Defect, route: str, work: Work) -> bool:
    """A weak model says the same of every screen, and so does a good one of a fault in the header."""
    shared, claim = work.board, f"claimed:{defect.kind}:{digest(route)}"
    if shared.get(claim):
        return True
    if not shared.first(f"said:{defect.kind}:{digest(mask(defect.description.casefold()))}"):
        return False
    if shared.add(f"claims:{defect.kind}", 1) > ROUTES_PER_KIND:
        return False
    shared.set(claim, "yes")
    return True


def _is_off(work: Work) -> bool:
    """By the user's verdicts, or by hand."""
    if (known := work.board.get("judge is")) is None and work.store:
        rows = precisions(Journal(work.store, work.job.owner, work.job.app_name).read())
        known = "off" if any(row.check == VISUAL_JUDGE and not row.enabled for row in rows) else "on"
        work.board.set("judge is", known)
    return known == "off"
