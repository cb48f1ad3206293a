import re
from datetime import date

import pytest

from appwalker.forms import Filler
from appwalker.records.config import WalkConfig
from appwalker.text.masking import UNIQUE
from tests.support.leashes import a_leash
from tests.support.surfaces import FORM, a_field, a_page, a_select

BIG_FORM = [
    a_field("Full name", required=True),
    a_field("Email", "email", required=True),
    a_field("Confirm email", "email", required=True),
    a_field("Phone", "tel"),
    a_field("Title", required=True),
    a_field("Quantity", "number", required=True),
    a_field("Price", "number", step="0.01", required=True),
    a_field("Start date", "date", required=True),
    a_field("End date", "date", required=True),
    a_field("Message", "textarea"),
    a_select("Size", "Small", "Large", "Delete all"),
    a_field("Gift wrap", "checkbox"),
    a_field("Remove photo", "checkbox"),
]


def sets_of(*fields, **config):
    filler, page = Filler(WalkConfig(**config), date(2026, 3, 10)), a_page(*fields)
    return [
        {
            step.target_label: step.action_type
            if step.value is None
            else step.value.replace(UNIQUE, "zqabcde")
            for step in filler.edge(page, FORM, index)
        }
        for index in range(filler.edge_count(page, FORM))
    ]


@pytest.fixture(scope="module")
def big_sets():
    return sets_of(*BIG_FORM)


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (a_field("Your name"), [".*'.*", ".*-.*", ".*[ëñ].*", ".*李.*", ".*🌻.*", " .* ", ".{300}", ""]),
        (a_field("Note", "textarea", required=True), [".*🎉.*", ".*&.*%.*", ".*\n.*", ".{2500}", " +"]),
        (a_field("Title", max_length=30), [".{30}", ".*'.*"]),
        (a_field("Email", "email"), [r".*\+.*@example\.com", ".*[A-Z].*"]),
        (a_field("Length", "number", step="any"), [r"\d+\.5", "0", r"-\d+", "99999"]),
        (a_field("Price", "number", step="0.01", min="0", max="50"), [r"\d+\.\d\d", "0", "50"]),
        (a_field("Amount"), [r"\d+\.5", "0", r"-\d+", r"1,250\.50"]),
        (a_field("Quantity", "number", value="1"), ["0", "-1"]),
        (a_field("Planted", "date"), ["2028-02-29", "2024-02-29", "2026-12-31", "2026-03-10"]),
        (a_field("Birthday", "date"), [r"19\d\d-02-29"]),
        (a_field("When", "time"), ["00:00", "12:00", "23:59"]),
        (a_field("Find", "search"), ["xylqzv.*", ".*%.*", r".*\(.*", ""]),
        (a_field("Ledger", pattern=r"[A-Z]{2}\d{6}", required=True), [r"[A-Z]{2}\d{6}"]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_field_gets_what_people_type(field, expected):
    values = [one[field.name] for one in sets_of(field)]
    assert 4 <= len(values) <= 14
    assert len(set(values)) == len(values)
    assert [regex for regex in expected if not any(re.fullmatch(regex, v, re.DOTALL) for v in values)] == []


@pytest.mark.parametrize(
    ("field", "allowed"),
    [
        (a_field("Seats", "number", min="1", max="9", required=True), "[1-9]"),
        (a_field("Name", pattern="[A-Za-z ]+", max_length=20, required=True), "[A-Za-z ]{1,20}"),
        (a_field("Name", min_length=5, required=True), ".{5,}"),
        (a_field("When", "date", min="2026-05-01", max="2026-05-31", required=True), r"2026-05-\d\d"),
        (a_field("Site", "url", required=True), r"https?://(www\.)?example\.(com|org)\S*"),
        (a_field("Title", value="Existing"), r".*\S.*"),
        (a_field("SQL", "code", required=True), "select [^;]+"),
        (a_field("Command", required=True), r" *(echo [\w.]+)? *"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_no_set_is_spent_on_what_the_browser_stops_or_on_harm(field, allowed):
    values = [one[field.name] for one in sets_of(field)]
    assert values
    assert [value for value in values if not re.fullmatch(allowed, value)] == []


@pytest.mark.parametrize(
    "field",
    [
        a_select("Size", "Small", "Large"),
        a_field("News", "checkbox"),
        a_field("Title", readonly=True),
        a_field("Page", "textarea", value="Existing text"),
        a_field("Pinned"),
    ],
    ids=lambda field: field.name,
)
def test_a_form_with_nothing_to_type_has_no_sets(field):
    assert sets_of(field, values={"Pinned": "x"}) == []


def test_a_login_form_is_spared_many_failures():
    assert len(sets_of(a_field("Username"), a_field("Password", "password"))) == 4


def test_what_had_to_be_corrected_is_kept_in_every_set():
    filler, ledger, box = Filler(WalkConfig()), a_field("Ledger"), a_field("Audited", "checkbox")
    page = a_page(a_field("Company"), ledger, box)
    accepted = [filler.valid(page, FORM)[0], ledger.step("fill", "482798"), box.step("check")]
    sets = [filler.edge(page, FORM, n, accepted) for n in range(filler.edge_count(page, FORM, accepted))]
    assert all(steps[1:] == accepted[1:] for steps in sets)
    assert len({steps[0].value for steps in sets}) >= 4


def test_a_pinned_field_keeps_its_value():
    assert {one["Code"] for one in sets_of(a_field("Code"), a_field("Name"), values={"Code": "X1"})} == {"X1"}


def test_a_long_form_fits_into_fourteen_whole_sets(big_sets):
    assert len(big_sets) == 14
    required = [field.name for field in BIG_FORM if field.field.required]
    assert all(one[name] for one in big_sets for name in required)
    assert all(one["Email"] == one["Confirm email"] for one in big_sets)


def test_a_long_form_still_gets_the_values_that_find_most(big_sets):
    seen = {(name, value) for one in big_sets for name, value in one.items()}
    assert {("Quantity", "0"), ("Price", "0"), ("Start date", "2028-02-29"), ("Message", "")} <= seen
    assert {("Size", "Large"), ("Gift wrap", "check")} <= seen
    assert any(one["Quantity"].startswith("-") for one in big_sets)
    assert any(len(one["Title"]) > 255 for one in big_sets)


def test_likely_values_share_sets_that_no_doubtful_one_spoils(big_sets):
    (first,) = [one for one in big_sets if "O'Brien" in one["Full name"]]
    assert "+" in first["Email"] and "'" in first["Title"] and "." in first["Price"]
    assert int(first["Quantity"]) > 0 and first["Start date"] < first["End date"]


def test_with_room_each_doubtful_value_stands_alone():
    sets = sets_of(a_field("Width", "number", required=True), a_field("Height", "number", required=True))
    assert [list(one.values()).count("0") for one in sets if "0" in one.values()] == [1, 1]


def test_no_set_destroys_or_attacks(big_sets):
    assert not any("Remove photo" in one or one["Size"] == "Delete all" for one in big_sets)
    assert not any(re.search(r"[<>;`]|--|\.\./|\$[({]|\{\{", v) for one in big_sets for v in one.values())


def test_the_leash_passes_every_step_of_every_set():
    filler, leash, page = Filler(WalkConfig()), a_leash(), a_page(*BIG_FORM)
    controls = {control.selector: control for control in BIG_FORM}
    steps = [step for index in range(14) for step in filler.edge(page, FORM, index)]
    assert {leash.control(step, controls[step.selector], page).verdict for step in steps} == {"allow"}
