from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from appwalker.records.finding import Place
from appwalker.views.graph import lay_out
from appwalker.views.screens import screens_of
from tests.support.records import a_finding, a_state, a_transition, a_walk


def tree(parents, screens=None):
    states = [a_state(0)]
    for number, index in enumerate(parents, start=1):
        parent = states[index % number]
        screen_id = f"screen-{screens[number - 1] if screens else number}"
        states.append(
            a_state(number, parent_state_id=parent.state_id, depth=parent.depth + 1, screen_id=screen_id)
        )
    return states


def overlap(a, b):
    return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 50)), min_size=15, max_size=60))
def test_every_screen_is_drawn_once_and_nothing_overlaps(links):
    states = tree(*zip(*links, strict=True))
    graph = lay_out(screens_of(a_walk(states=states)))
    assert len(graph.nodes) == len({state.screen_id for state in states})
    assert not any(overlap(*pair) for parts in (graph.nodes, graph.frames) for pair in combinations(parts, 2))
    assert all(frame.x + frame.width <= graph.width for frame in graph.frames)


def test_a_menu_that_links_200_screens_to_each_other_draws_one_line_and_fits_the_page():
    states = tree([0] * 199)
    menu = [a_transition(source, target) for source in states for target in states]
    graph = lay_out(screens_of(a_walk(states=states, transitions=menu)))
    assert len(graph.lines) == 1
    assert graph.width < 1100
    assert graph.height < 4000


def test_a_long_chain_a_cycle_and_a_lost_parent_are_all_drawn():
    chain = tree(range(1200))
    odd = [a_state("a", parent_state_id="state-b"), a_state("b", parent_state_id="state-a")]
    lost = a_state("c", parent_state_id="gone")
    assert len(lay_out(screens_of(a_walk(states=[*chain, *odd, lost]))).nodes) == 1204


def test_a_finding_marks_every_screen_that_it_was_seen_on():
    places = [Place(url="", state_id="state-1"), Place(url="", route_template="/page-2")]
    walk = a_walk(states=tree([0, 0, 0]), findings=[a_finding(state_id="state-0", places=places)])
    assert [screen.worst for screen in screens_of(walk)] == ["major", "major", "major", None]


def test_a_title_that_every_page_shares_does_not_name_a_screen():
    states = [state.model_copy(update={"title": "Shop"}) for state in tree([0])]
    walk = a_walk(states=states, transitions=[a_transition(*states, "Orders")])
    assert [screen.name for screen in screens_of(walk)] == ["Shop", "Orders"]
