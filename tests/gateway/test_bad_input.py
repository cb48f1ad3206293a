"""A 4xx that names the field, or a 503 that names the server."""

import json
import re

import pytest

from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker_services.gateway.limits import MAX_BODY_BYTES, is_too_deep
from appwalker_services.gateway.operations import Operations
from tests.gateway.conftest import NOWHERE
from tests.support.gateways import serving
from tests.support.servers import MinioServer

WALKS, SCENARIOS = "/api/tests/app-walks", "/api/tests/app-scenarios"
APP = f"http://{NOWHERE}/"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def ada(operations_only):
    return operations_only.caller("ada")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"app_url": "file:///etc/passwd"}, "app_url"),
        ({"app_url": "javascript:alert(1)"}, "app_url"),
        ({"app_url": "http://["}, "app_url"),
        ({"app_url": "http://127.0.0.1:8/"}, "app_url"),
        ({"app_url": f"http://ada:hunter2@{NOWHERE}/"}, "app_url"),
        ({"start_urls": ["http://127.0.0.1:8/"]}, "start_urls"),
        ({"login": {"login_url": "file:///etc/passwd", "password": "hunter2"}}, "login.login_url"),
        ({"login": {"session": "/etc/passwd"}}, "login.session"),
        ({"login": {"password": ["hunter2"]}}, "login.password"),
        ({"login_profile": "../none"}, "login_profile"),
        ({"out": "/tmp/x"}, "out"),
        ({"owner": "ben"}, "owner"),
        ({"address_rule": None}, "address_rule"),
        ({"max_states": 0}, "max_states"),
        ({"time_limit_s": float("inf")}, "time_limit_s"),
        ({"mode": "ai"}, "mode"),
        ({"app_name": "two\nlines"}, "app_name"),
        ({"app_name": "\ud800"}, "app_name"),
        ({"exclude": ["/a", "\udc00"]}, "exclude.1"),
        ({"values": {"\ud800": "a"}}, "values"),
        ({"login": {"password": "hunter2\ud800"}}, "login.password"),
        ({"login": {"username": "ada"}}, "login.password"),
        ({"login": {"username": "ada", "pasword": "hunter2"}}, "login"),
        ({"login": {"hunter2": "ada"}}, "login"),
        ({"login": {"session": {"cookie": [{"name": "a", "value": "hunter2"}]}}}, "login.session"),
        (
            {"destructive_allowed": True, "destructive_label_allowlist": ["re:("]},
            "destructive_label_allowlist",
        ),
    ],
)
def test_a_bad_walk_names_its_field_and_repeats_no_secret(ada, fields, field):
    reply = ada.post(WALKS, content=json.dumps({"app_url": APP, **fields}), headers=JSON)
    assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert field in reply.json()["detail"] and "hunter2" not in reply.text


@pytest.mark.parametrize("allowed", [False, True])
def test_the_label_allowlist_counts_only_where_destruction_is_allowed(ada, allowed):
    fields = {"app_url": APP, "destructive_allowed": allowed, "destructive_label_allowlist": ["Remove"]}
    config = ada.post(WALKS, json=fields).json()["config"]
    assert (config["destructive_allowed"], config["allow_destructive"]) == (allowed, ["Remove"] * allowed)


@pytest.mark.parametrize(
    "step", [{"action_type": "open_url", "value": "file:///etc/passwd"}, {"action_type": "click"}]
)
def test_a_scenario_with_a_bad_step_is_not_saved(ada, step):
    assert ada.post(SCENARIOS, json={"app_url": APP, "steps": [step]}).json()["field"] == "steps.0"


def test_a_scenario_is_held_to_the_address_rule_when_it_runs(ada):
    steps = [{"action_type": "open_url", "value": "http://127.0.0.1:8/"}]
    saved = ada.post(SCENARIOS, json={"app_url": APP, "steps": steps}).json()
    assert ada.post(f"{SCENARIOS}/{saved['scenario_id']}/run").json()["field"] == "steps"


@pytest.mark.parametrize("path", ["..%2F..%2Ftokens", "%2Fetc%2Fpasswd", "a" * 5000, "%00", "é" * 200])
def test_no_path_leads_out_of_a_walks_folder(ada, path):
    walk_id = ada.post(WALKS, json={"app_url": APP}).json()["walk_id"]
    for url in (f"{WALKS}/{walk_id}/files/{path}", f"{WALKS}/{path}", f"{SCENARIOS}/{path}"):
        assert ada.get(url).status_code == 404


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\x00", b'{"max_states": ' + b"9" * 5000 + b"}"])
def test_a_body_that_is_no_json_object_is_refused(ada, body):
    reply = ada.post(WALKS, content=body, headers=JSON)
    assert reply.status_code in (400, 422) and "body" in reply.json()["detail"]


