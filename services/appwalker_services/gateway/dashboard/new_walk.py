"""The form that starts a walk, or repeats one as it was."""

import json
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Response

from appwalker.records.baseline import PINNED, Baseline
from appwalker.records.config import WalkConfig
from appwalker.records.viewports import DEVICES, name_of
from appwalker.records.walk import Walk
from appwalker.secrets.urls import lacking
from appwalker.web.urls import origin_of
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Fields, page_router
from appwalker_services.gateway.dashboard.walk_form import OFFERED, SECRET, new_walk
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.operations.admission import job_of
from appwalker_services.gateway.refusals import FAILURES, Invalid, Refusal, refusal_for
from appwalker_services.gateway.users import User

router = page_router()


@dataclass(frozen=True)
class Earlier:
    """The walk that is repeated."""

    walk: Walk
    baseline: Baseline | None

    @property
    def needs_login(self) -> bool:
        return self.walk.had_login and not self.walk.got_in_by

    @property
    def lacks_url_secret(self) -> bool:
        return bool(lacking([self.walk.app_url]))

    @property
    def kept(self) -> dict[str, object]:
        """Its settings for which the form has no field."""
        own = self.walk.config.model_dump(exclude_defaults=True).keys() - OFFERED
        return {name: value for name, value in self.walk.config if name in own}


@router.get("/new-walk")
def show_walk_form(user: Caller, ops: Ops, like: Annotated[str, Query(max_length=80)] = "") -> Response:
    """`like` names a walk whose settings fill the form."""
    earlier = _earlier(ops, user, like)
    return _walk_form(ops, user, _fields_of(earlier, ops, user) if earlier else {}, earlier)


@router.post("/new-walk")
def start_walk_from_form(fields: Fields, user: Caller, ops: Ops) -> Response:
    earlier = _earlier(ops, user, fields.get("like", ""))
    try:
        walk = _repeat(ops, user, fields, earlier) if earlier else ops.walks.start(user, new_walk(fields))
    except FAILURES as error:
        typed: dict[str, object] = {name: value for name, value in fields.items() if name not in SECRET}
        return _walk_form(ops, user, typed, earlier, refusal_for(error))
    return go_to(link("walks", walk.walk_id))


def _earlier(ops: Operations, user: User, walk_id: str) -> Earlier | None:
    walk = ops.walks.get(user, walk_id) if walk_id else None
    return Earlier(walk, ops.releases.started_with(walk)) if walk else None


def _repeat(ops: Operations, user: User, fields: dict[str, str], earlier: Earlier) -> Walk:
    request, before = new_walk(fields), earlier.walk
    login, job = request.login, job_of(user, request)
    if earlier.needs_login and not (login or job.login_profile or "without_login" in fields):
        raise Invalid("login.password", "that walk had a login. Give it again, or tick “Walk without it”")
    if earlier.lacks_url_secret and lacking([job.app_url]):
        raise Invalid("app_url", "put its secret in place of [redacted]")
    if login and origin_of(job.app_url) == origin_of(before.app_url):
        login = login.by_steps(before.login_steps)
    kept = earlier.kept
    if fields.get("viewport") == name_of(before.config.viewport):
        kept["viewport"] = before.config.viewport
    job.config = job.config.model_copy(update=kept)
    baseline = earlier.baseline if "same_baseline" in fields else None
    return ops.walks.begin(user, job, request.with_appium(login), request.mode, baseline)


def _fields_of(earlier: Earlier, ops: Operations, user: User) -> dict[str, object]:
    walk, config = earlier.walk, earlier.walk.config
    settings = config.model_dump(include=set(OFFERED), exclude_defaults=True)
    fields: dict[str, object] = {name: _as_typed(value) for name, value in settings.items()}
    own = {
        "missions": json.dumps(settings.get("missions"), indent=1, ensure_ascii=False),
        "experiments": ", ".join(config.experiments),
        "viewport": name_of(config.viewport),
    }
    fields |= {name: typed for name, typed in own.items() if name in settings}
    if ops.admission.has_model():
        fields["mode"] = config.mode
    if earlier.baseline:
        fields |= {"baseline": PINNED} if earlier.baseline.set_at else {"same_baseline": "true"}
    stored = (one.name for one in ops.client.profiles.all(user.id) if one.origin == origin_of(walk.app_url))
    if earlier.needs_login:
        name = walk.login_profile or walk.app_name
        fields["login_profile"] = name if name in stored else ""
    return fields | walk.model_dump(include={"app_url", "app_name", "project"}, exclude_none=True)


def _walk_form(
    ops: Operations,
    user: User,
    fields: dict[str, object],
    earlier: Earlier | None,
    refusal: Refusal | None = None,
) -> Response:
    return render(
        "new_walk",
        user,
        refusal.status if refusal else 200,
        form={"typed": fields, "refusal": refusal},
        earlier=earlier,
        defaults=WalkConfig(),
        devices=DEVICES,
        has_model=ops.admission.has_model(),
        profiles=[(one.name, f"{one.name}, for {one.origin}") for one in ops.client.profiles.all(user.id)],
        testers=sorted({(tester.vm_name, tester.vm_name) for tester in ops.testers(user)}),
    )


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")
