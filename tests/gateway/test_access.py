"""Tokens, users and signed-in browsers."""

import re

import pytest
from starlette.requests import Request

from appwalker_services.gateway.access import is_from_loopback
from appwalker_services.gateway.routes.sign_in import sign_in_path

WALKS = "/api/tests/app-walks"
OUTSIDE = {"app_url": "https://shop.test", "explorer": "outside"}
PAGE = {"Accept": "text/html"}


def signed_in(gateway, user="ada"):
    browser, token = gateway.stranger(), gateway.desk.tokens.create(user)
    assert browser.post("/sign-in", data={"token": token}).status_code == 303
    return browser, token


def test_only_hashes_are_stored_and_revoking_ends_token_and_session(desk_only):
    browser, token = signed_in(desk_only)
    script = desk_only.stranger(headers={"Authorization": f"Bearer {token}", "X-User-Id": "ada"})
    store = desk_only.desk.client.archive.store
    stored = "".join(key + store.get(key).decode() for key in store.keys(""))

    assert token[3:] not in stored and browser.cookies["appwalker_session"].partition(".")[2] not in stored
    assert [one.get(WALKS).status_code for one in (script, browser)] == [200, 200]
    desk_only.desk.tokens.revoke(desk_only.desk.tokens.find(token))
    assert [one.get(WALKS).status_code for one in (script, browser)] == [401, 401]


def test_only_an_admin_may_name_another_user_and_then_is_that_user(desk_only):
    root, as_ben = desk_only.caller("root", admin=True), {"X-User-Id": "ben"}
    adas = desk_only.caller("ada").post(WALKS, json=OUTSIDE).json()["walk_id"]

    assert desk_only.caller("ada").get(WALKS, headers=as_ben).status_code == 403
    assert root.post(WALKS, json=OUTSIDE, headers=as_ben).json()["owner"] == "ben"
    assert root.get(f"{WALKS}/{adas}").status_code == 200
    assert root.get(f"{WALKS}/{adas}", headers=as_ben).status_code == 404


@pytest.mark.parametrize(
    ("more", "status"),
    [({}, 200), ({"X-Forwarded-For": "127.0.0.1"}, 401), ({"Forwarded": "for=203.0.113.9"}, 401)],
)
def test_an_email_counts_on_loopback_unless_a_proxy_passed_it_on(desk_only, more, status):
    token = desk_only.desk.tokens.create("ada@shop.test")
    headers = {"Authorization": f"Bearer {token}", "X-User-Email": "ada@shop.test", **more}
    assert desk_only.stranger().get(WALKS, headers=headers).status_code == status


@pytest.mark.parametrize("headers", [[], [(b"x-forwarded-for", b"127.0.0.1")], [(b"host", b"localhost")]])
def test_no_header_makes_a_caller_loopback(headers):
    assert not is_from_loopback(Request({"type": "http", "client": ("203.0.113.9", 1), "headers": headers}))


def test_a_browser_is_sent_to_sign_in_and_back(desk_only):
    walk = desk_only.caller("ada").post(WALKS, json=OUTSIDE).json()
    browser = desk_only.stranger(headers=PAGE, follow_redirects=True)
    wanted = re.search(r'name="next" value="(.*?)"', browser.get(walk["report_url"]).text)[1]

    assert "unknown" in browser.post("/sign-in", data={"token": "wrong"}).text
    report = browser.post("/sign-in", data={"token": desk_only.desk.tokens.create("ada"), "next": wanted})
    assert (report.url, report.status_code) == (walk["report_url"], 202)
    assert "httponly" in report.history[0].headers["set-cookie"].lower()


@pytest.mark.parametrize("wanted", ["//evil.test", "/\\evil.test", "https://evil.test", "/\t/evil.test"])
def test_signing_in_leads_to_no_other_site(desk_only, wanted):
    form = {"token": desk_only.desk.tokens.create("ada"), "next": wanted}
    assert desk_only.stranger().post("/sign-in", data=form).headers["location"] == "/"


def test_a_sign_in_link_works_once(desk_only):
    tokens = desk_only.desk.tokens
    path = sign_in_path(desk_only.desk, tokens.find(tokens.create("ada")))
    assert ["set-cookie" in desk_only.stranger().get(path).headers for _ in range(2)] == [True, False]


def test_a_cookie_writes_only_from_the_gateways_own_pages(desk_only):
    browser, _ = signed_in(desk_only)
    for headers, status in (
        ({}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": desk_only.url}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": desk_only.url}, 201),
    ):
        assert browser.post(WALKS, json=OUTSIDE, headers=headers).status_code == status, headers


def test_signing_out_ends_the_session_on_the_server(desk_only):
    browser, _ = signed_in(desk_only)
    copy = desk_only.stranger(cookies=dict(browser.cookies))
    browser.post("/sign-out", headers={"Origin": desk_only.url})
    assert copy.get(WALKS).status_code == 401
