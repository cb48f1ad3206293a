from datetime import date

import pytest

from appwalker.forms import Filler
from appwalker.forms.choices import first_usable
from appwalker.forms.pickers import days_in, nearest_day, segment_keys
from appwalker.records.config import WalkConfig
from appwalker.records.surface import Option
from tests.support.surfaces import FORM, a_field, a_page


def in_may(*days):
    return [date(2031, 5, day) for day in days]


@pytest.mark.parametrize(
    ("free", "picked"),
    [((9, 10, 11), 10), ((8, 9, 12, 13), 12), ((3, 4, 5), 4), ((5, 20), 5)],
    ids=["free", "the later of two", "with a night to stay", "single days"],
)
def test_a_day_that_is_taken_gives_way_to_the_nearest_free_one(free, picked):
    assert nearest_day(date(2031, 5, 10), in_may(*free)) == date(2031, 5, picked)


def test_only_iso_dates_are_picked():
    assert days_in("2031-05-10/2031-05-12") == in_may(10, 12)
    assert days_in("05/10/2031") == days_in("") == []


def test_segments_get_their_own_part_in_any_order():
    units = ["day", "month", "year", "hour12", "minute", "half"]

    assert segment_keys("2031-05-10T14:30", units) == ["10", "05", "2031", "02", "30", "P"]
    assert segment_keys("soon", units) is None


def test_the_first_usable_option_is_no_prompt_command_or_last_resort():
    labels = ["Select a crop", "Delete all", "Create new crop", "Other", "Leek"]

    assert (
        first_usable([Option(label="Kale", disabled=True), *(Option(label=one) for one in labels)]) == "Leek"
    )
    assert first_usable([Option(label="Delete all")]) is None


def test_a_zero_and_a_slider_at_its_start_are_filled_and_other_numbers_are_kept():
    slider = {"min": "1", "max": "20", "control": {"widget": "slider"}}
    page = a_page(
        a_field("Amount", "number", value="0.00"),
        a_field("Guests", "number", value="2"),
        a_field("Crates", "range", value="1", **slider),
        a_field("Boxes", "range", value="8", **slider),
    )

    assert [step.target_label for step in Filler(WalkConfig()).valid(page, FORM)] == ["Amount", "Crates"]
