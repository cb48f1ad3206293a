"""A column's head and a "Sort by" list order the rows as they say, and lose none.

Text may be sorted by a key that the page does not show, such as a rank or an id. So disorder counts by itself
only in numbers, dates and prices. In text it needs the app's own word: an arrow, or the opposite order.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step
from appwalker.records.collection import Collection
from appwalker.records.surface import Control, Observation
from appwalker.text.phrases import plain
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import brief
from appwalker_services.diagnostics.reading import orders
from appwalker_services.diagnostics.reading.cells import before_date, typed_column
from appwalker_services.diagnostics.reading.list_controls import awaits_button, choosing, dropdowns_at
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
from appwalker_services.diagnostics.reading.orders import Direction, can_show_order, column_of, directions_of
from appwalker_services.diagnostics.reading.rows import controls_at, holds

MAX_COLUMNS = 3
MAX_OPTIONS = 4

_ARROW = re.compile("[▲▼△▽▴▾↑↓]")
_ARROW_CLASS = re.compile(r"(?:arrow|chevron|sort)-(up|down)\b(?!-(?:up|down))")
_SUBJECTS = ("by_money", "by_title", "by_rating", "by_date")
_OPPOSITE: dict[Direction, Direction] = {"ascending": "descending", "descending": "ascending"}


@dataclass(frozen=True)
class _Fault:
    what: str
    why: str
    cells: list[str]
    direction: Direction | None = None


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    page, collections = evidence.page, list(lists_at(evidence, orders.FEWEST_VALUES))
    if not (page and collections):
        return
    for collection in collections:
        if heads := _heads(collection, page):
            steps = [step for index, head in heads for step in [_pressing(head, collection, index)] * 2]
            subject = subject_at(evidence.url, *map(plain, collection.columns[:4]))
            yield Proposal(
                subject=subject, path=evidence.steps, steps=[look_at(collection, evidence.url), *steps]
            )
    for control, options, path in dropdowns_at(evidence):
        owner = next((one for one in collections if control.selector in one.sorts), None)
        if says("no_filter", "".join(options[:1])) or not (
            owner or sum(map(bool, map(_direction, options))) > 1
        ):
            continue
        collection = owner or collections[0]
        known = (one for one in options if _fields(one, collection))
        if chosen := sorted(known, key=_subject_of)[:MAX_OPTIONS]:
            steps = [step for one in chosen for step in choosing(control, page, one)]
            subject = subject_at(evidence.url, options[0])
            yield Proposal(subject=subject, path=path, steps=[look_at(collection, evidence.url), *steps])


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    before, *views = list_views(run)
    if any(view.page.dialog or not view.collection.row_count for view in views):
        raise Inconclusive("the control did something other than sort")
    by_option = any(one.steps[-1].action_type == "select" for one in run)
    yield from _judge_options(before, views) if by_option else _judge_heads(before, views)


def _heads(collection: Collection, page: Observation) -> list[tuple[int, Control]]:
    """One column of each type first, since one comparison often serves them all."""
    found: dict[int, Control] = {}
    for control in controls_at(page, list(collection.sort_columns)):
        index = collection.sort_columns[control.selector]
        name = "".join(collection.columns[index : index + 1])
        is_better = index not in found or (holds(control.name, name) and not control.wraps)
        if plain(name) and "click" in control.gestures and is_better:
            found[index] = control
    telling = [index for index in found if can_show_order(column_of(collection.rows, index))]
    kinds = {index: typed_column(column_of(collection.rows, index)).kind for index in telling}
    widths = {index: len({len(cell) for cell in column_of(collection.rows, index)}) for index in telling}
    telling.sort(key=lambda index: (kinds[index] == "text", widths[index] == 1))
    ranks = {
        index: sum(kinds[one] == kinds[index] for one in telling[:at]) for at, index in enumerate(telling)
    }
    return [(index, found[index]) for index in sorted(telling, key=ranks.__getitem__)[:MAX_COLUMNS]]


def _pressing(head: Control, collection: Collection, index: int) -> Step:
    """A name that says more than the column's changes with the order."""
    step = head.step("click")
    if plain(head.name) != plain(collection.columns[index]):
        step.target_label, step.target_description = None, f'the head of "{collection.columns[index]}"'
    return step


