import pytest

from appwalker.web import addresses
from appwalker.web.urls import app_name_of
from appwalker_services.cli import parsing


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("localhost:3000", "http://localhost:3000/"),
        (" HTTP://LocalHost:80/A b?c#/d ", "http://localhost/A%20b?c#/d"),
        ("0.0.0.0:8000/x", "http://127.0.0.1:8000/x"),
        ("[::1]:3000", "http://[::1]:3000/"),
        ("shop.example.com", "https://shop.example.com/"),
        ("shop.example.com:8080", "http://shop.example.com:8080/"),
        ("web_app", "http://web_app/"),
        ("https://bücher.example", "https://xn--bcher-kva.example/"),
        ("ann:pw@localhost:3000/@ann", "http://ann:pw@localhost:3000/@ann"),
    ],
)
def test_urls_are_read_as_people_type_them(typed, url):
    assert addresses.web_url(typed) == url


def test_an_app_has_one_name_on_all_its_pages_and_aliases():
    urls = ["http://localhost:3000/a?b", "http://127.0.0.1:3000/", "https://[::1]:3000/"]
    assert set(map(app_name_of, urls)) == {"localhost-3000"}
    assert app_name_of("https://www.example.com/") == "example.com"


@pytest.mark.parametrize(
    ("parse", "typed", "value"),
    [
        (parsing.duration, "90", 90),
        (parsing.duration, "250ms", 0.25),
        (parsing.duration, "1H 30M", 5400),
        (parsing.duration, "1.5 minutes", 90),
        (parsing.locale, "pt_br.UTF-8", "pt-BR"),
        (parsing.locale, "zh-hant-tw", "zh-Hant-TW"),
        (parsing.header, "X-Key:a: b ", ("X-Key", "a: b")),
        (parsing.url_pattern, "admin/*", "/admin/*"),
        (parsing.totp_secret, "jbsw y3dp ehpk 3pxp", "JBSWY3DPEHPK3PXP"),
        (parsing.totp_secret, "otpauth://totp/Shop:ann?secret=JBSWY3DPEHPK3PXP&digits=6", "JBSWY3DPEHPK3PXP"),
    ],
)
def test_values_are_read_in_their_usual_spellings(parse, typed, value):
    assert parse(typed) == value


def test_a_device_is_a_touch_screen_and_a_size_is_not():
    phone, size = parsing.viewport("iPhone SE"), parsing.viewport("375X667")
    assert (phone.width, phone.height, phone.mobile) == (375, 667, True)
    assert (size.width, size.height, size.mobile, size.user_agent) == (375, 667, False, None)


def test_a_label_that_was_copied_from_a_page_reads_like_a_typed_one():
    assert parsing.pattern(" Lo\u0308schen\u00a0now ") == "L\u00f6schen now"
    assert parsing.pattern("re:a  b ") == "re:a  b "
