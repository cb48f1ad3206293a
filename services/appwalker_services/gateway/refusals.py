"""Why the desk would not or could not do something. Each message is fit to show to the caller."""

import contextlib
from collections.abc import Iterator
from typing import ClassVar

from appwalker.errors import AppWalkerError
from appwalker.storage.connection import REDIS_AWAY
from appwalker.storage.stores import StoreAway, StoreError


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


def outage(error: Exception) -> Unavailable:
    """A server's own message may hold addresses, which are not the caller's business."""
    if isinstance(error, StoreError):
        refusal = Unavailable("The object store (S3 or folder) refuses; the gateway's log says why.")
    else:
        server = "The object store (S3)" if isinstance(error, StoreAway) else "Redis"
        refusal = Unavailable(f"{server} does not answer. Try again shortly.")
    refusal.__cause__ = error
    return refusal


@contextlib.contextmanager
def naming_outages() -> Iterator[None]:
    """Also a decorator."""
    try:
        yield
    except (*REDIS_AWAY, StoreAway, StoreError) as error:
        raise outage(error) from error
