import pytest

from appwalker.records.audit import Audit, OddText
from tests.diagnostics.evidence import click, judged, load, only, verdicts


def odd(text, **fields):
    return OddText(**{"text": text, "own": text, "tag": "p", "selector": "#it", "shape": "s", **fields})


def showing(*odds, **fields):
    return load(audit=Audit(odd_texts=list(odds), **fields))


@pytest.mark.parametrize(
    ("line", "leak"),
    [
        ("undefined", "undefined"),
        ("Hello, undefined undefined!", "undefined"),
        ("You have undefined new messages", "undefined"),
        ("Your balance is undefined", "undefined"),
        ("Weight: undefinedkg", "undefined"),
        ("Order #undefined", "undefined"),
        ('Saved "undefined"', "undefined"),
        ("Thanks for your order. It will be delivered by undefined within three working days.", "undefined"),
        ("Showing 1 to NaN of 20", "NaN"),
        ("Showing NaN results", "NaN"),
        ("Stock value: $NaN", "NaN"),
        ("Average order value is NaN", "NaN"),
        ("API calls this month: NaN", "NaN"),
        ("You used NaN% of your API quota", "NaN"),
        ("NaN-NaN-NaN", "NaN"),
        ("Updated NaN days ago", "NaN"),
        ("NaNkm", "NaN"),
        ("Open bugs: NaN", "NaN"),
        ("Fixed price: $undefined", "undefined"),
        ("Never miss a deal, undefined!", "undefined"),
        ("Senior developer at undefined since 2019", "undefined"),
        ("This property is managed by [object Object]", "[object Object]"),
        ("Hi {{first_name}}, thanks for your support!", "{{first_name}}"),
        ("Hi %USERNAME%", "%USERNAME%"),
        ("SAVE_BUTTON_LABEL", "SAVE_BUTTON_LABEL"),
        ("Tags: [object Object],[object Object]", "[object Object]"),
        ("Signed in as [object Promise]", "[object Promise]"),
        ("<shop.Order object at 0x7f3a>", "<shop.Order object at 0x"),
        ("Due Invalid Date", "Invalid Date"),
        ("Joined: Invalid date", "Invalid date"),
        ("Phone: null", "null"),
        ("Ada null", "null"),
        ("Deadline set to null", "null"),
        ("Welcome, None!", "None"),
        ("$Infinity", "Infinity"),
        ("Infinity% done", "Infinity"),
        ("Average: Infinity", "Infinity"),
        ("Hello {{user.name}}", "{{user.name}}"),
        ("Use code {{ coupon }} at checkout", "{{ coupon }}"),
        ("Total: ${total}", "${total}"),
        ("You have {count} items", "{count}"),
        ("Welcome, %s!", "%s"),
        ("<%= title %>", "<%= title %>"),
        ("settings.profile.title", "settings.profile.title"),
        ("nav.home", "nav.home"),
        ("billing.invoice.overdue_notice", "billing.invoice.overdue_notice"),
        ("CART.EMPTY", "CART.EMPTY"),
        ("translation missing: en.cart.total", "translation missing: en.cart.total"),
        ("Total: $0.30000000000000004", "0.30000000000000004"),
        ("Fish &amp; chips", "&amp;"),
        ("CafÃ©", "Ã©"),
    ],
)
def test_a_leak_is_found(line, leak):
    assert only(showing(odd(line))).facts == {"text": leak}


