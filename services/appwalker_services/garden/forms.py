"""The forms that create records. Each has one bug at most, so that none hides another."""

import math
import re
import shlex
from datetime import date, timedelta

from appwalker_services.garden.nursery import Batch, Enquiry
from appwalker_services.garden.web import (
    BadInput,
    GardenRequest,
    Response,
    Router,
    as_json,
    message,
    render,
    server_error,
)

routes = Router()

LITRES_PER_METRE = 50
SEEDLINGS_PER_BATCH = 240
MAX_NUMBER = 1000


def _required(request: GardenRequest, name: str) -> str:
    if not request.text(name):
        raise BadInput(f"The {name} is required.")
    return request.text(name)


def _number(request: GardenRequest, name: str) -> float:
    try:
        number = float(request.text(name))
    except ValueError:
        number = math.nan
    if not 0 <= number <= MAX_NUMBER:
        raise BadInput(f"The {name} must be a number between 0 and {MAX_NUMBER}.")
    return number


@routes.on("POST", "/api/shortlists")
def add_shortlist(request: GardenRequest) -> Response:
    if request.bug("finder-api"):
        return server_error(request)
    return message("Your shortlist: Silver Fern, Evening Hosta and Woodland Sage.", 201)


@routes.on("GET", "/api/compost")
def compost(request: GardenRequest) -> Response:
    metres = _number(request, "length")
    if request.bug("compost-decimal"):
        metres = int(f"{metres:g}")
    return message(f"You need about {metres * LITRES_PER_METRE:.0f} litres.")


@routes.on("POST", "/api/bookings")
def add_booking(request: GardenRequest) -> Response:
    name = _required(request, "name")
    words = shlex.split(name.replace('"', "")) if request.bug("booking-apostrophe") else name.split()
    return message(f"Your seat is booked. Your badge will say {' '.join(words)[:40]}.", 201)


@routes.on("POST", "/api/enquiries")
def add_enquiry(request: GardenRequest) -> Response:
    sender, text = _required(request, "name"), _required(request, "message")
    encoding = "cp1252" if request.bug("contact-emoji") else "utf-8"
    mail = f"{sender}\n{text}".encode(encoding)
    request.nursery.enquiries.appendleft(Enquiry(sender, text))
    return as_json({"message": "Thank you. Your message is in our inbox.", "bytes": len(mail)}, 201)


@routes.on("POST", "/api/guarantees")
def add_guarantee(request: GardenRequest) -> Response:
    try:
        planted = date.fromisoformat(request.text("planted"))
        ends = planted + timedelta(days=365)
    except (ValueError, OverflowError):
        raise BadInput("The planting date must be a real date.") from None
    if request.bug("guarantee-leap-day"):
        ends = planted.replace(year=planted.year + 1)
    return message(f"Your tree is guaranteed until {ends.day} {ends:%B %Y}.", 201)


@routes.on("POST", "/api/suppliers")
def add_supplier(request: GardenRequest) -> Response:
    company = _required(request, "company")
    if not re.fullmatch("[0-9]{6}", request.text("ledger")):  # nothing on the page gives this rule away
        raise BadInput("Ledger entry must be exactly 6 digits.")
    request.nursery.suppliers.appendleft(company)
    return as_json({"supplier": {"company": company}}, 201)


@routes.on("POST", "/office/stock")
def add_batch(request: GardenRequest) -> Response:
    try:
        variety, per_tray = _required(request, "variety"), _number(request, "seedlings")
        if per_tray < 1 and not request.bug("batch-zero"):
            raise BadInput("Seedlings per tray must be at least 1.")
    except BadInput as refusal:
        return render(request, "office/stock.html", 422, note=str(refusal))
    request.nursery.batches.appendleft(Batch(variety, math.ceil(SEEDLINGS_PER_BATCH / per_tray)))
    return render(request, "office/stock.html", 201, note="The batch was added.")
