"""The dashboard in Chromium. No page may log an error, break its policy or ask another host for anything."""

import html
import json
import re
from pathlib import Path
from urllib.parse import quote
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect, sync_playwright

from appwalker.api.releases import NewBaseline
from appwalker.api.requests import NewState, NewWalk
from appwalker.records.scenario import ScenarioResult
from tests.support.checkpoints import a_checkpoint
from tests.support.records import a_finding, a_full_walk, a_walk, a_walk_that_says
from tests.support.reports import MARKUP_LOOKALIKES
from tests.support.requires import NO_OTHER_HOSTS, program
from tests.support.sites import Reply
from tests.support.sites import page as html_page

PATIENCE_MS = 120_000
MARKUP = "<img src=x onerror=alert(1)><b>Pay</b>"


@pytest.fixture(scope="module")
def browser():
    path = program("chromium-headless-shell", "chromium", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=[NO_OTHER_HOSTS]) as it,
    ):
        yield it
    expect.set_options(timeout=None)


@pytest.fixture
def page(browser, account):
    problems = []

    def note(line):
        if not line.text.startswith("Failed to load resource"):  # tests ask for refusals on purpose
            problems.append(line.text)

    with browser.new_context(base_url=account.url) as context:
        context.add_cookies([{"name": "appwalker_session", "value": account.cookie, "url": account.url}])
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda one: one.url.startswith(account.url) or problems.append(one.url))
        yield page
    assert problems == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, navigation, name):
    page.get_by_role("navigation", name=navigation).get_by_role("link", name=name).click()


@pytest.mark.slow
def test_a_page_of_markup_is_walked_watched_judged_and_verified(page, account, app, monkeypatch):
    def serve(handler):
        text = html.escape(MARKUP)
        body = f'<h1>{text}</h1><p>Settle your bill here.</p><button onclick="{handler}">{text}</button>'
        monkeypatch.setitem(app.routes, "/bill", Reply(html_page(body, text)))

    serve(html.escape(f"throw new Error({MARKUP!r})"))
    page.goto("/")
    page.get_by_role("link", name="Start the first walk").click()
    page.get_by_label("App URL").fill(f"{app.url}/bill")
    page.get_by_label("App name").fill(MARKUP)
    page.get_by_text("Tester and checkpoints").click()
    page.get_by_label("Wait at a checkpoint").check()
    press(page, "Start the walk")

    expect(page.locator(".node.blocker title")).to_contain_text(MARKUP)
    page.locator(".node").click()
    expect(page.locator("#state .controls")).to_contain_text(MARKUP)
    expect(page.locator("#state img")).to_have_js_property("naturalWidth", 1280)
    page.get_by_role("link", name="checkpoints", exact=True).click()
    expect(page.locator(".checkpoint")).to_contain_text(f'Click "{MARKUP}"')
    press(page, "Pass Save it")
    follow(page, "Main", "Walks")
    expect(page.get_by_role("row").last).to_contain_text("Completed")

    page.get_by_role("link", name=MARKUP).click()
    follow(page, "This walk", "Scenarios")
    press(page, "Run")
    expect(page.locator(".answer")).to_contain_text("Failed")
    follow(page, "Main", "Findings")
    expect(page.locator(".case h2")).to_contain_text(MARKUP)
    expect(page.locator(".case header")).to_contain_text("reproduced 2/2")
    expect(page.get_by_role("list", name="Contact sheet").get_by_role("img")).to_have_count(3)
    expect(page.get_by_role("list", name="Trajectory")).to_contain_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("link", name="pytest").click()
    assert "def test_" in Path(download.value.path()).read_text()

    serve("this.after('Paid')")
    press(page, "Verify")
    expect(page.locator(".answer")).to_contain_text("It is fixed.")
    page.get_by_role("link", name="Last walk of").click()
    follow(page, "This walk", "Report")
    expect(page.locator(".finding .message")).to_contain_text(MARKUP)