@pytest.mark.parametrize(
    "line",
    [
        "The order of plants in the feed is undefined, so sort them yourself.",
        "In JavaScript, parsing an empty price gives NaN rather than zero.",
        "Dividing zero by zero gives NaN.",
        "Undefined behaviour",
        "Comparing null and undefined is a classic trap.",
        "A missing score is shown as NaN in exported files.",
        "Some teams work with undefined roles and shifting goals for months on end.",
        "I kept seeing [object Object] in my logs",
        "This leads to undefined behavior",
        "A missing field comes back as undefined",
        "The roles were left undefined.",
        "NaN stands for not a number",
        "Fixed: the total showed NaN for an empty basket",
        "Dates no longer read Invalid Date",
        'If a cell says "NaN", the sensor was switched off that day',
        "Invalid date",
        "Invalid Date format, use YYYY-MM-DD",
        "This offer is null and void",
        "The null hypothesis",
        "If set to null, the reminder is removed.",
        "The owner is always null here",
        "Rows with owner == null",
        "None",
        "Allergens: None",
        "Infinity pool",
        "Plan: Infinity",
        "Garlic nan",
        "NaNoWriMo starts in November",
        "Use {{first_name}} to greet the customer",
        "Available placeholders: {name}, {date}",
        "GET /users/{id}",
        "Save 20%s",
        "www.example.com",
        "shop.example.co.uk",
        "report.final.pdf",
        "ada.lovelace",
        "ada.king.lovelace@example.com",
        "Node.js",
        "Event: order.payment.failed",
        "Latitude 51.500000000000007",
    ],
)
def test_the_same_words_in_prose_and_names_are_none(line):
    assert judged(showing(odd(line))) == []


def test_names_in_a_list_of_records_are_no_translation_keys():
    assert judged(showing(odd("user.message.sent", tag="td", label="Event", repeated=True))) == []


def test_a_reference_page_may_list_values_and_still_leak_one():
    listed = odd("undefined", tag="td", label="Default")
    page = showing(listed, odd("NaN", tag="h3"), odd("Calls: NaN", shape="t"), headings=["API reference"])
    assert "Calls: NaN" in only(page).message


def test_what_the_walker_typed_is_no_leak():
    assert judged(click(typed="null", audit=Audit(odd_texts=[odd("Name: null")]))) == []


def test_a_leak_in_a_name_is_minor_and_says_where():
    sighting = only(showing(odd("Photo of undefined", attribute="alt", unseen=True, tag="img")))
    assert (sighting.severity, sighting.facts["attribute"]) == ("minor", "alt")


def test_a_tooltip_that_repeats_a_leak_is_the_same_leak():
    page = showing(odd("$NaN"), odd("Pay $NaN", attribute="title", unseen=True, shape="t"))
    assert verdicts(page) == ["leaked_value major"]


@pytest.mark.parametrize(("typed", "is_leak"), [("Due date {{unique}}", False), ("Amber {{unique}}", True)])
def test_a_tag_that_is_named_after_what_was_typed_is_no_leak(typed, is_leak):
    shown = click(typed=typed, audit=Audit(odd_texts=[odd("Optional {{due_date_zqobtzz}}")]))

    assert verdicts(shown) == ["leaked_value major"] * is_leak


def test_a_toast_that_has_gone_still_counts_and_one_that_stays_counts_once():
    assert verdicts(click(appeared=["Added undefined"], audit=Audit())) == ["leaked_value major"]
    stays = Audit(odd_texts=[odd("Added undefined")])
    assert only(click(appeared=["Added undefined"], audit=stays)).about == "action"


def test_rows_share_a_cause_and_columns_do_not():
    cells = [
        odd(f"{n} undefined", selector=f"tr:nth-of-type({n})", shape=column, repeated=True)
        for n in (1, 2)
        for column in "ab"
    ]
    assert len(judged(showing(*cells))) == 2


@pytest.mark.parametrize(
    ("title", "line", "is_leak"),
    [
        (
            "Why a new bed comes up undefined at first",
            "While it loads, the state of a bed is often undefined",
            False,
        ),
        ("Why a new bed comes up undefined at first", "Written by undefined", True),
        (
            "Why a new bed comes up empty at first",
            "While it loads, the state of a bed is often undefined",
            True,
        ),
    ],
)
def test_an_article_about_the_word_may_use_it_in_its_sentences(title, line, is_leak):
    seen = verdicts(click(audit=Audit(headings=[title], odd_texts=[odd(line)])))

    assert seen == ["leaked_value major"] * is_leak
