"""The `fail_requests` step: what the page gets, and what the server does not."""

import pytest

from appwalker.records.step import Step
from appwalker.storage.scenario_files import step_problem
from appwalker.views.steps import in_words
from appwalker.web.injected_failures import InjectedFailure
from appwalker.web.outgoing import OutgoingRequest
from tests.support.sites import as_json

PAGE = """<button onclick="call('/api/notes/7', 'POST')">Add note</button>
<button onclick="call('/api/notes/7', 'GET')">Show note</button>
<button onclick="call(OTHER + '/api/notes/7', 'GET')">Show copy</button><output id="out"></output>
<script>const call = (url, method) => fetch(url, { method, credentials: "include" })
  .then((answer) => `status ${answer.status}`, () => "no answer")
  .then((text) => (out.value = text));</script>"""


def fail(value):
    return Step(action_type="fail_requests", value=value)


@pytest.mark.parametrize(
    ("value", "sent", "hits"),
    [
        ("500 POST /api/notes/{id}", ("POST", "/api/notes/7?x=1", "fetch"), True),
        ("500 POST /api/notes/{id}", ("POST", "/api/notes/7/tags", "fetch"), False),
        ("500 POST /api/notes", ("GET", "/api/notes", "fetch"), False),
        ("500 GET /notes", ("GET", "/notes", "document"), False),
        ("offline GET /ajax.php do=list", ("GET", "/ajax.php?do=list&page=2", "xhr"), True),
        ("offline GET /ajax.php do=list", ("GET", "/ajax.php?do=listing", "xhr"), False),
        ("500 POST /graphql Notes", ("POST", "/graphql", "fetch", {}, '{"query": "query Notes {a}"}'), True),
        (
            "500 POST /graphql Notes",
            ("POST", "/graphql", "fetch", {}, '{"query": "query MyNotes {a}"}'),
            False,
        ),
    ],
)
def test_which_requests_fail(value, sent, hits):
    method, path, *rest = sent

    assert InjectedFailure.of(value).hits(OutgoingRequest(method, f"http://app.test{path}", *rest)) == hits


@pytest.mark.parametrize("value", [None, "500", "404 GET /a", "500 /a", "offline GET a"])
def test_a_bad_value_is_named(value):
    assert "such as `500 POST" in step_problem(fail(value))


def test_its_words_say_that_it_is_injected():
    assert in_words([fail("offline GET /a")]) == ["From now on, make GET /a fail as if offline (injected)"]


@pytest.mark.parametrize("allow_writes", [True, False])
def test_a_failed_write_reaches_no_server_and_is_neither_written_nor_held(browse, site, allow_writes):
    app = site({"/": PAGE, "/api/*": as_json({})})
    browsing = browse(app, allow_writes=allow_writes)
    browsing.open()

    browsing.do(fail("500 POST /api/notes/{id}"))
    assert browsing.click("Add note").endswith("status 500")
    browsing.do(fail("offline POST /api/notes/{id}"))
    assert browsing.click("Add note").endswith("no answer")

    [request], log = browsing.acted.evidence.requests, browsing.surface.job_log
    assert request.injected and request.caller and not browsing.acted.step.wrote
    assert (app.asked("/api/notes/7"), log.writes, log.held) == ([], [], [])
    assert browsing.click("Show note").endswith("status 200")


def test_an_api_on_another_port_gives_a_readable_500_until_the_run_ends(browse, site):
    api = site({"/api/*": as_json({})})
    browsing = browse(site({"/": f"{PAGE}<script>OTHER = '{api.url}'</script>", "/api/*": as_json({})}))
    browsing.open()

    browsing.do(fail("500 GET /api/notes/{id}"))
    assert (browsing.click("Show copy")[-10:], api.hits) == ("status 500", [])

    browsing.surface.reset()
    browsing.open()
    assert browsing.click("Show note").endswith("status 200")
