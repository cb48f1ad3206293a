"""The flows and tests that a device's findings become."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from appwalker.records.scenario import Scenario
from appwalker.records.step import Expectation, Step
from appwalker.records.traits import Traits
from appwalker_services.emitter.exports import export_files
from tests.devices.shed import APP

ODD = 'Say "${1}" \\ now\n'


def scenario_of(url, presses=None, label="Weather"):
    leak = Expectation(
        check="leaked_value",
        category="leaked_value",
        cause="",
        message=ODD,
        facts={"text": "NaN"},
        traits=Traits(export="text_absent"),
    )
    steps = [
        Step(action_type="open_url", value=url),
        Step(action_type="click", selector="#weather", target_label=label, presses=presses),
        Step(action_type="click", target_label="Show rainfall", presses=presses and []),
        Step(action_type="assert_check", expect=leak),
    ]
    return Scenario(name="rain", title=ODD, app_url=url, steps=steps)


def verdicts(device, scenarios):
    """Of their exported tests, by name."""
    folder = device.folder / "exported"
    folder.mkdir(exist_ok=True)
    for name, text in (file for one in scenarios for file in export_files(one).items()):
        (folder / name).write_text(text)
    env = {
        "APPIUM_URL": device.login.appium_url,
        "APPIUM_CAPABILITIES": json.dumps(device.login.capabilities),
    }
    env |= {"APP_WAIT_S": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "no_proxy": "*"}
    subprocess.run(
        [sys.executable, "-m", "pytest", "--junitxml=out.xml"],
        cwd=folder,
        env=os.environ | env,
        check=False,
    )
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    return {case.get("name"): "".join(part.tag for part in case) or "passed" for case in cases}


def test_each_system_gets_the_formats_that_can_drive_it():
    assert [
        sorted(export_files(scenario_of(url))) for url in (f"ios://{APP}", f"tvos://{APP}", "roku://tv/dev")
    ] == [
        ["rain.json", "rain.maestro.yaml", "test_rain.py"],
        ["rain.json", "test_rain.py"],
        ["rain.json", "rain.tvloop"],
    ]


def test_a_maestro_flow_taps_or_presses_the_remote_and_runs_no_text():
    by_touch, by_remote = (
        list(yaml.safe_load_all(export_files(scenario_of(f"android://{APP}", presses))["rain.maestro.yaml"]))
        for presses in (None, ["right"])
    )

    assert by_touch[0] == {"appId": APP, "name": 'Say "\\${1}" \\ now'}
    assert by_touch[1] == [
        {"launchApp": {"clearState": False}},
        {"tapOn": {"id": "(.*/)?weather"}},
        {"tapOn": {"text": r"\s*Show\s+rainfall\s*"}},
        {"assertNotVisible": {"text": ".*(?-i:NaN).*"}},
    ]
    assert [one["pressKey"] for one in by_remote[1][1:-1]] == [
        f"Remote Dpad {key}" for key in ("Right", "Center", "Center")
    ]


def test_a_tvloop_flow_has_the_presses_and_says_what_it_cannot_assert():
    flow = json.loads(export_files(scenario_of("roku://tv/dev", ["right"]))["rain.tvloop"])

    assert [one for one in flow["steps"] if "wait" not in one] == [
        "launch",
        {"press": ["right", "select"]},
        {"press": ["select"]},
        {"assert": {"noErrors": True}},
    ]
    assert "a replay only" in flow["name"]


@pytest.mark.slow
def test_an_appium_test_is_red_and_then_green(bench):
    device = bench("appium tvos dpad")
    scenarios = [scenario_of(device.url, ["right"], label=ODD)]
    assert verdicts(device, scenarios) == {"test_rain": "failure"}

    device.shed.fixed = True

    assert verdicts(device, scenarios) == {"test_rain": "passed"}


@pytest.mark.acceptance
@pytest.mark.timeout(900)
@pytest.mark.parametrize("way", ["appium android dpad", "appium ios touch"])
def test_every_test_of_a_walk_is_red_and_then_green(bench, way):
    device = bench(way)
    device.walk()
    assert set(verdicts(device, device.scenarios).values()) == {"failure"}

    device.shed.fixed = True

    assert set(verdicts(device, device.scenarios).values()) == {"passed"}
