import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from appwalker.settings import Settings
from appwalker.storage.archive import Archive
from tests.support.fleet import environment
from tests.support.ten_states import ten_states

TOOLS = {
    "walk_app", "get_app_walk", "list_app_walks", "stop_app_walk",
    "ensure_tester_vm", "enumerate_dom_links", "get_browser_diagnostics",
    "get_pending_checkpoint", "submit_scenario_checkpoint", "get_checkpoint",
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.acceptance
def test_an_agent_walks_an_app_and_judges_its_scenarios_across_a_restart(over_stdio, site, tmp_path):
    app, home, progress = site(ten_states()), tmp_path / "home", []
    with over_stdio(home) as agent:
        assert set(agent.tools()) >= TOOLS
        assert not home.exists(), "listing the tools starts nothing"
        start = {"app_url": app.url, "fuzz": "valid", "mining_verification": "polling"}
        waiting = agent("walk_app", **start, wait_seconds=200, progress=progress)
        walk_id = waiting["walk_id"]
        assert (waiting["status"], "get_pending_checkpoint" in waiting["next"]) == ("running", True)
        assert "states" in progress[0]
        first = agent("get_pending_checkpoint", walk_id=walk_id)["checkpoint"]

    with over_stdio(home) as agent:
        assert agent("get_pending_checkpoint", walk_id=walk_id)["checkpoint"] == first
        for _ in range(3):
            asked = agent("get_pending_checkpoint", walk_id=walk_id, wait_seconds=25)["checkpoint"]
            verdict = "fail" if asked["context"]["finding"]["category"] == "dead_control" else "pass"
            agent("submit_scenario_checkpoint", checkpoint_id=asked["checkpoint_id"], verdict=verdict)
        out = tmp_path / "out"
        walk = agent("get_app_walk", walk_id=walk_id, wait_seconds=60, include_states=True, out_dir=str(out))
        assert (walk["status"], len(walk["states"]), len(walk["scenario_ids"])) == ("completed", 10, 2)
        assert Path(unquote(urlsplit(walk["report_url"]).path)).is_file()

        worst = agent("get_app_walk", walk_id=walk_id, finding_id=walk["findings"][0]["finding_id"])
        scenario = worst["scenario"]
        assert (worst["finding"]["severity"], worst["finding"]["target_label"]) == ("blocker", "Sharpen")
        assert [step["action_type"] for step in scenario["steps"]][-2:] == ["click", "assert_no_error"]
        assert (
            Path(scenario["test_file"]).read_text()
            == (out / "scenarios" / f"test_{scenario['name']}.py").read_text()
        )

        saved = tmp_path / "state.json"
        cookie = {"name": "sid", "value": "c-51d7e0a9b3", "domain": "127.0.0.1", "path": "/"}
        saved.write_text(json.dumps({"cookies": [cookie], "origins": []}))
        agent("ensure_tester_vm", url=app.url + "/pots", session_file=str(saved))
        assert app.asked("/pots")[-1].cookies == {"sid": cookie["value"]}


def test_stdout_carries_only_the_protocol_and_a_walk_left_behind_gets_its_report(site, tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    start = {"name": "walk_app", "arguments": {"app_url": site(ten_states()).url, "delay_s": 30}}
    argv, pipes = [sys.executable, "-m", "appwalker_services.cli", "mcp"], subprocess.PIPE
    with subprocess.Popen(
        argv, stdin=pipes, stdout=pipes, env=environment(home=tmp_path), text=True
    ) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline()) if "id" in message else None

        assert send(id=1, method="initialize", params=hello)["result"]["serverInfo"]["name"] == "appwalker"
        send(method="notifications/initialized")
        started = send(id=2, method="tools/call", params=start)["result"]["structuredContent"]
        assert (server.communicate()[0], server.returncode) == ("", 0)
    assert Archive.of(Settings(home=tmp_path)).walk(started["walk_id"]).status == "stopped"


def test_a_missing_browser_is_the_calls_error(over_stdio, tmp_path):
    with over_stdio(tmp_path, APPWALKER_CHROMIUM=str(tmp_path / "none")) as agent:
        assert "APPWALKER_CHROMIUM" in agent.refusal("ensure_tester_vm")
        assert "session_file" in agent.tools()["walk_app"].input_schema["properties"]
