"""Counts, badges and totals agree with the rows, and move when a record is added, booked or removed.

A figure may count something else. So it must say in so many words that it counts these rows, or be seen to
agree with them first: before the change, or on the tab beside it.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting
from appwalker.records.collection import Collection
from appwalker.records.surface import Control, Observation
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.cells import typed_column
from appwalker_services.diagnostics.reading.counts import (
    LabelledFigure,
    figures_in,
    pattern_of,
    row_count_in,
    wording_of,
)
from appwalker_services.diagnostics.reading.list_controls import chip_lines, without_badge
from appwalker_services.diagnostics.reading.list_view import (
    ListView,
    contradiction,
    follow_up,
    list_views,
    listed,
    lists_at,
    look_at,
    require_sound,
    subject_at,
)
from appwalker_services.diagnostics.reading.orders import amounts_in, column_of
from appwalker_services.diagnostics.reading.rows import has_more, is_walks_own, lines_of, same_list
from appwalker_services.diagnostics.reading.sums import is_summed, wrong_sum

MAX_TABS = 4
_SHORTEST_PAGE = 5
"""A list of so many rows may be the first page of a pager that was not recognised."""


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    page, steps = evidence.page, evidence.steps
    if page is None:
        return
    if len(steps) > 2 and not steps[-1].held and (what := _stale_figure(evidence) or _booking(evidence)):
        yield Proposal(subject=subject_at(evidence.url, what), path=steps[:-2], steps=steps[-2:])
        return
    for collection in [*lists_at(evidence)][:1]:
        look = look_at(collection, evidence.url)
        is_read = len(collection.rows) == collection.row_count
        if _miscounts(collection, page) and not any(map(is_walks_own, collection.rows)):
            yield Proposal(subject=subject_at(evidence.url, collection.count_text), path=steps, steps=[look])
        elif is_summed(collection, page) and not (is_read and wrong_sum(collection) is None):
            yield Proposal(subject=subject_at(evidence.url, *collection.totals), path=steps, steps=[look])
        if (tabs := _tabs(collection, page)) and not any(step.is_input for step in steps[-2:]):
            subject = subject_at(evidence.url, without_badge(tabs[0].name), without_badge(tabs[1].name))
            yield Proposal(
                subject=subject,
                path=steps,
                steps=[look, *(one.step("click") for one in [*tabs[1:], tabs[0]])],
            )


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    if action_of(run[0]).action_type != "focus":
        yield from _judge_change(*run)
    elif len(run) > 1:
        yield from _judge_tabs(*list_views(run))
    else:
        yield from _judge_as_it_is(ListView(run[0]))


def _miscounts(collection: Collection, page: Observation) -> bool:
    count, rows = row_count_in(collection.count_text), collection.row_count
    if collection.kind == "board" or (collection.kind == "list" and len(page.collections) > 1):
        return False
    if count.in_view is not None:
        return count.in_view > 1 and count.in_view != rows
    is_read = collection.model_copy(update={"row_count": len(collection.rows)})
    if not count.in_all or count.in_all < 2 or count.in_all == rows or has_more(is_read, page):
        return False
    return (
        rows > count.in_all
        or rows < _SHORTEST_PAGE
        or (rows + 1 == count.in_all and rows % _SHORTEST_PAGE != 0)
    )


def _judge_as_it_is(view: ListView) -> Iterator[Sighting]:
    collection = view.collection
    if not collection.is_whole:
        raise Inconclusive("the list may have rows that were not read")
    is_paged = any(says("page_of_pages", wording_of(line)) for line in view.lines)
    count = row_count_in(collection.count_text)
    if _miscounts(collection, view.page) and not (is_paged and count.in_view is None):
        yield contradiction(
            f'Count disagrees: "{brief(collection.count_text, 60)}" is not the number of rows',
            cause=collection.count_text,
            expected=f'The list has {count.in_view or count.in_all} rows: it says "{collection.count_text}".',
            actual=f"It has {collection.row_count}.",
            export="count_agrees",
            rows=collection.row_selector,
            pattern=pattern_of(collection.count_text),
            figure="range" if count.first else "count",
        )
    elif is_summed(collection, view.page) and (wrong := wrong_sum(collection)):
        index, total = wrong
        name = "".join(collection.columns[index : index + 1])
        yield contradiction(
            f'Count disagrees: the total of "{brief(name, 60)}" is not the sum of its rows',
            cause=f"sum of {name}",
            expected=f"The total is {total}: the rows have {listed(column_of(collection.rows, index))}.",
            actual=f'It says "{collection.totals[index]}".',
            export="count_agrees",
            rows=collection.row_selector,
            figure="sum",
            column=str(index + 1),
        )


def _badge_of(label: str) -> int | None:
    return int(re.findall(r"\d+", label)[-1]) if without_badge(label) != label.strip() else None


def _tabs(collection: Collection, page: Observation) -> list[Control]:
    tabs = [
        one for one in page.controls if one.role == "tab" and not (one.region or one.disabled or one.frames)
    ]
    for line in [*chip_lines(collection, page), tabs]:
        badged = [one for one in line if _badge_of(one.name) is not None]
        if len(badged) > 1 and not any(says("counts_unread", one.name) for one in line):
            return badged[:MAX_TABS]
    return []


def _judge_tabs(before: ListView, *views: ListView) -> Iterator[Sighting | Proposal]:
    def badge(view: ListView) -> int | None:
        name = without_badge(view.step.target_label or "")
        return next(
            (
                _badge_of(one.name)
                for one in view.page.controls
                if without_badge(one.name) == name != one.name
            ),
            None,
        )

    told = [
        view
        for view in views
        if view.is_complete and badge(view) is not None and view.collection.row_count > 1
    ]
    right = [view for view in told if badge(view) == view.collection.row_count]
    wrong = [view for view in told if view not in right and all(view.order != one.order for one in right)]
    wrong = [
        view
        for view in wrong
        if view.collection.row_count > (badge(view) or 0) or view.collection.row_count < _SHORTEST_PAGE
    ]
    if not wrong:
        return
    if not right:
        raise Inconclusive("no badge is the number of its tab's rows")
    view, name = wrong[-1], without_badge(wrong[-1].step.target_label or "")
    if view is not views[-1] or len(views) > 2:
        yield follow_up(name, before.evidence, right[0].step, view.step)
        return
    yield contradiction(
        f'Count disagrees: the badge of "{brief(name, 60)}" is not the number of its rows',
        cause=f"badge {name}",
        expected=f'"{name}" has {badge(view)} rows, as its badge says: '
        f'"{right[0].step.target_label}" has as many as its own says.',
        actual=f"It has {view.collection.row_count}.",
        export="count_agrees",
        rows=view.collection.row_selector,
        pattern=pattern_of(view.step.target_label or ""),
        figure="count",
    )


def _figures_about(collection: Collection, page: Observation, text: str | None) -> list[LabelledFigure]:
    """Those whose label has no word but "total" and the like, and the list's own name."""
    titles = [one.text for one in page.headings if one.level == 1]
    own = {
        word.removesuffix("s")
        for word in plain(" ".join([collection.name, *titles, rough_route(page.url)])).split()
    }
    lines = lines_of(text) or [collection.count_text, *(one.text for one in page.headings)]
    in_rows = {cell for row in collection.rows for cell in row.cells}
    return [
        figure
        for figure in figures_in(lines)
        if figure.text not in in_rows
        if {word.removesuffix("s") for word in words("counts_all").strip_from(plain(figure.label)).split()}
        <= own
    ]


