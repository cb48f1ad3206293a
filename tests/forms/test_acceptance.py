"""What a submit led to, judged from records."""

import json

import pytest

from appwalker.forms.acceptance import judge
from appwalker.forms.choosing import button_of, main_form
from appwalker.forms.effects import PageSnapshot, Submit
from appwalker.forms.responses import objections
from appwalker.records.evidence import Evidence, PageError, Request
from appwalker.records.inspection import Done, Notice
from appwalker.records.step import Step
from appwalker.records.surface import Control, Form, FormField, Heading, Observation
from appwalker.records.walk import HeldBack

APP = "http://127.0.0.1:1"


def field(name, form="f", kind="text", complaint="", **more):
    entry = FormField(kind=kind, name=name, complaint=complaint)
    return Control(selector=f"#{name}", name=name.title(), form=form, field=entry, **more)


def button(name, form="f", **more):
    return Control(selector=f"#{name}", name=name, role="button", form=form, submits=bool(form), **more)


def snapshot(*controls, text="", path="/join", values=None, alerts=(), notices=()):
    forms = [Form(key=key) for key in dict.fromkeys(c.form for c in controls) if key]
    headings = [Heading(level=1, text=text.partition("\n")[0])]
    page = Observation(url=APP + path, controls=controls, forms=forms, alerts=alerts, headings=headings)
    return PageSnapshot(page, text, values or {}, list(notices))


def form(*lines, nickname="Alma Archer", complaint="", alerts=(), notices=()):
    text = "\n".join(["Join", "A nickname must be polite", *lines])
    alerts = ["A nickname must be polite", *alerts]
    controls = field("nickname", complaint=complaint), button("Send")
    return snapshot(*controls, text=text, values={"#nickname": nickname}, alerts=alerts, notices=notices)


def post(status, body=None, **more):
    kind = "Document" if more.get("is_page") else "Fetch"
    said = body and json.dumps(body)
    return Request(method="POST", url=f"{APP}/api", resource_type=kind, status=status, body=said, **more)


def judged(after, *calls, pressed="Send", held=(), expected="", **evidence):
    step = Step(action_type="click", target_label=pressed)
    done = Done(step=step, evidence=Evidence(steps=[], **evidence), calls=calls)
    return judge(Submit(form(nickname=""), form(), "f", done, after, list(held), expected=expected))


def styled(text, tone):
    return [Notice(text=text, tone=tone, is_marked=True, is_boxed=True)]


def home(*lines, **more):
    return snapshot(text="\n".join(["Home", *lines, *(f"Row {n}" for n in range(12))]), path="/home", **more)


