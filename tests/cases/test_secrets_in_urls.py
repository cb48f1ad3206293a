"""An app like Jupyter, which wants its token in every URL."""

import logging
from pathlib import Path
from types import SimpleNamespace

import pytest

from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.releases.baselines import baseline_of, file_text
from appwalker_services.emitter.exports import export_files
from tests.support.sites import Reply, Site, page
from tests.support.walks import thrown

FIRST, SECOND = "c4n4ry7Qx9Lm2Zp8Vb5T", "s3c0nd8Wk4Jn6Hd1Rf7Y"


def notebook(token):
    def guarded(body):
        return lambda hit: body if hit.query.get("token") == token else Reply(page("<h1>No</h1>"), 403)

    run = "<button onclick=\"throw new Error(location.href + ' kernel')\">Run</button>"
    links = f'<a href="/lab?token={token}">Lab</a> <p><a href="//ann:{token}@elsewhere.test/">Files</a></p>'
    return {"/": guarded(f"<h1>Notebooks</h1>{links}"), "/lab": guarded(f"<h1>Lab</h1><p>{token}</p>{run}")}


def in_redis(redis):
    readers = {
        b"string": redis.get,
        b"hash": redis.hgetall,
        b"set": redis.smembers,
        b"list": lambda key: redis.lrange(key, 0, -1),
        b"zset": lambda key: redis.zrange(key, 0, -1),
        b"stream": redis.xrange,
        b"none": repr,
    }
    return repr([(key, readers[redis.type(key)](key)) for key in redis.scan_iter()])


@pytest.fixture(scope="module")
def walked(client):
    site, seen = Site(notebook(FIRST)), []
    walk_id = client.submit(WalkJob(app_url=f"{site.url}/?token={FIRST}"))
    while not (walk := client.wait(walk_id, 0.3)):
        seen.append(in_redis(client.ledger.redis))
    [scenario] = map(client.archive.scenario, walk.scenario_ids)
    yield SimpleNamespace(site=site, walk=walk, scenario=scenario, redis="".join(seen))
    site.close()


def test_the_walk_proves_its_bug_and_keeps_the_token_out_of_all_that_it_writes(client, walked):
    walk, store = walked.walk, client.archive.store
    logs = [one.baseFilename for one in logging.getLogger().handlers if isinstance(one, logging.FileHandler)]
    written = {key: store.get(key) or b"" for key in store.keys("")} | {"Redis": walked.redis.encode()}
    written |= {path: Path(path).read_bytes() for path in logs}
    written["baseline"] = file_text(baseline_of(walk)).encode()

    assert (thrown(walk), walk.findings[0].reproduction.status) == ({"kernel"}, "reproduced")
    assert (walk.app_url, walk.logged_in) == (f"{walked.site.url}/?token=[redacted]", False)
    assert walk.app_url in walked.redis
    assert [name for name, data in written.items() if FIRST.encode() in data] == []


def test_a_replay_is_given_the_token_again_and_is_blocked_without_it(client, walked):
    job, walked.site.routes = WalkJob(app_url=walked.walk.app_url), notebook(SECOND)

    [given] = client.replay(job, [walked.scenario], Login(url_secrets={"token": SECOND}))
    [without] = client.replay(job, [walked.scenario])

    assert (given.outcome, without.outcome) == ("failed", "blocked")
    assert "needs the secret `token`" in without.reason
    assert sum("APPWALKER_URL_SECRET" in text for text in export_files(walked.scenario).values()) == 2


def test_a_walk_with_another_token_differs_in_nothing_from_a_baseline_that_holds_the_first(client, walked):
    walked.site.routes = notebook(SECOND)
    released = baseline_of(walked.walk).model_copy(update={"app_url": f"/?token={FIRST}"})

    again = client.wait(
        client.submit(WalkJob(app_url=f"{walked.site.url}/?token={SECOND}"), baseline=released)
    )

    diff = again.diff
    assert (diff.signal, len(diff.findings_persistent), diff.config_differences) == ("pass", 1, [])
    assert diff.findings_new + diff.states_added + diff.states_removed + diff.states_changed == []
    assert FIRST.encode() not in client.archive.files(again.walk_id).get("compared-with.json")
