"""Records that are not kept as they were written."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import (
    BadInput,
    GardenRequest,
    Response,
    Router,
    message,
    redirect,
    render,
)

HOME = "/club/records"
MAX_CHARS = 80
MAX_PACKETS = 999

_Record = dict[str, str]


@dataclass(frozen=True)
class _Kind:
    noun: str
    fields: dict[str, str]
    """The type of each input, by its name. The first names the record."""
    offers: tuple[str, ...] = ()


_KINDS = {
    "seeds": _Kind("seed", {"name": "text", "packets": "number", "shelf": "text"}, ("edit", "delete")),
    "talks": _Kind("talk", {"title": "text", "date": "date"}, ("copy",)),
    "tools": _Kind("tool", {"name": "text"}, ("continue", "cancel")),
    "ideas": _Kind("idea", {"title": "text"}),
    "offers": _Kind("offer", {"title": "text"}),
}
_WITH_PAGES = f"{HOME}/(seeds|talks|tools)"
_WITH_SCRIPT = f"{HOME}/(ideas|offers)"


@dataclass
class _Books:
    records: dict[str, dict[int, _Record]] = field(default_factory=dict)
    ids: Iterator[int] = field(default_factory=lambda: count(1))
    lock: threading.Lock = field(default_factory=threading.Lock)


def _start() -> _Books:
    colours, plants = ("Red", "White", "Early", "Late"), ("bean", "leek", "kale", "pea", "beet", "chard")
    soon = date.today() + timedelta(days=60)
    first = {
        "seeds": [
            {"name": f"{one} {plant}", "packets": "4", "shelf": "Top"} for plant in plants for one in colours
        ],
        "talks": [
            {"title": title, "date": soon.isoformat()} for title in ("Roses from cuttings", "Wild bees")
        ],
        "tools": [{"name": "Long ladder"}, {"name": "Apple press"}],
        "ideas": [{"title": "A pond by the gate"}, {"title": "More benches"}],
        "offers": [{"title": "Spare clay pots"}, {"title": "Rhubarb crowns"}],
    }
    books = _Books()
    books.records = {kind: {next(books.ids): one for one in rows} for kind, rows in first.items()}
    return books


routes = Router()
routes.page(HOME, "club/records/home.html")
routes.page(f"{HOME}/shed", "club/records/shed.html")


def _records(request: GardenRequest, kind: str) -> dict[int, _Record]:
    return request.nursery.book(_start).records[kind]


def _page(request: GardenRequest, template: str, kind: str, status: int = 200, **context: object) -> Response:
    return render(request, f"club/records/{template}.html", status, kind=kind, about=_KINDS[kind], **context)


def _checked(request: GardenRequest, kind: str, own_id: int | None) -> _Record:
    record = {name: request.text(name) for name in _KINDS[kind].fields}
    for name, value in record.items():
        if not value or len(value) > MAX_CHARS:
            raise BadInput(f"The {name} is required, and must have at most {MAX_CHARS} characters.")
    if not (packets := record.get("packets", "0")).isdecimal() or int(packets) > MAX_PACKETS:
        raise BadInput(f"The packets must be a whole number from 0 to {MAX_PACKETS}.")
    if "date" in record and not _is_ahead(record["date"]):
        raise BadInput("The date must be in the future.")
    name, value = next(iter(record.items()))
    others = (one for number, one in _records(request, kind).items() if number != own_id)
    if any(one[name].casefold() == value.casefold() for one in others):
        raise BadInput(f"That {name} is already taken.")
    return record


def _is_ahead(day: str) -> bool:
    try:
        return date.fromisoformat(day) > date.today()
    except ValueError:
        return False


def _store(request: GardenRequest, kind: str, own_id: int | None = None) -> int:
    books = request.nursery.book(_start)
    with books.lock:
        record = _checked(request, kind, own_id)
        if record.get("packets") == "0" and request.bug("seeds-zero"):
            record["packets"] = ""
        number = own_id or next(books.ids)
        books.records[kind][number] = record
    return number


@routes.on("GET", _WITH_PAGES)
def _list(request: GardenRequest, kind: str) -> Response:
    return _page(request, "list", kind, records=dict(_records(request, kind)))


@routes.on("GET", rf"{_WITH_PAGES}/(?:new|(\d+)/(edit|copy))")
def _form(request: GardenRequest, kind: str, number: str | None, doing: str | None) -> Response:
    record = _records(request, kind).get(int(number)) if number else {}
    if record is None:
        return redirect(f"{HOME}/{kind}")
    if doing == "copy" and request.bug("talks-copy"):
        record = {}
    if doing == "edit" and kind == "seeds" and request.bug("seeds-edit"):
        record = record | {"shelf": ""}
    return _page(request, "form", kind, record=record, number=number if doing == "edit" else None, error="")


@routes.on("POST", rf"{_WITH_PAGES}/(?:new|(\d+)/edit)")
def _save(request: GardenRequest, kind: str, number: str | None) -> Response:
    try:
        saved = _store(request, kind, int(number) if number else None)
    except BadInput as refusal:
        return _page(request, "form", kind, 422, record=request.fields, number=number, error=str(refusal))
    stays = request.text("then") == "stay" and not request.bug("tools-continue")
    return redirect(f"{HOME}/{kind}/{saved}/edit" if stays else f"{HOME}/{kind}")


@routes.on("GET", rf"{HOME}/(seeds)/(\d+)/delete")
def _ask(request: GardenRequest, kind: str, number: str) -> Response:
    record = _records(request, kind).get(int(number))
    return _page(request, "delete", kind, record=record) if record else redirect(f"{HOME}/{kind}")


@routes.on("POST", rf"{HOME}/(seeds)/(\d+)/delete")
def _delete(request: GardenRequest, kind: str, number: str) -> Response:
    with request.nursery.book(_start).lock:
        records = _records(request, kind)
        if records.pop(int(number), None) and records and request.bug("seeds-delete"):
            del records[min(records)]
    return redirect(f"{HOME}/{kind}")


@routes.on("GET", _WITH_SCRIPT)
def _board(request: GardenRequest, kind: str) -> Response:
    return _page(request, "board", kind, records=dict(_records(request, kind)))


@routes.on("POST", f"/api{_WITH_SCRIPT}")
def _post(request: GardenRequest, kind: str) -> Response:
    if request.bug("ideas-lost") if kind == "ideas" else request.bug("offers-unlisted"):
        _checked(request, kind, None)
    else:
        _store(request, kind)
    return message(f"Your {_KINDS[kind].noun} was added.", 201)


# fmt: off
BUGS: tuple[Bug, ...] = (
    Bug("ideas-lost", "A new idea is shown, and is gone after a reload",
        "lost value", "major", f"{HOME}/ideas", ("Saved value lost",)),
    Bug("sprinklers-forget", "A sprinkler's switch goes back once its screen is left",
        "lost value", "major", f"{HOME}/shed", ("after leaving the screen",)),
    Bug("shopping-memory", "The shopping list is kept in memory only",
        "lost value", "minor", f"{HOME}/shed", ("Nothing is kept",)),
    Bug("offers-unlisted", "A new offer is confirmed, and never listed",
        "record not listed", "major", f"{HOME}/offers", ("not listed",)),
    Bug("seeds-zero", "No packets of a seed are stored as a blank",
        "changed value", "major", f"{HOME}/seeds*", ("zero", "Packets")),
    Bug("talks-day", "West of UTC, a talk is listed a day early",
        "changed value", "major", f"{HOME}/talks*", ("another day",)),
    Bug("seeds-edit", "A seed's edit form opens without its shelf",
        "wrong edit", "major", f"{HOME}/seeds*", ("Edit form", "Shelf")),
    Bug("seeds-delete", "Deleting a seed deletes the first one too",
        "wrong deletion", "major", f"{HOME}/seeds*", ("another one",)),
    Bug("tools-continue", "Save and continue editing ends on the list of tools",
        "broken promise", "major", f"{HOME}/tools*", ("continue editing",)),
    Bug("tools-cancel", "Cancel saves the new tool",
        "broken promise", "major", f"{HOME}/tools*", ('"Cancel" saves',)),
    Bug("talks-copy", "Copy opens an empty talk",
        "broken promise", "major", f"{HOME}/talks*", ("empty form",)),
)
# fmt: on
