"""Starts a walk that is held against a baseline."""

from appwalker.records.baseline import PINNED, Baseline
from appwalker.records.job import WalkJob
from appwalker.releases.app_scenarios import app_scenarios
from appwalker.releases.baselines import baseline_of, check_same_app
from appwalker.releases.pins import Pins, owned_walk
from appwalker.runtime.messages import LoadBaseline
from appwalker.runtime.service import Files
from appwalker.secrets.urls import hidden_baseline
from appwalker.storage.archive import Archive
from appwalker.storage.stores.documents import find_document, to_json

ATTACHED = "compared-with.json"


def baseline_for(archive: Archive, job: WalkJob) -> Baseline:
    """The one that the job names."""
    if job.baseline in (None, PINNED):
        return Pins(archive.store, job.owner).get(job.app_name)
    return baseline_of(owned_walk(archive, job.owner, job.baseline or ""))


def attach(archive: Archive, job: WalkJob, baseline: Baseline | None) -> LoadBaseline:
    """Keep a copy with the walk, so that a baseline that is set meanwhile does not change its diff."""
    baseline = baseline or baseline_for(archive, job)
    check_same_app(baseline, job.app_name, job.app_url)
    marked = [one for one in app_scenarios(archive, job.owner, job.app_name) if one.important]
    scenarios = {one.scenario_id or one.name: one for one in [*baseline.scenarios, *marked]}
    baseline = hidden_baseline(baseline.model_copy(update={"scenarios": list(scenarios.values())}))
    archive.files(job.walk_id).put(ATTACHED, to_json(baseline))
    return LoadBaseline(baseline=baseline)


def attached(files: Files) -> Baseline | None:
    return find_document(Baseline, files.get, ATTACHED)
