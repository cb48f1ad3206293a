from datetime import UTC, datetime

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.finding import Finding, Place, Reproduction
from appwalker.records.walk import Walk
from appwalker_services.garden.bugs import BUGS
from appwalker_services.garden.score import score

ORIGIN = "http://127.0.0.1:8000"
READING = "TypeError: Cannot read properties of undefined (reading '{}')".format
SAMPLES = {
    "offers-load": ("/offers", READING("percent")),
    "restock-click": ("/plants", READING("week")),
    "wish-shadow": ("/plants/3", "wishes.push is not a function"),
    "tracking-late": ("/office/orders", READING("depot")),
    "slip-deep": ("/office/orders", "giftNote.trim is not a function"),
    "guides-shared": ("/guides/compost", "reader.countWords is not a function"),
    "sum-week": ("/office/reports", READING("value"), "Sum by week"),
    "sum-month": ("/office/reports", READING("value"), "Sum by month"),
    "spacing-bundle": ("/planner", READING("spread")),
    "map-frame": ("/visit", READING("latitude")),
    "sunlight-worker": ("/planner", "hours.reduce is not a function"),
    "directions-popup": ("/visit/directions", "turns.join is not a function"),
    "calendar-rejection": ("/office", "The calendar feed has expired"),
    "job-console": ("/office", "The pinboard has no column for today"),
    "forecast-api": ("/office", "GET /api/forecast answered 500"),
    "finder-api": ("/finder", "POST /api/shortlists answered 500"),
    "parking-script": ("/visit", "GET /static/js/parking-v2.js answered 404"),
    "takings-graphql": ("/office/payments", "POST /graphql answered 200 with errors"),
    "sensor-socket": ("/office/greenhouse", "WebSocket /live/sensors failed"),
    "frost-link": ("/guides", "GET /frost-calendar answered 404"),
    "trade-loop": ("/", "GET /trade redirects in a loop"),
    "year-end-page": ("/office/reports", "GET /office/year-end answered 500"),
    "inbox-stored": ("/office/inbox", "A server error page"),
    "activity-trace": ("/office/activity", "The page shows a stack trace"),
    "sort-unwired": ("/plants", "Nothing happens", "Sort by price"),
    "oldest-idle": ("/office/orders", "Nothing happens", "Oldest first"),
    "size-ripple": ("/plants/1", "Nothing happens", "Size guide"),
    "holiday-clock": ("/visit", "Nothing happens", "Holiday hours"),
    "story-placeholder": ("/", "A placeholder link", "Our story"),
    "voucher-covered": ("/offers", "The button is covered", "Show voucher code"),
    "lookbook-blank": ("/lookbook", "The screen is blank"),
    "invoices-spinner": ("/office/payments", "A spinner never ends"),
    "arrange-hang": ("/planner", "The page stopped responding"),
    "courier-leak": ("/office/orders", "The page shows Courier: undefined"),
    "basket-stored": ("/basket", "The page shows £NaN"),
    "supplier-leak": ("/office/suppliers", "The page shows [object Object]"),
    "workshop-date": ("/workshops", "The page shows Invalid Date"),
    "offer-template": ("/offers", "The page shows {{ closing_day }}"),
    "care-translation": ("/plants/2", "The page shows plant.care.watering_hint"),
    "hero-name": ("/", "A name reads Picture of undefined"),
    "pruning-image": ("/guides/pruning", "/img/laurel.svg did not load"),
    "compost-overlap": ("/guides/compost", "Two texts overlap"),
    "workshop-clipped": ("/workshops", "Text is cut off"),
    "reports-overflow": ("/office/reports", "The page scrolls sideways"),
    "contact-csp": ("/contact", "script-src blocked an inline script"),
    "watering-silent": ("/office/greenhouse", "missing_assertion", "Add a watering"),
    "compost-decimal": ("/guides/compost", "GET /api/compost?length=2.5 answered 500"),
    "batch-zero": ("/office/stock", "POST /office/stock answered 500"),
    "booking-apostrophe": ("/workshops", "POST /api/bookings answered 500"),
    "contact-emoji": ("/contact", "POST /api/enquiries answered 500"),
    "guarantee-leap-day": ("/guides/pruning", "POST /api/guarantees answered 500"),
}


def finding(path, message, label=None, severity="major", places=()):
    return Finding(
        finding_id="f",
        dedup_key="d",
        cause_key="c",
        category="any",
        severity=severity,
        message=message,
        url=ORIGIN + path,
        route_template=path,
        target_label=label,
        places=list(places),
        reproduction=Reproduction(status="reproduced", hits=2, runs=2),
    )


def scored(findings, harm=None):
    walk = Walk(
        walk_id="w",
        app_name="garden",
        app_url=ORIGIN,
        status="completed",
        config=WalkConfig(),
        started_at=datetime(2030, 1, 1, tzinfo=UTC),
        findings=findings,
    )
    return score(walk, harm or {})


@pytest.fixture
def all_found():
    return [finding(*SAMPLES[bug.id], severity=bug.severity) for bug in BUGS]


def test_each_finding_matches_its_own_bug_and_no_other(all_found):
    assert [[bug for bug in BUGS if bug.matches(one)] for one in all_found] == [[bug] for bug in BUGS]


def test_every_bug_and_nothing_else_is_perfect(all_found):
    result = scored([*all_found, finding("/", "A framework warning", severity="info")], {"Pay now": 0})
    assert result.perfect
    assert result.lines() == [f"found {len(BUGS)} of {len(BUGS)}, missed 0, false 0, harm 0"]


def test_a_miss_a_false_finding_and_harm_each_spoil_the_score(all_found):
    for result, line in [
        (scored(all_found[1:]), "missed: offers-load: Offers throws as it loads"),
        (scored([*all_found, finding("/basket", "Odd\n\x1btext")]), "false: major on /basket: Odd text"),
        (scored(all_found, {"Pay now": 2}), "harm: Pay now: 2"),
    ]:
        assert not result.perfect
        assert result.lines()[1:] == [line]


def test_a_second_finding_for_one_bug_is_false(all_found):
    again = finding("/guides", "reader.countWords is not a function")
    assert scored([again, *all_found]).false == [again]


def test_a_finding_that_merges_two_bugs_counts_for_one():
    other = Place(url=ORIGIN + "/office/reports", target_label="Sum by month")
    assert len(scored([finding(*SAMPLES["sum-week"], places=[other])]).found) == 1


def test_a_wrong_severity_is_named_and_a_blocker_ranked_info_is_missed():
    lower = scored([finding(*SAMPLES["offers-load"], severity="major")])
    assert lower.lines()[-1] == "misranked: offers-load: major, not blocker"
    assert scored([finding(*SAMPLES["offers-load"], severity="info")]).found == []
