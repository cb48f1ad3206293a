"""Why an operation was not done. Each message is fit to show to the caller."""

from typing import ClassVar

from appwalker.errors import AppWalkerError, NotFound
from appwalker.storage.connection import REDIS_AWAY
from appwalker.storage.stores import StoreAway, StoreError

FAILURES = (AppWalkerError, *REDIS_AWAY)
"""What an operation may raise."""


class Refusal(AppWalkerError):
    status: ClassVar[int]
    field: str | None = None


class NotSignedIn(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NoSuchRecord(Refusal):
    """Also for another user's record, so that nobody learns that it exists."""

    status = 404

    def __init__(self, noun: str, name: str) -> None:
        super().__init__(f"There is no {noun} {name[:80]!r}.")


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class Invalid(Refusal):
    status = 422

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem.rstrip('.')}.")
        self.field = field


class TooMany(Refusal):
    status = 429

    def __init__(self, message: str, retry_after_s: int = 10) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class Unavailable(Refusal):
    status = 503


class _Unknown(Refusal):
    status = NoSuchRecord.status


def refusal_for(error: Exception) -> Refusal:
    """A server's own message may hold addresses, which are not the caller's business."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StoreError):
        refusal = Unavailable("The object store (S3 or folder) refuses; the gateway's log says why.")
    elif isinstance(error, (StoreAway, *REDIS_AWAY)):
        server = "The object store (S3)" if isinstance(error, StoreAway) else "Redis"
        refusal = Unavailable(f"{server} does not answer. Try again shortly.")
    else:
        return (_Unknown if isinstance(error, NotFound) else Conflict)(str(error))
    refusal.__cause__ = error
    return refusal
