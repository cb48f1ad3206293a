"""What the benchmarks count, and what they write. No benchmark runs here."""

from pathlib import Path

import pytest

from appwalker_services import garden as garden_package
from appwalker_services.garden.bugs import BUGS
from benchmarks import actuators, garden
from benchmarks.__main__ import COMMANDS
from benchmarks.rig import credit, manual, results
from benchmarks.rig.bombadil import Trace


def line(second, path, action=None, thrown=()):
    return {
        "timestamp": second * 1e6,
        "action": action,
        "state": {"url": f"http://127.0.0.1{path}"},
        "snapshots": [{"name": "uncaughtExceptions", "value": list(thrown)}],
    }


def click(**fingerprint):
    return {"Click": {"fingerprint": fingerprint}}


def typing(text):
    return {"TypeText": {"text": text, "delay_millis": 500}}


def trace_of(*lines, stuck=False):
    trace = Trace()
    trace.extend(lines, stuck=stuck)
    return trace


def test_the_garden_is_the_one_that_was_frozen():
    assert garden.digest() == garden.FROZEN_AT


def test_the_peer_can_earn_every_bug_by_controls_that_the_garden_has():
    files = Path(garden_package.__file__).parent.rglob("*")
    source = "".join(path.read_text() for path in files if path.suffix in (".html", ".js"))
    assert credit.EARNED_BY.keys() == {bug.id for bug in BUGS}
    for steps in credit.EARNED_BY.values():
        for control in (step.control for step in steps if isinstance(step, credit.Use)):
            assert f'"{control}"' in source or f">{control}<" in source, control


def test_a_page_or_a_control_earns_its_bugs_unnoticed():
    trace = trace_of(
        line(10, "/guides/pruning"), line(11, "/plants", "Back"), line(13, "/plants", click(id="sort"))
    )
    assert credit.credited(trace.entries) == {"guides-shared": 0, "pruning-image": 0, "sort-unwired": 3}


def test_an_error_in_the_trace_earns_its_bug_whatever_led_to_it():
    trace = trace_of(line(0, "/plants/3"), line(2, "/basket", "Back", ["wishes.push is not a function"]))
    assert credit.credited(trace.entries)["wish-shadow"] == 2


@pytest.mark.parametrize(
    ("actions", "earned"), [((typing("a"), click(id="book")), True), ((click(id="book"), typing("a")), False)]
)
def test_any_value_that_is_typed_and_then_sent_earns_a_bug_of_values(actions, earned):
    trace = trace_of(*(line(at, "/workshops", action) for at, action in enumerate((None, *actions))))
    assert ("booking-apostrophe" in credit.credited(trace.entries)) is earned


def test_a_hang_earns_its_bug_and_costs_the_peer_no_time():
    trace = trace_of(line(100, "/"), line(104, "/planner", click(href="/planner")), stuck=True)
    trace.extend([line(150, "/"), line(153, "/", typing("abcd"))], stuck=False)
    assert credit.credited(trace.entries)["arrange-hang"] == 4
    assert (trace.seconds, trace.actions, trace.typing_s, trace.clock(151)) == (7, 2, 2, 5)


def test_busy_counts_only_what_lies_within_the_span():
    assert actuators.busy_share([(0, 4), (3, 10), (20, 1)], actuators=2, start=2, end=6) == 5 / 8


def test_the_manual_shows_the_saved_figures():
    saved, page = results.load(), manual.PAGE.read_text()
    in_order = {name: saved[name] for name in COMMANDS if name in saved}
    assert manual.filled(page, in_order) == page, "run `make bench ARGS=--docs-only`"
