"""An experiment of a user's own, from its entry point to the result of a replay."""

import sys
from types import SimpleNamespace

import pytest

from appwalker.checks import Step
from appwalker.records.config import WalkConfig
from appwalker.records.evidence import PageContent
from appwalker.records.exploration import Run
from appwalker.records.job import WalkJob
from appwalker.records.surface import Observation
from appwalker.records.walk import HeldBack
from appwalker.runtime.messages import CheckEvidence, CheckReplay, Replay
from appwalker_services.diagnostics.service import DiagnosticsService
from tests.diagnostics.evidence import APP, PAGE, button, click, load

GOES_BACK = """
from appwalker.checks import Inconclusive, Proposal, Sighting, Step

def propose(evidence, context):
    *path, action = evidence.steps
    yield Proposal(subject=evidence.url, path=path, steps=[action, Step(action_type="back")])

def judge(run, context):
    went, came = run
    if went.text == came.text:
        raise Inconclusive("it led nowhere")
    if came.text != "Shop":
        yield Sighting(
            category="wrong_behaviour", severity="major", message="Back is lost", cause="back",
            expected="Shop", actual=came.text,
        )
"""
ASSERTION = Step(action_type="assert_check", value="goes_back")


class Diagnostics:
    def __init__(self, **config):
        self.halts = []
        shared = SimpleNamespace(halt=self.halts.append)
        job = WalkJob(app_url=APP, config=WalkConfig(**config))
        self.work = SimpleNamespace(job=job, files={}, board=shared, shared=shared)

    def sighted(self, **fields):
        evidence = click(**{"page": Observation(url=PAGE), "state_id": "shop", **fields})
        return DiagnosticsService().handle(CheckEvidence(seq=0, evidence=[evidence]), self.work)[0]

    def replayed(self, went, came, *, name="goes_back", **fields):
        own = [button().step("click"), Step(action_type="back")]
        steps = [*load().steps, *(step.model_copy(update={"experiment": name}) for step in own), ASSERTION]
        evidence = {
            index: click(
                text=text, page=Observation(url=PAGE), content=PageContent(unique="zqfresh") if text else None
            )
            for index, text in ((1, went), (2, came))
        }
        replay = Replay(replay_id="r", asker="client", steps=steps)
        message = CheckReplay(replay=replay, run=Run(evidence=evidence, **fields))
        return DiagnosticsService().handle(message, self.work)[0]


@pytest.fixture
def install(tmp_path, monkeypatch):
    def run(source=GOES_BACK):
        (tmp_path / "shop_experiment.py").write_text(source)
        info = tmp_path / "shop_experiment-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Name: shop-experiment\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[appwalker.checks]\ngoes_back = shop_experiment\n")
        monkeypatch.syspath_prepend(tmp_path)

    yield run
    sys.modules.pop("shop_experiment", None)


def test_its_proposal_is_marked_and_placed(install):
    install()

    sighted = Diagnostics(experiments="goes_back,saved_value_lost").sighted()

    [proposal] = sighted.proposals
    assert [step.experiment for step in (*proposal.path, *proposal.steps)] == [None, "goes_back", "goes_back"]
    assert (proposal.place.url, proposal.place.state_id) == (PAGE, "shop")
    assert {"goes_back", "saved_value_lost", "dead_control"} <= set(sighted.checks)


@pytest.mark.parametrize(
    ("names", "runs"), [("none", False), ("saved_value_lost", False), ("goes_back", True)]
)
def test_only_the_chosen_ones_run_and_are_recorded(install, names, runs):
    install()

    sighted = Diagnostics(experiments=names).sighted()

    assert (bool(sighted.proposals), "goes_back" in sighted.checks, sighted.error) == (runs, runs, None)


def test_an_unknown_name_calls_the_walk_off():
    diagnostics = Diagnostics(experiments="saved_value_lost, goes_bak")

    assert "no experiment is called 'goes_bak'" in diagnostics.sighted().error
    assert diagnostics.halts


def test_one_that_writes_is_left_out_of_a_read_only_walk(install):
    install(GOES_BACK + "WRITES = True")
    held = HeldBack(kind="request", what="POST /notes", url=PAGE, reason="the walk is read-only")

    sighted = Diagnostics(allow_writes=False, experiments="goes_back").sighted(
        control=button(form="form"), held=[held]
    )

    assert sighted.proposals == []
    assert "The experiment goes_back did not run: it writes, and the walk is read-only." in sighted.notes


def test_it_may_ask_for_a_follow_up_in_place_of_a_sighting(install):
    install(
        GOES_BACK + "def judge(run, context): yield Proposal(subject='x', path=[], steps=run[0].steps[-1:])"
    )

    replayed = Diagnostics().replayed("Cart", "Home")

    assert [step.experiment for one in replayed.follow_ups for step in one.steps] == ["goes_back"]
    assert replayed.result.outcome == "passed"


def test_a_faulty_one_is_named_and_never_passes(install):
    install("def propose(evidence, context): 1 / 0\njudge = propose")

    assert "goes_back failed: ZeroDivisionError" in " ".join(Diagnostics().sighted().notes)
    result = Diagnostics().replayed("Cart", "Shop").result
    assert result.outcome == "blocked" and "ZeroDivisionError" in result.reason


def test_its_sighting_fails_the_assertion_even_where_experiments_are_off(install):
    install()

    replayed = Diagnostics(experiments="none").replayed("Cart", "Home")

    [seen] = replayed.sightings[2]
    assert (seen.check, seen.expected, seen.actual) == ("goes_back", "Shop", "Home")
    assert (replayed.result.outcome, replayed.result.reason) == ("failed", "Back is lost")
    assert Diagnostics().replayed("Cart", "Shop").result.outcome == "passed"


@pytest.mark.parametrize(
    ("texts", "fields", "reason"),
    [
        (("Shop", "Shop"), {}, "it led nowhere"),
        (("Cart", None), {}, "could not be read"),
        (
            ("Cart", "Shop"),
            {"blocked_at": 2, "blocked_reason": "no page to go back to"},
            "no page to go back",
        ),
        (("Cart", "Shop"), {"name": "another"}, "another is not installed"),
        (("Cart", "Shop"), {"name": None}, '"goes_back"'),
    ],
)
def test_a_replay_that_it_cannot_judge_is_blocked(install, texts, fields, reason):
    install()

    result = Diagnostics().replayed(*texts, **fields).result

    assert result.outcome == "blocked" and reason in result.reason
