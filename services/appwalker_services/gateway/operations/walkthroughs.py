"""Walkthroughs for the gateway's users, under a walk's rules. Each user's latest are kept in the store.

walkthroughs/USER/STARTED-ID/    what `--out` would hold
"""

import threading

from appwalker.api.requests import NewWalk
from appwalker.model import check_model, open_model
from appwalker.text.masking import digest
from appwalker.walkthrough.engine import RECORD, Finished, walk_through
from appwalker.walkthrough.narrator import Listener
from appwalker.walkthrough.records import Brief, Walkthrough, WalkthroughOptions
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import Invalid, NoSuchRecord
from appwalker_services.gateway.users import User

KEPT = 20
MODEL_CALLS = 30


class Walkthroughs:
    def __init__(self, operations: Operations, user: User) -> None:
        self._operations = operations
        self._user = user
        self._store = operations.client.archive.store
        self._prefix = f"walkthroughs/{digest(user.id, length=32)}/"

    def carry_out(
        self,
        opening: NewWalk,
        wishes: WalkthroughOptions,
        listener: Listener,
        cancelled: threading.Event,
        *,
        with_model: bool,
    ) -> Finished:
        settings, browsers = self._operations.settings, self._operations.client.browsers
        job, login = self._operations.browsers.admit(self._user, opening)
        model = None
        if with_model and settings.model:
            check_model(settings)
            model = open_model(
                settings, max_calls=MODEL_CALLS, owner=job.owner, login=login, cancelled=cancelled
            )
        return walk_through(
            Brief(job=job, **dict(wishes)),
            lambda call: browsers.call(call, job.vm_name, login if call.job else None),
            login=login,
            model=model,
            listener=listener,
            cancelled=cancelled,
        )

    def keep(self, finished: Finished) -> str:
        """Returns its folder in the store."""
        record = finished.record
        folder = f"{self._prefix}{record.started_at:%Y%m%d-%H%M%S-%f}-{record.walkthrough_id}/"
        for name in sorted(finished.files, key=lambda name: name == RECORD):
            self._store.put(folder + name, finished.files[name])
        for old in self._folders()[:-KEPT]:
            self._store.delete(self._store.keys(old))
        return folder

    def get(self, walkthrough_id: str | None) -> tuple[str, Finished]:
        """With no id, the latest."""
        folders = self._folders(f"-{walkthrough_id}" if walkthrough_id else "")
        if not folders and not walkthrough_id:
            raise Invalid("walkthrough_id", "you have no walkthrough yet; call run_walkthrough first")
        stored = ((key, self._store.get(key)) for folder in folders[-1:] for key in self._store.keys(folder))
        files = {key.removeprefix(folders[-1]): data for key, data in stored if data is not None}
        if RECORD not in files:
            raise NoSuchRecord("walkthrough", walkthrough_id or "")
        return folders[-1], Finished(Walkthrough.model_validate_json(files[RECORD]), files)

    def _folders(self, ending: str = "") -> list[str]:
        keys = self._store.keys(self._prefix)
        return [key.removesuffix(RECORD) for key in keys if key.endswith(f"{ending}/{RECORD}")]
