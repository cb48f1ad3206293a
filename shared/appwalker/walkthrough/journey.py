"""The way through a form with valid values: page by page, correcting what is rejected."""

from urllib.parse import urlsplit

from appwalker.errors import AppWalkerError
from appwalker.form_source import join, valid_answers
from appwalker.form_source.records import Answers
from appwalker.login_pages import login_form, refusal_in
from appwalker.model import Model
from appwalker.views.text import counted, listed, one_line
from appwalker.walkthrough.choosing import (
    forms_of,
    is_incidental,
    is_login_page,
    main_form,
    marks_of,
    name_of,
    next_form,
    same_form,
    submit_step,
)
from appwalker.walkthrough.clerk import Clerk, Sent, Sheet, Stuck
from appwalker.walkthrough.correcting import placed
from appwalker.walkthrough.driver import Driver
from appwalker.walkthrough.legs import Leg
from appwalker.walkthrough.records import OUTCOMES, Attempt, Brief, FormPage
from appwalker.walkthrough.signs import Sight, complaints_on
from appwalker.walkthrough.teller import Teller
from appwalker.walkthrough.values import Values

MAX_PAGES = 15


class Journey:
    def __init__(
        self, brief: Brief, driver: Driver, teller: Teller, model: Model | None, *, is_login: bool
    ) -> None:
        """`is_login`: the form is the login itself, and gets the user's own name and password."""
        self.legs: list[Leg] = []
        self.brief = brief
        self._config = brief.job.config
        self._driver = driver
        self._teller = teller
        self._is_login = is_login
        self.clerk = Clerk(brief, driver, teller, is_quiet=False, is_login=is_login)
        self.values = Values(brief, self.legs, driver, teller, model)

    def analyze(self) -> None:
        leg = self._leg(0, self.clerk.sheet(*self.open()))
        leg.answers = valid_answers(leg.form, self._config, fixed=leg.answers)
        self.values.report(leg)

    def go(self) -> Attempt:
        """Returns the last attempt."""
        index, sheet = 0, self.clerk.sheet(*self.open())
        while index < MAX_PAGES:
            leg = self._leg(index, sheet)
            sent = self._try(index, leg, sheet)
            attempt = sent.attempt
            leg.is_passed = attempt.outcome in ("accepted", "advanced")
            if attempt.outcome == "advanced" and sent.after:
                index, sheet = index + 1, self.next_sheet(sheet, sent.after)
                continue
            changed = self._correct(index, sheet, sent) if attempt.outcome == "rejected" else None
            if changed is None:
                return attempt
            if changed < index or not self._take_up(sheet, sent):
                index, sheet = 0, self.clerk.sheet(*self.open())
        return Attempt(outcome="unconfirmed", reason=f"the form goes on after {MAX_PAGES} pages")

    def open(self, *, is_quiet: bool = False) -> tuple[Sight, str]:
        """The page, and the key of its form."""
        url, result = self.brief.job.app_url, self._driver.open(pictures=not is_quiet)
        if result.done[0].result == "leashed":
            flag = "".join(f". {one.flag} allows it" for one in result.held[-1:] if one.flag)
            raise AppWalkerError(f"the leash held back {url}: {result.done[0].reason}{flag}")
        if not is_quiet:
            self._teller.say(f"Open {url}", screenshot=self._teller.keep(result.pictures[0], "page load"))
        sight, evidence = result.sight, result.done[0].evidence
        if sight and not main_form(sight.page, self.brief.source) and (evidence.status or 0) < 400:
            sight = self._driver.linger().sight
        if sight is None:
            raise AppWalkerError(f"{url} hung or crashed as it loaded")
        page = sight.page
        asked, got = (urlsplit(one).path.rstrip("/") for one in (url, page.url))
        if asked not in (got, "") and is_login_page(page) and not self._is_login:
            raise AppWalkerError(f"{url} leads to a login page: give --username and --password, or --session")
        form = main_form(page, self.brief.source, self.brief.form)
        if (evidence.status or 0) >= 400 and (
            form is None or evidence.status == 404 or is_incidental(form, page)
        ):
            raise AppWalkerError(f"{url} answers {evidence.status}")
        if form is None:
            others = listed([f'"{name_of(one, page)}"' for one in forms_of(page)[:5]])
            hint = f", but for {others} in its header or footer: --form names one" if others else ""
            raise AppWalkerError(f"{url} shows no form{hint}")
        return sight, form.key

    def next_sheet(self, last: Sheet, after: Sight) -> Sheet:
        """A page may only have grown, and keeps what was typed then."""
        page, marks = after.page, last.marks
        if (key := same_form(marks, page)) and marks_of(page, key) - marks:
            return Sheet(after, after, join(self.brief.source, page, key), dict(last.typed))
        form = next_form(page, last.sight.page, self.brief.source)
        is_next = form and form.key != key and not is_incidental(form, page)
        return self.clerk.sheet(after, form.key if form and is_next else "")

    def _leg(self, index: int, sheet: Sheet) -> Leg:
        if index < len(self.legs):
            return self.legs[index]
        page, form = sheet.sight.page, sheet.form
        step, sections = submit_step(page, form.form_key), [one.controls[0].section for one in form.fields]
        title = page.dialog or next(filter(None, [*sections, *(h.text for h in page.headings)]), page.title)
        report = FormPage(url=page.url, title=title, button=(step and step.target_label) or "")
        report.source = f"{form.source.name} in {form.source.file}" if form.source else ""
        leg = Leg(report, sheet.sight, form, dict(sheet.typed))
        self.legs.append(leg)
        self._teller.record.pages.append(report)
        joined = f", joined with {report.source}" if report.source else ""
        self._teller.say(
            f'Page {index + 1}, "{one_line(title, 80)}": {counted(len(form.fields), "field")}{joined}',
            "heading",
        )
        if self._is_login:
            leg.answers |= _credentials(sheet)
        else:
            self.values.prepare(index, leg)
        self.values.report(leg)
        return leg

    def _try(self, index: int, leg: Leg, sheet: Sheet) -> Sent:
        try:
            self.clerk.fill(sheet, leg.answers, self.values.earlier(index))
            leg.sight, leg.form = sheet.sight, sheet.form
            leg.answers = {
                name: answer for name, answer in leg.answers.items() if leg.named(name)
            } | sheet.typed
            leg.tried.append({name: answer for name, answer in leg.answers.items() if leg.named(name)})
            self.values.report(leg)
            for name, reason in sheet.missed.items():
                self._teller.note(f"{name} could not be filled in: {reason}.")
            sent = self.clerk.submit(sheet)
        except Stuck as stuck:
            sent = Sent(stuck.attempt, None)
        attempt = sent.attempt
        if sent.after and attempt.outcome in ("accepted", "advanced") and self._is_back_at(index, sent.after):
            attempt.outcome, attempt.reason = "rejected", "the form went back to an earlier page"
        self.place(sent, index, sheet)
        leg.report.attempts.append(attempt)
        is_good = attempt.outcome in ("accepted", "advanced")
        self._teller.say(f"{OUTCOMES[attempt.outcome]}: {attempt.reason}", "good" if is_good else "bad")
        for one in attempt.complaints:
            about = one.field or ("The server" if one.origin == "server" else "The page")
            self._teller.say(f'{about}: "{one.message}"', "bad")
        return sent

    def _is_back_at(self, index: int, after: Sight) -> bool:
        for leg in self.legs[:index]:
            key = same_form(leg.marks, after.page)
            if key and complaints_on(after.page, key, leg.sight.page):
                return True
        return False

    def place(self, sent: Sent, index: int, sheet: Sheet) -> None:
        """Name the field that each complaint is about."""
        attempt, now = sent.attempt, None
        for marks, leg in [(sheet.marks, None), *((leg.marks, leg) for leg in reversed(self.legs[:index]))]:
            if sent.after and (key := same_form(marks, page := sent.after.page)):
                now = join(self.brief.source, page, key)
                if leg and attempt.outcome == "rejected":
                    attempt.complaints += complaints_on(page, key, leg.sight.page)
                break
        attempt.complaints = placed(attempt.complaints, now, self.legs[: index + 1], self._config)

    def _correct(self, index: int, sheet: Sheet, sent: Sent) -> int | None:
        """The first page whose answers were changed, or None where the walkthrough ends here."""
        attempt, retries = sent.attempt, self.brief.retries
        rejections = sum(one.outcome == "rejected" for one in self.legs[index].report.attempts)
        if rejections > retries or self._is_login:
            return None
        if is_login_page(sheet.sight.page) and any(
            refusal_in(one.message) or one.origin != "field" for one in attempt.complaints
        ):
            self._teller.note(
                "This is a login, and no account is guessed at: give a user name and a password."
            )
            return None
        first = None
        for at, leg in reversed(list(enumerate(self.legs[: index + 1]))):
            later = {one.name for other in self.legs[at + 1 : index + 1] for one in other.form.fields}
            own = [one for one in attempt.complaints if leg.named(one.field) and one.field not in later]
            unplaced = [one for one in attempt.complaints if not one.field and first is None]
            if (own or unplaced or at == index) and (changes := self.values.mend(at, leg, own + unplaced)):
                attempt.changes += changes
                first = at
        if first is None and not self._has_grown(sheet, sent):
            self._teller.say(
                "No other value is left to try: --value gives one, and --folder the form's rules"
            )
            return None
        self._teller.say(f"Retry {rejections} of {retries}", "heading")
        for change in attempt.changes:
            verb = "The model changes" if change.by_model else "Change"
            self._teller.say(f'{verb} {change.field} to "{one_line(change.new or "", 80)}"')
        return index if first is None else first

    def _has_grown(self, sheet: Sheet, sent: Sent) -> bool:
        marks = sheet.marks
        key = sent.after and same_form(marks, sent.after.page)
        return bool(sent.after and key and marks_of(sent.after.page, key) - marks)

    def _take_up(self, sheet: Sheet, sent: Sent) -> bool:
        """Go on with the form that the page still shows, if it does."""
        key = sent.after and same_form(sheet.marks, sent.after.page)
        if not (sent.after and key):
            return False
        was, now = sheet.sight.values, sent.after.values
        sheet.sight, sheet.form, sheet.missed = sent.after, join(self.brief.source, sent.after.page, key), {}
        intact = {
            f.name
            for f in sheet.form.fields
            if all(now.get(c.selector) == was.get(c.selector, 0) for c in f.controls)
        }
        sheet.typed = {name: answer for name, answer in sheet.typed.items() if name in intact}
        return True


def _credentials(sheet: Sheet) -> Answers:
    if (login := login_form(sheet.sight.page, under_way=True)) is None:
        return {}
    parts = (("{{username}}", login.user), ("{{password}}", login.password), ("{{totp}}", login.code))
    return {
        one.name: value for value, control in parts for one in sheet.form.fields if control in one.controls
    }
