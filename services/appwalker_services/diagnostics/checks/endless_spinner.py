"""The page still says that it is loading. Exploration only suspects it: a replay waits much longer."""

import re
from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.audit import Spinner
from appwalker.records.base import Severity
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import arrived, brief, has_appeared, healthy_audit
from appwalker_services.diagnostics.causes import spot_key
from appwalker_services.diagnostics.network import DATA_TYPES, has_failed
from appwalker_services.diagnostics.spots import spot_sighting

TRAITS = Traits(role="stuck", rank=1, export="loading_ends", measures=("blank",))

_LASTING_STATE = re.compile(
    r"\b(?:live|listening|watching|monitoring|recording|playing|running|in progress|queued|pending|online"
    r"|auto[- ]?\w+|waiting for|awaiting|scanning|streaming|building|deploying|minutes|hours)\b",
    re.I,
)
_LOADING = re.compile(r"load|fetch|wait", re.I)
_NEXT_PAGE = re.compile(r"\b(?:more|older|next)\b", re.I)
_MANY_KINDS = 5
_SHORT_PAGE_WORDS = 150


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    if audit is None:
        return
    requests = [r for r in evidence.requests if r.kind in DATA_TYPES and not r.ambient]
    unanswered = [r for r in requests if r.pending]
    went_wrong = bool(unanswered or evidence.errors or any(map(has_failed, requests)))
    is_gallery = sum(spinner.from_load for spinner in audit.spinners) >= _MANY_KINDS and not requests
    for spinner in audit.spinners:
        words = spinner.text or spinner.caption
        is_new = not spinner.from_load and not arrived(evidence)
        caused = is_new and (went_wrong or spinner.in_button or has_appeared(words, evidence))
        if spinner.exhibited or (not unanswered and _is_status(spinner)):
            continue
        # A veil that came with the page or with a tab, over content that is there, waits for nothing.
        is_given = spinner.from_load or any(step.role == "tab" for step in evidence.steps[-2:])
        if (spinner.from_load and is_gallery) or (
            is_given and spinner.over_content and not (requests or went_wrong)
        ):
            continue
        severity: Severity = "major"
        if not spinner.in_view and not went_wrong and not caused:
            # What is out of view may only start to load once it is scrolled to, but seldom on a short page.
            if _NEXT_PAGE.search(words):
                continue
            severity = "major" if requests and audit.prose_words <= _SHORT_PAGE_WORDS else "info"
        name = f'"{brief(words, 60)}"' if words else spinner.selector
        yield spot_sighting(
            spinner,
            severity,
            f"Endless spinner: {name} never finishes loading",
            cause=f"{spot_key(spinner)} {mask(spinner.text)[:40]}".strip(),
            about="action" if caused else "page",
            details=[
                f"{spinner.selector} was still there after {evidence.waited_s:.0f} s.",
                *(f"{r.method} {brief(r.url, 200)} was never answered." for r in unanswered[:3]),
            ],
            facts={"text": brief(spinner.text, 60).rstrip("…")},
        )


def _is_status(spinner: Spinner) -> bool:
    """A job that runs or a feed that listens may turn for as long as it likes."""
    words = f"{spinner.text} {spinner.caption}".strip()
    if _LASTING_STATE.search(words) and not re.match(r"\W*(?:loading|fetching)", words, re.I):
        return True
    return spinner.in_row and not spinner.in_button and bool(words) and not _LOADING.search(words)
