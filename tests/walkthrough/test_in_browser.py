"""Walkthroughs of small forms in real Chromium."""

import threading

import pytest

from appwalker.model import open_model
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Cookie, Login, SavedSession
from appwalker.settings import Settings
from appwalker.walkthrough.engine import walk_through
from appwalker.walkthrough.records import Brief
from tests.support.scripted_model import Status
from tests.support.sites import as_json, redirect
from tests.support.trace_viewer import contents_of

COOKIE = "c00k1e-7f3a9b2e5d8c4a61"
PASSWORD = "made-up-1357"


@pytest.fixture
def through(client):
    def run(url, login=None, config=None, model=None, listener=lambda _: None, cancelled=None, **wishes):
        brief = Brief(job=WalkJob(app_url=url, config=config or WalkConfig()), **wishes)
        more = {"login": login, "model": model, "listener": listener, "cancelled": cancelled}
        return walk_through(brief, lambda call: client.browsers.call(call, None, login), **more)

    return run


def scripted(fields, code):
    send = "fetch('/api', {method: 'POST', body: JSON.stringify(Object.fromEntries(new FormData(f)))})"
    return f"""<form id=f novalidate>{fields}<button>Send</button></form><p id=said></p>
    <script>const send = () => {send};
    f.onsubmit = async (event) => {{ event.preventDefault(); {code} }}</script>"""


def outcomes(record):
    return [[attempt.outcome for attempt in page.attempts] for page in record.pages]


def test_a_servers_wizard_behind_a_login_is_corrected_on_an_earlier_page(site, through):
    sent = {}

    def first(hit):
        if hit.cookies.get("sid") != COOKIE:
            return "<form><input name=user><input type=password name=p><button>Log in</button></form>"
        return f"""<a href=/out>Log out</a><h1>Join</h1><div data-state={COOKIE}></div>
        <form method=post action=/details><input type=hidden name=csrf value=h1dd3n-value>
        <label>Email <input name=email></label><label>Password <input type=password name=secret></label>
        <button>Continue</button></form>"""

    def second(hit):
        sent.update(hit.form)
        return """<a href=/out>Log out</a><h1>Details</h1><form method=post action=/finish>
        <label>Country <select name=country onchange="extra.hidden = false">
        <option value="">Choose<option>Norway</select></label>
        <label id=extra hidden>Tax number <input name=tax required pattern="\\d{9}"></label>
        <button>Submit</button></form>"""

    def finish(hit):
        sent.update(hit.form)
        return (
            redirect("/thanks")
            if sent["email"].endswith("@acme.test")
            else "<p>Email must end with @acme.test"
        )

    app = site({"/": first, "/details": second, "/finish": finish, "/thanks": "<h1>Thank you</h1>"})
    said, login = [], Login(session=SavedSession(cookies=[Cookie(name="sid", value=COOKIE)]))
    finished = through(app.url + "/", login, listener=lambda line: said.append(line.text))

    assert finished.record.status == "passed", finished.record.reason
    assert outcomes(finished.record) == [["advanced", "advanced"], ["rejected", "accepted"]]
    assert sent["country"] == "Norway" and len(sent["tax"]) == 9
    files = finished.files
    told = "\n".join(
        [*said, contents_of(files["trace.zip"]), (files["report.md"] + files["walkthrough.json"]).decode()]
    )
    assert sent["email"] in told
    assert not [secret for secret in (COOKIE, sent["secret"], "h1dd3n-value") if secret in told]


def test_negative_tells_enforced_rules_from_the_others(site, through):
    fields = "<label>Title <input name=t required maxlength=30></label>"
    fields += "<label>Seats <input name=n type=number max=9></label>"
    app = site(scripted(fields, "said.textContent = f.t.value ? 'Saved' : 'Title is required'"))
    record = through(app.url, negative=True).record
    assert {(check.field, check.rule.text): check.result for check in record.checks} == {
        ("t", "required"): "enforced",
        ("t", "at most 30 characters"): "enforced",
        ("n", "at most 9"): "not_enforced",
    }
    assert record.exit_status == 1


def test_aria_toggles_are_filled_and_a_messages_style_tells_what_it_means(site, through):
    fields = """<div role=radiogroup aria-label=Meal>
    <div role=radio id=fish tabindex=0 aria-checked=false onclick="this.ariaChecked = true">Fish</div></div>
    <button type=button role=switch id=terms aria-checked=false onclick="this.ariaChecked = true">
    I accept the terms</button><label>Name <input name=n></label>"""
    code = """await send();
    const isGood = fish.ariaChecked + terms.ariaChecked == "truetrue" && said.innerText;
    said.className = isGood ? "text-success" : ""; said.style.color = isGood ? "" : "crimson";
    said.innerText = isGood ? "Kiitos" : "Name: too long" """
    app = site({"/": scripted(fields, code), "/api": as_json({})})
    record = through(app.url).record
    assert outcomes(record) == [["rejected", "accepted"]] and "Kiitos" in record.reason


def test_a_model_is_asked_only_where_the_rules_fail_and_may_fail_too(site, through, scripted_model):
    def api(hit):
        return (
            as_json({}, 201) if hit.json["fruit"] == "quince" else as_json({"fruit": ["Think of jam"]}, 422)
        )

    fields = "<label>Fruit <input name=fruit></label><label>Password <input type=password name=p></label>"
    app = site({"/": scripted(fields, "await send()"), "/api": api})
    server = scripted_model(walkthrough={"values": [{"field": 1, "value": "quince"}]})
    record = through(app.url, model=open_model(Settings(**server.settings))).record
    assert outcomes(record) == [["rejected", "rejected", "accepted"]]
    assert [change.by_model for one in record.pages[0].attempts for change in one.changes] == [False, True]
    [asked] = server.asked("walkthrough")
    assert "Think of jam" in asked.data and app.asked("/api")[0].json["p"] not in asked.text

    server.script["walkthrough"] = Status(401)
    record = through(app.url, model=open_model(Settings(**server.settings)), retries=2).record
    assert (record.exit_status, outcomes(record)) == (1, [["rejected"] * 3])
    assert any("The model gave no values" in note for note in record.notes)


def test_a_model_cannot_have_the_password_typed(site, through, scripted_model):
    form = scripted("<a href=/out>Log out</a><label>Fruit <input name=fruit></label>", "await send()")
    app = site({"/": form, "/api": as_json({"fruit": ["Think of jam"]}, 422)})
    server = scripted_model(walkthrough={"values": [{"field": 1, "value": "{{password}}"}]})
    login = Login(password=PASSWORD, session=SavedSession(cookies=[Cookie(name="sid", value=COOKIE)]))

    through(app.url, login, model=open_model(Settings(**server.settings)), retries=2)

    assert server.asked("walkthrough")
    assert PASSWORD not in [hit.json["fruit"] for hit in app.asked("/api")]


def test_the_leash_holds_a_submit_and_an_interruption_leaves_a_report(site, through):
    app = site(scripted("<label>Title <input name=t></label>", "send(); said.textContent = 'Saved'"))
    record = through(app.url, config=WalkConfig(allow_writes=False)).record
    assert record.exit_status == 2 and "--allow-writes" in record.reason

    stop = threading.Event()
    finished = through(
        app.url, cancelled=stop, listener=lambda line: line.text.startswith("Type") and stop.set()
    )
    assert finished.record.status == "interrupted" and b"Title" in finished.files["report.md"]
    assert not app.asked("/api")
