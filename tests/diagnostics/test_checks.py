"""Each check, on evidence of its bug and of what only looks like it."""

import json

import pytest

from appwalker.forms.rules import Rules
from appwalker.records.audit import (
    Audit,
    BrokenImage,
    Clip,
    Overflow,
    Overlap,
    Spinner,
    Spot,
    Trace,
    Violation,
)
from appwalker.records.evidence import AppFault, Reach, SecondTry
from appwalker.records.walk import HeldBack
from tests.diagnostics.evidence import (
    APP,
    PAGE,
    button,
    call,
    click,
    document,
    follow,
    frame,
    load,
    logged,
    only,
    registry,
    thrown,
    verdicts,
)

CDN = "https://cdn.example.net"
SOCKET = "ws://localhost:3000/live"
DOWN = {"status": None, "error": "net::ERR_NAME_NOT_RESOLVED"}
INLINE_REFUSED = (
    "Executing inline script violates the following Content Security Policy directive "
    "'script-src 'self' https://cdn.example.net'. The action has been blocked."
)
MIXED = (
    "Mixed Content: The page at 'https://localhost/' was loaded over HTTPS, "
    "but requested an insecure script 'http://cdn.example.net/a.js'."
)
HELD = HeldBack(kind="request", what="DELETE /api/items", url=PAGE, reason="It deletes.")
TRACEBACK = "Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'actor'"


def idle(control=None, listener="none", **fields):
    return click(control, effects=[], reach=Reach(listener=listener), **fields)


def tried_again(handler, name="Export", **second):
    reach = Reach(listener="delegated", handler=handler)
    return click(button(name), effects=[], reach=reach, second_try=SecondTry(**second))


def spinning(**fields):
    return Audit(spinners=[Spinner(selector="#wheel", **fields)])


def graphql(*errors, **answer):
    body = json.dumps({**answer, **({"errors": errors} if errors else {})})
    return call("/graphql", method="POST", operation="Orders", body=body)


def picture(url):
    return Audit(broken_images=[BrokenImage(selector="img", src=url)])


def write(url="/api/notes", **fields):
    return call(url, 201, method="POST", is_write=True, **fields)


def apology(text):
    return Audit(headings=[text], text=text, prose_words=5)


