"""What a submit changed: what was sent, what the page says now, and whether the form goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from appwalker.forms import choosing
from appwalker.forms.choosing import SourceMatches
from appwalker.forms.meanings import picks_row
from appwalker.forms.responses import confirms
from appwalker.forms.wording import counts_steps, is_bad_news, is_denial, is_failure, is_good_news, is_onward
from appwalker.records.inspection import Done, FormView, Notice
from appwalker.records.submission import Complaint
from appwalker.records.surface import Observation
from appwalker.records.walk import HeldBack
from appwalker.text.words import says
from appwalker.web.login_pages import login_form

_LONGEST_MESSAGE = 300
_TELLING_CHARS = 6
_SHORT_PAGE_LINES = 8
_NEARBY_LINES = 3


@dataclass(frozen=True)
class PageSnapshot:
    """A page at one moment."""

    page: Observation
    text: str = ""
    values: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    source: SourceMatches = field(default_factory=dict)

    @classmethod
    def of(cls, view: FormView, source: SourceMatches | None = None) -> "PageSnapshot | None":
        """None where the page hung or crashed."""
        return cls(view.page, view.text, view.values, view.notices, source or {}) if view.page else None

    @cached_property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (" ".join(line.split()) for line in self.text.splitlines()))))


@dataclass(frozen=True)
class Submit:
    untouched: PageSnapshot
    """The form as it first came: what it said then is advice, and no complaint."""
    before: PageSnapshot
    form_key: str
    """Empty on a page that has only a button."""
    done: Done
    after: PageSnapshot | None
    held: list[HeldBack] = field(default_factory=list)
    is_login: bool = False
    expected: str = ""
    """What the page says when it has taken the form, where the user has told."""


class SubmitEffects:
    def __init__(self, submit: Submit, after: PageSnapshot) -> None:
        self.submit, self.after, self.done = submit, after, submit.done
        self.marks = choosing.marks_of(submit.before.page, submit.form_key)
        self.key = choosing.same_form(self.marks, after.page)
        """The form's, if it is still there."""
        self.calls = [c for c in self.done.calls if not (c.held or (c.cancelled and not c.download))]
        self.sent = [one for one in self.calls if one.method != "GET" or one.is_page]
        self.posted = [one for one in self.sent if one.method != "GET"]
        old = set(submit.untouched.lines)
        shown = dict.fromkeys([*after.lines, *self.done.evidence.appeared])
        self.news = [line for line in shown if line not in old and len(line) <= _LONGEST_MESSAGE]
        stood = PageSnapshot(after.page) if self.done.evidence.new_document else submit.before
        self.fresh = [line for line in self.news if line not in stood.lines]
        """What the submit brought, and not the typing."""
        self._notices = [one for one in after.notices if one not in submit.untouched.notices]
        self._fresh_notices = [one for one in self._notices if one not in stood.notices]
        self.is_short = len(self.fresh) <= _SHORT_PAGE_LINES
        self.is_confirmed = any(map(confirms, self.posted))
        self.expected = self._expected(list(shown))
        self.good = self.expected or self._good_news()
        self.denials = [] if self.expected else self._denials()
        """What speaks against the form, even beside good news."""

    def _expected(self, shown: list[str]) -> str:
        wanted = " ".join(self.submit.expected.casefold().split())
        had = self.submit.before.lines
        new = (line for line in shown if line not in had)
        return next((line for line in new if wanted in line.casefold()), "") if wanted else ""

    def _good_news(self) -> str:
        errors = [one.text for one in self._notices if one.tone == "bad" and one.is_marked]
        worded = (line for line in self.fresh if is_good_news(line) and not any(e in line for e in errors))
        styled = (
            one.text
            for one in self._fresh_notices
            if one.tone == "good" and not (is_denial(one.text) or is_failure(one.text))
            if one.is_boxed or (self.key and self.posted and not is_bad_news(one.text))
        )
        return next(worded, "") or next(styled, "")

    def _denials(self) -> list[str]:
        """A long page that the app goes on to has words and colours of its own."""
        is_all_about_it = self.key is not None or self.is_short
        lines = [*self.fresh] if is_all_about_it else [one.text for one in self.after.page.headings[:2]]
        if self.good in self.fresh:
            lines += self.fresh[self.fresh.index(self.good) :][: _NEARBY_LINES + 1]
        boxed = [one for one in self._fresh_notices if one.is_boxed]
        lines += [line for one in boxed for line in self.fresh if one.text in line]
        is_cheered = self.key is None and any(one.tone == "good" for one in boxed)
        marked = [
            one.text
            for one in self._fresh_notices
            if one.tone == "bad" and not is_cheered
            if one.is_boxed or (one.is_marked and is_all_about_it and not self.good)
        ]
        found = dict.fromkeys([*marked, *(line for line in lines if is_denial(line) and line in self.fresh)])
        at_fields = [c.field.complaint for c in self.after.page.controls if c.field and c.field.complaint]
        return [line for line in found if not (self.good and any(line in one for one in at_fields))]

    def goes_on(self) -> bool:
        """Whether what is shown now is the same form's next page, and not what the app offers afterwards."""
        page, source = self.after.page, self.after.source
        form = choosing.next_form(page, self.submit.before.page, source)
        if self.submit.is_login or choosing.is_login_page(page):
            return self.submit.is_login and login_form(page, under_way=True) is not None
        form = form if form and not choosing.is_incidental(form, page) else None
        counted, onward = counts_steps(self.after.text), is_onward(self.done.step.target_label or "")
        old_names = {one.name for one in self.submit.before.page.controls}
        ends = any(
            one.submits and one.name not in old_names and says("finish", one.name) for one in page.controls
        )
        if not (form or choosing.loose_button(page) or (onward and ends)) or not (self.fresh or form):
            return False
        if self.good:
            return bool(counted or onward) and not says("closing", self.good) and bool(form or counted)
        if counted or onward:
            return True
        old, new = (urlsplit(one.url).path.rstrip("/") for one in (self.submit.before.page, page))
        if form is None:
            headings = (one.text for one in page.headings)
            asks = any(says("finish", one) or says("review", one) or is_onward(one) for one in headings)
            return asks or (not self.sent and old == new and bool(page.dialog))
        if self.submit.before.page.dialog and not page.dialog and old == new:  # back on the page behind it
            return False
        if self.posted and all(map(picks_row, choosing.fields_in(page, form.key))):  # back on a list
            return False
        is_sibling = old == new or (old.count("/") > 1 and old.rpartition("/")[0] == new.rpartition("/")[0])
        held = (self.after.values.get(c.selector, "") for c in choosing.fields_in(page, form.key))
        is_blank = not any(map(self._echoes, held))
        was, now = self.submit.before.source.get(self.submit.form_key), source.get(form.key)
        return is_blank and (is_sibling or bool(was and now and was.place == now.place))

    def complaints(self) -> list[Complaint]:
        styled = [one.text for one in self._notices if one.tone == "bad" and not self.good]
        styled = [text for text in styled if text not in self.after.values.values()]  # a preview, in red
        lines = [*filter(is_bad_news, self.fresh), *self.denials, *styled]
        return complaints_on(self.after.page, self.key or "", self.submit.untouched.page, lines)

    def only_advice(self, complaints: list[Complaint]) -> bool:
        """Whether all of them stood there before a submit that the server has taken."""
        said = {*self.submit.before.page.complaints, *self.submit.before.lines}
        is_same_page = bool(self.posted) and not self.done.evidence.new_document
        return is_same_page and all(one.origin == "page" and one.message in said for one in complaints)

    def only_remarks(self, complaints: list[Complaint]) -> bool:
        """Whether the server has said yes, and they only sound like complaints."""
        styled = [one.text for one in self._notices if one.tone == "bad"]
        is_plain = all(one.origin == "page" and one.message not in styled for one in complaints)
        return self.is_confirmed and is_plain and not any(is_failure(one.message) for one in complaints)

    def warning(self) -> str:
        """A message that objects to something, though perhaps not to the form."""
        return next((one.text for one in self._fresh_notices if one.is_boxed and is_bad_news(one.text)), "")

    def answer(self, complaints: list[Complaint]) -> str:
        """What a calculator or a search has come up with."""
        objects = any(one.origin != "page" or is_bad_news(one.message) for one in complaints)
        objects = objects or any(one.tone == "bad" for one in self._notices)
        is_asked = says("asks", self.done.step.target_label or "")
        return self.fresh[0] if is_asked and self.fresh and not objects else ""

    def is_emptied(self, key: str) -> bool:
        was = set(filter(None, self._typed_in(self.submit.before, self.submit.form_key)))
        return bool(was) and was.isdisjoint(self._typed_in(self.after, key))

    def _typed_in(self, snapshot: PageSnapshot, key: str) -> list[str]:
        kinds = ("checkbox", "radio", "select", "password", "range", "color")
        return [
            snapshot.values.get(c.selector, "")
            for c in choosing.fields_in(snapshot.page, key)
            if c.field and c.field.kind not in kinds and not c.field.value
        ]

    def _echoes(self, text: str) -> bool:
        typed = (one for one in self.submit.before.values.values() if len(one.strip("*")) >= _TELLING_CHARS)
        return any(one in text for one in typed)

    def echo(self) -> str:
        return next(filter(self._echoes, self.fresh), "")


def _without(help: str, complaint: str) -> str:
    """What describes a field is often its help and its error together."""
    return (complaint.removeprefix(f"{help} ") if len(help.split()) > 3 else complaint) or complaint


def complaints_on(
    page: Observation, key: str, first: Observation, lines: Sequence[str] = ()
) -> list[Complaint]:
    """Those that the page did not have at `first`. A field is named by its selector here."""
    standing = set(first.complaints)
    helps = {c.selector: c.field.help for c in first.controls if c.field}
    found = [
        Complaint(
            message=_without(helps.get(c.selector, ""), c.field.complaint), field=c.selector, origin="field"
        )
        for c in page.fields_of(key)
        if c.field and c.field.complaint and c.field.complaint not in standing
    ]
    alerts = [one for one in page.alerts if one not in standing]
    for line in sorted(dict.fromkeys([*alerts, *lines]), key=len):
        is_good = line not in lines and is_good_news(line)
        if not is_good and not any(line in one.message or one.message in line for one in found):
            found.append(Complaint(message=line))
    return found
