import shlex
from pathlib import Path

import pytest

from appwalker.api.jobs import cards_in
from appwalker_services.cli import walks
from appwalker_services.cli.config_file import read_config
from appwalker_services.cli.layers import resolve
from appwalker_services.cli.options import OPTIONS
from tests.support.scripted_model import KEY, Status

BY_GOAL = "goal: Pay\nsuccess:\n  text: Paid\n"
BY_STEPS = "steps:\n  - click: Pay\n  - fill: {Note: ''}\nsuccess:\n  text: Paid\n  no_error: true\n"


@pytest.fixture
def url(site, appwalker):
    Path("goal.yaml").write_text(BY_GOAL)
    Path("steps.yaml").write_text(BY_STEPS)
    return site("<h1>App</h1>").url


@pytest.fixture
def model(scripted_model, monkeypatch):
    server = scripted_model()
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server


def planned(url, environ=None, **flags):
    flags = dict.fromkeys(OPTIONS) | {"url": url, **flags}
    return walks.plan(resolve(flags, environ or {}, read_config(None))).job


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--mode ai", "--mode ai needs a model"),
        ("--spec goal.yaml", "over MCP (`appwalker mcp`) it calls walk_app"),
        ("--goal Pay", "--goal needs a model"),
        ("--mission goal.yaml", "'goal' needs a model, and no model is set up"),
        ("--mission damaged.yaml", "damaged.yaml is not a usable mission card"),
        ("--mission lost.yaml", "lost.yaml"),
        ("--mission steps.yaml --mission again/steps.yaml", "2 cards are called 'steps'"),
        ("--mission secret.yaml", "needs --password"),
        ("--model-calls -1", "--model-calls"),
        ("--goal " + "x" * 2001, "longer than 2000"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_had_is_named(refusal, url, flags, cause):
    Path("damaged.yaml").write_text("goal: [Pay")
    Path("secret.yaml").write_text(BY_STEPS.replace("''", "'{{password}}'"))
    Path("again").mkdir()
    Path("again/steps.yaml").write_text(BY_STEPS)
    assert cause in refusal("walk", url, *shlex.split(flags))
    assert not Path("appwalker-out").exists()


def test_a_wrong_key_and_a_server_that_is_away_are_named(refusal, url, model, monkeypatch):
    monkeypatch.setenv("APPWALKER_MODEL_API_KEY", KEY + "-wrong")
    said = refusal("walk", url)
    assert ("APPWALKER_MODEL_API_KEY" in said, "--mode mechanical" in said, KEY in said) == (
        True,
        True,
        False,
    )
    model.close()
    assert model.site.url in refusal("walk", url, "--mode", "ai")
    assert planned(url, mode="mechanical").config.mode == "mechanical"


def test_the_mode_is_hybrid_where_a_model_is_set_up(url, model, refusal):
    assert (planned(url).config.mode, planned(url, mode="AI").config.mode) == ("hybrid", "ai")
    assert "uses none" in refusal("walk", url, "--mode", "mechanical", "--mission", "goal.yaml")
    assert "goal was not used" in planned(url, mode="mechanical", goal="Pay").notes[0]
    model.script["check"] = Status(500)
    assert "did not pass its check" in planned(url).notes[0]


def test_a_card_with_steps_needs_no_model(url):
    config = planned(url, mission=["steps.yaml"]).config
    assert (config.mode, [card.name for card in config.missions]) == ("mechanical", ["steps"])


def test_the_file_and_the_variables_set_them_too(url, model):
    Path("appwalker.toml").write_text(
        'goal = "Pay"\nmission = ["goal.yaml", "steps.yaml"]\nmodel-calls = 7\nfail-on-judgement = true'
    )
    config = planned(url, {"APPWALKER_MODEL_TOKENS": "900", "APPWALKER_MODE": "ai"}).config
    assert (config.mode, config.goal, config.fail_on_judgement) == ("ai", "Pay", True)
    assert (config.model_calls, config.model_tokens, len(config.missions)) == (7, 900, 2)
    for options in ({}, {"exclude_defaults": True}):  # as a job holds them, and as "Walk again" does
        dumped = [card.model_dump(mode="json", **options) for card in config.missions]
        assert cards_in(dumped, "missions") == config.missions
