"""From options to what the services take: settings, a job and a login."""

import base64
import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError
from appwalker.records.address_rule import is_loopback
from appwalker.records.config import MAX_GOAL_CHARACTERS, WalkConfig
from appwalker.records.job import LOCAL_OWNER, WalkJob
from appwalker.records.login import Login
from appwalker.records.mission import MissionCard
from appwalker.records.step import Step
from appwalker.runtime import jobs
from appwalker.secrets.saved_logins import load_session
from appwalker.secrets.urls import secrets_in
from appwalker.settings import Settings, load_settings
from appwalker.storage.spec_files import load_spec
from appwalker.web.addresses import page_url, split_userinfo
from appwalker.web.scope import Scope
from appwalker.web.urls import app_name_of, is_device_url, origin_of
from appwalker_services.cli.options import MAX_WORKERS, WRITING, Options, flag_of, variable_of
from appwalker_services.cli.platform_options import check_platform

if TYPE_CHECKING:
    from appwalker.runtime.roster import Member


def settings_for(options: Options) -> Settings:
    browser = "none" if is_device_url(options.url or "") else options.browser
    install = options.install and options.install.absolute()
    settings = load_settings(
        browsers=options.workers,
        headed=options.headed,
        cdp_url=options.cdp_url,
        browser=browser,
        install=install,
    )
    if install and settings.redis_url:
        raise AppWalkerError("--install cannot reach the fleet's devices; install the app there first")
    if install and not install.exists():
        raise AppWalkerError(f"--install: there is no file {install}")
    if options.cdp_url and settings.browser != "chromium":
        raise AppWalkerError("--cdp-url is for Chromium")
    if settings.redis_url and (options.headed or options.cdp_url):
        flag = "--headed" if options.headed else "--cdp-url"
        raise AppWalkerError(f"{flag} cannot reach the fleet's browsers; unset APPWALKER_REDIS_URL to use it")
    most, where = (jobs.MAX_WORKERS, "a fleet") if settings.redis_url else (MAX_WORKERS, "this machine")
    if (options.workers or 0) > most:
        raise AppWalkerError(
            f"--workers: '{options.workers}' is not a whole number from 1 to {most:,}, on {where}"
        )
    # With no fleet, this process is the only tester there is.
    return settings.model_copy(update={"vm_name": options.tester}) if options.tester else settings


def check_browser(settings: Settings) -> None:
    """Raise where this process would need a browser that it cannot start."""
    from appwalker_services.actuator.platforms import find_browser, find_firefox

    if settings.redis_url or settings.cdp_url or settings.browser == "none":
        return
    {"chromium": find_browser, "firefox": find_firefox}[settings.browser](settings)
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if settings.headed and not has_screen:
        raise AppWalkerError("a headed browser needs a screen, and DISPLAY is not set")


def job_for(url: str, options: Options, settings: Settings, walk_id: str | None = None) -> WalkJob:
    app_url = split_userinfo(url)[0]
    for name in WRITING:
        if options.read_only and getattr(options, name):
            raise AppWalkerError(
                f"{flag_of(name)} cannot hold in a walk that is set to read-only; add --allow-writes"
            )
    check_platform(app_url, options)
    given = {
        "browser": options.browser,
        "device": options.device,
        "input": options.input,
        "clear_data": options.clear_data or bool(options.install),
        "goal": _goal(options),
        "missions": _cards(options),
        "spec": load_spec(options.spec) if options.spec else None,
        "model_calls": options.model_calls,
        "model_tokens": options.model_tokens,
        "fail_on_judgement": options.fail_on_judgement,
        "max_states": options.max_states,
        "max_depth": options.max_depth,
        "max_actions": options.max_actions,
        "time_limit_s": options.time_limit,
        "workers": _workers(app_url, options, settings),
        "seed": options.seed,
        "delay_s": options.delay,
        "start_urls": [_page("start_url", text, app_url) for text in options.start_url],
        "allow_origins": options.allow_origin,
        "exclude": options.exclude,
        "allow_writes": False if options.read_only else options.allow_writes or None,
        "allow_edits": options.allow_edits,
        "clean_up": options.clean_up,
        "disposable": options.disposable,
        "allow_requests": options.allow_request,
        "allow_destructive": options.allow_destructive,
        "insecure": options.insecure,
        "viewport": options.viewport,
        "locale": options.locale,
        "fuzz": options.fuzz,
        "experiments": ",".join(options.experiments) or None,
        "accessibility": options.accessibility,
        "values": options.values,
        "ignore": options.ignore,
        "fail_on": options.fail_on,
        "min_coverage": options.min_coverage,
    }
    job = WalkJob(
        **({} if walk_id is None else {"walk_id": _checked_id(walk_id)}),
        app_url=app_url,
        app_name=options.app or app_name_of(app_url),
        project=options.project,
        owner=options.owner or LOCAL_OWNER,
        vm_name=options.tester,
        login_profile=options.profile,
        config=WalkConfig.model_validate({key: value for key, value in given.items() if value is not None}),
    )
    if options.experiments and not settings.redis_url:  # a fleet may have others installed
        from appwalker_services.diagnostics.registry import discover

        if unknown := discover().unknown_experiment(job.config.experiments):
            raise AppWalkerError(f"--experiments: {unknown}")
    scope = Scope.of(job)
    for start in job.config.start_urls:
        if not scope.allows_origin(start):
            raise AppWalkerError(
                f"--start-url {start} is outside the app; add --allow-origin {origin_of(start)}"
            )
        if scope.excludes(start):
            raise AppWalkerError(f"--start-url {start} matches --exclude")
    return job


