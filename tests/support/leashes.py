"""A leash for a walk of the app in `surfaces`."""

from appwalker.leash import Leash
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from tests.support.surfaces import APP


def a_leash(url=APP, username="admin", **config):
    return Leash(WalkJob.model_construct(walk_id="w", app_url=url, config=WalkConfig(**config)), username)
