# The helpers for an expectation's conditions. A test gets its imports from helpers.py, and conditions.ts has
# the same ones.
import re
from collections.abc import Callable
from typing import Any

from playwright.sync_api import Page, Response

from appwalker_services.emitter.exports.library.helpers import LATE_MS
from appwalker_services.emitter.exports.library.lists import file_holds
from appwalker_services.emitter.exports.library.refusals import comes_true, times_said


def expect_that(page: Page, read_condition: str, condition: str, remembered: dict[str, str]) -> None:
    name = re.search(r'"remember":"(\w+)"', condition)
    for _ in range(LATE_MS // 200):
        page.wait_for_timeout(200)
        page.wait_for_load_state()
        reading = page.evaluate(read_condition, [condition, remembered])
        if reading["holds"]:
            break
    assert reading["holds"], reading["seen"]
    if name:
        remembered[name[1]] = reading["value"]


def watch_form(page: Page, field_values: str, success: str, objection: str) -> Callable[[], bool]:
    """Return a way to ask whether the form that is about to be sent was taken."""
    fields, writes = page.locator("input, textarea"), list[Response]()
    before, good, bad = (
        fields.evaluate_all(field_values),
        times_said(page, success),
        times_said(page, objection),
    )
    page.on("response", lambda one: writes.append(one) if one.request.method != "GET" else None)

    def is_taken() -> bool:
        page.wait_for_load_state()
        now, typed = fields.evaluate_all(field_values), set(before) - {""}
        is_gone = len(now) < len(before) or bool(typed and len(typed & set(now)) * 2 < len(typed))
        is_sent = any(one.status < 400 for one in writes) and times_said(page, objection) <= bad
        return times_said(page, success) > good or is_sent or (is_gone and not writes)

    return lambda: comes_true(page, is_taken)


def is_downloaded(page: Page, downloads: list[Any], words: str) -> bool:
    """The words may be in the file's name, or in its text."""
    has_come = file_holds(page, downloads, "", "")
    is_named = has_come and words.lower() in downloads[-1].suggested_filename.lower()
    return is_named or (has_come and file_holds(page, downloads, words, ""))
