import json
import stat

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.login import Cookie, OriginStorage, SavedSession
from appwalker.secrets.saved_logins import MAX_BYTES, load_session, save_session

APP = "https://app.example.com/"
LATER = 4_102_444_800
SID = {"name": "sid", "value": "s3cret=", "domain": "app.example.com", "path": "/"}
SAMPLES = {
    "storage state": json.dumps({"cookies": [SID | {"expires": -1}], "origins": []}, indent=2),
    "cookies.txt": "# Netscape HTTP Cookie File\n\napp.example.com\tFALSE\t/\tFALSE\t0\tsid\ts3cret=\n",
    "extension": json.dumps([SID | {"hostOnly": True, "sameSite": None, "session": True}], indent=2),
    "header": "Cookie: sid=s3cret=\n",
}


@pytest.fixture
def load(tmp_path):
    def read(content, app=APP):
        path = tmp_path / "login"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_session(path, app)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
def test_each_format_is_told_by_its_content_however_it_was_saved(load, text, encoding):
    (cookie,) = load(("\n" + text).replace("\n", "\r\n").encode(encoding)).cookies
    assert (cookie.name, cookie.value, cookie.expires) == ("sid", "s3cret=", None)


def test_cookies_txt_keeps_http_only_lines_empty_values_and_empty_expiries(load):
    jar = f"#HttpOnly_example.com\tTRUE\t/\tTRUE\t{LATER}\ta\t1\napp.example.com\tFALSE\t/x\tFALSE\t\tb\t"
    assert load(jar).cookies == [
        Cookie(name="a", value="1", domain=".example.com", expires=LATER, secure=True, http_only=True),
        Cookie(name="b", value="", domain="app.example.com", path="/x"),
    ]


def test_an_extensions_words_are_translated(load):
    entry = SID | {"hostOnly": False, "sameSite": "no_restriction", "expirationDate": LATER * 1000}
    (cookie,) = load(json.dumps([entry])).cookies
    assert (cookie.domain, cookie.same_site, cookie.expires) == (".app.example.com", "None", LATER)


@pytest.mark.parametrize(
    "text",
    ["a=1; __Host-b=2", "'a=1; __Host-b=2'", "Accept: */*\ncookie:\na=1; __Host-b=2\nReferer: /?c=3"],
)
def test_a_header_is_found_bare_quoted_or_among_others(load, text):
    assert load(text).cookies == [
        Cookie(name="a", value="1"),
        Cookie(name="__Host-b", value="2", secure=True),
    ]


def test_expired_cookies_are_dropped_and_a_providers_are_kept(load):
    cookies = [SID, SID | {"name": "old", "expires": 1000}, SID | {"name": "sso", "domain": "id.example.org"}]
    assert [cookie.name for cookie in load(json.dumps(cookies)).cookies] == ["sid", "sso"]


def test_a_token_in_storage_is_a_login_without_any_cookie(load):
    state = {"origins": [{"origin": APP, "localStorage": [{"name": "token", "value": "t"}]}]}
    assert load(json.dumps(state)).origins == [OriginStorage(origin=APP[:-1], local={"token": "t"})]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([SID | {"expires": 1_600_000_000}]), "expired, the last on 2020-09-13"),
        (json.dumps([SID | {"domain": "example.com"}]), "no login for https://app.example.com; it has one"),
        (json.dumps([SID | {"domain": ".p.example.com"}]), "no login for"),
        (json.dumps([SID | {"expires": "s3cret"}]), "expiry of cookie 1"),
        (json.dumps([{"value": "s3cret"}]), "cookie 1 needs a name"),
        ('{"cookies": [{"value": "s3cret', "not valid JSON"),
        ('{"token": "s3cret"}', "not a saved login"),
        ("my password is s3cret", "not a saved login"),
        ("a.b\tFALSE\t/\tFALSE\t0\tx\ty\na.b\ts3cret", "line 2"),
        (
            json.dumps({"origins": [{"origin": APP, "indexedDB": ["s3cret"]}]}),
            "database 1 of indexedDB is not",
        ),
        (
            json.dumps({"origins": [{"origin": APP, "indexedDB": [{"name": "a", "version": "s3cret"}]}]}),
            "database 1 of indexedDB has no valid version",
        ),
        (" \n", "empty"),
        (b"SQLite format 3\0", "not a text file"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b"a" * (MAX_BYTES + 1), "limit of 20 MB", id="large"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause_and_no_secret(load, content, cause):
    with pytest.raises(AppWalkerError, match=cause) as refusal:
        load(content)
    assert "s3cret" not in str(refusal.value)


def test_a_saved_login_is_private_and_reads_back_whole(tmp_path):
    saved = SavedSession(
        cookies=[Cookie(name="a", value="1", domain=".example.com", http_only=True, same_site="Strict")],
        origins=[OriginStorage(origin=APP[:-1], local={"l": "1"}, session={"s": "2"})],
    )
    path = tmp_path / "login.json"
    path.touch(mode=0o644)
    save_session(path, saved)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert load_session(path, APP) == saved
