"""Recognises a login form, and the signs of being logged in or out."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from appwalker.records.surface import Control, Observation
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.urls import local_part

_MOST_FIELDS = 3
_FEWEST_DIGITS = 4
_BARE_PAGE_CONTROLS = 10
"""A page with no more controls than this is there for its form."""

_TYPED = ("text", "email", "tel", "number", "password")
_CLAUSE_END = re.compile(r"[^\w\s-]|_| - ")


@dataclass(frozen=True)
class LoginForm:
    user: Control | None = None
    password: Control | None = None
    code: Control | None = None
    submit: Control | None = None
    consents: tuple[Control, ...] = ()
    """Boxes that must be ticked."""


def login_form(page: Observation, *, under_way: bool = False, sought: bool = False) -> LoginForm | None:
    """`under_way`: a login has begun, so a lone field may be its next step.

    `sought`: a login is expected here, so a form need not say what it is for.
    """
    keys = dict.fromkeys(control.form for control in page.controls if control.field)
    for obscured in (False, True):  # a cookie banner may lie over it
        forms = [form for key in keys if (form := _parts(page, key, obscured))]
        forms.sort(key=lambda form: not _says_login(form))
        wanted = [form for form in forms if form.password and (sought or _guards(form, page))]
        wanted += [form for form in forms if under_way and _asks_for_code(form, page)]
        wanted += [form for form in forms if form.user and not form.password and _begins(form, page, sought)]
        if wanted:
            return wanted[0]
    return None


def entrances(page: Observation) -> list[Control]:
    """Links and buttons that offer to log in, the plainest first."""
    offers = [c for c in page.controls if not (c.field or c.disabled) and _is_entrance(c)]
    return sorted(offers, key=lambda control: (control.obscured, len(control.name)))


def ways_to_password(page: Observation) -> list[Control]:
    """On a page that offers other ways to log in first."""
    return [c for c in page.controls if not (c.field or c.disabled) and says("by_password", c.name)]


def account_menus(page: Observation) -> list[Control]:
    """What may hide an entrance."""
    short = (c for c in page.controls if not (c.field or c.disabled or c.submits) and len(c.name) <= 20)
    return [c for c in short if says("account_menu", c.name if plain(c.name) else c.hints)]


def offers_logout(page: Observation) -> bool:
    return any(says("logout", control.name) for control in page.controls if len(control.name) <= 40)


def asks_for_login(page: Observation) -> bool:
    return login_form(page) is not None and not offers_logout(page)


def is_login_wall(page: Observation) -> bool:
    """The page is there to ask for a login, and is not one of the app's with a login form beside it."""
    if offers_logout(page):
        return False
    own = [one for one in page.controls if not (one.region or one.in_nav or one.obscured)]
    is_bare = len(own) <= _BARE_PAGE_CONTROLS
    if not (form := login_form(page)):
        headings = (heading.text for heading in page.headings)
        return is_bare and bool(entrances(page)) and any(says("login", text) for text in headings)
    field = form.password or form.user
    has_other_work = any(field and one.form != field.form and not one.href for one in own)
    return _is_announced(page) or (is_bare and field in own and not has_other_work)


def refusal_in(text: str) -> str | None:
    """The line in which a page turns a login down."""
    for line in text.splitlines():
        if any(says("login_refused", clause.lower()) for clause in _CLAUSE_END.split(line[:300])):
            return line.strip()
    return None


def _is_entrance(control: Control) -> bool:
    """ "Login history" and "Unlock premium" are none."""
    name = plain(control.name)
    if not name:
        return says("login", urlsplit(control.href or "").path.rstrip("/").rpartition("/")[2])
    if not says("login", name) or says("logout", name) or "unlock" in name:
        return False
    return not words("login_filler").strip_from(words("login").strip_from(name))


def _says_login(form: LoginForm) -> bool:
    return bool(form.submit and says("login", form.submit.name))


def _is_announced(page: Observation) -> bool:
    texts = (local_part(page.url), page.title, page.dialog, *(heading.text for heading in page.headings))
    return any(says("login", text) for text in texts)


def _guards(form: LoginForm, page: Observation) -> bool:
    """A dashboard may ask for a password too, such as a database's."""
    is_bare = len(page.controls) <= _BARE_PAGE_CONTROLS
    return is_bare or _says_login(form) or _is_announced(page) or bool(form.user and page.dialog)


