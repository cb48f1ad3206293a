"""Reads the demo account that a login page offers in so many words."""

import re
from collections.abc import Iterator

from appwalker.records.login import Login
from appwalker.records.surface import Observation
from appwalker.text.phrases import plain
from appwalker.text.words import says, spelled, words
from appwalker.web.login_pages import login_form

_LINES_OF_AN_OFFER = 7
_MAX_LINES = 300
_MAX_LINE_CHARS = 300

_USER, _PASSWORD = spelled("demo_user"), spelled("demo_password")
_VALUE = r"""["'`“]?([^\s"'`“”,;|/():]{2,64}?)["'`”]?"""
_END = rf"(?=\.?[ \t]*(?:$|[,;|/()·•]|(?<=\s)(?:and |[-–] |{_PASSWORD}\b)))"
"""A value ends its clause: "Password: at least 8 characters" gives none."""
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_NAMED_USER = re.compile(rf"\b{_USER} ?[:=]\s*{_VALUE}{_END}", re.IGNORECASE | re.MULTILINE)
_NAMED_PASSWORD = re.compile(
    rf"""\b{_PASSWORD}(?:(?: for [\w ]{{1,24}})? ?[:=]\s*|(?: is)? (?=["'`“]|\S*\d)){_VALUE}{_END}""",
    re.IGNORECASE | re.MULTILINE,
)
_PAIR = re.compile(rf"(^|: ?|\(| ){_VALUE}(?: [/|] |/){_VALUE}(?=\.?[ \t]*(?:$|[,;()]))", re.MULTILINE)


def demo_login(page: Observation, text: str) -> Login | None:
    """`text` is the page's. Only what follows a word such as "demo" counts, and the first account there."""
    form = login_form(page)
    if not (form and (form.user or form.password)):
        return None
    labels = {plain(one.name) for one in page.controls if one.field or one.submits or one.href}
    labels = {label for label in labels if not says("password", label)}
    for offer in _offers(text):
        for user, password in _accounts_in(offer):
            is_whole = bool(user) == bool(form.user)
            if is_whole and plain(password) not in labels and not says("beside_login", password):
                return Login(username=user or None, password=password)
    return None


def takes_any_login(text: str) -> bool:
    """Such as "Demo: enter any email and password"."""
    return any(says("any_login", offer) and not says("denial", offer) for offer in _offers(text))


def _offers(text: str) -> Iterator[str]:
    lines = [line.strip()[:_MAX_LINE_CHARS] for line in text.splitlines() if line.strip()][:_MAX_LINES]
    for at, line in enumerate(lines):
        if says("demo", line) and not says("sales_demo", line):
            yield "\n".join(lines[at : at + _LINES_OF_AN_OFFER])


def _accounts_in(offer: str) -> Iterator[tuple[str, str]]:
    for pair in _PAIR.finditer(offer):
        lead, user, password = pair.groups()
        # "Docs / Blog" and "and/or" are no accounts.
        is_set_off = lead != " " and user.islower() and (" " in pair[0].strip(": ") or ":" in lead)
        is_label = says("email_field", user) or user == "username"
        if _ADDRESS.fullmatch(user) or (is_set_off and not is_label):
            yield user, password
    if password := _NAMED_PASSWORD.search(offer):
        before = offer[: password.start()]
        users = _NAMED_USER.findall(offer[: password.end()]) or _ADDRESS.findall(before)
        users = [one for one in users if not words("demo_password").is_all_of(plain(one))]
        yield users[0] if users else "", password[1]
