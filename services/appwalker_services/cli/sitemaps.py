"""A sitemap as a source of start URLs: XML, an index, a plain list or a robots.txt, gzipped or not."""

import re
import time
import zlib
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

import httpx

from appwalker.errors import AppWalkerError
from appwalker.records.address_rule import is_loopback
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.secrets.saved_logins import covers
from appwalker.text.files import decode
from appwalker.web.addresses import page_url
from appwalker.web.scope import Scope
from appwalker.web.urls import host_of, is_web_url, origin_of, rough_route

MAX_BYTES = 50 * 1024 * 1024  # the protocol's own limit for one file
MAX_FILES = 50
MAX_PAGES_READ = 100_000
MAX_START_URLS = 1000
MAX_REDIRECTS = 5
TIMEOUT_S = 30


@dataclass
class Sitemap:
    urls: list[str] = field(default_factory=list)
    left_out: int = 0
    """Pages that are out of scope, or past the limit."""
    unread: int = 0
    """Files of an index that are out of scope, past a limit, or broken."""
    mapped: list[str] = field(default_factory=list)
    """The hosts, such as the production site's, whose addresses were taken for the app's."""


def read_sitemap(source: str, job: WalkJob, login: Login | None) -> Sitemap:
    try:
        return _Reader(job, login or Login()).read(source)
    except ValueError as error:
        raise AppWalkerError(f"--sitemap: {error}") from None


class _Reader:
    def __init__(self, job: WalkJob, login: Login) -> None:
        self._job, self._login, self._scope = job, login, Scope.of(job)
        self._deadline = time.monotonic() + TIMEOUT_S
        self._mapped: list[str] = []

    def read(self, source: str) -> Sitemap:
        if Path(source).is_file():
            with Path(source).open("rb") as file:
                pages, files = self._entries(file.read(MAX_BYTES + 1), source, self._job.app_url)
        else:
            source = page_url(source, self._job.app_url)
            pages, files = self._entries(self._fetch(source), source, source)
        sitemap, waiting, seen = Sitemap(mapped=self._mapped), deque(files), {source}
        while waiting:
            if (url := waiting.popleft()) in seen:
                continue
            try:
                if len(seen) > MAX_FILES or len(pages) > MAX_PAGES_READ or not self._scope.allows_origin(url):
                    raise ValueError(url)
                seen.add(url)
                more_pages, more_files = self._entries(self._fetch(url), url, url)
            except ValueError:
                sitemap.unread += 1
            else:
                pages += more_pages
                waiting += more_files
        pages = list(dict.fromkeys(pages))
        sitemap.urls = _spread([url for url in pages[:MAX_PAGES_READ] if self._scope.may_open(url)])
        sitemap.left_out = len(pages) - len(sitemap.urls)
        if not sitemap.urls:
            example = f"; its first entry is {(pages or files)[0][:200]}" if pages or files else ""
            raise ValueError(
                f"{source} names no page in the scope of {origin_of(self._job.app_url)}{example}"
            )
        return sitemap

    def _entries(self, data: bytes, name: str, base: str) -> tuple[list[str], list[str]]:
        """A file that names nothing of the app was made for another copy of it, on the host named most."""
        pages, files = _parse(data, name, base)
        named = [url for url in (*pages, *files) if is_web_url(url)]
        if named and not any(
            self._scope.allows_origin(url) or _site_of(url) in self._mapped for url in named
        ):
            self._mapped.append(Counter(map(_site_of, named)).most_common(1)[0][0])
        return [*map(self._on_app, pages)], [*map(self._on_app, files)]

    def _on_app(self, url: str) -> str:
        if not (is_web_url(url) and _site_of(url) in self._mapped) or self._scope.allows_origin(url):
            return url
        parts = urlsplit(url)
        rest = (f"{mark}{part}" for mark, part in (("?", parts.query), ("#", parts.fragment)) if part)
        return origin_of(self._job.app_url) + (parts.path or "/") + "".join(rest)

    def _fetch(self, start: str) -> bytes:
        url = start
        for _ in range(MAX_REDIRECTS + 1):
            if time.monotonic() > self._deadline:
                raise ValueError(f"reading {start} took more than {TIMEOUT_S} s")
            try:
                with httpx.stream(
                    "GET",
                    url,
                    headers=self._headers(url),
                    timeout=self._deadline - time.monotonic(),
                    verify=not self._job.config.insecure,
                    trust_env=not is_loopback(url),
                ) as reply:
                    if not reply.has_redirect_location:
                        return self._body(reply, start)
                    url = urljoin(url, reply.headers["Location"])
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise ValueError(f"cannot fetch {start}: {error}") from None
            if origin_of(url) != origin_of(start) and not self._scope.allows_origin(url):
                raise ValueError(f"{start} redirects out of the app, to {origin_of(url)}")
        raise ValueError(f"{start} redirects more than {MAX_REDIRECTS} times")

    def _body(self, reply: httpx.Response, url: str) -> bytes:
        if not reply.is_success:
            raise ValueError(f"{url} answered {reply.status_code}")
        body = bytearray()
        # Raw, so that unpacking is bounded too.
        for chunk in reply.iter_raw():
            body += chunk
            if len(body) > MAX_BYTES:
                break
            if time.monotonic() > self._deadline:
                raise ValueError(f"reading {url} took more than {TIMEOUT_S} s")
        return bytes(body)

    def _headers(self, url: str) -> dict[str, str]:
        headers = {"Accept-Encoding": "gzip"}
        if not self._scope.allows_origin(url):
            return headers
        host, session = host_of(url), self._login.session
        cookies = [
            f"{cookie.name}={cookie.value}"
            for cookie in (session.cookies if session else [])
            if covers(cookie, host)
            and urlsplit(url).path.startswith(cookie.path)
            and (url.startswith("https:") or is_loopback(url) or not cookie.secure)
        ]
        return headers | ({"Cookie": "; ".join(cookies)} if cookies else {}) | self._login.headers