def _asks_for_code(form: LoginForm, page: Observation) -> bool:
    """The page behind the login may have a field for a discount code or an API token."""
    if not (form.code and form.code.field) or form.password:
        return False
    texts = (_about(form.code), local_part(page.url), *(heading.text for heading in page.headings))
    is_one_time = any(says("one_time", text.lower()) for text in texts)
    return form.code.field.max_length == 1 or is_one_time or _is_announced(page)


def _begins(form: LoginForm, page: Observation, sought: bool) -> bool:
    """Whether a lone field for the user is a login's first step, and no newsletter's or search's."""
    assert form.user and form.user.field
    label = form.submit.name if form.submit else ""
    if _says_login(form):
        return True
    if says("create", label) or says("search", f"{label} {form.user.name} {form.user.field.placeholder}"):
        return False
    goes_on = sought and says("onward", label)
    return goes_on or _is_announced(page) or "username" in form.user.field.autocomplete


def _parts(page: Observation, key: str, obscured: bool) -> LoginForm | None:
    inside = [c for c in page.controls if key and c.form == key and c.obscured == obscured]
    fields = [c for c in inside if c.field and c.field.kind in _TYPED and c.visible]
    secret = [c for c in fields if c.field and c.field.kind == "password"]
    # Some fields are read-only until they have the focus, to keep the browser from filling them.
    plain_fields = [c for c in fields if c.field and not (c.field.value and (c.field.readonly or c.disabled))]
    plain_fields = [c for c in plain_fields if c not in secret]
    submit = _submit_of(inside)
    digits = [c for c in fields if c.field and c.field.max_length == 1]
    if len(digits) >= _FEWEST_DIGITS:
        return LoginForm(code=digits[0], submit=submit)
    if not fields or len(fields) > _MOST_FIELDS or len(secret) > 1 or (not secret and len(plain_fields) > 1):
        return None
    if _has_other_purpose(page, inside, secret, submit):
        return None
    code = next((c for c in plain_fields if _takes_code(_about(c))), None)
    others = [c for c in plain_fields if c is not code]
    named = [c for c in others if says("login_user", _about(c))] or (others if secret else [])
    # A company or an account id comes before the user.
    user = max(reversed(named), key=lambda c: "user" in _about(c), default=None)
    if secret and code and not user and not says("one_time", _about(code)):
        user, code = code, None  # "Staff code"
    boxes = (c for c in inside if c.field and c.field.kind == "checkbox" and not c.field.checked)
    consents = tuple(c for c in boxes if c.field and c.field.required)
    return LoginForm(user, secret[0] if secret else None, code, submit, consents)


def _submit_of(inside: list[Control]) -> Control | None:
    """The first button may well be "Sign in with Google", or the eye that shows the password."""
    buttons = [c for c in inside if not c.field and (c.submits or not c.href) and plain(c.name)]
    buttons = [c for c in buttons if not says("login_provider", c.name) and not says("dismiss", c.name)]
    buttons = [c for c in buttons if _is_entrance(c) or not says("beside_login", c.name)]
    fit = [c for c in buttons if c.submits or says("login", c.name) or says("onward", c.name)]
    return max(fit, key=lambda c: (says("login", c.name), c.submits, says("onward", c.name)), default=None)


def _has_other_purpose(
    page: Observation, inside: list[Control], secret: list[Control], submit: Control | None
) -> bool:
    if submit and says("login", submit.name):
        return False
    if not submit and any(c.submits and plain(c.name) and not says("password", c.name) for c in inside):
        return True  # its button signs up, or resets
    if submit and any(says(meaning, submit.name) for meaning in ("save", "edit", "destroy", "remove")):
        return True
    is_new = any(c.field and c.field.autocomplete == "new-password" for c in secret)
    return is_new and not _is_announced(page)


def _takes_code(about: str) -> bool:
    return (says("one_time", about) or says("login_code", about)) and not says("login_user", about)


def _about(control: Control) -> str:
    field = control.field
    assert field
    texts = (control.name, field.kind, field.name, field.id, field.autocomplete, field.placeholder)
    return " ".join(texts).lower()
