import pytest

from appwalker.records.step import Step
from appwalker.views.steps import in_words
from tests.support.proofs import APP, click, opening, step


@pytest.mark.parametrize(
    ("one", "words"),
    [
        (step("fill", "Quantity", "1.5"), 'Type "1.5" into "Quantity"'),
        (step("fill", "Name", " Ann {{unique}}"), 'Type " Ann <unique word>" into "Name"'),
        (step("fill", "Name", ""), 'Leave "Name" empty'),
        (step("fill", "Bio", "x" * 300), f'Type "{"x" * 80}…" (300 characters) into "Bio"'),
        (step("select", "Size", "Large"), 'Choose "Large" in "Size"'),
        (click("Help", opens_popup=True), 'Click "Help", which opens a new window'),
        (click("A\n\x1b[31mB"), 'Click "A  [31mB"'),
        (Step(action_type="hover", selector=".card"), "Hover over the element .card"),
        (Step(action_type="scroll"), "Scroll to the end of the page"),
        (Step(action_type="assert_check", value="dead_control"), "Check that there is no dead control"),
    ],
)
def test_a_step_reads_as_one_line(one, words):
    assert in_words([one]) == [words]


def test_only_the_first_url_names_the_origin():
    assert in_words([opening("/a"), opening("/b?c=1")]) == [f"Open {APP}/a", "Open /b?c=1"]
