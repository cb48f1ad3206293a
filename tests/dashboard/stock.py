"""Stored walks for the dashboard to show, and users who are signed in to it."""

import json
import uuid
from datetime import timedelta
from functools import cache

from appwalker.records.history import Event
from appwalker.records.walk import Walk
from appwalker.releases.history import trace, with_totals
from appwalker.releases.journal import Journal
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.report import report_files
from appwalker_services.emitter.scenarios import scenario_for
from appwalker_services.gateway.users import User
from tests.support.records import APP, STARTED, a_full_walk, a_screenshot, scenarios_of

screenshot = cache(a_screenshot)


class Account:
    """A new user. The walks that it stores are of the app at `app_url`, which is the test's own."""

    def __init__(self, gateway, app_url, admin=False):
        self.operations, self.url, self.app_url = gateway.operations, gateway.url, app_url
        self.user = User(f"user-{uuid.uuid4().hex[:8]}", admin)
        self.token = self.operations.tokens.create(self.user.id, admin=admin)
        self.cookie = self.operations.tokens.open_session(self.operations.tokens.find(self.token))
        headers = {"Accept": "text/html", "Origin": self.url}
        self.http = gateway.stranger(
            cookies={"appwalker_session": self.cookie}, headers=headers, follow_redirects=True
        )
        self._stored = 0

    def store(self, walk=None, **fields):
        """As a walk that has just ended would be, each a day after the one before."""
        self._stored += 1
        started = STARTED + timedelta(days=self._stored)
        own = {"walk_id": str(uuid.uuid4()), "owner": self.user.id, "started_at": started}
        walk = (walk or a_full_walk(states=14, findings=4)).model_copy(
            update=own | {"finished_at": started + timedelta(seconds=83)} | fields
        )
        text = json.dumps(walk.model_dump(), default=str).replace(APP, self.app_url)
        walk = with_totals(Walk.model_validate_json(text))
        for finding in walk.findings:
            finding.scenario_id = finding.scenario_id and f"{self.user.id}-{finding.scenario_id}"
        known = walk.model_dump(include={"owner", "app_name", "app_url", "walk_id"})
        names = {one.finding_id: scenario_for(walk, one).name for one in walk.findings}
        scenarios = [
            one.model_copy(update=known | {"name": names[one.finding_id]}) for one in scenarios_of(walk)
        ]
        walk.scenario_ids = [one.scenario_id for one in scenarios]
        archive = self.operations.client.archive
        shots = [shot for one in walk.findings for shot in (one.evidence.before, one.evidence.after) if shot]
        for key in filter(None, [*(state.screenshot for state in walk.states), *(one.key for one in shots)]):
            archive.files(walk.walk_id).put(key, screenshot())
        archive.publish(walk, scenarios)
        seen = Event(at=walk.finished_at, walk_id=walk.walk_id, seen=list(map(trace, walk.findings)))
        Journal(archive.store, walk.owner, walk.app_name).add(seen)
        return walk

    def add_report(self, walk):
        files = self.operations.client.archive.files(walk.walk_id)
        scenarios = [self.operations.scenarios.get(self.user, one) for one in walk.scenario_ids]
        for scenario in scenarios:
            for name, text in export_files(scenario).items():
                files.put(f"scenarios/{name}", text.encode())
        for path, data in report_files(walk, scenarios, files.get).items():
            files.put(path, data)
