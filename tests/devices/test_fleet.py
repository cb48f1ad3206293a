"""Which tester a walk goes to, and device walks that the gateway starts."""

from datetime import UTC, datetime

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.runtime.roster import Member
from appwalker.runtime.routing import routed
from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from tests.devices.shed import APP
from tests.support.fleet import ProcessFleet
from tests.support.gateways import serving

WALKS = "/api/tests/app-walks"
DRIVES = {
    "web": ["chromium"],
    "fox": ["chromium", "firefox"],
    "lab": ["android:a1", "android:a2", "roku:tv:8060", "ios:u1"],
}


def route(url, login=None, tester=None, **config):
    members = [
        Member(
            worker_id=name,
            service="actuator",
            vm_name=name,
            capacity=1,
            seen_at=datetime.now(UTC),
            drives=drives,
        )
        for name, drives in DRIVES.items()
    ]
    job = routed(WalkJob(app_url=url, vm_name=tester, config=WalkConfig(**config)), login, lambda: members)
    return job.vm_name, job.config.device, job.config.workers


def test_a_job_goes_only_to_a_tester_that_can_drive_it():
    assert route("http://shop.test") == (None, None, 2)
    assert route("http://shop.test", browser="firefox") == ("fox", None, 2)
    assert route(f"android://{APP}", device="a2") == ("lab", "a2", 1)
    assert route(f"ios://{APP}") == ("lab", "u1", 1)
    assert route("roku://tv:8060/dev") == ("lab", "tv:8060", 1)
    assert route(f"tvos://{APP}", Login(appium_url="https://cloud.test")) == ("fox", None, 1)


@pytest.mark.parametrize(
    ("url", "given", "said"),
    [
        (f"android://{APP}", {}, "name one of a1, a2"),
        (f"android://{APP}", {"device": "a3"}, "APPWALKER_DEVICES=android:a3"),
        (f"ios://{APP}", {"tester": "web"}, "no tester has it"),
        ("roku://other/dev", {}, "APPWALKER_DEVICES=roku:other"),
        ("http://shop.test", {"browser": "firefox", "tester": "web"}, "no tester has firefox"),
    ],
)
def test_one_that_nobody_can_drive_is_refused(url, given, said):
    with pytest.raises(AppWalkerError, match=said):
        route(url, **given)


@pytest.mark.slow
def test_rest_mcp_and_the_dashboard_start_walks_that_take_turns_and_keep_the_key_out(bench, over_http):
    device = bench("appium android touch")
    url, capabilities = (
        device.login.appium_url,
        device.login.capabilities | {"cloud:accessKey": "k3y-0f-the-cloud"},
    )
    asked = {"app_url": device.url, "allow_writes": True, "max_actions": 2, "max_depth": 0, "appium_url": url}
    typed = "\n".join(f"{name}={value}" for name, value in capabilities.items())

    with embedded(device.settings) as client, serving(client, device.settings) as gateway:
        ann = gateway.caller("ann")
        refused = ann.post(WALKS, json=asked | {"allow_writes": None})
        barred = ann.post(WALKS, json=asked | {"appium_url": gateway.url})
        ids = [ann.post(WALKS, json=asked | {"capabilities": capabilities}).json()["walk_id"]]
        with over_http(gateway, "ann") as agent:
            ids.append(agent("walk_app", **asked, capabilities=capabilities)["walk_id"])
        form = ann.post("/new-walk", data=asked | {"capabilities": typed}, headers={"Origin": gateway.url})
        walks = [client.wait(one, 120) for one in (*ids, form.headers["Location"].rpartition("/")[2])]

    assert [(one.json()["field"], one.status_code) for one in (refused, barred)] == [
        ("allow_writes", 422),
        ("appium_url", 422),
    ]
    assert [(one.status, one.states[0].route_template) for one in walks] == [("completed", "/Shed")] * 3
    assert not [one for one in device.folder.rglob("*") if one.is_file() and b"k3y-0f" in one.read_bytes()]


@pytest.mark.slow
def test_a_tester_with_no_browser_registers_its_device_and_walks_it(bench):
    device = bench("adb android touch")
    with ProcessFleet() as fleet:
        own = {"browser": "none", "devices": "android:shed-1", "adb_server": device.settings.adb_server}
        tester = fleet.add("actuator", vm_name="lab", **own)
        fleet.start("frontier", "diagnostics", "deduper", "emitter")
        tester.await_start()

        walk = fleet.client.walk(device.job(max_actions=2))

        assert [one.drives for one in fleet.client.roster.testers()] == [["android:shed-1"]]
    assert (walk.status, walk.vm_name, walk.config.device) == ("completed", "lab", "shed-1")


def test_a_list_of_devices_that_is_none_is_refused():
    with pytest.raises(ValueError, match="devices"):
        Settings(devices="emulator-5554")
