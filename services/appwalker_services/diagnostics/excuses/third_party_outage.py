"""It follows from a third party that is down."""

import re
from collections.abc import Iterator, Sequence

from appwalker.checks import Evidence, Sighting
from appwalker.records.evidence import Request
from appwalker.text.words import says
from appwalker_services.diagnostics import symptoms
from appwalker_services.diagnostics.excuses import Case, lowers
from appwalker_services.diagnostics.network import DATA_TYPES, broke_policy, describe, has_failed
from appwalker_services.diagnostics.symptoms import SCRIPT_ERRORS, words_in

_SHORT_GLOBALS = {"$": "jquery", "_": "lodash|underscore", "L": "leaflet", "io": "socket", "ko": "knockout"}
_RENDERERS = re.compile(r"angular|vue|handlebars|mustache|ractive|polymer", re.I)
_WIDGETS = re.compile(r"bootstrap|jquery|alpine|htmx|stimulus|turbo|flowbite|uikit|foundation")
_START_UP = {"init", "initialize", "load", "boot", "setup", "start", "mount", "configure"}
_PLAIN_URL_WORDS = {"http", "https", "www", "com", "net", "org", "cdn", "min", "js", "example", "dist", "npm"}


@lowers(Sighting, *SCRIPT_ERRORS, "stuck", "leak", "error_text", "layout", "no_effect")
def follows(sighting: Sighting, case: Case) -> Sighting | None:
    requests = (*case.evidence.requests, *case.evidence.earlier_failures)
    down = [r for r in requests if has_failed(r) and case.context.is_foreign(r.url) and not broke_policy(r)]
    if not (outage := next(_outages(sighting, down, case), None)):
        return None
    remark = f"It follows from a third party's failure: {describe(outage)}"
    return case.amended(details=[*sighting.details, remark])


def _outages(sighting: Sighting, down: Sequence[Request], case: Case) -> Iterator[Request]:
    evidence, role = case.evidence, sighting.traits.role
    if role in SCRIPT_ERRORS:
        yield from _behind_error(sighting, down, evidence)
    waits_for_app = any(r.pending and not case.context.is_foreign(r.url) for r in evidence.requests)
    if (role == "stuck" or (role == "error_text" and sighting.selector is None)) and not waits_for_app:
        needed = (r for r in down if r in evidence.requests and not says("tracking", r.url))
        yield from (r for r in needed if r.kind in {*DATA_TYPES, "script", "document"})
    if is_raw := symptoms.is_raw_template(sighting):
        yield from (r for r in down if r.kind == "script" and _RENDERERS.search(r.url))
    if role == "layout":
        # A missing icon font leaves its ligatures as words, and a missing framework leaves no layout.
        styles = (r for r in down if r.kind == "stylesheet")
        yield from (r for r in styles if re.search(r"icon|symbol|^(?!.*font)", r.url, re.I))
    if role == "no_effect" and (evidence.reach is None or evidence.reach.listener == "none"):
        yield from (r for r in down if r.kind == "script" and _WIDGETS.search(r.url))
    # A page whose script died with the third party stays blank for the same reason.
    errors = [one for one in case.earlier if one.traits.role in SCRIPT_ERRORS]
    if (role == "stuck" or is_raw) and all(one.severity == "info" for one in errors):
        yield from (request for one in errors for request in _behind_error(one, down, evidence))


def _behind_error(error: Sighting, down: Sequence[Request], evidence: Evidence) -> Iterator[Request]:
    text = symptoms.error_text(error)
    of_network = symptoms.speaks_of_network(text)
    own_failure = any(has_failed(r) and r not in down and r.kind in DATA_TYPES for r in evidence.requests)
    for request in down:
        now = request in evidence.requests
        is_named = symptoms.speaks_of(text, request) and (now or request.url in text)
        is_its_call = request.kind in DATA_TYPES and now and not own_failure and of_network
        if is_named or is_its_call or (request.kind == "script" and _would_define(request, text, now)):
            yield request


def _would_define(script: Request, message: str, just_failed: bool) -> bool:
    """Whether the missing name is likely to come from this script, and is no typo of the app."""
    url = script.url.lower()
    url_words = words_in(url) - _PLAIN_URL_WORDS
    name = symptoms.missing_name(message)
    if not name:
        return says("not_loaded", message) and bool(words_in(message) & url_words)
    if name in _SHORT_GLOBALS:
        return bool(re.search(_SHORT_GLOBALS[name], url))
    if words_in(name) & url_words or (len(name) > 2 and name.lower() in url.partition("//")[2]):
        return True
    if says("tracking", name):
        return True
    if "is not defined" not in message:
        return just_failed and name in _START_UP
    # Libraries name their globals `Chart` or `dayjs`, and apps name their functions `saveDraft`.
    return not says("tracking", url) and (name[0].isupper() or (just_failed and name.islower()))
