"""Origins, URL patterns, and the parts of a URL that are ids on their face."""

import base64
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from appwalker.text.masking import UNIQUE_TOKEN

DEVICE_SYSTEMS = ("android", "ios", "tvos", "roku")
"""The schemes of apps on devices."""

_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}
_STATUS_PAGES = ("401", "403", "404", "500", "502", "503")
_ID = re.compile(
    r"""
      -?\d+(?:[.,:_-]\d+)*                                   # numbers, dates
    | [0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}   # UUIDs
    | (?=[a-fA-F]*\d)[0-9a-fA-F]{7,}                         # hashes
    | [a-z]{1,8}[-_](?=[a-f]*\d)[0-9a-f]{12,}                # cp-3f2a9c0d11be
    | [A-Za-z]{1,8}[-_]\d+(?:-\d+)* | [A-Za-z]{1,4}\d{3,}    # INV-1042, u1042
    | \d+(?:-[^\W\d_]+)+                                     # 42-a-title
    | [\w+-]{2,}={1,2}                                       # padded base64
    | (?:[a-z]{1,8}_)?(?=(?:[A-Za-z]*\d+[A-Za-z]){2})[A-Za-z\d]{8,}   # random letters and digits
    | (?=.*[A-Z]{2})(?=.*[a-z])(?=.*\d|(?:.*?[a-z][A-Z]){3})[\w-]{8,} # base64 with no padding
    | [^@\s]+@[^@\s]+\.\w+                                   # mail addresses
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def origin_of(url: str) -> str:
    """`scheme://host[:port]` in lower case, or "" for a URL that has no host. An app's id keeps its case."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return ""
    if not host:
        return ""
    if parts.scheme in DEVICE_SYSTEMS:
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    host = f"[{host}]" if ":" in host else host
    suffix = "" if port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{port}"
    return f"{parts.scheme}://{host}{suffix}"


def is_web_url(url: str) -> bool:
    return origin_of(url).startswith(("http://", "https://"))


def is_device_url(url: str) -> bool:
    return origin_of(url).partition(":")[0] in DEVICE_SYSTEMS


def is_app_url(url: str) -> bool:
    """Of something that can be walked."""
    return is_web_url(url) or is_device_url(url)


def device_in(url: str) -> str | None:
    """The device's own address, where a device's URL has that before the app."""
    parts = urlsplit(url)
    return parts.netloc if parts.path.strip("/") else None


def device_home(url: str) -> str:
    """What the addresses of all of the app's screens start with."""
    return url.rstrip("/")


def host_of(url: str) -> str:
    return urlsplit(origin_of(url)).hostname or ""


def app_name_of(url: str) -> str:
    """The same name for every page of one app: `localhost-3000`, `shop.example.com`, `ios-org.acme.Shop`."""
    address = origin_of(url).partition("://")[2].removeprefix("www.")
    if is_device_url(url):
        address = f"{origin_of(url)}/{urlsplit(url).path}"
    address = re.sub(r"^(127\.0\.0\.1|\[::1\])(?=:|$)", "localhost", address)
    return re.sub(r"[^\w.]+", "-", address).strip("-")


def local_part(url: str) -> str:
    """The path, query and fragment."""
    parts = urlsplit(url)
    query = f"?{parts.query}" if parts.query else ""
    return (parts.path or "/") + query + (f"#{parts.fragment}" if parts.fragment else "")


def matches(pattern: str, url: str) -> bool:
    """A pattern is a glob over the path, or `re:` and a regex searched in the whole URL."""
    if pattern.startswith("re:"):
        return re.search(pattern[3:], url) is not None
    return fnmatchcase(urlsplit(url).path or "/", pattern)


@lru_cache(maxsize=8192)
def is_id(part: str) -> bool:
    """Whether a path segment or query value names a record, whatever page it leads to."""
    part = unquote(part)
    return len(part) > 200 or bool(_ID.fullmatch(part) or UNIQUE_TOKEN.search(part)) or _encodes_key(part)


@lru_cache(maxsize=4096)
def route_segments(url: str) -> tuple[str, ...]:
    """The path's segments, then those of a `#/route` fragment, with ids as `{id}`."""
    parts = urlsplit(url)
    path = parts.path or "/"
    if parts.fragment.startswith(("/", "!")) and (route := parts.fragment.partition("?")[0]).strip("!/"):
        path += "#" + route
    return tuple(_blank_id(segment) for segment in path.split("/")[1:])


def rough_route(url: str) -> str:
    """The route as far as one URL shows it. The frontier learns slugs and query keys on top of this."""
    return "/" + "/".join(route_segments(url))


def _encodes_key(part: str) -> bool:
    """Base64 that is too short to look random, such as that of `[7]` or `Row:12`."""
    if len(part) % 4 or not (part.isascii() and part.isalnum()):
        return False
    return bool(re.fullmatch(rb'(?=.*\d)[\w\[\]{}":, -]+', base64.b64decode(part))) and not part.islower()


def _blank_id(segment: str) -> str:
    if is_id(segment):
        return "{id}"
    stem, dot, extension = segment.rpartition(".")
    if extension.startswith("htm") and stem in _STATUS_PAGES:
        return segment
    return f"{{id}}.{extension}" if dot and extension.isalpha() and is_id(stem) else segment


def web_link(url: str) -> str | None:
    """The URL, if it is safe as a link's target."""
    return url if re.fullmatch(r"https?://\S+", url, re.IGNORECASE) and origin_of(url) else None


def short_url(url: str, app_url: str) -> str:
    """The URL without its origin, where that is the app's."""
    origin = origin_of(url)
    return local_part(url) if origin and origin == origin_of(app_url) else url
