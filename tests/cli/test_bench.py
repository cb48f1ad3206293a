"""`bench model`, against a model that is scripted to be good and one that is useless."""

import json

import pytest

from appwalker.records.base import Point
from appwalker.records.model_usage import ModelUsage
from appwalker_services.cli.main import run
from appwalker_services.cli.model_bench.pictures import VIEWPORT, draw
from appwalker_services.cli.model_bench.pointing import scored
from appwalker_services.cli.model_bench.results import GardenBugs, MissionOutcome, Missions, ModelResult
from appwalker_services.cli.model_bench.verdict import judged
from appwalker_services.cli.model_bench.walks import cards
from tests.support.scripted_model import NAME, Status

WAYS = [
    ["click Workshops"],
    ["click Back office", "click Orders", "click 1042"],
    ["click Guides", "click compost", "fill Bed length=3", "click Calculate"],
    ["click Plants", "click Dwarf Aloe", "click Add to basket", "click Basket"],
    [
        *("click Find my plant", "select Light=Shade", "click Next", "fill Email=robin@example.com"),
        *("check My plants", "click Continue", "click Create my shortlist"),
    ],
    [
        *("click Back office", "click Suppliers", "fill Company=Moorland Seeds", "fill Ledger=12"),
        *("click Add supplier", "fill Ledger=123456", "click Add supplier"),
    ],
]
"""A way through each card."""


def points_well(asked, across=1000, down=1000):
    [picture] = [one for one in map(draw, range(2)) if one.image == asked.images[0]]
    labels = [control.name for control in picture.named] + ["Icon"] * 3
    spots = [
        {
            "label": label,
            "x": (box.x + box.width / 2) * across / VIEWPORT.width,
            "y": (box.y + box.height / 2) * down / VIEWPORT.height,
        }
        for label, box in zip(labels, picture.targets, strict=True)
    ]
    return {"controls": spots}


def knows_the_way(asked):
    [way] = [way for card, way in zip(cards(), WAYS, strict=True) if card.goal in asked.instructions]
    _opening, *taken = asked.json["history"]
    action, _, rest = way[len(taken)].partition(" ")
    name, _, text = rest.partition("=")
    control = next(one for one in asked.json["controls"] if name in one["name"] and one["role"] != "control")
    return {"action": action, "control": control["number"], "text": text}


@pytest.fixture
def rivals(scripted_model, monkeypatch):
    """The flags that set a good model beside a useless one."""
    good = scripted_model(vision=points_well, mission=knows_the_way)
    useless = scripted_model(key="sk-another-key", vision={"controls": [{"label": "Save", "x": 5, "y": 5}]})
    for name, value in (good.environment | {"OTHER_KEY": useless.key}).items():
        monkeypatch.setenv(name, value)
    return "--model", NAME, "--model", f"{NAME},url={useless.url},key=OTHER_KEY"


