"""Carries out a walkthrough. Whatever happens, it ends with a record and the files that go with it."""

import threading
import time
from collections import Counter
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from appwalker.errors import AppWalkerError
from appwalker.model import Model
from appwalker.records.login import Login
from appwalker.text.formatting import counted, listed, one_line
from appwalker.text.phrases import plain
from appwalker.text.words import says
from appwalker.traces import trace_zip
from appwalker.walkthrough.form_page import source_report
from appwalker.walkthrough.happy_path import HappyPath
from appwalker.walkthrough.narrator import Listener, Narrator
from appwalker.walkthrough.negative import RuleTester
from appwalker.walkthrough.page_filler import PageFiller
from appwalker.walkthrough.records import Brief, PageReport, Status, SubmitAttempt, Walkthrough
from appwalker.walkthrough.remote_browser import Interrupted, RemoteBrowser, Send
from appwalker.walkthrough.report import report_of
from appwalker.walkthrough.source.records import SourceAnalysis

REPORT, TRACE, RECORD, SCREENSHOTS = "report.md", "trace.zip", "walkthrough.json", "screenshots"
_MOST_SOURCE_FORMS = 10


@dataclass(frozen=True)
class Finished:
    record: Walkthrough
    files: dict[str, bytes]


def walk_through(
    brief: Brief,
    send: Send,
    *,
    login: Login | None = None,
    model: Model | None = None,
    listener: Listener = lambda _: None,
    cancelled: threading.Event | None = None,
) -> Finished:
    """`send` makes a call to a tester, with the login."""
    began, job, source = time.monotonic(), brief.job, brief.source
    record = Walkthrough(url=job.app_url, entry=source.entry, source_files=source.files)
    narrator, is_login = Narrator(record, login, listener), _is_the_login(job.app_url, login)
    browser = RemoteBrowser(send, brief, narrator, cancelled or threading.Event(), logs_in=not is_login)
    happy_path = HappyPath(brief, browser, narrator, model, is_login=is_login)
    _tell_source(source, narrator)
    try:
        if brief.analyze_only:
            happy_path.analyze()
            record.status, record.reason = "analyzed", "nothing was typed or submitted"
        else:
            last = happy_path.go()
            if brief.negative and last.outcome != "held":
                filler = PageFiller(brief, browser, narrator, is_quiet=True, is_login=is_login)
                RuleTester(happy_path, filler, narrator).check_all()
            record.status, record.reason = _conclusion(last, record, brief)
    except Interrupted:
        pass
    except AppWalkerError as error:
        if not (cancelled and cancelled.is_set()):
            record.status, record.reason = "blocked", str(error)
        if brief.analyze_only and source.forms:
            record.status = "analyzed"
            record.reason = f"from the source alone, since the page was not read: {error}"
    finally:
        browser.close()
    _add_unseen(brief, happy_path, narrator)
    record.model, record.seconds = model.usage if model else None, round(time.monotonic() - began, 2)
    record = narrator.redactor.record(record)
    files = {
        REPORT: report_of(record).encode(),
        RECORD: record.model_dump_json(indent=2).encode(),
        TRACE: trace_zip(browser.recording, f"Walkthrough of {record.url}", job.config.viewport),
    }
    return Finished(record, files | narrator.screenshots)


def _is_the_login(url: str, login: Login | None) -> bool:
    """Whoever gives a password and the login page's URL wants it typed there."""
    if not (login and login.password) or login.steps or login.session:
        return False
    parts = urlsplit(url)
    page = (parts.fragment or parts.path).rstrip("/").rpartition("/")[2]
    actions = [value for _, value in parse_qsl(parts.query) if "/" not in value]
    return url == login.login_url or any(says("login", text) for text in (page, *actions))


def _tell_source(source: SourceAnalysis, narrator: Narrator) -> None:
    if source != SourceAnalysis():
        entry = f", from {source.entry}" if source.entry else ""
        files, forms = counted(len(source.files), "source file"), counted(len(source.forms), "form")
        narrator.say(f"Read {files}{entry}: {forms}", "heading")
    for note in source.notes:
        narrator.note(note)


def _conclusion(last: SubmitAttempt, record: Walkthrough, brief: Brief) -> tuple[Status, str]:
    if last.outcome == "held":
        return "blocked", last.reason + (f". {last.flag} allows it" if last.flag else "")
    if last.outcome == "rejected":
        tries = counted(sum(one.outcome == "rejected" for one in record.pages[-1].attempts) or 1, "attempt")
        said = [
            f'{one.field}{": " * bool(one.field)}"{one_line(one.message, 160)}"'
            for one in last.complaints[:3]
        ]
        return "failed", f"the form was rejected in {tries} ({'; '.join(said) or last.reason})"
    if last.outcome == "unconfirmed":
        hint = "" if brief.expect else ". If that is success, --expect names the text that shows it"
        return "unconfirmed", last.reason + hint
    if last.outcome != "accepted":
        return "failed", last.reason
    counts = Counter(check.result for check in record.checks)
    if loose := [f"{one.field} ({one.rule.text})" for one in record.checks if one.result == "not_enforced"]:
        more = [f"{len(loose) - 5} more"] * (len(loose) > 5)
        rules = f"{counted(len(loose), 'rule')}: {listed(loose[:5] + more)}"
        return "failed", f"the form was accepted, but it does not enforce {rules}"
    rules = f"; {counted(counts['enforced'], 'rule')} enforced" if record.checks else ""
    rules += f", {counts['untested']} could not be tested" * bool(counts["untested"])
    return "passed", f"the form was accepted: {last.reason}{rules}"


def _add_unseen(brief: Brief, happy_path: HappyPath, narrator: Narrator) -> None:
    """What the source or the user names, and no page showed."""
    live = [one for form_page in happy_path.form_pages for one in form_page.form.fields]
    joined = [form_page.form.source for form_page in happy_path.form_pages if form_page.form.source]
    if brief.source.forms and happy_path.form_pages and not joined:
        narrator.note(
            "No form in the source fits the page, so only the DOM's rules count. Name its entry file."
        )
    seen = [one.source for one in live]
    for form in brief.source.forms[:_MOST_SOURCE_FORMS]:
        is_relevant = not joined or form in joined or (brief.analyze_only and form.distance is not None)
        if is_relevant and (fields := [source_report(one) for one in form.fields if one not in seen]):
            report = PageReport(title=form.name, source=f"{form.name} in {form.file}", fields=fields)
            narrator.record.source_only.append(report)
    controls = [(control, control.field) for one in live for control in one.controls if control.field]
    names = {plain(one.name) for one in live}
    names |= {plain(t) for c, f in controls for t in (c.name, f.name, f.id, f.placeholder)}
    unknown = [key for key in brief.inputs if plain(key) not in names and not key.startswith("re:")]
    if unknown and live:
        narrator.note(f"No field that was shown is called {listed(unknown)}.")
