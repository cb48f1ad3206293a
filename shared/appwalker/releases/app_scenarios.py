"""The stored scenarios of one app."""

from concurrent.futures import ThreadPoolExecutor

from appwalker.records.scenario import Scenario
from appwalker.storage.archive import Archive
from appwalker.storage.stores.documents import UnreadableDocument, read_document

_READERS = 8


def app_scenarios(archive: Archive, owner: str, app_name: str) -> list[Scenario]:
    """One that cannot be read is left out, since it may be any app's."""

    def read(key: str) -> Scenario | None:
        try:
            return read_document(Scenario, archive.store.get(key) or b"", key)
        except UnreadableDocument:
            return None

    with ThreadPoolExecutor(_READERS) as pool:
        stored = pool.map(read, archive.store.keys("scenarios/"))
    return [one for one in stored if one and (one.owner, one.app_name) == (owner, app_name)]
