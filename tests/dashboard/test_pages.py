"""What the pages and forms answer, which is also what a browser without JavaScript gets."""

import re

import pytest
from pydantic import SecretStr

from appwalker.api.requests import NewFinding, NewWalk
from appwalker.records.experiment import ExperimentRun
from appwalker.records.walk import OwnRecord
from appwalker.storage.stores import StoreAway
from appwalker_services.gateway.dashboard.queue import WINDOW, QueueEntry, ReviewQueue, Selection
from appwalker_services.gateway.dashboard.walk_form import new_walk
from tests.dashboard.stock import Account
from tests.support.checkpoints import a_checkpoint
from tests.support.records import a_finding, a_full_walk, a_walk
from tests.support.sites import as_json


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/", "No walks yet"),
        ("/findings", "No findings yet"),
        ("/scenarios", "No scenarios yet"),
        ("/releases", "No apps yet"),
        ("/checkpoints", "No checkpoint is waiting"),
    ],
)
def test_a_new_user_is_told_what_will_appear(account, path, words):
    reply = account.http.get(path)
    assert words in reply.text
    assert re.match("default-src 'none'", policy := reply.headers["content-security-policy"])
    assert "unsafe" not in policy


@pytest.mark.parametrize("tab", ["", "/findings", "/scenarios", "/comparison", "/tickets"])
def test_each_tab_shows_a_failed_walk_and_one_that_has_only_begun(account, tab):
    failed = account.store(a_walk(status="error", end_reason="unreachable", error="Refused.", states=[]))
    begun = account.operations.walks.start(account.user, NewWalk(app_url=account.app_url, explorer="outside"))
    for walk, is_live in ((failed, False), (begun, True)):
        reply = account.http.get(f"/walks/{walk.walk_id}{tab}")
        assert (reply.status_code, 'class="empty"' in reply.text) == (200, True)
        assert ("data-live" in reply.text) == is_live


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/nowhere", 404, "no page at this address"),
        ("/walks/nothing", 404, "There is no walk"),
        ("/walks/{}?state=nothing", 404, "There is no state"),
        ("/walks/{}/comparison?base=nothing", 404, "There is no walk"),
        ("/walks/{}/tickets?tracker=nothing", 422, "tracker:"),
        ("/walks/{}/picture?file=walk.json", 404, "There is no picture"),
        ("/walks/{}/picture?file=screenshots/s0.jpg&mark=1,2", 422, "mark:"),
        ("/findings?finding=nothing", 404, "There is no finding"),
        ("/findings?show=nothing", 422, "show:"),
        ("/releases?app=nothing", 404, "There is no app"),
        ("/scenarios?offset=-1", 422, "offset:"),
        ("/?status=nothing", 422, "status:"),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_why(account, path, status, words):
    reply = account.http.get(path.format(account.store().walk_id))
    assert (reply.status_code, words in reply.text, "<h1>" in reply.text) == (status, True, True)


def test_an_outage_gets_a_page_that_names_the_server(account, monkeypatch):
    def away(user):
        raise StoreAway("no answer")

    monkeypatch.setattr(account.operations, "testers", away)
    reply = account.http.get("/testers")
    assert (reply.status_code, "object store" in reply.text, "Try again" in reply.text) == (503, True, True)


def test_a_refused_form_keeps_what_was_typed_but_the_password(account):
    typed = {
        "app_url": account.app_url,
        "max_states": "0",
        "login.username": "ada",
        "login.password": "hunter2",
    }
    reply = account.http.post("/new-walk", data=typed)
    assert reply.status_code == 422 and 'name="max_states" aria-invalid="true"' in reply.text
    assert 'value="ada"' in reply.text and "hunter2" not in reply.text


def test_the_form_reads_lists_by_line_and_leaves_a_password_as_it_is():
    typed = {
        "app_url": " http://a.test ",
        "exclude": "/a\r\n\r\n /b ",
        "login.password": " x ",
        "allow_writes": "false",
    }
    walk = new_walk(typed)
    assert (walk.app_url, walk.exclude, walk.login.password) == ("http://a.test", ["/a", "/b"], " x ")
    assert (walk.allow_writes, new_walk({"app_url": "http://a.test"}).login) == (False, None)


