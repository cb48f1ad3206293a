"""Findings over time: review, verdicts, precision, rechecks, the digest and filed issues."""

from collections import Counter, defaultdict
from typing import Literal

from appwalker.api import releases as api
from appwalker.api.requests import RunOptions
from appwalker.client import Client
from appwalker.records.history import Precision, TrackedFinding
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.releases.app_scenarios import one_of_each
from appwalker.releases.digest import Digest
from appwalker.releases.findings import Findings, chosen
from appwalker.releases.github import GitHub
from appwalker.releases.rechecks import overall, runs_for, scenario_of
from appwalker.releases.review import Review
from appwalker.settings import Settings
from appwalker.web.urls import origin_of
from appwalker_services.gateway.operations.releases import Releases
from appwalker_services.gateway.operations.scenarios import Scenarios
from appwalker_services.gateway.operations.walks import Walks, blaming_login
from appwalker_services.gateway.paging import cut
from appwalker_services.gateway.refusals import Conflict, Forbidden, NoSuchRecord
from appwalker_services.gateway.users import User

_FILING_S = 900
_STATUSES: dict[str, Literal["resolved", "persistent", "not_rechecked"]] = {
    "passed": "resolved",
    "failed": "persistent",
    "blocked": "not_rechecked",
}


class Reviews:
    """A finding's files are those of its `last_walk_id`: `Walks.file` gives them."""

    def __init__(
        self, client: Client, settings: Settings, walks: Walks, scenarios: Scenarios, releases: Releases
    ) -> None:
        self._client = client
        self._settings = settings
        self._walks = walks
        self._scenarios = scenarios
        self._releases = releases

    def page(self, user: User, query: api.TrackedQuery) -> api.TrackedPage:
        """The caller's own, first those that wait for a verdict."""
        wanted = [
            one
            for one in self._own(user).all(query.app_name)
            if query.severity in (None, one.finding.severity)
            and query.status in (None, one.status)
            and query.standing in (None, one.standing)
            and query.verdict in (None, one.verdict or "none")
        ]
        page, counts = cut(wanted, query)
        return api.TrackedPage(findings=page, **counts)

    def get(self, user: User, finding_id: str, where: api.Where | None = None) -> Review:
        findings, app_name = self._at(user, where)
        return findings.review(finding_id, app_name)

    def contact_sheet(self, user: User, finding_id: str, where: api.Where | None = None) -> bytes:
        """A JPEG."""
        findings, app_name = self._at(user, where)
        return findings.contact_sheet(finding_id, app_name)

    def judge(self, user: User, finding_id: str, request: api.NewFindingVerdict) -> TrackedFinding:
        findings, app_name = self._at(user, request)
        return findings.judge(finding_id, request.verdict, request.note, app_name)

    def verify(self, user: User, finding_id: str, request: api.Verification) -> api.Verified:
        """Replay it, a flaky one several times, and note in its history what its own address shows."""
        findings, app_name = self._at(user, request)
        walk, finding = findings.source(findings.find(finding_id, app_name))
        scenario = scenario_of(findings.current(walk), finding)
        result = overall(self._replay(user, [scenario] * runs_for(finding), request))
        elsewhere = origin_of(request.base_url or walk.app_url) != origin_of(walk.app_url)
        if not elsewhere:
            findings.verified(walk.app_name, finding, result)
        status = _STATUSES[result.outcome]
        return api.Verified(**dict(result), finding_id=finding.finding_id, status=status, elsewhere=elsewhere)

    def run_all(self, user: User, request: api.AppRun) -> api.AppRuns:
        scenarios = one_of_each(self._client.archive, user.id, request.app_name, request.base_url)
        if not scenarios:
            raise NoSuchRecord("scenario of the app", request.app_name)
        runs = [
            api.TitledRun(**dict(result), **one.model_dump(include={"scenario_id", "title", "important"}))
            for one, result in zip(scenarios, self._replay(user, scenarios, request), strict=True)
        ]
        counts = Counter[str](run.outcome for run in runs)
        return api.AppRuns(app_name=request.app_name, runs=runs, **{name: counts[name] for name in _STATUSES})

    def checks(self, user: User, app_name: str | None = None) -> api.CheckList:
        return api.CheckList(apps=self._own(user).precision(app_name))

    def switch(self, user: User, check: str, request: api.CheckSwitch) -> Precision:
        return self._own(user).switch(request.app_name, check, on=request.enabled)

    def digest(self, user: User, request: api.DigestRequest) -> Digest:
        webhook = None
        if request.send:
            _check_admin(user, "send to the server's webhook")
            if self._settings.digest_webhook is None:
                raise Conflict("The server has no APPWALKER_DIGEST_WEBHOOK.")
            webhook = self._settings.digest_webhook.get_secret_value()
        return self._own(user).digest(request.app_name, webhook=webhook, peek=request.peek)

    def file(self, user: User, request: api.FilingRequest, base_url: str | None = None) -> api.FiledList:
        """On GitHub: those of a walk's findings that were judged real, each once."""
        _check_admin(user, "file with the server's GitHub token")
        walk = self._releases.finished(user, request.walk_id)
        findings = chosen(walk, request.finding_ids, "info")
        history = Findings(self._client.archive, walk.owner)
        with self._walks.locked(f"filing:{walk.walk_id}", _FILING_S):
            filed = history.file(GitHub(self._settings), walk, findings, base_url)
        return api.FiledList(filed=filed)

    def _replay(self, user: User, scenarios: list[Scenario], options: RunOptions) -> list[ScenarioResult]:
        """Scenarios that need the same browser, leash and login share one replay job."""
        prepared = [self._scenarios.prepare(user, scenario, options) for scenario in scenarios]
        alike = defaultdict(list)
        for position, (job, scenario, _) in enumerate(prepared):
            alike[job.model_dump_json(exclude={"walk_id"}), repr(scenario.login_steps)].append(position)
        self._walks.check_running_limit(user)
        results: dict[int, ScenarioResult] = {}
        for positions in alike.values():
            job, _, login = prepared[positions[0]]
            job.config.time_limit_s *= len(positions)
            with blaming_login(job):
                replayed = self._client.replay(job, [prepared[at][1] for at in positions], login)
            results |= zip(positions, replayed, strict=True)
        return [results[position] for position in range(len(scenarios))]

    def _own(self, user: User) -> Findings:
        return Findings(self._client.archive, user.id)

    def _at(self, user: User, where: api.Where | None) -> tuple[Findings, str | None]:
        if where is None or not where.walk_id:
            return self._own(user), where.app_name if where else None
        walk = self._releases.finished(user, where.walk_id)
        findings = Findings(self._client.archive, walk.owner)
        findings.adopt(walk)
        return findings, walk.app_name


def _check_admin(user: User, deed: str) -> None:
    if not user.admin:
        raise Forbidden(f"Only an admin may {deed}.")
