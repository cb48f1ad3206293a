"""An app's baseline, checks and digest."""

from typing import Any

from fastapi import Response

from appwalker.api import releases as api
from appwalker.api.requests import MAX_PAGE, WalkQuery
from appwalker.releases.digest import Digest
from appwalker.releases.pins import doubts_about
from appwalker.releases.precision import LEAST_PRECISION, LEAST_VERDICTS
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Fields, acting_for, checked, page_router
from appwalker_services.gateway.dashboard.walk_form import replay_fields
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import NoSuchRecord
from appwalker_services.gateway.users import User

router = page_router()

_OFFERED_WALKS = 30


@router.get("/releases")
def show_releases(user: Caller, ops: Ops, app: str = "", owner: str = "") -> Response:
    if app:
        return _app_page(ops, user, owner, app, None)
    baselines = {one.app_name: one for one in ops.releases.baselines(user)}
    checks = ops.reviews.checks(user).apps
    news = {one.app_name: one.findings for one in ops.reviews.digest(user, api.DigestRequest(peek=True)).apps}
    names = sorted({*baselines, *checks})
    recent = ops.walks.newest(user, MAX_PAGE) if user.admin else []
    others = sorted({(one.app_name, one.owner) for one in recent if one.owner != user.id})
    return render("apps", user, others=others, names=names, baselines=baselines, checks=checks, news=news)


@router.post("/releases/baseline")
def set_baseline_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    """With `ask`, it asks first where it would replace one, or where the walk would make a poor one."""
    asks, request = fields.pop("ask", ""), checked(api.NewBaseline, fields)
    walk = ops.releases.finished(user, request.walk_id)
    current, owner = ops.releases.pinned_for(walk), _other(user, walk.owner)
    doubts = doubts_about(walk, current)
    if asks and (current or doubts) and walk.status != "error":
        question: dict[str, Any] = {
            "verb": "Replace" if current else "Set",
            "action": "/releases/baseline",
            "fields": fields,
        }
        back = link("walks", walk.walk_id, "comparison")
        return render(
            "confirm",
            user,
            **question,
            walk=walk,
            name=walk.app_name,
            current=current,
            doubts=doubts,
            back=back,
        )
    return go_to(link("releases", app=ops.releases.set_baseline(user, request).app_name, owner=owner))


@router.post("/releases/clear-baseline")
def clear_baseline_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    asks, name, owner = fields.pop("ask", ""), fields.get("app_name", ""), fields.get("owner", "")
    acting, back = acting_for(user, owner), link("releases", app=name, owner=owner)
    if asks:
        question: dict[str, Any] = {"verb": "Clear", "action": "/releases/clear-baseline", "fields": fields}
        current = ops.releases.baseline(acting, name)
        return render(
            "confirm", user, **question, walk=None, name=name, current=current, doubts=[], back=back
        )
    ops.releases.clear_baseline(acting, name)
    return go_to(back if name in ops.reviews.checks(acting).apps else link("releases"))


@router.post("/releases/switch")
def switch_check_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    check, owner = fields.pop("check", ""), fields.pop("owner", "")
    request = checked(api.CheckSwitch, fields)
    ops.reviews.switch(acting_for(user, owner), check, request)
    return go_to(link("releases", app=request.app_name, owner=owner) + "#checks")


@router.post("/releases")
def take_digest_from_form(fields: Fields, user: Caller, ops: Ops, app: str = "", owner: str = "") -> Response:
    """The answer shows what was taken, which may be more than the page had."""
    request = checked(api.DigestRequest, {"app_name": app, "send": "send" in fields})
    if not app:
        raise NoSuchRecord("app", app)
    return _app_page(ops, user, owner, app, ops.reviews.digest(acting_for(user, owner), request))


@router.post("/releases/run-all")
def run_all_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    request = checked(api.AppRun, {"app_name": fields.get("app_name"), **replay_fields(fields)})
    return render("runs", user, runs=ops.reviews.run_all(acting_for(user, fields.get("owner", "")), request))


def _other(user: User, owner: str) -> str:
    return "" if owner == user.id else owner


def _app_page(ops: Operations, caller: User, owner: str, name: str, taken: Digest | None) -> Response:
    user = acting_for(caller, owner)
    baseline = next((one for one in ops.releases.baselines(user) if one.app_name == name), None)
    checks = ops.reviews.checks(user).apps.get(name)
    walks = ops.walks.page(
        User(user.id), checked(WalkQuery, {"app_name": name, "limit": _OFFERED_WALKS})
    ).walks
    if baseline is None and checks is None and not walks:
        raise NoSuchRecord("app", name)
    peek = api.DigestRequest(app_name=name, peek=True)
    return render(
        "app",
        caller,
        owner=_other(caller, user.id),
        name=name,
        baseline=baseline,
        checks=checks or [],
        walks=[walk for walk in walks if walk.status in ("completed", "stopped")],
        digest=taken or (None if checks is None else ops.reviews.digest(user, peek)),
        is_taken=taken is not None,
        may_send=user.admin and ops.settings.digest_webhook is not None,
        least={"precision": LEAST_PRECISION, "verdicts": LEAST_VERDICTS},
    )