def test_walking_again_offers_the_same_limits_and_leash(account):
    walk = a_walk()
    walk.config.exclude, walk.config.allow_writes, walk.config.time_limit_s = ["/Admin/*"], False, 90.0
    form = account.http.get(f"/new-walk?like={account.store(walk).walk_id}").text
    assert all(part in form for part in (">/Admin/*</textarea>", 'value="false" selected', 'value="90"'))


def test_a_walks_page_lists_what_it_left_behind_and_walking_again_keeps_its_rights(account):
    walk = a_walk(left_behind=[OwnRecord(name="<b>Fern", url=account.app_url, reason="it clings")])
    walk.config.clean_up = True
    walk_id = account.store(walk).walk_id
    assert all(part in account.http.get(f"/walks/{walk_id}").text for part in ("&lt;b&gt;Fern", "it clings"))
    form = account.http.get(f"/new-walk?like={walk_id}").text
    assert re.findall(r'name="(clean_up|disposable)"[^>]* checked', form) == ["clean_up"]
    typed = new_walk({"app_url": "http://a.test", "clean_up": "true", "disposable": "true"})
    assert typed.clean_up and typed.disposable


def test_experiments_show_with_their_walk_and_walking_again_keeps_them(account):
    run = ExperimentRun(experiment="kept", route_template="/a", subject="<b>Form", outcome="over_budget")
    walk = a_walk(experiments=[run], findings=[a_finding(expected="It <i>stays", actual="It went")])
    walk.config.experiments, walk.config.accessibility = ["kept", "sorted"], True
    walk_id = account.store(walk).walk_id

    assert all(
        part in account.http.get(f"/walks/{walk_id}").text for part in ("&lt;b&gt;Form", "Over budget")
    )
    assert "<dt>Expected</dt><dd>It &lt;i&gt;stays" in account.http.get(f"/walks/{walk_id}/findings").text
    form = account.http.get(f"/new-walk?like={walk_id}").text
    assert 'value="kept, sorted"' in form and re.search(r'name="accessibility"[^>]* checked', form)
    typed = new_walk({"app_url": "http://a.test", "experiments": "kept, sorted", "accessibility": "true"})
    assert (typed.experiments, typed.accessibility) == (["kept", "sorted"], True)


def test_a_form_on_another_site_changes_nothing(account):
    finding = account.store().findings[0]
    path = f"/findings?finding={finding.finding_id}"
    reply = account.http.post(path, data={"verdict": "not_a_bug"}, headers={"Origin": account.app_url})
    assert reply.status_code == 403
    assert account.operations.reviews.get(account.user, finding.finding_id).verdict is None


def test_an_admin_judges_anothers_finding_in_its_owners_history(account, gateway):
    walk, admin = account.store(), Account(gateway, account.app_url, admin=True)
    finding_id = walk.findings[0].finding_id
    admin.http.post(f"/walks/{walk.walk_id}/findings?finding={finding_id}", data={"verdict": "duplicate"})
    assert account.operations.reviews.get(account.user, finding_id).verdict == "duplicate"


def test_one_id_in_two_apps_is_judged_in_the_app_that_is_named(account):
    finding_id = account.store(app_name="one").findings[0].finding_id
    account.store(app_name="two")
    account.http.post(f"/findings?finding={finding_id}&of=one", data={"verdict": "real"})
    assert "No finding matches" in account.http.get("/findings?show=real&app=two").text
    assert 'value="real" aria-pressed="true"' in account.http.get("/findings?show=real&app=one").text


def test_a_running_walks_finding_waits_for_its_verdict(account):
    walk = account.operations.walks.start(account.user, NewWalk(app_url=account.app_url, explorer="outside"))
    new = NewFinding(category="typo", severity="minor", message="Oops")
    finding = account.operations.outside.add_finding(account.user, walk.walk_id, new)
    path = f"/walks/{walk.walk_id}/findings?finding={finding.finding_id}"
    assert "once the walk has ended" in account.http.get(path).text
    assert account.http.post(path, data={"verdict": "real"}).status_code == 409


def test_findings_and_scenarios_outlive_their_walk_and_its_screenshots(account):
    walk = account.store(a_full_walk(states=14, findings=1))
    archive = account.operations.client.archive
    archive.store.delete([f"walks/{walk.walk_id}/{walk.findings[0].evidence.before.key}"])
    assert account.http.get("/findings").text.count("<figure>\n    <button") == 1
    archive.delete(walk.walk_id)
    assert "no longer stored" in account.http.get("/findings").text
    assert account.http.get(f"/scenarios/{walk.scenario_ids[0]}").status_code == 200


