"""A screen whose content cannot be fetched says so.

The control is the same screen with the call answered. A call counts only where most of what the screen
shows, or of what a click brings, is missing without it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step
from appwalker.records.evidence import Request
from appwalker.text.masking import mask
from appwalker.text.words import says
from appwalker.web.bug_paths import holds_id
from appwalker.web.injected_failures import FailureKind
from appwalker.web.outgoing import address_ends_in
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, arrived, brief, healthy_audit, label_of
from appwalker_services.diagnostics.network import went_wrong
from appwalker_services.diagnostics.reading import failed_call
from appwalker_services.diagnostics.reading.failed_call import FailedCall, again, failing, own_calls

TRAITS = failed_call.TRAITS
STEPWISE = True
EVERY_ACTION = True

MAX_CALLS = 3
"""Of one action."""
_MAX_STEPS_ON_PAGE = 3
_MIN_MISSING_WORDS = 4
_CALLS_WITHOUT_RETRY = 2
"""React's strict mode makes each call twice."""
_STATIC_FILE = re.compile(r"\.(?:[cm]?[jt]sx?|css|map|svg|png|jpe?g|gif|webp|woff2?|wasm|html?)$")


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    action, audit = action_of(evidence), healthy_audit(evidence)
    if not audit or not audit.painted or audit.is_busy or went_wrong(evidence) or evidence.probing:
        return
    if action.wrote or action.held or action.frames or any(step.opens_popup for step in evidence.steps):
        return
    if holds_id(evidence.url) and any(step.wrote for step in evidence.steps):
        return
    if (on_page := _steps_on_page(evidence)) is None:
        return
    reads = dict.fromkeys(endpoint for endpoint, call in own_calls(evidence, context) if _brings_data(call))
    for endpoint in [*reads][:MAX_CALLS]:
        url = on_page[0].page_url if on_page else evidence.url
        if on_page:
            steps = [again(action), *_try("500", endpoint, on_page), *_try("offline", endpoint, on_page)]
        else:
            reload = Step(action_type="reload")
            steps = [failing("500", endpoint, unread=False), reload, failing("offline", endpoint), reload]
        yield Proposal(
            subject=endpoint,
            path=[Step(action_type="open_url", value=url), *on_page[:-1]],
            steps=[step.model_copy(update={"page_url": step.page_url or url}) for step in steps],
        )


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    control, evidence = run[0], run[-1]
    if len(run) == 1 or action_of(evidence).action_type == "fail_requests":
        return
    is_load = action_of(evidence).action_type == "reload"
    before = None if is_load else run[-2]
    read = FailedCall(run, [control, *filter(None, [before])])
    if went_wrong(control) or not control.audit or control.audit.is_busy:
        raise Inconclusive("the screen did not load in full with the call answered")
    if rough_route(evidence.url) != rough_route(control.url):
        raise Inconclusive("the app went on to another screen")
    if read.is_told or not (read.is_blank or _lacks_most(control, before, evidence)):
        return
    if len(read.calls) > _CALLS_WITHOUT_RETRY:
        raise Inconclusive("the page tries again by itself")
    if fault := _fault(read, rough_route(evidence.url) if is_load else label_of(evidence)):
        yield read.offline_alone() if read.is_second_failure else fault


def _steps_on_page(evidence: Evidence) -> list[Step] | None:
    """From the page's load up to a click that fetches. Empty for the load itself, None for other actions."""
    if arrived(evidence):
        return []
    action, control = action_of(evidence), evidence.control
    if action.action_type != "click" or not control or control.field:
        return None
    steps = [*takewhile(lambda step: step.page_url == action.page_url, reversed(evidence.steps))][::-1]
    is_plain = not any(step.wrote or step.held or step.navigates for step in steps)
    return steps if is_plain and len(steps) <= _MAX_STEPS_ON_PAGE else None


def _brings_data(call: Request) -> bool:
    path = urlsplit(call.url).path
    is_read = (call.method == "GET" or call.operation is not None) and not call.is_write
    is_aside = says("page_furniture", path) or any(
        address_ends_in(one, path) for one in ("who_am_i", "probe")
    )
    return is_read and call.status in (200, 304) and not (is_aside or _STATIC_FILE.search(path))


def _try(kind: FailureKind, endpoint: str, on_page: Sequence[Step]) -> list[Step]:
    *leading, click = on_page
    start = [Step(action_type="reload", unread=True), *(again(step, unread=True) for step in leading)]
    return [*start, failing(kind, endpoint, unread=False), again(click)]


def _lacks_most(control: Evidence, before: Evidence | None, failed: Evidence) -> bool:
    """Of the words that the click brought, or else of those outside the screen's menus."""
    assert control.audit and failed.audit
    if before:
        wanted, shown = (_words(one.text) - _words(before.text) for one in (control, failed))
    else:
        wanted, shown = _words(control.audit.text), _words(failed.audit.text)
    missing = (wanted - shown).total()
    return missing >= _MIN_MISSING_WORDS and 2 * missing > wanted.total()


def _words(text: str | None) -> Counter[str]:
    return Counter(mask(text or "").split())


def _fault(read: FailedCall, subject: str) -> Sighting | None:
    """Words that are not understood may well tell of the failure."""
    if read.is_blank:
        symptom, actual = "leaves the page blank", "The page is blank."
    elif read.spinner:
        symptom, actual = "never stops loading", "It says nothing, and shows that it is still loading."
    elif not read.news:
        symptom, actual = "says nothing of it", "The content is missing, and the page does not say why."
    elif empty := next((line for line in read.news if says("nothing_here", line)), ""):
        symptom, actual = (
            "says that there is nothing to show",
            f'It says "{brief(empty)}", which is not true.',
        )
    else:
        return None
    expected = "The page says that its content could not be loaded, since most of it comes from this call."
    return read.sighting("minor", f"{subject} {symptom}", expected, actual)
