"""A wrong password does not log in.

Each run signs up for an account of its own, so no other account is ever tried or locked. The page before the
login is the control: it must show nobody as logged in.
"""

from collections.abc import Iterator, Sequence

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.forms.meanings import meaning_of, takes_password
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE
from appwalker.text.words import says
from appwalker.web.login_pages import entrances, login_form, offers_logout, refusal_in
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.form_names import names_of
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import SentForm
from appwalker_services.diagnostics.reading.signs import sign_of_taking

TRAITS = Traits(export="text_not_added")
WRITES = True

_WRONG = "Not-the-one-7"


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    form = SentForm.of(evidence)
    if not form or evidence.logged_in or evidence.submission != "accepted" or offers_logout(form.after.page):
        return
    has_password = any(takes_password(one.control) for one in form.entries)
    is_named = any(says("sign_up", text) for text in names_of(form.before, form.key, form.button))
    if not (has_password and is_named) or says("login", form.button):
        return
    signing_up, page = [*form.filling(), form.submit], form.after.page
    typed = [(one.control, one.step) for one in form.entries]
    onward = _logging_in(page, typed) or [one.step("click") for one in entrances(page)[:1]]
    if onward:
        yield Proposal(subject=form.subject, path=form.path, steps=_unread_but_last([*signing_up, *onward]))


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    before, after = map(ReadPage, run[-2:])
    if not after.step.breaks:
        typed = [(one.control, action_of(one)) for one in run if one.control and action_of(one).is_input]
        if not (logging_in := _logging_in(after.page, typed)):
            raise Inconclusive("no login form followed the sign-up")
        yield Proposal(subject="log in", path=[], steps=_unread_but_last([*map(action_of, run), *logging_in]))
        return
    if offers_logout(before.page) or after.evidence.held:
        raise Inconclusive("the browser was logged in already, or the leash held the login back")
    if offers_logout(after.page) and not refusal_in("\n".join(after.evidence.appeared)):
        yield Sighting(
            category="wrong_behaviour",
            severity="major",
            message=f'Wrong password taken: "{brief(after.label, 50)}" logs in with any password',
            cause="wrong password",
            expected="The login is refused: the account was just made, with another password.",
            actual="The app let the browser in, and offers to log out.",
            details=[f"{one.method} {one.url} answered {one.status}." for one in after.writes],
            facts=sign_of_taking(before, after),
        )


def _logging_in(page: Observation, typed: Sequence[tuple[Control, Step]]) -> list[Step]:
    form = login_form(page)
    if not (form and form.user and form.user.field and form.password and form.submit):
        return []
    own = {
        meaning_of(one, one.field): step.value
        for one, step in typed
        if one.field and UNIQUE in (step.value or "")
    }
    name = own.get(meaning_of(form.user, form.user.field)) or own.get("email") or own.get("username")
    if not (name and says("login", form.submit.name)):
        return []
    submit = form.submit.step("click").model_copy(update={"breaks": "password"})
    steps = [form.user.step("fill", name), form.password.step("fill", _WRONG), submit]
    return [step.model_copy(update={"page_url": page.url}) for step in steps]


def _unread_but_last(steps: Sequence[Step]) -> list[Step]:
    return [step.model_copy(update={"unread": at < len(steps) - 2}) for at, step in enumerate(steps)]
