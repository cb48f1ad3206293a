"""`walkthrough`: check the input, go through one form aloud, and write its folder."""

import contextlib
import dataclasses
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.model import Model, check_model, open_model
from appwalker.records.inspection import BrowserCall, BrowserView
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.settings import Settings
from appwalker.walkthrough import engine
from appwalker.walkthrough.records import Brief, NarrationLine, PageReport, Walkthrough
from appwalker.walkthrough.remote_browser import Send
from appwalker.walkthrough.source import read_source
from appwalker.walkthrough.source.records import SourceAnalysis
from appwalker.web.urls import origin_of
from appwalker_services.cli.embedded import embedded
from appwalker_services.cli.interrupts import INTERRUPTED, interruption
from appwalker_services.cli.jobs import check_browser, job_for, login_for, services, settings_for
from appwalker_services.cli.options import Options
from appwalker_services.cli.out_folder import OutFolder, claim
from appwalker_services.cli.reachability import check_reachable
from appwalker_services.cli.terminal import complain, note, print_json, say

DEFAULT_PARENT = Path("appwalker-out")
_STYLES = {"plain": "", "heading": "bold", "good": "green", "bad": "red"}
_STATUS_STYLES = {0: "bold green", 1: "bold red", 2: "bold yellow"}


@dataclasses.dataclass(frozen=True)
class Flags:
    """The options that only this command has."""

    folder: Path | None
    entry: Path | None
    form: str
    values: list[str]
    retries: int
    negative: bool
    analyze_only: bool
    out: Path | None
    expect: str = ""


def walk_through(options: Options, flags: Flags) -> int:
    if not options.url:
        raise AppWalkerError("give the form's URL, like `appwalker walkthrough http://localhost:3000/signup`")
    settings = settings_for(options)
    brief = _brief(options.url, options, flags, settings)
    login = login_for(options.url, options, brief.job)
    model = _model(settings, login)
    folder = flags.out or (None if brief.analyze_only else _new_folder())
    with contextlib.ExitStack() as stack:
        out = stack.enter_context(claim(folder)) if folder else None
        if out:
            check_free(out)
        interrupted = stack.enter_context(interruption())
        send = _connect(stack, brief, login, settings, options)
        finished = engine.walk_through(
            brief, send, login=login, model=model, listener=_narrate, cancelled=interrupted
        )
        if out:
            _write(out, finished.files)
    _conclude(finished.record, folder, as_json=options.json)
    return INTERRUPTED if finished.record.status == "interrupted" else finished.record.exit_status


def check_free(out: OutFolder) -> None:
    """Writing removes what App Walker put there before."""
    if (out.path / "walk.json").exists():
        raise AppWalkerError(f"{out.path} holds a walk's results; choose another --out")
    out.refuse_foreign((engine.REPORT, engine.TRACE, engine.RECORD), (engine.SCREENSHOTS,))


def _brief(url: str, options: Options, flags: Flags, settings: Settings) -> Brief:
    if flags.entry and not flags.folder:
        raise AppWalkerError("--entry names a file in --folder; give that too")
    if flags.negative and flags.analyze_only:
        raise AppWalkerError("--negative submits the form and --analyze-only does not; give only one")
    pairs = [value.partition("=") for value in flags.values]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise AppWalkerError("--value: write it like FIELD=TEXT")
    values = {name.strip(): text for name, _, text in pairs}
    job = job_for(url, dataclasses.replace(options, values=options.values | values), settings)
    return Brief(
        job=job,
        source=read_source(flags.folder, flags.entry, job.app_url) if flags.folder else SourceAnalysis(),
        form=flags.form,
        inputs=values,
        expect=flags.expect.strip(),
        retries=flags.retries,
        negative=flags.negative,
        analyze_only=flags.analyze_only,
    )


def _model(settings: Settings, login: Login | None) -> Model | None:
    if settings.model and (trouble := check_model(settings)):
        note(f"Note: {trouble}")
    return open_model(settings, login=login)


def _new_folder() -> Path:
    name = f"walkthrough-{datetime.now():%Y%m%d-%H%M%S}"
    folders = (DEFAULT_PARENT / (f"{name}-{count}" if count > 1 else name) for count in range(1, 1000))
    return next(folder for folder in folders if not folder.exists())


def _connect(
    stack: contextlib.ExitStack, brief: Brief, login: Login | None, settings: Settings, options: Options
) -> Send:
    """A failure here is the walkthrough's own end, so that it still reports on the source."""
    job = brief.job
    try:
        check_browser(settings)
        check_reachable(job.app_url, settings, insecure=options.insecure)
        client = stack.enter_context(
            services(settings, options) if settings.redis_url else _tester(settings, options)
        )
        login = login or _stored_login(client, job)
    except AppWalkerError as error:
        problem = error

        def refuse(_: BrowserCall) -> BrowserView:
            raise problem

        return refuse
    return lambda call: client.browsers.call(call, job.vm_name, login if call.job else None)


def _stored_login(client: Client, job: WalkJob) -> Login | None:
    if job.login_profile is None:
        return None
    profile = client.profiles.get(job.owner, job.login_profile)
    if profile.origin != origin_of(job.app_url):
        raise AppWalkerError(
            f"--profile {job.login_profile} is for {profile.origin}, and is sent nowhere else"
        )
    return client.browsers.unseal(profile.sealed_login)


@contextlib.contextmanager
def _tester(settings: Settings, options: Options) -> Iterator[Client]:
    """The actuator alone, with none of the browsers that walks use."""
    from appwalker.runtime.logs import log_to
    from appwalker_services.actuator.service import ActuatorService

    if options.verbose:
        log_to(None, settings.log_level)
    with contextlib.closing(ActuatorService(settings)) as actuator:
        actuator.browser_version = ""  # finding out would start one
        with embedded(settings, [actuator]) as client:
            yield client


def _narrate(line: NarrationLine) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone
        note("" if line.tone == "heading" else "  ", (line.text, _STYLES[line.tone]))


def _write(out: OutFolder, files: dict[str, bytes]) -> None:
    try:
        taken = out.write(files.items(), remove_stale=True)
        (out.path / engine.SCREENSHOTS).mkdir(exist_ok=True)
    except OSError as error:
        raise AppWalkerError(f"cannot write to {out.path}: {error.strerror}") from None
    for name in taken:
        note(f"Left {out.path / name} alone: it is not as App Walker wrote it.")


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
        say((record.headline, _STATUS_STYLES[record.exit_status]), stderr=as_json)
    if folder:
        say(("Report: ", "bold"), str(folder / engine.REPORT), stderr=as_json)
        say(("Trace:  ", "bold"), str(folder / engine.TRACE), stderr=as_json)


def _print_page(title: str, page: PageReport) -> None:
    say((title, "bold"))
    for field in page.fields:
        about = ", ".join(filter(None, (field.type, field.label and f'"{field.label}"')))
        say(
            "  ",
            (field.name, "bold"),
            f" ({about})" * bool(about),
            "" if field.value is None else f" = {field.value}",
        )
        for rule in field.rules:
            say(f"    {rule.text} ", (f"({rule.place})", "dim"))
    if page.button:
        say(f'  Sent with "{page.button}"')
