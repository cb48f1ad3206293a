"""For each kind of assertion: a page with the bug, the same page fixed, and a scenario for both."""

from dataclasses import dataclass, field

from appwalker.records.scenario import BlockedRequest, Scenario
from appwalker.records.step import Expectation, Step
from tests.support.sites import Reply, as_json, page, redirect

WALKED_URL = "http://127.0.0.1:9"
"""Nothing listens here, so a test can only pass by obeying its base URL."""
PASSWORD = "pl0ver-egg"
STATES = ("broken", "fixed")


def click(label, role="button", **fields):
    return Step(action_type="click", role=role, target_label=label, **fields)


def fill(label, value):
    return Step(action_type="fill", role="textbox", target_label=label, value=value)


def expecting(check, selector=None, **facts):
    message = f"The bug: {check}"
    expect = Expectation(
        check=check, category=check, cause="", message=message, selector=selector, facts=facts
    )
    return Step(action_type="assert_check", value=check, expect=expect)


@dataclass
class Case:
    broken: object
    fixed: object
    steps: list
    says: str = "The bug"
    """What the test's failure holds, which tells it from a test that is red for another reason."""
    fields: dict = field(default_factory=dict)


def _button(script):
    return f'<button onclick="{script}">Go</button><p id="out">Ready</p>'


def _form(status):
    def answer(hit):
        if hit.method == "GET":
            return '<form method="post"><label>Trays <input name="trays"></label><button>Go</button></form>'
        return Reply(page("No"), status if hit.form == {"trays": "0"} else 200)

    return answer


def _members(body):
    return lambda hit: body if hit.cookies.get("member") else Reply(page("Log in"), 401)


def _log_in(hit):
    if hit.form == {"password": PASSWORD}:
        return redirect("/api/fine", Set_Cookie="member=1; Path=/")
    return '<form method="post"><label>Password <input type="password" name="password"></label></form>'


_GO = click("Go")
_CLOCK = '<p id="now"></p><script>setInterval(() => now.textContent = Date.now(), 50)</script>'
_TWO_TEXTS = '<p id="a">Sow in spring</p><p id="b" style="margin-top: {}px">Reap in autumn</p>'
_EVERY_FIELD = """<label>Light <select id="light"><option>Sun<option>Shade</select></label>
<label><input id="pot" type="checkbox" hidden> In a pot</label><input id="photo" type="file" hidden>
<label>Name <input id="called"></label><iframe src="/frame"></iframe><p id="out"></p>
<script>
save = () => out.textContent = [light.value, pot.checked, photo.files[0].name, {}].join(" ")</script>"""
_ASK = "<script>fetch('/graphql', {{method: 'POST', body: '{}'}})</script>Sums"
_LOGIN = [
    Step(action_type="open_url", value=f"{WALKED_URL}/login"),
    Step(action_type="fill", target_label="Password", value="{{password}}"),
    Step(action_type="press", target_label="Password", selector="input", value="Enter"),
]

