"""Turns a caller's request into a job that may run."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urlsplit

from appwalker.api.jobs import cards_in
from appwalker.api.requests import NewWalk
from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.missions.expectations import expectations_in
from appwalker.model.modes import Mode, ModeRefused, has_model, settled
from appwalker.records.address_rule import AddressRule, endpoint_of, host_pattern, look_up
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.mission import MissionCard
from appwalker.records.step import Step
from appwalker.runtime.jobs import check_job
from appwalker.settings import Settings, variable
from appwalker.web.urls import app_name_of, device_in, is_device_url, is_web_url, origin_of
from appwalker_services.gateway.refusals import Invalid
from appwalker_services.gateway.users import User

_DEFAULT_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443, "redis": 6379, "rediss": 6379}
_SENTINEL_PORT = 26379


def job_of(user: User, request: NewWalk) -> WalkJob:
    """Its mode is mechanical until `Admission.settle` has had its say."""
    fields = request.model_dump(include=WalkConfig.model_fields.keys() - {"mode"})
    fields["goal"] = (request.goal or request.ai_goal or "").strip()
    try:
        fields["missions"] = cards_in(request.missions, "missions")
    except AppWalkerError as error:
        raise Invalid("missions", str(error).removeprefix("missions: ")) from None
    try:
        fields["expectations"] = expectations_in(request.expectations)
    except AppWalkerError as error:
        raise Invalid("expectations", str(error)) from None
    if request.spec and not request.spec.strip():
        raise Invalid("spec", "it is empty")
    if request.destructive_allowed:
        for pattern in request.destructive_label_allowlist:
            try:
                re.compile(pattern[3:] if pattern.startswith("re:") else "")
            except (re.error, OverflowError, RecursionError) as error:
                raise Invalid("destructive_label_allowlist", f"a regex is not valid: {error}") from None
        fields["allow_destructive"] += request.destructive_label_allowlist
    return WalkJob(
        app_url=request.app_url.strip(),
        app_name=request.app_name or app_name_of(request.app_url.strip()),
        project=request.project or None,
        owner=user.id,
        vm_name=request.vm_name or None,
        login_profile=request.login_profile or None,
        baseline=request.baseline or None,
        config=WalkConfig.model_validate(fields),
    )


class Admission:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self.attach_commands: Callable[[WalkJob], WalkJob] = lambda job: job
        """Set only where the caller is on this machine, and has given the app's own commands."""
        self._rule = AddressRule(
            allowed=_patterns(settings, "allow_hosts"),
            forbidden=[*_patterns(settings, "deny_hosts"), *_servers(settings)],
        )

    def forbid_port(self, port: int) -> None:
        """For a port on which this process listens."""
        self._rule.forbidden.append(f"localhost:{port}")

    def rule(self) -> AddressRule:
        workers = {address for member in self._client.roster.members() for address in member.listens_at}
        return self._rule.model_copy(update={"forbidden": [*self._rule.forbidden, *sorted(workers)]})

    def check_url(self, field: str, url: str, rule: AddressRule | None = None) -> None:
        try:
            if not is_web_url(url) or not url.isprintable():
                raise ValueError
            host, port = endpoint_of(url)
        except ValueError:
            raise Invalid(field, "it must be an http or https URL") from None
        if reason := (rule or self.rule()).refusal(host, port, look_up):
            raise Invalid(field, f"{origin_of(url)[:200]} is refused: {reason}")

    def admit(self, job: WalkJob, login: Login | None, steps: Iterable[Step] = ()) -> WalkJob:
        """The job with the address rule, which its testers then hold every request against."""
        check_fields(job)
        if login and (lack := login.lack()):
            raise Invalid(f"login.{lack[0]}", lack[1])
        rule, is_on_device = self.rule(), is_device_url(job.app_url)
        origins = _device_origins(job, login) if is_on_device else _origins(job, login, steps)
        for origin, field in dict(origins).items():
            self.check_url(field, origin, rule)
        testers = sorted({member.vm_name for member in self._client.roster.testers()})
        if job.vm_name and job.vm_name not in testers:
            raise Invalid("vm_name", f"there is no such tester; leave it out, or name one of {testers[:20]}")
        with _naming_field():
            job = self._client.routed(job, login)
        return self.attach_commands(job).model_copy(update={"address_rule": None if is_on_device else rule})

    def has_model(self) -> bool:
        return has_model(self._settings, self._client.roster.members())

    def settle(self, job: WalkJob, asked: Mode | None) -> WalkJob:
        try:
            return settled(job, asked, self._settings, self._client.roster.members())
        except ModeRefused as refusal:
            raise Invalid(refusal.field, refusal.problem) from None


def check_fields(job: WalkJob) -> None:
    with _naming_field():
        check_job(job)


@contextlib.contextmanager
def _naming_field() -> Iterator[None]:
    try:
        yield
    except AppWalkerError as error:
        field, _, problem = str(error).partition(": ")
        raise Invalid(field.removeprefix("config."), problem) from None


def _device_origins(job: WalkJob, login: Login | None) -> Iterator[tuple[str, str]]:
    """Where its tester would connect. What the device itself calls is beyond any rule."""
    if login and login.appium_url:
        yield origin_of(login.appium_url), "appium_url"
    if address := device_in(job.app_url):
        yield f"http://{address}", "app_url"


def _origins(job: WalkJob, login: Login | None, steps: Iterable[Step]) -> Iterator[tuple[str, str]]:
    """The field that callers know best comes last, so that it is the one named."""
    login = login or Login()
    expected = [one.card for one in job.config.expectations if one.card]
    for field, urls in (
        ("login.steps", _opened(login.steps)),
        ("login.login_url", [login.login_url or "/"]),
        ("steps", _opened(steps)),
        ("missions", _opened_by(job.config.missions)),
        ("expectations", _opened_by(expected)),
        ("allow_origins", job.config.allow_origins),
        ("start_urls", job.config.start_urls),
        ("app_url", [job.app_url]),
    ):
        for url in urls:
            if not url.startswith("/") or url.startswith(("//", "/\\")):
                yield url if "\\" in url else origin_of(url), field


def _opened_by(cards: Iterable[MissionCard]) -> list[str]:
    return [url for card in cards for url in (card.start or "/", *_opened(card.steps))]


def _opened(steps: Iterable[Step]) -> list[str]:
    return [step.value or "" for step in steps if step.action_type == "open_url"]


def _patterns(settings: Settings, field: str) -> list[str]:
    texts: list[str] = getattr(settings, field).replace(",", " ").split()
    try:
        for text in texts:
            host_pattern(text)
    except ValueError as error:
        raise AppWalkerError(f"{variable(field)}: {error}.") from None
    return texts


def _servers(settings: Settings) -> Iterator[str]:
    """The fleet's Redis, store and remote browser."""
    for url in filter(None, (settings.redis_url, settings.s3_endpoint, settings.cdp_url)):
        scheme, _, rest = url.strip().partition("://")
        for host in rest.rpartition("@")[2].partition("/")[0].split(","):
            parts = urlsplit(f"//{host}")
            if name := parts.hostname:
                port = parts.port or _DEFAULT_PORTS.get(scheme, _SENTINEL_PORT)
                yield f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
