"""Which URLs a walk may open, and which belong to the app."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from appwalker.records.address_rule import is_loopback
from appwalker.records.job import WalkJob
from appwalker.web.urls import host_of, matches, origin_of


class Scope:
    def __init__(self, origins: Iterable[str], exclude: Iterable[str] = ()) -> None:
        self.origins = frozenset(filter(None, map(origin_of, origins)))
        self._exclude = tuple(exclude)
        self.matched: set[str] = set()
        """The exclusions that have applied so far."""

    @classmethod
    def of(cls, job: WalkJob) -> "Scope":
        """The start URL's origin, its https and www twins, and those that the user allowed."""
        return cls([*_twins(job.app_url), *job.config.allow_origins], job.config.exclude)

    def allows_origin(self, url: str) -> bool:
        return origin_of(url) in self.origins

    def excludes(self, url: str) -> bool:
        found = [pattern for pattern in self._exclude if matches(pattern, url)]
        self.matched.update(found)
        return bool(found)

    def may_open(self, url: str) -> bool:
        return self.allows_origin(url) and not self.excludes(url)

    def is_app(self, url: str) -> bool:
        """Whether a failure at this URL is the app's own: another loopback port or a sibling subdomain is."""
        url = url.removeprefix("blob:")
        return any(_same_site(origin, origin_of(url)) for origin in self.origins)


def _twins(url: str) -> list[str]:
    scheme, _, address = origin_of(url).partition("://")
    addresses = [address]
    if host_of(url).rpartition(".")[2].isalpha() and "." in address:
        addresses.append(address[4:] if address.startswith("www.") else f"www.{address}")
    return [f"{twin}://{address}" for twin in {scheme, "https"} for address in addresses]


@lru_cache(maxsize=1024)
def _same_site(one: str, other: str) -> bool:
    if not other:
        return False
    if is_loopback(one) or is_loopback(other):
        return is_loopback(one) and is_loopback(other)
    return _site(host_of(one)) == _site(host_of(other))


def _site(host: str) -> str:
    if not host.rpartition(".")[2].isalpha():
        return host
    return str(_suffixes().privatesuffix(host) or host)


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
