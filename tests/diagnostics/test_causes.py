"""One cause is one finding, and two bugs are never merged."""

import pytest

from appwalker.records.audit import Audit, OddText, Spinner
from appwalker_services.diagnostics.causes import file_of
from tests.diagnostics.evidence import (
    button,
    call,
    click,
    frame,
    judged,
    load,
    logged,
    only,
    thrown,
    verdicts,
)

SPINNING = Audit(spinners=[Spinner(selector="#wheel")])
NO_DATA = "TypeError: Cannot read properties of undefined (reading 'map')"
LIBRARY = frame("/vendor/react.js", 1)


def throwing(*arguments):
    return click(errors=[thrown(*arguments)])


def failing(url, status=500, typed=None, **fields):
    return click(typed=typed, requests=[call(url, status, **fields)])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (throwing("No order 17"), throwing("No order 204")),
        (
            throwing("x", frame("/app.3f2a9c1b.js")),
            throwing("x", frame("http://127.0.0.1:9/app.77aa01fe.js")),
        ),
        (throwing("x"), load("/other", errors=[thrown("x")])),
        (failing("/api/orders/1"), failing("/api/orders/22?page=2", 503)),
        (failing("/api/find/fern", typed="fern"), failing("/api/find/moss", typed="moss")),
    ],
)
def test_sightings_of_one_bug_share_a_cause(one, other):
    assert only(one).identity == only(other).identity


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (throwing("x", frame(line=10)), throwing("x", frame(line=20))),
        (throwing("x", LIBRARY, frame(line=10)), throwing("x", LIBRARY, frame(line=20))),
        (failing("/api/orders"), failing("/api/stock")),
        (failing("/api/orders"), failing("/api/orders", method="POST")),
        (failing("/api.php?action=list"), failing("/api.php?action=save")),
        (failing("/graphql", operation="Orders"), failing("/graphql", operation="Stock")),
    ],
)
def test_two_bugs_have_two_causes(one, other):
    assert only(one).cause != only(other).cause


@pytest.mark.parametrize(
    ("message", "thrower", "findings"),
    [
        ("x", frame("/js/plot.min.js", 1), 2),
        ("x", frame(line=1, function="assertDefined"), 2),
        ("Error: Invariant failed", frame(line=1, function="e"), 2),
        ("x", frame(line=1, function="formatPrice"), 1),
    ],
)
def test_what_throws_on_behalf_of_its_callers_joins_no_bugs(message, thrower, findings):
    errors = [thrown(message, thrower, frame(line=line)) for line in (10, 20)]
    assert len(judged(click(errors=errors))) == findings


def test_a_form_that_throws_and_then_leaves_is_one_cause_by_click_and_by_enter():
    left = {
        "errors": [thrown("x", frame("/shop", function="HTMLFormElement.onsubmit"))],
        "new_document": True,
    }
    field = button("Word", selector="#word", tag="input", form="#find")
    clicked, other = (click(button(form=form, submits=True), "a", **left) for form in ("#find", "#join"))
    entered = click(field, steps=[*clicked.steps[:-1], field.step("press", "Enter")], **left)

    assert only(clicked).identity == only(entered).identity != only(other).identity


def test_the_numbers_of_a_production_builds_errors_tell_them_apart():
    errors = [thrown(f"Error: Minified React error #{number}", LIBRARY) for number in (31, 130)]
    assert len(judged(click(errors=errors))) == 2


@pytest.mark.parametrize(
    ("url", "file"),
    [
        ("/assets/index-B8KkiPKy.js", "/assets/index.js"),
        ("/js/order-overview.js?v=3", "/js/order-overview.js"),
    ],
)
def test_a_bundlers_hash_is_no_part_of_a_files_name(url, file):
    assert file_of(url) == file


def test_what_follows_from_a_failed_request_is_folded_into_it():
    sighting = only(
        load(
            requests=[call(status=500)],
            errors=[thrown(NO_DATA, kind="rejection")],
            console=[logged("Request failed with status 500")],
            audit=Audit(painted=0),
        )
    )
    assert (sighting.check, sighting.severity) == ("failed_request", "blocker")
    assert sum(line.startswith("It led to") for line in sighting.details) == 3


