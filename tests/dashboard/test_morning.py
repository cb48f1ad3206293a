"""The jobs of a morning's review, and of handing a bug on."""

import base64
import io
import re
import uuid
import zipfile

import pytest

from appwalker.api.releases import NewBaseline, Verification
from appwalker.api.requests import NewWalk, WalkQuery
from appwalker.records.config import IgnoreRule, Viewport, WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.releases.app_scenarios import one_of_each
from appwalker.releases.baselines import baseline_of
from appwalker.releases.diffing import diff_of
from appwalker.releases.findings import Findings
from appwalker.releases.opening import attach
from appwalker_services.cli.main import run
from appwalker_services.gateway.dashboard.walk_form import new_walk
from tests.dashboard.stock import Account
from tests.support.checkpoints import a_checkpoint
from tests.support.records import a_full_walk, a_walk
from tests.support.servers import until

BROKEN = (
    "<h1>Till</h1><p>Settle your bill here.</p><button onclick='pay()'>Total</button><a href='/x'>Top</a>"
)


def posted(page):
    """What a browser would send of the form's inputs."""
    inputs = re.findall(r'<input([^>]*) name="([^"]+)"[^>]*? value="([^"]*)"([^>]*)>', page)
    return {name: value for kind, name, value, rest in inputs if "checkbox" not in kind or "checked" in rest}


def pin(account, walk, **more):
    return account.operations.releases.set_baseline(account.user, NewBaseline(walk_id=walk.walk_id, **more))


def test_a_fix_and_a_return_show_on_both_reviews(account):
    walk = account.store(a_full_walk(states=14, findings=1))
    finding, tab = walk.findings[0], f"/walks/{walk.walk_id}/findings"
    history = Findings(account.operations.client.archive, account.user.id)
    history.judge(finding.finding_id, "real")

    history.verified(walk.app_name, finding, ScenarioResult(outcome="passed"))
    assert ">Fixed<" in account.http.get(f"{tab}?show=fixed").text
    history.verified(walk.app_name, finding, ScenarioResult(outcome="failed"))

    for path in ("/findings", "/findings?show=back", f"{tab}?show=Back"):
        assert 'blocker">Regression<' in account.http.get(path).text
    [listed] = account.http.get("/api/tests/app-findings?standing=back").json()["findings"]
    assert listed["standing"] == "back"


def test_verify_at_another_address_only_reports_on_that_address(account, monkeypatch):
    walk, reviews = account.store(), account.operations.reviews
    finding_id = walk.findings[0].finding_id
    monkeypatch.setattr(reviews, "_replay", lambda *_: [ScenarioResult(outcome="passed")])

    there = reviews.verify(account.user, finding_id, Verification(base_url="http://staging.test"))
    assert (there.status, there.elsewhere, reviews.get(account.user, finding_id).status) == (
        "resolved",
        True,
        "open",
    )
    reviews.verify(account.user, finding_id, Verification(base_url=account.app_url))
    assert reviews.get(account.user, finding_id).status == "fixed"


def test_the_list_of_walks_counts_no_dismissed_finding(account):
    walk = account.store(a_full_walk(states=14, findings=1))
    for verdict, shows in (("not_a_bug", False), ("none", True)):
        account.http.post(f"/findings?finding={walk.findings[0].finding_id}", data={"verdict": verdict})
        assert (f"1 {walk.findings[0].severity}<" in account.http.get("/").text) == shows


def test_a_walks_own_page_follows_a_dismissal_as_its_comparison_does(account, monkeypatch):
    old, new = account.store(a_full_walk(states=14, findings=0)), a_full_walk(states=14, findings=1)
    walk = account.store(new, diff=diff_of(baseline_of(old), new))
    monkeypatch.setattr(account.operations.releases, "started_with", lambda _: baseline_of(old))
    before = account.http.get(f"/walks/{walk.walk_id}").text

    account.http.post(f"/findings?finding={walk.findings[0].finding_id}", data={"verdict": "not_a_bug"})

    after = account.http.get(f"/walks/{walk.walk_id}").text
    marks = (">Fail<", "1 new finding", 'Findings <span class="count">1')
    assert [(one in before, one in after) for one in marks] == [(True, False)] * len(marks)


def test_a_ticket_can_be_copied_as_text(account):
    walk = account.store(a_full_walk(states=14, findings=1))

    assert "--&gt;\n" in account.http.get(f"/walks/{walk.walk_id}/tickets").text


def test_a_walk_that_waits_at_a_checkpoint_says_so(account):
    request = NewWalk(app_url=account.app_url, explorer="outside", mining_verification="polling")
    walk = account.operations.walks.start(account.user, request)
    account.operations.client.checkpoints.ask(a_checkpoint(walk.walk_id, account.user.id), None)

    for path in ("/", f"/walks/{walk.walk_id}/findings"):
        assert "Waits for 1 verdict" in account.http.get(path).text


