"""The lasting record of walks, in the object store.

walks/ID/walk.json        a finished walk, beside its reports, screenshots and exports
summaries/ID.json         a walk without its lists, from the moment it is submitted
scenarios/ID.json         a scenario, findable without its walk
profiles/OWNER/NAME.json  an encrypted login (see `appwalker.storage.vault`)
baselines/...             documents whose `walk_id` is spared by `prune`
"""

from appwalker.storage.archive.archive import Archive, WalkFiles
from appwalker.storage.archive.summary import Summary, blank_walk

__all__ = ["Archive", "Summary", "WalkFiles", "blank_walk"]
