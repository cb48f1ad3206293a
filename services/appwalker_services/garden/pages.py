"""The pages of the shop and of the back office."""

import secrets
from dataclasses import replace

from appwalker_services.garden.web import GardenRequest, Response, Router, not_found, redirect, render

routes = Router()

routes.page("/", "shop/home.html")
routes.page("/office", "office/today.html")
routes.page("/office/stock", "office/stock.html", note="")
for name in (
    "plants", "basket", "finder", "offers", "guides", "lookbook", "planner", "workshops", "visit",
):  # fmt: skip
    routes.page(f"/{name}", f"shop/{name}.html")
for parent, name in (("guides", "pruning"), ("guides", "compost"), ("visit", "map"), ("visit", "directions")):
    routes.page(f"/{parent}/{name}", f"shop/{name}.html")
for name in ("orders", "suppliers", "greenhouse", "inbox", "payments", "reports", "deleted", "developers"):
    routes.page(f"/office/{name}", f"office/{name}.html")


@routes.on("GET", r"/plants/(\d{1,9})")
def plant(request: GardenRequest, number: str) -> Response:
    found = request.nursery.plants.get(int(number))
    return render(request, "shop/plant.html", plant=found) if found else not_found(request)


@routes.on("GET", r"/office/orders/(\d{1,9})")
def order(request: GardenRequest, number: str) -> Response:
    found = request.nursery.orders.get(int(number))
    return render(request, "office/order.html", order=found) if found else not_found(request)


@routes.on("GET", "/contact")
def contact(request: GardenRequest) -> Response:
    nonce = secrets.token_hex(8)
    policy = {"Content-Security-Policy": f"script-src 'self' 'nonce-{nonce}'"}
    return replace(render(request, "shop/contact.html", nonce=nonce), headers=policy)


@routes.on("GET", "/frost-calendar")
def frost_calendar(request: GardenRequest) -> Response:
    if request.bug("frost-link"):
        return not_found(request)
    return render(request, "notice.html", title="Frost calendar", text="Our last frost falls in early May.")


@routes.on("GET", "/trade")
def trade(request: GardenRequest) -> Response:
    return redirect("/trade/prices")


@routes.on("GET", "/trade/prices")
def trade_prices(request: GardenRequest) -> Response:
    if request.bug("trade-loop"):
        return redirect("/trade")
    return render(request, "notice.html", title="Trade prices", text="Landscapers save a fifth on trays.")


@routes.on("GET", "/office/year-end")
def year_end(request: GardenRequest) -> Response:
    totals = {"sales": sum(order.total for order in request.nursery.orders.values())}
    sales = totals["turnover" if request.bug("year-end-page") else "sales"]
    return render(request, "notice.html", title="Year end", text=f"Sales so far come to £{sales:.2f}.")


@routes.on("GET", "/office/activity")
def activity(request: GardenRequest) -> Response:
    if request.bug("activity-trace"):
        return render(request, "office/traceback.html")
    return render(request, "notice.html", title="Activity", text="Four orders came in this week.")


@routes.on("GET", "/office/developers/preview")
def missing_page_preview(request: GardenRequest) -> Response:
    """Healthy: a demonstration of the 404 page."""
    return not_found(request, status=200)
