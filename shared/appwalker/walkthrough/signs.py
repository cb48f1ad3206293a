"""What a submit changed: what was sent, what the page says now, and whether the form goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from appwalker.form_source import join
from appwalker.form_source.records import SourceAnalysis
from appwalker.login_pages import login_form
from appwalker.records.inspection import Done
from appwalker.records.surface import Control, Observation
from appwalker.records.walk import HeldBack
from appwalker.walkthrough.choosing import (
    fields_in,
    is_incidental,
    is_login_page,
    loose_button,
    main_form,
    marks_of,
    same_form,
)
from appwalker.walkthrough.records import Complaint
from appwalker.walkthrough.words import counts_steps, is_bad_news, is_good_news, is_onward, says

_LONGEST_MESSAGE = 300
_TELLING_CHARS = 6


@dataclass(frozen=True)
class Sight:
    """A page at one moment."""

    page: Observation
    text: str = ""
    values: dict[str, str] = field(default_factory=dict)

    @cached_property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (" ".join(line.split()) for line in self.text.splitlines()))))


@dataclass(frozen=True)
class Submit:
    untouched: Sight
    """The form as it first came: what it said then is advice, and no complaint."""
    before: Sight
    form_key: str
    """Empty on a page that has only a button."""
    done: Done
    after: Sight | None
    held: list[HeldBack] = field(default_factory=list)
    source: SourceAnalysis = field(default_factory=SourceAnalysis)
    is_login: bool = False


class Signs:
    def __init__(self, submit: Submit, after: Sight) -> None:
        self.submit, self.after, self.done = submit, after, submit.done
        self.marks = marks_of(submit.before.page, submit.form_key)
        self.key = same_form(self.marks, after.page)
        """The form's, if it is still there."""
        calls = [one for one in self.done.calls if not (one.held or (one.cancelled and not one.download))]
        self.calls = calls
        self.sent = [one for one in calls if one.method != "GET" or one.is_page]
        self.posted = [one for one in self.sent if one.method != "GET"]
        old = set(submit.untouched.lines)
        shown = dict.fromkeys([*after.lines, *self.done.evidence.appeared])
        self.news = [line for line in shown if line not in old and len(line) <= _LONGEST_MESSAGE]
        self.fresh = [line for line in self.news if line not in submit.before.lines]
        """What the submit brought, and not the typing."""
        self.good = next(filter(is_good_news, self.fresh), "")

    def goes_on(self) -> bool:
        """Whether what is shown now is the same form's next page, and not what the app offers afterwards."""
        page, source = self.after.page, self.submit.source
        form = main_form(page, source)
        if self.submit.is_login or is_login_page(page):
            return self.submit.is_login and login_form(page, under_way=True) is not None
        form = form if form and not is_incidental(form, page) else None
        if not (form or loose_button(page)) or not (self.fresh or form):
            return False
        counted, onward = counts_steps(self.after.text), is_onward(self.done.step.target_label or "")
        if self.good:
            return bool(counted or onward) and not says("closing", self.good) and bool(form or counted)
        if counted or onward:
            return True
        old, new = (urlsplit(one.url).path.rstrip("/") for one in (self.submit.before.page, page))
        if form is None:
            asks = any(says("finish", one.text) or is_onward(one.text) for one in page.headings)
            return asks or (not self.sent and old == new and bool(page.dialog))
        is_sibling = old == new or (old.count("/") > 1 and old.rpartition("/")[0] == new.rpartition("/")[0])
        is_blank = not any(
            self._echoes(self.after.values.get(c.selector, "")) for c in fields_in(page, form.key)
        )
        was, now = (
            join(source, *at).source
            for at in ((self.submit.before.page, self.submit.form_key), (page, form.key))
        )
        was_there = same_form(marks_of(page, form.key), self.submit.before.page) is not None
        return is_blank and not was_there and (is_sibling or bool(was and was == now))

    def complaints(self) -> list[Complaint]:
        lines = list(filter(is_bad_news, self.fresh))
        return complaints_on(self.after.page, self.key or "", self.submit.untouched.page, lines)

    def only_advice(self, complaints: list[Complaint]) -> bool:
        """Whether all of them stood there before a submit that the server has taken."""
        said = {*self.submit.before.page.complaints, *self.submit.before.lines}
        return bool(self.posted) and all(one.origin == "page" and one.message in said for one in complaints)

    def is_emptied(self, key: str) -> bool:
        was = [
            self.submit.before.values.get(c.selector, "")
            for c in self._typed_in(self.submit.before, self.submit.form_key)
        ]
        now = [self.after.values.get(c.selector, "") for c in self._typed_in(self.after, key)]
        return any(was) and not set(filter(None, was)) & set(now)

    def _typed_in(self, sight: Sight, key: str) -> list[Control]:
        kinds = ("checkbox", "radio", "select", "password", "range", "color")
        return [
            c
            for c in fields_in(sight.page, key)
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
    for line in sorted(
        dict.fromkeys([*(one for one in page.alerts if one not in standing), *lines]), key=len
    ):
        if not is_good_news(line) and not any(line in one.message or one.message in line for one in found):
            found.append(Complaint(message=line))
    return found
