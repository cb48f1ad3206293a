"""URLs as people type them."""

import re
from urllib.parse import unquote, urljoin, urlsplit

from appwalker.web.urls import DEVICE_SYSTEMS, origin_of

_SCHEME = re.compile(r"([a-z][a-z\d+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_USERINFO = re.compile(r"^((?:[a-z][a-z\d+.-]*:/+)?).*@", re.IGNORECASE | re.DOTALL)
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.?|[\da-f:.]*:[\da-f:.]*")
_DEVICE_APP = re.compile(
    r"(?:android|ios|tvos)://[A-Za-z][\w-]*(?:\.[\w-]+)+|roku://[\w.-]+(?::\d{1,5})?/\w+", re.ASCII
)
DEVICE_FORMS = "android://PACKAGE, ios://BUNDLE_ID, tvos://BUNDLE_ID or roku://HOST/CHANNEL"
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # servers print these, and browsers refuse them


def web_url(text: str) -> str:
    """An http or https URL in its usual form. A user and password in it are kept."""
    text = text.strip()
    shown = repr(_USERINFO.sub(r"\1", text)[:200])
    scheme = _SCHEME.match(text)
    if scheme and "//" not in text and "@" in text and scheme[1].lower() != "mailto":
        scheme = None  # user:password@host
    if scheme and scheme[1].lower() not in ("http", "https"):
        raise ValueError(f"{shown} has the scheme {scheme[1]!r}; only http and https are walked")
    try:
        parts = urlsplit(text if scheme else f"//{text.removeprefix('//')}")
        host, port = parts.hostname or "", parts.port
        if not _HOST.fullmatch(host) or port == 0 or not text.isprintable():
            raise ValueError(host)
        host = _EVERY_INTERFACE.get(host, host)
        host = f"[{host}]" if ":" in host else _in_ascii(host)
    except ValueError:
        remedy = "write it like http://localhost:3000"
        remedy += ", and percent-encode any / ? or # in its user and password" * ("@" in text)
        raise ValueError(f"{shown} is not a valid URL; {remedy}") from None
    chosen = parts.scheme or _likely_scheme(host, port)
    address = origin_of(f"{chosen}://{host}" + (f":{port}" if port else "")).partition("://")[2]
    userinfo, at, _ = parts.netloc.rpartition("@")
    path = parts.path.replace(" ", "%20") or "/"
    return parts._replace(scheme=chosen, netloc=userinfo + at + address, path=path).geturl()


def walkable_url(text: str) -> str:
    """A web app's URL, or that of an app on a device."""
    system, colon, rest = text.strip().partition(":")
    if system.lower() not in DEVICE_SYSTEMS or not rest.startswith("/"):
        return web_url(text)
    if not is_device_app(url := f"{system.lower()}{colon}{rest.rstrip('/')}"):
        raise ValueError(f"an app on a device is written {DEVICE_FORMS}")
    return url


def is_device_app(url: str) -> bool:
    return bool(_DEVICE_APP.fullmatch(url.removesuffix("/")))


def origin(text: str) -> str:
    return origin_of(web_url(text))


def url_pattern(text: str) -> str:
    """A glob that could never match a path would exclude nothing, in silence."""
    if text.startswith(("re:", "/", "*")):
        return text
    if "://" in text:
        raise ValueError(f"{text!r} is a URL; give a glob over the path, like /admin/*, or re:REGEX")
    return f"/{text}"


def split_userinfo(url: str) -> tuple[str, str | None]:
    """The URL without its user and password, and those as `USER:PASS`."""
    parts = urlsplit(url)
    userinfo, _, address = parts.netloc.rpartition("@")
    user, _, password = userinfo.partition(":")
    return parts._replace(netloc=address).geturl(), unquote(f"{user}:{password}") if userinfo else None


def page_url(text: str, app_url: str) -> str:
    """A page of the app, given as a URL or as a path."""
    absolute = "://" in text or re.match(r"[\w.-]+:", text)
    return split_userinfo(web_url(text if absolute else urljoin(app_url, text)))[0]


def _in_ascii(host: str) -> str:
    import idna

    if host.isascii():
        return host.encode("idna").decode()  # refuses a label that is too long
    return idna.encode(host, uts46=True).decode()


def _likely_scheme(host: str, port: int | None) -> str:
    from appwalker.records.address_rule import is_loopback

    ending = host.rpartition(".")[2]
    private = ending in ("local", "test", "internal", "lan") or is_loopback(f"http://{host}")
    public = "." in host and not ending.isdigit() and not private
    return "https" if port == 443 or (public and port is None) else "http"
