"""Saved logins: Playwright's storageState, cookies.txt, a browser extension's JSON, or a Cookie header.

The format is told by the content. No message repeats a value, since each is a secret.
"""

import json
import math
import os
import re
import tempfile
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from appwalker.errors import AppWalkerError
from appwalker.records.databases import Database
from appwalker.records.login import Cookie, OriginStorage, SavedSession
from appwalker.text.files import read_text
from appwalker.web.urls import host_of, origin_of

MAX_BYTES = 20_000_000
MAX_COOKIES = 10_000

_FORMATS = "Playwright storageState, cookies.txt, a JSON array of cookies, or a Cookie header"
_SAME_SITE: dict[str, Literal["Strict", "Lax", "None"]] = {
    "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None",
}  # fmt: skip
_JAR_LINE = re.compile(r"(?im)^[ \t]*\S+[ \t]+(?:true|false)[ \t]+/")
_PAIR = re.compile(r"([^\s=;,{}<>]+) ?=(.*)")
_LATEST_EXPIRY_S = 253_402_300_799  # the end of the year 9999; a later one is in milliseconds


def load_session(path: Path, app_url: str, origins: Iterable[str] = ()) -> SavedSession:
    """What the file holds for the app's sites and is still valid. `origins` are the app's other origins."""
    from appwalker.web.scope import Scope

    try:
        saved = parse_session(read_text(path, MAX_BYTES))
    except ValueError as error:
        raise AppWalkerError(f"{path}: {error}") from None
    scope = Scope([app_url, *origins])
    hosts = {host_of(origin) for origin in scope.origins}
    own = [cookie for cookie in saved.cookies if any(covers(cookie, host) for host in hosts)]
    stored = [each for each in saved.origins if each.size]
    now = time.time()
    if not any(scope.allows_origin(each.origin) for each in stored):
        if not own:
            domains = {cookie.domain.lstrip(".") for cookie in saved.cookies}
            places = sorted(domains | {each.origin for each in stored})
            others = f"; it has one for {', '.join(places[:3])[:200]}" if places else ""
            raise AppWalkerError(f"{path} holds no login for {origin_of(app_url)}{others}")
        if all(_expired(cookie, now) for cookie in own):
            last = datetime.fromtimestamp(max(cookie.expires or 0 for cookie in own), UTC)
            raise AppWalkerError(
                f"{path}: every cookie for {host_of(app_url)} has expired, the last on {last:%Y-%m-%d}; "
                "save the login again with `appwalker login`"
            )
    # Other sites' cookies stay: a single sign-on provider needs its own to renew the login.
    return SavedSession(cookies=[each for each in saved.cookies if not _expired(each, now)], origins=stored)


def covers(cookie: Cookie, host: str) -> bool:
    """Whether the cookie is sent to this host of the app."""
    domain = cookie.domain.strip("[]")
    return domain in ("", host) or (domain.startswith(".") and f".{host}".endswith(domain))


def parse_session(text: str) -> SavedSession:
    start = text.lstrip()
    if not start:
        raise ValueError("the file is empty")
    if start.startswith(("{", "[")):
        return _from_json(start)
    is_jar = _JAR_LINE.search(text) or re.match(r"(?i)# ?(netscape )?http cookie file", start)
    return SavedSession(cookies=_from_jar(text) if is_jar else _from_header(text))


def save_session(path: Path, saved: SavedSession) -> None:
    """Write Playwright's storageState, plus `sessionStorage`, for the owner's eyes only."""
    state = {
        "cookies": [
            {
                **cookie.model_dump(include={"name", "value", "domain", "path", "secure"}),
                "expires": -1 if cookie.expires is None else cookie.expires,
                "httpOnly": cookie.http_only,
                "sameSite": cookie.same_site or "Lax",
            }
            for cookie in saved.cookies
        ],
        "origins": [
            {
                "origin": each.origin,
                "localStorage": _listed(each.local),
                "sessionStorage": _listed(each.session),
                "indexedDB": [database.as_playwright_has_it() for database in each.indexed_db],
            }
            for each in saved.origins
        ],
    }
    try:
        handle, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # mode 0600
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            json.dump(state, file, indent=2)
        Path(partial).replace(path)
    except OSError as error:
        raise AppWalkerError(f"cannot write {path}: {error.strerror}") from None


def _listed(storage: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in storage.items()]


def _expired(cookie: Cookie, now: float) -> bool:
    return cookie.expires is not None and cookie.expires <= now


def _from_json(text: str) -> SavedSession:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    state = {"cookies": document} if isinstance(document, list) else _fields(document, "the file")
    if not state.keys() & {"cookies", "origins"}:
        raise ValueError(f"it is not a saved login; give {_FORMATS}")
    cookies = enumerate(_items(state, "cookies"), 1)
    return SavedSession(
        cookies=[_json_cookie(entry, f"cookie {number}") for number, entry in cookies],
        origins=[_json_origin(entry) for entry in _items(state, "origins")],
    )


def _fields(entry: object, label: str) -> dict[str, Any]:
    """`httpOnly`, `HttpOnly` and `http_only` are one key. A null is a key left out."""
    if not isinstance(entry, dict):
        raise ValueError(f"{label} is not a JSON object")
    return {re.sub(r"[\s_-]", "", key).lower(): value for key, value in entry.items() if value is not None}


