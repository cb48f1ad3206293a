"""Holds one browser context to its job's address rule.

The interceptor asks it about each request. What that never sees (a WebSocket, a source map) meets it at
the SOCKS proxy, which also connects to the very address that was checked, whatever DNS would answer next.
"""

import re
import shlex
import threading
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from urllib.request import getproxies_environment

from appwalker.records.address_rule import Address, AddressRule, endpoint_of, is_loopback, look_up, plain_host
from appwalker.runtime import own_ports
from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.cdp import Json
from appwalker_services.actuator.drivers.chromium.socks_proxy import SocksProxy

_SOCKS_FAILED = "ERR_SOCKS_CONNECTION_FAILED"
_UNKNOWN = "its address could not be checked"


class AddressGuard:
    def __init__(self, rule: AddressRule, on_refusal: Callable[[str, str], None]) -> None:
        """`on_refusal` gets the address and the reason for each connection that the proxy refuses."""
        self._rule = rule
        self._on_refusal = on_refusal
        self._flags: list[str] = []
        self._answers: dict[str, Sequence[Address]] = {}
        self._rulings: dict[tuple[str, int], str | None] = {}
        self._sockets: dict[str, str] = {}
        self._socks: SocksProxy | None = None

    def context_options(self, browser: Browser, app_url: str) -> Json:
        self._flags = shlex.split(browser.settings.chromium_args)
        if not _may_use_socks(browser.settings, self._flags):
            return {}
        self._socks = SocksProxy(self._route, lambda: browser.is_lost)
        direct = ["<-loopback>"]  # or Chromium would go around a proxy to loopback and link-local addresses
        if is_loopback(app_url) and not self._rule_on(*(endpoint := endpoint_of(app_url))):
            host, port = endpoint
            direct.append(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
        return {"proxyServer": f"socks5://127.0.0.1:{self._socks.port}", "proxyBypassList": ",".join(direct)}

    def close(self) -> None:
        if self._socks:
            self._socks.close()

    def postpones(self, method: str, params: Json, take_again: Callable[[], None]) -> bool:
        """Sees each event first. The thread that reads events must not wait for DNS."""
        self._name_real_cause(method, params)
        endpoint = _endpoint(params["request"]["url"]) if method == "Fetch.requestPaused" else None
        if endpoint is None or endpoint in self._rulings:
            return False

        def rule_and_go_on() -> None:
            self._rule_on(*endpoint)
            take_again()

        threading.Thread(target=rule_and_go_on, daemon=True).start()
        return True

    def refusal(self, url: str) -> str | None:
        if url.startswith(("data:", "blob:", "about:")):
            return None
        endpoint = _endpoint(url)
        return "it is no http or https URL" if endpoint is None else self._rulings.get(endpoint, _UNKNOWN)

    def is_unknown(self, url: str) -> bool:
        """Whether the host has no address. Behind an operator's proxy, only the proxy can tell."""
        endpoint = _endpoint(url)
        return bool(self._socks and endpoint and not self._answers.get(endpoint[0], True))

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
                is_refused = self._rulings.get(_endpoint(url) or ("", 0))
                cause = "ERR_BLOCKED_BY_CLIENT" if is_refused else "ERR_CONNECTION_REFUSED"
                record[field] = text.replace(_SOCKS_FAILED, cause)

    def _route(self, host: str, port: int) -> Sequence[Address]:
        host = plain_host(host)
        if reason := self._rule_on(host, port):
            self._on_refusal(f"{host}:{port}", reason)
            return []
        return self._resolve(host)

    def _rule_on(self, host: str, port: int) -> str | None:
        rule = self._rule.model_copy(update={"forbidden": [*self._rule.forbidden, *own_ports.addresses()]})
        ruling = self._rulings[host, port] = rule.refusal(host, port, self._resolve)
        return ruling

    def _resolve(self, host: str) -> Sequence[Address]:
        """A context keeps its first answer for each name."""
        if host not in self._answers:
            target = mapped(host, self._flags)
            self._answers.setdefault(host, look_up(target) if target else [])
        return self._answers[host]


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


def _endpoint(url: str) -> tuple[str, int] | None:
    try:
        return endpoint_of(url)
    except ValueError:
        return None
