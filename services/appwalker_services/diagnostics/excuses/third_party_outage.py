"""It follows from a third party that is down."""

import re
from collections.abc import Iterator, Sequence

from appwalker.checks import Evidence, Sighting
from appwalker.records.audit import Spinner
from appwalker.records.evidence import ConsoleLine, PageError, Request
from appwalker.records.surface import Control
from appwalker_services.diagnostics import symptoms
from appwalker_services.diagnostics.excuses import Case, lowers
from appwalker_services.diagnostics.missing_scripts import (
    is_needed,
    lacks_script,
    statement_of,
    text_of,
    url_words,
)
from appwalker_services.diagnostics.network import DATA_TYPES, broke_policy, describe, has_failed
from appwalker_services.diagnostics.symptoms import SCRIPT_ERRORS, words_in

_RENDERERS = re.compile(r"angular|vue|handlebars|mustache|ractive|polymer", re.I)
_WIDGETS = re.compile(r"bootstrap|jquery|alpine|htmx|stimulus|turbo|flowbite|uikit|foundation")
_UNSET = re.compile(r"of undefined|of null|is not defined|is not a function|before initialization")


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
    if role in SCRIPT_ERRORS and (error := sighting.get(PageError) or sighting.get(ConsoleLine)):
        yield from _behind_error(error, down, evidence)
        yield from _behind_unset_variable(error, down, evidence)
    if role == "stuck" or (role == "error_text" and sighting.selector is None):
        yield from _behind_wait(sighting, down, case)
    if is_raw := symptoms.is_raw_template(sighting):
        yield from (r for r in down if r.kind == "script" and _RENDERERS.search(r.url))
    if role == "layout":
        # A missing icon font leaves its ligatures as words, and a missing framework leaves no layout.
        styles = (r for r in down if r.kind == "stylesheet")
        yield from (r for r in styles if re.search(r"icon|symbol|^(?!.*font)", r.url, re.I))
    if role == "no_effect" and (control := sighting.get(Control)):
        yield from _behind_dead_control(control, down, evidence)
    # A page whose script died with the third party stays blank for the same reason.
    if (role == "stuck" or is_raw) and not _threw_by_itself(case):
        yield from (request for one in evidence.errors for request in _behind_error(one, down, evidence))
        yield from (request for _, request in _earlier_deaths(down, evidence))


def _threw_by_itself(case: Case) -> bool:
    return any(
        one.traits.role in ("exception", "rejection") and one.severity != "info" for one in case.earlier
    )


def _behind_wait(sighting: Sighting, down: Sequence[Request], case: Case) -> Iterator[Request]:
    evidence, spinner = case.evidence, sighting.get(Spinner)
    waits_for_app = any(r.pending and not case.context.is_foreign(r.url) for r in evidence.requests)
    if waits_for_app or _threw_by_itself(case):
        return
    needed = [r for r in down if is_needed(r) and r.kind in {*DATA_TYPES, "script", "document"}]
    yield from (r for r in needed if r in evidence.requests)
    if spinner:
        label = evidence.control.name if evidence.control and sighting.about == "action" else ""
        yield from _named_in(f"{spinner.text} {spinner.caption} {spinner.selector} {label}", needed)


def _behind_dead_control(control: Control, down: Sequence[Request], evidence: Evidence) -> Iterator[Request]:
    scripts = [r for r in down if r.kind == "script" and is_needed(r)]
    listener = evidence.reach.listener if evidence.reach else "none"
    if listener == "none":
        yield from (r for r in scripts if _WIDGETS.search(r.url))
    if listener != "own":  # the script that was to wire it up got no further than the third party's name
        yield from (request for _, request in _earlier_deaths(scripts, evidence))
    yield from _named_in(f"{control.name} {control.hints}", scripts)


def _named_in(text: str, requests: Sequence[Request]) -> Iterator[Request]:
    """As `Open the map` names `maps.js`."""
    wanted = {word.removesuffix("s") for word in words_in(text) - {"button", "btn", "the", "and", "for"}}
    for request in requests:
        if any(len(word) > 2 and word.removesuffix("s") in wanted for word in url_words(request)):
            yield request


def _earlier_deaths(down: Sequence[Request], evidence: Evidence) -> Iterator[tuple[PageError, Request]]:
    needed = [r for r in down if r.kind == "script" and is_needed(r)]
    for error in evidence.earlier_errors:
        yield from ((error, r) for r in needed if lacks_script(error, r, just_failed=True))


def _behind_unset_variable(
    error: PageError | ConsoleLine, down: Sequence[Request], evidence: Evidence
) -> Iterator[Request]:
    """It uses a variable that a statement which died with the third party was to set."""
    text = text_of(error)
    if not _UNSET.search(text):
        return
    for earlier, request in _earlier_deaths(down, evidence):
        is_unreached = earlier.kind == "exception" and "before initialization" in text
        if is_unreached or statement_of(earlier.stack).sets in statement_of(error.stack).names:
            yield request


def _behind_error(
    error: PageError | ConsoleLine, down: Sequence[Request], evidence: Evidence
) -> Iterator[Request]:
    text = text_of(error)
    of_network = symptoms.speaks_of_network(text)
    own_failures = {r.kind for r in evidence.requests if has_failed(r) and r not in down}
    for request in down:
        now = request in evidence.requests
        is_named = symptoms.speaks_of(text, request) and (now or request.url in text)
        is_its_call = request.kind in DATA_TYPES and now and of_network and not own_failures & DATA_TYPES
        just_failed = now and "script" not in own_failures
        if (
            is_named
            or is_its_call
            or (request.kind == "script" and lacks_script(error, request, just_failed))
        ):
            yield request
