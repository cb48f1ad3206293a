"""Names for the causes of bugs that stay the same across hosts, builds, records and typed values."""

import re
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

from appwalker.records.audit import Spot
from appwalker.records.evidence import Evidence, Request
from appwalker.records.finding import Likeness
from appwalker.records.surface import Control
from appwalker.text.masking import digest, mask
from appwalker.web.descriptions import holder_of, icon_of
from appwalker.web.urls import is_id, rough_route, route_segments
from appwalker_services.diagnostics.actions import about_of, typed_values, without_typed

_BUNDLE_HASH = re.compile(
    r"(?:[.~_-]|(?<=/))(?:(?=[a-f]*\d)[0-9a-f]{6,}|(?=\w*\d)[a-z\d]{16,})(?=[./])"
    r"|[.-](?=[\w-]{0,7}[A-Z]|(?:[a-z_-]*\d+[a-z]){2})(?![A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*\.)[\w-]{8}(?=\.\w+$)"
)
_ROUTING_KEYS = {"action", "act", "do", "op", "cmd", "call", "method", "route", "r", "p", "page", "view"}
_FILE_TYPES = {"script", "stylesheet", "font", "manifest"}


def file_of(url: str) -> str:
    """A file's path, without a bundler's hash."""
    return "blob" if url.startswith("blob:") else _BUNDLE_HASH.sub("", urlsplit(url).path)


def path_of(url: str, evidence: Evidence) -> str:
    """A URL's path, with `{id}` for ids, typed values and the slug of the row that was clicked."""
    typed = {value.lower() for value in typed_values(evidence)}
    segments = list(route_segments(url.partition("#")[0]))
    for index, segment in enumerate(segments[1:], start=1):
        word = unquote_plus(segment).lower()
        if word in typed or (segments[index - 1] != "{id}" and _names_row(word, evidence.control)):
            segments[index] = "{id}"
    return "/" + "/".join(segments)


def endpoint_of(request: Request, evidence: Evidence) -> str:
    if request.kind in _FILE_TYPES:
        return f"{request.method} {file_of(request.url)}"
    routing = sorted(
        f"{key}={value}"
        for key, value in parse_qsl(urlsplit(request.url).query)
        if key.lower() in _ROUTING_KEYS and not is_id(value) and without_typed(value, evidence) == value
    )
    parts = (request.method, path_of(request.url, evidence), *routing, request.operation)
    return " ".join(filter(None, parts))


def request_facts(request: Request, evidence: Evidence) -> dict[str, str]:
    is_file = request.kind in _FILE_TYPES
    path = urlsplit(request.url).path if is_file else path_of(request.url, evidence)
    facts = {"method": request.method, "path": path}
    if (request.status or 0) >= 400:
        facts["status"] = str(request.status)
    return facts


def in_row(control: Control) -> bool:
    """Whether it is one cell of a repeated row, and not an entry in a list of different things."""
    return bool(control.pattern) and not control.in_menu and control.row_text.strip() != control.name.strip()


def control_key(control: Control) -> str:
    name = mask(control.name)
    if in_row(control):
        # A link in a row is named for its record, and a button starts with its verb.
        return f"{control.pattern} {'' if control.role == 'link' else name.partition(' ')[0]}"
    if control.region:
        return f"{control.region} {name or control.shape + control.hints}"
    alone = name and not control.namesakes
    return f"{control.shape} {name}" if alone else f"{name} {mask(control.selector)}"


def control_site(control: Control) -> str:
    """For icons that stand side by side, whose key is the same since it leaves out their positions."""
    key, icon = control_key(control), _picture(control)
    if control.name or in_row(control) or not icon:
        return ""
    is_vague = icon.split()[0] not in key.lower() if control.region else ":nth-of-type" in control.selector
    return f"{key} {icon}" if is_vague else ""


def likeness_of(control: Control, failure: str) -> Likeness:
    holder = holder_of(control)
    return Likeness(
        kind=digest(control.role, control.region, mask(control.form) if control.submits else "", failure),
        name=mask((control.name.replace(holder, "") if holder else "") or control.name),
        icon=_picture(control),
        markup=digest(mask(control.hints)),
        shape=control.shape,
        position=digest(*control.frames, [control.selector, *control.alternatives][-1]),
    )


def _picture(control: Control) -> str:
    return icon_of(control) or (digest(control.icon) if control.icon else "")


def action_key(evidence: Evidence) -> str:
    """The line at which an endless loop is stopped is chance, so the action is its cause."""
    control = evidence.control
    if control is None or about_of(evidence) == "page":
        return f"load {rough_route(evidence.url)}"
    key = control_key(control)
    return key if control.region else f"{rough_route(evidence.url_before)} {key}"


def spot_key(spot: Spot) -> str:
    """An element with an id of its own is told apart from others of its shape."""
    own_id = re.fullmatch(r"#[^\s>:.\[]+", spot.selector)
    return f"{spot.shape} {mask(own_id[0]) if own_id else ''}".strip()


def _names_row(word: str, control: Control | None) -> bool:
    if control is None or not in_row(control) or word == control.name.lower():
        return False
    words = " ".join(re.findall(r"[^\W_]+", unquote(word)))
    row = " ".join(re.findall(r"[^\W_]+", control.row_text.lower()))
    is_slug = " " in words or words not in control.name.lower()
    return bool(words) and is_slug and f" {words} " in f" {row} "
