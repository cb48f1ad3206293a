"""Baselines, diffs, findings over time, and tickets."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from appwalker.api import releases as api
from appwalker.api.requests import Name
from appwalker.records.baseline import Baseline
from appwalker.records.diff import Diff
from appwalker.records.history import Precision, TrackedFinding
from appwalker.releases.baselines import file_text
from appwalker.releases.digest import Digest
from appwalker.releases.review import Review
from appwalker_services.gateway.access import BaseUrl, Caller, Ops

router = APIRouter(prefix="/api/tests", tags=["Releases"])

_Where = Annotated[api.Where, Query()]
_Compared = Annotated[api.DiffQuery, Query()]
_MEDIA_TYPES = {
    "html": "text/html",
    "md": "text/markdown",
    "json": "application/json",
    "xml": "application/xml",
    "sarif": "application/sarif+json",
}


@router.post("/app-baselines", status_code=201)
def set_baseline(request: api.NewBaseline, user: Caller, ops: Ops) -> api.ListedBaseline:
    """It replaces the app's earlier baseline."""
    return ops.releases.set_baseline(user, request)


@router.get("/app-baselines")
def list_baselines(user: Caller, ops: Ops) -> api.BaselineList:
    return api.BaselineList(baselines=ops.releases.baselines(user))


@router.get("/app-baselines/{app_name:path}", response_model=Baseline)
def get_baseline(app_name: str, user: Caller, ops: Ops, as_file: bool = False) -> Baseline | Response:
    """With `as_file`, the stable text to commit to a repository."""
    baseline = ops.releases.baseline(user, app_name)
    return Response(file_text(baseline), media_type="application/json") if as_file else baseline


@router.delete("/app-baselines/{app_name:path}", status_code=204)
def clear_baseline(app_name: str, user: Caller, ops: Ops) -> None:
    ops.releases.clear_baseline(user, app_name)


@router.get("/app-diffs")
def diff_walks(query: _Compared, user: Caller, ops: Ops) -> Diff:
    return ops.releases.diff(user, query)


@router.get("/app-diffs/{name}", response_class=Response, responses={200: {"content": {"*/*": {}}}})
def get_diff_report(name: str, query: _Compared, user: Caller, ops: Ops) -> Response:
    """diff.html, diff.md, diff.json, summary.md, junit.xml or findings.sarif."""
    report = ops.releases.report(user, query, name)
    return Response(report, media_type=_MEDIA_TYPES[name.rpartition(".")[2]])


@router.get("/app-findings")
def list_tracked_findings(
    query: Annotated[api.TrackedQuery, Query()], user: Caller, ops: Ops
) -> api.TrackedPage:
    """Each bug once, however many walks have seen it."""
    return ops.reviews.page(user, query)


@router.get("/app-findings/{finding_id}")
def review_finding(finding_id: str, where: _Where, user: Caller, ops: Ops) -> Review:
    return ops.reviews.get(user, finding_id, where)


@router.get(
    "/app-findings/{finding_id}/contact-sheet.jpg",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
def get_contact_sheet(finding_id: str, where: _Where, user: Caller, ops: Ops) -> Response:
    return Response(ops.reviews.contact_sheet(user, finding_id, where), media_type="image/jpeg")


@router.post("/app-findings/{finding_id}/verdict")
def judge_finding(finding_id: str, request: api.NewFindingVerdict, user: Caller, ops: Ops) -> TrackedFinding:
    return ops.reviews.judge(user, finding_id, request)


@router.post("/app-findings/{finding_id}/verify")
def verify_finding(
    finding_id: str, user: Caller, ops: Ops, request: api.Verification | None = None
) -> api.Verified:
    """Replay it in a fresh browser context, and answer whether it is still there."""
    return ops.reviews.verify(user, finding_id, request or api.Verification())


@router.post("/app-scenario-runs")
def run_all_app_scenarios(request: api.AppRun, user: Caller, ops: Ops) -> api.AppRuns:
    return ops.reviews.run_all(user, request)


@router.get("/app-checks")
def list_checks(user: Caller, ops: Ops, app_name: Name | None = None) -> api.CheckList:
    """Each check's precision, by app."""
    return ops.reviews.checks(user, app_name)


@router.put("/app-checks/{check}")
def switch_check(check: str, request: api.CheckSwitch, user: Caller, ops: Ops) -> Precision:
    return ops.reviews.switch(user, check, request)


@router.post("/app-digests")
def make_digest(user: Caller, ops: Ops, request: api.DigestRequest | None = None) -> Digest:
    return ops.reviews.digest(user, request or api.DigestRequest())


@router.post("/app-tickets")
def make_tickets(request: api.TicketRequest, user: Caller, ops: Ops, base_url: BaseUrl) -> api.TicketList:
    """Payloads for a tracker. Nothing is posted."""
    return ops.releases.tickets(user, request, base_url)


@router.post("/app-tickets/file")
def file_tickets(request: api.FilingRequest, user: Caller, ops: Ops, base_url: BaseUrl) -> api.FiledList:
    """File the findings that were judged real on GitHub, each once. For admins."""
    return ops.reviews.file(user, request, base_url)