CASES = {
    "accessibility": {
        "broken rule": (
            load(audit=Audit(), violations=[Violation(rule="label", impact="critical", help="Name it")]),
            "minor",
        ),
        "not measured": (load(), None),
    },
    "uncaught_exception": {
        "own": (click(errors=[thrown()]), "blocker"),
        "in a worker": (click(errors=[thrown(source="worker")]), "blocker"),
        "third party": (click(errors=[thrown("Error: x", frame(f"{CDN}/a.js"))]), "info"),
        "resize loop": (click(errors=[thrown("ResizeObserver loop completed")]), "info"),
    },
    "unhandled_rejection": {
        "own": (click(errors=[thrown(kind="rejection")]), "major"),
        "aborted": (click(errors=[thrown("AbortError: stopped", kind="rejection")]), "info"),
        "by the leash": (click(errors=[thrown("Failed to fetch", kind="rejection")], held=[HELD]), None),
    },
    "console_error": {
        "own": (click(console=[logged("No such column")]), "minor"),
        "framework": (click(console=[logged("Warning: Each child needs a key")]), "info"),
        "warning": (click(console=[logged("Slow", "warning")]), None),
        "about a request": (click(console=[logged("Failed to load resource", channel="network")]), None),
        "dev server": (load(console=[logged("[vite] failed to connect to websocket")]), None),
    },
    "failed_request": {
        "api": (click(requests=[call(status=500)]), "major"),
        "another port": (click(requests=[call("http://127.0.0.1:8000/api/a", 500)]), "major"),
        "script": (load(requests=[call("/a.js", 404, "Script", error="net::ERR_ABORTED")]), "major"),
        "style": (load(requests=[call("/a.css", 404, "Stylesheet")]), "minor"),
        "unexplained": (click(requests=[call(status=422)]), "major"),
        "explained": (click(requests=[call(status=422)], complaints=["Name is taken"]), None),
        "claims success": (click(requests=[call(status=422)], appeared=["Saved"]), "major"),
        "before login": (load(requests=[call("/api/me", 401)]), None),
        "cancelled": (click(requests=[call(status=None, error="net::ERR_ABORTED", cancelled=True)]), None),
        "no content": (click(requests=[call(status=204, error="net::ERR_ABORTED")]), None),
        "prefetch": (load(requests=[call(status=404, prefetch=True)]), None),
        "favicon": (load(requests=[call("/favicon.ico", 404, "Other")]), None),
        "third party": (load(requests=[call(f"{CDN}/a", **DOWN)]), "info"),
        "retried": (click(requests=[call(status=503), call()]), "info"),
        "api console": (click(requests=[call(status=500)], appeared=["Response status: 500"]), "info"),
        "static server": (click(requests=[call("/form", 501, method="POST")]), "info"),
    },
    "broken_link": {
        "missing": (follow("/a", status=404, requests=[document("/a", 404)]), "major"),
        "loop": (follow("/a", requests=[document("/a", None, error="net::ERR_TOO_MANY_REDIRECTS")]), "major"),
        "by the router": (follow("/a", audit=apology("Page not found")), "major"),
        "demo": (follow("/404.html", audit=apology("404 Error Page")), None),
        "forbidden": (follow("/a", status=403, requests=[document("/a", 403)]), None),
        "download": (
            follow("/a", requests=[document("/a", 200, error="net::ERR_ABORTED", download=True)]),
            None,
        ),
        "static server": (follow("/a.html", requests=[document("/a.html", 405, method="POST")]), "info"),
    },
    "server_error": {
        "page": (
            follow("/a", status=500, requests=[document("/a", 500)], audit=apology("Server Error")),
            "blocker",
        ),
        "static server": (follow("/a", status=501, requests=[document("/a", 501, method="POST")]), "info"),
    },
    "dead_control": {
        "button": (idle(), "major"),
        "placeholder": (idle(button("Story", tag="a", role="link", placeholder=True)), "minor"),
        "nothing to clear": (idle(button("Clear"), "own"), "info"),
        "a handler, and no second try": (idle(listener="own"), "info"),
        "only a framework's root listens": (tried_again("none"), "major"),
        "only the page listens": (tried_again("page"), "major"),
        "alive after a move": (tried_again("page", responded=True), None),
        "idle beside a sibling that works": (tried_again("plain", moved="sibling"), "major"),
        "a framework's, beside such a sibling": (tried_again("reactive", moved="sibling"), "info"),
        "reset, beside such a sibling": (tried_again("plain", "Reset", moved="sibling"), "info"),
        "idle with its form filled": (tried_again("plain", "Search", moved="fields"), "major"),
        "a framework's that adds nothing": (tried_again("reactive", "Add", moved="fields"), "major"),
        "one that may save in silence": (tried_again("reactive", "Save", moved="fields"), "info"),
        "idle when no longer chosen": (tried_again("reactive", "All", moved="choice"), "major"),
        "a drag handle": (click(effects=[], reach=Reach(invites="drag")), None),
        "an icon with a tip": (click(effects=[], reach=Reach(invites="hover")), "info"),
        "selected": (idle(button(selected=True)), None),
        "disabled": (idle(button(disabled=True)), None),
        "this page": (idle(button(tag="a", role="link", href=PAGE)), None),
        "copies": (click(effects=["clipboard"]), None),
        "held": (idle(held=[HELD]), None),
    },
    "covered_control": {
        "ribbon": (click(reach=Reach(covered_by="div.ribbon")), "major"),
        "dialog": (click(reach=Reach(covered_by="div.veil", cover_is_overlay=True)), None),
    },
    "hang": {"loop": (click(hung=True, errors=[thrown("Execution was terminated")]), "blocker")},
    "crash": {
        "tab": (click(crashed=True, hung=True), "blocker"),
        "app": (click(crashed=True, fault=AppFault(summary="signal 11")), "blocker"),
    },
    "app_quits": {
        "unasked": (click(has_quit=True), "major"),
        "by its own button": (click(button("Exit"), has_quit=True), None),
        "after a question": (click(button("Yes", dialog="Quit the game?"), has_quit=True), None),
    },
    "focus_unreachable": {
        "button": (click(effects=[], reach=Reach(takes_no_focus=True)), "major"),
        "row": (click(button(guessed=True), effects=[], reach=Reach(takes_no_focus=True)), None),
    },
    "focus_trap": {
        "caught": (click(reach=Reach(focus_trap=["Save"])), "major"),
        "free": (click(reach=Reach()), None),
    },
    "focus_lost": {
        "lost": (click(audit=Audit(has_lost_focus=True)), "major"),
        "kept": (click(audit=Audit()), None),
    },
    "blank_screen": {
        "page": (load(audit=Audit(painted=0)), "blocker"),
        "after a click": (click(audit=Audit(painted=0)), "blocker"),
        "outlet": (follow("/a", audit=Audit(empty_outlet="main")), "blocker"),
        "filtered list": (click(audit=Audit(empty_outlet="main")), None),
        "starter page": (follow("/blank.html", "Blank page", audit=Audit(empty_outlet="main")), None),
        "by the leash": (click(audit=Audit(painted=0), held=[HELD]), None),
    },
    "endless_spinner": {
        "wheel": (load(audit=spinning()), "major"),
        "in a button": (click(audit=spinning(text="Saving…", in_button=True)), "major"),
        "exhibit": (load(audit=spinning(exhibited=True)), None),
        "job": (load(audit=spinning(caption="Export running")), None),
        "mock-up card": (load(audit=spinning(from_load=True, over_content=True)), None),
        "card with data": (
            load(audit=spinning(from_load=True, over_content=True), requests=[call()]),
            "major",
        ),
        "out of view": (load(audit=spinning(in_view=False)), "info"),
        "out of view, waiting": (
            load(audit=spinning(in_view=False), requests=[call(status=None, pending=True)]),
            "major",
        ),
        "by the leash": (click(audit=spinning(), requests=[write(held=True)], held=[HELD]), None),
    },
    "error_page": {
        "trace": (load(audit=Audit(traces=[Trace(text=TRACEBACK, in_code=True)])), "blocker"),
        "apology": (follow("/a", audit=apology("Something went wrong")), "blocker"),
        "sent there": (follow("/a", url=f"{APP}/error", audit=apology("Server error")), "blocker"),
        "demo": (follow("/500.html", audit=apology("500 Error Page")), None),
        "help": (follow("/a", audit=apology("Something went wrong?")), None),
        "caught": (
            click(
                audit=Audit(traces=[Trace(text="TypeError: a is not a function")]),
                appeared=["TypeError: a is not a function"],
            ),
            "major",
        ),
        "rejected input": (click(audit=Audit(traces=[Trace(text="ValidationError: no name")])), None),
        "article": (
            load(audit=Audit(traces=[Trace(text=TRACEBACK, in_code=True, lead="So")], prose_words=400)),
            None,
        ),
        "build error": (load(audit=Audit(dev_overlay="Failed to resolve import", painted=0)), "blocker"),
    },
    "graphql_error": {
        "errors": (load(requests=[graphql({"message": "Cannot query field x"})]), "major"),
        "partial": (load(requests=[graphql({"message": "Timed out"}, data={"a": 1})]), "major"),
        "cut off": (load(requests=[call(operation="", body='{"errors":[{"message":"Boom","pa')]), "major"),
        "batch": (load(requests=[call(operation="", body='[{"data":1},{"errors":["Boom"]}]')]), "major"),
        "own schema": (click(requests=[graphql(data={"save": {"errors": [{"message": "No"}]}})]), None),
        "none": (load(requests=[call(operation="", body='{"data":1,"errors":[]}')]), None),
        "explained": (click(requests=[graphql({"message": "Name is taken"})], complaints=["Taken"]), None),
        "before login": (load(requests=[graphql({"extensions": {"code": "UNAUTHENTICATED"}})]), None),
        "handshake": (load(requests=[graphql({"message": "PersistedQueryNotFound"})]), None),
    },
    "broken_image": {
        "own": (load(audit=picture(f"{APP}/a.png"), requests=[call("/a.png", 404, "Image")]), "minor"),
        "third party": (load(audit=picture(f"{CDN}/a.png")), "info"),
        "passed through": (load(audit=picture(f"{APP}/fetch?url={CDN}/a.png")), "info"),
        "held": (
            load(audit=picture(f"{APP}/a.png"), requests=[call("/a.png", None, "Image", held=True)]),
            None,
        ),
        "typed": (click(typed="fern.png", audit=picture(f"{APP}/fern.png")), None),
    },
    "overlapping_text": {
        "one on two": (
            load(
                audit=Audit(
                    overlaps=[Overlap(selector="#a", other=Spot(selector=other)) for other in ("#b", "#c")]
                )
            ),
            "minor",
        ),
    },
    "clipped_text": {
        "own": (load(audit=Audit(clips=[Clip(text="Opening hours")])), "minor"),
        "typed": (click(typed="Fern " * 20, audit=Audit(clips=[Clip(text="Fern " * 9)])), "info"),
        "typed elsewhere": (
            load(audit=Audit(clips=[Clip(text=Rules(min_length=300).bend("Ada and"))])),
            "info",
        ),
    },
    "sideways_overflow": {
        "wide": (load(audit=Audit(overflow=Overflow(page_width=1500, window_width=1280))), "minor"),
        "gutter": (load(audit=Audit(overflow=Overflow(page_width=1295, window_width=1280))), None),
    },
    "socket_error": {
        "handshake": (load(requests=[call(SOCKET, None, "WebSocket", error="response code: 500")]), "major"),
        "console only": (
            load(console=[logged(f"WebSocket connection to '{SOCKET}' failed: ", channel="network")]),
            "major",
        ),
        "stream": (load(requests=[call("/events", 404, "EventSource")]), "major"),
        "stream ends": (load(requests=[call("/events", 200, "EventSource", error="net::ERR_FAILED")]), None),
        "open": (load(requests=[call(SOCKET, 101, "WebSocket")]), None),
        "called off": (
            load(
                requests=[
                    call(SOCKET, None, "WebSocket", error="closed before the connection is established")
                ]
            ),
            None,
        ),
        "own, at the root": (
            load(requests=[call("ws://localhost:8080/", kind="WebSocket", **DOWN)]),
            "major",
        ),
        "hot reload": (
            load(requests=[call("ws://localhost:3000/?token=aB3dE6gH9jK2", kind="WebSocket", **DOWN)]),
            None,
        ),
        "third party": (load(requests=[call("wss://chat.example.net/a", kind="WebSocket", **DOWN)]), "info"),
    },
    "policy_violation": {
        "inline": (load(console=[logged(INLINE_REFUSED, channel="security")]), "minor"),
        "report only": (
            load(console=[logged(f"[Report Only] {INLINE_REFUSED}", channel="security")]),
            "info",
        ),
        "mixed": (
            load(
                console=[logged(MIXED, channel="security")],
                requests=[
                    call("http://cdn.example.net/a.js", None, "Script", blocked_reason="mixed-content")
                ],
            ),
            "minor",
        ),
        "request only": (load(requests=[call(f"{CDN}/a.js", None, "Script", blocked_reason="csp")]), "minor"),
    },
    "missing_assertion": {
        "silent": (click(effects=["request"], requests=[write()]), "info"),
        "says so": (click(effects=["request"], requests=[write()], appeared=["Saved"]), None),
        "telemetry": (click(effects=["request"], requests=[write("/api/track")]), None),
    },
}


