"""Finds the writes that may have broken a page, when several browsers write at once.

The browser that first sees a page broken need not be the one that broke it. A scenario without the guilty
write would pass on a fresh server, so the suspects' steps are put before the sighting's own.
"""

import contextlib
from collections.abc import Iterator

from pydantic import TypeAdapter

from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker.runtime.service import SharedState
from appwalker.text.masking import digest, mask

MAX_SUSPECTS = 3
_WRITING = "writes under way"
_PATHS = TypeAdapter(dict[str, list[Step]])


@contextlib.contextmanager
def under_way(shared: SharedState, name: str, steps: list[Step]) -> Iterator[None]:
    """A write is a suspect until its own browser has looked at the other pages."""
    _update(shared, name, steps if any(step.wrote for step in steps) else None)
    try:
        yield
    finally:
        _update(shared, name, None)


def suspects(shared: SharedState, evidence: Evidence, own: list[Step]) -> list[Step]:
    """The steps of other browsers' writes, for a revisited page that shows trouble."""
    audit = evidence.audit
    on_server = [f"{mask(one.url)} {one.status}" for one in evidence.requests if (one.status or 0) >= 500]
    on_server += [mask(one.text) for one in audit.traces] if audit else []
    on_page = [mask(one.message) for one in evidence.errors]
    on_page += [mask(one.own) for one in audit.odd_texts] if audit else []
    if not (on_server or (on_page and any(step.wrote for step in own))):
        return []
    name = "broken by " + digest(evidence.url, *on_server, *on_page)
    with shared.lock(_WRITING):
        if (known := shared.get(name)) is None:
            shared.set(name, known := shared.get(_WRITING) or "{}")
    others = [path for path in _PATHS.validate_json(known).values() if path != own]
    return [step for path in others[-MAX_SUSPECTS:] for step in path]


def _update(shared: SharedState, name: str, steps: list[Step] | None) -> None:
    with shared.lock(_WRITING):
        paths = _PATHS.validate_json(shared.get(_WRITING) or "{}")
        paths.pop(name, None)
        shared.set(_WRITING, _PATHS.dump_json(paths | ({name: steps} if steps else {})).decode())