def test_a_second_verdict_on_a_checkpoint_is_told_of_the_first(account):
    asked = account.operations.client.checkpoints.ask(a_checkpoint(owner=account.user.id), None)
    path = f"/checkpoints/{asked.checkpoint_id}"
    account.http.post(path, data={"verdict": "skip", "notes": "Known"})
    assert "already resolved as `skip`" in account.http.post(path, data={"verdict": "pass"}).text
    assert "Known" in account.http.get(path).text


def test_all_scenarios_of_an_app_are_run_and_one_is_marked_important(account):
    walk = account.store(a_full_walk(states=14, findings=2))
    account.http.post(f"/scenarios/{walk.scenario_ids[0]}/important", data={"important": "True"})
    reply = account.http.post("/releases/run-all", data={"app_name": walk.app_name})
    assert "2 passed, 0 failed, 0 blocked." in reply.text and reply.text.count(">Important<") == 1


def test_a_served_report_reaches_the_files_beside_it(account):
    walk = account.store()
    account.add_report(walk)
    for name in ("walk.json", "report.md", "graph.mmd", "screenshots/s0.jpg"):
        reply = account.http.get(f"/api/tests/app-walks/{walk.walk_id}/{name}")
        assert reply.content == account.operations.walks.file(account.user, walk.walk_id, name)


def test_the_list_of_walks_pages_and_keeps_its_filter(account):
    for _ in range(26):
        account.store(a_walk(), project="p & q")
    first = account.http.get("/?project=p+%26+q").text
    second = account.http.get(re.search(r'rel="next" href="(.*?)"', first)[1].replace("&amp;", "&")).text
    assert [page.count('<tr id="walk-') for page in (first, second)] == [25, 1]
    assert 'value="p &amp; q" list' in second


def test_a_review_goes_round_past_what_is_judged_and_lists_a_window_of_a_long_queue():
    verdicts = ["real", None, *["duplicate"] * 2 * WINDOW]
    entries = [QueueEntry(str(n), "app", a_finding(n, verdict=one)) for n, one in enumerate(verdicts)]
    review = ReviewQueue(["findings"], Selection(show="all", finding=str(WINDOW + 50)), entries)
    assert review.following is entries[1]
    assert review.current in review.listed and len(review.listed) == WINDOW


def test_only_an_admin_is_offered_the_servers_webhook_and_github(account, gateway, site, monkeypatch):
    def issues(hit):
        return as_json({"html_url": f"{outside.url}/issues/1"}, 201) if hit.method == "POST" else as_json([])

    outside = site({"/hook": "Taken", "/repos/shop/admin/issues": issues})
    set_up = {"github_api_url": outside.url, "github_repo": "shop/admin", "github_token": SecretStr("t")}
    for name, value in (set_up | {"digest_webhook": SecretStr(f"{outside.url}/hook")}).items():
        monkeypatch.setattr(gateway.operations.settings, name, value)
    admin = Account(gateway, account.app_url, admin=True)
    for one in (account, admin):
        walk = one.store(app_name="shop")
        pages = one.http.get("/releases?app=shop").text + one.http.get(f"/walks/{walk.walk_id}/tickets").text
        assert ["Send to the webhook" in pages, "File on GitHub" in pages] == [one is admin] * 2

    assert "Sent:" in admin.http.post("/releases?app=shop", data={"send": "true"}).text
    admin.http.post(f"/findings?finding={walk.findings[0].finding_id}", data={"verdict": "real"})
    assert f"{outside.url}/issues/1" in admin.http.post(f"/walks/{walk.walk_id}/tickets").text
    assert [hit.path for hit in outside.hits if hit.method == "POST"] == ["/hook", "/repos/shop/admin/issues"]


def test_a_walk_that_asks_for_a_baseline_that_is_not_there_is_not_started(account):
    reply = account.http.post("/new-walk", data={"app_url": account.app_url, "baseline": "pinned"})
    assert (
        reply.is_client_error and "has no baseline" in reply.text and 'value="pinned" checked' in reply.text
    )
    assert "No walks yet" in account.http.get("/").text
