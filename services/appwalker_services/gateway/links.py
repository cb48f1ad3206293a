"""Where a browser finds a walk."""

from appwalker.api.replies import ShownWalk
from appwalker.records.walk import Walk

WALKS = "/api/tests/app-walks"


def shown(walk: Walk, base_url: str) -> ShownWalk:
    config = {**dict(walk.config), "destructive_allowed": bool(walk.config.allow_destructive)}
    links = {
        "dashboard_url": f"{base_url}/walks/{walk.walk_id}",
        "report_url": f"{base_url}{WALKS}/{walk.walk_id}/report.html",
    }
    return ShownWalk.model_validate({**dict(walk), **links, "config": config})
