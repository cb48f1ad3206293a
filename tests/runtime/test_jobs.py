import json
from functools import partial

import pytest

from appwalker.api.jobs import read_job, start_pushed
from appwalker.errors import AppWalkerError
from appwalker.records.login import Login
from appwalker.runtime.inbox import JOBS
from appwalker.runtime.jobs import MAX_JOB_BYTES, check_holds_no_password, excerpt
from appwalker.runtime.worker import Observer
from appwalker.runtime.worker.intake import Intake

URL = "http://127.0.0.1:3000/"


def intake_of(fleet):
    return Intake(fleet.ledger, partial(start_pushed, fleet.client, None), Observer())


def text(**fields):
    return json.dumps({"app_url": URL} | fields).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_job_reads_however_it_was_saved(encoding):
    saved = f'\r\n{{\r\n "app_url": "{URL}", "config": {{"max_states": 5}}\r\n}}\r\n'.encode(encoding)
    job = read_job(saved, "given")
    assert (job.walk_id, job.app_url, job.config.max_states) == ("given", URL, 5)


@pytest.mark.parametrize(
    ("pushed", "reason"),
    [
        (b"", "not JSON"),
        (b"{'app_url': 1}", "not JSON"),
        (b"\xc3\x28\xa0", "not JSON"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b" " * (MAX_JOB_BYTES + 1), "larger than", id="large"),
        (b"[]", "a JSON object"),
        (b"{}", "app_url: Field required"),
        (text(app_url="ftp://127.0.0.1/"), "app_url: it must be an http"),
        (text(app_url="http://ann:hunter2@127.0.0.1/"), "belong in a login"),
        (text(walk_id="../up"), "walk_id"),
        (text(app_name="two\nlines"), "app_name"),
        (text(password="hunter2"), "password: there is no such field; a login is named by login_profile"),
        (text(config={"max_state": 5}), "config.max_state: there is no such field; did you mean max_states?"),
        (text(config={"viewport": {"wide": 5}}), "config.viewport.wide"),
        (text(config={"max_states": 0}), "config.max_states"),
        (text(config={"workers": 1001}), "config.workers"),
        (text(config={"mode": "ai"}), "mode: `ai` needs a model"),
        (text(config={"missions": [{"goal": "Pay", "success": {"text": "Paid"}}]}), "needs a model"),
        (text(config={"missions": [{"gaol": "Pay"}]}), "Did you mean `goal`?"),
        (text(config={"time_limit_s": float("inf")}), "config.time_limit_s"),
        (text(config={"exclude": ["re:("]}), "config.exclude: a regex is not valid"),
        (text(login_profile="nobody"), "no login profile"),
    ],
)
def test_a_malformed_job_is_a_dead_letter_with_its_reason(fleet, pushed, reason):
    fleet.ledger.redis.rpush(JOBS, pushed, text(walk_id="next"))
    intake = intake_of(fleet)
    intake.admit_next()
    intake.admit_next()
    (letter,) = fleet.client.inbox.dead_letters()
    assert reason in letter.reason
    assert "hunter2" not in letter.model_dump_json()
    assert (fleet.ledger.running_walks(), fleet.client.inbox.waiting()) == ({"next"}, 0)


@pytest.mark.parametrize(
    "pushed",
    [
        b'{"app_url": "http://x/", "login": {"user": "ann", "pw": "hunter2"}}',
        b'{"app_url": "http://x/?api_key=hunter2", ',
        b'{"app_url": "ann:hunter2@x"}',
        b"{app_url: http://x/, Cookie: sid=hunter2}",
    ],
)
def test_a_dead_letter_keeps_no_secret(pushed):
    assert "app_url" in excerpt(pushed)
    assert "hunter2" not in excerpt(pushed)


def test_a_job_whose_frontier_died_becomes_one_walk(fleet):
    inbox = fleet.client.inbox
    fleet.ledger.redis.rpush(JOBS, text())
    taken = inbox.take(lease_s=0, wait_s=0.01)
    fleet.client.admit(read_job(taken.text, taken.receipt))
    assert inbox.waiting() == 1
    intake_of(fleet).admit_next()
    assert (fleet.ledger.running_walks(), inbox.waiting()) == ({taken.receipt}, 0)
    assert fleet.archive.walk(taken.receipt).app_name == "localhost-3000"


def test_a_job_is_kept_while_the_store_fails(fleet, tmp_path):
    (tmp_path / "store").write_text("not a folder")
    fleet.ledger.redis.rpush(JOBS, text())
    with pytest.raises(AppWalkerError):
        intake_of(fleet).admit_next()
    assert (fleet.client.inbox.waiting(), fleet.client.inbox.dead_count()) == (1, 0)


@pytest.mark.parametrize(
    "config",
    [
        {"goal": "Log in with SECRET"},
        {"missions": [{"goal": "Log in", "hints": ["Use SECRET"], "success": {"url": "/desk"}}]},
        {"missions": [{"steps": [{"fill": {"Password": "SECRET"}}], "success": {"url": "/desk"}}]},
    ],
)
def test_a_goal_or_a_card_may_not_hold_the_password(config):
    def check(password):
        saved = text(config=config).replace(b"SECRET", json.dumps(password)[1:-1].encode())
        check_holds_no_password(read_job(saved, "given"), Login(password=password))

    check("admin")
    with pytest.raises(AppWalkerError, match="holds the login's password") as refusal:
        check('mäde"up-1357')
    assert "1357" not in str(refusal.value)
