"""The baseline that is set for each of an owner's apps."""

import re
from datetime import UTC, datetime

from appwalker.errors import AppWalkerError, NotFound
from appwalker.records.baseline import Baseline
from appwalker.records.walk import Walk
from appwalker.releases.baselines import check_same_app, outline_screens
from appwalker.releases.signal import LEAST_SCREENS
from appwalker.storage.archive import Archive
from appwalker.storage.stores import Store
from appwalker.storage.stores.documents import read_document, to_json
from appwalker.text.formatting import counted
from appwalker.text.masking import digest
from appwalker.views.outcome import ended_early, ending
from appwalker.views.reach import SMALL_SHARE_PERCENT, ControlsTried

MAX_NOTES_CHARS = 2000


def folder_name(name: str) -> str:
    """One part of a key. The hash tells apart what a file system would not, such as letter case."""
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:40].strip('-') or 'x'}-{digest(name, length=12)}"


def owned_walk(archive: Archive, owner: str, walk_id: str) -> Walk:
    """A finished walk. Another owner's is unknown."""
    walk = archive.walk(walk_id)
    if walk.owner != owner:
        raise NotFound(f"There is no walk {walk_id[:80]!r}.")
    if walk.status == "running":
        raise AppWalkerError(f"Walk {walk.walk_id} is still running: wait for it, or stop it.")
    return walk


def doubts_about(walk: Walk, current: Baseline | None) -> list[str]:
    """Why it would make a poor baseline: what it did not see will look new in every later walk."""
    doubts = [f"{ending(walk).capitalize()}."] * ended_early(walk)
    controls, screens = ControlsTried.of(walk), len(outline_screens(walk))
    if walk.coverage.controls and controls.is_under(SMALL_SHARE_PERCENT):
        doubts.append(f"{controls.clause.capitalize()}.")
    if current and screens < len(current.screens) * LEAST_SCREENS:
        doubts.append(
            f"It saw {counted(screens, 'screen')}, and the present baseline {len(current.screens)}."
        )
    if current and current.logged_in and not walk.logged_in:
        doubts.append("It was not logged in, and the present baseline was.")
    return doubts


class Pins:
    def __init__(self, store: Store, owner: str) -> None:
        self._store = store
        self._folder = f"baselines/{folder_name(owner)}/"

    def set(self, baseline: Baseline, app_name: str | None = None, notes: str = "") -> Baseline:
        """`app_name` gives a name to an app that has only its host's."""
        name = app_name or baseline.app_name
        if not name:
            raise AppWalkerError("The baseline names no app: give the app's name.")
        if len(notes) > MAX_NOTES_CHARS:
            raise AppWalkerError(f"Notes hold at most {MAX_NOTES_CHARS:,} characters.")
        check_same_app(baseline, name, "")
        update = {"app_name": name, "notes": notes or baseline.notes, "set_at": datetime.now(UTC)}
        baseline = baseline.model_copy(update=update)
        self._store.put(self._key(name), to_json(baseline))
        return baseline

    def get(self, app_name: str) -> Baseline:
        return read_document(Baseline, self._data(app_name), self._key(app_name))

    def all(self) -> list[Baseline]:
        stored = ((key, self._store.get(key)) for key in self._store.keys(self._folder))
        return [read_document(Baseline, data, key) for key, data in stored if data is not None]

    def clear(self, app_name: str) -> None:
        """A damaged baseline can be cleared too."""
        self._data(app_name)
        self._store.delete([self._key(app_name)])

    def _data(self, app_name: str) -> bytes:
        data = self._store.get(self._key(app_name))
        if data is None:
            raise NotFound(f"The app {app_name[:80]!r} has no baseline.")
        return data

    def _key(self, app_name: str) -> str:
        return f"{self._folder}{folder_name(app_name)}.json"
