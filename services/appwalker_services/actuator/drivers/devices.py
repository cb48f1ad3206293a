"""Which protocol reaches a job's device, and the `Platform` that holds the connection."""

import contextlib
from collections.abc import Iterator
from urllib.parse import urlsplit

from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.settings import Settings
from appwalker.web.urls import origin_of
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.adb.device import AdbDevice
from appwalker_services.actuator.drivers.adb.server import AdbServer
from appwalker_services.actuator.drivers.appium.android import AppiumAndroid
from appwalker_services.actuator.drivers.appium.apple import AppiumApple
from appwalker_services.actuator.drivers.appium.webdriver import WebDriverSession
from appwalker_services.actuator.drivers.native.device import Device
from appwalker_services.actuator.drivers.native.driver import DeviceDriver
from appwalker_services.actuator.drivers.native.focus_graph import FocusGraph
from appwalker_services.actuator.drivers.native.views import parsed
from appwalker_services.actuator.drivers.roku.device import RokuDevice, ask, ecp_client


class DevicePlatform:
    """It is connected for one walk at a time."""

    capabilities = driver.Capabilities()
    version = "a device"
    is_lost = False

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._walk_id = ""
        self._device: Device | None = None
        self._graphs: dict[str, FocusGraph] = {}
        self._last: DeviceDriver | None = None

    def open(self, options: driver.DriverOptions) -> driver.Driver:
        """The driver before it is no longer fit, since this one restarts the app."""
        if self._last:
            self._last.close()
        if self._device is None or options.job.walk_id != self._walk_id:
            self.close()
            self._device = connect(options.job, options.login or Login(), self._settings)
            self._walk_id, self._graphs = options.job.walk_id, {}
        may_clear = options.job.config.may_clear_data
        self._last = DeviceDriver(self._device, self._graphs, options, may_clear=may_clear)
        return self._last

    def close(self) -> None:
        device, self._device = self._device, None
        with contextlib.suppress(driver.DeviceTrouble):
            if device:
                device.close()


def connect(job: WalkJob, login: Login, settings: Settings) -> Device:
    system, app = urlsplit(job.app_url)[:2]
    url, file = login.appium_url or settings.appium_url, settings.install
    if login.has_credentials:
        raise driver.DeviceTrouble("A device walk cannot log in. Log in by hand, and leave out --clear-data.")
    if login.capabilities and (system == "roku" or not url):
        raise driver.DeviceTrouble("Capabilities are for Appium. Give --appium-url, or leave them out.")
    if system == "roku":
        return RokuDevice(job.app_url, settings)
    if system == "android" and not url:
        return AdbDevice(_adb_server(settings), job.config.device, app, file)
    if not url:
        raise driver.DeviceTrouble("An iOS or tvOS app is walked through Appium: give --appium-url.")
    named = {name.removeprefix("appium:"): value for name, value in login.capabilities.items()}
    capabilities = {**({"udid": job.config.device} if job.config.device else {}), **named}
    if system == "android":
        return AppiumAndroid(url, app, capabilities, file)
    return AppiumApple(url, app, capabilities, file, is_tv=system == "tvos")


def reachable(settings: Settings) -> Iterator[str]:
    """A line for each device and server that answers. One that is set up and does not is an error."""
    registered = [one.partition(":") for one in settings.device_names]
    if url := settings.appium_url:
        with contextlib.closing(WebDriverSession(url)) as session:
            yield f"Appium {session.status().get('build', {}).get('version', '')} at {origin_of(url)}"
    needs_adb = not url and any(system == "android" for system, _, _ in registered)
    with contextlib.nullcontext() if needs_adb else contextlib.suppress(driver.DeviceTrouble):
        for serial, state in _adb_server(settings).devices().items():
            yield f"android:{serial}" + ("" if state == "device" else f" ({state}, so not usable)")
    for address in (address for system, _, address in registered if system == "roku"):
        with ecp_client(address) as ecp:
            yield f"roku:{address} ({parsed(ask(ecp, 'GET', 'query/device-info')).findtext('model-name')})"


def _adb_server(settings: Settings) -> AdbServer:
    if settings.adb_server == "off":
        raise driver.DeviceTrouble("APPWALKER_ADB_SERVER is off. Set it to HOST:PORT, or give --appium-url.")
    return AdbServer(settings.adb_server)
