"""Makes one account through the app's sign-up form, under the leash."""

import secrets
import string

from appwalker.forms import Filler
from appwalker.forms.choosing import button_of, marks_of, next_form, same_form, submit_step
from appwalker.forms.meanings import field_says, meaning_of, takes_password
from appwalker.missions.logins import PASSWORD
from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker.records.surface import Control, Observation
from appwalker.records.walk import OwnRecord
from appwalker.text.masking import UNIQUE
from appwalker_services.actuator.login.signing_in import LoginError
from appwalker_services.actuator.login.visit import GuestVisit
from appwalker_services.actuator.session.submits import WatchedForm

MAX_ATTEMPTS = 3
MAX_PAGES = 4


class SigningUp:
    def __init__(self, visit: GuestVisit) -> None:
        self._visit = visit
        self._surface = visit.surface
        self._filler = Filler(visit.surface.cache.job.config)
        self._word = made_up_word()
        self._passwords: dict[str, str] = {}
        self._typed: dict[str, str] = {}
        """By the field's meaning."""

    def carry_out(self, key: str) -> None:
        """From the page that shows the form with this key."""
        if any(field_says("captcha", one) for one in self._visit.page.fields_of(key)):
            raise LoginError("its form has a captcha")
        known = len(self._surface.job_log.added)
        try:
            for _ in range(MAX_PAGES):
                before = self._visit.page
                sent = self._send(key)
                following = next_form(self._visit.page, before, {}) if sent.outcome == "advanced" else None
                if following is None:
                    break
                key = following.key
        finally:
            self._name_account(self._surface.job_log.added[known:])
        if self._visit.has_sent and len(self._surface.job_log.added) == known:
            self._list_account()

    def login_for(self, user: Control | None) -> Login:
        """`user` is the login form's field for who logs in, where that has been seen."""
        wants_address = not (user and user.field) or meaning_of(user, user.field) == "email"
        order = ("email", "username") if wants_address else ("username", "email")
        names = [
            self._typed[one] for one in (*order, *self._typed) if one in self._typed and one != "password"
        ]
        return Login(username=next(iter(names), None), password=self._typed.get("password"))

    def _send(self, key: str) -> Submission:
        """A form that is turned down has made no account, so its values may be corrected."""
        visit, page, start = self._visit, self._visit.page, len(self._visit.steps)
        fills: list[Step] | None = self._filler.valid(page, key)
        for attempt in range(1, MAX_ATTEMPTS + 1):
            del visit.steps[start:]
            form = WatchedForm(self._surface, key)
            for step in fills or ():
                visit.do(self._own_value(step, page), may_be_missing=True)
            form.filled(has_changed=True)
            button = button_of(page, key)
            if (submit := button.step("click") if button else submit_step(page, key)) is None:
                raise LoginError("nothing sends its form")
            acted = visit.do(submit, may_be_missing=True)
            sent = form.judge(acted, acted.page)
            self._surface.additions.note_outcome(acted.step, sent.outcome)
            if sent.outcome not in ("rejected", "held", "broke") and acted.result == "done":
                return sent
            again = same_form(marks_of(page, key), visit.page) if sent.outcome == "rejected" else None
            if again is None:
                break
            page, key = visit.page, again
            if not (fills := self._filler.correct(page, key, fills or [], attempt, sent.complaints)):
                break
        raise LoginError(f'it says "{sent.complaints[0].message[:160]}"' if sent.complaints else sent.reason)

    def _own_value(self, step: Step, page: Observation) -> Step:
        """With no `UNIQUE`: the leash would take a page that greets the account for the walk's own."""
        control = next((one for one in page.controls if one.selector == step.selector), None)
        if not (step.action_type == "fill" and step.value and control and control.field):
            return step
        if takes_password(control):
            self._typed["password"] = self._passwords.setdefault(step.value, random_like(step.value))
            self._visit.type_as(Login(password=self._typed["password"]))
            return step.model_copy(update={"value": PASSWORD})
        meaning = meaning_of(control, control.field)
        has_address = any(one.field and one.field.kind == "email" for one in page.fields_of(control.form))
        value = step.value.removesuffix(f" {UNIQUE}") if meaning == "name" and has_address else step.value
        self._typed[meaning] = value = value.replace(UNIQUE, self._word)
        return step.model_copy(update={"value": value})

    def _name_account(self, records: list[OwnRecord]) -> None:
        for record in records:
            record.name = self.login_for(None).username or record.name

    def _list_account(self) -> None:
        """The leash takes a sign-up at an address such as /session for a login, which adds nothing."""
        last, name = self._visit.steps[-1], self.login_for(None).username or ""
        record = OwnRecord(name=name, target_label=last.target_label, url=last.page_url or "")
        self._surface.job_log.added.append(record)


def made_up_word() -> str:
    """As long as a unique token, and hexadecimal, so that `mask` keeps it out of identities."""
    return "".join(secrets.choice(string.digits if at % 2 else "abcdef") for at in range(7))


def random_like(password: str) -> str:
    """It keeps the length and the kinds of character, and so the form's rules."""
    kinds = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
    return "".join(secrets.choice(next((kind for kind in kinds if one in kind), one)) for one in password)