def test_a_missing_script_takes_the_error_that_it_causes():
    page = load(requests=[call("/jquery.js", 404, "Script")], errors=[thrown("$ is not defined")])
    assert verdicts(page) == ["failed_request blocker"]


def test_a_spinner_that_an_exception_left_is_folded_into_it():
    assert verdicts(click(errors=[thrown()], audit=SPINNING)) == ["uncaught_exception blocker"]


def test_a_spinner_that_an_earlier_failure_left_is_no_news():
    assert judged(click(earlier_failures=[call(status=500)], audit=SPINNING)) == []
    assert judged(click(audit=SPINNING), threw_before=True) == []


def test_unrelated_bugs_of_one_load_stay_apart():
    leak = OddText(text="Due Invalid Date", own="Due Invalid Date")
    page = load(requests=[call(status=500)], errors=[thrown()], audit=Audit(odd_texts=[leak]))
    assert verdicts(page) == ["failed_request major", "leaked_value major", "uncaught_exception blocker"]


def test_a_third_party_that_is_down_excuses_only_what_follows_from_it():
    down = call("https://cdn.example.net/chart.js", None, "Script", error="net::ERR_NAME_NOT_RESOLVED")
    follows = load(requests=[down], errors=[thrown("Chart is not defined")], audit=Audit(painted=0))
    assert {sighting.severity for sighting in judged(follows)} == {"info"}
    typo = load(requests=[down], errors=[thrown("saveDraft is not defined")])
    assert "uncaught_exception blocker" in verdicts(typo)


@pytest.mark.parametrize(("script", "severity"), [("vue.js", "info"), ("chat.js", "major")])
def test_a_raw_template_is_excused_only_by_its_missing_renderer(script, severity):
    down = call(f"https://cdn.example.net/{script}", None, "Script", error="net::ERR_NAME_NOT_RESOLVED")
    raw = Audit(odd_texts=[OddText(text="{{ total }}", own="{{ total }}")])
    assert f"leaked_value {severity}" in verdicts(load(requests=[down], audit=raw))


def test_a_call_that_the_policy_forbids_is_one_finding():
    url = "https://api.example.net/x"
    lines = [
        logged(
            f"Connecting to '{url}' violates the Content Security Policy: connect-src", channel="security"
        ),
        logged(
            f"Fetch API cannot load {url}. It violates the Content Security Policy.", channel="javascript"
        ),
    ]
    page = click(console=lines, errors=[thrown("Failed to fetch", kind="rejection")], audit=SPINNING)
    assert verdicts(page) == ["policy_violation major"]


@pytest.mark.parametrize(("error", "findings"), [("Vue is not defined", 1), ("TypeError: no offer", 2)])
def test_a_raw_template_follows_only_from_its_renderers_error(error, findings):
    raw = Audit(odd_texts=[OddText(text="{{ total }}", own="{{ total }}")])
    assert len(judged(load(errors=[thrown(error)], audit=raw))) == findings


def test_the_browsers_error_page_is_no_blank_screen():
    loop = call("/shop", None, "Document", is_page=True, error="net::ERR_TOO_MANY_REDIRECTS")
    assert verdicts(load(requests=[loop], audit=Audit(painted=0))) == ["broken_link major"]


@pytest.mark.parametrize(
    ("message", "painted", "findings"),
    [("RangeError: Invalid time value", 0, 2), ("RangeError: Invalid time value", 9, 1), (NO_DATA, 0, 1)],
)
def test_a_guard_in_a_bundle_that_blanks_the_page_is_a_bug_of_each_caller(message, painted, findings):
    errors = [thrown(message, frame(column=9000), frame(column=caller)) for caller in (52000, 61000)]
    seen = [only(click(errors=[error], audit=Audit(painted=painted))) for error in errors]
    assert (len({one.identity for one in seen}), len({one.cause for one in seen})) == (findings, 1)
