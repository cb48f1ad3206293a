"""How much work the frontier has out at once, which decides how many browsers a walk can keep busy."""

from appwalker.records.config import WalkConfig
from appwalker.records.exploration import Action
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.runtime.messages import StartWalk
from appwalker_services.frontier.machine import Frontier
from appwalker_services.frontier.planning.agenda import Agenda
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority
from benchmarks.rig import tree_app
from tests.support.paper_app import BASE, answer


def test_the_first_pages_links_go_to_several_browsers():
    frontier = Frontier(WalkJob(app_url=f"{BASE}/", config=WalkConfig()))
    (opening,) = frontier.apply(StartWalk())
    sent = frontier.apply(answer(opening, lambda path: tree_app.observation(path, pages=13, buttons=0)))
    assert [len(expand.actions) for expand in sent] == [2] * 6


def test_a_large_backlog_keeps_a_hundred_browsers_busy_until_it_is_empty():
    agenda, click = Agenda(None), Action(key="one", step=Step(action_type="click", selector="#one"))
    for _ in range(1000):
        agenda.add(Node(depth=1), [Offer(click, Priority.CONTROL)])
    for seq in range(900):
        list(agenda.release())
        assert len(agenda.out) >= 100
        agenda.close(seq, 1)
