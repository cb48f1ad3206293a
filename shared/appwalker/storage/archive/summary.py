"""What a listing knows of a walk."""

import socket
from datetime import datetime

from appwalker.records.base import Document
from appwalker.records.job import WalkJob
from appwalker.records.walk import Coverage, EndReason, Walk

_LISTS = ("states", "transitions", "findings", "flows", "writes", "login_steps", "rechecks", "expectations")


class Summary(Document):
    walk: Walk
    """Without its states, transitions, findings, writes and coverage."""
    redis_socket: str | None = None
    """Where the Redis of an embedded walk listens while the walk runs."""
    outside: bool = False
    """An outside explorer is filling it, so the ledger does not know it."""

    @classmethod
    def of(cls, walk: Walk) -> "Summary":
        emptied: dict[str, object] = {name: [] for name in _LISTS}
        return cls(walk=walk.model_copy(update=emptied | {"coverage": Coverage(), "diff": None, "map": None}))

    @property
    def orphaned(self) -> bool:
        """Whether the process that ran the walk ended first."""
        return self.redis_socket is not None and not listens(self.redis_socket)

    def current(self) -> Walk:
        return failed(self.walk, "App Walker ended before the walk did.") if self.orphaned else self.walk


def blank_walk(job: WalkJob, started_at: datetime) -> Walk:
    return Walk(
        walk_id=job.walk_id,
        app_name=job.app_name,
        project=job.project,
        owner=job.owner,
        app_url=job.app_url,
        vm_name=job.vm_name,
        login_profile=job.login_profile,
        status="running",
        config=job.config,
        may_write=job.may_write,
        started_at=started_at,
        coverage=Coverage(notes=job.notes),
    )


def failed(walk: Walk, error: str, reason: EndReason = "internal_error") -> Walk:
    return walk.model_copy(update={"status": "error", "end_reason": reason, "error": error})


def listens(socket_path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(socket_path) == 0