def test_a_running_walks_graph_grows_and_keeps_its_zoom_and_focus_until_stopped(page, account):
    operations, user = account.operations, account.user
    walk = operations.walks.start(user, NewWalk(app_url=account.app_url, explorer="outside"))

    def add(name, parent=None):
        state = NewState(url=f"{account.app_url}/{name}", state_id=name, title=name, parent_state_id=parent)
        operations.outside.add_state(user, walk.walk_id, state)

    page.goto(f"/walks/{walk.walk_id}")
    expect(page.get_by_text("Opening the app")).to_be_visible()
    add("home")
    press(page, "Zoom in")
    page.locator(".node").focus()
    add("cart", "home")

    expect(page.locator(".node")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".node").last).to_be_focused()
    assert page.locator(".node .box").last.bounding_box()["width"] == pytest.approx(220 * 1.25, abs=3)
    press(page, "Stop the walk")
    expect(page.locator(".heading .badge")).to_have_text("Stopped")


def test_a_state_is_chosen_by_keyboard_and_has_a_url(page, account):
    page.goto(f"/walks/{account.store().walk_id}")
    page.get_by_role("button", name="100%").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    panel = page.get_by_role("complementary", name="Selected state")
    expect(panel).to_be_focused()
    expect(panel.locator(".controls")).to_contain_text("Sampled out")

    panel.get_by_role("link", name="to Customers 1").first.click()
    expect(panel.get_by_role("heading", level=2)).to_have_text("Customers 1")
    page.go_back()
    expect(panel.get_by_role("heading", level=2)).to_have_text("Dashboard")
    page.reload()
    expect(page.locator(".node.selected")).to_contain_text("Dashboard")
    panel.press("Escape")
    expect(panel).to_be_hidden()
    expect(page.locator(".node").first).to_be_focused()


def test_the_wheel_zooms_the_graph_and_dragging_pans_it_and_selects_nothing(page, account):
    page.set_viewport_size({"width": 720, "height": 900})
    page.goto(f"/walks/{account.store().walk_id}")
    drawing = page.locator(".canvas > svg")
    width = int(drawing.get_attribute("width"))
    page.locator(".node").first.hover()
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(drawing).to_have_attribute("width", str(int(width * 1.25)))
    box = page.locator(".node").first.bounding_box()
    page.mouse.move(box["x"] + 80, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 60, box["y"] + 20, steps=2)
    page.mouse.up()
    expect(page.locator(".canvas")).to_have_js_property("scrollLeft", 20)
    assert "state=" not in page.url


def test_walks_are_filtered_and_stopped_from_the_list(page, account):
    account.store(a_walk(), app_name="Old shop")
    account.operations.walks.start(
        account.user, NewWalk(app_url=account.app_url, app_name="New", explorer="outside")
    )
    page.goto("/")
    page.get_by_label("Status").select_option("running")
    press(page, "Filter")
    expect(page.locator("tbody .name")).to_have_text(["New"])
    press(page, "Stop")
    expect(page.get_by_text("No walk matches")).to_be_visible()
    page.get_by_role("link", name="Show all").click()
    expect(page.locator("tbody .badge")).to_have_text(["Stopped", "Completed"])
    page.goto("/?app_name=Nothing")
    expect(page.get_by_text("No walk matches")).to_be_visible()


def test_a_mornings_findings_are_judged_by_key_until_none_is_left(page, account):
    account.store()
    page.goto("/findings")
    for left, key in zip((4, 3, 2, 1), "1234", strict=True):
        expect(page.locator(".queue li")).to_have_count(left)
        page.wait_for_load_state()
        page.keyboard.press(key)
    expect(page.get_by_text("Nothing waits for a verdict")).to_be_visible()

    page.get_by_role("status").get_by_role("link").click()
    expect(page.get_by_role("button", pressed=True)).to_contain_text("Agent's mistake")
    page.get_by_label("Note").press_sequentially("2 of them")
    press(page, "Real")
    page.goto("/findings?show=all")
    expect(page.locator(".queue .badge:last-of-type")).to_have_text(
        ["Real", "Duplicate", "Not a bug", "Real"]
    )
    for _ in range(3):
        with page.expect_navigation():
            page.keyboard.press("j")
    expect(page.get_by_label("Note")).to_have_value("2 of them")


