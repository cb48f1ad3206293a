"""The request for a walk."""

import uuid

from pydantic import Field

from appwalker.records.address_rule import AddressRule, is_loopback
from appwalker.records.base import Record
from appwalker.records.config import WalkConfig

LOCAL_OWNER = "local"


class Commands(Record):
    """Says that a process runs the app's own commands for this job. They never travel themselves."""

    runner_id: str
    starts: bool = False
    resets: bool = False


class WalkJob(Record):
    walk_id: str = Field(default_factory=lambda: str(uuid.uuid4()), pattern=r"^[A-Za-z0-9][\w.-]{0,79}$")
    app_url: str
    app_name: str = ""
    project: str | None = None
    owner: str = LOCAL_OWNER
    vm_name: str | None = None
    """The one tester that may do this walk."""
    login_profile: str | None = None
    """The name of a login in the vault. The login itself never travels."""
    baseline: str | None = None
    """`pinned` for the app's baseline, or a walk's id. The walk then fails only on what is new."""
    config: WalkConfig = Field(default_factory=WalkConfig)
    address_rule: AddressRule | None = None
    """Where its browsers may connect. The gateway sets it."""
    commands: Commands | None = None
    notes: list[str] = []
    """What was found when the job was admitted. The walk's coverage repeats it."""

    @property
    def may_write(self) -> bool:
        allowed = self.config.allow_writes
        is_local = self.app_url.startswith("http") and is_loopback(self.app_url)
        return is_local if allowed is None else allowed
