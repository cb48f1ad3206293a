"""Valid replies, kept in the object store by the hash of their question."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from pydantic import BaseModel, ValidationError

from appwalker.errors import AppWalkerError
from appwalker.model.prompt import PreparedPrompt
from appwalker.model.replies import T
from appwalker.storage.stores import Store

FOLDER = "model-cache/"


class Cache:
    """The store keeps no dates, so each month has a folder. A reply that is used moves into the newest."""

    def __init__(self, store: Store, scope: str) -> None:
        self._store = store
        self._scope = scope

    def get(self, question: PreparedPrompt, reply: type[T]) -> T | None:
        name = self._name(question)
        newest, older = _folders(datetime.now(UTC).date())
        for folder in (newest, older):
            with suppress(AppWalkerError, OSError, ValidationError):
                if stored := self._store.get(folder + name):
                    record = reply.model_validate_json(stored)
                    if folder == older:
                        self.put(question, record)
                    return record
        return None

    def put(self, question: PreparedPrompt, record: BaseModel) -> None:
        key = _folders(datetime.now(UTC).date())[0] + self._name(question)
        with suppress(AppWalkerError, OSError):
            self._store.put(key, record.model_dump_json(by_alias=True).encode())

    def _name(self, question: PreparedPrompt) -> str:
        asked = json.dumps([self._scope, question.purpose, question.messages()])
        return hashlib.sha256(asked.encode()).hexdigest() + ".json"


def expired(store: Store, today: date) -> list[str]:
    """The keys of the replies that are no longer read."""
    oldest = _folders(today)[1]
    return [key for key in store.keys(FOLDER) if key < oldest]


def _folders(today: date) -> tuple[str, str]:
    last_month = today.replace(day=1) - timedelta(days=1)
    return f"{FOLDER}{today:%Y-%m}/", f"{FOLDER}{last_month:%Y-%m}/"
