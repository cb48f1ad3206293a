"""Forms that take what they should not, or refuse what they should take."""

import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import count

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import BadInput, GardenRequest, Response, Router, as_json, message, render

HOME = "/club/validation"
SWAP_S = 0.15
"""How long a swap takes to save, which leaves time for a second click."""

Row = dict[str, str]

routes = Router()


@dataclass
class _Books:
    rows: dict[str, list[Row]] = field(default_factory=lambda: {name: [] for name in _FORMS})
    passwords: dict[str, str] = field(default_factory=dict)
    ids: "count[int]" = field(default_factory=count)
    lock: threading.Lock = field(default_factory=threading.Lock)


def _refuse_if(is_wrong: object, reason: str) -> None:
    if is_wrong:
        raise BadInput(reason)


def _is_address(text: str) -> bool:
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", text))


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


def _number(text: str) -> int:
    _refuse_if(not re.fullmatch(r"-?\d{1,6}", text), "Please enter a whole number of up to six digits.")
    return int(text)


def _is_taken(row: Row, rows: list[Row], *names: str) -> bool:
    return any(all(row[name].casefold() == other[name].casefold() for name in names) for other in rows)


def _check_member(row: Row, rows: list[Row], bug: Callable[[str], bool]) -> None:
    born, digits = _day(row["born"]), len(re.findall(r"\d", row["phone"]))
    _refuse_if(not row["name"] and not bug("member-blank"), "The name is required.")
    _refuse_if(not _is_address(row["email"]) and not bug("member-mail"), "That mail address is not valid.")
    _refuse_if(digits < 7 and not bug("member-phone"), "That phone number is too short.")
    _refuse_if(not born and not bug("member-date"), "That date is not valid.")
    _refuse_if(born and born > date.today() and not bug("member-future"), "A birth must be in the past.")
    _refuse_if(_is_taken(row, rows, "email"), "That mail address is already in use.")


def _check_loan(row: Row, rows: list[Row], bug: Callable[[str], bool]) -> None:
    start, end = _day(row["start"]), _day(row["end"])
    if not (row["borrower"] and start and end):
        raise BadInput("The borrower and both dates are required.")
    _refuse_if(end < start and not bug("loan-order"), "The return cannot be before the pick-up.")
    _refuse_if(start < date.today() and not bug("loan-past"), "The pick-up cannot be in the past.")
    _refuse_if(_number(row["quantity"]) < 1 and not bug("loan-negative"), "The quantity must be at least 1.")


def _check_slot(row: Row, rows: list[Row], bug: Callable[[str], bool]) -> None:
    is_whole = row["purpose"] and _day(row["day"]) and re.fullmatch(r"\d\d:\d\d", row["time"])
    _refuse_if(not is_whole, "The purpose, the date and the time are required.")
    _refuse_if(f"{row['day']}T{row['time']}" < datetime.now().isoformat(), "The time cannot be in the past.")
    _refuse_if(_is_taken(row, rows, "day", "time") and not bug("slot-twice"), "That time is already taken.")


def _check_group(row: Row, rows: list[Row], bug: Callable[[str], bool]) -> None:
    _refuse_if(not row["name"], "The name is required.")
    _refuse_if(_is_taken(row, rows, "name") and not bug("group-twice"), "That name is already taken.")


def _check_swap(row: Row, rows: list[Row], bug: Callable[[str], bool]) -> None:
    _refuse_if(not all(row.values()), "Both plants are required.")
    time.sleep(SWAP_S)


def _check_reading(row: Row, rows: list[Row], bug: Callable[[str], bool]) -> None:
    _refuse_if(not row["place"], "The place is required.")
    _refuse_if(bug("frost-refused") and not row["degrees"].isdecimal(), "The temperature must be a number.")
    _number(row["degrees"])


@dataclass(frozen=True)
class _Form:
    title: str
    button: str
    fields: tuple[tuple[str, str, str], ...]
    """The name, label and type of each."""
    check: Callable[[Row, list[Row], Callable[[str], bool]], None]


# fmt: off
_FORMS: dict[str, _Form] = {
    "members": _Form("Members", "Add member", (
        ("name", "Full name", "text"), ("email", "Email", "text"), ("phone", "Phone", "tel"),
        ("born", "Date of birth (YYYY-MM-DD)", "text")), _check_member),
    "loans": _Form("Wheelbarrows", "Add loan", (
        ("borrower", "Borrower", "text"), ("start", "Pick-up date", "date"), ("end", "Return date", "date"),
        ("quantity", "Quantity", "number")), _check_loan),
    "greenhouse": _Form("Greenhouse", "Book a slot", (
        ("purpose", "Purpose", "text"), ("day", "Date", "date"), ("time", "Time", "time")), _check_slot),
    "groups": _Form("Groups", "Add group", (("name", "Group name", "text"),), _check_group),
    "swaps": _Form("Plant swaps", "Add swap", (
        ("offered", "Plant on offer", "text"), ("wanted", "Plant wanted", "text")), _check_swap),
    "frost": _Form("Frost watch", "Add reading", (
        ("place", "Place", "text"), ("degrees", "Temperature", "number")), _check_reading),
}
# fmt: on
_ACCOUNTS = {"forum": "Forum", "library": "Seed library"}
_MENU = {name: form.title for name, form in _FORMS.items()} | _ACCOUNTS
_ANY_FORM = "|".join(_FORMS)

