"""Turns the inbox's JSON jobs into walks."""

from datetime import UTC, datetime

import structlog

from appwalker.client import Client
from appwalker.connection import REDIS_AWAY
from appwalker.errors import AppWalkerError
from appwalker.guidance.modes import settled
from appwalker.inbox import DeadLetter
from appwalker.jobs import excerpt, read_job
from appwalker.settings import Settings
from appwalker.stores import StoreAway, StoreError
from appwalker.worker.observer import Observer

_WAIT_S = 1.0

log = structlog.get_logger()


class Intake:
    def __init__(self, client: Client, observer: Observer, settings: Settings | None = None) -> None:
        self._settings = settings
        self._client = client
        self._observer = observer

    def admit_next(self) -> None:
        """Where a server fails, the job stays taken until its lease ends, and is then tried again."""
        inbox = self._client.inbox
        taken = inbox.take(self._client.ledger.lease_s, _WAIT_S)
        if taken is None:
            return
        letter = None
        try:
            job = read_job(taken.text, taken.receipt)
            asked = job.config.mode if "mode" in job.config.model_fields_set else None
            log.info("job accepted", walk_id=self._client.admit(settled(job, asked, self._settings)))
        except (*REDIS_AWAY, StoreAway, StoreError):
            raise
        except Exception as error:
            known = isinstance(error, AppWalkerError)
            reason = str(error) if known else f"The job could not be read ({type(error).__name__})."
            letter = DeadLetter(refused_at=datetime.now(UTC), reason=reason, job=excerpt(taken.text))
            log.warning("job refused", reason=reason)
        inbox.close(taken, letter)
        self._observer.job_taken(accepted=letter is None)
