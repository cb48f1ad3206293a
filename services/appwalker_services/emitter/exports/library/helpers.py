# Never imported: each exported test gets a copy of the definitions that it uses.
# helpers.ts has the same ones, widgets.py those that set widgets, and probes.ts those that run in the page.
import base64
import hmac
import json
import os
import random
import re
import string
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import FilePayload, Locator, Page, Request, Response, Route, WebSocketRoute, expect

# How long an error or an effect may lag behind its cause.
LATE_MS = 3000


# How long a request or a spinner may take.
SLOW_MS = 10_000


# The requests that the test itself has made fail.
INJECTED = set[Request]()


def prepare(page: Page) -> Callable[..., None]:
    """Decline confirm() as the walk did, and return a way to wait until the app is done."""
    context = page.context
    context.on("dialog", lambda dialog: dialog.dismiss() if dialog.type == "confirm" else dialog.accept())
    deadlines: dict[Request, float] = {}
    context.on("request", lambda request: deadlines.update({request: time.monotonic() + SLOW_MS / 1000}))
    context.on("requestfinished", lambda request: deadlines.update({request: 0}))
    context.on("requestfailed", lambda request: deadlines.update({request: 0}))

    def settle(late_ms: int = 0) -> None:
        for _ in range(SLOW_MS // 200):
            busy = any(deadline > time.monotonic() for deadline in deadlines.values())
            page.wait_for_timeout(200)
            if not busy:
                break
        if late_ms:
            page.wait_for_timeout(late_ms)
            settle()

    return settle


def visit(page: Page, url: str) -> None:
    """On an error page, as at a wrong base URL, the bug would seem to be gone."""
    response = page.goto(url)
    assert not response or response.status < 400, f"{page.url} answered {response and response.status}"


def named(label: str) -> re.Pattern[str]:
    """Exactly this name, but for an icon or a mark that CSS draws beside it."""
    marks = r"[\s*:\u2000-\u2bff\ue000-\uf8ff]*"
    literal = re.sub(r"[^\w\s]", r"\\\g<0>", label)
    return re.compile(f"^{marks}{literal}{marks}$")


def unique_word() -> str:
    return "zq" + "".join(random.choices(string.ascii_lowercase, k=5))


def secret(name: str) -> str:
    return os.environ.get(name) or pytest.fail(f"Set {name}: this test needs a login")


def with_url_secret(url: str, name: str) -> str:
    """APPWALKER_URL_SECRET has a line `NAME=VALUE` for each secret that was taken out of a URL."""
    lines = [line.strip().partition("=") for line in os.environ.get("APPWALKER_URL_SECRET", "").splitlines()]
    value = next((value for key, _, value in lines if key == name), "")
    assert value, f"Set APPWALKER_URL_SECRET to {name}=VALUE: this test's URL needs it"
    lead = "/" if name == "path" else f"{name}="
    return url.replace(f"{lead}[redacted]", lead + value)


def one_time_code(key: str) -> str:
    """The present TOTP code for a base32 secret."""
    key = re.sub(r"[\s=-]", "", key).upper()
    raw_key = base64.b32decode(key + "=" * (-len(key) % 8))
    mac = hmac.digest(raw_key, int(time.time() // 30).to_bytes(8, "big"), "sha1")
    start = mac[-1] & 15
    return f"{(int.from_bytes(mac[start : start + 4], 'big') & 0x7FFFFFFF) % 1_000_000:06}"


def use_saved_login(page: Page, app_url: str) -> bool:
    """Whether APPWALKER_SESSION (a storageState file) or APPWALKER_HEADERS (`Name: value` lines) is set."""
    lines = [line.split(":", 1) for line in os.environ.get("APPWALKER_HEADERS", "").splitlines() if line]
    if added := {name.strip().lower(): value.strip() for name, value in lines}:
        # page.route() would let the headers follow a redirect to another site.
        cdp = page.context.new_cdp_session(page)

        def add_headers(event: dict[str, Any]) -> None:
            headers = {name.lower(): value for name, value in event["request"]["headers"].items()} | added
            listed = [{"name": name, "value": value} for name, value in headers.items()]
            cdp.send("Fetch.continueRequest", {"requestId": event["requestId"], "headers": listed})

        cdp.on("Fetch.requestPaused", add_headers)
        app = urlsplit(app_url)
        cdp.send("Fetch.enable", {"patterns": [{"urlPattern": f"{app.scheme}://{app.netloc}/*"}]})
    if path := os.environ.get("APPWALKER_SESSION"):
        # Playwright restores all of the file but sessionStorage. Once for each tab, so that a logout holds.
        origins = json.loads(Path(path).read_text(encoding="utf-8-sig")).get("origins", [])
        saved = {one["origin"]: one.get("sessionStorage", []) for one in origins}
        page.context.add_init_script(
            f"const items = {json.dumps(saved)}[location.origin] ?? [];"
            "if (items.length && !sessionStorage.appwalker) {"
            "sessionStorage.appwalker = 1; for (const one of items) sessionStorage[one.name] = one.value }"
        )
    return bool(added or path)


def is_on_route(url: str, route: str) -> bool:
    return re.fullmatch(re.escape(route).replace(r"\{id\}", "[^/]+"), urlsplit(url).path) is not None


def is_query(request: Request) -> bool:
    """A GraphQL query only reads."""
    body = (request.post_data_buffer or b"").decode(errors="replace")
    return bool(re.search(r'"query":\s*"(\s|\\n)*(query\b|\{)', body)) and "mutation" not in body


def block(page: Page, method: str, route: str) -> None:
    """Keep a request that the walk held back from the server."""

    def decide(intercepted: Route) -> None:
        if intercepted.request.method == method and not is_query(intercepted.request):
            intercepted.abort("blockedbyclient")
        else:
            intercepted.fallback()

    page.context.route(lambda url: is_on_route(url, route), decide)


def cut_off_host(page: Page, host: str) -> None:
    """A link names it by mistake, so nothing is sent there."""
    page.context.route(lambda url: urlsplit(url).netloc == host, lambda one: one.abort("namenotresolved"))


def write_gate(page: Page) -> Callable[[bool], None]:
    """Return a switch. While it is on, no write and no socket message reaches the server, as in the walk."""
    gate = {"shut": False}

    def decide(intercepted: Route) -> None:
        request = intercepted.request
        if gate["shut"] and request.method not in ("GET", "HEAD", "OPTIONS") and not is_query(request):
            intercepted.abort("blockedbyclient")
        else:
            intercepted.fallback()

    def relay(socket: WebSocketRoute) -> None:
        server = socket.connect_to_server()
        socket.on_message(lambda message: None if gate["shut"] else server.send(message))

    page.context.route(lambda _: True, decide)
    page.context.route_web_socket(lambda _: True, relay)
    return lambda shut: gate.update(shut=shut)


def open_shadow_roots(page: Page) -> None:
    """Locators cannot enter a closed shadow root."""
    page.context.add_init_script(
        "{ const attach = Element.prototype.attachShadow;"
        " Element.prototype.attachShadow = function (init) {"
        " return attach.call(this, { ...init, mode: 'open' }); }; }"
    )


def popup_of(page: Page, action: Callable[[], object]) -> Page:
    with page.expect_popup() as opened:
        action()
    return opened.value


def scroll_to_end(region: Locator) -> None:
    for eighths in range(1, 9):
        region.evaluate("(box, part) => box.scrollTo(0, box.scrollHeight * part)", eighths / 8)
        region.page.wait_for_timeout(50)


def sample_file(name: str, mime_type: str, content_base64: str) -> FilePayload:
    return {"name": name, "mimeType": mime_type, "buffer": base64.b64decode(content_base64)}


def upload(control: Locator, file: FilePayload) -> None:
    """The control is a file input, or something that opens one."""
    if control.evaluate("element => element.matches('input[type=file]')"):
        control.set_input_files(file)
        return
    with control.page.expect_file_chooser() as chooser:
        control.click()
    chooser.value.set_files(file)


def mentions(text: str, part: str) -> bool:
    """Word by word, as tools differ in how they join an error's name, message and arguments."""
    return all(word in text for word in re.findall(r"\w+", part))


def watch_errors(page: Page, part: str) -> list[str]:
    """Uncaught exceptions and unhandled rejections, in frames, workers and popups too."""
    found: list[str] = []

    def note(error: Any) -> None:
        text = f"{error.name}: {error.message}"
        # Of a thrown object that is no Error, Playwright tells only the class.
        if mentions(f"Uncaught (in promise) {text}", part) or re.fullmatch(r": [A-Z]\w*", text):
            found.append(text)

    page.context.on("weberror", lambda event: note(event.error))
    return found


def watch_console(page: Page, part: str) -> list[str]:
    found: list[str] = []

    def note(line: Any) -> None:
        is_problem = line.type in ("error", "assert") or (line.type == "warning" and part)
        if is_problem and mentions(line.text, part) and not line.text.startswith("Failed to load resource"):
            found.append(line.text)

    page.context.on("console", note)
    return found


def watch_failures(page: Page, is_wanted: Callable[[Request], bool], status: int = 0) -> list[str]:
    """Requests that get no answer, a server error, or `status`; with no `status`, any error."""
    found: list[str] = []

    def note(request: Request, problem: object) -> None:
        hop: Request | None = request
        while hop and not is_wanted(hop):
            hop = hop.redirected_from
        if hop and request not in INJECTED:
            found.append(f"{request.method} {request.url}: {problem}")

    def on_response(response: Response) -> None:
        if response.status >= 400 and (response.status >= 500 or status in (0, response.status)):
            note(response.request, response.status)

    def on_failure(request: Request) -> None:
        if not re.search("ABORTED|BLOCKED_BY_CLIENT", request.failure or ""):
            note(request, request.failure)

    page.context.on("response", on_response)
    page.context.on("requestfailed", on_failure)
    return found


def request_to(method: str, route: str) -> Callable[[Request], bool]:
    return lambda request: method in ("", request.method) and is_on_route(request.url, route)


def request_with(part: str) -> Callable[[Request], bool]:
    return lambda request: part in request.url and not request.url.endswith("/favicon.ico")


def watch_answers(page: Page, method: str, url: str, status: str) -> list[str]:
    """`url` and `status` are patterns. With no `status`, any success will do."""
    found: list[str] = []

    def note(response: Response) -> None:
        hop: Request | None = response.request
        while hop and not (method in ("", hop.method) and re.search(url, unquote(hop.url))):
            hop = hop.redirected_from
        if hop and re.fullmatch(status or "2..|304", str(response.status)):
            found.append(response.url)

    page.context.on("response", note)
    return found


def is_answered(page: Page, answers: list[str]) -> bool:
    for _ in range(SLOW_MS // 100):
        if not answers:
            page.wait_for_timeout(100)
    return bool(answers)


def expect_url(page: Page, pattern: str) -> None:
    page.wait_for_url(lambda url: bool(re.search(pattern, unquote(url))), timeout=SLOW_MS)


def page_load(request: Request) -> bool:
    return request.is_navigation_request()


def watch_graphql_errors(page: Page, route: str, part: str) -> list[str]:
    found: list[str] = []

    def note(request: Request) -> None:
        response = request.response() if is_on_route(request.url, route) else None
        if response and "json" in response.headers.get("content-type", ""):
            body = response.json()
            for result in body if isinstance(body, list) else [body]:
                found.extend(str(error) for error in result.get("errors") or [] if mentions(str(error), part))

    page.context.on("requestfinished", note)
    return found


def watch_feedback(control: Locator, page_changes: str) -> list[str]:
    """What a user sees of the control's work from now on, leaving out hover, focus and ticking clocks."""
    found: list[str] = []
    control.hover()
    control.focus()
    control.page.expose_function("reportEffect", lambda effect: found.append(effect))
    control.evaluate(page_changes)
    control.page.on("dialog", lambda _: found.append("dialog"))
    return found


def watch_effects(control: Locator, page_changes: str) -> list[str]:
    """All that the control does from now on, seen or not."""
    page, found = control.page, watch_feedback(control, page_changes)
    page.context.on("request", lambda _: found.append("request"))
    page.on("popup", lambda _: found.append("popup"))
    page.on("download", lambda _: found.append("download"))
    page.on("filechooser", lambda _: found.append("file chooser"))
    return found


def has_effect(page: Page, effects: list[str]) -> bool:
    for _ in range(LATE_MS // 100):
        if not effects:
            page.wait_for_timeout(100)
    return bool(effects)


def is_responsive(page: Page) -> bool:
    """Raises where the page's script does not yield, or its renderer is gone."""
    return bool(page.wait_for_function("() => true", timeout=LATE_MS))


def stays(elements: Locator, probe: str, argument: str) -> bool:
    for _ in range(SLOW_MS // 250):
        if not elements.evaluate_all(probe, argument):
            return False
        elements.page.wait_for_timeout(250)
    return True


def expect_content(region: Locator) -> None:
    content = region.get_by_text(re.compile(r"\S")).or_(
        region.locator("img, svg, canvas, video, iframe, input")
    )
    expect(content.locator("visible=true").first, "The screen is blank").to_be_visible()
