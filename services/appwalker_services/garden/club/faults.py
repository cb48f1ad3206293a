"""Pages that meet a failed request badly. The server never fails: the bugs are in static/js/faults.js."""

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import BadInput, GardenRequest, Response, Router, as_json, message

routes = Router()
routes.page("/club/faults", "club/faults.html", page="post", title="Write to the club")
routes.page("/club/faults/talks", "club/faults.html", page="talks", title="Talks")
routes.page("/club/faults/tips", "club/faults.html", page="tips", title="Tips")

_LISTS = {
    "talks": ["Pruning roses without tears", "A year in the compost heap", "Bees and what they ask of us"],
    "tips": ["Water in the morning", "Sow beans after the last frost", "Leave the seed heads for the birds"],
}


def _letters() -> set[tuple[str, str]]:
    return set()


@routes.on("GET", "/api/club/faults/(talks|tips)")
def listed(request: GardenRequest, name: str) -> Response:
    return as_json(_LISTS[name])


@routes.on("POST", "/api/club/faults/(suggestions|questions|reports)")
def take_letter(request: GardenRequest, kind: str) -> Response:
    letters, text = request.nursery.book(_letters), request.text("text").casefold()
    if not text:
        raise BadInput("Please enter a few words.")
    if (kind, text) in letters:
        raise BadInput("You have already sent us that.")
    letters.add((kind, text))
    return message("Thank you. The committee has received it.", 201)


# fmt: off
BUGS = (
    Bug("suggestion-thanks", "A suggestion that was not saved is thanked for",
        "fault_handling", "major", "/club/faults", ("suggestions", "shows success")),
    Bug("question-silent", "A question that is sent offline gets no word",
        "fault_handling", "minor", "/club/faults", ("questions", "offline", "says nothing")),
    Bug("report-emptied", "A pest report that fails is wiped from its form",
        "fault_handling", "minor", "/club/faults", ("reports", "loses what was typed")),
    Bug("talks-spinner", "Talks loads for ever when its call fails",
        "fault_handling", "minor", "/club/faults/talks", ("never stops loading",)),
    Bug("tips-blank", "Tips goes blank when its call fails",
        "fault_handling", "minor", "/club/faults/tips", ("blank",)),
)
# fmt: on
