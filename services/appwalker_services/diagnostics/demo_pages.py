"""Tells a page that shows what an error looks like from a page that failed."""

import re

from appwalker.records.evidence import Evidence
from appwalker.web.urls import local_part
from appwalker_services.diagnostics.actions import action_of

_ANNOUNCED = re.compile(
    r"(?<!\d)(?:40[34]|50[023])(?!\d)|not[\W_]?found|\berrors?\b|\b(?:demos?|examples?|samples?|showcase)\b"
    r"|style[\W_]?guide",
    re.I,
)
_OWNS_UP = re.compile(
    r"\b(?:demo|example|sample|preview|template|mock-?up)\b(?![.@])|looks? like|on purpose", re.I
)


def is_demo(target_url: str, evidence: Evidence) -> bool:
    """Whether the address, the link or the page itself says that the error is the exhibit."""
    path = local_part(target_url).partition("?")[0]
    last_parts = "/".join(path.rstrip("/").split("/")[-2:])
    label = action_of(evidence).target_label or ""
    text = evidence.audit.text[:600] if evidence.audit else ""
    return bool(_ANNOUNCED.search(f"{last_parts} {label}") or _OWNS_UP.search(text))
