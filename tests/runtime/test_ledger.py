import uuid
from datetime import UTC, datetime

import pytest

from appwalker.records.mission import Condition, MissionCard
from appwalker.records.scenario import ScenarioResult
from appwalker.runtime import messages as m
from appwalker.runtime.ledger import Ledger, QueueTicket
from appwalker.runtime.ledger.entries import unpack
from appwalker.storage.connection import local_redis
from tests.support.servers import until
from tests.support.toy_services import job

REMEMBERED = ["start_walk", "expanded", "drained"]


class Walk:
    """One walk in a ledger that no worker serves."""

    def __init__(self, ledger, messages, **config):
        self.ledger, self.job = ledger, job(**config)
        self.id = self.job.walk_id
        assert ledger.open(self.job, messages, datetime.now(UTC))

    def claim(self, item_id, token=None):
        ticket = QueueTicket(walk_id=self.id, item_id=item_id)
        return self.ledger.claim(ticket, token or uuid.uuid4().hex, REMEMBERED)

    def claim_once_swept(self, item_id):
        return until(lambda: self.ledger.sweep(self.id) or self.claim(item_id))

    def backlog(self):
        return {row.service: (row.ready, row.running) for row in self.ledger.backlog(self.id)}


def expansions(count):
    return [m.Expand(seq=seq, actions=[]) for seq in range(count)]


@pytest.fixture
def ledger(redis_server):
    return Ledger(local_redis(redis_server.socket), lease_s=600)


def test_an_id_opens_one_walk(ledger):
    walk = Walk(ledger, [m.StartWalk()])
    assert not ledger.open(walk.job, expansions(1), datetime.now(UTC))
    assert walk.backlog() == {"frontier": (1, 0)}


def test_a_ticket_that_comes_twice_is_claimed_once(ledger):
    walk = Walk(ledger, expansions(1))
    first = walk.claim("expand:0", "token")
    assert walk.claim("expand:0") is None
    assert walk.claim("expand:0", "token") == first  # as after a lost reply


def test_closed_work_is_never_registered_again(ledger):
    walk = Walk(ledger, expansions(2))
    ledger.complete(walk.claim("expand:0"), [])
    ledger.complete(walk.claim("expand:1"), [*expansions(1), m.CheckEvidence(seq=1), m.CheckEvidence(seq=1)])
    assert walk.backlog() == {"diagnostics": (1, 0)}


def test_an_expired_lease_passes_on_and_its_late_result_is_refused(ledger):
    walk = Walk(ledger, expansions(1))
    ledger.lease_s = 0.01
    frozen = walk.claim("expand:0")
    second = walk.claim_once_swept("expand:0")
    assert (second.attempt, second.failures, second.last_error) == (2, 1, "its worker was lost")
    assert ledger.renew(frozen) == "lost"
    assert not ledger.complete(frozen, [m.CheckEvidence(seq=0)])
    assert ledger.complete(second, [m.Expanded(seq=0)])
    assert walk.backlog() == {"frontier": (1, 0)}


def test_only_an_error_counts_against_an_item(ledger):
    walk = Walk(ledger, expansions(1))
    ledger.release(walk.claim("expand:0"))
    ledger.release(walk.claim("expand:0"), "it broke")
    claim = walk.claim("expand:0")
    assert (claim.attempt, claim.failures) == (3, 1)


def test_a_machine_takes_its_messages_in_the_order_of_registration(ledger):
    walk = Walk(ledger, [m.Expanded(seq=seq) for seq in range(3)])
    assert walk.claim("expanded:2") is None
    assert walk.claim("expanded:1") is None
    for seq in range(3):
        assert ledger.complete(walk.claim(f"expanded:{seq}"), [], counters={"states": seq + 1})
    assert ledger.journal(walk.id, "frontier", 0, 3) == ["expanded:0", "expanded:1", "expanded:2"]
    assert ledger.entry(walk.id).counters == {"states": 3}


def test_no_more_browsers_work_than_the_cap(ledger):
    walk = Walk(ledger, expansions(6), workers=3)
    claims = [walk.claim(f"expand:{seq}") for seq in range(6)]
    assert [claim is not None for claim in claims] == [True] * 3 + [False] * 3
    assert walk.backlog() == {"actuator": (0, 3)}
    ledger.complete(claims[0], [])
    assert walk.claim("expand:3")


def test_the_depth_of_the_browser_queue_is_what_more_testers_could_start(ledger):
    assert Walk(ledger, expansions(20), workers=8).backlog() == {"actuator": (8, 0)}


def test_a_proof_goes_before_more_exploration(ledger):
    walk = Walk(ledger, expansions(3), workers=1)
    ledger.complete(walk.claim("expand:0"), [m.Replay(replay_id="proof", asker="deduper", steps=[])])
    assert walk.claim("expand:1") is None
    assert walk.claim("replay:proof")


def test_a_ticket_that_the_broker_lost_is_sent_again(ledger):
    walk = Walk(ledger, expansions(1))
    ledger.redis.delete("dramatiq:actuator", "dramatiq:actuator.msgs")
    until(lambda: ledger.sweep(walk.id) or ledger.redis.llen("dramatiq:actuator"))
    ledger.sweep(walk.id)
    assert ledger.redis.llen("dramatiq:actuator") == 1


def test_a_halt_calls_off_browser_work_and_keeps_what_was_under_way(ledger):
    walk = Walk(ledger, expansions(4))
    running = walk.claim("expand:0")
    ledger.halt(walk.id, "stopped")
    assert ledger.renew(running) == "cancelled"
    assert walk.claim("expand:1") is None
    assert ledger.complete(running, [m.Expanded(seq=0)])
    ledger.complete(walk.claim("expanded:0"), [m.Expand(seq=9, actions=[])], counters={})
    assert unpack(walk.claim("drained").body).halted == "stopped"