def _judge_heads(before: ListView, views: list[ListView]) -> Iterator[Sighting | Proposal]:
    for first, second in zip(views[::2], views[1::2], strict=True):
        index = before.collection.sort_columns.get(first.step.selector or "")
        if index is None or len(first.collection.columns) != len(before.collection.columns):
            raise Inconclusive("the table has other columns now")
        name = _ARROW.sub("", before.collection.columns[index]).strip()
        lost = second.lacks(before.rows) if len(second.rows) < len(before.rows) else []
        fault = (
            None
            if lost or (says("is_a_code", name) and _is_number(second, index))
            else _head_fault(before, first, second, index)
        )
        if not (lost or fault):
            continue
        if len(views) > 2:
            yield follow_up(name, before.evidence, first.step, second.step)
        else:
            yield _out_of_order(name, fault, before, second, index) if fault else _loses(name, before, second)
        return


def _is_number(view: ListView, index: int) -> bool:
    return typed_column(column_of(view.rows, index)).kind == "number"


def _head_fault(before: ListView, first: ListView, second: ListView, index: int) -> _Fault | None:
    earlier, cells = column_of(first.rows, index), column_of(second.rows, index)
    if not (can_show_order(earlier) and can_show_order(cells)):
        return None
    kind, marks = typed_column([*earlier, *cells]).kind, [_mark(view, index) for view in (first, second)]
    is_same = first.order == second.order
    cuts = [] if is_same else orders.cuts_between(first.rows, second.rows)
    ways, then = directions_of(earlier, cuts), directions_of(cells, cuts)
    turns = all(marks) and marks[0] != marks[1]
    if not (ways or then) and kind != "text" and not (is_same and first.order == before.order):
        if orders.is_in_order_as_text(cells):
            return _Fault(f"sorts its {kind}s as text", f"its cells are {kind}s", cells)
        return None if is_same else _Fault("leaves its rows out of order", f"its cells are {kind}s", cells)
    if turns and is_same and not ways and not orders.may_be_ranks(cells):
        return _Fault(
            "is marked as sorted, and moves no row", "its head shows one order and then the other", cells
        )
    if turns and len(ways) == 1 and (is_same or not (then or orders.may_be_ranks(cells))):
        return _Fault(
            "sorts only one way", "its head shows that the order has turned", cells, _OPPOSITE[ways.pop()]
        )
    return None


def _mark(view: ListView, index: int) -> str:
    """What says in which direction the column is sorted. Nothing where it is not."""
    collection = view.collection
    heads = [one for one in view.page.controls if collection.sort_columns.get(one.selector) == index]
    arrows = set(
        _ARROW.findall(" ".join([*collection.columns[index : index + 1], *(one.name for one in heads)]))
    )
    icons = {found for one in heads for found in _ARROW_CLASS.findall(one.icon)}
    shown = arrows or icons
    return collection.sorted_by.get(index, "").replace("none", "") or (shown.pop() if len(shown) == 1 else "")


def _direction(option: str) -> Direction | None:
    return "ascending" if says("order_up", option) else "descending" if says("order_down", option) else None


def _subject_of(option: str) -> int:
    return next((at for at, meaning in enumerate(_SUBJECTS) if says(meaning, option)), len(_SUBJECTS))


def _fields(option: str, collection: Collection) -> list[list[str]]:
    """The values by which the option may mean to sort."""
    rows = collection.rows
    named = [
        at for at, name in enumerate(collection.columns) if collection.kind != "board" and holds(option, name)
    ]
    fields = [column_of(rows, at) for at in named]
    if says("by_money", option):
        fields += orders.amounts_in(rows)
    elif says("by_title", option):
        fields.append([row.title for row in rows])
    elif says("by_rating", option):
        fields += orders.ratings_in(rows)
    elif says("by_date", option):
        # Rows that say "Updated" may have another date, which they do not show, for "Oldest".
        labels = ((one, plain(before_date(max(one)))) for one in orders.dates_in(rows))
        fields += [one for one, label in labels if not label or holds(option, label.split()[0])]
    return [one for one in fields if can_show_order(one) and not orders.may_be_ranks(one)]


