"""Missions that log in by themselves, and where a model may type the login's secrets."""

from collections.abc import Iterable

from appwalker.records.mission import MissionCard
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.web.login_pages import login_form

USERNAME, PASSWORD, TOTP = SECRETS = "{{username}}", "{{password}}", "{{totp}}"
ENDS_LOGIN = "login"
"""What a step that logs out `breaks`."""


def log_in(steps: Iterable[Step]) -> bool:
    """Such steps need a browser that is not logged in yet."""
    steps = list(steps)
    typed = {step.value for step in steps if step.action_type == "fill"}
    typed.update(value for step in steps if step.intent for value in (step.intent.values or {}).values())
    return {USERNAME, PASSWORD} <= typed or any(step.as_guest for step in steps)


def log_out(steps: Iterable[Step]) -> bool:
    """Such steps need a login that no other browser shares."""
    return any(step.breaks == ENDS_LOGIN for step in steps)


def logs_in(card: MissionCard) -> bool:
    if card.as_guest or card.steps:
        return card.as_guest or log_in(card.steps)
    return PASSWORD in " ".join([card.goal, card.persona, *card.hints])


def secret_for(control: Control, page: Observation) -> str | None:
    """The one secret that belongs in this control, if it is a field of a login form."""
    form = login_form(page, under_way=True)
    if form is None or control.frames:
        return None
    fields = zip((form.user, form.password, form.code), SECRETS, strict=True)
    return next((secret for field, secret in fields if field == control), None)