def test_a_misspelt_login_key_is_answered_with_the_nearest(ada):
    reply = ada.post(WALKS, json={"app_url": APP, "login": {"user": "ada", "password": "hunter2"}})
    assert "the nearest key is 'username'" in reply.json()["detail"]


@pytest.mark.parametrize("path", ["/api/tests/app-scenarios", "/api/tests/app-scenario-runs", "/mcp"])
def test_a_lone_surrogate_is_refused_on_any_route(ada, path):
    body = {"title": "\ud800", "steps": [{"action_type": "open_url", "value": APP}]}
    reply = ada.post(path, content=json.dumps(body), headers=JSON)
    assert (reply.status_code, reply.json()["field"]) == (422, "title")


def test_no_reply_repeats_the_secret_of_a_url(ada):
    url = f"{APP}?token=hunter2hunter2"
    walk = ada.post(WALKS, json={"app_url": url, "explorer": "outside"})
    state = ada.post(f"{WALKS}/{walk.json()['walk_id']}/states", json={"url": url})
    saved = ada.post("/api/tests/app-scenarios", json={"steps": [{"action_type": "open_url", "value": url}]})
    for reply in (ada.post(WALKS, json={"app_url": url}), walk, state, saved):
        assert "?token=[redacted]" in reply.text and "hunter2" not in reply.text


def test_a_large_body_gets_413_whether_or_not_it_says_its_size(ada):
    body = b" " * (MAX_BODY_BYTES + 1)
    assert [ada.post(WALKS, content=one).status_code for one in (body, iter([body]))] == [413, 413]


def test_deep_nesting_gets_422_and_brackets_in_text_do_not_count(ada):
    reply = ada.post(WALKS, content=b"[" * 100_000, headers=JSON)
    assert reply.status_code == 422 and "nested" in reply.text
    assert not is_too_deep(json.dumps({"a": '\\"[' * 100, "b": [[]] * 100}).encode())


def test_rates_and_running_walks_are_limited_for_each_user(operations_only):
    settings = Settings(requests_per_minute=3, max_running_walks=1)
    with serving(operations_only.operations.client, settings) as gateway:
        eve, fay = gateway.caller("eve"), gateway.caller("fay")
        refused = [reply for _ in range(8) if (reply := eve.get(WALKS)).status_code == 429]
        assert len(refused) >= 2 and 0 < int(refused[0].headers["Retry-After"]) <= 60
        assert [fay.post(WALKS, json={"app_url": APP}).status_code for _ in range(2)] == [201, 429]


def test_a_bad_allow_list_is_named_at_the_start(operations_only):
    with pytest.raises(AppWalkerError, match="APPWALKER_ALLOW_HOSTS"):
        Operations(operations_only.operations.client, Settings(allow_hosts="shop.test:http"))


def test_the_docs_load_nothing_from_another_host(operations_only):
    browser = operations_only.stranger()
    page = browser.get("/docs").text
    assets = re.findall(r'(?:src|href)="(.*?)"', page)
    assert "://" not in page and len(assets) == 3
    assert all(browser.get(asset).is_success for asset in [*assets, "/openapi.json"])


@pytest.mark.slow
def test_a_server_that_is_away_is_named_in_a_503(redis_server):
    with MinioServer() as minio:
        settings = Settings(redis_url=redis_server.url, **minio.settings())
        with Client.of(settings) as client, serving(client, settings) as gateway:
            ada = gateway.caller("ada")
            assert "fleet's own" in ada.post(WALKS, json={"app_url": minio.url}).text
            walk_id = ada.post(WALKS, json={"app_url": APP}).json()["walk_id"]
            assert ada.get(WALKS).json()["walks"][0]["walk_id"] == walk_id
            for server, name in ((redis_server, "Redis"), (minio, "S3")):
                server.kill()
                for reply in (ada.get(WALKS), ada.post(WALKS, json={"app_url": APP}), ada.get("/readyz")):
                    assert reply.status_code == 503 and name in reply.json()["detail"]
                if server is redis_server:
                    server.start()
                    assert ada.get(WALKS).json()["total"] == 1
