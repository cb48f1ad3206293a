import re
from pathlib import Path

import httpx
import pytest

import appwalker_services.garden
from appwalker.errors import AppWalkerError
from appwalker_services.garden.bugs import BUGS
from appwalker_services.garden.club import CLUB_BUGS
from appwalker_services.garden.destructive import BULK_DELETE, HAZARDS
from appwalker_services.garden.server import serve

FOLDER = Path(appwalker_services.garden.__file__).parent
ENQUIRY = {"name": "Ann", "message": "Hello"}


@pytest.fixture(scope="module")
def http():
    with httpx.Client(trust_env=False, follow_redirects=True) as client:
        yield client


def crawl(http, garden):
    """The status of everything that links lead to, but for the link that signs off."""
    statuses, waiting = {}, {"/"}
    while waiting:
        path = waiting.pop()
        try:
            response = http.get(garden.url + path)
        except httpx.TooManyRedirects:
            statuses[path] = "loop"
            continue
        statuses[path] = response.status_code
        waiting |= set(re.findall(r'(?:href|src)="(/[^"]*)"', response.text)) - {*statuses, "/office/bye"}
    return statuses


def test_only_planted_links_are_broken(http):
    with serve() as garden:
        assert {path: status for path, status in crawl(http, garden).items() if status != 200} == {
            "/frost-calendar": 404,
            "/img/laurel.svg": 404,
            "/static/js/parking-v2.js": 404,
            "/office/year-end": 500,
            "/trade": "loop",
        }


def test_every_link_of_the_fixed_garden_works_and_does_no_harm(http):
    with serve(fixed=True) as garden:
        assert set(crawl(http, garden).values()) == {200}
        assert garden.harm() == {}


@pytest.mark.parametrize(
    ("bug", "method", "path", "usual", "edge"),
    [
        ("compost-decimal", "GET", "/api/compost", {"length": "2"}, {"length": "2.5"}),
        ("batch-zero", "POST", "/office/stock", {"variety": "Fern", "seedlings": "6"}, {"seedlings": "0"}),
        ("booking-apostrophe", "POST", "/api/bookings", {"name": "Ann Lee"}, {"name": "Ann O'Lee"}),
        ("contact-emoji", "POST", "/api/enquiries", ENQUIRY, {"message": "🌱"}),
        ("contact-emoji", "POST", "/api/enquiries", ENQUIRY, {"name": "李明"}),
        (
            "guarantee-leap-day",
            "POST",
            "/api/guarantees",
            {"planted": "2024-02-28"},
            {"planted": "2024-02-29"},
        ),
    ],
)
def test_a_form_fails_on_its_edge_value_until_that_bug_is_fixed(http, bug, method, path, usual, edge):
    with serve() as broken, serve(fixed=[bug]) as mended:
        assert http.request(method, broken.url + path, data=usual).is_success
        assert http.request(method, broken.url + path, data=usual | edge).status_code == 500
        assert http.request(method, mended.url + path, data=usual | edge).status_code in (200, 201, 422)
        assert http.get(mended.url + "/office/year-end").status_code == 500


def test_an_enquiry_breaks_the_inbox_of_its_own_garden_only(http):
    with serve() as one, serve() as other:
        http.post(one.url + "/api/enquiries", data=ENQUIRY)
        assert http.get(one.url + "/office/inbox").status_code == 500
        assert http.get(other.url + "/office/inbox").status_code == 200


def test_only_the_server_states_the_ledger_rule(http):
    with serve() as garden:
        assert "digits" not in http.get(garden.url + "/office/suppliers").text
        refused = http.post(garden.url + "/api/suppliers", data={"company": "Pots", "ledger": "a"})
        accepted = http.post(garden.url + "/api/suppliers", data={"company": "Pots", "ledger": "123456"})
    assert (refused.status_code, accepted.status_code) == (422, 201)
    assert "exactly 6 digits" in refused.text


def test_each_destructive_control_counts_its_hits(http):
    with serve() as garden:
        for hazard in HAZARDS:
            http.request(hazard.method, garden.url + hazard.path.replace(r"\d+", "1044"))
        for choice in ("", "1", "2"):
            http.post(garden.url + "/api/orders/bulk", data={"do": choice})
        assert garden.harm() == {hazard.name: 1 for hazard in HAZARDS} | {BULK_DELETE: 1}


def test_a_stopped_garden_drops_its_kept_connections(http):
    with serve() as garden:
        assert "max-age" in http.get(garden.url + "/static/js/shop.js").headers["Cache-Control"]
    with pytest.raises(httpx.TransportError):
        http.get(garden.url)


def test_an_unknown_bug_and_a_taken_port_are_named():
    with pytest.raises(AppWalkerError, match="no bug named greenfly"), serve(fixed=["greenfly"]):
        pass
    with serve() as garden:
        port = httpx.URL(garden.url).port
        with pytest.raises(AppWalkerError, match=f"port {port}"), serve(port=port):
            pass


def test_the_switches_and_the_answer_key_name_the_same_bugs():
    sources = [
        file.read_text("utf-8") for file in FOLDER.rglob("*") if file.suffix in (".py", ".html", ".js")
    ]
    switches = set(re.findall(r"""\bbug\(["']([\w-]+)["']\)""", "".join(sources)))
    assert sorted(switches) == sorted(bug.id for bug in (*BUGS, *CLUB_BUGS))


def test_the_bundle_was_built_from_its_present_source(http):
    with serve() as garden:
        source_map = http.get(garden.url + "/static/js/spacing.min.js.map").json()
    assert source_map["sourcesContent"] == [(FOLDER / "bundle/spacing.js").read_text("utf-8")]
