"""An app's baseline, checks and digest."""

from fastapi import Response

from appwalker.api import releases as api
from appwalker.api.requests import WalkQuery
from appwalker.releases.digest import Digest
from appwalker.releases.precision import LEAST_PRECISION, LEAST_VERDICTS
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Fields, checked, page_router
from appwalker_services.gateway.dashboard.walk_form import replay_fields
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import NoSuchRecord
from appwalker_services.gateway.users import User

router = page_router()

_OFFERED_WALKS = 30


@router.get("/releases")
def show_releases(user: Caller, ops: Ops, app: str = "") -> Response:
    if app:
        return _app_page(ops, user, app, None)
    baselines = {one.app_name: one for one in ops.releases.baselines(user)}
    checks = ops.reviews.checks(user).apps
    news = {one.app_name: one.findings for one in ops.reviews.digest(user, api.DigestRequest(peek=True)).apps}
    names = sorted({*baselines, *checks})
    return render("apps", user, names=names, baselines=baselines, checks=checks, news=news)


@router.post("/releases/baseline")
def set_baseline_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    baseline = ops.releases.set_baseline(user, checked(api.NewBaseline, fields))
    return go_to(link("releases", app=baseline.app_name))


@router.post("/releases/clear-baseline")
def clear_baseline_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    name = fields.get("app_name", "")
    ops.releases.clear_baseline(user, name)
    return go_to(link("releases", app=name in ops.reviews.checks(user).apps and name))


@router.post("/releases/switch")
def switch_check_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    check = fields.pop("check", "")
    request = checked(api.CheckSwitch, fields)
    ops.reviews.switch(user, check, request)
    return go_to(link("releases", app=request.app_name) + "#checks")


@router.post("/releases")
def take_digest_from_form(fields: Fields, user: Caller, ops: Ops, app: str = "") -> Response:
    """The answer shows what was taken, which may be more than the page had."""
    request = checked(api.DigestRequest, {"app_name": app, "send": "send" in fields})
    if not app:
        raise NoSuchRecord("app", app)
    return _app_page(ops, user, app, ops.reviews.digest(user, request))


@router.post("/releases/run-all")
def run_all_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    request = checked(api.AppRun, {"app_name": fields.get("app_name"), **replay_fields(fields)})
    return render("runs", user, runs=ops.reviews.run_all(user, request))


def _app_page(ops: Operations, user: User, name: str, taken: Digest | None) -> Response:
    baseline = next((one for one in ops.releases.baselines(user) if one.app_name == name), None)
    checks = ops.reviews.checks(user).apps.get(name)
    walks = ops.walks.page(user, checked(WalkQuery, {"app_name": name, "limit": _OFFERED_WALKS})).walks
    if baseline is None and checks is None and not walks:
        raise NoSuchRecord("app", name)
    peek = api.DigestRequest(app_name=name, peek=True)
    return render(
        "app",
        user,
        name=name,
        baseline=baseline,
        checks=checks or [],
        walks=[walk for walk in walks if walk.status in ("completed", "stopped")],
        digest=taken or (None if checks is None else ops.reviews.digest(user, peek)),
        is_taken=taken is not None,
        may_send=user.admin and ops.settings.digest_webhook is not None,
        least={"precision": LEAST_PRECISION, "verdicts": LEAST_VERDICTS},
    )
