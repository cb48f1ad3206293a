"""The way through a form with valid values: page by page, correcting what is rejected."""

from dataclasses import replace
from urllib.parse import urlsplit

from appwalker.errors import AppWalkerError
from appwalker.forms import choosing
from appwalker.forms.acceptance import refuses_account
from appwalker.forms.effects import PageSnapshot, complaints_on
from appwalker.model import Model
from appwalker.text.formatting import counted, listed, one_line
from appwalker.walkthrough.form_page import FormPage
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.page_filler import CannotFill, LiveForm, PageFiller, SubmitResult
from appwalker.walkthrough.records import OUTCOMES, Brief, PageReport, SubmitAttempt, Tone
from appwalker.walkthrough.remote_browser import RemoteBrowser
from appwalker.walkthrough.source import join, valid_answers
from appwalker.walkthrough.source.records import Answers
from appwalker.walkthrough.values import ValueChooser
from appwalker.web.login_pages import login_form

MAX_PAGES = 15


class HappyPath:
    def __init__(
        self, brief: Brief, browser: RemoteBrowser, narrator: Narrator, model: Model | None, *, is_login: bool
    ) -> None:
        """`is_login`: the form is the login itself, and gets the user's own name and password."""
        self.form_pages: list[FormPage] = []
        self.brief = brief
        self._config = brief.job.config
        self._browser = browser
        self._narrator = narrator
        self._is_login = is_login
        self.filler = PageFiller(brief, browser, narrator, is_quiet=False, is_login=is_login)
        self.values = ValueChooser(brief, self.form_pages, browser, narrator, model)

    def analyze(self) -> None:
        form_page = self._form_page(0, self.open())
        form_page.answers = valid_answers(form_page.form, self._config, fixed=form_page.answers)
        self.values.report(form_page)

    def go(self) -> SubmitAttempt:
        """Returns the last attempt."""
        index, live = 0, self.open()
        while index < MAX_PAGES:
            form_page = self._form_page(index, live)
            sent = self._try(index, form_page, live)
            attempt = sent.attempt
            if attempt.outcome == "advanced" and sent.after:
                index, live = index + 1, self.next_live_form(live, sent.after)
                continue
            changed = self._correct(index, live, sent) if attempt.outcome == "rejected" else None
            if changed is None:
                return attempt
            if changed < index or not self._take_up(live, sent):
                index, live = 0, self.open()
        return SubmitAttempt(outcome="unconfirmed", reason=f"the form goes on after {MAX_PAGES} pages")

    def open(self, *, is_quiet: bool = False) -> LiveForm:
        url, result = self.brief.job.app_url, self._browser.open(pictures=not is_quiet)
        if result.done[0].result == "leashed":
            flag = "".join(f". {one.flag} allows it" for one in result.held[-1:] if one.flag)
            raise AppWalkerError(f"the leash held back {url}: {result.done[0].reason}{flag}")
        if not is_quiet:
            self._narrator.say(f"Open {url}", screenshot=self._narrator.keep(result.pictures[0], "page load"))
        snapshot, status = result.snapshot, result.done[0].evidence.status or 0
        if snapshot and not choosing.main_form(snapshot.page, snapshot.source) and status < 400:
            snapshot = self._browser.linger().snapshot
        if snapshot is None:
            raise AppWalkerError(f"{url} hung or crashed as it loaded")
        page = snapshot.page
        asked, got = (urlsplit(one).path.rstrip("/") for one in (url, page.url))
        if asked not in (got, "") and choosing.is_login_page(page) and not self._is_login:
            raise AppWalkerError(f"{url} leads to a login page: give --username and --password, or --session")
        form = choosing.main_form(page, snapshot.source, self.brief.form)
        if status >= 400 and (form is None or status == 404 or choosing.is_incidental(form, page)):
            raise AppWalkerError(f"{url} answers {status}")
        if form is None:
            others = listed([f'"{choosing.name_of(one, page)}"' for one in choosing.forms_of(page)[:5]])
            hint = f", but for {others} in its header or footer: --form names one" if others else ""
            raise AppWalkerError(f"{url} shows no form{hint}")
        return self._live_form(snapshot, form.key)

    def next_live_form(self, last: LiveForm, after: PageSnapshot) -> LiveForm:
        """A page may only have grown, and keeps what was typed then."""
        page, key = after.page, choosing.same_form(last.marks, after.page)
        if key and last.has_grown_in(after):
            return replace(self._live_form(after, key), typed=dict(last.typed))
        form = choosing.next_form(page, last.snapshot.page, after.source)
        is_next = form and form.key != key and not choosing.is_incidental(form, page)
        return self._live_form(after, form.key if form and is_next else "")

    def _live_form(self, snapshot: PageSnapshot, key: str) -> LiveForm:
        return LiveForm(snapshot, snapshot, join(self.brief.source, snapshot.page, key))

    def _form_page(self, index: int, live: LiveForm) -> FormPage:
        if index < len(self.form_pages):
            return self.form_pages[index]
        page, form = live.snapshot.page, live.form
        step, sections = (
            choosing.submit_step(page, form.form_key),
            [one.controls[0].section for one in form.fields],
        )
        title = page.dialog or next(filter(None, [*sections, *(h.text for h in page.headings)]), page.title)
        report = PageReport(url=page.url, title=title, button=(step and step.target_label) or "")
        report.source = f"{form.source.name} in {form.source.file}" if form.source else ""
        form_page = FormPage(report, live.snapshot, form, dict(live.typed))
        self.form_pages.append(form_page)
        self._narrator.record.pages.append(report)
        joined = f", joined with {report.source}" if report.source else ""
        fields = counted(len(form.fields), "field")
        self._narrator.say(f'Page {index + 1}, "{one_line(title, 80)}": {fields}{joined}', "heading")
        if self._is_login:
            form_page.answers |= _credentials(live)
        else:
            self.values.prepare(index, form_page)
        self.values.report(form_page)
        return form_page

    def _try(self, index: int, form_page: FormPage, live: LiveForm) -> SubmitResult:
        try:
            self.filler.fill(live, form_page.answers, self.values.earlier(index))
            form_page.snapshot, form_page.form = live.snapshot, live.form
            form_page.answers = form_page.own(form_page.answers) | live.typed
            form_page.tried.append(form_page.own(form_page.answers))
            self.values.report(form_page)
            for name, reason in live.missed.items():
                self._narrator.note(f"{name} could not be filled in: {reason}.")
            sent = self.filler.submit(live)
        except CannotFill as failure:
            sent = SubmitResult(failure.attempt, None)
        attempt = sent.attempt
        if sent.after and attempt.is_passed and self._is_back_at(index, sent.after):
            attempt.outcome, attempt.reason = "rejected", "the form went back to an earlier page"
        self.place(sent, index, live)
        form_page.report.attempts.append(attempt)
        tone: Tone = "good" if attempt.is_passed else "bad"
        self._narrator.say(f"{OUTCOMES[attempt.outcome]}: {attempt.reason}", tone)
        for one in attempt.complaints:
            about = one.field or ("The server" if one.origin == "server" else "The page")
            self._narrator.say(f'{about}: "{one.message}"', "bad")
        return sent

    def _is_back_at(self, index: int, after: PageSnapshot) -> bool:
        return any(
            (key := choosing.same_form(one.marks, after.page))
            and complaints_on(after.page, key, one.snapshot.page)
            for one in self.form_pages[:index]
        )

    def place(self, sent: SubmitResult, index: int, live: LiveForm) -> None:
        """Name the field that each complaint is about."""
        attempt, now = sent.attempt, None
        earlier = [(one.marks, one) for one in reversed(self.form_pages[:index])]
        for marks, form_page in [(live.marks, None), *earlier]:
            if sent.after and (key := choosing.same_form(marks, page := sent.after.page)):
                now = join(self.brief.source, page, key)
                if form_page and attempt.outcome == "rejected":
                    attempt.complaints += complaints_on(page, key, form_page.snapshot.page)
                break
        attempt.complaints = self.values.placed(attempt.complaints, now, index)

    def _correct(self, index: int, live: LiveForm, sent: SubmitResult) -> int | None:
        """The first page whose answers were changed, or None where the walkthrough ends here."""
        attempt, retries = sent.attempt, self.brief.retries
        rejections = sum(one.outcome == "rejected" for one in self.form_pages[index].report.attempts)
        if rejections > retries or self._is_login:
            return None
        if refuses_account(live.snapshot.page, attempt.complaints):
            self._narrator.note(
                "This is a login, and no account is guessed at: give a user name and a password."
            )
            return None
        first = None
        for at, form_page in reversed(list(enumerate(self.form_pages[: index + 1]))):
            later = {one.name for other in self.form_pages[at + 1 : index + 1] for one in other.form.fields}
            own = [one for one in attempt.complaints if form_page.named(one.field) and one.field not in later]
            unplaced = [one for one in attempt.complaints if not one.field and first is None]
            is_concerned = own or unplaced or at == index
            if is_concerned and (changes := self.values.mend(at, form_page, own + unplaced)):
                attempt.changes += changes
                first = at
        if first is None and not (sent.after and live.has_grown_in(sent.after)):
            self._narrator.say(
                "No other value is left to try: --value gives one, and --folder the form's rules"
            )
            return None
        self._narrator.say(f"Retry {rejections} of {retries}", "heading")
        for change in attempt.changes:
            verb = "The model changes" if change.by_model else "Change"
            self._narrator.say(f'{verb} {change.field} to "{one_line(change.new or "", 80)}"')
        return index if first is None else first

    def _take_up(self, live: LiveForm, sent: SubmitResult) -> bool:
        """Go on with the form that the page still shows, if it does."""
        key = sent.after and choosing.same_form(live.marks, sent.after.page)
        if not (sent.after and key):
            return False
        was, now = live.snapshot.values, sent.after.values
        live.snapshot, live.form, live.missed = sent.after, join(self.brief.source, sent.after.page, key), {}
        intact = {
            f.name
            for f in live.form.fields
            if all(now.get(c.selector) == was.get(c.selector, 0) for c in f.controls)
        }
        live.typed = {name: answer for name, answer in live.typed.items() if name in intact}
        return True


def _credentials(live: LiveForm) -> Answers:
    if (login := login_form(live.snapshot.page, under_way=True)) is None:
        return {}
    parts = (("{{username}}", login.user), ("{{password}}", login.password), ("{{totp}}", login.code))
    return {
        one.name: value for value, control in parts for one in live.form.fields if control in one.controls
    }
