"""Questions about the action that a piece of evidence belongs to."""

import re
from typing import Literal

from appwalker.records.audit import Audit
from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN, mask
from appwalker.web.descriptions import description_of
from appwalker.web.urls import is_app_url, rough_route

_MIN_TYPED_CHARS = 3


def brief(text: str, limit: int = 160) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def action_of(evidence: Evidence) -> Step:
    return evidence.steps[-1] if evidence.steps else Step(action_type="open_url", value=evidence.url)


def label_of(evidence: Evidence) -> str:
    """The control, for a message."""
    step = action_of(evidence)
    name = step.target_label or (evidence.control.name if evidence.control else "")
    if name:
        return f'"{brief(name, 60)}"'
    return (
        description_of(evidence.control) if evidence.control else "a control" if step.selector else "the page"
    )


def arrived(evidence: Evidence) -> bool:
    """Whether the action led to another page, by a load or by the app's router."""
    moved = "navigation" in evidence.effects and evidence.url.rstrip("#") != evidence.url_before.rstrip("#")
    return evidence.new_document or moved or action_of(evidence).action_type == "open_url"


def gave_input(evidence: Evidence) -> bool:
    """Whether the action enters a value, or directly follows one that did."""
    return any(step.is_input for step in evidence.steps[-2:])


def submitted(evidence: Evidence) -> bool:
    return gave_input(evidence) or bool(evidence.control and evidence.control.submits)


def about_of(evidence: Evidence) -> Literal["action", "page"]:
    """What goes wrong on arrival belongs to the page, unless a form or a write led there."""
    wrote = any(request.is_write and request.is_page for request in evidence.requests)
    return "page" if arrived(evidence) and not submitted(evidence) and not wrote else "action"


def occasion_of(evidence: Evidence) -> str:
    if about_of(evidence) == "page":
        return f"while {rough_route(evidence.url)} loads"
    return f"after {action_of(evidence).action_type.replace('_', ' ')} on {label_of(evidence)}"


def typed_values(evidence: Evidence) -> list[str]:
    """The longest first."""
    steps = (*evidence.steps, *evidence.trail)
    values = {step.value.strip() for step in steps if step.action_type == "fill" and step.value}
    return sorted(filter(None, values), key=lambda value: (-len(value), value))


def without_typed(text: str, evidence: Evidence) -> str:
    """The text with `#` for each value that the walker typed."""
    for value in typed_values(evidence):
        if len(value) >= _MIN_TYPED_CHARS:
            pattern = re.escape(value[:500]).replace(re.escape(UNIQUE), UNIQUE_TOKEN.pattern)
            text = re.sub(rf"(?<!\w){pattern}(?!\w)", "#", text)
    return text


def has_appeared(text: str, evidence: Evidence) -> bool:
    """Whether the action itself put this text on the page."""
    wanted = mask(text)[:80]
    return bool(wanted) and any(wanted in mask(line) for line in evidence.appeared)


def is_news(text: str, evidence: Evidence) -> bool:
    """Whether the action put this text on a page that was there already."""
    return not arrived(evidence) and has_appeared(text, evidence)


def healthy_audit(evidence: Evidence) -> Audit | None:
    """The measurements, where they are of one of the app's pages and not of an error page."""
    audit = evidence.audit
    if audit is None or audit.dev_overlay or evidence.crashed or evidence.hung:
        return None
    if (evidence.status or 200) >= 400 or not is_app_url(evidence.url):
        return None
    # A page that never came leaves the browser's own error page under its address.
    failed = (r for r in evidence.requests if r.is_page and r.error and not r.cancelled and not r.download)
    return None if any(evidence.url in (r.url, *r.redirects) for r in failed) else audit
