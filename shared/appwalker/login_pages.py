"""Recognises a login form, and the signs of being logged in or out."""

import re
from dataclasses import dataclass

from appwalker.leash.labels import says
from appwalker.records.surface import Control, Observation
from appwalker.urls import local_part

_MOST_FIELDS = 3
_TYPED = ("text", "email", "tel", "number", "password")
_USER = re.compile(r"user|e-?mail|login|account|identifier|benutzer|usuario|utilisateur|phone", re.I)
_CODE = re.compile(r"one.?time|otp|2fa|mfa|two.?(factor|step)|authenticat|verif|\bcode\b|token|digit", re.I)
_NEWCOMER = re.compile(r"sign.?up|regist|create (an |your )?account|join|forgot|reset", re.I)


@dataclass(frozen=True)
class LoginForm:
    user: Control | None = None
    password: Control | None = None
    code: Control | None = None
    submit: Control | None = None


def login_form(page: Observation, *, under_way: bool = False) -> LoginForm | None:
    """`under_way`: a login has begun, so a lone field may be its next step."""
    forms = [form for key in dict.fromkeys(c.form for c in page.controls) if (form := _parts(page, key))]
    if whole := [form for form in forms if form.password]:
        return max(whole, key=lambda form: bool(form.submit and says("login", form.submit.name)))
    if under_way and (coded := next((form for form in forms if form.code), None)):
        return coded
    announced = says("login", " ".join([local_part(page.url), page.dialog, *(h.text for h in page.headings)]))
    for form in forms:
        if form.user and (announced or (form.submit and says("login", form.submit.name))):
            return form
    return None


def entrances(page: Observation) -> list[Control]:
    """Links and buttons that offer to log in."""
    usable = (c for c in page.controls if not (c.field or c.disabled or c.obscured))
    return [c for c in usable if len(c.name) <= 30 and says("login", c.name) and not says("logout", c.name)]


def offers_logout(page: Observation) -> bool:
    return any(says("logout", control.name) for control in page.controls if len(control.name) <= 40)


def asks_for_login(page: Observation) -> bool:
    return login_form(page) is not None and not offers_logout(page)


def _parts(page: Observation, key: str) -> LoginForm | None:
    fields = [c for c in page.fields_of(key) if c.field and c.field.kind in _TYPED and not c.obscured]
    secret = [c for c in fields if c.field and c.field.kind == "password"]
    plain = [c for c in fields if c not in secret and c.field and not c.field.readonly and not c.disabled]
    buttons = [c for c in page.controls if c.form == key and c.submits]
    submit = next((c for c in buttons if says("login", c.name)), buttons[0] if buttons else None)
    digits = [c for c in plain if c.field and c.field.max_length == 1]
    if len(digits) >= 4:
        return LoginForm(code=digits[0], submit=submit)
    if not fields or len(fields) > _MOST_FIELDS or len(secret) > 1 or _is_for_newcomers(secret, submit):
        return None
    code = next((c for c in plain if _CODE.search(_about(c)) and not _USER.search(_about(c))), None)
    others = [c for c in plain if c is not code]
    user = next((c for c in others if _USER.search(_about(c))), others[0] if others and secret else None)
    if not secret and len(plain) > 1:
        return None
    return LoginForm(user, secret[0] if secret else None, code, submit)


def _is_for_newcomers(secret: list[Control], submit: Control | None) -> bool:
    if submit and says("login", submit.name):
        return False
    is_new = any(c.field and c.field.autocomplete == "new-password" for c in secret)
    return is_new or bool(submit and (_NEWCOMER.search(submit.name) or says("save", submit.name)))


def _about(control: Control) -> str:
    field = control.field
    assert field
    return " ".join((control.name, field.kind, field.name, field.id, field.autocomplete, field.placeholder))
