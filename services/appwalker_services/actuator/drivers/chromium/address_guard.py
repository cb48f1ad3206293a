"""The address guard, under Chromium's own flags for hosts and proxies."""

import re
import shlex
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from urllib.request import getproxies_environment

from appwalker.records.address_rule import Address, AddressRule, endpoint_of, is_loopback, look_up
from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.web.address_guard import AddressGuard
from appwalker_services.actuator.drivers.web.calls import Json

_SOCKS_FAILED = "ERR_SOCKS_CONNECTION_FAILED"


class CdpGuard(AddressGuard):
    def __init__(self, rule: AddressRule, on_refusal: Callable[[str, str], None]) -> None:
        super().__init__(rule, on_refusal)
        self._flags: list[str] = []
        self._sockets: dict[str, str] = {}

    def context_options(self, browser: Browser, app_url: str) -> Json:
        self._flags = shlex.split(browser.settings.chromium_args)
        if not _may_use_socks(browser.settings, self._flags):
            return {}
        proxy_port = self.open_proxy(lambda: browser.is_lost)
        direct = ["<-loopback>"]  # or Chromium would go around a proxy to loopback and link-local addresses
        if is_loopback(app_url) and not self._rule_on(*(endpoint := endpoint_of(app_url))):
            host, port = endpoint
            direct.append(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
        return {"proxyServer": f"socks5://127.0.0.1:{proxy_port}", "proxyBypassList": ",".join(direct)}

    def postpones_event(self, method: str, params: Json, take_again: Callable[[], None]) -> bool:
        """Sees each event first."""
        self._name_real_cause(method, params)
        return method == "Fetch.requestPaused" and self.postpones(params["request"]["url"], take_again)

    def _name_real_cause(self, method: str, params: Json) -> None:
        """To the browser every failure at the proxy looks alike, and a refusal is no bug of the app's."""
        if method == "Network.webSocketCreated":
            self._sockets[params["requestId"]] = params["url"]
        elif method == "Network.webSocketClosed":
            self._sockets.pop(params["requestId"], None)
        record = params.get("entry", params)
        for field in ("errorText", "errorMessage", "text"):
            if _SOCKS_FAILED in (text := str(record.get(field, ""))):
                url = self._sockets.get(params.get("requestId", "")) or "".join(text.split("'")[1:2])
                cause = "ERR_BLOCKED_BY_CLIENT" if self.has_refused(url) else "ERR_CONNECTION_REFUSED"
                record[field] = text.replace(_SOCKS_FAILED, cause)

    def _look_up(self, host: str) -> Sequence[Address]:
        target = mapped(host, self._flags)
        return look_up(target) if target else []


def mapped(host: str, flags: Sequence[str]) -> str | None:
    """The host after Chromium's `--host-resolver-rules`, which hold for the proxy too. None: not found."""
    given = [flag.partition("=")[2] for flag in flags if flag.startswith("--host-resolver-rules=")]
    rules = [words for rule in "".join(given[-1:]).lower().split(",") if len(words := rule.split()) > 1]
    matching = [words for words in rules if fnmatchcase(host, words[1])]
    if not matching or any(words[0] == "exclude" for words in matching):
        return host
    target = re.sub(r":\d+$", "", matching[0][-1]).strip("[]")
    return None if target.endswith("notfound") else target


def _may_use_socks(settings: Settings, flags: Sequence[str]) -> bool:
    """A browser elsewhere cannot reach ours, and one behind another proxy must go on using that."""
    has_proxy = any(flag.startswith("--proxy-") for flag in flags) or (
        "--no-proxy-server" not in flags and bool(getproxies_environment().keys() & {"http", "https", "all"})
    )
    return not (settings.cdp_url or has_proxy)
