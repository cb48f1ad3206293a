"""With `mining_verification="polling"`, an outside judge approves scenarios and replayed steps."""

from appwalker.runtime.checkpoints.waiting import Checkpoints
from appwalker.storage.checkpoints import NoCheckpoint, checkpoint_id

__all__ = ["Checkpoints", "NoCheckpoint", "checkpoint_id"]
