"""With `mining_verification="polling"`, an outside judge approves scenarios and replayed steps."""

from appwalker.checkpoints.book import Checkpoints, NoCheckpoint, checkpoint_id

__all__ = ["Checkpoints", "NoCheckpoint", "checkpoint_id"]
