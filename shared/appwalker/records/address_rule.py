"""Where a walk that was asked for over the network may connect."""

import ipaddress
import re
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from urllib.parse import unquote, urlsplit

from appwalker.records.base import Record

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Sequence[Address]]

_METADATA_ADDRESSES = frozenset(
    map(
        ipaddress.ip_address,
        ("100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254"),
    )
)
_METADATA_NAMES = frozenset({"metadata.google.internal", "metadata.goog", "metadata.tencentyun.com"})
_CARRY_IPV4 = (IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))
_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_LOOPBACK = (IPv4Address("127.0.0.1"), IPv6Address("::1"))
_PATTERN = re.compile(r"(?:\[(?P<v6>[\da-f:.]+)\]|(?P<name>[\w*.-]+))(?::(?P<port>\d{1,5}))?")


@dataclass(frozen=True)
class HostPattern:
    """`shop.test`, `*.shop.test`, `10.0.0.7`, each with or without `:PORT`, or a network: `10.0.0.0/8`."""

    name: str = ""
    port: int | None = None
    network: IPv4Network | IPv6Network | None = None

    def names(self, host: str, port: int) -> bool:
        return self.port in (None, port) and bool(self.name) and fnmatchcase(host, self.name)

    def holds(self, address: Address) -> bool:
        return self.network is not None and address in self.network


@lru_cache(maxsize=1024)
def host_pattern(text: str) -> HostPattern:
    """Raises ValueError. An origin stands for its host and port."""
    if "://" in text:
        return HostPattern(*endpoint_of(text))
    if "/" in text:
        return HostPattern(network=ipaddress.ip_network(text, strict=False))
    found = _PATTERN.fullmatch(text.lower())
    if not found or int(found["port"] or 0) > 65535:
        raise ValueError(f"{text[:80]!r} is no HOST, HOST:PORT or network")
    return HostPattern(
        plain_host(found["v6"] or found["name"]), int(found["port"]) if found["port"] else None
    )


class AddressRule(Record):
    allowed: list[str] = []
    """Host patterns. With any given, nothing else may be reached."""
    forbidden: list[str] = []
    """Host patterns, under any name that leads to them. `localhost` is every address of the machine."""

    def refusal(self, host: str, port: int, resolve: Resolver) -> str | None:
        """Why the connection may not be made. A name is looked up only where the answer depends on it."""
        if host in _METADATA_NAMES:
            return "it is a cloud's metadata service"
        allowed = [host_pattern(text) for text in self.allowed]
        if allowed and not any(pattern.names(host, port) for pattern in allowed):
            found = resolve(host) if any(pattern.network for pattern in allowed) else ()
            if not found or not all(any(p.holds(address) for p in allowed) for address in found):
                return "it is not on the operator's allow-list"
        addresses = resolve(host)
        if any(address.is_link_local or address in _METADATA_ADDRESSES for address in addresses):
            return "it is a link-local or metadata address"
        for pattern in map(host_pattern, self.forbidden):
            if pattern.names(host, port) or _leads_to(addresses, port, pattern, resolve):
                return "it is one of the fleet's own ports, or the operator forbids it"
        return None


def _leads_to(addresses: Sequence[Address], port: int, pattern: HostPattern, resolve: Resolver) -> bool:
    if pattern.network:
        return any(map(pattern.holds, addresses))
    if pattern.port not in (None, port) or "*" in pattern.name:
        return False
    theirs = resolve(pattern.name)
    if any(address.is_loopback or address.is_unspecified for address in theirs):
        return any(map(is_this_machine, addresses))
    if pattern.port in _PORTS.values() and _literal(pattern.name) is None:
        return False  # on these ports, one address often serves many names
    return not set(theirs).isdisjoint(addresses)


def is_loopback(url: str) -> bool:
    """As the host is written: no name is looked up."""
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or host.endswith(".localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def endpoint_of(url: str) -> tuple[str, int]:
    """The host and port that a browser would connect to. Raises ValueError."""
    parts = urlsplit(url.replace("\\", "/"))
    if parts.scheme not in _PORTS or not parts.hostname:
        raise ValueError("it must be an http or https URL")
    return plain_host(unquote(parts.hostname)), _PORTS[parts.scheme] if parts.port is None else parts.port


def plain_host(host: str) -> str:
    """One spelling for each host: `0x7F.1`, `2130706433` and `::ffff:127.0.0.1` are `127.0.0.1`."""
    host = (host if host.isascii() else host.encode("idna").decode()).lower().rstrip(".")
    address = _literal(host)
    return host if address is None else str(address)


def look_up(host: str) -> Sequence[Address]:
    """Empty where the name is unknown."""
    if (address := _literal(host)) is not None:
        return [address]
    if host == "localhost" or host.endswith(".localhost"):  # browsers never ask DNS for these
        return _LOOPBACK
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        return []
    found = (_literal(str(answer[4][0])) for answer in answers)
    return list(dict.fromkeys(address for address in found if address is not None))


def is_this_machine(address: Address) -> bool:
    if address.is_loopback or address.is_unspecified:
        return True
    try:  # only an address of its own can be bound, and binding sends nothing
        with socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6) as probe:
            probe.bind((str(address), 0))
    except OSError:
        return False
    return True


def _literal(host: str) -> Address | None:
    try:
        if ":" not in host:
            return IPv4Address(socket.inet_aton(host))
        address = IPv6Address(host.partition("%")[0])
    except (OSError, ValueError):
        return None
    if any(address in network for network in _CARRY_IPV4):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address
