"""Calls to the browser that a tester keeps open for a user. They travel over Redis.

appwalker:browser-calls:WORKER    list of calls for one tester's process
appwalker:browser-reply:CALL      list that gets the one reply
"""

import time
import uuid
from typing import Any

from redis import Redis

from appwalker.errors import AppWalkerError
from appwalker.records.base import Record
from appwalker.records.inspection import BrowserCall, BrowserView
from appwalker.records.login import Login
from appwalker.runtime.roster import Member, Roster
from appwalker.storage.connection import NAMESPACE
from appwalker.storage.stores.documents import to_json
from appwalker.storage.vault import Vault
from appwalker.text.masking import digest

ANSWER_WITHIN_S = 120
_BLOCK_S = 1


class Envelope(Record):
    call_id: str
    sealed_call: str
    """Sealed, since a step may type anything."""
    sealed_login: str | None = None


class Reply(Record):
    view: BrowserView | None = None
    error: str = ""


class OpenBrowsers:
    """The caller's end."""

    def __init__(self, redis: Redis, vault: Vault) -> None:
        self._redis: Any = redis
        self._roster = Roster(redis)
        self._vault = vault

    def call(self, call: BrowserCall, vm_name: str | None = None, login: Login | None = None) -> BrowserView:
        """With no `vm_name`, a user gets the same tester each time."""
        tester = self._tester(call.owner, vm_name)
        envelope = Envelope(
            call_id=uuid.uuid4().hex,
            sealed_call=self._vault.seal(to_json(call)).decode(),
            sealed_login=self._vault.seal_login(login).decode() if login else None,
        )
        calls, sent = _calls(tester.worker_id), to_json(envelope)
        self._redis.pipeline().rpush(calls, sent).expire(calls, ANSWER_WITHIN_S).execute()
        deadline = time.monotonic() + ANSWER_WITHIN_S
        while not (popped := self._redis.blpop(_reply(envelope.call_id), _BLOCK_S)):
            is_gone = all(one.worker_id != tester.worker_id for one in self._roster.testers())
            if is_gone or time.monotonic() > deadline:
                self._redis.lrem(calls, 0, sent)
                what = "has gone" if is_gone else f"did not answer within {ANSWER_WITHIN_S} s"
                raise AppWalkerError(f"The tester {tester.vm_name} {what}.")
        reply = Reply.model_validate_json(popped[1])
        if reply.view is None:
            raise AppWalkerError(reply.error)
        return reply.view

    def unseal(self, sealed_login: str) -> Login:
        """A stored profile's login, to be given to `call`."""
        return self._vault.unseal_login(sealed_login.encode())

    def _tester(self, owner: str, vm_name: str | None) -> Member:
        testers = [one for one in self._roster.testers() if "chromium" in one.drives]
        if not testers:
            raise AppWalkerError("No tester is running: start one with `appwalker worker actuator`.")
        named = [one for one in testers if vm_name in (None, one.vm_name)]
        if not named:
            names = ", ".join(sorted({one.vm_name for one in testers})[:20])
            raise AppWalkerError(f"vm_name: no tester has that name. Leave it out, or give one of: {names}.")
        return min(named, key=lambda one: (digest(owner, one.vm_name), one.worker_id))


class CallQueue:
    """The tester's end."""

    def __init__(self, redis: Redis, vault: Vault, worker_id: str) -> None:
        self._redis: Any = redis
        self._vault = vault
        self._calls = _calls(worker_id)

    def next(self) -> Envelope | None:
        """None after a quiet second."""
        popped = self._redis.blpop(self._calls, _BLOCK_S)
        return Envelope.model_validate_json(popped[1]) if popped else None

    def unseal(self, envelope: Envelope) -> tuple[BrowserCall, Login | None]:
        login = self._vault.unseal_login(envelope.sealed_login.encode()) if envelope.sealed_login else None
        return BrowserCall.model_validate_json(self._vault.unseal(envelope.sealed_call.encode())), login

    def answer(self, envelope: Envelope, reply: Reply) -> None:
        key = _reply(envelope.call_id)
        self._redis.pipeline().rpush(key, to_json(reply)).expire(key, ANSWER_WITHIN_S).execute()


def _calls(worker_id: str) -> str:
    return f"{NAMESPACE}browser-calls:{worker_id}"


def _reply(call_id: str) -> str:
    return f"{NAMESPACE}browser-reply:{call_id}"
