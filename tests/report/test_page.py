"""report.html in a real browser."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.records import a_full_walk, a_walk, a_walk_that_says
from tests.support.reports import MARKUP_LOOKALIKES, report_of
from tests.support.requires import NO_OTHER_HOSTS, program

PHONE = {"width": 390, "height": 800}
OPEN_ALL = "document.querySelectorAll('details').forEach((part) => (part.open = true))"


@pytest.fixture(scope="module")
def browser():
    path = program("chromium-headless-shell", "chromium", "google-chrome")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=[NO_OTHER_HOSTS]) as it,
    ):
        yield it


@pytest.fixture
def show(browser, tmp_path):
    """Opens a walk's report, alone in its folder. It must ask for no file and log no error."""
    problems = []
    with ExitStack() as pages:

        def open_report(walk, **options):
            file = tmp_path / "report.html"
            file.write_bytes(report_of(walk)["report.html"])
            page = pages.enter_context(browser.new_page(**options))
            page.on("console", lambda line: problems.append(line.text))
            page.on("pageerror", problems.append)
            page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
            page.goto(file.as_uri())
            return page

        yield open_report
    assert problems == []


def test_the_verdict_comes_first_and_only_serious_findings_are_open(show):
    page = show(a_full_walk(findings=20))
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    expect(page.locator(".finding:visible:is(.blocker, .major)[open]")).to_have_count(6)
    expect(page.locator(".finding.minor:visible")).to_have_count(0)
    page.locator("#finding-1 img").first.click()
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 1280)


def test_everything_can_be_read_without_javascript(show):
    page = show(a_full_walk(findings=20), java_script_enabled=False)
    expect(page.get_by_role("searchbox")).to_be_hidden()
    page.locator("#minor summary").first.click()
    page.locator("#finding-7 > summary").click()
    expect(page.locator("#finding-7").get_by_text("appwalker replay")).to_be_visible()
    page.locator(".node").first.click()
    expect(page.locator("#screen-0")).to_be_in_viewport()


def test_the_filter_looks_into_closed_groups_and_a_link_undoes_it(show):
    page = show(a_full_walk(findings=20))
    page.get_by_role("searchbox").fill("LOGO load")
    expect(page.locator(".finding:visible .message")).to_have_text(["logo.png did not load"] * 6)
    page.locator("#verdict .index a").first.click()
    expect(page.locator("#finding-1")).to_be_in_viewport()


def test_the_graph_is_explored_by_keyboard(show):
    page = show(a_full_walk())
    page.locator(".node").first.focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator('.node.linked[data-screen="0"]')).to_have_count(1)
    name = page.locator(".node:focus .name").text_content()
    page.keyboard.press("Enter")
    panel = page.get_by_role("complementary", name="Selected screen")
    expect(panel.get_by_role("img", name=f"State of {name}")).to_be_visible()
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()


@pytest.mark.parametrize("walk", [a_full_walk(), a_walk_that_says("W" * 400)], ids=["full", "long words"])
def test_nothing_overflows_a_phone(show, walk):
    page = show(walk, viewport=PHONE)
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_colours_follow_the_system(show):
    page = show(a_walk())
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 248, 250)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 21)")


def test_page_text_adds_no_element_attribute_or_link(show):
    shape = "[...document.querySelectorAll('*')].map((el) => [el.tagName, ...el.getAttributeNames()].join())"
    plain = show(a_walk_that_says("plain")).evaluate(shape)
    for words in MARKUP_LOOKALIKES:
        assert show(a_walk_that_says(words)).evaluate(shape) == plain, words


def test_a_failed_walk_leads_with_its_cause_and_shows_no_zero_counts(show):
    page = show(
        a_walk(status="error", end_reason="login_failed", error="The password was refused", states=[])
    )
    expect(page.get_by_role("heading", level=1)).to_have_text("The walk failed: The password was refused.")
    expect(page.locator(".counts, .graph")).to_have_count(0)
