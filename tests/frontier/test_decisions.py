from hypothesis import given, settings
from hypothesis import strategies as st

from appwalker.records.surface import Control, FormField
from tests.support.paper_app import button, link, paper_walk, row_link, screen
from tests.support.walks import routes


def word(number):
    return "".join("abcdefghij"[int(digit)] for digit in str(number)) + "x"


def tree(path):
    """Each page has three below it, four levels deep."""
    below = [link(f"{path.rstrip('/')}/{name}", in_nav=True) for name in ("ash", "elm", "oak")]
    return screen(path, *(below if path.count("/") < 4 else []), button("go", section=path))


def labels(steps):
    return [step.target_label for step in steps]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(), st.sampled_from([{}, {"max_states": 30}, {"max_actions": 50}]))
def test_the_order_of_answers_changes_nothing(seed, limits):
    (calm, calm_steps), (shaken, shaken_steps) = (
        paper_walk(tree, **limits),
        paper_walk(tree, disorder=seed, **limits),
    )

    assert shaken_steps == calm_steps
    assert (shaken.states, shaken.transitions, shaken.totals) == (calm.states, calm.transitions, calm.totals)


def test_states_come_level_by_level():
    walk, _ = paper_walk(tree)

    depths = [state.depth for state in walk.states]
    assert depths == sorted(depths)
    assert len(depths) == 1 + 3 + 9 + 27 + 81


def test_the_budget_of_actions_is_spent_and_never_passed():
    walk, _ = paper_walk(tree, max_actions=37)

    assert (walk.totals.actions, walk.end_reason) == (37, "max_actions")


def test_a_control_of_the_shared_frame_is_tried_once():
    def pages(path):
        return screen(
            path, link("/a"), link("/b"), button("theme", region="banner"), button("own", section=path)
        )

    _, steps = paper_walk(pages)

    assert (labels(steps).count("theme"), labels(steps).count("own")) == (1, 3)


def test_a_menus_links_are_never_sampled_or_merged():
    menu = [link(f"/docs/{word(n)}-guide", in_menu=True, in_nav=True, pattern="menu") for n in range(40)]

    walk, _ = paper_walk(lambda path: screen(path, *menu, layout=["same"]))

    assert len(routes(walk)) == 41


def test_words_merge_into_a_slug_only_where_their_pages_are_alike(samples_only):
    def pages(path):
        if path == "/":
            return screen("Home", link("/blog"), link("/tools"))
        if path.count("/") == 1:
            return screen(path, *(row_link(f"{path}/{word(n)}") for n in range(20)))
        return screen(path, layout=["post"] if path.startswith("/blog") else [path])

    walk, steps = paper_walk(pages)

    assert {route for route in routes(walk) if route.startswith("/blog/")} == {"/blog/{slug}"}
    assert sum(route.startswith("/tools/") for route in routes(walk)) == 20
    assert labels(steps).count("Open") == 6 + 20


def test_a_record_named_in_the_query_is_one_screen(samples_only):
    def pages(path):
        rows = [row_link(f"/item?id={n}") for n in range(30)]
        return screen("Home", *rows) if path == "/" else screen(word(path[9:]), layout=["item"])

    walk, steps = paper_walk(pages)

    assert routes(walk) == {"/", "/item?id={id}"}
    assert labels(steps).count("Open") == 6


def test_every_control_that_was_seen_has_a_fate():
    rows = [button("Pick", pattern="rows", variant="plain", row_text=word(n)) for n in range(10)]
    outside = link("/").model_copy(update={"href": "https://other.test/"})
    note = Control(selector="#note", gestures=[], field=FormField(kind="text", readonly=True))

    walk, _ = paper_walk(lambda _: screen("Home", *rows, outside, button("off", disabled=True), note))

    coverage = {"tried": 6, "sampled_out": 5, "leashed": 1, "unreachable": 1, "over_budget": 0}
    assert walk.coverage.controls == coverage
    assert len(walk.coverage.untried) == 7


def test_one_more_button_makes_no_new_screen():
    before, _ = paper_walk(lambda _: screen("Home", button("one")))
    after, _ = paper_walk(lambda _: screen("Home", button("one"), button("two")))

    assert before.states[0].screen_id == after.states[0].screen_id
    assert before.states[0].state_id != after.states[0].state_id