def _measures(collection: Collection, figure: LabelledFigure) -> set[Decimal]:
    """What the figure would be, if it were of these rows."""
    if not figure.is_money:
        return {Decimal(collection.row_count)}
    columns = (typed_column(cells) for cells in amounts_in(collection.rows))
    return {sum(filter(None, column.readings[0]), Decimal()) for column in columns}


def _stale_figure(evidence: Evidence) -> str:
    """The label of a figure that is one row behind a list which the step may have changed.

    The list's own count after an addition is left to `record_not_listed`.
    """
    page, step = evidence.page, action_of(evidence)
    removes = any(says(meaning, step.target_label or "") for meaning in ("destroy", "remove"))
    if page is None or not (evidence.page_before or removes) or evidence.url != evidence.url_before:
        return ""
    for collection in page.collections:
        old = same_list(collection, evidence.page_before) if evidence.page_before else None
        earlier = collection.row_count + 1 if removes else old.row_count if old else 0
        if not earlier or earlier == collection.row_count:
            continue
        figures = _figures_about(collection, page, evidence.text)
        left_out = {one.label for one in figures if one.value in _measures(collection, one)}
        if not removes:
            left_out |= {one.label for one in figures if one.text == collection.count_text}
        for figure in (one for one in figures if one.label not in left_out):
            if figure.value == earlier or (figure.is_money and _measures(collection, figure)):
                return figure.label
    return ""


def _places_left(evidence: Evidence) -> list[str]:
    cells = (
        cell
        for one in (evidence.page.collections if evidence.page else ())
        for row in one.rows
        for cell in row.cells
    )
    lines = lines_of(evidence.text) or list(cells)
    texts = [
        *(one for one in lines if re.search(r"\d", one)),
        *(one.text for one in figures_in(lines) if one.text not in lines),
    ]
    return [one for one in texts if len(one) < 60 and says("places_left", wording_of(one))]


def _booking(evidence: Evidence) -> str:
    label, news = action_of(evidence).target_label or "", " ".join(evidence.appeared)
    is_booked = (
        says("takes_a_place", label) and says("good", news) and not says("not_booked_yet", f"{label} {news}")
    )
    stays = evidence.url == evidence.url_before and not (evidence.page and evidence.page.dialog)
    is_unmoved = not any(says("places_left", wording_of(one)) for one in evidence.appeared) or bool(
        evidence.content
    )
    return label if is_booked and stays and is_unmoved and _places_left(evidence) else ""


def _judge_change(before: Evidence, after: Evidence) -> Iterator[Sighting]:
    require_sound(after)
    assert before.page and after.page
    label, places = action_of(after).target_label or "", _places_left(before)
    if places and says("takes_a_place", label):
        if _places_left(after) == places:
            if not _booking(after):
                raise Inconclusive("the page did not say that the place was booked")
            yield _unmoved(
                places[0], f'"{label}" took a place, and the page said {listed(after.appeared[:1])}'
            )
        return
    pairs = [(old, new) for old in before.page.collections if (new := same_list(old, after.page))]
    changed = [(old, new) for old, new in pairs if old.row_count != new.row_count and old.row_count]
    if not changed:
        raise Inconclusive("no list got longer or shorter")
    for old, new in changed:
        later = _figures_about(new, after.page, after.text)
        for figure in _figures_about(old, before.page, before.text):
            same = {one.value for one in later if one.label == figure.label}
            if figure.value in _measures(old, figure) & same and not _measures(new, figure) & same:
                why = f"it agreed with the list's {old.row_count} rows, and there are now {new.row_count}"
                yield _unmoved(figure.text, why)
                return


def _unmoved(text: str, why: str) -> Sighting:
    return contradiction(
        f'Count disagrees: "{brief(text, 60)}" does not move when its records change',
        cause=f"{text} unmoved",
        expected=f"The figure changes: {why}.",
        actual=f'It still says "{text}".',
        export="text_changes",
        pattern=pattern_of(text),
    )
