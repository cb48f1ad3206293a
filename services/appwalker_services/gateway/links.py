"""Where a browser finds a walk."""

from appwalker.api.replies import ShownWalk
from appwalker.records.walk import Walk

WALKS = "/api/tests/app-walks"


def dashboard_path(walk_id: str) -> str:
    return f"/walks/{walk_id}"


def report_path(walk_id: str) -> str:
    return f"{WALKS}/{walk_id}/report.html"


def shown(walk: Walk, base_url: str) -> ShownWalk:
    config = {**dict(walk.config), "destructive_allowed": bool(walk.config.allow_destructive)}
    links = {
        "dashboard_url": base_url + dashboard_path(walk.walk_id),
        "report_url": base_url + report_path(walk.walk_id),
    }
    return ShownWalk.model_validate({**dict(walk), **links, "config": config})
