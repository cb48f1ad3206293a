"""Holds one browser context to its job's address rule.

The interceptor asks it about each request. What that never sees (a WebSocket, a source map) meets it at
the SOCKS proxy, which also connects to the very address that was checked, whatever DNS would answer next.
"""

import threading
from collections.abc import Callable, Sequence

from appwalker.records.address_rule import Address, AddressRule, endpoint_of, look_up, plain_host
from appwalker.runtime import own_ports
from appwalker_services.actuator.drivers.web.socks_proxy import SocksProxy

_UNKNOWN = "its address could not be checked"


class AddressGuard:
    def __init__(self, rule: AddressRule, on_refusal: Callable[[str, str], None]) -> None:
        """`on_refusal` gets the address and the reason for each connection that the proxy refuses."""
        self._rule = rule
        self._on_refusal = on_refusal
        self._answers: dict[str, Sequence[Address]] = {}
        self._rulings: dict[tuple[str, int], str | None] = {}
        self._socks: SocksProxy | None = None

    def open_proxy(self, is_over: Callable[[], bool]) -> int:
        """Returns its port."""
        self._socks = SocksProxy(self._route, is_over)
        return self._socks.port

    def close(self) -> None:
        if self._socks:
            self._socks.close()

    def postpones(self, url: str, take_again: Callable[[], None]) -> bool:
        """For an address that has no ruling yet. The thread that reads events must not wait for DNS."""
        endpoint = _endpoint(url)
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

    def has_refused(self, url: str) -> bool:
        return bool(self._rulings.get(_endpoint(url) or ("", 0)))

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
            self._answers.setdefault(host, self._look_up(host))
        return self._answers[host]

    def _look_up(self, host: str) -> Sequence[Address]:
        return look_up(host)


def _endpoint(url: str) -> tuple[str, int] | None:
    try:
        return endpoint_of(url)
    except ValueError:
        return None
