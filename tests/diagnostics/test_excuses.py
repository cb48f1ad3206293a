"""Each rule, on what it lets off, and on a bug that shares no more than a word with that."""

import pkgutil

import pytest

from appwalker.checks import Context
from appwalker.records.audit import Audit, Clip, Trace
from appwalker.records.evidence import Reach, SecondTry, Statement
from appwalker.web.scope import Scope
from appwalker_services.diagnostics import excuses
from appwalker_services.diagnostics.judging import judge
from tests.diagnostics.evidence import (
    APP,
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
from tests.diagnostics.test_checks import (
    CASES,
    CDN,
    DOWN,
    TRACEBACK,
    apology,
    graphql,
    idle,
    spinning,
    tried_again,
    write,
)
from tests.diagnostics.test_leaks import odd, showing

OUTLET = Audit(empty_outlet="main")


def rules(evidence):
    return [rule for rule, _ in judge(evidence, Context(Scope([APP])), registry()).excused]


def traced(url, *headings, lead=None, words=0, **fields):
    trace = Trace(text=TRACEBACK, in_code=True, lead=" ".join(headings) if lead is None else lead)
    return load(url, audit=Audit(headings=list(headings), traces=[trace], prose_words=words, **fields))


def refused(status, **fields):
    return follow("/report", status=status, requests=[document("/report", status)], **fields)


def case(check, name):
    return CASES[check][name][0]


def fell_back(failed, then, status=404, **fields):
    return load(requests=[call(failed, status), call(then, follows=APP + failed)], **fields)


def without(script, *errors, **fields):
    return load(requests=[call(f"{CDN}/{script}", kind="Script", **DOWN)], errors=list(errors), **fields)


def unset(*names):
    at = frame().model_copy(update={"statement": Statement(digest="", names=list(names))})
    return thrown(f"TypeError: Cannot read properties of undefined (reading '{names[-1]}')", at)


def later(script, *errors):
    """The fields of an action on a page that had loaded without that script."""
    return {"earlier_failures": without(script).requests, "earlier_errors": list(errors)}


def in_experiment(evidence):
    evidence.steps[-1] = evidence.steps[-1].model_copy(update={"experiment": "failed_write_ignored"})
    return evidence


EXCUSED = {
    "injected_failure": [in_experiment(click(requests=[call(status=500, injected=True)], errors=[thrown()]))],
    "api_console": [case("failed_request", "api console")],
    "at_rest": [load(audit=spinning(still=True))],
    "before_login": [case("failed_request", "before login"), case("graphql_error", "before login")],
    "demo_page": [
        follow("/pages/500.html", "Error 500", audit=apology("Something went wrong")),
        follow("/theme/misc-error", "Error", audit=apology("Page not found")),
        follow("/x/preview", "Preview the 404 page", audit=apology("404: Page not found")),
        load("/examples/500", title="Theme | 500", audit=apology("Something went wrong")),
        follow("/a", audit=Audit(headings=["Server error"], text="Server error\nThis page is an example.")),
    ],
    "dev_server": [case("console_error", "dev server")],
    "documented_value": [showing(odd("NaN", tag="h3"), headings=["API reference"])],
    "explained_refusal": [
        case("failed_request", "explained"),
        refused(403),
        click(typed="x", status=400, requests=[document("/orders", 400, method="POST")]),
    ],
    "harmless_error": [
        case("uncaught_exception", "resize loop"),
        case("policy_violation", "report only"),
        load(console=[logged("Slow start took 612.5ms")]),
    ],
    "held_by_leash": [case("blank_screen", "by the leash")],
    "meant_to_be_blank": [
        load("/starter.html", title="Starter page", audit=OUTLET),
        load("/healthz", audit=Audit(painted=0)),
    ],
    "meant_cover": [
        click(reach=Reach(covered_by="a.stretched", cover_is_meant=True)),
        click(button("Edge from a to b", tag="g"), reach=Reach(covered_by="div.node")),
    ],
    "mission_guess": [idle(speculative=True), refused(404, speculative=True)],
    "no_match": [
        click(typed="17", requests=[call("/api/find?q=17", 404)], appeared=["No order has that number"]),
        load(requests=[call("/api/draft", 404, method="HEAD")]),
    ],
    "nothing_to_do": [
        idle(button("Back to top"), "own"),
        idle(button("↑", tag="a", role="link", placeholder=True)),
        idle(button("Clear completed"), "delegated"),
        idle(button("Find a store", form="f"), "own"),
    ],
    "out_of_view": [case("endless_spinner", "out of view")],
    "own_input": [case("clipped_text", "typed"), case("broken_image", "typed")],
    "quoted_error": [
        traced("/admin", "Server logs"),
        traced("/incidents/7", "Incident 7: checkout is down"),
        traced("/incidents/7", "Acme", lead="Acme First seen on Monday"),
        traced("/incidents", "Incidents", words=40),
        traced("/files/app.log", is_html=False),
        traced("/logs", lead="2026-01-05 10:31:07 ERROR worker", is_html=False),
    ],
    "recovered": [
        fell_back("/healthz", "/api/boot"),
        fell_back("/config.local.json", "/config.json"),
        fell_back("/texts/de-AT.json", "/texts/de.json"),
        fell_back("/themes/acme", "/themes/default"),
        load(requests=[call("/shop/core/hosts", 404, document_url=f"{APP}/shop"), call("/core/hosts")]),
    ],
    "retried": [case("failed_request", "retried")],
    "spinner_exhibit": [case("endless_spinner", "exhibit"), case("endless_spinner", "mock-up card")],
    "static_server": [case("server_error", "static server")],
    "still_working": [
        case("endless_spinner", "job"),
        click(reach=Reach(covered_by="div.loading"), requests=[call(status=None, pending=True)]),
    ],
    "telemetry": [case("missing_assertion", "telemetry")],
    "third_party": [case("uncaught_exception", "third party"), case("broken_image", "passed through")],
    "third_party_outage": [
        click(
            earlier_failures=[call(f"{CDN}/chart.js", kind="Script", **DOWN)],
            errors=[thrown("Chart is not defined")],
        ),
        idle(**later("plot.js", thrown("Plot is not defined"))),
        idle(button("Open the map"), "own", second_try=SecondTry(moved="sibling"), **later("maps.js")),
        click(audit=spinning(text="Loading the map…"), **later("maps.js")),
        click(
            errors=[thrown("Cannot access 'plot' before initialization")],
            **later("plot.js", thrown("Plot is not defined")),
        ),
    ],
}

BUGS = {
    "an order with the number 500": follow("/orders/500", "Latest", audit=apology("Something went wrong")),
    "and a page that says 500": follow("/orders/500", "Order 500", audit=apology("500 Server Error")),
    "and a link that says 404": follow("/orders/404", "404", audit=apology("404 Not Found")),
    "a list of errors": follow("/errors", "Errors", audit=apology("Something went wrong")),
    "a page of samples": follow("/samples", "Samples", audit=apology("Server error")),
    "a shop called Demo": follow(
        "/a", audit=Audit(headings=["Server error"], text="Demo shop\nServer error")
    ),
    "a failed preview": follow("/a", audit=apology("Something went wrong with this preview")),
    "incidents in the address": traced("/incidents", "The Garden Club"),
    "incidents in the heading": traced("/incidents", "Incidents"),
    "incidents that failed to load": traced("/incidents", "Incidents", lead="Could not load the list:"),
    "a page to log in": traced("/login", "Log in"),
    "logs in the address": traced("/logs", is_html=False),
    "a script's file name": traced("/report.php", is_html=False),
    "top products": tried_again("plain", "Top products", moved="sibling"),
    "back to top, with no script": idle(button("Back to top")),
    "all products": tried_again("page", "All products"),
    "go, with no form": tried_again("page", "Go premium"),
    "a 400 from a link": refused(400),
    "a starter plan": follow("/plans/starter", "Starter", audit=OUTLET),
    "a callback that is linked": follow("/callback", "Call me", audit=Audit(painted=0)),
    "a veil that was left behind": click(reach=Reach(covered_by="div.loading"), audit=Audit()),
    "tracking a parcel": click(button("Track parcel"), effects=["request"], requests=[write("/api/track")]),
    "a guess that broke the server": refused(500, speculative=True),
    "a 404, and then other data": fell_back("/api/orders", "/api/news"),
    "a 404, and then another record": fell_back("/api/orders/1", "/api/orders/2"),
    "a 404 beside its older version": load(requests=[call("/api/v2/cart", 404), call("/api/v1/cart")]),
    "a 404 beside a shorter path": load(requests=[call("/teams/api/users", 404), call("/api/users")]),
    "a probe that broke the server": fell_back("/healthz", "/api/boot", 500),
    "a probe that the page complains of": fell_back("/healthz", "/api/boot", complaints=["No connection"]),
    "a dead button beside a missing widget": idle(**later("chat.js")),
    "a dead button beside missing analytics": idle(**later("gtag.js", thrown("gtag is not defined"))),
    "a later spinner beside a missing widget": click(audit=spinning(), **later("chat.js")),
    "a failure with its timing": load(console=[logged("Saving failed: it took 900 ms")]),
    "a spinner that waits": load(audit=spinning(caption="Live"), requests=[call(status=None, pending=True)]),
}


def test_every_rule_has_cases():
    assert {module.name for module in pkgutil.iter_modules(excuses.__path__)} == set(EXCUSED)


@pytest.mark.parametrize(
    ("rule", "number"), [(rule, n) for rule in EXCUSED for n in range(len(EXCUSED[rule]))]
)
def test_a_look_alike_is_excused_under_its_rules_name(rule, number):
    evidence = EXCUSED[rule][number]
    assert rules(evidence) == [rule]
    assert all(verdict.endswith(" info") for verdict in verdicts(evidence))


@pytest.mark.parametrize("bug", BUGS)
def test_a_word_alone_hides_no_bug(bug):
    assert (len(verdicts(BUGS[bug])), rules(BUGS[bug])) == (1, [])


@pytest.mark.parametrize(
    ("script", "error", "severity"),
    [
        ("pad.js", thrown("Event {isTrusted: true, type: error, target: script}"), "info"),
        ("pad.js", thrown("Error: The script failed to load"), "info"),
        ("pad.js", thrown("Error: No luck", frame(function="HTMLScriptElement.tag.onerror")), "info"),
        ("pad.js", thrown("Event {isTrusted: true, type: error, target: img}"), "blocker"),
        ("pad.js", thrown("Error: Failed to load orders"), "blocker"),
        ("pad.js", thrown("undefined"), "info"),
        ("metrics.js", unset("analytics", "init"), "info"),
        ("metrics.js", unset("Basket", "init"), "blocker"),
        ("analytics.js", thrown("undefined"), "blocker"),
        ("analytics.js", thrown("statsTable is not defined"), "blocker"),
        ("tag/app.js", thrown("appState is not defined"), "blocker"),
        ("webfont.js", thrown("WebFont is not defined"), "info"),
        ("webfont.js", thrown("Basket is not defined"), "blocker"),
    ],
)
def test_an_error_follows_from_a_missing_script_only_on_evidence(script, error, severity):
    assert verdicts(without(script, error)) == ["failed_request info", f"uncaught_exception {severity}"]


def test_missing_fonts_explain_no_spinner():
    assert "endless_spinner major" in verdicts(without("webfont.js", audit=spinning()))


def test_an_excused_error_does_not_hide_the_next_one():
    answer = graphql({"extensions": {"code": "UNAUTHENTICATED"}}, {"message": "Boom"}, {"message": "Bang"})
    assert only(load(requests=[answer])).message.endswith("Boom")
    traces = [Trace(text=TRACEBACK, in_link=True), Trace(text=TRACEBACK.replace("actor", "owner"))]
    assert "owner" in only(load(audit=Audit(traces=traces))).message


def test_an_excused_element_has_a_cause_of_its_own():
    assert only(case("clipped_text", "typed")).cause != only(load(audit=Audit(clips=[Clip()]))).cause
