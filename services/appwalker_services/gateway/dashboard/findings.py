"""The review of findings: those of all walks, or of one."""

import contextlib
from dataclasses import dataclass, field

from fastapi import Response

from appwalker import errors
from appwalker.api.releases import Verification
from appwalker.records.finding import Finding
from appwalker.records.history import Tracked
from appwalker.records.walk import Walk
from appwalker.releases.findings import Findings, verdict_of
from appwalker.releases.review import Frame, Stop, exports_of, frames_of, replay_status, trajectory_of
from appwalker.views.findings import Card, cards_of, ranked
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.pictures import WalkPictures
from appwalker_services.gateway.dashboard.queue import QueueEntry, ReviewQueue, Selection
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Arguments, Fields, checked, page_router, spelt_as
from appwalker_services.gateway.dashboard.walk_form import replay_fields
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import Conflict, Invalid
from appwalker_services.gateway.users import User

router = page_router()

_MEANINGS = {
    "resolved": "It is fixed.",
    "persistent": "It is still there.",
    "not_rechecked": "It could not be checked.",
}
_ELSEWHERE = " That holds for that address only, so the finding stays as it was."
_NEW_FAULT = "It is not fixed: something else broke."


@dataclass(frozen=True)
class FindingView:
    """All that is shown of one finding. With its walk gone, that is little."""

    card: Card
    tracked: Tracked | None
    walk: Walk | None = None
    pictures: WalkPictures | None = None
    frames: list[Frame] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)
    exports: dict[str, str] = field(default_factory=dict)

    @property
    def replay_status(self) -> str:
        return replay_status(self.card.finding)


@router.get("/findings")
def show_findings(given: Arguments, user: Caller, ops: Ops) -> Response:
    history = Findings(ops.client.archive, user.id)
    review, case = _review_of_all(history, given), None
    if entry := review.current:
        tracked = history.find(entry.finding_id, entry.app_name)
        try:
            case = _case(ops, user, *history.source(tracked), tracked)
        except errors.NotFound:
            case = FindingView(Card(1, entry.finding, None, [], needs_login=False), tracked)
    return render("all_findings", user, review=review, case=case)


@router.post("/findings")
def judge_finding_from_form(given: Arguments, fields: Fields, user: Caller, ops: Ops) -> Response:
    history = Findings(ops.client.archive, user.id)
    return _judge(history, _review_of_all(history, given), fields)


@router.get("/walks/{walk_id}/findings")
def show_walk_findings(walk_id: str, given: Arguments, user: Caller, ops: Ops) -> Response:
    history, walk, review = _review_of_walk(ops, user, walk_id, given)
    case = tracked = None
    if entry := review.current:
        with contextlib.suppress(errors.NotFound):  # the history takes a walk's findings when it ends
            tracked = history.find(entry.finding_id, walk.app_name)
        case = _case(ops, user, walk, entry.finding, tracked)
    return render("walk_findings", user, walk=walk, review=review, case=case)


@router.post("/walks/{walk_id}/findings")
def judge_walk_finding(walk_id: str, given: Arguments, fields: Fields, user: Caller, ops: Ops) -> Response:
    history, walk, review = _review_of_walk(ops, user, walk_id, given)
    if walk.status == "running":
        raise Conflict("The walk is still running: its findings can be judged once it has ended.")
    history.adopt(walk)
    return _judge(history, review, fields)


@router.post("/walks/{walk_id}/findings/{finding_id}/verify")
def verify_from_form(walk_id: str, finding_id: str, fields: Fields, user: Caller, ops: Ops) -> Response:
    request = checked(Verification, {"walk_id": walk_id, **replay_fields(fields)})
    result = ops.reviews.verify(user, finding_id, request)
    back = link("walks", walk_id, "findings", finding=finding_id)
    meaning = _NEW_FAULT if result.new_fault else _MEANINGS[result.status]
    standings = (
        one.standing for one in ops.walks.get(user, walk_id).findings if one.finding_id == finding_id
    )
    if meaning == _MEANINGS["persistent"] and "back" in standings and not result.elsewhere:
        meaning = "It had been fixed, and is back."
    meaning += _ELSEWHERE * result.elsewhere
    return render("run", user, result=result, back=back, meaning=meaning)


def _review_of_all(history: Findings, given: dict[str, str]) -> ReviewQueue:
    entries = [QueueEntry.of(one.finding_id, one.app_name, one.finding, one) for one in history.all()]
    if "app" in given:
        given = given | {"app": spelt_as(given["app"], (one.app_name for one in entries))}
    return ReviewQueue(["findings"], checked(Selection, {"show": "waiting", **given}), entries)


def _review_of_walk(
    ops: Operations, user: User, walk_id: str, given: dict[str, str]
) -> tuple[Findings, Walk, ReviewQueue]:
    walk = ops.walks.get(user, walk_id)
    history = Findings(ops.client.archive, walk.owner)
    findings = ranked(walk.findings)
    known = zip(findings, history.tracked(walk, findings), strict=True)
    entries = [QueueEntry.of(one.finding_id, walk.app_name, one, tracked) for one, tracked in known]
    selection = checked(Selection, {"show": "all", **given})
    return history, walk, ReviewQueue(["walks", walk_id, "findings"], selection, entries)


def _case(ops: Operations, user: User, walk: Walk, finding: Finding, tracked: Tracked | None) -> FindingView:
    [card] = cards_of(walk.model_copy(update={"findings": [finding]}), [])
    pictures = WalkPictures(ops, user, walk)
    exports = exports_of(finding, sorted(pictures.files))
    frames, stops = frames_of(walk, finding), trajectory_of(walk, finding)
    return FindingView(card, tracked, walk, pictures, frames, stops, exports)


def _judge(history: Findings, review: ReviewQueue, fields: dict[str, str]) -> Response:
    entry = review.current
    if entry is None or not review.selection.finding:
        raise Invalid("finding", "name the finding to judge")
    verdict = verdict_of(fields.get("verdict", ""))
    history.judge(entry.finding_id, verdict, fields.get("note", "").strip(), entry.app_name)
    stays = entry if verdict is None or review.selection.show != "waiting" else None
    return go_to(review.link((verdict and review.following) or stays, judged=entry))