def _parse(data: bytes, name: str, base: str) -> tuple[list[str], list[str]]:
    """The pages, and the further sitemaps, that one file names."""
    data = _unpacked(data, name)
    try:
        text = decode(data, name).strip()
    except ValueError as error:
        raise ValueError(f"cannot read {name}: {error}") from None
    if not text.startswith("<"):
        pages = re.findall(r"(?im)^[ \t]*((?:https?:/)?/\S*)[ \t]*$", text)
        files = re.findall(r"(?im)^[ \t]*sitemap:[ \t]*(\S+)", text)
        return _absolute(pages, base), _absolute(files, base)
    if "<!ENTITY" in text:
        raise ValueError(f"{name} declares XML entities, which a sitemap has no use for")
    if re.match(r"<!doctype html|<html", text, re.IGNORECASE):
        raise ValueError(f"{name} is a web page, not a sitemap")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"{name} is not valid XML: {error}") from None
    pages, files = (
        [entry.text for entry in root.iterfind(f"{{*}}{tag}/{{*}}loc") if entry.text]
        for tag in ("url", "sitemap")
    )
    return _absolute(pages, base), _absolute(files, base)


def _site_of(url: str) -> str:
    """The host and port, which are the same with https and with `www.`."""
    return origin_of(url).partition("://")[2].removeprefix("www.")


def _unpacked(data: bytes, name: str) -> bytes:
    for _ in range(2):  # a .gz file may be compressed once more on its way
        if data.startswith(b"\x1f\x8b") and len(data) <= MAX_BYTES:
            try:
                data = zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES + 1)
            except zlib.error:
                raise ValueError(f"{name} is a damaged gzip file") from None
    if len(data) > MAX_BYTES:
        raise ValueError(f"{name} is larger than {MAX_BYTES // 2**20} MB")
    return data


def _absolute(locations: list[str], base: str) -> list[str]:
    urls = (text.strip() for text in locations)
    return [origin_of(base) + url if url.startswith("/") and url[1:2] != "/" else url for url in urls]


def _spread(urls: list[str]) -> list[str]:
    """Up to the limit, one route after another, so that a long catalogue crowds out no other page."""
    by_route = defaultdict(list)
    for url in urls:
        route = rough_route(url).rstrip("/")
        by_route[route.rpartition("/")[0] or route].append(url)
    turns = zip_longest(*(group[:MAX_START_URLS] for group in by_route.values()))
    spread: list[str] = []
    while len(spread) < MAX_START_URLS and (turn := next(turns, None)):
        spread += filter(None, turn)
    return spread[:MAX_START_URLS]
