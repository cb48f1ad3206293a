import pytest

from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.secrets.redaction import Redactor
from appwalker.secrets.urls import UrlSecrets, hidden_in_text, hidden_url, with_secrets
from appwalker.web.urls import rough_route

APP = "http://app.test"
TOKEN = "c4n4ry7Qx9Lm2Zp8Vb5T"
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("/lab?token={}&page=2", TOKEN),
        ("/?token={}", "abc"),
        ("/cb#access_token={}&state=x", TOKEN),
        ("/#/inbox?api_key={}", TOKEN),
        ("/cart;jsessionid={}?step=2", TOKEN),
        ("/file?X-Amz-Expires=60&X-Amz-Signature={}", TOKEN),
        ("/blob?sv=2024&sig={}", f"{TOKEN}%2B%3D"),
        ("/?key={}", "3f2b8c1e-0a4d-4c6e-9b7a-1d2e3f4a5b6c"),
        ("/?t={}", JWT),
        ("/magic/{}/home", JWT),
        ("/login?next={}", f"%2Flab%3Ftoken%3D{TOKEN}"),
    ],
)
def test_a_secret_is_taken_out_of_a_url_and_put_back(template, secret):
    url, secrets = APP + template.format(secret), UrlSecrets()

    hidden = secrets.url(url)

    assert hidden == APP + template.format("[redacted]") == Redactor(secrets.login).text(url)
    assert with_secrets(hidden, secrets.login.url_secrets) == url
    assert not secrets.login.has_credentials


@pytest.mark.parametrize("path", ["/talks?session=3&code=DE&key=name", "/a;v=2/b#top", "/?token=undefined"])
def test_a_url_with_no_secret_stays_as_it_is(path):
    assert hidden_url(APP + path) == APP + path


def test_each_signed_url_keeps_its_own_signature():
    urls, secrets = [f"{APP}/get?file={name}&sig={name}{TOKEN}" for name in "ab"], UrlSecrets()

    hidden = [secrets.url(url) for url in urls]

    assert [with_secrets(url, secrets.login.url_secrets) for url in hidden] == urls


def test_a_secret_that_is_given_names_its_parameter_and_replaces_a_stale_one():
    secrets = UrlSecrets(Login(url_secrets={"k": "new"}))

    assert with_secrets(secrets.url(f"{APP}/?k=old"), secrets.login.url_secrets) == f"{APP}/?k=new"
    assert Redactor(secrets.login).text("/?k=new is new") == "/?k=[redacted] is new"


def test_a_steps_user_and_password_become_a_header():
    secrets = UrlSecrets()

    [step] = secrets.steps([Step(action_type="open_url", value="http://ann:pw@app.test/a")], APP)

    assert (step.value, secrets.login.headers) == (f"{APP}/a", {"Authorization": "Basic YW5uOnB3"})


def test_a_link_with_a_password_is_still_a_url_once_it_is_redacted():
    assert rough_route(Redactor().text(f"http://ann:{TOKEN}@app.test/files")) == "/files"


def test_a_message_loses_only_the_secrets_of_its_urls():
    said = "--start-url http://other.test/?token={} is outside; give --url-secret token=VALUE"

    assert hidden_in_text(said.format(TOKEN)) == said.format("[redacted]")
