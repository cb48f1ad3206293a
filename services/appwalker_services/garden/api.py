"""What the pages' scripts ask for, forms aside."""

import base64
import hashlib

from appwalker_services.garden.web import GardenRequest, Response, Router, as_json, message, server_error

routes = Router()

_WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"  # RFC 6455
_TEXT_FRAME = 0x81


@routes.on("GET", "/api/forecast")
def forecast(request: GardenRequest) -> Response:
    if request.bug("forecast-api"):
        return server_error(request)
    return message("Dry and mild, with no frost tonight.")


@routes.on("GET", "/api/plants")
def search(request: GardenRequest) -> Response:
    wanted = request.text("q").casefold()
    count = sum(wanted in plant.name.casefold() for plant in request.nursery.plants.values())
    return message(f"Plants that match: {count}")


@routes.on("GET", "/api/invoices")
def invoices(request: GardenRequest) -> Response:
    return message("Two invoices are open, and none is overdue.")


@routes.on("GET", "/api/vents")
def vents(request: GardenRequest) -> Response:
    """Healthy: no content means no fault."""
    return Response(status=204)


@routes.on("POST", "/api/waterings")
def add_watering(request: GardenRequest) -> Response:
    return as_json({"saved": True}, 201)


@routes.on("POST", "/graphql")
def takings(request: GardenRequest) -> Response:
    if request.bug("takings-graphql"):
        return as_json({"data": None, "errors": [{"message": "Cannot query field 'takings' on 'Query'."}]})
    return as_json({"data": {"takings": {"total": "£737.00"}}})


@routes.on("GET", "/office/orders.csv")
def orders_file(request: GardenRequest) -> Response:
    """Healthy: a download."""
    rows = [f"{order.id},{order.customer},{order.total}\n" for order in request.nursery.orders.values()]
    attachment = {"Content-Disposition": 'attachment; filename="orders.csv"'}
    return Response("".join(["order,customer,total\n", *rows]).encode(), 200, "text/csv", attachment)


@routes.on("GET", "/live/sensors")
def sensors(request: GardenRequest) -> Response:
    if request.bug("sensor-socket"):
        return server_error(request)
    proof = hashlib.sha1((request.websocket_key + _WEBSOCKET_GUID).encode(), usedforsecurity=False)
    headers = {
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Accept": base64.b64encode(proof.digest()).decode(),
    }
    reading = "21 °C, 64% humidity".encode()
    return Response(bytes([_TEXT_FRAME, len(reading)]) + reading, 101, headers=headers)