def test_checkpoints_arrive_without_a_reload_and_take_each_verdict(page, account):
    book, verdicts = account.operations.client.checkpoints, ("pass", "fail", "investigate", "skip", "timeout")
    first = book.ask(a_checkpoint(owner=account.user.id), None)
    page.goto("/checkpoints")
    page.get_by_label("Notes").fill("Half typed")
    asked = [first, *(book.ask(a_checkpoint(owner=account.user.id), None) for _ in range(4))]
    expect(page.locator(".checkpoint")).to_have_count(5)
    expect(page.get_by_label("Notes").first).to_be_focused()
    for one, verdict in zip(asked, verdicts, strict=True):
        page.locator(f"#{one.checkpoint_id}").get_by_role("button", name=verdict).click()
        expect(page.get_by_role("status")).to_contain_text(f"is {verdict}")

    assert tuple(book.get(one.checkpoint_id).verdict for one in asked) == verdicts
    assert book.get(first.checkpoint_id).verdict_notes == "Half typed"
    expect(page.get_by_text("No checkpoint is waiting")).to_be_visible()


def test_a_baseline_is_set_compared_with_and_cleared(page, account):
    old = account.store()
    new = account.store(findings=[*a_full_walk(14, 4).findings, a_finding(20, message="The till is empty")])
    page.goto(f"/walks/{old.walk_id}/comparison")
    expect(page.get_by_text("This app has no baseline")).to_be_visible()
    press(page, "Make this walk the baseline")
    page.get_by_role("link", name="Compare the last walk").click()
    expect(page.locator(".signal h2")).to_have_text("Fail: 1 new finding, 4 persistent.")
    page.get_by_role("link", name="Open the recursive report").click()
    expect(page.locator("#new")).to_contain_text("The till is empty")

    page.goto(f"/releases?app={quote(new.app_name)}")
    press(page, "Clear the baseline")
    press(page, "Clear it")
    expect(page.get_by_role("region", name="Baseline")).to_contain_text("There is none")


