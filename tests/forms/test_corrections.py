import re
from datetime import date

import pytest

from appwalker.forms import Filler
from appwalker.records.config import WalkConfig
from appwalker.text.masking import UNIQUE
from tests.support.surfaces import FORM, a_field, a_page, a_select

FILLER = Filler(WalkConfig(), date(2026, 3, 10))


def changed(control, **field):
    return control.model_copy(update={"field": control.field.model_copy(update=field)})


def values_of(steps):
    return {s.target_label: (s.value or s.action_type).replace(UNIQUE, "zqabcde") for s in steps}


def after(field, *complaints):
    steps = FILLER.valid(a_page(field), FORM)
    for attempt, complaint in enumerate(complaints, 1):
        steps = FILLER.correct(a_page(changed(field, complaint=complaint)), FORM, steps, attempt)
        assert steps, complaint
    return values_of(steps)[field.name]


@pytest.mark.parametrize(
    ("label", "kind", "complaint", "expected"),
    [
        ("Title", "text", "Must be at least 30 characters", "(?=.*zqabcde).{30}"),
        ("Title", "text", "Title is too short (minimum is 25 characters)", ".{25}"),
        ("Title", "text", "Ensure this value has at most 8 characters (it has 13).", "zqabcde"),
        ("Title", "text", "Must be no more than 4 characters", ".{1,4}"),
        ("Title", "text", "Must be between 20 and 22 characters long", ".{20,22}"),
        ("Title", "text", "Lengthen this text to 18 characters or more (you are currently using 5)", ".{18}"),
        ("Title", "text", "Mindestens 20 Zeichen", ".{20}"),
        ("Title", "text", "20文字以上で入力してください", ".{20}"),
        ("Key", "text", "Key should be 2-5 uppercase letters", "[A-Z]{2,5}"),
        ("Plan", "text", "Expected 'gold' | 'silver'", "gold"),
        ("Title", "text", "Must start with an @", "@.+"),
        ("Start", "date", "Start must be a Monday", "2026-04-13"),
        ("Title", "text", "Too short", ".{25,}"),
        ("Title", "text", "Must contain a digit", r".*\d.*"),
        ("Title", "text", "Must not contain spaces", r"\S+"),
        ("Title", "text", "Only lowercase letters are allowed", "[a-z]+"),
        ("Title", "text", "Must be uppercase", "[A-Z ]+"),
        ("Title", "text", "Must start with 'PRJ-'", "PRJ-.+"),
        ("Note", "textarea", "Write at least 30 words", r"(\S+ ){29,}\S+"),
        ("Ledger", "text", "Ledger entry must be exactly 6 digits.", r"\d{6}"),
        ("Ledger", "text", "Enter a 4-digit number", r"\d{4}"),
        ("Ledger", "text", "Must be a number", r"\d+"),
        ("Ledger", "text", "Must be between 50 and 60", "5[0-9]|60"),
        ("Ledger", "text", "Must be a number between 50 and 60", "5[0-9]|60"),
        ("Ledger", "text", "Use the format AB-1234.", "AB-1234"),
        ("Ledger", "text", "Must look like ORD-####", r"ORD-\d{4}"),
        ("Ledger", "text", "Invalid code (e.g. X9/77)", "X9/77"),
        ("Ledger", "text", r"Must match ^[A-Z]{3}\d{2}$", r"[A-Z]{3}\d\d"),
        ("Ledger", "text", "Must be 3 letters followed by 4 digits", r"[A-Z]{3}\d{4}"),
        ("Ledger", "text", "Must be one of: red, green, blue", "red"),
        ("Ledger", "text", "Must be a valid email address", r".+@example\.com"),
        ("Ledger", "text", "Enter a valid URL.", r"https://example\.com.*"),
        ("Password", "password", "Use at least 24 characters", ".{24}"),
        ("Password", "password", "Must be 8-12 characters with a number", r"(?=.*\d).{8,12}"),
        ("Password", "password", "Must not contain special characters", "[A-Za-z0-9]+"),
        ("Full name", "text", "That name is already taken", ".+zqabcde"),
        ("Email", "email", "Must end with @corp.test", r".+@corp\.test"),
        ("Phone", "tel", "Invalid phone number", r"\+120255501\d\d"),
        ("Phone", "tel", "Use the format 415-867-5309", r"202-555-01\d\d"),
        ("Phone", "tel", "Must be 11 digits", r"077009001\d\d|120255501\d\d"),
        ("Price", "number", "Must be between 1 and 10", "10"),
        ("Price", "number", "Value must be greater than or equal to 1,000.", "1000"),
        ("Price", "number", "Must be greater than 100", "101"),
        ("Price", "number", "Must be less than 5", "4"),
        ("Price", "number", "Cannot exceed $7", "7"),
        ("Price", "text", "Must be a multiple of 50", "50"),
        ("Quantity", "number", "Only 1 left in stock", "1"),
        ("When", "date", "Must be in the past", "2026-02-25"),
        ("When", "date", "Cannot be in the future", "2026-02-25"),
        ("Last seen", "date", "Must be in the future", "2026-04-08"),
        ("Last seen", "date", "The date cannot be in the past", "2026-04-08"),
        ("When", "date", "Must be after 2030-01-01", r"2030-01-0[2-9]"),
        ("When", "date", "Must be within the next 7 days", r"2026-03-1[1-7]"),
        ("When", "date", "Must be at least 60 days from today", r"2026-05-(09|1\d)"),
        ("When", "date", "You must be at least 18 years old", r"19\d\d-.*"),
        ("Date", "text", "Use DD/MM/YYYY", "08/04/2026"),
        ("Date", "text", "Invalid date", "04/08/2026"),
        ("Proof", "file", "Only PDF files are allowed", r"sample\.pdf"),
    ],
)
def test_a_complaint_is_read(label, kind, complaint, expected):
    value = after(a_field(label, kind), complaint)
    assert re.fullmatch(expected, value), value


