"""A pager neither repeats nor skips a row, and a search or a filter does not leave it on an empty page.

A carousel and a calendar have a "Next" too, and rightly show a row again. So the pages must be numbered.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step
from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.surface import Observation
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of
from appwalker_services.diagnostics.reading.counts import row_count_in, wording_of
from appwalker_services.diagnostics.reading.list_controls import filters_of, search_box_of, searching
from appwalker_services.diagnostics.reading.list_view import (
    ListView,
    contradiction,
    follow_up,
    list_views,
    listed,
    lists_at,
    look_at,
    subject_at,
)
from appwalker_services.diagnostics.reading.rows import controls_at, is_walks_own
from appwalker_services.diagnostics.reading.stages import unread

MAX_PAGES = 5
"""Of a longer list only the first two are read, which cannot show a skipped row."""


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    for collection in lists_at(evidence, 3):
        assert evidence.page
        if not (turns := _turns(collection, evidence.page)):
            continue
        look, subject = look_at(collection, evidence.url), subject_at(evidence.url, collection.name)
        yield Proposal(subject=subject, path=evidence.steps, steps=[look, *turns])
        if narrowing := _narrowing(collection, evidence):
            narrow, clear = narrowing
            steps = [look, *narrow, *unread(clear), turns[0], *narrow]
            yield Proposal(subject=f"{subject}, narrowed", path=evidence.steps, steps=steps)


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    views = list_views(run)
    if action_of(run[1]).selector not in views[0].collection.pager:
        yield from _judge_narrowing(*views)
        return
    totals = {row_count_in(view.collection.count_text).in_all for view in views} - {None}
    if len(totals) > 1:
        raise Inconclusive("the list changed while its pages were turned")
    for number, (earlier, view) in enumerate(pairwise(views), 2):
        if repeated := _repeated(earlier, view):
            turns = [one.step for one in views[1:number]]
            yield (
                _repeats(repeated, views[0], number)
                if view is views[-1]
                else follow_up("repeats", run[0], *turns)
            )
            return
    total, seen = next(iter(totals), None), sum(view.collection.row_count for view in views)
    if total and seen < total and all(view.collection.is_whole for view in views) and _is_last(views):
        yield _skips(views, seen, total)


def _turns(collection: Collection, page: Observation) -> list[Step]:
    """From the first page to the last, or to the second."""
    count, pager = row_count_in(collection.count_text), controls_at(page, collection.pager)
    numbers = {one.name: one for one in pager if one.name.isdigit()}
    is_later = any(one.selected and one.name != "1" for one in numbers.values()) or (count.first or 1) > 1
    if is_later or any(says("takes_back", one.name) and not one.name.isdigit() for one in pager if one.href):
        return []
    pages = ceil((count.in_all or 0) / collection.row_count)
    turns = pages - 1 if 1 < pages <= MAX_PAGES else 1
    if all(str(number) in numbers for number in range(2, turns + 2)):
        return [numbers[str(number)].step("click") for number in range(2, turns + 2)]
    onward = next((one for one in pager if _is_onward(one.name)), None)
    is_numbered = pages > 1 or says("page_of_pages", wording_of(collection.count_text))
    return [onward.step("click")] * turns if onward and is_numbered else []


def _is_onward(name: str) -> bool:
    return says("next_page", name) or name in ("›", ">")


def _is_last(views: list[ListView]) -> bool:
    last = views[-1]
    pager = controls_at(last.page, last.collection.pager)
    has_next = any(
        _is_onward(one.name) or (one.name.isdigit() and int(one.name) > len(views)) for one in pager
    )
    return not has_next and len({tuple(view.order) for view in views}) == len(views)


def _repeated(earlier: ListView, view: ListView) -> list[CollectionRow]:
    """Not where rows look alike anyway, the list has only grown, or a row is pinned to each page."""
    cells, old = [tuple(row.cells) for row in view.rows], [tuple(row.cells) for row in earlier.rows]
    if len(set(cells)) < len(cells) or len(set(old)) < len(old) or len(view.rows) < len(view.collection.rows):
        return []
    if cells == old:
        has_turned = view.collection.count_text != earlier.collection.count_text or _current(
            view
        ) != _current(earlier)
        return view.rows if has_turned else []
    return [row for at, row in enumerate(view.rows) if cells[at] in old and old[at : at + 1] != [cells[at]]]


def _current(view: ListView) -> list[str]:
    return [one.name for one in view.page.controls if one.selector in view.collection.pager and one.selected]


def _narrowing(collection: Collection, evidence: Evidence) -> tuple[list[Step], list[Step]] | None:
    """Steps that leave a few rows, and those that bring all back. A pager of links starts anew."""
    page = evidence.page
    if page is None or all(one.href for one in controls_at(page, collection.pager)):
        return None
    if box := search_box_of(collection, page):
        words = (word for row in collection.rows if not is_walks_own(row) for word in row.title.split())
        word = max(filter(str.isalpha, words), key=len, default="")
        return (searching(box, page, word), searching(box, page, "")) if word else None
    chosen = next(
        (one for one in filters_of(collection, evidence) if one.control is not evidence.control), None
    )
    label = next(iter(chosen.choices)) if chosen else ""
    return (chosen.choices[label], chosen.undo(label)) if chosen else None


def _judge_narrowing(
    first: ListView, control: ListView, turned: ListView, last: ListView
) -> Iterator[Sighting]:
    if not control.rows or not turned.rows or turned.order == first.order:
        raise Inconclusive("nothing is found on the first page either, or the page did not turn")
    if not last.collection.rows and not any(map(last.shows, control.rows)):
        yield contradiction(
            "Pager wrong: narrowing the list from its second page leaves an empty page",
            cause=f"{first.collection.name} empty page",
            expected=f'The list shows "{control.rows[0].title}", as it does from the first page.',
            actual="It shows no row: the pager has stayed on a page that the shorter list does not have.",
            export="rows_shown",
            rows=first.collection.row_selector,
            present=control.rows[0].title,
        )


def _repeats(rows: list[CollectionRow], first: ListView, number: int) -> Sighting:
    return contradiction(
        "Pager wrong: a page repeats rows of the page before",
        cause=f"{first.collection.name} repeats",
        expected=f"Page {number} has other rows than page {number - 1}: each row belongs to one page.",
        actual=f"Both have {listed([row.title for row in rows])}.",
        export="rows_shown",
        rows=first.collection.row_selector,
        absent=rows[0].title,
    )


def _skips(views: list[ListView], seen: int, total: int) -> Sighting:
    counts = [view.collection.row_count for view in views]
    return contradiction(
        "Pager wrong: some rows are on no page",
        cause=f"{views[0].collection.name} skips",
        expected=f'The pages have {total} rows in all: the list says "{views[0].collection.count_text}".',
        actual=f"They have {' + '.join(map(str, counts))} = {seen}.",
        export="rows_shown",
        rows=views[0].collection.row_selector,
        count=str(counts[-1] + total - seen),
    )
