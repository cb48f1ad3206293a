"""Whole walks of the native garden, through each protocol, by touch and with a remote control."""

import pytest

from appwalker_services.cli.embedded import embedded
from tests.devices.shed import BUGS, OF_THE_FOCUS
from tests.support.walks import alarms

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

EVERY_WAY = [
    "adb android touch", "adb android dpad", "appium android touch", "appium android dpad",
    "appium ios touch", "appium tvos dpad", "ecp roku dpad",
]  # fmt: skip


def ways(*in_ci):
    return [pytest.param(way, marks=() if way in in_ci else pytest.mark.acceptance) for way in EVERY_WAY]


def planted(way):
    """Only Android logs a hang."""
    unseen = ({"hang"} if "android" not in way else set()) | (OF_THE_FOCUS if "touch" in way else set())
    return {name: words for name, words in BUGS.items() if name not in unseen}


@pytest.mark.parametrize("way", ways("adb android dpad"))
def test_every_bug_is_found_and_proven_with_no_false_alarm_and_no_harm(bench, way):
    device = bench(way)

    walk = device.walk()

    found = {name: [one for one in alarms(walk) if words in one] for name, words in planted(way).items()}
    assert (walk.status, walk.end_reason) == ("completed", "exhausted"), walk.error
    assert sorted(alarms(walk)) == sorted(one for messages in found.values() for one in messages)
    assert {name: len(messages) for name, messages in found.items()} == dict.fromkeys(found, 1)
    assert {one.reproduction.status for one in walk.findings} <= {"reproduced", "crash_log"}
    assert device.shed.harm == []
    assert {"Archive", "Log out", "Delete all plants"} <= {one.what for one in walk.coverage.held_back}
    assert "held-in-memory" not in walk.model_dump_json()

    device.shed.fixed = True
    with embedded(device.settings) as client:
        results = client.replay(device.job(), device.scenarios, device.login)
    assert [(one.outcome, one.reason) for one in results] == [("passed", "")] * len(device.scenarios)


@pytest.mark.parametrize("way", ways())
def test_the_fixed_twin_gives_nothing(bench, way):
    device = bench(way, fixed=True)

    walk = device.walk()

    assert (walk.end_reason, alarms(walk), device.shed.harm) == ("exhausted", [], [])
    assert ("create", "done") in {(one.kind, one.outcome) for one in walk.flows}
