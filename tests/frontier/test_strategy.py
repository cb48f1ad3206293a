import random
from collections import Counter

import pytest

from appwalker.records.job import WalkJob
from appwalker.runtime.messages import Expand, Expanded
from appwalker_services.frontier.machine import Frontier
from tests.support.paper_app import BASE, button, link, paper_walk, row_link, screen
from tests.support.paper_model import choosing, guided_walk
from tests.support.walks import routes

WORDS = ["oak", "elm", "ash", "fir", "yew", "box", "bay", "fig"]
TRAIL = ["/shop", "/basket", "/delivery", "/payment", "/receipt"]


def maze(path):
    """Each page of the trail has eight side pages, and the way on comes last."""
    if path not in ("/", *TRAIL):
        return screen(path, button(f"Like-{path[1:]}"), link("/legal", in_nav=True))
    sides = [link(f"{path.rstrip('/')}-{word}".replace("-", "/", path == "/"), in_nav=True) for word in WORDS]
    onward = [link(one, f"On to {one[1:]}", in_nav=True) for one in TRAIL[["/", *TRAIL].index(path) :][:1]]
    return screen(path, *sides, link("/legal", "Small print", in_nav=True), *onward, button("Save"))


def nonsense(seed):
    chance = random.Random(seed)

    def picks(count):
        return [{"offer": chance.randint(-3, 45), "reason": "\x1b[2J"} for _ in range(count)]

    return lambda question: {"first": picks(5), "dead_ends": picks(10)}


@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_a_hybrid_walk_tries_all_that_the_rules_try_whatever_the_model_says(seed, slow):
    mechanical, steps = paper_walk(maze)
    run = guided_walk(maze, model={"strategy": nonsense(seed)}, slow=slow, goal="Pay")
    tried, by_rules = Counter(run.labels), Counter(step.target_label for step in steps[1:])
    assert tried >= by_rules
    assert set(tried - by_rules) <= {"Save"}  # how often a shared control is tried depends on the order
    assert {(one.state_id, one.depth) for one in run.walk.states} == {
        (one.state_id, one.depth) for one in mechanical.states
    }
    assert sum(run.walk.coverage.controls.values()) == sum(mechanical.coverage.controls.values())
    assert run.labels.index("Save") > run.labels.index("On to basket")
    assert slow or {one.effect for one in run.state.dead_ends} >= {"moved_down"}
    assert "\x1b" not in "".join(one.reason for one in run.state.decisions)


def test_a_hybrid_walk_moves_offers_only_within_their_level():
    def pages(path):
        many = (button(f"{one}-{other}") for one in WORDS for other in WORDS[:3])
        return screen("Home", *many, link("/about")) if path == "/" else screen("About")

    run = guided_walk(pages, model={"strategy": choosing(["fig-ash"], ["oak-oak"])})
    assert (run.labels[:2], run.labels[-1]) == (["/about", "fig-ash"], "oak-oak")
    assert [(one.action, one.reason, one.effect) for one in run.state.decisions] == [
        ('click "fig-ash"', "it says fig-ash", "moved_up")
    ]


@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.parametrize(
    "limit", [{"max_actions": 6}, {"max_actions": 45}, {"max_states": 7}, {"max_states": 25}]
)
def test_a_leading_model_reaches_a_goal_that_the_rules_would_miss(limit, slow):
    assert "/receipt" not in routes(paper_walk(maze, **limit)[0])
    run = guided_walk(
        maze, model={"strategy": choosing(["On to"])}, mode="ai", goal="Pay", slow=slow, **limit
    )
    assert "/receipt" in routes(run.walk)
    assert run.walk.end_reason == next(iter(limit))
    assert run.walk.totals.actions <= limit.get("max_actions", 1000)


def test_a_leading_models_dead_end_is_left_out_and_listed():
    run = guided_walk(maze, model={"strategy": choosing(dead_ends=["Small print"])}, mode="ai")
    assert routes(run.walk) == routes(paper_walk(maze)[0]) - {"/legal"}
    reasons = {one.reason for one in run.walk.coverage.untried}
    assert "the model marked it as a dead end: it says Small print" in reasons
    assert "dead end" in run.walk.coverage.notes[0]


