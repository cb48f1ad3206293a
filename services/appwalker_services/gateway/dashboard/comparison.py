"""A walk against its baseline or another walk."""

from fastapi import Response

from appwalker.api.releases import DiffQuery
from appwalker.api.requests import WalkQuery
from appwalker.releases.formats import wording
from appwalker_services.gateway.access import Caller, TheOperations
from appwalker_services.gateway.dashboard.rendering import render
from appwalker_services.gateway.dashboard.routing import checked, page_router
from appwalker_services.gateway.refusals import NoSuchRecord, Refusal, Unavailable

router = page_router()

_OFFERED_WALKS = 30


@router.get("/walks/{walk_id}/comparison")
def show_comparison(walk_id: str, user: Caller, operations: TheOperations, base: str = "") -> Response:
    walk = operations.walks.get(user, walk_id)
    query = checked(DiffQuery, {"new_walk_id": walk_id, "base_walk_id": base or None})
    diff = refusal = None
    if walk.status != "running":
        try:
            diff = operations.releases.diff(user, query)
        except Unavailable:
            raise
        except Refusal as error:
            has_no_baseline = not base and error.status == NoSuchRecord.status
            refusal = None if has_no_baseline else error
    listed = operations.walks.page(user, WalkQuery(app_name=walk.app_name, limit=_OFFERED_WALKS)).walks
    return render(
        "comparison",
        user,
        refusal.status if refusal else 200,
        walk=walk,
        query=query,
        diff=diff,
        refusal=refusal,
        others=[one for one in listed if one.walk_id != walk_id and one.status != "running"],
        wording=wording,
    )
