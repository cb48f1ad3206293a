"""How a walk gets past a form, and that walks, walkthroughs and login agree on whether it was accepted."""

import json
import re

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.walkthrough.engine import walk_through
from appwalker.walkthrough.records import Brief
from tests.support.sites import as_json

FLIPS = """aria-checked=false style="width: 30px; height: 20px" onclick="flip(this)" """
TWIN = """aria-hidden=true tabindex=-1 style="position: absolute; pointer-events: none; opacity: 0;
margin: 0; transform: translateX(-100%); width: 30px; height: 20px" """
FLIP = """<script>function flip(el) {
  el.ariaChecked = el.ariaChecked != "true";
  if (el.nextElementSibling?.matches("input")) el.nextElementSibling.checked = el.ariaChecked == "true";
}</script>"""


def app_with(site, fields, api, *, button="Send", then=""):
    page = f"""<h1>Club</h1><form id=f>{fields}<button>{button}</button></form><div id=out></div>{FLIP}
    <script>f.onsubmit = async (event) => {{
      event.preventDefault();
      const values = Object.fromEntries(new FormData(f));
      for (const el of f.querySelectorAll("[aria-checked=true]")) values[el.id] = "ticked";
      await fetch("/api", {{method: "POST", body: JSON.stringify(values)}});
      {then}
    }}</script>"""
    return site({"/": page, "/api": api})


def sent(app, name):
    return [hit.json[name] for hit in app.asked("/api") if hit.json.get(name)]


@pytest.mark.parametrize("twins", [False, True], ids=["ARIA alone", "with hidden native inputs"])
def test_a_walk_gets_past_a_form_that_needs_an_aria_checkbox_switch_and_radio(site, walk, twins):
    def twin(kind, name):
        return f"<input type={kind} name=native_{name} required {TWIN}>" * twins

    fields = f"""<label>Name <input name=name required></label>
    <p><button type=button role=checkbox id=terms {FLIPS}></button>{twin("checkbox", "terms")}
    <label for=terms>I accept the terms</label></p>
    <div><div role=switch id=adult tabindex=0 aria-label=Adult aria-required=true {FLIPS}></div>
    {twin("checkbox", "adult")}</div>
    <div role=radiogroup aria-label=Meal>
    <button type=button role=radio id=fish aria-label=Fish {FLIPS}></button>{twin("radio", "meal")}
    <button type=button role=radio id=rice aria-label=Rice {FLIPS}></button>{twin("radio", "meal")}</div>"""
    app = app_with(site, fields, as_json({}, 201))

    walk(app, fuzz="valid")

    values = next(hit.json for hit in app.asked("/api") if hit.json["name"])
    assert {name for name, value in values.items() if value == "ticked"} == {"terms", "adult", "fish"}


@pytest.mark.parametrize("around", ["{}", "<form>{}<input name=note><button>Send</button></form>"])
def test_a_switch_is_tried_by_itself_unless_the_leash_refuses_it(site, walk, around):
    switches = "".join(
        f"""<p><button type=button role=switch aria-checked=false onclick="fetch('/{path}')">{label}</button>"""
        for path, label in (("dark", "Dark mode"), ("away", "Archive"))
    )
    app = site({"/": around.format(switches), "/dark": "", "/away": ""})

    walk(app)

    assert app.asked("/dark") and not app.asked("/away")


TOAST = "<p role=alert>Your booking is confirmed</p>"
CASES = {
    "422": (422, {"errors": {"code": ["must be 6 digits"]}}, "", "rejected"),
    "not ok under 200": (200, {"ok": False, "error": "Code must be 6 digits"}, "", "rejected"),
    "a toast that is an alert": (200, {}, TOAST, "accepted"),
    "201": (201, {"id": 7}, "", "accepted"),
}


@pytest.fixture(params=CASES)
def case(request, site):
    """An app that gives the case's answer to all but six digits, and the outcome of that answer."""
    status, body, shown, outcome = CASES[request.param]

    def api(hit):
        return as_json({}, 201) if re.fullmatch(r"\d{6}", hit.json["code"]) else as_json(body, status)

    def start(fields="<label>Code <input name=code></label>", then="", **more):
        return app_with(site, fields, api, then=f"out.innerHTML = {json.dumps(shown)}; {then}", **more)

    return start, outcome


@pytest.mark.parametrize("then", ["", "f.remove()"], ids=["the form stays", "the form goes"])
def test_a_walk_corrects_only_what_was_rejected(case, walk, then):
    start, outcome = case
    app = start(then=then)

    walk(app, fuzz="valid")

    assert any(code.isdigit() for code in sent(app, "code")) == (outcome == "rejected")


def test_a_walkthrough_comes_to_the_same_outcome(case, client):
    start, outcome = case
    brief = Brief(job=WalkJob(app_url=start().url, config=WalkConfig()))

    record = walk_through(brief, lambda call: client.browsers.call(call, None, None)).record

    assert (record.pages[0].attempts[0].outcome, record.status) == (outcome, "passed")


def test_a_walk_guesses_at_no_account(site, walk):
    fields = "<label>User <input name=code></label><label>Password <input type=password name=p></label>"
    app = app_with(site, fields, as_json({"errors": {"p": ["is too short"]}}, 401), button="Log in")

    walk(app, fuzz="valid")

    assert len(set(sent(app, "p"))) == 1


def test_a_login_comes_to_the_same_outcome(case, walk):
    start, outcome = case
    fields = "<label>User <input name=code></label><label>Password <input type=password name=p></label>"
    app = start(fields, then="f.remove()", button="Log in")

    done = walk(app, login=Login(username="alma", password="made-up-1357"), fuzz="off")

    assert (done.end_reason == "login_failed") == (outcome == "rejected"), done.error