@pytest.mark.parametrize("mode", ["ai", "hybrid"])
def test_a_sampled_out_row_that_serves_the_goal_is_revived(mode, samples_only):
    def pages(path):
        rows = [row_link(f"/orders/{number}", row_text=f"Order {number} open") for number in range(100, 190)]
        return screen("Orders", *rows) if path == "/" else screen("Order")

    opened = {step.selector for step in paper_walk(pages)[1]}
    wanted = next(number for number in range(140, 190) if f'a[href="/orders/{number}"]' not in opened)
    run = guided_walk(pages, model={"strategy": choosing([str(wanted)])}, mode=mode, goal=f"Refund {wanted}")
    assert {action.step.selector for action in run.actions} == opened | {f'a[href="/orders/{wanted}"]'}
    assert [one.effect for one in run.state.decisions] == ["revived"]


@pytest.mark.parametrize("mode", ["ai", "hybrid"])
def test_browsers_outrun_a_slow_model_and_its_question_is_withdrawn(mode):
    run = guided_walk(maze, model={"strategy": choosing()}, mode=mode, goal="Pay", slow=True)
    assert run.asked("strategy") == []
    assert "strategy" in {name.partition("-")[0] for name in run.withdrawn}
    mechanical, _ = paper_walk(maze)
    assert (routes(run.walk), run.walk.end_reason) == (routes(mechanical), mechanical.end_reason)


@pytest.mark.parametrize("lack", ["failed", "gone"])
@pytest.mark.parametrize("mode", ["ai", "hybrid"])
def test_the_rules_take_over_from_a_model_that_fails(mode, lack):
    run = guided_walk(maze, model={"strategy": lambda _: lack}, mode=mode, goal="Pay")
    assert sorted(run.labels) == sorted(step.target_label for step in paper_walk(maze)[1][1:])
    assert lack == "failed" or len(run.asked("strategy")) == 1


def test_each_purpose_keeps_to_its_share_of_the_budget_and_says_when_it_is_spent():
    run = guided_walk(maze, model={"strategy": choosing()}, mode="ai", model_calls=20)
    assert (len(run.asked("strategy")), len(run.asked("vision"))) == (9, 3)
    assert any("share of the model's budget" in note for note in run.walk.coverage.notes)
    assert routes(run.walk) == routes(paper_walk(maze)[0])


def test_a_page_of_a_thousand_controls_neither_fills_the_questions_nor_starves():
    names = [f"{a}-{b}-{c}-{d}" for a in WORDS for b in WORDS for c in WORDS for d in WORDS[:2]]
    page = screen("Home", *map(button, names), button("Checkout"))
    run = guided_walk(lambda _: page, model={"strategy": choosing(["Checkout"])}, mode="ai", goal="Check out")
    assert run.labels[0] == "Checkout"
    assert sorted(run.labels) == sorted([*names, "Checkout"])
    assert sum(len(question.offers) for question in run.asked("strategy")) <= 100


def test_a_pick_that_the_leash_stops_is_recorded():
    def leash(action, trial):
        if action.step.target_label == "Erase":
            trial.result, trial.reason = "leashed", "it destroys data"

    page = screen("Home", button("Erase"))
    run = guided_walk(lambda _: page, model={"strategy": choosing(["Erase"])}, mode="ai", react=leash)
    assert [(one.action, one.reason) for one in run.state.refused] == [('click "Erase"', "it destroys data")]


def test_time_that_runs_out_while_only_the_model_works_is_no_clean_end():
    run = guided_walk(maze, model={}, mode="ai", goal="Pay", max_actions=5, halt_after=2)
    assert run.walk.end_reason == "time_limit"


def test_the_machine_is_a_function_of_its_messages_and_takes_each_once():
    run = guided_walk(maze, model={"strategy": nonsense(1)}, mode="ai", goal="Pay", max_actions=60)
    again = Frontier(WalkJob(walk_id="paper", app_url=BASE + "/", config=run.walk.config))
    for message, sent in run.journal:
        assert again.apply(message) == sent
        again.snapshot()
        if isinstance(message, Expanded):
            assert again.apply(message) == []


def test_a_mechanical_walk_asks_nothing():
    run = guided_walk(maze, model={}, mode="mechanical")
    assert {type(one) for _, sent in run.journal for one in sent} == {Expand}
    assert run.walk.ai_state is None
