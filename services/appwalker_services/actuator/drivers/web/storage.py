"""Reads and restores a page's web storage and IndexedDB."""

import contextlib

from appwalker.records.login import OriginStorage, SavedSession
from appwalker_services.actuator.driver import PageChanged
from appwalker_services.actuator.drivers.web.frames import Frames
from appwalker_services.actuator.drivers.web.tab import call_of
from appwalker_services.actuator.page.sources import function_source


def stored_in(frames: Frames) -> list[OriginStorage]:
    with contextlib.suppress(PageChanged):
        stored = frames.read("storage")
        databases = frames.run(call_of(function_source("databases_read.js")))
        return [OriginStorage(**stored, indexed_db=databases or [])]
    return []


def seed_for(saved: SavedSession) -> str | None:
    """A script that fills the storage as a document starts."""
    if not any(origin.size for origin in saved.origins):
        return None
    origins = [origin.model_dump(by_alias=True, exclude_none=True) for origin in saved.origins]
    return call_of(function_source("storage_seed.js"), origins)