routes.page(HOME, "club/validation.html", menu=_MENU, title="The secretary's desk")


@routes.on("GET", f"{HOME}/({_ANY_FORM})")
def form_page(request: GardenRequest, name: str) -> Response:
    form, rows = _FORMS[name], list(request.nursery.book(_Books).rows[name])
    return render(
        request, "club/validation_form.html", menu=_MENU, title=form.title, form=form, name=name, rows=rows
    )


@routes.on("POST", f"/api{HOME}/({_ANY_FORM})")
def add(request: GardenRequest, name: str) -> Response:
    form, books = _FORMS[name], request.nursery.book(_Books)
    row = {key: request.text(key) for key, _, _ in form.fields}
    with books.lock:
        form.check(row, books.rows[name], request.bug)
        books.rows[name].insert(0, row | {"id": (row_id := str(next(books.ids)))})
    return as_json({"message": "Added.", "id": row_id, "cells": list(row.values())}, 201)


@routes.on("POST", rf"/api{HOME}/swaps/(\d+)/delete")
def delete_swap(request: GardenRequest, row_id: str) -> Response:
    books = request.nursery.book(_Books)
    with books.lock:
        books.rows["swaps"] = [row for row in books.rows["swaps"] if row["id"] != row_id]
    return message("Deleted.")


@routes.on("GET", f"{HOME}/({'|'.join(_ACCOUNTS)})")
def account_page(request: GardenRequest, name: str) -> Response:
    return render(request, "club/validation_account.html", menu=_MENU, title=_ACCOUNTS[name], name=name)


@routes.on("POST", f"/api{HOME}/accounts")
def sign_up(request: GardenRequest) -> Response:
    passwords, email = request.nursery.book(_Books).passwords, request.text("email")
    _refuse_if(not _is_address(email), "That mail address is not valid.")
    _refuse_if(email in passwords, "That mail address is already in use.")
    passwords[email] = request.fields.get("password", "")
    return message("Your account was created.", 201)


@routes.on("POST", f"/api{HOME}/login")
def log_in(request: GardenRequest) -> Response:
    known = request.nursery.book(_Books).passwords.get(request.text("email"))
    is_right = known is not None and (
        known == request.fields.get("password") or request.bug("forum-password")
    )
    _refuse_if(not is_right, "The mail address or the password is incorrect.")
    return message("Welcome back.")


def _weak(bug_id: str, title: str, page: str, sign: str) -> Bug:
    return Bug(bug_id, title, "weak validation", "minor", f"{HOME}/{page}", ("weak_validation", sign))


def _wrong(bug_id: str, title: str, page: str, sign: str) -> Bug:
    return Bug(bug_id, title, "wrong behaviour", "major", f"{HOME}/{page}", ("wrong_behaviour", sign))


BUGS: tuple[Bug, ...] = (
    _weak("member-blank", "A member's name may be only spaces", "members", "only spaces"),
    _weak("member-mail", "A mail address needs no @", "members", "malformed mail"),
    _weak("member-phone", "Any text is a phone number", "members", "malformed phone"),
    _weak("member-date", "A birthday may be in the 13th month", "members", "impossible date"),
    _weak("member-future", "A member may be born in the future", "members", "in the future"),
    _weak("loan-order", "A loan may end before it starts", "loans", " before "),
    _weak("loan-past", "A loan may be picked up in the past", "loans", "in the past"),
    _weak("loan-negative", "A loan's quantity may be negative", "loans", "negative number"),
    _weak("slot-twice", "The greenhouse can be booked twice for one time", "greenhouse", "same slot"),
    _weak("group-twice", "Two groups may have one name", "groups", "same name"),
    _weak("swap-double", "A double click adds a swap twice", "swaps", "double click"),
    _weak("swap-delete", "A swap is deleted without a question", "swaps", "delete unasked"),
    _wrong("frost-refused", "A temperature below zero is called no number", "frost", "false refusal"),
    _wrong("forum-password", "Any password logs in to the forum", "forum", "wrong password"),
    _wrong("library-logout", "Logging out of the library only hides the page", "library", "logout fails"),
)
