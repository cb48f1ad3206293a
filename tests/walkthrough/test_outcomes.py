"""What a submit led to, judged from records."""

import json

import pytest

from appwalker.form_source.records import SourceAnalysis
from appwalker.records.evidence import Evidence, PageError, Request
from appwalker.records.inspection import Done
from appwalker.records.step import Step
from appwalker.records.surface import Control, Form, FormField, Heading, Observation
from appwalker.records.walk import HeldBack
from appwalker.walkthrough.choosing import button_of, main_form
from appwalker.walkthrough.outcomes import judge
from appwalker.walkthrough.refusals import objections
from appwalker.walkthrough.signs import Sight, Submit

APP = "http://127.0.0.1:1"


def field(name, form="f", kind="text", complaint="", **more):
    entry = FormField(kind=kind, name=name, complaint=complaint)
    return Control(selector=f"#{name}", name=name.title(), form=form, field=entry, **more)


def button(name, form="f", **more):
    return Control(selector=f"#{name}", name=name, role="button", form=form, submits=bool(form), **more)


def sight(*controls, text="", path="/join", values=None, alerts=()):
    forms = [Form(key=key) for key in dict.fromkeys(c.form for c in controls) if key]
    headings = [Heading(level=1, text=text.partition("\n")[0])]
    page = Observation(url=APP + path, controls=controls, forms=forms, alerts=alerts, headings=headings)
    return Sight(page, text, values or {})


def form(*lines, nickname="Alma Archer", complaint="", alerts=()):
    text = "\n".join(["Join", "A nickname must be polite", *lines])
    alerts = ["A nickname must be polite", *alerts]
    controls = field("nickname", complaint=complaint), button("Send")
    return sight(*controls, text=text, values={"#nickname": nickname}, alerts=alerts)


def post(status, body=None, **more):
    kind = "Document" if more.get("is_page") else "Fetch"
    said = body and json.dumps(body)
    return Request(method="POST", url=f"{APP}/api", resource_type=kind, status=status, body=said, **more)


def judged(after, *calls, pressed="Send", held=(), **evidence):
    step = Step(action_type="click", target_label=pressed)
    done = Done(step=step, evidence=Evidence(steps=[], **evidence), calls=calls)
    return judge(Submit(form(nickname=""), form(), "f", done, after, list(held)))


THROWN = [PageError(kind="exception", message="TypeError: x is null")]
PASSWORD = field("email", "g"), field("password", "g", "password")


@pytest.mark.parametrize(
    ("attempt", "outcome", "evidence"),
    [
        (judged(form("Thanks!")), "accepted", "Thanks!"),
        (judged(form(), appeared=["Gespeichert"]), "accepted", "Gespeichert"),
        (judged(form(), post(201)), "accepted", "POST /api answered 201"),
        (judged(form("Alma Archer (1)", nickname="")), "accepted", "Alma Archer (1)"),
        (judged(form("Saved", nickname="", complaint="Required"), post(200)), "accepted", "Saved"),
        (
            judged(sight(field("todo", "g"), button("Add", "g"), text="Home", path="/home")),
            "accepted",
            "/home",
        ),
        (
            judged(sight(*PASSWORD, button("Log in", "g"), text="Hi", path="/in"), post(201)),
            "accepted",
            "201",
        ),
        (
            judged(sight(*PASSWORD, button("Sign up", "g"), text="Hi"), pressed="Next"),
            "advanced",
            "next page",
        ),
        (judged(sight(button("Confirm", ""), text="Review"), pressed="Next"), "advanced", "next page"),
        (judged(sight(field("city", "g"), text="Saved\nStep 2 of 3", path="/b")), "advanced", "next page"),
        (judged(form(complaint="Too short")), "rejected", "objects"),
        (judged(form("Thanks, but that name is taken"), post(200)), "rejected", "objects"),
        (judged(form("Thanks!"), post(200, {"success": False})), "rejected", "with an error"),
        (judged(form(), post(422)), "rejected", "422"),
        (judged(form()), "ignored", "did nothing"),
        (judged(form("Loading")), "unconfirmed", "Loading"),
        (judged(form("Valitse toinen nimi"), post(200)), "unconfirmed", "Valitse toinen nimi"),
        (judged(form(nickname=""), post(200, is_page=True)), "unconfirmed", "same form"),
        (judged(sight()), "unconfirmed", "blank"),
        (judged(form("Thanks!"), post(500)), "broke", "500"),
        (judged(form(), post(404)), "broke", "404"),
        (judged(form(), post(None, pending=True)), "broke", "no answer"),
        (judged(form(), post(201), errors=THROWN), "broke", "x is null"),
        (judged(sight(text="Something went wrong"), post(200, is_page=True)), "broke", "went wrong"),
        (judged(sight(text="Hm", path="/error"), post(200, is_page=True)), "broke", "/error"),
        (judged(None, hung=True), "broke", "hung"),
    ],
)
def test_only_evidence_makes_a_form_accepted(attempt, outcome, evidence):
    assert attempt.outcome == outcome
    assert evidence in attempt.reason


def test_advice_that_stood_there_from_the_start_is_no_complaint():
    attempt = judged(form(complaint="Too short", alerts=["Too short", "Please correct the form"]))
    assert [one.message for one in attempt.complaints] == ["Too short", "Please correct the form"]


def test_a_held_request_names_its_flag_whatever_the_page_says():
    reason = "it writes to a host outside the app"
    held = HeldBack(kind="request", what="POST https://forms.test/x", url=APP, reason=reason)
    attempt = judged(form("Thanks!"), post(None, held=True), held=[held])
    assert (attempt.outcome, attempt.flag) == ("held", "--allow-origin https://forms.test")


@pytest.mark.parametrize(
    "body",
    [
        {"email": ["is taken"]},
        {"errors": {"email": "is taken"}, "status": 422},
        {"errors": [{"path": "email", "msg": "is taken", "type": "field"}]},
        {"detail": [{"loc": ["body", "email"], "msg": "is taken"}]},
        {"error": {"fieldErrors": {"email": ["is taken"]}}},
        {"field": "email", "message": "is taken"},
    ],
)
def test_a_servers_errors_are_read_in_the_usual_shapes(body):
    assert objections(post(422, body)) == [("email", "is taken")]


def test_the_main_form_is_no_search_box_or_newsletter():
    search = field("q", "s", "search", region="banner"), button("Go", "s", region="banner")
    letter = field("mail", "n", "email"), button("Subscribe", "n")
    main = field("code"), button("Back"), button("Save as draft"), button("Continue")
    page = sight(*search, *letter, *main).page
    assert main_form(page, SourceAnalysis()).key == "f"
    assert button_of(page, "f").name == "Continue"
    assert main_form(page, SourceAnalysis(), "subscribe").key == "n"
    assert main_form(sight(*search).page, SourceAnalysis()) is None