def test_the_time_limit_runs_from_the_first_browser(ledger):
    walk = Walk(ledger, expansions(3), time_limit_s=0.001, workers=1)
    for _ in range(50):
        ledger.sweep(walk.id)
    first = walk.claim("expand:0")
    until(lambda: ledger.sweep(walk.id) or ledger.renew(first) == "cancelled")
    ledger.complete(first, [])
    for seq in (1, 2):  # or the deduper would wait for these before it proved what later ones saw
        stand_in = walk.claim(f"sighted:{seq}")
        assert unpack(stand_in.body) == m.Sighted(seq=seq)
        ledger.complete(stand_in, [])
    assert unpack(walk.claim("drained").body).halted == "time_limit"


def test_an_experiments_trial_ends_with_exploration_and_a_proof_goes_on(ledger):
    trial, proof = (
        m.Replay(replay_id=name, asker="deduper", steps=[], is_trial=name == "trial")
        for name in ("trial", "proof")
    )
    walk = Walk(ledger, [trial, proof], time_limit_s=0.001, workers=2)
    trying, proving = walk.claim(trial.item_id), walk.claim(proof.item_id)

    until(lambda: ledger.sweep(walk.id) or ledger.renew(trying) == "cancelled")

    assert ledger.renew(proving) == "held"


def test_a_published_walk_leaves_only_its_signal_to_waiters(ledger):
    walk = Walk(ledger, [m.StartWalk()])
    ledger.complete(walk.claim("start_walk"), expansions(5), counters={"states": 1})
    ledger.step("board_set", walk.id, "session", b"sealed")
    ledger.complete(walk.claim("expand:0"), [], final_status="completed")
    ledger.step("board_set", walk.id, "late", b"sealed")
    ledger.halt(walk.id, "stopped")
    assert walk.claim("expand:1") is None
    assert ledger.entry(walk.id) is None
    until(lambda: not ledger.redis.keys("appwalker:*"))


def test_a_replay_keeps_its_results_until_it_is_forgotten(ledger):
    replay_job, replay = job(), m.Replay(replay_id="one", asker="client", steps=[])
    answer = m.Replayed(replay_id="one", asker="client", result=ScenarioResult(outcome="passed"))
    ledger.open(replay_job, [replay], datetime.now(UTC), mode="replay")
    ledger.forget(replay_job.walk_id)
    ledger.complete(
        ledger.claim(QueueTicket(walk_id=replay_job.walk_id, item_id=replay.item_id), "a"), [answer]
    )
    assert ledger.results(replay_job.walk_id) == [answer]
    assert all(ledger.redis.ttl(key) > 0 for key in ledger.redis.keys("appwalker:*"))
    ledger.forget(replay_job.walk_id)
    assert ledger.redis.keys("appwalker:*") == []


def test_a_walk_queues_more_tickets_only_as_it_has_more_browsers(ledger):
    walk = Walk(ledger, expansions(40), workers=40)
    queued = []
    for seq in range(17):
        queued.append(ledger.redis.llen("dramatiq:actuator") - seq)
        assert walk.claim(f"expand:{seq}")
    assert queued == [2] * 8 + [3] * 8 + [4]


def test_work_that_waits_for_a_model_is_no_browser_work(ledger):
    card = MissionCard(name="buy", goal="Buy a fern", success=[Condition(kind="text", value="Thanks")])
    walk = Walk(ledger, [*expansions(1), *(m.RunMission(name=name, card=card) for name in "ab")], workers=4)
    assert walk.claim("pursue:a").thinks
    (row,) = ledger.backlog(walk.id)
    assert (row.ready, row.running, row.thinking) == (1, 0, 2)


def test_steps_on_an_unknown_walk_leave_nothing(ledger):
    ledger.halt("nobody", "stopped")
    ledger.sweep("nobody")
    assert ledger.claim(QueueTicket(walk_id="nobody", item_id="expand:0"), "token") is None
    assert (ledger.backlog("nobody"), ledger.redis.keys()) == ([], [])


def test_half_a_surrogate_pair_from_a_page_travels(ledger):
    walk = Walk(ledger, [m.Sighted(seq=0, notes=["a\ud83db"])])
    assert unpack(walk.claim("sighted:0").body).notes == ["a?b"]


def cleaning(ledger, before=lambda walk: None):
    """A walk whose proofs were called off long ago, and whose frontier has asked for a clean-up."""
    walk = Walk(ledger, [m.StartWalk()])
    ledger.complete(walk.claim("start_walk"), [])
    ledger.redis.hset(f"appwalker:walk:{walk.id}:meta", mapping={"off:expand": 1, "off:replay": 1})
    drained = walk.claim("drained")
    before(walk)
    ledger.complete(drained, [m.CleanUp(records=[])])
    return walk


def test_a_clean_up_outlasts_the_time_limit_and_ends_at_its_own(ledger):
    walk = cleaning(ledger)
    claim = walk.claim("clean_up")
    ledger.sweep(walk.id)
    assert ledger.renew(claim) == "held"
    ledger.redis.hset(f"appwalker:walk:{walk.id}:meta", "cleaned_by", 1)
    ledger.sweep(walk.id)
    assert ledger.renew(claim) == "cancelled"


@pytest.mark.parametrize("is_early", [True, False], ids=["before it is asked for", "while it waits"])
def test_a_clean_up_that_is_stopped_still_answers_the_frontier(ledger, is_early):
    walk = cleaning(ledger, lambda walk: is_early and ledger.halt(walk.id, "stopped"))
    ledger.halt(walk.id, "stopped")
    assert walk.claim("clean_up") is None
    assert unpack(walk.claim("cleaned_up").body) == m.CleanedUp()