@pytest.mark.parametrize(("check", "case"), [(check, case) for check in CASES for case in CASES[check]])
def test_a_check_gives_its_severity_or_nothing(check, case):
    evidence, severity = CASES[check][case]
    assert verdicts(evidence) == ([f"{check} {severity}"] if severity else [])


def test_every_check_has_cases():
    assert set(registry().checks) == {*CASES, "leaked_value"}


@pytest.mark.parametrize(
    ("check", "case", "facts"),
    [
        ("uncaught_exception", "own", {"error": "boom"}),
        ("failed_request", "api", {"method": "GET", "path": "/api/items", "status": "500"}),
        ("graphql_error", "errors", {"method": "POST", "path": "/graphql", "error": "Cannot query field x"}),
        ("socket_error", "handshake", {"method": "GET", "path": "/live"}),
        ("policy_violation", "inline", {"directive": "script-src"}),
        ("policy_violation", "mixed", {"directive": "mixed-content"}),
        ("error_page", "trace", {"text": "KeyError: 'actor'"}),
        ("endless_spinner", "in a button", {"text": "Saving"}),
        ("broken_image", "own", {"src": "/a.png"}),
        ("overlapping_text", "one on two", {"other": "#b"}),
    ],
)
def test_a_sighting_holds_what_an_exported_test_looks_for(check, case, facts):
    assert only(CASES[check][case][0]).facts == facts