CASES = {
    "exception": Case(
        _button("fetch('/api/drafts/7', {method: 'DELETE'}).catch(() => {}); basket.add()"),
        _button("fetch('/api/drafts/7', {method: 'DELETE'}).catch(() => {}); another.bug()"),
        [_GO, expecting("uncaught_exception", error="basket is not defined")],
        "basket is not defined",
        {"blocked_requests": [BlockedRequest(method="DELETE", route="/api/drafts/{id}")]},
    ),
    "console_error_behind_a_login": Case(
        _members("<script>console.error('No column', 3)</script>Board"),
        _members("Board"),
        [expecting("console_error", error="No column")],
        "No column",
        {"needs_login": True, "login_steps": _LOGIN},
    ),
    "failed_request": Case(
        _button("fetch('/api/rain/12')"),
        _button("fetch('/api/fine')"),
        [_GO, expecting("failed_request", method="GET", path="/api/rain/{id}", status="500")],
        "/api/rain/12: 500",
    ),
    "broken_link": Case(
        '<a href="/gone">Help</a>',
        '<a href="/frame">Help</a>',
        [click("Help", "link"), expecting("broken_link", method="GET", path="/gone", status="404")],
        "/gone: 404",
    ),
    "missing_route": Case(
        _button("out.textContent = 'Page not found'"),
        _button("out.textContent = 'Help'"),
        [_GO, expecting("broken_link", text="Page not found")],
    ),
    "server_error": Case(
        _form(500), _form(422), [fill("Trays", "0"), _GO, expecting("server_error", method="POST")], ": 500"
    ),
    "graphql_error": Case(
        _ASK.format("takings"),
        _ASK.format("sales"),
        [expecting("graphql_error", path="/graphql", error="Cannot query field")],
        "Cannot query field",
    ),
    "socket_error": Case(
        "<script>new WebSocket(`ws://${location.host}/live`)</script>Live",
        "Live",
        [expecting("socket_error", path="/live")],
        "WebSocket connection",
    ),
    "policy_violation": Case(
        Reply(page("<script>1</script>Hello"), headers={"Content-Security-Policy": "script-src 'self'"}),
        Reply(page("Hello"), headers={"Content-Security-Policy": "script-src 'self'"}),
        [expecting("policy_violation", directive="script-src")],
        "Content Security Policy",
    ),
    "dead_control": Case(
        _button("") + _CLOCK, _button("out.textContent = 'Gone'") + _CLOCK, [_GO, expecting("dead_control")]
    ),
    "missing_assertion": Case(
        _button("fetch('/api/fine', {method: 'POST'})"),
        _button("fetch('/api/fine', {method: 'POST'}).then(() => out.textContent = 'Saved')"),
        [_GO, expecting("missing_assertion")],
    ),
    "covered_control": Case(
        _button("") + '<div style="position: absolute; inset: 0"></div>',
        _button(""),
        [_GO, expecting("covered_control")],
        "(trial run)",
    ),
    "hang": Case(
        _button("for (const end = Date.now() + 12000; Date.now() < end; );"),
        _button(""),
        [_GO, expecting("hang")],
        "Timeout",
    ),
    "blank_screen": Case(
        "<main hidden>Pots</main>", "<main>Pots</main>", [expecting("blank_screen")], "is blank"
    ),
    "endless_spinner": Case(
        '<p id="wait">Loading</p>',
        '<p id="wait">Loading</p><script>setTimeout(() => wait.remove(), 4000)</script>',
        [expecting("endless_spinner", "#wait", text="Loading")],
    ),
    "leaked_value": Case(
        "<p>Total: NaN</p>", "<p>Finance: 3</p>", [expecting("leaked_value", "p", text="NaN")]
    ),
    "broken_image": Case(
        '<img src="/gone.svg" alt="Fern">',
        '<img src="/fern.svg" alt="Fern">',
        [expecting("broken_image", "img")],
    ),
    "overlapping_text": Case(
        _TWO_TEXTS.format(-32), _TWO_TEXTS.format(0), [expecting("overlapping_text", "#a", other="#b")]
    ),
    "clipped_text": Case(
        '<p style="width: 40px; height: 20px; overflow: hidden">Sow in spring and reap in autumn</p>',
        "<p>Sow in spring and reap in autumn</p>",
        [expecting("clipped_text", "p")],
    ),
    "sideways_overflow": Case(
        '<p style="width: 3000px">Wide</p>', "<p>Wide</p>", [expecting("sideways_overflow")]
    ),
    "text_after_every_kind_of_input": Case(
        _EVERY_FIELD.format("undefined"),
        _EVERY_FIELD.format("called.value"),
        [
            Step(action_type="select", role="combobox", target_label="Light", value="Shade"),
            Step(action_type="check", role="checkbox", target_label="In a pot"),
            Step(action_type="upload", selector="#photo", value="fern.png"),
            fill("Name", "O'Fern {{unique}}"),
            click("Save (all)", frames=["iframe"]),
            Step(action_type="assert_text", value="Shade true fern.png O'Fern {{unique}}"),
        ],
        "Shade true fern.png",
    ),
}


def routes():
    pages = {f"/{state}/{name}": getattr(case, state) for name, case in CASES.items() for state in STATES}
    return pages | {
        "/login": _log_in,
        "/frame": '<button onclick="parent.save()">Save (all)</button>',
        "/api/fine": as_json({}),
        "/api/rain/*": as_json({}, 500),
        "/fern.svg": Reply(
            '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', type="image/svg+xml"
        ),
        "/graphql": lambda hit: as_json(
            {"errors": [{"message": "Cannot query field"}] * (hit.body == b"takings")}
        ),
    }


def scenario_of(name, state):
    case, opening = CASES[name], Step(action_type="open_url", value=f"{WALKED_URL}/{state}/{name}")
    return Scenario(name=f"{state}_{name}", app_url=WALKED_URL, steps=[opening, *case.steps], **case.fields)
