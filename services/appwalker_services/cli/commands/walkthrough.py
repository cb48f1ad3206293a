"""Fill in one form, correct it until it is accepted, and write a report and a trace."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from appwalker.errors import AppWalkerError
from appwalker_services.cli.interrupts import INTERRUPTED, interruption
from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import IN_A_BROWSER, Options
from appwalker_services.cli.out_folder import DEFAULT_PARENT, OutFolder, claim
from appwalker_services.cli.parameters import flag
from appwalker_services.cli.terminal import STATUS_STYLES, complain, note, print_json, say

if TYPE_CHECKING:
    from appwalker.client import Client
    from appwalker.records.inspection import BrowserCall, BrowserView
    from appwalker.records.job import WalkJob
    from appwalker.records.login import Login
    from appwalker.settings import Settings
    from appwalker.walkthrough.records import NarrationLine, PageReport, Walkthrough
    from appwalker.walkthrough.remote_browser import Send

_STYLES = {"plain": "", "heading": "bold", "good": "green", "bad": "red"}
_FORM = "A part of the form's heading or button. Default: the main form."
_VALUE = "A field's value, by its name or label. Repeatable."
_EXPECT = "What the page says once it has taken the form."
_RETRIES = "Corrections for each page of the form."
_NEGATIVE = "Check that each rule rejects a value that breaks it."
_ANALYZE = "Print the fields, rules and inputs; submit nothing."
_OUT = "Default: a new folder in appwalker-out/."


@with_options(*IN_A_BROWSER, url=True)
def command(
    options: Options,
    folder: Annotated[
        Path | None, flag("--folder DIR", "The form's source, to read its rules.", "folder")
    ] = None,
    entry: Annotated[Path | None, flag("--entry FILE", "The page's file in --folder.", "entry")] = None,
    form: Annotated[str, flag("--form TEXT", _FORM, "form", show_default=False)] = "",
    value: Annotated[list[str] | None, flag("--value FIELD=TEXT", _VALUE, "value")] = None,
    expect: Annotated[str, flag("--expect TEXT", _EXPECT, "expect", show_default=False)] = "",
    retries: Annotated[int, flag("--retries N", _RETRIES, "retries", min=0, max=20)] = 3,
    negative: Annotated[bool, flag("--negative", _NEGATIVE, "negative")] = False,
    analyze_only: Annotated[bool, flag("--analyze-only", _ANALYZE, "analyze_only")] = False,
    out: Annotated[Path | None, flag("--out DIR", _OUT, "walkthrough_out")] = None,
) -> int:
    from appwalker.model import check_model, open_model
    from appwalker.secrets.urls import without_secrets
    from appwalker.walkthrough import engine
    from appwalker.walkthrough.records import Brief
    from appwalker.walkthrough.source import read_source
    from appwalker.walkthrough.source.records import SourceAnalysis
    from appwalker_services.cli.jobs import job_for, login_for, settings_for

    if not options.url:
        raise AppWalkerError("give the form's URL, like `appwalker walkthrough http://localhost:3000/signup`")
    settings = settings_for(options)
    if entry and not folder:
        raise AppWalkerError("--entry names a file in --folder; give that too")
    if negative and analyze_only:
        raise AppWalkerError("--negative submits the form and --analyze-only does not; give only one")
    inputs = _inputs(value or [])
    job = job_for(options.url, dataclasses.replace(options, values=options.values | inputs), settings)
    job, login = without_secrets(job, login_for(options.url, options, job))
    brief = Brief(
        job=job,
        source=read_source(folder, entry, job.app_url) if folder else SourceAnalysis(),
        form=form,
        inputs=inputs,
        expect=expect.strip(),
        retries=retries,
        negative=negative,
        analyze_only=analyze_only,
    )
    if settings.model and (trouble := check_model(settings)):
        note(f"Note: {trouble}")
    model = open_model(settings, login=login)
    out = out or (None if analyze_only else _new_folder())
    with contextlib.ExitStack() as stack:
        claimed = stack.enter_context(claim(out)) if out else None
        if claimed:
            claimed.check_free_for_walkthrough()
        interrupted = stack.enter_context(interruption())
        send = _connect(stack, job, login, settings, options)
        finished = engine.walk_through(
            brief, send, login=login, model=model, listener=_narrate, cancelled=interrupted
        )
        if claimed:
            _write(claimed, finished.files, engine.SCREENSHOTS)
    _conclude(finished.record, out, as_json=options.json)
    if out:
        say(("Report: ", "bold"), str(out / engine.REPORT), stderr=options.json)
        say(("Trace:  ", "bold"), str(out / engine.TRACE), stderr=options.json)
    return INTERRUPTED if finished.record.status == "interrupted" else finished.record.exit_status


def _inputs(texts: list[str]) -> dict[str, str]:
    pairs = [text.partition("=") for text in texts]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise AppWalkerError("--value: write it like FIELD=TEXT")
    return {name.strip(): text for name, _, text in pairs}


def _new_folder() -> Path:
    name = f"walkthrough-{datetime.now():%Y%m%d-%H%M%S}"
    folders = (DEFAULT_PARENT / (f"{name}-{count}" if count > 1 else name) for count in range(1, 1000))
    return next(folder for folder in folders if not folder.exists())


def _connect(
    stack: contextlib.ExitStack, job: WalkJob, login: Login | None, settings: Settings, options: Options
) -> Send:
    """A failure here is the walkthrough's own end, so that it still reports on the source."""
    from appwalker_services.cli import embedded, jobs, reachability

    connect = embedded.connect if settings.redis_url else _tester
    try:
        jobs.check_browser(settings)
        reachability.check_reachable(job.app_url, settings, insecure=options.insecure)
        client = stack.enter_context(connect(settings, verbose=options.verbose))
        if not (login and login.has_credentials) and (stored := _stored_login(client, job)):
            login = login.onto(stored) if login else stored
    except AppWalkerError as error:
        problem = error

        def refuse(_: BrowserCall) -> BrowserView:
            raise problem

        return refuse
    return lambda call: client.browsers.call(call, job.vm_name, login if call.job else None)