def with_mode(job: WalkJob, options: Options, settings: Settings) -> WalkJob:
    """Whoever types --mode hybrid or --goal is there to be told that it cannot be had."""
    from appwalker.model.modes import NO_MODEL, ModeRefused, has_model, settled

    fleet = _fleet(settings) if settings.redis_url and options.mode != "mechanical" else []
    if options.mode != "mechanical" and not has_model(settings, fleet):
        if options.mode:
            raise AppWalkerError(f"--mode {options.mode} {NO_MODEL}, or use --mode mechanical")
        if options.goal:
            raise AppWalkerError(f"--goal {NO_MODEL}")
    try:
        return settled(job, options.mode, settings, fleet)
    except ModeRefused as refusal:
        if refusal.field == "spec":
            raise AppWalkerError(f"--spec: {refusal.problem}") from None
        if refusal.field == "missions":
            raise AppWalkerError(f"--mission: {refusal.problem}") from None
        raise AppWalkerError(f"{refusal.problem}: --mode mechanical") from None


def login_for(url: str, options: Options, job: WalkJob) -> Login | None:
    steps = _login_steps(options.login_scenario, job.app_url) if options.login_scenario else []
    if not (options.password or steps or options.session):
        for name in ("username", "totp_secret", "login_url"):
            if getattr(options, name):
                raise AppWalkerError(
                    f"{flag_of(name)} needs a password: give --password or APPWALKER_PASSWORD"
                )
    if missing := missing_secret(steps, options):
        raise AppWalkerError(f"{options.login_scenario} needs {missing}")
    for card in job.config.missions:
        if not options.profile and (missing := missing_secret(card.steps, options)):
            raise AppWalkerError(f"--mission: {card.name!r} needs {missing}")
    origins = Scope.of(job).origins
    login = Login(
        username=options.username,
        password=options.password,
        totp_secret=options.totp_secret,
        login_url=_page("login_url", options.login_url, job.app_url) if options.login_url else None,
        steps=steps,
        headers=_headers(options, options.basic_auth or split_userinfo(url)[1]),
        session=load_session(options.session, job.app_url, origins) if options.session else None,
        url_secrets=dict(options.url_secret),
    )
    if is_device_url(url):
        login = login.through(options.appium_url, dict(options.capability))
    return secrets_in(url, login)


def missing_secret(steps: list[Step], options: Options) -> str | None:
    """How to give the first secret that the steps type and the options lack."""
    typed = " ".join(step.value or "" for step in steps)
    for placeholder in re.findall(r"\{\{(username|password|totp)\}\}", typed):
        name = "totp_secret" if placeholder == "totp" else placeholder
        if not getattr(options, name):
            return f"{flag_of(name)} or {variable_of(name)}"
    return None


def _goal(options: Options) -> str:
    goal = (options.goal or "").strip()
    if len(goal) > MAX_GOAL_CHARACTERS:
        raise AppWalkerError(f"--goal: it is longer than {MAX_GOAL_CHARACTERS} characters")
    return goal


def _cards(options: Options) -> list[MissionCard]:
    if not options.mission:
        return []
    from appwalker.missions import load_cards

    cards = [card for path in dict.fromkeys(options.mission) for card in load_cards(path)]
    if len(cards) > jobs.MAX_MISSIONS:
        raise AppWalkerError(f"--mission: there are {len(cards)} cards, and the most is {jobs.MAX_MISSIONS}")
    for name, count in Counter(card.name for card in cards).items():
        if count > 1:
            raise AppWalkerError(f"--mission: {count} cards are called {name!r}; give each its own `name`")
    return cards


def _fleet(settings: Settings) -> "list[Member]":
    from appwalker.client import Client

    with Client.of(settings) as client:
        return client.roster.members()


def _checked_id(walk_id: str) -> str:
    try:
        return WalkJob(walk_id=walk_id, app_url="").walk_id
    except ValueError:
        raise AppWalkerError(f"--id: {walk_id!r} is not up to 80 letters, digits, dots and dashes") from None


def _page(name: str, text: str, app_url: str) -> str:
    try:
        return page_url(text, app_url)
    except ValueError as error:
        raise AppWalkerError(f"{flag_of(name)}: {error}") from None


def _headers(options: Options, basic_auth: str | None) -> dict[str, str]:
    headers = dict(options.header)
    if basic_auth:
        if any(name.lower() == "authorization" for name in headers):
            raise AppWalkerError("basic authentication and an Authorization header conflict; give only one")
        headers["Authorization"] = "Basic " + base64.b64encode(basic_auth.encode()).decode()
    return headers


def _login_steps(path: Path, app_url: str) -> list[Step]:
    from appwalker.storage.scenario_files import load_scenarios, rebase

    scenario, *others = load_scenarios(path)
    if others:
        raise AppWalkerError(f"--login-scenario takes one scenario, and {path} holds {len(others) + 1}")
    return rebase(scenario, origin_of(app_url)).steps


def _workers(app_url: str, options: Options, settings: Settings) -> int:
    """Without the user's word, only an app on this machine that needs no pause gets more than the default."""
    is_local = all(map(is_loopback, [app_url, *options.allow_origin]))
    is_led = options.mode == "ai"  # a model that leads hands out work by this number
    return settings.most_contexts if is_local and not (options.delay or is_led) else settings.browsers
