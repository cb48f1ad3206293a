"""An app's history in the store.

The store has no locks, so nothing is updated in place: each event is a document of its own, and two writers
cannot lose each other's. The sum is only a shortcut, and names the events that it holds.
"""

import contextlib
import uuid
from collections.abc import Sequence
from datetime import UTC

from appwalker.records.base import Document
from appwalker.records.finding import Finding
from appwalker.records.history import Event, History
from appwalker.records.walk import Walk
from appwalker.releases.history import annotated, event_of, take, without_checks_off
from appwalker.releases.pins import folder_name
from appwalker.storage.stores import Store
from appwalker.storage.stores.documents import UnreadableDocument, read_document, to_json


class _App(Document):
    app_name: str


class Journal:
    def __init__(self, store: Store, owner: str, app_name: str) -> None:
        self._store = store
        self._app_name = app_name
        self._folder = f"history/{folder_name(owner)}/{folder_name(app_name)}/"
        self._name_key = f"{_names(owner)}{folder_name(app_name)}.json"

    def read(self) -> History:
        history = History()
        with contextlib.suppress(UnreadableDocument):
            history = read_document(History, self._store.get(f"{self._folder}sum.json") or b"", "The sum")
        events = f"{self._folder}events/"
        names = [key.removeprefix(events) for key in self._store.keys(events)]
        taken = set(history.events)
        for name in names:
            if name not in taken and (data := self._store.get(events + name)) is not None:
                take(history, read_document(Event, data, events + name))
                history.events.append(name)
        return history

    def add(self, event: Event) -> History:
        """A walk's event has the same name each time, so a walk counts once however often it is recorded."""
        name = f"{event.at.astimezone(UTC):%Y%m%dT%H%M%S%f}-{event.walk_id or uuid.uuid4().hex}.json"
        self._store.put(self._name_key, to_json(_App(app_name=self._app_name)))
        self._store.put(f"{self._folder}events/{name}", to_json(event))
        history = self.read()
        self._store.put(f"{self._folder}sum.json", to_json(history))
        return history


def enter_in_history(store: Store, walk: Walk, known: Sequence[Finding] = ()) -> Walk:
    """Enter a walk in its app's history, and give it as that history sees it. `known`: its baseline's."""
    journal = Journal(store, walk.owner, walk.app_name)
    before = journal.read()
    walk = without_checks_off(walk, before)
    return annotated(walk, journal.add(event_of(walk, known, before)))


def app_names(store: Store, owner: str) -> list[str]:
    """The owner's apps that have a history."""
    stored = ((key, store.get(key)) for key in store.keys(_names(owner)))
    return sorted(read_document(_App, data, key).app_name for key, data in stored if data is not None)


def _names(owner: str) -> str:
    return f"history/{folder_name(owner)}/apps/"