@pytest.mark.parametrize(("listener", "why"), [("none", "Nothing listens"), ("own", "handler ran")])
def test_a_dead_control_says_why(listener, why):
    assert why in only(idle(listener=listener)).message


def test_a_policy_violation_names_what_was_refused_and_not_what_is_allowed():
    assert only(CASES["policy_violation"]["inline"][0]).message.endswith("forbids inline script")


def test_a_spinner_reads_the_same_however_long_it_was_given():
    early, late = (only(load(audit=spinning(), waited_s=seconds)) for seconds in (0.2, 8))
    assert (early.cause, early.message) == (late.cause, late.message)


def test_an_error_is_data_in_a_tracker_and_a_failure_elsewhere():
    def showing(url, heading, **fields):
        trace = Trace(text="TypeError: Cannot read properties of undefined (reading 'x')", **fields)
        return verdicts(load(url, audit=Audit(headings=[heading], traces=[trace], text=trace.text)))

    assert showing("/orders", "Orders") == ["error_page blocker"]
    assert showing("/orders", "Orders", in_link=True) == []
    assert showing("/findings/3", "Shop", lead="Shop Seen twice on /cart") == []
    assert showing("/walks/3/tickets", "Shop", in_code=True, lead="The payload") == []


def test_a_veil_over_a_tabs_content_waits_for_nothing_unless_it_asked_for_something():
    tab, veil = button("Overlay", role="tab"), spinning(over_content=True)

    assert verdicts(click(tab, audit=veil)) == []
    assert verdicts(click(tab, audit=veil, requests=[call()])) == ["endless_spinner major"]
    assert verdicts(click(audit=veil)) == ["endless_spinner major"]
