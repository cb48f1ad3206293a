"""Takes back what the app is not to blame for: what the leash or a third party's outage caused."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from appwalker.checks import Context
from appwalker.records.evidence import Evidence, Request
from appwalker.records.finding import Sighting
from appwalker_services.diagnostics.actions import arrived, has_appeared
from appwalker_services.diagnostics.network import DATA_TYPES, broke_policy, describe, has_failed
from appwalker_services.diagnostics.symptoms import (
    SCRIPT_ERRORS,
    error_text,
    is_raw_template,
    missing_name,
    speaks_of,
    speaks_of_network,
    words_in,
)

_AFTERMATH = {*SCRIPT_ERRORS, "stuck", "leak", "error_text"}
_TRACKING = re.compile(
    r"analytic|track|metric|telemetr|pixel|beacon|gtag|tagmanager|segment|plausible|matomo|hotjar|sentry"
    r"|mixpanel|posthog|\b(?:ga|fbq|paq|gaq|stats?|ads?|identify|capture|datalayer)\b",
    re.I,
)
_SHORT_GLOBALS = {"$": "jquery", "_": "lodash|underscore", "L": "leaflet", "io": "socket", "ko": "knockout"}
_RENDERERS = re.compile(r"angular|vue|handlebars|mustache|ractive|polymer", re.I)
_START_UP = {"init", "initialize", "load", "boot", "setup", "start", "mount", "configure"}
_PLAIN_URL_WORDS = {"http", "https", "www", "com", "net", "org", "cdn", "min", "js", "example", "dist", "npm"}


def excuse(sightings: list[Sighting], evidence: Evidence, context: Context) -> list[Sighting]:
    requests = (*evidence.requests, *evidence.earlier_failures)
    down = [r for r in requests if has_failed(r) and context.is_foreign(r.url) and not broke_policy(r)]
    kept = [s for s in sightings if not _follows_leash(s, evidence)]
    kept = [s for s in kept if not (evidence.speculative and s.traits.role in ("missing_page", "no_effect"))]
    kept = [_blame(s, _outage_behind(s, down, evidence, context)) for s in kept]
    # A page whose script died with the third party stays blank for the same reason.
    excused = next(
        (r for s in kept if s.traits.role in SCRIPT_ERRORS and (r := _error_from(s, down, evidence))), None
    )
    if excused and not any(s.traits.role in SCRIPT_ERRORS and s.severity != "info" for s in kept):
        kept = [_blame(s, excused) if s.traits.role == "stuck" or is_raw_template(s) else s for s in kept]
    return kept


def _follows_leash(sighting: Sighting, evidence: Evidence) -> bool:
    if sighting.traits.role not in _AFTERMATH:
        return False
    held = [r for r in (*evidence.requests, *evidence.earlier_failures) if r.held]
    held_now = any(entry.kind == "request" for entry in evidence.held)
    if not held and not held_now:
        return False
    if sighting.traits.role in SCRIPT_ERRORS and speaks_of_network(error_text(sighting)):
        return True
    needed = [r for r in held if r.kind != "ping" and not r.ambient and not _TRACKING.search(_path(r))]
    if held and not needed:
        return False
    if sighting.traits.role == "stuck":
        return True
    if held and not any(r in evidence.requests for r in needed):
        return False
    if sighting.traits.role == "leak":
        return has_appeared(sighting.facts.get("text", ""), evidence)
    return not arrived(evidence) or sighting.traits.role != "exception"


def _outage_behind(
    sighting: Sighting, down: Sequence[Request], evidence: Evidence, context: Context
) -> Request | None:
    if sighting.traits.role in SCRIPT_ERRORS:
        return _error_from(sighting, down, evidence)
    needed = [r for r in down if r in evidence.requests and not _TRACKING.search(r.url)]
    if sighting.traits.role == "stuck" or (
        sighting.traits.role == "error_text" and sighting.selector is None
    ):
        waits_for_app = any(r.pending and not context.is_foreign(r.url) for r in evidence.requests)
        suppliers = [r for r in needed if r.kind in {*DATA_TYPES, "script", "document"}]
        return suppliers[0] if suppliers and not waits_for_app else None
    if is_raw_template(sighting):
        return next((r for r in down if r.kind == "script" and _RENDERERS.search(r.url)), None)
    if sighting.traits.role == "layout":
        # A missing icon font leaves its ligatures as words, and a missing framework leaves no layout.
        styles = [r for r in down if r.kind == "stylesheet"]
        return next((r for r in styles if re.search(r"icon|symbol|^(?!.*font)", r.url, re.I)), None)
    if sighting.traits.role == "no_effect" and not (evidence.reach and evidence.reach.listener != "none"):
        widgets = re.compile(r"bootstrap|jquery|alpine|htmx|stimulus|turbo|flowbite|uikit|foundation")
        return next((r for r in down if r.kind == "script" and widgets.search(r.url)), None)
    return None


def _error_from(sighting: Sighting, down: Sequence[Request], evidence: Evidence) -> Request | None:
    message = error_text(sighting)
    own_failure = any(has_failed(r) and r not in down and r.kind in DATA_TYPES for r in evidence.requests)
    for request in down:
        now = request in evidence.requests
        if speaks_of(message, request) and (now or request.url in message):
            return request
        if request.kind in DATA_TYPES and now and not own_failure and speaks_of_network(message):
            return request
        if request.kind == "script" and _would_define(request, message, now):
            return request
    return None


def _would_define(script: Request, message: str, just_failed: bool) -> bool:
    """Whether the missing name is likely to come from this script, and is no typo of the app."""
    url = script.url.lower()
    url_words = words_in(url) - _PLAIN_URL_WORDS
    name = missing_name(message)
    if not name:
        says_missing = re.search(r"(?:not|n't|fail\w* to) (?:be )?load|unavailable|requires", message, re.I)
        return bool(says_missing) and bool(words_in(message) & url_words)
    if name in _SHORT_GLOBALS:
        return bool(re.search(_SHORT_GLOBALS[name], url))
    if words_in(name) & url_words or (len(name) > 2 and name.lower() in url.partition("//")[2]):
        return True
    if _TRACKING.search(" ".join(words_in(name))):
        return True
    if "is not defined" not in message:
        return just_failed and name in _START_UP
    # Libraries name their globals `Chart` or `dayjs`, and apps name their functions `saveDraft`.
    return not _TRACKING.search(url) and (name[0].isupper() or (just_failed and name.islower()))


def _blame(sighting: Sighting, outage: Request | None) -> Sighting:
    if outage is None or sighting.severity == "info":
        return sighting
    details = [*sighting.details, f"It follows from a third party's failure: {describe(outage)}"]
    return sighting.model_copy(update={"severity": "info", "details": details})


def _path(request: Request) -> str:
    return urlsplit(request.url).path if request.kind in DATA_TYPES else ""