def walk_of(client, account, site, verdict=None):
    config = WalkConfig(experiments=["none"], mining_verification="polling" if verdict else "off")
    job = WalkJob(app_url=site.url, app_name="till", owner=account.user.id, config=config)
    client.submit(job)
    if verdict:
        [asked] = until(lambda: client.checkpoints.pending(job.walk_id))
        client.checkpoints.submit(asked.checkpoint_id, verdict, "Look at step 2")
    return client.wait(job.walk_id)


def test_scenarios_stay_with_their_address_and_follow_their_checkpoints(account, client, site):
    here, there = site({"/*": BROKEN}), site({"/*": BROKEN})

    first, second = walk_of(client, account, here, "investigate"), walk_of(client, account, there)

    own = [client.archive.scenario(one.findings[0].scenario_id) for one in (first, second)]
    assert [one.app_url.rstrip("/") for one in own] == [here.url, there.url]
    assert one_of_each(client.archive, account.user.id, "till", None) == own[1:]
    assert "Needs a look" in account.http.get(f"/walks/{first.walk_id}/scenarios").text
    path = f"/scenarios/{own[0].scenario_id}"
    assert "Look at step 2" in account.http.get(path).text
    assert "Look at step 2" not in account.http.post(f"{path}/looked-at").text
    walk_of(client, account, there, "fail")
    assert [one.app_url for one in one_of_each(client.archive, account.user.id, "till", None)] == [
        own[0].app_url
    ]


def test_walking_again_repeats_the_walk_and_asks_for_its_login(account, monkeypatch):
    walk = a_walk(logged_in=True)
    own = {
        "seed": 7,
        "ignore": [IgnoreRule(category="x")],
        "viewport": Viewport(width=500, user_agent="Mine"),
    }
    walk.config = walk.config.model_copy(update=own)
    walk, ops, calls = account.store(walk), account.operations, []
    pin(account, walk)
    job = WalkJob(app_url=walk.app_url, app_name=walk.app_name, owner=walk.owner, walk_id=walk.walk_id)
    attach(ops.client.archive, job, None)
    monkeypatch.setattr(ops.walks, "begin", lambda _, *given: calls.append(given) or walk)

    page = account.http.get(f"/new-walk?like={walk.walk_id}").text
    refused = account.http.post("/new-walk", data=posted(page))
    account.http.post("/new-walk", data=posted(page) | {"login.password": "hunter2"})

    assert "had a login, which is not kept" in page and "App&#39;s password: that walk had" in refused.text
    [(job, login, _, _)] = calls
    assert (job.baseline, login.password) == ("pinned", "hunter2")
    assert {name: getattr(job.config, name) for name in own} == own


def test_the_form_takes_sessions_devices_and_addresses_as_people_type_them(account):
    typed = {"app_url": " localhost:3000", "viewport": "iPhone SE", "exclude": "admin/*"}
    walk = new_walk(typed | {"login.session": "Cookie: sid=abc\r\n", "login.headers": "X-Key: k\r\n"})

    assert (walk.app_url, walk.viewport.width, walk.exclude) == ("http://localhost:3000/", 375, ["/admin/*"])
    assert (walk.login.session.cookies[0].value, walk.login.headers) == ("abc", {"X-Key": "k"})
    account.operations.client.profiles.save(account.user.id, "staff", account.app_url, b"sealed")
    assert '<option value="staff">' in account.http.get("/new-walk").text


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"max_states": "0"}, "Most states: "),
        ({"exclude": "re:("}, "Leave out: a regex is not valid"),
        ({"login.username": "ada"}, "password: “App&#39;s user name” needs one"),
        ({"login.session": "{kept-secret"}, "Saved session: it is not valid JSON"),
    ],
)
def test_an_error_uses_the_forms_words(account, typed, said):
    page = account.http.post("/new-walk", data={"app_url": account.app_url, **typed}).text
    assert said in page and "kept-secret" not in page


def test_an_exclusion_that_matched_nothing_is_said(account, client, site):
    config = WalkConfig(experiments=["none"], exclude=["/x", "re:^/admin"])
    walk = client.walk(WalkJob(app_url=site({"/*": BROKEN}).url, owner=account.user.id, config=config))

    assert "No link matched the exclusion re:^/admin." in account.http.get(f"/walks/{walk.walk_id}").text


def test_a_scenario_that_needs_a_login_offers_the_fields(account):
    steps = [{"action_type": "open_url", "value": account.app_url}]
    account.operations.scenarios.save(account.user, Scenario(steps=steps, needs_login=True))
    assert 'name="login.password"' in account.http.get("/scenarios").text


