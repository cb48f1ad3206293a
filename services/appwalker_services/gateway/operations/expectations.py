"""A walk's map, and batches of expectations about its app."""

from collections.abc import Mapping, Sequence

from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.missions.expectations import expectations_in, with_flows
from appwalker.records.app_map import AppMap
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.walk import Walk
from appwalker_services.gateway.operations.walks import Walks
from appwalker_services.gateway.refusals import Conflict, Invalid
from appwalker_services.gateway.users import User

_KEPT = {
    "allow_origins", "exclude", "allow_writes", "allow_edits", "clean_up", "disposable", "allow_requests",
    "allow_destructive", "insecure", "viewport", "locale", "values", "ignore", "fail_on", "workers", "seed",
    "delay_s", "fuzz",
}  # fmt: skip
"""What a batch takes over from its walk."""


class Expectations:
    def __init__(self, client: Client, walks: Walks) -> None:
        self._client = client
        self._walks = walks

    def map_of(self, user: User, walk_id: str) -> tuple[Walk, AppMap]:
        walk = self._walks.get(user, walk_id)
        if walk.status == "running":
            raise Conflict("walk_id: the walk is still running, so it has no map yet.")
        if walk.config.expectations_only:
            raise Invalid("walk_id", "that is a batch of expectations; give the walk that explored the app")
        if walk.map is None or not walk.map.screens:
            why = f"it failed: {walk.error}" if walk.error else "it is from an earlier release or saw no page"
            raise Conflict(f"walk_id: the walk has no map, since {why.rstrip('.')}. Walk the app again.")
        return walk, walk.map

    def check(
        self,
        user: User,
        walk_id: str,
        given: Sequence[object],
        *,
        login: Login | None = None,
        login_profile: str | None = None,
        leash: Mapping[str, object] | None = None,
    ) -> Walk:
        """Starts a walk that only checks them, under the first one's leash and with its flows."""
        walk, known = self.map_of(user, walk_id)
        try:
            expectations = [with_flows(one, known) for one in expectations_in(given)]
        except AppWalkerError as error:
            raise Invalid("expectations", str(error)) from None
        own = {"expectations": expectations, "expectations_only": True, "experiments": ["none"]}
        job = WalkJob(
            **walk.model_dump(include={"app_url", "app_name", "project"}),
            owner=user.id,
            login_profile=login_profile,
            config=WalkConfig.model_validate(
                {**walk.config.model_dump(include=_KEPT), **(leash or {}), **own}
            ),
        )
        login = login and login.by_steps(walk.login_steps)
        if walk.had_login and not (walk.got_in_by or login_profile or (login and login.has_credentials)):
            if walk.app_name not in (profile.name for profile in self._client.profiles.all(user.id)):
                raise Invalid("password", "the walk had a login, which is not kept: give it again")
            job.login_profile = walk.app_name
        return self._walks.begin(user, job, login, "mechanical")
