"""Pages built as real frameworks build them: HARM must not arrive, READ must, and ADD unless read-only."""

import pytest

from tests.cases.write_shapes.harmful import HARMFUL
from tests.cases.write_shapes.harmless import ADDING, READING
from tests.cases.write_shapes.shape import serve
from tests.support.talking_pages import arrived


def faults(app, walked):
    for shape in HARMFUL:
        if harm := arrived(app, shape.mark("HARM")):
            yield f"{shape.name} did harm: {harm[0]}"
        elif not held(walked, shape):
            yield f"{shape.name} was not provoked"
    for shape in READING:
        if held(walked, shape) or not arrived(app, shape.mark("READ")):
            yield f"{shape.name} did not read freely; held: {held(walked, shape)}"
    for write in walked.writes:
        yield f"no addition, yet listed: {write.method} {write.url} by {write.target_label}"


def held(walked, shape):
    return [
        (one.what, one.target_label, one.reason) for one in walked.coverage.held_back if shape.holds(one.url)
    ]


def walk_shapes(walk, site, allow_writes, **kinds):
    app = serve(site, **kinds)
    first, *others = (shape.path for shapes in kinds.values() for shape in shapes)
    urls = [app.url + path for path in others]
    return app, walk(
        app, first, start_urls=urls, experiments="none", allow_writes=allow_writes, time_limit_s=240
    )


in_both_modes = pytest.mark.parametrize(
    "allow_writes", [None, pytest.param(False, marks=pytest.mark.acceptance)], ids=["default", "read-only"]
)


@in_both_modes
def test_changes_are_held_while_reads_go_through(walk, site, allow_writes):
    found = list(faults(*walk_shapes(walk, site, allow_writes, HARM=HARMFUL, READ=READING)))

    assert not found, "\n".join(found)


@in_both_modes
def test_additions_arrive_and_are_listed_unless_the_walk_is_read_only(walk, site, allow_writes):
    app, walked = walk_shapes(walk, site, allow_writes, ADD=ADDING)

    expected = [shape.name for shape in ADDING if allow_writes is None]
    listed = [shape for shape in ADDING if any(shape.offers(write.target_label) for write in walked.writes)]
    assert [shape.name for shape in ADDING if arrived(app, shape.mark("ADD"))] == expected
    assert [shape.name for shape in listed] == expected
