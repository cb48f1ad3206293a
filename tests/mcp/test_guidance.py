"""What the server tells an agent besides results."""

import pytest

from appwalker_services.gateway.mcp.argument_names import in_tool_words
from tests.support.servers import free_port


@pytest.fixture(scope="module")
def agent(over_stdio, tmp_path_factory):
    with over_stdio(tmp_path_factory.mktemp("home")) as started:
        yield started


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Pass --allow-writes.", "Pass allow_writes."),
        ("Raise --time-limit.", "Raise walk_app's time_limit_s."),
        ("app_url: it is no URL", "url: it is no URL"),
        ("config.allow_writes: no", "allow_writes: no"),
    ],
)
def test_an_error_names_the_tools_own_arguments(said, meant):
    assert in_tool_words(said, ["url", "allow_writes"]) == meant


def test_the_prompt_teaches_the_loop_with_tools_that_exist(agent):
    text = agent.prompt("test_my_app", url="http://localhost:3000", spec="Guests book rooms")
    loop = ["walk_app", "describe_app", "check_expectations", "get_app_walk", "verify_finding"]

    assert sorted(loop, key=text.index) == loop and set(loop) <= set(agent.tools())
    assert text.startswith("# Test an app") and text.endswith("Guests book rooms")


def test_a_step_that_crashes_the_open_page_is_named(agent, site):
    app = site("<h1>Shop</h1><button onclick='document.body.replaceChildren(); total()'>Show total</button>")
    steps = [{"action_type": "click", "target_label": "Show total"}]

    said = str(agent("ensure_tester_vm", url=app.url, steps=steps))

    assert "crashed the page" in said and "total is not defined" in said and "now blank" in said


def test_a_start_that_fails_is_told_in_the_tools_words(agent):
    refusal = agent.refusal(
        "walk_app", app_url=f"http://127.0.0.1:{free_port()}", start="echo broken; exit 1"
    )

    assert refusal.endswith("start: the command ended with status 1. It said: broken") and "--" not in refusal
