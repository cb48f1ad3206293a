"""Turns the inbox's JSON jobs into walks."""

from collections.abc import Callable
from datetime import UTC, datetime

import structlog

from appwalker.errors import AppWalkerError
from appwalker.runtime.inbox import DeadLetter, Inbox, Taken
from appwalker.runtime.jobs import excerpt
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.observer import Observer
from appwalker.storage.connection import REDIS_AWAY
from appwalker.storage.stores import StoreAway, StoreError

_WAIT_S = 1.0

log = structlog.get_logger()


class Intake:
    def __init__(self, ledger: Ledger, start: Callable[[Taken], str], observer: Observer) -> None:
        """`start` makes a walk of a job and returns its id, or raises the reason why not."""
        self._ledger = ledger
        self._start = start
        self._observer = observer

    def admit_next(self) -> None:
        """Where a server fails, the job stays taken until its lease ends, and is then tried again."""
        inbox = Inbox(self._ledger.redis)
        taken = inbox.take(self._ledger.lease_s, _WAIT_S)
        if taken is None:
            return
        letter = None
        try:
            log.info("job accepted", walk_id=self._start(taken))
        except (*REDIS_AWAY, StoreAway, StoreError):
            raise
        except Exception as error:
            known = isinstance(error, AppWalkerError)
            reason = str(error) if known else f"The job could not be read ({type(error).__name__})."
            letter = DeadLetter(refused_at=datetime.now(UTC), reason=reason, job=excerpt(taken.text))
            log.warning("job refused", reason=reason)
        inbox.close(taken, letter)
        self._observer.job_taken(accepted=letter is None)