def _stored_login(client: Client, job: WalkJob) -> Login | None:
    from appwalker.web.urls import origin_of

    if job.login_profile is None:
        return None
    profile = client.profiles.get(job.owner, job.login_profile)
    if profile.origin != origin_of(job.app_url):
        raise AppWalkerError(
            f"--profile {job.login_profile} is for {profile.origin}, and is sent nowhere else"
        )
    return client.browsers.unseal(profile.sealed_login)


@contextlib.contextmanager
def _tester(settings: Settings, *, verbose: bool) -> Iterator[Client]:
    """The actuator alone, with none of the browsers that walks use."""
    from appwalker.runtime.logs import log_to
    from appwalker_services.actuator.service import ActuatorService
    from appwalker_services.cli.embedded import embedded

    if verbose:
        log_to(None, settings.log_level)
    with contextlib.closing(ActuatorService(settings)) as actuator:
        actuator.browser_version = ""  # finding out would start one
        with embedded(settings, [actuator]) as client:
            yield client


def _narrate(line: NarrationLine) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone
        note("" if line.tone == "heading" else "  ", (line.text, _STYLES[line.tone]))


def _write(out: OutFolder, files: dict[str, bytes], screenshots: str) -> None:
    try:
        taken = out.write(files.items(), remove_stale=True)
        (out.path / screenshots).mkdir(exist_ok=True)
    except OSError as error:
        raise AppWalkerError(f"cannot write to {out.path}: {error.strerror}") from None
    out.tell_of(taken)


def _conclude(record: Walkthrough, folder: Path | None, *, as_json: bool) -> None:
    if as_json:
        print_json(record.model_dump(mode="json") | {"out": folder and str(folder)})
    elif record.status == "analyzed":
        for page in record.pages:
            _print_page(f"{page.title} ({page.url})", page)
        for page in record.source_only:
            _print_page(f"Only in the source: {page.source}", page)
    for problem in record.problems:
        note(("On the way: ", "yellow"), problem)
    if record.status == "blocked":
        complain(record.reason)
    else:
        say((record.headline, STATUS_STYLES[record.exit_status]), stderr=as_json)


def _print_page(title: str, page: PageReport) -> None:
    say((title, "bold"))
    for field in page.fields:
        about = ", ".join(filter(None, (field.type, field.label and f'"{field.label}"')))
        value = "" if field.value is None else f" = {field.value}"
        say("  ", (field.name, "bold"), f" ({about})" * bool(about), value)
        for rule in field.rules:
            say(f"    {rule.text} ", (f"({rule.place})", "dim"))
    if page.button:
        say(f'  Sent with "{page.button}"')
