# The helpers for steps that an app should stop. A test gets its imports from helpers.py, and refusals.ts has
# the same ones.
import re
import time
from collections.abc import Callable

import pytest
from playwright.sync_api import Page

from appwalker_services.emitter.exports.library.helpers import LATE_MS


def days_from_today(days: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(time.time() + days * 86_400))


def skip_before(clock: str) -> None:
    if time.strftime("%H:%M") <= clock:
        pytest.skip(f"This test needs a time of day after {clock}")


def until_stopped(page: Page) -> Callable[[Callable[[], object]], None]:
    """Return a way to do steps that the app may rightly keep from being done. The first such ends them."""
    stops: list[Exception] = []

    def attempt(step: Callable[[], object]) -> None:
        page.set_default_timeout(LATE_MS)
        try:
            if not stops:
                step()
        except Exception as stop:
            stops.append(stop)

    return attempt


def lines_of(page: Page) -> list[str]:
    return [" ".join(line.split()) for line in re.split(r"[\t\n]", page.locator("body").inner_text())]


def times_shown(page: Page, pattern: str) -> int:
    return sum(bool(re.search(pattern, line)) for line in lines_of(page))


def times_said(page: Page, words: str) -> int:
    """`words` is a pattern for lower-case text with no punctuation."""
    plain = (" ".join(re.findall(r"[^\W_]+", line.lower())) for line in lines_of(page))
    return sum(bool(re.search(words, line)) for line in plain)


def comes_true(page: Page, condition: Callable[[], bool]) -> bool:
    for _ in range(LATE_MS // 100):
        if condition():
            return True
        page.wait_for_timeout(100)
    return False


def shows_more(page: Page, pattern: str, times: int) -> bool:
    return comes_true(page, lambda: times_shown(page, pattern) > times)


def shows_without_objection(page: Page, pattern: str, objection: str, times: int) -> bool:
    invalid = page.locator("[aria-invalid=true]")
    objects = comes_true(page, lambda: invalid.count() > 0 or times_said(page, objection) > times)
    return not objects and times_shown(page, pattern) > 0


def watch_dialogs(page: Page) -> list[str]:
    found: list[str] = []
    page.on("dialog", lambda dialog: found.append(dialog.message))
    return found


def asks_or_offers(page: Page, dialogs: list[str], words: str, times: int) -> bool:
    drawn = page.locator("dialog, [role=dialog], [role=alertdialog]").locator("visible=true")
    return comes_true(page, lambda: bool(dialogs) or drawn.count() > 0 or times_said(page, words) > times)