def test_the_comparison_names_its_baseline_and_follows_a_new_pin(account):
    old, walk, new = account.store(), account.store(), account.store()
    pin(account, old)
    job = WalkJob(app_url=walk.app_url, app_name=walk.app_name, owner=walk.owner, walk_id=walk.walk_id)
    attach(account.operations.client.archive, job, None)
    pin(account, new, notes="Release 2")

    def named(query):
        page = account.http.get(f"/walks/{walk.walk_id}/comparison{query}").text
        return re.search(r'<p id="baseline">.*?/walks/([\w-]+)', page)[1]

    assert [named(""), named("?base=own")] == [new.walk_id, old.walk_id]


def test_replacing_a_baseline_asks_first_and_warns_of_a_stopped_or_thin_walk(account):
    whole = account.store()
    thin = account.store(a_walk(status="stopped", end_reason="stopped"), app_name=whole.app_name)
    pin(account, whole)

    page = account.http.post("/releases/baseline", data={"walk_id": thin.walk_id, "ask": "yes"}).text

    assert all(part in page for part in ("Replace the baseline", "stopped early", "the present baseline"))
    assert account.operations.releases.baseline(account.user, whole.app_name).walk_id == whole.walk_id
    account.http.post("/releases/baseline", data=posted(page))
    assert account.operations.releases.baseline(account.user, whole.app_name).walk_id == thin.walk_id


def test_an_admin_pins_and_runs_in_the_owners_app(account, gateway):
    walk = account.store(a_full_walk(states=14, findings=1), app_name=f"app-{uuid.uuid4().hex}")
    admin, other = Account(gateway, account.app_url, admin=True), Account(gateway, account.app_url)

    page = admin.http.post("/releases/baseline", data={"walk_id": walk.walk_id}).text

    assert account.operations.releases.baseline(account.user, walk.app_name).walk_id == walk.walk_id
    rows = admin.http.get(f"/scenarios?app={walk.app_name}").text
    assert f"by {account.user.id}" in page and f"by {account.user.id}" in rows
    assert "1 passed" in admin.http.post("/releases/run-all", data=posted(rows)).text
    assert other.http.post("/releases/run-all", data=posted(rows)).status_code == 404


def test_the_first_user_who_signs_in_as_advised_sees_the_walks_of_local(
    gateway, tmp_path, monkeypatch, capsys
):
    advice = re.search(r"<code>appwalker (.*?)</code>", gateway.stranger().get("/sign-in").text)[1]
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path))

    run(advice.split())
    run(["token", "list"])

    assert capsys.readouterr().out.endswith(" local  (admin)\n")


def test_filters_ignore_case_and_spaces_and_survive_stop(account):
    walk = account.store(app_name="Shop admin", project="Spring")
    assert walk.walk_id in account.http.get("/?app_name=+shop++ADMIN&project=spring+&status=Completed").text
    assert walk.scenario_ids[0] in account.http.get("/scenarios?app=SHOP+admin+").text
    request = NewWalk(app_url=account.app_url, project="Spring", explorer="outside")
    running = account.operations.walks.start(account.user, request)

    form = re.search(
        r'action="(/walks/[\w-]+/stop)">(.*?)</form>', account.http.get("/?project=spring").text, re.S
    )

    assert account.http.post(form[1], data=posted(form[2])).url.query == b"project=Spring"
    until(lambda: not account.operations.walks.page(account.user, WalkQuery(status="running")).walks)
    assert running.walk_id in form[1]


def test_a_downloaded_report_stands_alone_and_the_zip_has_the_rest(account):
    walk = account.store(logged_in=True)
    account.add_report(walk)
    account.operations.client.archive.files(walk.walk_id).put("source-maps/app.map", b"private")
    account.http.post(
        f"/findings?finding={walk.findings[0].finding_id}", data={"verdict": "real", "note": "<b>Hm"}
    )
    base = f"/api/tests/app-walks/{walk.walk_id}"

    served, saved = (account.http.get(f"{base}/report.html{query}") for query in ("", "?download=true"))

    assert 'href="walk.zip"' in served.text and "attachment" in saved.headers["content-disposition"]
    assert "note: &lt;b&gt;Hm" in saved.text and "<li>Log in</li>" in saved.text
    links = re.findall(r'href="([^"]*)"', saved.text)
    assert [one for one in links if not one.startswith(("#", "http", "data:"))] == []
    held = dict(re.findall(r'download="([^"]+)" href="data:[^,]+,([^"]+)"', saved.text))
    scenarios = [
        Scenario.model_validate_json(base64.b64decode(held[one])) for one in held if one.endswith("json")
    ]
    assert len(scenarios) == len(walk.findings) and any(one.startswith("test_") for one in held)
    names = zipfile.ZipFile(io.BytesIO(account.http.get(f"{base}/walk.zip").content)).namelist()
    assert {"walk.json", "report.html", "screenshots/s0.jpg"} <= set(
        names
    ) and "source-maps/app.map" not in names
