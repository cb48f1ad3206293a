"""What an exported test looks for, to know that the app took a form."""

import pytest

from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.signs import sign_of_taking
from tests.diagnostics.experiments.written_down import shown


@pytest.mark.parametrize(
    ("lines", "pattern"), [(["Saved", "Thanks for writing"], "^Saved$"), ([], "^Saved Thanks for writing$")]
)
def test_thanks_are_looked_for_in_the_lines_that_the_page_has(lines, pattern):
    sent = shown(lines=lines, appeared=["Saved Thanks for writing"])

    assert sign_of_taking(ReadPage(shown()), ReadPage(sent))["pattern"] == pattern
