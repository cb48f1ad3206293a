# The helpers about downloads. A test gets its imports from helpers.py, and lists.ts has the same ones.
import re
from typing import Any

from playwright.sync_api import Page

from appwalker_services.emitter.exports.library.helpers import SLOW_MS


def watch_downloads(page: Page) -> list[Any]:
    found: list[Any] = []
    page.on("download", lambda download: found.append(download))
    return found


def file_holds(page: Page, downloads: list[Any], words: str, delimiter: str) -> bool:
    """Whether a file came, with these words. With a `delimiter`, no line may be wider than the first."""
    for _ in range(SLOW_MS // 100):
        if not downloads:
            page.wait_for_timeout(100)
    if not downloads:
        return False
    text = downloads[-1].path().read_text(encoding="utf-8", errors="replace").lower()
    widths = [line.count(delimiter) for line in re.sub(r"\x22[^\x22]*\x22", "", text).strip().split("\n")]
    is_even = not delimiter or max(widths) == widths[0]
    return is_even and all(word in text for word in words.lower().split())
