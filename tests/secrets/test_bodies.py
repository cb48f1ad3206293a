import json

import pytest

from appwalker.secrets.bodies import MAX_SHOWN_CHARS, shown_body

PARTS = '--x\r\nContent-Disposition: form-data; name="item"\r\n\r\nFern\r\n--x\r\n'
PARTS += 'Content-Disposition: form-data; name="user_pass"\r\n\r\nhush\r\n--x--'


@pytest.mark.parametrize("body", ['{"item": "Fern", "user_pass": "hush"}', "item=Fern&user_pass=hush", PARTS])
def test_a_body_is_shown_without_its_secrets(body):
    assert json.loads(shown_body(body)) == {"item": "Fern", "user_pass": "[redacted]"}


def test_a_secret_is_hidden_at_any_depth():
    assert "hush" not in shown_body(json.dumps([{"card": {"cvv": "hush"}, "auth": {"accessToken": "hush"}}]))


@pytest.mark.parametrize("body", ["<login>hush</login>", '"hush"', "[" * 100_000 + '"hush"'], ids="abc")
def test_of_another_format_only_the_size_is_shown(body):
    assert shown_body(body).endswith("neither JSON nor a form)") and "hush" not in shown_body(body)


def test_a_long_body_is_cut():
    assert len(shown_body(json.dumps({f"key{n}": "value" for n in range(999)}))) <= MAX_SHOWN_CHARS + 2
