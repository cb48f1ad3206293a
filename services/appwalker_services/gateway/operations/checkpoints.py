"""Checkpoints: wait for them, read them and answer them."""

import time

import anyio
from anyio import to_thread

from appwalker.api import checkpoints as api
from appwalker.client import Client
from appwalker.records.checkpoint import Checkpoint
from appwalker_services.gateway.operations.walks import Walks
from appwalker_services.gateway.paging import cut
from appwalker_services.gateway.refusals import Conflict, Invalid, NoSuchRecord
from appwalker_services.gateway.users import User

_POLL_S = 0.25


class CheckpointOperations:
    def __init__(self, client: Client, walks: Walks) -> None:
        self._checkpoints = client.checkpoints
        self._walks = walks

    def get(self, user: User, checkpoint_id: str) -> Checkpoint:
        checkpoint = self._checkpoints.find(checkpoint_id)
        if checkpoint is None or not user.may_see(checkpoint.owner):
            raise NoSuchRecord("checkpoint", checkpoint_id)
        return checkpoint

    def pending(self, user: User, walk_id: str | None = None) -> list[Checkpoint]:
        """The oldest first."""
        self._check_walk(user, walk_id)
        return self._checkpoints.pending(walk_id or None, owner=None if user.admin else user.id)

    async def await_pending(self, user: User, walk_id: str | None, wait_s: float) -> list[Checkpoint]:
        """While there is none, wait for one. It holds no thread, so long polls crowd out no other request."""
        deadline = time.monotonic() + wait_s
        while not (found := await to_thread.run_sync(self.pending, user, walk_id)):
            if time.monotonic() >= deadline:
                break
            await anyio.sleep(_POLL_S)
        return found

    def page(self, user: User, query: api.CheckpointQuery, base_url: str) -> api.CheckpointPage:
        """The oldest first."""
        if query.walk_id:
            self._check_walk(user, query.walk_id)
            found = [one for one in self._checkpoints.of_walk(query.walk_id) if user.may_see(one.owner)]
        elif query.status == "resolved":
            raise Invalid("walk_id", "resolved checkpoints are listed for one walk at a time")
        else:
            found = self.pending(user)
        page, counts = cut([one for one in found if query.status in (None, one.status)], query)
        return api.CheckpointPage(checkpoints=[shown_checkpoint(one, base_url) for one in page], **counts)

    def submit(self, user: User, checkpoint_id: str, answer: api.NewVerdict) -> Checkpoint:
        """The first verdict stands. The same one again is harmless, and another is a `Conflict`."""
        self.get(user, checkpoint_id)
        checkpoint, stands = self._checkpoints.submit(checkpoint_id, answer.verdict, answer.notes, by=user.id)
        if not stands:
            raise Conflict(f"The checkpoint is already resolved as `{checkpoint.verdict}`, and that stands.")
        return checkpoint

    def screenshot(self, user: User, checkpoint_id: str) -> bytes:
        data = self._checkpoints.screenshot(self.get(user, checkpoint_id).checkpoint_id)
        if data is None:
            raise NoSuchRecord("screenshot of the checkpoint", checkpoint_id)
        return data

    def _check_walk(self, user: User, walk_id: str | None) -> None:
        """A replay is no stored walk, so it is known by its checkpoints."""
        if not walk_id:
            return
        try:
            self._walks.summary(user, walk_id)
        except NoSuchRecord:
            if not any(user.may_see(one.owner) for one in self._checkpoints.of_walk(walk_id)):
                raise


def shown_checkpoint(checkpoint: Checkpoint, base_url: str) -> api.ShownCheckpoint:
    url = f"{base_url}{api.CHECKPOINTS}/{checkpoint.checkpoint_id}/screenshot"
    return api.ShownCheckpoint(**dict(checkpoint), screenshot_url=url if checkpoint.has_screenshot else None)
