from datetime import UTC, datetime, timedelta

from appwalker.records.job import WalkJob
from appwalker.storage.archive import Archive, Summary, blank_walk

WALKS = "/api/tests/app-walks"


def store(gateway, number, owner, status="completed", redis_socket=None, **job):
    """As another process would: straight into the folder."""
    job = WalkJob(walk_id=f"{owner}-{number}", app_url="https://shop.test", owner=owner, **job)
    walk = blank_walk(job, datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number))
    archive = Archive.of(gateway.operations.settings)
    archive.announce(Summary(walk=walk.model_copy(update={"status": status}), redis_socket=redis_socket))
    return archive


def ids(caller, **query):
    return [walk["walk_id"] for walk in caller.get(WALKS, params=query).json()["walks"]]


def test_lists_filter_and_page_newest_first(operations_only):
    for number in range(5):
        store(
            operations_only, number, "ada", app_name=f"app-{number % 2}", project="p" if number > 2 else None
        )
    store(operations_only, 5, "ada", "error", app_name="app-1")
    store(operations_only, 6, "ben", app_name="app-1")
    ada = operations_only.caller("ada")
    page = ada.get(WALKS, params={"limit": 4}).json()

    assert (page["count"], page["total"], page["next_offset"]) == (4, 6, 4)
    assert ids(ada, offset=4) == ["ada-1", "ada-0"]
    assert ids(ada, app_name="app-1", status="completed") == ["ada-3", "ada-1"]
    assert ids(ada, project="p") == ["ada-4", "ada-3"]
    assert ids(operations_only.caller("root", admin=True), app_name="app-1", limit=2) == ["ben-6", "ada-5"]


def test_the_list_follows_what_other_processes_do(operations_only):
    cy = operations_only.caller("cy")
    store(operations_only, 1, "cy", "running")
    assert ids(cy, status="running") == ["cy-1"]
    archive = store(operations_only, 1, "cy")
    assert (ids(cy, status="running"), ids(cy, status="completed")) == ([], ["cy-1"])
    archive.delete("cy-1")
    assert ids(cy) == []


def test_a_walk_whose_process_has_gone_is_an_error(operations_only, tmp_path):
    store(operations_only, 1, "di", "running", redis_socket=str(tmp_path / "gone"))
    di = operations_only.caller("di")
    assert ids(di, status="error") == ["di-1"]
    assert di.get(f"{WALKS}/di-1").json()["status"] == "error"