def _choice_of(view: ListView) -> list[Step]:
    steps = view.evidence.steps
    return steps[-1:] if steps[-1].action_type == "select" else steps[-2:]


def _option_of(view: ListView) -> str:
    return _choice_of(view)[0].value or ""


def _obeys(view: ListView, cuts: Sequence[int] = ()) -> bool:
    option = _option_of(view)
    wanted = {direction} if (direction := _direction(option)) else set(_OPPOSITE)
    fields = _fields(option, view.collection.model_copy(update={"rows": view.rows}))
    return not fields or any(wanted & directions_of(one, cuts) for one in fields)


def _judge_options(before: ListView, views: list[ListView]) -> Iterator[Sighting | Proposal]:
    for view in reversed(views):
        option, others = _option_of(view), [one for one in views if one is not view]
        others.sort(key=lambda one: _subject_of(_option_of(one)) != _subject_of(option))
        lost = view.lacks(before.rows) if len(view.rows) < len(before.rows) else []
        fault = None if lost else _option_fault(view, next(iter(others), None))
        if not (lost or fault):
            continue
        if view.order == before.order and awaits_button(view.page, view.evidence.steps):
            raise Inconclusive("the order may wait for a button")
        if view is not views[-1] or len(views) > 2:
            yield follow_up(
                option, before.evidence, *(step for one in [*others[:1], view] for step in _choice_of(one))
            )
        else:
            yield _out_of_order(option, fault, before, view, None) if fault else _loses(option, before, view)
        return


def _option_fault(view: ListView, other: ListView | None) -> _Fault | None:
    option, direction = _option_of(view), _direction(_option_of(view))
    is_same = other is not None and other.order == view.order
    if _obeys(
        view,
        orders.cuts_between(view.rows, other.rows)
        if other and not is_same and _is_opposite(view, other)
        else (),
    ):
        return None
    fields = _fields(option, view.collection.model_copy(update={"rows": view.rows}))
    is_opposite = other is not None and _is_opposite(view, other)
    if is_same and other and (is_opposite or not says("by_date", option)):
        why = f'"{_option_of(other)}" gives the very same order'
        return _Fault("does not change the order", why, fields[0], direction)
    if any(directions_of(one) and len(one) > orders.FEWEST_VALUES for one in fields):
        return _Fault("sorts the wrong way round", "the option says so", fields[0], direction)
    if says("by_money", option) or (other and is_opposite and _obeys(other)):
        return _Fault("leaves its rows out of order", "the option says so", fields[0], direction)
    return None


def _is_opposite(view: ListView, other: ListView) -> bool:
    one, another = _option_of(view), _option_of(other)
    return _subject_of(one) == _subject_of(another) and {_direction(one), _direction(another)} == set(
        _OPPOSITE
    )


def _out_of_order(name: str, fault: _Fault, before: ListView, view: ListView, index: int | None) -> Sighting:
    kind, direction = typed_column(fault.cells).kind, fault.direction or "ascending or descending"
    is_plain = index is not None and (
        kind == "text" or (kind == "number" and not any(re.search(r",\d\d?\b", one) for one in fault.cells))
    )
    return contradiction(
        f'Sort out of order: "{brief(name, 60)}" {fault.what}',
        cause=f"{name} {fault.what}",
        expected=f'The rows are in {direction} order for "{name}": {fault.why}.',
        actual=f"They come as {listed(fault.cells)}.",
        export="rows_ordered",
        rows=before.collection.row_selector,
        direction=fault.direction or "",
        by=kind if is_plain else "ranks",
        column=str((index or 0) + 1) if is_plain else "",
        ranks="" if is_plain else "\n".join(orders.titles_in_order(view.rows, fault.cells)),
    )


def _loses(name: str, before: ListView, view: ListView) -> Sighting:
    lost = [row.title for row in view.lacks(before.rows)]
    return contradiction(
        f'Sort out of order: sorting by "{brief(name, 60)}" loses rows',
        cause=f"{name} loses rows",
        expected=f"All {len(before.rows)} rows are still there: a sort only changes their order.",
        actual=f"{len(view.rows)} are left. Gone: {listed(lost)}.",
        export="rows_shown",
        rows=before.collection.row_selector,
        present=lost[0],
    )
