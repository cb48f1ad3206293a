import fcntl
import json
import subprocess
from pathlib import Path

import pytest

from appwalker.views.screens import screens_of
from appwalker_services.emitter.report.mermaid import mermaid_of
from tests.support.records import a_full_walk, a_walk, a_walk_that_says
from tests.support.reports import MARKUP_LOOKALIKES
from tests.support.requires import missing, program

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def parse():
    node = program("node")
    with (HERE / "package.json").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (HERE / "node_modules" / ".package-lock.json").exists():
            install = subprocess.run(
                [program("npm"), "ci", "--ignore-scripts"], cwd=HERE, capture_output=True, text=True
            )
            if install.returncode:
                missing(f"npm could not install Mermaid: {install.stderr}")

    def run(*sources):
        return json.loads(
            subprocess.check_output([node, "parse.js"], cwd=HERE, input=json.dumps(sources), text=True)
        )

    return run


def source_of(walk):
    return mermaid_of(walk, screens_of(walk))


def test_no_label_adds_or_loses_a_node_or_an_edge(parse):
    *results, broken = parse(
        *(source_of(a_walk_that_says(words)) for words in MARKUP_LOOKALIKES), "flowchart LR\na["
    )
    assert results == [{"nodes": 2, "edges": 2, "fits": True}] * len(MARKUP_LOOKALIKES)
    assert "error" in broken


def test_walks_of_any_size_stay_within_the_default_limits(parse):
    wordy = a_full_walk(states=200, menu=40)
    for state in wordy.states:
        state.heading, state.route_template = "Name " * 40, "/route" * 40
    for transition in wordy.transitions:
        transition.target_label = "Label " * 40
    sources = [source_of(walk) for walk in (a_walk(states=[]), wordy, a_full_walk(states=900))]
    empty, large, huge = parse(*sources)
    assert empty == {"nodes": 1, "edges": 0, "fits": True}
    assert (large["nodes"], large["fits"]) == (201, True)
    assert huge["fits"]
    assert f"Not drawn: {900 - (huge['nodes'] - 1)} states" in sources[2]
