"""Gathers what it takes to say whether a form was accepted: the page before and after, and the answers."""

import contextlib

from appwalker.forms.acceptance import judge
from appwalker.forms.effects import PageSnapshot, Submit
from appwalker.forms.meanings import takes_password
from appwalker.records.inspection import Done, FormView
from appwalker.records.submission import Submission
from appwalker.records.surface import Observation
from appwalker_services.actuator.driver import Driver, DriverError, PageChanged, PageHung, Patience
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.evidence import MAX_BODY_CHARS
from appwalker_services.actuator.session.surface import Surface

MAX_TEXT_CHARS = 30_000
_READS = 3
_CALLS = ("document", "xhr", "fetch")


class WatchedForm:
    """Make it before the form is filled in."""

    def __init__(self, surface: Surface, key: str, untouched: PageSnapshot | None = None) -> None:
        """`untouched` is for a form that has been typed in already."""
        self._surface = surface
        self._key = key
        self.untouched = untouched or self._snapshot(surface.page) or PageSnapshot(Observation(url=""))
        self.before = self.untouched
        self.after: PageSnapshot | None = None

    def filled(self, *, has_changed: bool) -> None:
        """`has_changed`: a choice may have brought up other fields."""
        self.before = (
            self._snapshot(self._surface.page if has_changed else self.untouched.page) or self.untouched
        )

    def judge(self, acted: Acted, page: Observation | None, *, is_login: bool = False) -> Submission:
        self.after = self._snapshot(page)
        done = self._surface.cache.redactor.record(done_of(self._surface.driver, acted))
        return judge(Submit(self.untouched, self.before, self._key, done, self.after, is_login=is_login))

    def _snapshot(self, page: Observation | None) -> PageSnapshot | None:
        return PageSnapshot.of(read_form(self._surface.driver, page))


def read_form(driver: Driver, page: Observation | None = None) -> FormView:
    """Pass the `page` where it has just been observed. It may move on by itself while it is read."""
    for _ in range(_READS):
        if not driver.is_fit:
            break
        try:
            page = page or driver.observe()
            view = driver.form_state()
        except PageHung:
            driver.interrupt()
        except PageChanged:
            page = None
            with contextlib.suppress(DriverError):
                driver.settle(Patience())
        else:
            fields = {one.selector: one for one in page.controls if one.field}
            view.page, view.text = page, view.text[:MAX_TEXT_CHARS]
            view.values = {
                selector: "*" * len(text) if takes_password(fields[selector]) else text
                for selector, text in view.values.items()
                if selector in fields
            }
            return view
    return FormView()


def done_of(driver: Driver, acted: Acted) -> Done:
    """With the start of each answer, since an app may refuse a form under status 200. Not yet redacted."""
    calls = {
        one: one.request.model_copy(update={"pending": not (one.finished or one.answered_at)})
        for one in acted.exchanges
        if one.request.is_call and one.request.kind in _CALLS
        if one.request.source != "frame" or acted.step.frames
    }
    unread = [
        one
        for one, call in calls.items()
        if call.method != "GET" and call.kind != "document" and call.body is None
        if one.finished and one.size <= MAX_BODY_CHARS
    ]
    for exchange, body in driver.bodies(unread, 1).items():
        calls[exchange].body = body.decode(errors="replace")
    return Done(
        step=acted.step.model_copy(update={"value": None} if acted.step.action_type == "fill" else {}),
        result=acted.result,
        reason=acted.reason,
        evidence=acted.evidence.model_copy(update={"audit": None, "requests": []}),
        calls=list(calls.values()),
        outside=acted.outside,
        stored=acted.stored,
    )
