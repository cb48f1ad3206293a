# Never imported, like helpers.py: these make requests fail, and look at what the page does about it.
import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Page, Route

from appwalker_services.emitter.exports.library.helpers import INJECTED, SLOW_MS, is_on_route


def fail_requests(page: Page, how: str, method: str, route: str, *marks: str) -> None:
    """From now on these calls fail in the browser, with status 500 or as if offline, and reach no server."""

    def decide(intercepted: Route) -> None:
        request = intercepted.request
        body = (request.post_data_buffer or b"").decode(errors="replace")
        sent = unquote(urlsplit(request.url).query) + " " + body
        is_marked = all(re.search(rf"(?<!\w){re.escape(mark)}(?!\w)", sent) for mark in marks)
        if not (is_marked and request.method == method and request.resource_type in ("xhr", "fetch")):
            intercepted.fallback()
            return
        INJECTED.add(request)
        if how == "offline":
            intercepted.abort("internetdisconnected")
        else:
            error = "Internal Server Error"
            intercepted.fulfill(status=500, json={"error": error, "message": error})

    page.context.route(lambda url: is_on_route(url, route), decide)


def watch_bad_news(page: Page, lines_with: str, words: str) -> Callable[[], bool]:
    """Return a way to wait for a new line with one of the words, or for an alert()."""
    known, alerts = page.locator("body *").evaluate_all(lines_with, words), []
    page.on("dialog", lambda dialog: alerts.append(dialog.type))

    def is_told() -> bool:
        for _ in range(SLOW_MS // 100):
            try:
                lines = page.locator("body *").evaluate_all(lines_with, words)
            except Exception:  # another document is loading
                lines = []
            if "alert" in alerts or set(lines) - set(known):
                return True
            page.wait_for_timeout(100)
        return False

    return is_told
