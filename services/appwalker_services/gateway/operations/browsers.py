"""Open browsers: one for each user on a tester, under the same rules as a walk."""

from appwalker.api.requests import NewWalk
from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.records.inspection import BrowserCall, BrowserView
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.secrets.urls import without_secrets
from appwalker.storage.scenario_files import step_problem
from appwalker.web.urls import origin_of
from appwalker_services.gateway.operations.admission import Admission, job_of
from appwalker_services.gateway.operations.walks import Walks
from appwalker_services.gateway.refusals import Conflict, Invalid
from appwalker_services.gateway.users import User


class BrowserFailed(Conflict):
    """The tester's own words, which may quote the page."""


class Browsers:
    def __init__(self, client: Client, walks: Walks, admission: Admission) -> None:
        self._client = client
        self._walks = walks
        self._admission = admission

    def call(
        self, user: User, call: BrowserCall, vm_name: str | None = None, opening: NewWalk | None = None
    ) -> BrowserView:
        """`opening` gives a URL to open, with its leash and login. The call's owner and job are set here."""
        self._check_steps(call)
        job, login = None, None
        if opening and call.walk_id:
            raise Invalid("walk_id", "give either it or a url; an open_url step moves on within a walk's app")
        if opening:
            job, login = self.admit(user, opening)
        elif call.walk_id:
            job, walked_on = self._last_place(user, call.walk_id)
            vm_name = vm_name or walked_on
        call = call.model_copy(update={"owner": user.id, "job": job})
        try:
            return self._client.browsers.call(call, vm_name or None, login)
        except AppWalkerError as error:
            raise BrowserFailed(str(error)) from None

    def admit(self, user: User, opening: NewWalk) -> tuple[WalkJob, Login | None]:
        self._admission.check_url("url", opening.app_url.strip())
        job = self._admission.admit(job_of(user, opening), opening.login)
        login = opening.login or Login()
        return without_secrets(job, login if login.has_credentials else login.onto(self._stored_login(job)))

    def _check_steps(self, call: BrowserCall) -> None:
        for number, step in enumerate(call.steps):
            if step.is_assertion:
                raise Invalid(
                    f"steps.{number}", "an assertion belongs in a scenario, or in check_expectations"
                )
            if problem := step_problem(step):
                raise Invalid(f"steps.{number}", f"{step.action_type} needs {problem}")
            if step.action_type == "open_url":
                self._admission.check_url(f"steps.{number}", step.value or "")

    def _stored_login(self, job: WalkJob) -> Login | None:
        if job.login_profile is None:
            return None
        profile = self._client.profiles.get(job.owner, job.login_profile)
        if profile.origin != origin_of(job.app_url):
            raise Invalid("login_profile", f"it is for {profile.origin}, and is sent nowhere else")
        return self._client.browsers.unseal(profile.sealed_login)

    def _last_place(self, user: User, walk_id: str) -> tuple[WalkJob, str | None]:
        """For a tester that has forgotten the walk; and the walk's tester, if it is still there."""
        walk = self._walks.get(user, walk_id)
        url = walk.states[-1].url if walk.states else walk.app_url
        job = self._admission.admit(WalkJob(app_url=url, owner=user.id, config=walk.config), None)
        present = {tester.vm_name for tester in self._client.roster.testers()}
        return job, walk.vm_name if walk.vm_name in present else None
