"""Which start pages shut a guest out, and which text offers a demo account."""

import pytest

from appwalker.text.masking import mask, tokens_in
from appwalker.web.scope import Scope
from appwalker_services.actuator.login import walls
from appwalker_services.actuator.login.demo_logins import demo_login, takes_any_login
from appwalker_services.actuator.login.signing_up import made_up_word
from tests.support.surfaces import APP, a_button, a_field, a_link, a_page, a_submit

CREDENTIALS = [a_field("Email", "email"), a_field("Password", "password")]
LOG_IN = [*CREDENTIALS, a_submit("Sign in")]
SIGN_UP = [a_field("Name"), *CREDENTIALS, a_submit("Create account")]
ENTRANCE = a_link("Log in", "/login")


@pytest.mark.parametrize(
    ("controls", "ways"),
    [
        (LOG_IN, []),
        (
            [
                *LOG_IN,
                a_button("No account? Sign up"),
                a_button("Sign in with Google"),
                a_link("Terms", "/tos"),
            ],
            [],
        ),
        ([*SIGN_UP, a_link("Pricing", "/pricing")], []),
        ([*SIGN_UP, a_link("Catalogue", "/books", region="navigation")], ["Catalogue"]),
        (
            [ENTRANCE, a_button("Get started"), a_button("Learn more"), a_link("Why", "/#why")],
            ["Get started"],
        ),
        ([ENTRANCE, a_link("Explore", "/explore")], ["Explore"]),
        ([ENTRANCE, a_button("Add contact")], None),
        ([ENTRANCE, a_field("Search", "search")], None),
        ([ENTRANCE, *(a_link(f"Book {n}", f"/books/{n}") for n in range(9))], None),
        ([*LOG_IN, a_field("Note", control={"form": "#notes"})], None),
        ([*SIGN_UP, a_button("Log out")], None),
        ([a_field("Email", "email"), a_submit("Sign up for our newsletter")], None),
        ([a_link("Reports", "/reports")], None),
    ],
)
def test_a_wall_offers_guests_nothing_but_a_few_ways_that_must_be_tried(controls, ways):
    found = walls.ways_past(a_page(*controls), Scope([APP]))

    assert (found and [one.name for one in found]) == ways


@pytest.mark.parametrize(
    ("label", "is_one"),
    [
        ("Use demo account", True),
        ("Log in as demo user", True),
        ("Try the demo", True),
        ("Request a demo", False),
        ("Reset demo data", False),
        ("Watch demo", False),
    ],
)
def test_a_demo_button_says_that_it_logs_in(label, is_one):
    assert bool(walls.demo_button(a_page(*LOG_IN, a_button(label)))) == is_one


@pytest.mark.parametrize(
    ("text", "account"),
    [
        ("Demo: admin@example.com / admin123", ("admin@example.com", "admin123")),
        ("Username: demo, Password: demo", ("demo", "demo")),
        ("Demo credentials\nEmail: a@b.test\nPassword: S3cret!", ("a@b.test", "S3cret!")),
        ("Demo account\nEmail:\na@b.test\nPassword:\nopen-up", ("a@b.test", "open-up")),
        ("Test accounts:\nAdmin: a@b.test / pw1 (all rights)\nUser: u@b.test / pw2", ("a@b.test", "pw1")),
        ("Demo accounts\na@b.test\nu@b.test\nPassword for all: password", ("a@b.test", "password")),
        ("For the demo, use a@b.test with password demo123.", ("a@b.test", "demo123")),
        ("Demo login: admin/admin", ("admin", "admin")),
        ("Demo user: kim | Password: 'sesame'", ("kim", "sesame")),
    ],
)
def test_a_demo_account_is_read_as_the_page_gives_it(text, account):
    login = demo_login(a_page(*LOG_IN), f"Welcome\n{text}\nSign in")

    assert (login.username, login.password) == account


@pytest.mark.parametrize(
    "text",
    [
        "Questions? help@b.test / 5550100",
        "Last login: kim, password: expired",
        "Demo shop\nEmail:\nPassword:\nSign in",
        "Demo shop\nEmail: you@b.test\nPassword: at least 8 characters",
        "Demo shop\nDocs / Blog\nterms and/or privacy",
        "Demo: email / password",
        "Book a demo: sales@b.test / 5550100",
        "Request a demo\nsales@b.test | 555-0100",
        "Demo at https://demo.b.test/start",
        "Demo: write to kim@b.test for a password",
    ],
)
def test_other_text_is_no_account(text):
    assert demo_login(a_page(*LOG_IN), text) is None


def test_a_form_that_adds_a_user_is_no_sign_up():
    assert walls.sign_up_form(a_page(*SIGN_UP))
    assert not walls.sign_up_form(a_page(*CREDENTIALS, a_submit("Add user")))


def test_a_demo_may_take_any_login():
    assert takes_any_login("Demo mode: enter any email and password")
    assert not takes_any_login("Never use any old password twice")


def test_a_page_that_only_thanks_or_waits_for_a_mail_is_not_the_app():
    tools = [a_button("New note"), a_button("Archive")]

    assert walls.is_inside(a_page(*tools), set())
    assert not walls.is_inside(a_page(a_link("Back", "/"), heading="Thanks"), set())
    assert not walls.is_inside(a_page(a_button("Log out"), heading="Verify your email"), set())
    assert not walls.is_inside(a_page(*tools), {walls.look_of(a_page(*tools, path="/other"))})


def test_the_accounts_name_changes_no_identity_and_marks_no_record_as_the_walks():
    one, other = (f"Hello alma{word}, alma.{word}@example.com" for word in (made_up_word(), made_up_word()))

    assert (mask(one), tokens_in(one)) == (mask(other), set())
