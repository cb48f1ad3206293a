import pytest

from appwalker.records.scene import ScreenFeatures
from appwalker.records.surface import Control, FormField, Heading, Observation
from appwalker.web.resemblance import features_of, resembles

MENU = ["Desk", "Invoices", "Team"]
THEN = {"route": "/invoices", "title": "Office", "headings": ["Invoices"], "controls": ["Print", "Filter"]}


@pytest.mark.parametrize(
    ("changes", "acted_on", "expected"),
    [
        ({"headings": ["Your open invoices"]}, None, True),
        ({"headings": ["Bills"], "title": "Office (staging)"}, None, True),
        ({"headings": ["Bills"], "controls": ["Print"]}, "Print", True),
        ({"controls": ["Print all", "Filters", "Share"], "route": "/v2/invoices"}, None, True),
        ({"headings": ["Desk"], "controls": ["Ledger"], "route": "/"}, None, False),
        ({"headings": ["Huoltokatko"], "controls": []}, None, False),
        ({"title": "Bakery", "controls": ["Print"], "menu": ["Bread", "Cakes"]}, "Print", False),
        ({"headings": ["Fresh today"], "controls": ["Print"], "menu": ["Bread", "Cakes"]}, "Print", False),
    ],
)
def test_a_screen_is_known_again_after_a_small_change_and_no_other_is(changes, acted_on, expected):
    then, now = ScreenFeatures(**THEN, menu=MENU), ScreenFeatures(**THEN | {"menu": MENU} | changes)

    assert resembles(then, now, acted_on=acted_on) is expected


def shown(heading, *controls, url="http://app.test/reports"):
    return Observation(url=url, headings=[Heading(level=1, text=heading)], controls=list(controls))


def button(name, **fields):
    return Control(selector=f"#{name}", name=name, **fields)


LOGIN_FORM = (
    button("User", form="f", field=FormField(kind="text")),
    button("Password", form="f", field=FormField(kind="password")),
    button("Sign in", form="f", submits=True),
)


@pytest.mark.parametrize(
    ("page", "barrier"),
    [
        (shown("Welcome", *LOGIN_FORM), "login"),
        (shown("Sign in", *LOGIN_FORM, button("Export")), "login"),
        (shown("Sign in to Acme", button("Log in")), "login"),
        (shown("Reports", *LOGIN_FORM, button("Export")), None),
        (shown("Wartungsarbeiten"), "maintenance"),
        (shown("Maintenance"), "maintenance"),
        (shown("Maintenance", button("Maintenance", href="http://app.test/reports", in_nav=True)), None),
        (shown("Scheduled maintenance", *map(button, "ABCDE")), None),
        (shown("Boiler maintenance log"), None),
    ],
)
def test_a_page_that_stands_in_the_apps_place_is_told_from_one_that_only_looks_so(page, barrier):
    assert features_of(page).barrier == barrier