def _items(fields: dict[str, Any], key: str) -> list[object]:
    items = fields.get(key.lower(), [])
    if not isinstance(items, list):
        raise ValueError(f"{key} is not a JSON array")
    if key == "cookies" and len(items) > MAX_COOKIES:
        raise ValueError(f"it holds more than {MAX_COOKIES:,} cookies")
    return items


def _name_and_value(fields: dict[str, Any], label: str) -> tuple[str, str]:
    name, value = fields.get("name"), fields.get("value")
    if not isinstance(name, str) or not isinstance(value, str | int):
        raise ValueError(f"{label} needs a name and a value")
    return name, value if isinstance(value, str) else json.dumps(value)


def _json_cookie(entry: object, label: str) -> Cookie:
    fields = _fields(entry, label)
    name, value = _name_and_value(fields, label)
    domain = str(fields.get("domain") or host_of(str(fields.get("url", ""))))
    expiry = next((fields[key] for key in ("expirationdate", "expires", "expiry") if key in fields), "")
    return Cookie(
        name=name,
        value=value,
        domain=_domain(domain, subdomains=not _true(fields["hostonly"]) if "hostonly" in fields else None),
        path=str(fields.get("path") or "/"),
        expires=None if _true(fields.get("session")) else _expiry(str(expiry), label),
        secure=_true(fields.get("secure")),
        http_only=_true(fields.get("httponly")),
        same_site=_SAME_SITE.get(str(fields.get("samesite", "")).strip().lower()),
    )


def _json_origin(entry: object) -> OriginStorage:
    fields = _fields(entry, "an entry of origins")
    if not (origin := origin_of(str(fields.get("origin", "")).strip())):
        raise ValueError("an entry of origins names no origin")

    def storage(key: str) -> dict[str, str]:
        label = f"an item of {key}"
        return dict(_name_and_value(_fields(item, label), label) for item in _items(fields, key))

    return OriginStorage(
        origin=origin,
        local=storage("localStorage"),
        session=storage("sessionStorage"),
        indexed_db=[_json_database(one, number) for number, one in enumerate(_items(fields, "indexedDB"), 1)],
    )


def _json_database(entry: object, number: int) -> Database:
    try:
        return Database.model_validate(entry)
    except ValidationError as error:
        # Further down, the path would name the members of a stored value.
        path = ".".join(map(str, error.errors()[0]["loc"][:5]))
        cause = f"has no valid {path}" if path else "is not a JSON object"
        raise ValueError(f"database {number} of indexedDB {cause}") from None


def _from_jar(text: str) -> list[Cookie]:
    cookies = []
    for number, raw in enumerate(text.split("\n"), 1):
        line, http_only = re.subn(r"(?i)^#HttpOnly_", "", raw.strip())
        if not line or line.startswith("#"):
            continue
        # Pasting through a terminal turns the tabs into spaces.
        fields = [each.strip() for each in line.split("\t", 6)] if "\t" in line else line.split(None, 6)
        if len(fields) < 6 or {fields[1].lower(), fields[3].lower()} - {"true", "false"}:
            raise ValueError(f"line {number} does not have the seven fields of cookies.txt")
        domain, subdomains, path, secure, expiry, name, value = [*fields, ""][:7]
        cookies.append(
            Cookie(
                name=name,
                value=value,
                domain=_domain(domain, subdomains=_true(subdomains)),
                path=path,
                expires=_expiry(expiry, f"line {number}"),
                secure=_true(secure),
                http_only=bool(http_only),
            )
        )
        if len(cookies) > MAX_COOKIES:
            raise ValueError(f"it holds more than {MAX_COOKIES:,} cookies")
    return cookies


def _from_header(text: str) -> list[Cookie]:
    """The header alone, among other request headers, or only its value."""
    lines = [line.strip() for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    lines = [line[1:-1] if line[0] == line[-1] and line[0] in "'\"" else line for line in lines]
    named = re.findall(r"(?im)^cookie ?:\s*(.*(?:(?<=;)\n.*)*)", "\n".join(lines))
    parts = [part.strip() for part in re.split(r"[;\n]", "\n".join(named or lines)) if part.strip()]
    if len(parts) > MAX_COOKIES:
        raise ValueError(f"it holds more than {MAX_COOKIES:,} cookies")
    pairs = [pair for part in parts if (pair := _PAIR.fullmatch(part))]
    if not pairs or (len(pairs) < len(parts) and not named):
        raise ValueError(f"it is not a saved login; give {_FORMATS}")
    # Browsers refuse a cookie with one of these prefixes unless it is marked secure.
    prefixes = ("__host-", "__secure-")
    return [Cookie(name=p[1], value=p[2].strip(), secure=p[1].lower().startswith(prefixes)) for p in pairs]


def _true(value: object) -> bool:
    return str(value).strip().lower() in ("true", "1", "yes")


def _domain(domain: str, *, subdomains: bool | None) -> str:
    domain = re.sub(r"^([^:]+):\d+$", r"\1", domain.strip().lower())
    if subdomains is None or not domain:
        return domain
    return ("." if subdomains else "") + domain.lstrip(".")


def _expiry(text: str, label: str) -> float | None:
    text = text.strip()
    if text.lower() in ("", "session"):
        return None
    try:
        seconds = float(text)
    except ValueError:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise ValueError(f"the expiry of {label} is not a number of seconds since 1970") from None
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if not math.isfinite(seconds) or seconds <= 0:
        return None
    return min(seconds / 1000 if seconds > _LATEST_EXPIRY_S else seconds, _LATEST_EXPIRY_S)