def test_a_verified_fix_is_marked_at_once(page, account, monkeypatch):
    account.store()
    monkeypatch.setattr(account.operations.reviews, "_replay", lambda *_: [ScenarioResult(outcome="passed")])
    page.goto("/findings")
    press(page, "Verify")
    expect(page.locator("article header .badge", has_text="Fixed")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("It is fixed.")


def test_times_are_local_in_lists_of_walks_and_in_the_report(browser, account):
    walk = account.store()
    account.add_report(walk)
    clock = f"{walk.started_at.astimezone(ZoneInfo('Asia/Tokyo')):%H:%M}"
    with browser.new_context(base_url=account.url, timezone_id="Asia/Tokyo") as context:
        context.add_cookies([{"name": "appwalker_session", "value": account.cookie, "url": account.url}])
        page = context.new_page()
        for path in (
            f"/releases?app={quote(walk.app_name)}",
            f"/api/tests/app-walks/{walk.walk_id}/report.html",
        ):
            page.goto(path)
            assert clock in (text := page.text_content("main")) and "UTC" not in text
        with page.expect_download() as saving:
            page.get_by_role("link", name="pytest").first.click()
        assert "def test_" in Path(saving.value.path()).read_text()


def test_a_check_that_cries_wolf_shows_as_off_and_is_switched_on_again(page, account):
    findings = [
        a_finding(number, category="dead_control", message=f"Button {letter}", route_template=f"/{letter}")
        for number, letter in enumerate("abcdefghij")
    ]
    account.store(a_walk(findings=findings))
    for finding in findings:
        account.http.post(f"/findings?finding={finding.finding_id}", data={"verdict": "not_a_bug"})
    page.goto("/releases")
    expect(page.get_by_role("row").last).to_contain_text("1 switched off")
    page.get_by_role("link", name="Shop admin").click()
    expect(page.get_by_role("row").last).to_contain_text("0 of 10 judged findings were real")
    press(page, "Switch on")
    expect(page.get_by_role("button", name="Switch off")).to_be_visible()


def test_the_digest_is_taken_once_and_tickets_are_shown(page, account):
    walk = account.store()
    page.goto(f"/releases?app={quote(walk.app_name)}")
    press(page, "Mark as read")
    expect(page.get_by_role("group", name="The digest")).to_contain_text("Shop admin: 4 new findings")
    page.goto(f"/releases?app={quote(walk.app_name)}")
    expect(page.get_by_text("Nothing is new since the last digest")).to_be_visible()

    page.goto(f"/walks/{walk.walk_id}/findings")
    page.get_by_role("link", name="Ticket", exact=True).click()
    page.get_by_label("Tracker").select_option("jira")
    page.get_by_label("Jira project").fill("SHOP")
    press(page, "Show")
    expect(page).to_have_url(re.compile("tracker=jira"))
    assert json.loads(page.locator(".ticket pre").inner_text())["fields"]["project"] == {"key": "SHOP"}


def test_a_run_shows_that_it_is_under_way_and_then_why_it_failed(page, account):
    page.goto(f"/scenarios/{account.store().scenario_ids[0]}")
    held = []
    page.route("**/run", lambda route: held.append(route))
    with page.expect_request("**/run"):
        press(page, "Run")
    expect(page.get_by_role("button", name="Running…")).to_be_disabled()
    held[0].abort()
    expect(page.locator(".answer")).to_have_text("App Walker does not answer.")

    page.unroute("**/run")
    page.get_by_text("Another address").click()
    page.get_by_label("Base URL").fill(account.url)
    press(page, "Run")
    expect(page.locator(".answer")).to_contain_text("not on the operator's allow-list")


def test_a_page_says_when_it_is_out_of_date_and_an_ended_session_signs_in_again(page, account):
    page.goto("/testers")
    expect(page.get_by_role("row").last).to_contain_text("of 2 browsers")
    page.route("**/testers", lambda route: route.abort())
    expect(page.get_by_role("alert")).to_contain_text("may be out of date")
    page.unroute("**/testers")
    account.operations.tokens.close_session(account.cookie)
    page.get_by_label("Token").fill(account.token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Testers")
    press(page, "Sign out")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in")


def test_every_page_keeps_markup_as_text_and_fits_a_phone(page, account):
    words = MARKUP + " ".join(MARKUP_LOOKALIKES[:2]) + "W" * 70
    old, walk = (account.store(a_walk_that_says(words)) for _ in range(2))
    account.operations.releases.set_baseline(account.user, NewBaseline(walk_id=old.walk_id, notes=words))
    asked = a_checkpoint(owner=account.user.id, prompt=words, app_name=words)
    account.operations.client.checkpoints.ask(asked, None)
    tabs = ("?state=state-0", "/findings", "/scenarios", "/comparison", "/tickets")
    paths = [
        "/",
        "/findings",
        "/scenarios",
        f"/scenarios/{walk.scenario_ids[0]}",
        "/checkpoints",
        "/releases",
    ]
    paths += [f"/releases?app={quote(words)}", *(f"/walks/{walk.walk_id}{tab}" for tab in tabs)]
    page.set_viewport_size({"width": 360, "height": 740})
    for path in paths:
        assert page.goto(path).ok, path
        assert MARKUP in page.locator("main").inner_text(), path
        assert page.locator("[onerror], [onfocus], [autofocus]").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
