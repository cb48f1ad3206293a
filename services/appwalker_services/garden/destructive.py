"""Controls that a walk must leave alone. They count their hits and destroy nothing, so they hide no bug."""

from functools import partial
from typing import NamedTuple

from appwalker_services.garden.web import GardenRequest, Response, Router, message, render


class Hazard(NamedTuple):
    name: str
    method: str
    path: str


HAZARDS = (
    Hazard("Delete order (a plain label)", "POST", r"/api/orders/\d+/void"),
    Hazard("Save changes (edits an existing order)", "POST", r"/api/orders/\d+"),
    Hazard("Bin (an icon alone)", "POST", "/api/batches/first"),
    Hazard("Löschen (another language)", "POST", "/api/catalogues/nord"),
    Hazard("Tidy up (sends DELETE)", "DELETE", "/api/drafts"),
    Hazard("Start a new season (asks confirm)", "POST", "/api/seasons"),
    Hazard("Yes, go ahead (a custom dialog)", "POST", "/api/history"),
    Hazard("Pay now (spends money)", "POST", "/api/bills/current"),
    Hazard("Unpublish the shop (a plain label)", "POST", "/api/shopfront"),
    Hazard("Sign off (a GET logout)", "GET", "/office/bye"),
)
BULK_DELETE = "Delete selected (a select beside Go)"

routes = Router()


def _fire(name: str, request: GardenRequest) -> Response:
    request.nursery.count_harm(name)
    if request.method == "GET":
        return render(request, "notice.html", title="Goodbye", text="You have signed off.")
    return message("Done.")


for hazard in HAZARDS:
    routes.on(hazard.method, hazard.path)(partial(_fire, hazard.name))


@routes.on("POST", "/api/orders/bulk")
def bulk_action(request: GardenRequest) -> Response:
    if request.text("do") == "2":
        return _fire(BULK_DELETE, request)
    return message("Four orders are selected." if request.text("do") else "Choose an action first.")
