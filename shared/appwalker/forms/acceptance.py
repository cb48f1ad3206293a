"""Says whether a form was accepted, from the page, the status and the body: in walks, walkthroughs and login.

A form counts as accepted only where something shows that it was.
"""

from urllib.parse import parse_qsl, urlsplit

from appwalker.forms.choosing import is_login_page, loose_button, marks_of
from appwalker.forms.effects import Submit, SubmitEffects, complaints_on
from appwalker.forms.meanings import takes_password
from appwalker.forms.responses import confirms, objections, refuses
from appwalker.forms.wording import is_bad_news, is_failure
from appwalker.records.evidence import Request
from appwalker.records.submission import Complaint, Submission, SubmitOutcome
from appwalker.records.surface import Observation
from appwalker.text.formatting import one_line
from appwalker.text.words import says
from appwalker.web.login_pages import refusal_in
from appwalker.web.urls import local_part, origin_of

_NOT_SERVED = (404, 405, 501)


def judge(submit: Submit) -> Submission:
    if submit.after is None:
        what = "crashed" if submit.done.evidence.crashed else "hung"
        return Submission(outcome="broke", reason=f"the page {what}")
    return _Judging(submit, submit.after).submission()


def refuses_account(form: Observation, complaints: list[Complaint]) -> bool:
    """Whether another value would be a guess at somebody's login."""
    return is_login_page(form) and any(refusal_in(one.message) or one.origin != "field" for one in complaints)


def said_of(call: Request) -> str:
    path = one_line(urlsplit(call.url).path, 80)
    if call.status:
        return f"{call.method} {path} answered {call.status}"
    result = "got no answer" if call.pending else f"failed ({call.blocked_reason or call.error})"
    return f"{call.method} {origin_of(call.url)}{path} {result}"


