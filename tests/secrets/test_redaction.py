import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from appwalker.records.login import Cookie, Login, OriginStorage, SavedSession
from appwalker.records.step import Step
from appwalker.secrets.redaction import MAX_LEARNED_TOKENS, REDACTED, Redactor
from tests.support.surfaces import a_link, a_page

PASSWORD = 'wälk "Pass" &2468/'
TOKEN = "k3j4h5g6f7d8s9a0q1w2"


@pytest.mark.parametrize(
    "spelling",
    [
        PASSWORD,
        quote(PASSWORD, safe=""),
        quote_plus(PASSWORD),
        json.dumps(PASSWORD)[1:-1],
        html.escape(PASSWORD),
        base64.b64encode(PASSWORD.encode()).decode().rstrip("="),
        base64.b64encode(f"ann:{PASSWORD}".encode()).decode().rstrip("="),
    ],
)
def test_the_password_is_hidden_in_every_spelling(spelling):
    assert (
        Redactor(Login(username="ann", password=PASSWORD)).text(f"got {spelling} here")
        == f"got {REDACTED} here"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/admin/users failed for admin", "/admin/users failed for admin"),
        ("password: admin", f"password: {REDACTED}"),
        ("/login?u=ann&p=admin", f"/login?u=ann&p={REDACTED}"),
        ("tried ann:admin", f"tried ann:{REDACTED}"),
    ],
)
def test_a_password_that_is_a_plain_word_is_hidden_only_as_a_credential(text, expected):
    assert Redactor(Login(username="ann", password="admin")).text(text) == expected


@pytest.mark.parametrize(
    "template",
    [
        "/cb?access_token={}&page=2",
        "/doku.php?do=logout&sectok={}",
        "/a;jsessionid={}",
        "/a?user%5Bpassword%5D={}",
        "/a?X-Amz-Signature={}",
        "Authorization: Bearer {}",
        "X-Api-Key: {}",
        "{{token: {}, user: 3}}",
        '{{"apiKey": "{}"}}',
        '"{{\\"password\\":\\"{}\\"}}"',
        "postgres://{}@db/app",
    ],
)
def test_an_unknown_secret_is_known_by_its_place(template):
    assert Redactor().text(template.format(TOKEN)) == template.format(REDACTED)


@pytest.mark.parametrize("token", ["eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", "sk_test_" + "a1" * 8])
def test_an_unknown_secret_is_known_by_its_shape(token):
    assert Redactor().text(f"bad {token} given") == f"bad {REDACTED} given"


@pytest.mark.parametrize(
    "text",
    [
        "Basic information",
        "Bearer undefined",
        "/api?token=undefined",
        "/talks?session=3",
        "/orders/3f2b8c1e-0a4d-4c6e-9b7a-1d2e3f4a5b6c?page=2",
        'input[name="password"]',
        "password={{password}}",
        "SyntaxError: Unexpected token: punctuation",
        "Password: required",
        "ann@example.com",
    ],
)
def test_evidence_is_left_as_it_is(text):
    assert Redactor().text(text) == text


def test_the_secrets_of_a_login_are_hidden_and_its_preferences_are_not():
    project = "3f2b8c1e-0a4d-4c6e-9b7a-1d2e3f4a5b6c"
    stored = {"user": json.dumps({"name": "Annabelle", "accessToken": "inner-t0ken-99"}), "project": project}
    redactor = Redactor(
        Login(
            totp_secret="jbsw y3dp ehpk 3pxp",
            headers={"X-Key": "header-s3cret", "Accept-Language": "de-DE,de;q=0.9"},
            session=SavedSession(
                cookies=[Cookie(name="sid", value=TOKEN), Cookie(name="theme", value="solarized")],
                origins=[OriginStorage(origin="http://localhost", local=stored)],
            ),
        )
    )
    for secret in (TOKEN, "JBSWY3DPEHPK3PXP", "header-s3cret", "inner-t0ken-99"):
        assert redactor.text(f"<{secret}>") == f"<{REDACTED}>"
    for harmless in ("solarized", "Annabelle", project, "de-DE,de;q=0.9"):
        assert redactor.text(harmless) == harmless


def test_the_tokens_in_indexeddb_are_hidden_and_the_apps_data_is_not():
    user = {
        "key": "firebase:authUser",
        "value": {"name": "Annabelle", "manager": {"refreshToken": "AMf-one-99"}},
    }
    records = [
        {"value": user},
        {"value": {"key": "session", "value": "pair-two-99"}},
        {"valueEncoded": ["o", "key", "me", "at", {"d": "2020-01-02"}, "accessToken", "coded-three-99"]},
        {"valueEncoded": {"o": [{"k": "idToken", "v": "older-four-99"}], "id": 1}},
        {"value": {"key": "note", "value": "a1b2c3d4e5f6a7b8c9"}},
    ]
    stores = [
        {"name": "things", "keyPath": "key", "records": records},
        {"name": "keyval", "records": [{"key": "jwt", "value": "bare-five-99"}]},
    ]
    stored = OriginStorage(
        origin="http://localhost", indexed_db=[{"name": "a", "version": 1, "stores": stores}]
    )
    login = Login(session=SavedSession(origins=[stored]))
    redactor = Redactor(login)
    for secret in ("AMf-one-99", "pair-two-99", "coded-three-99", "older-four-99", "bare-five-99"):
        assert redactor.text(f"<{secret}>") == f"<{REDACTED}>"
        assert secret not in repr(login)
    for harmless in ("Annabelle", "a1b2c3d4e5f6a7b8c9"):
        assert redactor.text(harmless) == harmless
    assert Login.model_validate_json(login.model_dump_json()) == login


def test_a_secret_that_is_learned_late_is_hidden_in_text_seen_before():
    redactor = Redactor()
    assert redactor.text(TOKEN) == TOKEN
    redactor.learn(TOKEN)
    assert redactor.text(TOKEN) == REDACTED


def test_rotating_tokens_never_push_out_those_of_the_login():
    def session(*values):
        return SavedSession(cookies=[Cookie(name="sid", value=value) for value in values])

    redactor = Redactor(Login(password=PASSWORD, session=session(TOKEN)))
    redactor.learn_session(session(*(f"rotated-{n}-t0ken" for n in range(MAX_LEARNED_TOKENS))))
    assert redactor.text(f"{PASSWORD} {TOKEN}") == f"{REDACTED} {REDACTED}"


def test_a_record_is_redacted_throughout_and_the_original_is_kept():
    page = a_page(a_link("Feed", f"/feed?token={TOKEN}"), alerts=[f"Wrong: {PASSWORD}"], title="Home \ud83d")
    clean = Redactor(Login(password=PASSWORD)).record(page)
    assert clean.controls[0].href.endswith(f"token={REDACTED}")
    assert clean.alerts == [f"Wrong: {REDACTED}"]
    assert "Home" in clean.model_dump_json()
    assert TOKEN in page.controls[0].href


def test_typed_text_replays_as_it_is_unless_it_is_a_known_secret():
    redactor = Redactor(Login(password=PASSWORD))
    assert redactor.record(Step(action_type="fill", value="token=abc123")).value == "token=abc123"
    assert redactor.record(Step(action_type="fill", value=PASSWORD)).value == REDACTED
