"""Which proposals are run, and how what they show is proven."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.experiment import Proposal
from appwalker.records.finding import Place
from appwalker.records.job import WalkJob
from appwalker.records.scenario import ScenarioResult
from appwalker.records.step import Step
from appwalker.runtime.messages import Conclude, Replay, Replayed, Sighted
from appwalker_services.deduper.experiment_share import FIRST_STEPS, STEPS_PER_ACTION, STEPS_PER_LOAD
from appwalker_services.deduper.experimenting import MAX_FOLLOW_UPS
from appwalker_services.deduper.machine import Deduper
from appwalker_services.emitter.shrinking import Shrink
from tests.support.proofs import APP, click, finding, finished_walk, opening, sighting

LOST = sighting("title", "kept", category="wrong_behaviour", severity="major", expected="Kept", actual="Gone")
STEPS_PER_RUN = 2 * STEPS_PER_LOAD + 1


def proposal(subject, name="kept", by="Save"):
    steps = [click(by, "/notes", experiment=name), Step(action_type="reload", experiment=name)]
    place = Place(url=f"{APP}/{subject}", target_label=by)
    return Proposal(subject=str(subject), path=[opening("/notes")], steps=steps, place=place)


def answer(replay, *seen, blocked=""):
    result = ScenarioResult(outcome="blocked" if blocked else "passed", reason=blocked)
    return Replayed(replay_id=replay.replay_id, asker="deduper", result=result, sightings={2: list(seen)})


def concluded(deduper):
    return deduper.apply(Conclude(walk=finished_walk()))[0].walk


@pytest.fixture
def deduper():
    return Deduper(WalkJob(app_url=APP))


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_subject_is_run_once_as_the_earliest_expansion_proposed_it(deduper, order):
    sighted = [
        Sighted(seq=0, proposals=[proposal("notes")]),
        Sighted(seq=1, proposals=[proposal("notes", by="Add"), proposal("notes", "other", "Sort")]),
    ]

    replays = [replay for seq in order for replay in deduper.apply(sighted[seq])]

    assert [replay.steps[1].target_label for replay in replays] == ["Save", "Sort"]


def test_the_walk_says_what_came_of_each_subject(deduper):
    subjects = [*"abc", *(f"more{at}" for at in range(FIRST_STEPS)), "z"]
    first, second, *others = deduper.apply(Sighted(seq=0, proposals=list(map(proposal, subjects))))
    for replayed in (answer(first, blocked="it led nowhere"), *map(answer, others)):
        assert deduper.apply(replayed) == []

    assert len([first, second, *others]) == FIRST_STEPS // STEPS_PER_RUN
    runs = [(one.route_template, one.outcome, one.reason) for one in concluded(deduper).experiments]
    assert [*runs[:3], runs[-1]] == [
        ("/a", "inconclusive", "it led nowhere"),
        ("/b", "over_budget", "the walk ended before it was replayed"),
        ("/c", "passed", ""),
        ("/z", "over_budget", "experiments had used their share of the walk"),
    ]


def test_each_experiment_runs_once_and_then_exploration_pays_for_the_one_that_has_run_least(deduper):
    deduper.apply(Sighted(seq=0, proposals=list(map(proposal, range(FIRST_STEPS)))))
    late = Sighted(seq=1, proposals=[proposal(subject, "other") for subject in "abc"])
    earned = Sighted(seq=2, actions=int(2 * STEPS_PER_RUN / STEPS_PER_ACTION))

    sent = [[replay.steps[1].experiment for replay in deduper.apply(one)] for one in (late, earned)]

    assert sent == [["other"], ["other"]]


def test_experiments_that_the_user_names_run_everywhere():
    deduper = Deduper(WalkJob(app_url=APP, config=WalkConfig(experiments=["kept"])))

    assert (
        len(deduper.apply(Sighted(seq=0, proposals=list(map(proposal, range(FIRST_STEPS)))))) == FIRST_STEPS
    )


def test_follow_ups_take_the_path_and_the_place_of_their_subject_and_come_to_an_end(deduper):
    [first] = deduper.apply(Sighted(seq=0, proposals=[proposal("notes")]))
    wanted = [proposal(at // 2, by="Add").model_copy(update={"path": []}) for at in range(40)]

    sent = deduper.apply(answer(first).model_copy(update={"follow_ups": wanted}))

    assert len({one.replay_id for one in sent}) == len(sent) == MAX_FOLLOW_UPS
    assert sent[0].steps == [opening("/notes"), *wanted[0].steps]
    for proof in deduper.apply(answer(sent[0], LOST)):
        deduper.apply(answer(proof, LOST))
    walk = concluded(deduper)
    assert ([one.url for one in walk.findings], walk.experiments[0].outcome) == ([f"{APP}/notes"], "found")


@pytest.mark.parametrize(("second", "count"), [([LOST], 1), ([], 0)])
def test_its_own_sighting_is_a_finding_only_if_both_proofs_show_it(deduper, second, count):
    [first] = deduper.apply(Sighted(seq=0, checks=["kept"], proposals=[proposal("notes")]))
    proofs = deduper.apply(answer(first, LOST, sighting()))
    assert [(type(one), one.steps) for one in proofs] == [(Replay, first.steps)] * 2
    assert [one.is_trial for one in (first, *proofs)] == [True, False, False]
    deduper.apply(answer(proofs[0], LOST))
    deduper.apply(answer(proofs[1], *second))

    walk = concluded(deduper)

    found = [one.model_dump(include={"check", "expected", "actual", "url"}) for one in walk.findings]
    assert found == [{"check": "kept", "expected": "Kept", "actual": "Gone", "url": f"{APP}/notes"}] * count
    assert (walk.checks, walk.coverage.dropped_candidates) == (["kept"], 1 - count)
    assert [one.outcome for one in walk.experiments] == ["found" if count else "inconclusive"]


def test_shrinking_cuts_the_way_there_and_no_step_of_the_experiment():
    own = [click(label, "/notes", experiment="kept") for label in ("Sort", "Reverse", "Clear")]
    path = [opening(), click("Notes", role="link"), click("Help", "/notes"), *own]
    shrink = Shrink(finding(LOST, path, at="/notes"), LOST)

    while shrink.trying:
        assert shrink.trying[-3:] == own
        shrink.take([LOST], {})

    assert shrink.best == [opening("/notes"), *own]
