"""A walk's findings as payloads for a tracker."""

import json

from fastapi import Response

from appwalker.api.releases import FilingRequest, TicketRequest
from appwalker_services.gateway.access import BaseUrl, Caller, Ops
from appwalker_services.gateway.dashboard.rendering import render
from appwalker_services.gateway.dashboard.routing import Arguments, checked, page_router

router = page_router()

_OPTIONS = {"tracker", "min_severity", "project"}


@router.get("/walks/{walk_id}/tickets")
def show_tickets(walk_id: str, given: Arguments, user: Caller, ops: Ops, base_url: BaseUrl) -> Response:
    walk = ops.walks.get(user, walk_id)
    options = {name: value.strip() for name, value in given.items() if name in _OPTIONS}
    named = [given["finding"]] if "finding" in given else []
    request = checked(TicketRequest, {"walk_id": walk_id, "finding_ids": named, **options})
    tickets = [] if walk.status == "running" else ops.releases.tickets(user, request, base_url).tickets
    findings = {finding.finding_id: finding for finding in walk.findings}
    return render(
        "tickets",
        user,
        walk=walk,
        request=request,
        tickets=[
            (findings[one.finding_id], json.dumps(one.payload, indent=2), one.payload.get("body"))
            for one in tickets
        ],
        repository=ops.settings.github_repo if user.admin and ops.settings.github_token else None,
    )


@router.post("/walks/{walk_id}/tickets")
def file_tickets_from_form(walk_id: str, user: Caller, ops: Ops, base_url: BaseUrl) -> Response:
    ops.walks.summary(user, walk_id)
    filed = ops.reviews.file(user, FilingRequest(walk_id=walk_id), base_url).filed
    return render("filed", user, filed=filed, walk_id=walk_id)
