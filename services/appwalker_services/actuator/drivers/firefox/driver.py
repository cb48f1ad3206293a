"""One of Firefox's user contexts as a `Driver`."""

import base64
import contextlib
import time
from collections.abc import Mapping, Sequence
from typing import Literal
from urllib.parse import urldefrag

from appwalker.records.evidence import StackFrame
from appwalker.records.login import SavedSession
from appwalker.records.step import Step
from appwalker.web.urls import origin_of
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.firefox.bidi import bytes_in
from appwalker_services.actuator.drivers.firefox.browser import FirefoxBrowser
from appwalker_services.actuator.drivers.firefox.context import UserContext
from appwalker_services.actuator.drivers.firefox.cookies import cookies_of, replace_cookies
from appwalker_services.actuator.drivers.firefox.frames import BidiFrames
from appwalker_services.actuator.drivers.web.calls import result_of
from appwalker_services.actuator.drivers.web.driver import SCREENSHOT_S, PageDriver
from appwalker_services.actuator.drivers.web.interceptor import MAX_DIALOGS
from appwalker_services.actuator.drivers.web.storage import seed_for, stored_in
from appwalker_services.actuator.drivers.web.tab import call_of
from appwalker_services.actuator.drivers.web.traffic import PageExchange
from appwalker_services.actuator.page.sources import function_source

_BEGINS_WITHIN_S = 5.0
_FORMATS = {"jpeg": {"type": "image/jpeg", "quality": 0.65}, "png": {"type": "image/png"}}


class FirefoxPlatform(FirefoxBrowser):
    capabilities = driver.Capabilities(blocks_requests=True, carries_logins=True, fails_requests=True)

    @property
    def version(self) -> str:
        return f"Firefox/{self.connection and self.about['capabilities']['browserVersion']}"

    def open(self, options: driver.DriverOptions) -> driver.Driver:
        return FirefoxDriver(UserContext(self, options), options)


class FirefoxDriver(PageDriver):
    _context: UserContext

    def __init__(self, context: UserContext, options: driver.DriverOptions) -> None:
        super().__init__(context, options)
        self._connection = context.connection
        self._time_zone = ""
        self._seed: str | None = None

    @property
    def _frames(self) -> BidiFrames:
        return BidiFrames(self._context, self.cancelled, is_proof=self._options.is_proof)

    def screenshot(self, format: Literal["jpeg", "png"] = "jpeg") -> bytes | None:
        if (tab := self._context.tab).is_alive:
            with contextlib.suppress(driver.DriverError):
                call = self._connection.post(
                    "browsingContext.captureScreenshot", context=tab.id, format=_FORMATS[format]
                )
                return base64.b64decode(result_of(call, SCREENSHOT_S)["data"])
        return None

    def events(self, *, keep: bool = False) -> driver.Events:
        if self._context.browser.is_lost:
            raise driver.PlatformLost("Firefox has ended.")
        return self._context.events(keep=keep)

    def bodies(
        self, exchanges: Sequence[driver.Exchange], within_s: float
    ) -> Mapping[driver.Exchange, bytes]:
        own = (one for one in exchanges if isinstance(one, PageExchange))
        calls = {
            one: self._connection.post("network.getData", dataType="response", request=one.id) for one in own
        }
        bodies: dict[driver.Exchange, bytes] = {}
        deadline = time.monotonic() + within_s
        for exchange, call in calls.items():
            with contextlib.suppress(driver.DriverError):
                bodies[exchange] = bytes_in(result_of(call, max(deadline - time.monotonic(), 0))["bytes"])
        return bodies

    def interrupt(self) -> list[StackFrame] | None:
        self._context.spoiled = True
        return None if len(self._context.interceptor.dialogs) > MAX_DIALOGS else []

    def freeze(self) -> None:
        """BiDi cannot clear an origin's storage, so the page does it while it is there."""
        super().freeze()
        if self.is_fit and (origin := origin_of(self.window.url)):
            with contextlib.suppress(driver.PageChanged):
                if self._frames.run(call_of(function_source("forget_storage.js"))):
                    self._context.origins.discard(origin)

    def reset(self, session: SavedSession | None) -> None:
        self._remove_seed()
        if any(self._context.origins):
            self._context.dispose()
            self._context, self._time_zone = UserContext(self._context.browser, self._options), ""
        else:
            self.blank()  # which also ends the history that Back can reach
            self._connection.call("browsingContext.activate", context=self._context.tab.id)
        if self._time_zone:
            self._move_to("")
        replace_cookies(self._context, session.cookies if session else [], self._options.job.app_url)
        if session and (source := seed_for(session)):
            script = {"functionDeclaration": f"() => {source}", "userContexts": [self._context.id]}
            self._seed = self._connection.call("script.addPreloadScript", **script)["script"]

    def blank(self) -> None:
        if (tab := self._context.tab).url != "about:blank":
            self._frames.wait(
                self._connection.post(
                    "browsingContext.navigate", context=tab.id, url="about:blank", wait="complete"
                )
            )

    def saved_session(self) -> SavedSession:
        return SavedSession(cookies=cookies_of(self._context), origins=stored_in(self._frames))

    def _open(self, url: str) -> None:
        tab = self._context.tab
        if "#" in url and urldefrag(url).url == urldefrag(tab.url).url:
            self.blank()  # or only the fragment would change
        self._go("browsingContext.navigate", url=url, wait="none")

    def _traverse(self, step: Step) -> None:
        if step.action_type == "reload":
            self._go("browsingContext.reload", wait="none")
        elif self._frames.run("window.navigation?.canGoBack ?? history.length > 2"):
            self._go("browsingContext.traverseHistory", delta=-1)
        else:
            raise driver.Impossible("there is no page to go back to")

    def _go(self, method: str, **params: object) -> None:
        """A load that fails is told by its request, as any other is."""
        context, tab = self._context, self._context.tab
        before = (tab.url, tab.documents, context.traffic.endings)
        call = self._connection.post(method, context=tab.id, **params)

        def has_begun() -> bool:
            return context.is_asking_for_page or (tab.url, tab.documents, context.traffic.endings) != before

        if not context.wait_until(has_begun, _BEGINS_WITHIN_S) and call.done() and call.exception():
            raise driver.Impossible(f"{params.get('url', 'the page')} cannot be opened: {call.exception()}")

    def _move_to(self, time_zone: str) -> None:
        try:
            self._connection.call(
                "emulation.setTimezoneOverride", timezone=time_zone or None, userContexts=[self._context.id]
            )
        except driver.PageChanged:
            raise driver.Impossible(f'"{time_zone}" is no time zone that the browser knows') from None
        self._time_zone = time_zone

    def _remove_seed(self) -> None:
        if self._seed:
            self._connection.post("script.removePreloadScript", script=self._seed)
        self._seed = None
