"""Lists that sort, search, filter, page or count wrongly, and controls that do not do what they say."""

import csv
import io
from dataclasses import dataclass
from math import ceil

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import GardenRequest, Response, Router, not_found, render

HOME = "/club/collections"
PAGE_SIZE = 4


@dataclass(frozen=True)
class Seed:
    name: str
    kind: str
    grams: int


SEEDS = (
    Seed("Sweet Pea", "Flower", 25),
    Seed("Runner Bean", "Vegetable", 250),
    Seed("Lemon Basil", "Herb", 5),
    Seed("Corn Poppy", "Flower", 100),
    Seed("Curly Kale", "Vegetable", 40),
    Seed("Wild Thyme", "Herb", 8),
)
MEMBERS = (
    ("Ada", "Brook", "Leeds"),
    ("Ben", "Marsh", "York"),
    ("Cleo", "Stone", "Ripon"),
    ("Dev", "Heath", "Otley"),
)
TOOLS = ("Spade", "Rake", "Hoe", "Shears", "Trowel", "Dibber", "Loppers", "Sieve", "Mattock", "Barrow")
FEES = (("Hall hire", 120), ("Seed order", 45), ("Printing", 18), ("Prizes", 60))
TALKS = {1: "Pruning roses", 2: "Making compost", 3: "Saving seed"}

routes = Router()
routes.page(HOME, "club/collections/home.html")
routes.page(f"{HOME}/members", "club/collections/members.html", members=MEMBERS)
routes.page(f"{HOME}/swaps", "club/collections/swaps.html", seeds=SEEDS)
routes.page(f"{HOME}/accounts", "club/collections/accounts.html", fees=FEES)
routes.page(f"{HOME}/rota", "club/collections/rota.html")
routes.page(f"{HOME}/talks", "club/collections/talks.html", talks=TALKS)


@routes.on("GET", f"{HOME}/seeds")
def seeds(request: GardenRequest) -> Response:
    order = request.text("order")
    by_text = request.bug("seeds-sort")
    rows = sorted(
        SEEDS, key=lambda one: str(one.grams) if by_text else f"{one.grams:04}", reverse=order == "down"
    )
    return render(request, "club/collections/seeds.html", seeds=rows if order else SEEDS, order=order)


@routes.on("GET", f"{HOME}/tools")
def tools(request: GardenRequest) -> Response:
    pages = ceil(len(TOOLS) / PAGE_SIZE)
    number = int(request.text("page")) if request.text("page") in ("2", "3") else 1
    start = (number - 1) * PAGE_SIZE - (number > 1 and request.bug("tools-pager"))
    rows = [(name, TOOLS.index(name) + 1) for name in TOOLS[start : start + PAGE_SIZE]]
    return render(request, "club/collections/tools.html", tools=rows, number=number, pages=pages)


@routes.on("GET", rf"{HOME}/talks/(\d+)")
def talk(request: GardenRequest, number: str) -> Response:
    if int(number) not in TALKS:
        return not_found(request)
    return render(request, "club/collections/talk.html", title=TALKS[int(number)])


@routes.on("GET", f"{HOME}/members.csv")
def members_file(request: GardenRequest) -> Response:
    rows, file = MEMBERS[:-1] if request.bug("members-export") else MEMBERS, io.StringIO()
    csv.writer(file).writerows([("First name", "Last name", "Town"), *rows])
    attached = {"Content-Disposition": 'attachment; filename="members.csv"'}
    return Response(file.getvalue().encode(), content_type="text/csv", headers=attached)


def _bug(bug_id: str, title: str, page: str, sign: str) -> Bug:
    return Bug(bug_id, title, "wrong behaviour", "major", f"{HOME}/{page}", (sign,))


BUGS = (
    _bug("members-search", "A member is not found by the whole name", "members", "search misses"),
    _bug("members-export", "The export leaves out the last member", "members", "export wrong"),
    _bug("seeds-sort", "Weights are sorted as text", "seeds", "sort out of order"),
    _bug("swaps-filter", "The Herbs filter shows nothing", "swaps", "filter wrong"),
    _bug("tools-pager", "The second page begins with the first page's last tool", "tools", "pager wrong"),
    _bug("accounts-total", "The total leaves out the last cost", "accounts", "count disagrees"),
    _bug("rota-count", "The number of jobs stays when one is added", "rota", "count disagrees"),
    _bug("reminders-toggle", "Frost warnings cannot be switched off again", "talks", "toggle sticks"),
    _bug("talk-back", "Back to talks leads to the members", "talks*", "back goes astray"),
)
