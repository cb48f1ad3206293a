import pytest

from appwalker.web.login_pages import asks_for_login, entrances, login_form, refusal_in
from tests.support.surfaces import a_button, a_field, a_link, a_page, a_submit

EMAIL, PASSWORD = a_field("Email", "email"), a_field("Password", "password")
MENU = [a_link(f"Section {letter}", f"/{letter}") for letter in "abcdefghijk"]


@pytest.mark.parametrize(
    ("buttons", "chosen"),
    [
        ([a_submit("Show password"), a_submit("Continue")], "Continue"),
        ([a_submit("Forgot password?"), a_submit("Go")], "Go"),
        ([a_submit("Sign in with GitHub"), a_submit("Sign in")], "Sign in"),
        ([a_submit("Register"), a_submit("Anmelden")], "Anmelden"),
        ([a_button("ログイン", form="#form")], "ログイン"),
        ([a_submit("Log in or sign up")], "Log in or sign up"),
    ],
)
def test_the_button_that_logs_in_is_told_from_those_beside_it(buttons, chosen):
    assert login_form(a_page(EMAIL, PASSWORD, *buttons)).submit.name == chosen


@pytest.mark.parametrize(
    ("fields", "user"),
    [
        ([a_field("Account ID"), a_field("IAM user")], "IAM user"),
        ([a_field("Staff code")], "Staff code"),
        ([a_field("Name", readonly=True)], "Name"),
        ([a_field("Email", control={"visible": False}), a_field("Kennung")], "Kennung"),
    ],
)
def test_the_field_for_the_user_is_found(fields, user):
    assert login_form(a_page(*fields, PASSWORD, a_submit("Log in"))).user.name == user


@pytest.mark.parametrize(
    "page",
    [
        a_page(EMAIL, PASSWORD, a_submit("Create account")),
        a_page(EMAIL, PASSWORD, a_field("Repeat it", "password"), a_submit("Continue")),
        a_page(PASSWORD, a_submit("Save")),
        a_page(EMAIL, a_submit("Subscribe"), path="/login"),
        a_page(a_field("Search users"), heading="Login history"),
        a_page(*MENU, a_field("Host"), PASSWORD, a_submit("Connect"), heading="Databases"),
        a_page(EMAIL, PASSWORD, a_submit("Log in"), a_link("Log out", "/bye")),
    ],
)
def test_other_forms_do_not_ask_for_a_login(page):
    assert not asks_for_login(page)


def test_a_discount_code_behind_the_login_is_no_second_factor():
    assert not login_form(a_page(a_field("Discount code"), a_submit("Redeem")), under_way=True)
    assert login_form(a_page(a_field("Code"), a_submit("Go"), heading="Two-factor"), under_way=True).code


def test_only_offers_to_log_in_are_entrances():
    labels = [
        "Login history",
        "Unlock",
        "Sign in with Google",
        "Log out",
        "Sign in / Register",
        "Log in",
        "登录",
    ]
    page = a_page(*map(a_button, labels), a_link("", "/users/sign_in"))

    assert [one.name for one in entrances(page)] == ["", "登录", "Log in", "Sign in / Register"]


def test_a_refusal_is_quoted_by_its_line():
    assert refusal_in("Sorry\n The password you entered is incorrect. \nBack").startswith("The password")
    assert refusal_in("Welcome\nChange your password") is None


def test_a_refusal_stands_within_one_clause():
    assert refusal_in("Invalid e-mail or password.")
    assert refusal_in("Something went wrong. Reset your password") is None
    assert refusal_in("Latest events\nlogin_failed") is None