def test_each_correction_keeps_the_earlier_ones():
    value = after(a_field("Handle name"), "At least 20 characters", "No spaces", "Must include a number")
    assert len(value) >= 20 and " " not in value and re.search(r"\d", value)


def test_a_value_that_is_taken_is_replaced():
    field = a_field("Code", pattern=r"[A-Z]{2}-\d{4}")
    assert len({after(field, *["Already in use"] * times) for times in range(4)}) == 4


@pytest.mark.parametrize(
    ("alert", "label"),
    [
        ("Project name must be at least 30 characters", "Project name"),
        ("That e-mail is already registered", "Contact"),
        ("Must be between 70 and 80", "Seats"),
        ("The date must be in the past", "When"),
        ("Expected format: AB-1234", "Reference"),
        ("Please select at least one", "Tea"),
        ("You must tick Tea", "Tea"),
    ],
)
def test_an_alert_changes_only_the_field_that_it_is_about(alert, label):
    fields = [
        a_field("Name"),
        a_field("Project name"),
        a_field("Contact", "email"),
        a_field("Seats", "number"),
        a_field("When", "date"),
        a_field("Reference"),
        a_field("Tea", "checkbox"),
    ]
    tried = FILLER.valid(a_page(*fields), FORM)
    before, now = values_of(tried), values_of(FILLER.correct(a_page(*fields, alerts=[alert]), FORM, tried, 1))
    assert [name for name in now if now[name] != before.get(name)] == [label]
    assert before.keys() <= now.keys()


@pytest.mark.parametrize(
    "alert",
    [
        "Your password must contain at least 8 characters.",
        "Your password can't be entirely numeric.",
        "Your password can't be too similar to your other personal information.",
        "Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
        "Already have an account?",
        "Your username must be unique.",
        "Fields marked * are required",
        "Internal server error",
    ],
)
def test_standing_advice_is_no_complaint(alert):
    fields = [a_field("Username"), a_field("Password", "password"), a_field("News", "checkbox")]
    assert (
        FILLER.correct(a_page(*fields, alerts=[alert]), FORM, FILLER.valid(a_page(*fields), FORM), 1) is None
    )


def test_a_form_that_the_server_drew_again_gets_all_its_steps_and_keeps_fields_in_agreement():
    name, password, again = a_field("City"), a_field("Password", "password"), a_field("Again", "password")
    tried = FILLER.valid(a_page(name, password, again), FORM)
    page = a_page(
        changed(name, value=tried[0].value), changed(password, complaint="At least 30 characters"), again
    )
    values = values_of(FILLER.correct(page, "#old-key", tried, 1))
    assert values["City"] == tried[0].value
    assert values["Password"] == values["Again"] and len(values["Again"]) == 30


def test_fields_that_turn_out_to_be_required_are_filled():
    size, news = a_select("Size", "Small", "Large"), a_field("News", "checkbox")
    tried = FILLER.valid(a_page(size, news), FORM)
    page = a_page(
        changed(size, complaint="Sold out"),
        changed(news, complaint="Required"),
        a_field("City", complaint="Required"),
    )
    assert values_of(FILLER.correct(page, FORM, tried, 1)) == {
        "Size": "Large",
        "News": "check",
        "City": "Springfield",
    }


@pytest.mark.parametrize(
    "field",
    [
        a_field("SQL", "code", complaint="Invalid. For example: DROP-1, at least 50 characters"),
        a_field("Page", "textarea", value="Existing text", complaint="At most 3 characters"),
        a_field("Delete everything", "checkbox", complaint="Required"),
        a_field("Title"),
    ],
    ids=lambda field: field.name,
)
def test_there_is_nothing_to_try(field):
    assert FILLER.correct(a_page(field), FORM, FILLER.valid(a_page(field), FORM), 1) is None


@pytest.mark.parametrize(
    "alert", ["At least 20 characters", "Your password must have at least 20 characters"]
)
def test_a_message_about_another_form_is_no_complaint(alert):
    other = a_field("Secret", "password", help="At least 20 characters", control={"form": "#other"})
    page = a_page(a_field("Filter"), other, alerts=[alert])
    assert FILLER.correct(page, FORM, FILLER.valid(page, FORM), 1) is None


def test_a_pinned_value_is_never_corrected():
    filler, page = Filler(WalkConfig(values={"Code": "X"})), a_page(a_field("Code", complaint="Too short"))
    assert filler.correct(page, FORM, filler.valid(page, FORM), 1) is None


def test_a_form_that_is_gone_needs_no_correction():
    tried = FILLER.valid(a_page(a_field("Title")), FORM)
    assert FILLER.correct(a_page(alerts=["Invalid"]), FORM, tried, 1) is None