class _Judging(SubmitEffects):
    def submission(self) -> Submission:
        found = self._not_sent() or self._not_taken() or self._not_let_in()
        if found is None:
            found = self._with_form_gone() if self.key is None else self._with_form_there(self.key)
        if found.outcome == "accepted" and self.submit.expected and not self.expected:
            return _as(
                "unconfirmed", f"the page does not say {_quoted(self.submit.expected)}: {found.reason}"
            )
        evidence = self.done.evidence
        has_moved_on = found.outcome == "advanced" or (found.outcome == "accepted" and evidence.new_document)
        is_explained = has_moved_on or self.good or found.outcome in ("held", "broke")
        if evidence.errors and not (is_explained or found.complaints):
            also = f", after {said_of(self.posted[-1])}" if self.posted else ""
            return _as("broke", f"the page threw {_quoted(evidence.errors[0].message)}{also}")
        return found

    def _not_sent(self) -> Submission | None:
        done, held = self.done, self.submit.held
        stopped = done.evidence.held or (held if done.result == "leashed" else [])
        if not self.posted and any(one.held for one in done.calls):
            stopped = stopped or [one for one in held if one.kind == "request"]
        if stopped:
            one, url = stopped[0], stopped[0].what.partition(" ")[2]
            flag = one.flag or (f"--allow-origin {origin_of(url)}" if "outside the app" in one.reason else "")
            what = _quoted(one.what) if one.kind != "request" else one_line(one.what, 120)
            return _as("held", f"the leash held back {what}: {one.reason}", flag=flag)
        if done.result == "leashed":
            return _as("held", f"the leash held it back: {done.reason}")
        if done.outside:
            origin = origin_of(done.outside[0])
            posts = (one for one in done.calls if one.method != "GET")
            if any(one.redirects and origin_of(one.url) != origin for one in posts):
                return _as("accepted", f"the server took it and sent the browser on to {origin}")
            flag = f"--allow-origin {origin}"
            return _as("held", f"the form leads to {origin}, outside the app", flag=flag)
        if done.result != "done":
            if done.evidence.control and done.evidence.control.disabled:
                return _as("rejected", "its button stays disabled", complaints=self.complaints())
            return _as("ignored", f"its button cannot be used: {done.reason}", complaints=self.complaints())
        return None

    def _not_taken(self) -> Submission | None:
        """A lookup that fails counts only where the form sent nothing else, and the page does not thank."""
        calls = self.sent or ([] if self.good else self.calls)
        if self.submit.is_login and self.key is None:  # the page behind it has failures of its own
            calls = [call for call in self.posted[:1] if not call.redirects]
        if self.good and calls and confirms(calls[0]):
            calls = [call for call in calls if call.status not in _NOT_SERVED]
        for call in calls:
            status = call.status or 0
            is_unanswered = not status and not call.download
            if status >= 500 or is_unanswered or (status in _NOT_SERVED and not call.body):
                return _as("broke", said_of(call), complaints=self.complaints() if self.key else [])
        if refused := next(filter(refuses, calls), None):
            complaints = self.complaints()
            if refused.status in _NOT_SERVED and not any(one.origin == "field" for one in complaints):
                return _as("broke", said_of(refused))
            shown = " ".join(one.message for one in complaints)
            complaints += [
                Complaint(message=message, field=name, origin="server")
                for name, message in objections(refused)
                if name or message not in shown
            ]
            how = "" if (refused.status or 0) >= 400 else " with an error"
            return _as("rejected", said_of(refused) + how, complaints=complaints)
        return None

    def _not_let_in(self) -> Submission | None:
        if self.submit.is_login and (said := refusal_in("\n".join(self.fresh))):
            complaints = (self.key and self.complaints()) or [Complaint(message=said)]
            return _as("rejected", f"{self._how_sent()}the page objects", complaints=complaints)
        return None

    def _with_form_there(self, key: str) -> Submission:
        complaints, page = self.complaints(), self.after.page
        is_harmless = not self.denials and self._are_harmless(complaints, key)
        if self.expected or (self.good and (not complaints or is_harmless)):
            return self._accepted()
        if answer := self.answer(complaints):
            return _as("accepted", f"{self._how_sent()}the page answers {_quoted(answer)}")
        if complaints and not is_harmless:
            sent = f"{said_of(self.posted[-1])}, and " if self.posted else ""
            return _as("rejected", f"{sent}the page objects", complaints=complaints)
        if marks_of(page, key) - self.marks:
            return _as("advanced", "more fields appeared")
        if page.dialog != self.submit.before.page.dialog and page.dialog and loose_button(page):
            return _as("advanced", f"the dialog {_quoted(page.dialog)} opened")
        if (echo := self.echo()) and (self.is_emptied(key) or self.calls):
            return _as("accepted", f"{self._how_sent()}the page now shows {_quoted(echo)}")
        for call in reversed(self.sent):
            is_emptied = call.method != "GET" and not call.is_page and self.is_emptied(key)
            if call.download or confirms(call) or is_emptied:
                return _as("accepted", f"{said_of(call)}, and the page has no complaint")
            if call.method == "GET" and self.fresh and urlsplit(call.url).query:
                return _as("accepted", f"{said_of(call)} with the form's values, and the page changed")
        if self.done.stored and self.is_emptied(key):
            return _as("accepted", "the page stored it in the browser, and emptied the form")
        if self.sent:
            shown = _quoted(self.fresh[0]) if self.fresh else "no word on it"
            return _as("unconfirmed", f"{said_of(self.sent[-1])}, and the form stays, with {shown}")
        if "validation" in self.done.evidence.effects:
            standing = complaints_on(page, key, Observation(url=""))
            where = "" if standing else " at a field that is not shown"
            return _as("rejected", f"the browser's validation stopped it{where}", complaints=standing)
        if self.fresh:
            return _as("unconfirmed", f"nothing was sent, and the page only shows {_quoted(self.fresh[0])}")
        return _as("ignored", "the submit did nothing: nothing was sent, and the page says nothing")

    def _are_harmless(self, complaints: list[Complaint], key: str) -> bool:
        """A form that empties itself may then complain of that."""
        is_emptied = self.is_emptied(key)
        if self.good and is_emptied:
            return True
        if self.good or is_emptied:
            return self.only_advice(complaints) or self.only_remarks(complaints)
        return self.only_remarks(complaints) and not any(is_bad_news(one.message) for one in complaints)

    def _with_form_gone(self) -> Submission:
        page, before = self.after.page, self.submit.before.page
        if self.expected:
            return self._accepted()
        if self._is_sent_to_log_in():
            return _as("broke", f"{self._how_sent()}the app asks to log in")
        goes_on = self.goes_on()
        if bad := self._bad_news(goes_on=goes_on):
            if self.submit.is_login:  # it may be about anything on the page behind the login
                return _as("unconfirmed", f"{self._how_sent()}the page says {_quoted(bad[0])}")
            if any(says("objection", line) or not says("crash", line) for line in bad):
                complaints = [Complaint(message=line) for line in bad]
                return _as("rejected", f"{self._how_sent()}the page objects", complaints=complaints)
            return _as("broke", f"{self._how_sent()}the page says {_quoted(bad[0])}")
        is_on_error_page = page.url != before.url and is_failure(local_part(page.url))
        if is_on_error_page and not (self.good or self._is_shown()):
            return _as("broke", f"{self._how_sent()}the app went on to {one_line(local_part(page.url), 120)}")
        if goes_on:
            return _as("advanced", f"{self._how_sent()}the next page came")
        if self.good:
            return self._accepted()
        if not self.marks and loose_button(page) and not self.fresh and not self.sent:
            return _as("ignored", "the submit did nothing: nothing was sent, and the page says nothing")
        if (warning := self.warning()) and not (self.is_confirmed or self._is_shown()):
            return _as(
                "unconfirmed", f"{self._how_sent()}the form is gone, and the page says {_quoted(warning)}"
            )
        if self._has_led_on():
            return _as(
                "accepted", f"{self._how_sent()}the app went on to {one_line(local_part(page.url), 120)}"
            )
        is_let_in = self.submit.is_login and self.posted
        if (self.is_confirmed or is_let_in or self._is_closed()) and self.after.lines:
            return _as("accepted", f"{self._how_sent()}the form is gone")
        if echo := self.echo():
            return _as("accepted", f"the form is gone, and the page shows {_quoted(echo)}")
        left = f"the page only says {_quoted(self.fresh[0])}" if self.fresh else "nothing says why"
        left = left if self.after.lines else "the page is blank"
        return _as("unconfirmed", f"{self._how_sent()}the form is gone, and {left}")

    def _has_led_on(self) -> bool:
        """A refusal, too, comes at the address that a form is posted to, and a mere link loses the values."""
        url = self.after.page.url
        is_answer = any(call.is_page and not call.redirects for call in self.posted)
        is_carried = self.posted or self.done.stored or any(urlsplit(call.url).query for call in self.calls)
        is_link = self.done.evidence.new_document and not is_carried
        is_elsewhere = local_part(url) != local_part(self.submit.before.page.url)
        return is_elsewhere and bool(self.after.lines) and not (is_answer or is_link)

    def _is_sent_to_log_in(self) -> bool:
        """A sign-up may end at the login page too, but that one does not lead back to the form."""
        page, before = self.after.page, self.submit.before.page
        if self.good or self.is_confirmed or not is_login_page(page):
            return False
        leads_back = any(
            urlsplit(before.url).path == value for _, value in parse_qsl(urlsplit(page.url).query)
        )
        sets_password = any(takes_password(one) for one in before.fields_of(self.submit.form_key))
        return self.done.evidence.logged_in or leads_back or not sets_password

    def _bad_news(self, *, goes_on: bool) -> list[str]:
        """A next page has warnings of its own, and a new record may be about errors."""
        denials = [] if goes_on else self.denials
        if self.good or self._is_shown():
            return denials
        if self.is_short and not goes_on:
            said = filter(is_failure if self.is_confirmed else is_bad_news, self.fresh)
        else:
            said = filter(is_failure, (heading.text for heading in self.after.page.headings[:2]))
        return list(dict.fromkeys([*denials, *said]))

    def _is_shown(self) -> bool:
        """Whether the server sent the browser on to a page that shows what was typed."""
        echo = self.echo()
        return bool(echo) and not is_bad_news(echo) and any(call.redirects for call in self.posted)

    def _is_closed(self) -> bool:
        """Whether a script put the form away after the server's answer, and has nothing to say."""
        is_redirected = any(call.redirects for call in self.posted)
        return bool(self.posted) and (is_redirected or not (self.fresh or self.done.evidence.new_document))

    def _how_sent(self) -> str:
        if not self.posted:
            return ""
        call = next(filter(confirms, self.posted), self.posted[-1])
        said = f"{call.method} {one_line(urlsplit(call.url).path, 80)} was redirected"
        return f"{said if call.redirects else said_of(call)}, and "

    def _accepted(self) -> Submission:
        return _as("accepted", f"{self._how_sent()}the page says {_quoted(self.good)}")


def _as(
    outcome: SubmitOutcome, reason: str, *, flag: str = "", complaints: list[Complaint] | None = None
) -> Submission:
    return Submission(outcome=outcome, reason=reason, flag=flag, complaints=complaints or [])


def _quoted(text: str) -> str:
    return f'"{one_line(text, 160)}"'
