"""The rule as a pure function. Nothing here connects anywhere or asks DNS."""

from ipaddress import ip_address

import pytest

from appwalker.records.address_rule import AddressRule, endpoint_of, host_pattern, look_up
from appwalker_services.actuator.drivers.chromium.address_guard import mapped

NAMES = {
    "shop.test": ["203.0.113.5"],
    "img.shop.test": ["203.0.113.6"],
    "sneaky.test": ["203.0.113.5", "169.254.169.254"],
    "redis": ["10.0.0.7"],
    "alias.test": ["10.0.0.7"],
    "home.test": ["127.0.0.2"],
    "localhost": ["127.0.0.1", "::1"],
}


def resolve(host):
    if host[0].isdigit() or ":" in host:
        return [ip_address(host)]
    return [ip_address(one) for one in NAMES.get(host, [])]


def refusal(url, **rule):
    return AddressRule(**rule).refusal(*endpoint_of(url), resolve)


@pytest.mark.parametrize(
    "host",
    [
        *(
            "169.254.169.254",
            "169.254.170.2",
            "169.254.169.254.",
            "2852039166",
            "0xA9FEA9FE",
            "169.254.43518",
        ),
        *("0251.0376.0251.0376", "%31%36%39.254.169.254", "①⑥⑨。254。169。254", "user@169.254.169.254:8080"),
        *("[fe80::1]", "[::ffff:169.254.169.254]", "[64:ff9b::a9fe:a9fe]", "[2002:a9fe:a9fe::]"),
        *("[fd00:ec2::254]", "100.100.100.200", "168.63.129.16", "Metadata.Google.Internal.", "sneaky.test"),
        "169.254.169.254\\@shop.test",
    ],
)
def test_link_local_and_metadata_addresses_are_refused_in_any_spelling(host):
    assert "metadata" in refusal(f"http://{host}/latest")


@pytest.mark.parametrize(
    "url", ["https://shop.test", "http://localhost:3000", "http://10.0.0.7", "http://new.test"]
)
def test_ordinary_apps_pass(url):
    assert refusal(url, forbidden=["redis:6379", "localhost:8750"]) is None


@pytest.mark.parametrize(
    "host",
    [
        *("redis:6379", "alias.test:6379", "10.0.0.7:6379", "10.9.9.9", "db.corp.test:81"),
        *("127.1:8750", "[::1]:8750", "0.0.0.0:8750", "home.test:8750"),
    ],
)
def test_a_forbidden_port_is_refused_under_every_name(host):
    forbidden = ["redis:6379", "localhost:8750", "10.9.0.0/16", "*.corp.test"]
    assert "fleet's own" in refusal(f"ws://{host}/", forbidden=forbidden)


def test_an_app_may_share_an_ingress_with_the_store():
    assert refusal("https://alias.test", forbidden=["redis:443"]) is None


def test_an_allow_list_admits_nothing_else():
    allowed = ["https://shop.test", "*.shop.test", "10.0.0.0/24"]
    for url in ("https://shop.test/a", "http://img.shop.test:81", "http://alias.test"):
        assert refusal(url, allowed=allowed) is None
    for url in ("http://shop.test", "https://evilshop.test", "http://localhost", "http://new.test"):
        assert "allow-list" in refusal(url, allowed=allowed)


def test_an_allow_list_lifts_no_refusal():
    assert refusal("http://sneaky.test", allowed=["*"])
    assert refusal("http://redis:6379", allowed=["redis:6379"], forbidden=["redis:6379"])


def test_a_name_that_is_not_on_a_list_of_names_is_never_looked_up():
    assert AddressRule(allowed=["shop.test"]).refusal("other.test", 80, pytest.fail)


def test_names_under_localhost_are_loopback():
    assert all(address.is_loopback for address in look_up("app.localhost"))


@pytest.mark.parametrize("text", ["shop.test:99999", "10.0.0.0/99", "a b", "ftp://shop.test"])
def test_a_bad_pattern_is_an_error(text):
    with pytest.raises(ValueError):
        host_pattern(text)


def test_the_fence_resolves_names_as_the_browser_was_told_to():
    flags = ["--host-resolver-rules=MAP *.test 127.0.0.1:81, MAP * ~NOTFOUND, EXCLUDE localhost"]
    assert [mapped(host, flags) for host in ("a.test", "a.example", "localhost")] == [
        "127.0.0.1",
        None,
        "localhost",
    ]
    assert mapped("a.example", []) == "a.example"
