"""A walk against its baseline or another walk."""

from fastapi import Response

from appwalker.api.releases import DiffQuery
from appwalker.api.requests import WalkQuery
from appwalker.records.baseline import PINNED
from appwalker.releases.formats import wording
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.rendering import render
from appwalker_services.gateway.dashboard.routing import checked, page_router
from appwalker_services.gateway.refusals import FAILURES, NoSuchRecord, Unavailable, refusal_for

router = page_router()

_OFFERED_WALKS = 30
_OWN = "own"
"""In place of a walk's id: the baseline that the walk was started with."""


@router.get("/walks/{walk_id}/comparison")
def show_comparison(walk_id: str, user: Caller, ops: Ops, base: str = "") -> Response:
    walk = ops.walks.get(user, walk_id)
    own, pinned = ops.releases.started_with(walk), ops.releases.pinned_for(walk)
    is_repinned = bool(own and pinned and own.set_at and own.set_at != pinned.set_at)
    wanted = None if base == _OWN else base or (PINNED if is_repinned else None)
    query = checked(DiffQuery, {"new_walk_id": walk_id, "base_walk_id": wanted})
    diff = refusal = against = None
    if walk.status != "running":
        try:
            diff, against = ops.releases.diff(user, query), ops.releases.base(user, query, walk)
        except FAILURES as error:
            refusal = refusal_for(error)
            if isinstance(refusal, Unavailable):
                raise
            if not base and refusal.status == NoSuchRecord.status:  # the app has no baseline
                refusal = None
    listed = ops.walks.page(user, WalkQuery(app_name=walk.app_name, limit=_OFFERED_WALKS)).walks
    return render(
        "comparison",
        user,
        refusal.status if refusal else 200,
        walk=walk,
        query=query,
        base=base,
        against=against,
        is_repinned=is_repinned,
        diff=diff,
        refusal=refusal,
        others=[
            one
            for one in listed
            if one.walk_id != walk_id and one.status != "running" and one.owner == walk.owner
        ],
        wording=wording,
    )
