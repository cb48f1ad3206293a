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
    browser, token = gateway.stranger(), gateway.operations.tokens.create(user)
    assert browser.post("/sign-in", data={"token": token}).status_code == 303
    return browser, token


def test_only_hashes_are_stored_and_revoking_ends_token_and_session(operations_only):
    browser, token = signed_in(operations_only)
    script = operations_only.stranger(headers={"Authorization": f"Bearer {token}", "X-User-Id": "ada"})
    store = operations_only.operations.client.archive.store
    stored = "".join(key + store.get(key).decode() for key in store.keys(""))

    assert token[3:] not in stored and browser.cookies["appwalker_session"].partition(".")[2] not in stored
    assert [one.get(WALKS).status_code for one in (script, browser)] == [200, 200]
    operations_only.operations.tokens.revoke(operations_only.operations.tokens.find(token))
    assert [one.get(WALKS).status_code for one in (script, browser)] == [401, 401]


def test_only_an_admin_may_name_another_user_and_then_is_that_user(operations_only):
    root, as_ben = operations_only.caller("root", admin=True), {"X-User-Id": "ben"}
    adas = operations_only.caller("ada").post(WALKS, json=OUTSIDE).json()["walk_id"]

    assert operations_only.caller("ada").get(WALKS, headers=as_ben).status_code == 403
    assert root.post(WALKS, json=OUTSIDE, headers=as_ben).json()["owner"] == "ben"
    assert root.get(f"{WALKS}/{adas}").status_code == 200
    assert root.get(f"{WALKS}/{adas}", headers=as_ben).status_code == 404


@pytest.mark.parametrize(
    ("more", "status"),
    [({}, 200), ({"X-Forwarded-For": "127.0.0.1"}, 401), ({"Forwarded": "for=203.0.113.9"}, 401)],
)
def test_an_email_counts_on_loopback_unless_a_proxy_passed_it_on(operations_only, more, status):
    token = operations_only.operations.tokens.create("ada@shop.test")
    headers = {"Authorization": f"Bearer {token}", "X-User-Email": "ada@shop.test", **more}
    assert operations_only.stranger().get(WALKS, headers=headers).status_code == status


@pytest.mark.parametrize("headers", [[], [(b"x-forwarded-for", b"127.0.0.1")], [(b"host", b"localhost")]])
def test_no_header_makes_a_caller_loopback(headers):
    assert not is_from_loopback(Request({"type": "http", "client": ("203.0.113.9", 1), "headers": headers}))


def test_a_browser_is_sent_to_sign_in_and_back(operations_only):
    walk = operations_only.caller("ada").post(WALKS, json=OUTSIDE).json()
    browser = operations_only.stranger(headers=PAGE, follow_redirects=True)
    wanted = re.search(r'name="next" value="(.*?)"', browser.get(walk["report_url"]).text)[1]

    assert "unknown" in browser.post("/sign-in", data={"token": "wrong"}).text
    report = browser.post(
        "/sign-in", data={"token": operations_only.operations.tokens.create("ada"), "next": wanted}
    )
    assert (report.url, report.status_code) == (walk["report_url"], 202)
    assert "httponly" in report.history[0].headers["set-cookie"].lower()


@pytest.mark.parametrize("wanted", ["//evil.test", "/\\evil.test", "https://evil.test", "/\t/evil.test"])
def test_signing_in_leads_to_no_other_site(operations_only, wanted):
    form = {"token": operations_only.operations.tokens.create("ada"), "next": wanted}
    assert operations_only.stranger().post("/sign-in", data=form).headers["location"] == "/"


def test_a_sign_in_link_works_once(operations_only):
    tokens = operations_only.operations.tokens
    path = sign_in_path(operations_only.operations, tokens.find(tokens.create("ada")))
    assert ["set-cookie" in operations_only.stranger().get(path).headers for _ in range(2)] == [True, False]


def test_a_cookie_writes_only_from_the_gateways_own_pages(operations_only):
    browser, _ = signed_in(operations_only)
    for headers, status in (
        ({}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": operations_only.url}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": operations_only.url}, 201),
    ):
        assert browser.post(WALKS, json=OUTSIDE, headers=headers).status_code == status, headers


def test_signing_out_ends_the_session_on_the_server(operations_only):
    browser, _ = signed_in(operations_only)
    copy = operations_only.stranger(cookies=dict(browser.cookies))
    browser.post("/sign-out", headers={"Origin": operations_only.url})
    assert copy.get(WALKS).status_code == 401