POSTED, SENT_ON = post(200, is_page=True), post(200, is_page=True, redirects=[f"{APP}/home"])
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
            judged(snapshot(field("todo", "g"), button("Add", "g"), text="Home", path="/home")),
            "accepted",
            "/home",
        ),
        (
            judged(snapshot(*PASSWORD, button("Log in", "g"), text="Hi", path="/in"), post(201)),
            "accepted",
            "201",
        ),
        (
            judged(snapshot(*PASSWORD, button("Sign up", "g"), text="Hi"), pressed="Next"),
            "advanced",
            "next page",
        ),
        (judged(snapshot(button("Confirm", ""), text="Review"), pressed="Next"), "advanced", "next page"),
        (judged(snapshot(field("city", "g"), text="Saved\nStep 2 of 3", path="/b")), "advanced", "next page"),
        (judged(form(complaint="Too short")), "rejected", "objects"),
        (judged(form("Thanks, but that name is taken"), post(200)), "rejected", "objects"),
        (judged(form("Thanks!"), post(200, {"success": False})), "rejected", "with an error"),
        (judged(form(), post(422)), "rejected", "422"),
        (judged(form()), "ignored", "did nothing"),
        (judged(form("Loading")), "unconfirmed", "Loading"),
        (judged(form("Valitse toinen nimi"), post(200)), "unconfirmed", "Valitse toinen nimi"),
        (judged(form(nickname=""), post(200, is_page=True)), "unconfirmed", "no word"),
        (judged(snapshot()), "unconfirmed", "blank"),
        (judged(form("Thanks!"), post(500)), "broke", "500"),
        (judged(form(), post(404)), "broke", "404"),
        (judged(form(), post(None, pending=True)), "broke", "no answer"),
        (judged(form(), post(201), errors=THROWN), "broke", "x is null"),
        (judged(snapshot(text="Something went wrong"), post(200, is_page=True)), "broke", "went wrong"),
        (judged(snapshot(text="Hm", path="/error"), post(200, is_page=True)), "broke", "/error"),
        (judged(home("The import failed"), SENT_ON), "accepted", "/home"),
        (judged(home("Tauolla", notices=styled("Tauolla", "bad")), SENT_ON), "rejected", "objects"),
        (judged(form("Kiitos", notices=styled("Kiitos", "good")), post(200)), "accepted", "Kiitos"),
        (judged(form("Updated", notices=styled("Updated", "bad")), post(200)), "rejected", "objects"),
        (judged(snapshot(text="Thank you\nUnfortunately it is too late"), POSTED), "rejected", "objects"),
        (judged(snapshot(text="Thank you\nIf you could not pay, call us"), POSTED), "accepted", "Thank you"),
        (judged(snapshot(text="You must verify it. We have sent a link."), POSTED), "accepted", "a link"),
        (judged(snapshot(text="Are you a robot?", path="/api"), POSTED), "unconfirmed", "robot"),
        (
            judged(snapshot(text="Error 12\nAlma Archer", path="/errors/12"), SENT_ON),
            "accepted",
            "/errors/12",
        ),
        (
            judged(snapshot(*PASSWORD, button("Log in", "g"), text="Hi", path="/in"), SENT_ON),
            "broke",
            "log in",
        ),
        (judged(snapshot(button("Submit", ""), text="Check your answers"), POSTED), "advanced", "next page"),
        (judged(form(nickname=""), SENT_ON), "unconfirmed", "no word"),
        (judged(form(), post(200, {"seen": 1})), "unconfirmed", "no word"),
        (judged(form(), post(200, {"id": 4, "status": "rejected"})), "accepted", "200"),
        (judged(form(), post(200, {"code": 400})), "rejected", "with an error"),
        (judged(form(), post(200, {"data": {"join": {"userErrors": ["No"]}}})), "rejected", "with an error"),
        (judged(form("That name is taken"), post(200, {"ok": True})), "rejected", "objects"),
        (judged(form("Placed", "It cannot be changed"), post(201)), "accepted", "Placed"),
        (judged(form("Thanks!"), post(201), post(404)), "accepted", "Thanks!"),
        (judged(form("Valmis"), post(200), expected="valmis"), "accepted", "Valmis"),
        (judged(form("Thanks!"), post(201), expected="Valmis"), "unconfirmed", "does not say"),
        (judged(form("Nothing was saved")), "unconfirmed", "Nothing"),
        (judged(form("You get 8 litres"), pressed="Calculate"), "accepted", "8 litres"),
        (judged(form("It must be a number"), pressed="Calculate"), "rejected", "objects"),
        (judged(home(), new_document=True), "unconfirmed", "gone"),
        (
            judged(home("You must pay", notices=styled("You must pay", "plain")), SENT_ON),
            "unconfirmed",
            "pay",
        ),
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


def test_a_field_may_be_named_like_a_part_of_the_error():
    body = {"title": "Bad request", "errors": {"title": ["is too short"]}}
    assert objections(post(422, body)) == [("title", "is too short")]


def logged_in(after, *calls):
    done = Done(step=Step(action_type="click"), evidence=Evidence(steps=[]), calls=calls)
    before = snapshot(*PASSWORD, button("Log in", "g"), text="Log in")
    return judge(Submit(before, before, "g", done, after, is_login=True)).outcome


def test_only_its_own_answer_or_a_plain_refusal_speaks_against_a_login():
    assert logged_in(home("Wrong password"), POSTED) == "rejected"
    assert logged_in(home(), post(200, {"ok": False})) == "rejected"
    assert logged_in(home(), post(200), post(500)) == "accepted"
    assert logged_in(snapshot(text="Home\n3 payments failed", path="/home"), SENT_ON) == "unconfirmed"


def test_the_main_form_is_no_search_box_or_newsletter():
    search = field("q", "s", "search", region="banner"), button("Go", "s", region="banner")
    letter = field("mail", "n", "email"), button("Subscribe", "n")
    main = field("code"), button("Back"), button("Save as draft"), button("Continue")
    page = snapshot(*search, *letter, *main).page
    assert main_form(page, {}).key == "f"
    assert button_of(page, "f").name == "Continue"
    assert main_form(page, {}, "subscribe").key == "n"
    assert main_form(snapshot(*search).page, {}) is None


@pytest.mark.parametrize(("dialog", "outcome"), [("Join", "accepted"), ("", "advanced")])
def test_the_fields_behind_a_dialog_are_not_its_forms_next_page(dialog, outcome):
    before = form()
    before.page.dialog = dialog
    after = snapshot(field("since", "g", "date"), button("Add", "g"), text="Members\nAlma Archer")
    done = Done(step=Step(action_type="click", target_label="Send"), evidence=Evidence(steps=[]))

    assert judge(Submit(form(nickname=""), before, "f", done, after)).outcome == outcome
