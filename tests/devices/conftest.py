import contextlib
import uuid

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from tests.devices.adb_stand_in import AdbStandIn
from tests.devices.appium_stand_in import BehindAppium, appium_server
from tests.devices.roku_stand_in import RokuStandIn
from tests.devices.shed import APP, Shed


class Bench:
    """A shed behind one protocol. `way` names it, the system and the input: `adb android dpad`."""

    def __init__(self, request, stack, way, *, fixed):
        protocol, system, self.input = way.split()
        self.shed = Shed(fixed=fixed, has_remote=self.input == "dpad", system=system)
        self.folder = request.getfixturevalue("tmp_path_factory").mktemp("device")
        self.url, self.login, settings = f"{system}://{APP}", None, {}
        if protocol == "adb":
            self.device = stack.enter_context(AdbStandIn(self.shed))
            settings["adb_server"] = self.device.address
        elif protocol == "ecp":
            self.device = stack.enter_context(RokuStandIn(self.shed))
            self.url, settings = self.device.url, dict(self.device.settings)
        else:
            self.device = stack.enter_context(BehindAppium(self.shed, system))
            self.login = Login(
                appium_url=request.getfixturevalue("appium"), capabilities=self.device.capabilities
            )
        if system != "android":
            (file := self.folder / "shed.zip").write_bytes(b"PK shed")
            settings["install"] = file
        self.settings = Settings(home=self.folder, browser="none", **settings)

    def job(self, **config):
        usual = {"allow_writes": True, "clear_data": True, "fuzz": "valid", "input": self.input}
        config = WalkConfig(**{**usual, "time_limit_s": 280, **config})
        return WalkJob(walk_id=uuid.uuid4().hex, app_url=self.url, app_name="shed", config=config)

    def walk(self, **config):
        with embedded(self.settings) as client:
            walk = client.walk(self.job(**config), self.login)
            self.scenarios = [client.archive.scenario(one) for one in walk.scenario_ids]
        return walk


@pytest.fixture(scope="session")
def appium(tmp_path_factory):
    with appium_server(tmp_path_factory.mktemp("appium") / "log") as url:
        yield url


@pytest.fixture
def bench(request):
    with contextlib.ExitStack() as stack:
        yield lambda way, fixed=False: Bench(request, stack, way, fixed=fixed)
