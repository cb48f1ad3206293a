from datetime import date

from appwalker.text.days import day_at, days_in_words, with_days


def test_a_day_counts_from_the_day_of_the_run():
    value = f"{day_at(-1)}/{day_at(30)} {day_at(0)}T00:15"

    assert with_days(value, date(2031, 1, 1)) == "2030-12-31/2031-01-31 2031-01-01T00:15"
    assert days_in_words(value) == "<1 day ago>/<in 30 days> <today>T00:15"
