"""Scenarios: save, list, change, delete and run them."""

import re
import secrets
from urllib.parse import urlsplit

from appwalker.api.replies import ScenarioPage, ScenarioRun
from appwalker.api.requests import RunOptions, ScenarioQuery
from appwalker.client import Client
from appwalker.records.base import FORMAT_VERSION
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.secrets.urls import UrlSecrets, secrets_in
from appwalker.storage.scenario_files import MAX_STEPS, home_of, rebase, step_problem
from appwalker.web.urls import app_name_of, is_app_url, is_device_url, origin_of
from appwalker_services.gateway.operations.admission import Admission
from appwalker_services.gateway.operations.walks import Walks, blaming_login
from appwalker_services.gateway.paging import cut, plain_name
from appwalker_services.gateway.refusals import Invalid, NoSuchRecord
from appwalker_services.gateway.users import User

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,79}")


class Scenarios:
    def __init__(self, client: Client, walks: Walks, admission: Admission) -> None:
        self._client = client
        self._store = client.archive.store
        self._walks = walks
        self._admission = admission

    def get(self, user: User, scenario_id: str) -> Scenario:
        found = self._visible(user, [_key(scenario_id)]) if _ID.fullmatch(scenario_id) else []
        if not found:
            raise NoSuchRecord("scenario", scenario_id)
        return found[0]

    def page(self, user: User, query: ScenarioQuery) -> ScenarioPage:
        """By app and name."""
        keys = None
        if query.walk_id:  # a later walk that finds the same bug at the same address takes the scenario over
            keys = [_key(one) for one in self._walks.summary(user, query.walk_id).walk.scenario_ids]
        wanted = [
            one
            for one in self._visible(user, keys)
            if plain_name(query.app_name or one.app_name) == plain_name(one.app_name)
            and query.severity in (None, one.severity)
        ]
        page, counts = cut(sorted(wanted, key=lambda one: (one.app_name, one.name, one.scenario_id)), query)
        return ScenarioPage(scenarios=page, **counts)

    def save(self, user: User, scenario: Scenario) -> Scenario:
        """It gets a new id, whatever id it brings."""
        return self._write(scenario, secrets.token_hex(6), user.id)

    def replace(self, user: User, scenario_id: str, scenario: Scenario) -> Scenario:
        return self._write(scenario, scenario_id, self.get(user, scenario_id).owner)

    def clear_flag(self, user: User, scenario_id: str) -> None:
        self._client.archive.save_scenario(self.get(user, scenario_id).model_copy(update={"needs_look": ""}))

    def delete(self, user: User, scenario_id: str) -> None:
        self._store.delete([_key(self.get(user, scenario_id).scenario_id)])

    def run(self, user: User, scenario_id: str, options: RunOptions | None = None) -> ScenarioRun:
        """Replay it in a fresh browser context, and wait for the outcome."""
        job, scenario, login = self.prepare(user, self.get(user, scenario_id), options or RunOptions())
        self._walks.check_running_limit(user)
        with blaming_login(job):
            [result] = self._client.replay(job, [scenario], login)
        return ScenarioRun(scenario_id=scenario_id, **result.model_dump())

    def prepare(
        self, user: User, scenario: Scenario, options: RunOptions
    ) -> tuple[WalkJob, Scenario, Login | None]:
        """What `Client.replay` takes, once the address rule and the login have been checked."""
        if options.base_url and not is_device_url(options.base_url):
            self._admission.check_url("base_url", options.base_url)
        scenario = rebase(scenario, options.base_url or origin_of(scenario.app_url))
        given = options.model_dump(include=set(WalkConfig.model_fields), exclude_none=True)
        set_up = scenario.model_dump(include={"viewport", "locale", "insecure", "browser", "input"})
        job = WalkJob(
            app_url=scenario.app_url,
            app_name=scenario.app_name,
            owner=user.id,
            vm_name=options.vm_name or None,
            login_profile=options.login_profile or None,
            config=WalkConfig.model_validate(self._permissions(user, scenario) | set_up | given),
        )
        login = (options.base_url and secrets_in(options.base_url, options.login)) or options.login
        login = options.with_appium(login and login.by_steps(scenario.login_steps))
        has_login = (login and login.has_credentials) or job.login_profile
        if scenario.needs_login and not (has_login or scenario.got_in_by):
            if scenario.app_name not in (profile.name for profile in self._client.profiles.all(user.id)):
                raise Invalid("login", "the scenario needs one: give `login` or `login_profile`")
            job.login_profile = scenario.app_name
        return self._admission.admit(job, login, scenario.steps), scenario, login

    def _permissions(self, user: User, scenario: Scenario) -> dict[str, object]:
        """What the scenario's walk was allowed to do, at that same origin, and what it ignored anywhere."""
        summary = self._client.archive.summary(scenario.walk_id) if scenario.walk_id else None
        walk = summary.walk if summary else None
        if not walk or not user.may_see(walk.owner):
            return {}
        allowing = (name for name in WalkConfig.model_fields if name.startswith("allow_"))
        names = {"exclude", "clean_up", "disposable", "clear_data", "device", *allowing}
        is_home = origin_of(walk.app_url) == origin_of(scenario.app_url)
        return walk.config.model_dump(include={"ignore", *(names if is_home else ())})

    def _visible(self, user: User, keys: list[str] | None) -> list[Scenario]:
        return [one for one in self._client.archive.scenarios(keys) if user.may_see(one.owner)]

    def _write(self, scenario: Scenario, scenario_id: str, owner: str) -> Scenario:
        scenario = _checked(scenario)
        scenario.scenario_id, scenario.owner, scenario.edited = scenario_id, owner, True
        scenario.name = scenario.name or f"scenario_{scenario_id}"
        self._client.archive.save_scenario(scenario)
        return scenario


def _checked(scenario: Scenario) -> Scenario:
    if scenario.format_version != FORMAT_VERSION:
        raise Invalid("format_version", f"this App Walker takes {FORMAT_VERSION}")
    for field, steps in (("steps", scenario.steps), ("login_steps", scenario.login_steps)):
        if len(steps) > MAX_STEPS:
            raise Invalid(field, f"the most is {MAX_STEPS}")
        for number, step in enumerate(steps):
            if problem := step_problem(step):
                raise Invalid(f"{field}.{number}", f"{step.action_type} needs {problem}")
    app_url = home_of(scenario)
    if not is_app_url(app_url):
        raise Invalid("app_url", "give an http or https URL here, or in an open_url step")
    hidden = UrlSecrets()
    update = {
        "app_url": hidden.url(app_url),
        "steps": hidden.steps(scenario.steps, app_url),
        "login_steps": hidden.steps(scenario.login_steps, app_url),
        "app_name": scenario.app_name or app_name_of(app_url),
        "title": scenario.title or scenario.name,
    }
    if "@" in urlsplit(app_url).netloc or (hidden.login and hidden.login.headers):
        raise Invalid("steps", "a user and password belong in a login, not in a URL")
    return scenario.model_copy(update=update)


def _key(scenario_id: str) -> str:
    return f"scenarios/{scenario_id}.json"