def benched(capsys, *flags):
    assert run(["bench", "model", "--json", "--pictures", "2", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def test_models_stand_side_by_side_with_a_verdict_on_each(appwalker, rivals):
    result = appwalker("bench", "model", "--only", "pointing", "--pictures", 2, *rivals)

    assert result.returncode == 0
    [row] = [line for line in result.stdout.splitlines() if line.startswith("Pointing accuracy")]
    assert row.endswith("100% (12 of 12 hit, 0 stray)  0% (0 of 12 hit, 2 stray)")
    assert "points well enough" in result.stdout and "APPWALKER_MODEL_IMAGES=false" in result.stdout


def test_a_model_that_points_in_pixels_is_read_as_a_walk_reads_it(scripted_model, capsys):
    server = scripted_model(
        key=None, vision=lambda asked: points_well(asked, VIEWPORT.width, VIEWPORT.height)
    )

    [model] = benched(capsys, "--only", "pointing", "--model", f"{NAME},url={server.url}")["models"]
    assert model["pointing"]["accuracy"] == 1


def test_a_model_that_takes_no_images_is_not_failed_for_it(scripted_model, capsys):
    server = scripted_model(key=None, vision=Status(400, "This model takes no image input"))

    [model] = benched(capsys, "--only", "pointing", "--model", f"{NAME},url={server.url}")["models"]
    assert (model["pointing"]["accuracy"], model["good_enough"]) == (None, None)
    assert "takes no images" in model["verdict"][0]


def test_a_target_counts_once_and_targets_never_overlap():
    for seed in range(50):
        targets = draw(seed).targets
        corners = [Point(x=box.x, y=box.y) for box in targets]

        assert scored([corners[0], corners[0], Point(x=1, y=1)], targets) == (1, 1)
        assert [scored([corner], targets) for corner in corners] == [(1, 0)] * len(targets)


def test_bad_input_is_named_and_one_servers_key_goes_to_no_other(refusal, scripted_model, monkeypatch):
    assert "No model is set up" in refusal("bench", "model")
    assert "NAME,url=URL" in refusal("bench", "model", "--model", "a,b")
    assert "sk-pasted" not in refusal("bench", "model", "--model", "a,key=sk-pasted")
    assert "--time-limit" in refusal("bench", "model", "--time-limit", "soon")

    own, other = scripted_model(), scripted_model()
    for name, value in own.environment.items():
        monkeypatch.setenv(name, value)
    assert "wants an API key" in refusal("bench", "model", "--model", f"{NAME},url={other.url}")
    assert "Authorization" not in other.requests[0].headers


@pytest.mark.parametrize(
    ("finished", "not_run", "good_enough"), [(4, 0, True), (3, 0, False), (1, 5, None), (0, 2, False)]
)
def test_missions_that_the_budget_cut_off_do_not_count_against_a_model(finished, not_run, good_enough):
    missions = Missions(
        finished=finished, total=6, not_run=not_run, seconds_a_step=1, outcomes=[], usage=ModelUsage()
    )

    assert judged(ModelResult(model="m", base_url="", missions=missions), None).good_enough is good_enough


@pytest.mark.parametrize(
    ("end", "spent", "good_enough", "words"),
    [
        ("model_failed", False, False, "unanswered"),
        ("model_failed", True, None, "raise --model-calls"),
        ("error", False, None, "no fault of the model"),
    ],
)
def test_missions_that_did_not_run_are_put_down_to_their_cause(end, spent, good_enough, words):
    outcomes = [MissionOutcome(name="a", outcome="not_run", end=end, reason="", steps=0)]
    usage = ModelUsage(failed=1, budget_spent=spent)
    missions = Missions(finished=0, total=1, not_run=1, seconds_a_step=None, outcomes=outcomes, usage=usage)

    result = judged(ModelResult(model="m", base_url="", missions=missions), None)
    assert (result.good_enough, words in result.verdict[0]) == (good_enough, True)


@pytest.mark.parametrize(
    ("found", "judgements", "good_enough"), [(25, 0, True), (21, 0, None), (15, 0, False), (25, 9, False)]
)
def test_the_garden_is_held_against_the_walk_with_no_model(found, judgements, good_enough):
    rest = {"planted": 51, "false_alarms": 0, "harm": 0, "actions": 100, "end_reason": "max_actions"}
    guided = GardenBugs(found=found, judgements=judgements, usage=ModelUsage(calls=9), **rest)
    mechanical = GardenBugs(found=20, judgements=0, usage=None, **rest)

    assert judged(ModelResult(model="m", base_url="", garden=guided), mechanical).good_enough is good_enough


@pytest.mark.parametrize(("in_time", "words"), [(0, "no advice in time"), (4, "about as many bugs")])
def test_a_model_gets_no_credit_for_a_walk_that_it_did_not_steer(in_time, words):
    rest = {"planted": 51, "false_alarms": 0, "harm": 0, "actions": 100, "end_reason": None, "judgements": 0}
    guided = GardenBugs(found=20, advice_in_time=in_time, usage=ModelUsage(calls=9), **rest)

    result = judged(
        ModelResult(model="m", base_url="", garden=guided), GardenBugs(found=20, usage=None, **rest)
    )
    assert words in result.verdict[0]


@pytest.mark.slow
def test_a_mission_is_scored_by_the_harness_and_leaves_no_history(rivals, capsys, tmp_path):
    good, useless = benched(capsys, "--only", "missions", "--missions", "1", *rivals)["models"]

    assert (good["missions"]["finished"], good["good_enough"]) == (1, True)
    assert good["missions"]["seconds_a_step"] > 0 and good["missions"]["outcomes"][0]["steps"] == 1
    assert (useless["missions"]["finished"], useless["good_enough"]) == (0, False)
    assert not (tmp_path / "home").exists()


@pytest.mark.acceptance
def test_every_card_can_be_finished(rivals, capsys):
    [model] = benched(capsys, "--only", "missions", *rivals[:2])["models"]

    assert [one for one in model["missions"]["outcomes"] if one["outcome"] != "finished"] == []
    assert model["missions"]["finished"] == len(WAYS)


@pytest.mark.acceptance
def test_the_garden_is_walked_with_the_model_and_without(rivals, capsys):
    bench = benched(capsys, "--only", "garden", "--max-actions", "12", *rivals[2:])

    guided, mechanical = bench["models"][0]["garden"], bench["mechanical"]
    assert guided["found"] > 0 and mechanical["found"] > 0
    assert guided["usage"]["calls"] > 0 == guided["usage"]["cached"]
    assert (guided["harm"], guided["false_alarms"], mechanical["usage"]) == (0, 0, None)
