"""A filter shows only and all of what it names, and clearing it restores the list.

A row may show a filter's word for another reason. So a choice counts as wrong only where another choice
gives just the rows that bear its word, where two fail outright, or where the filter is named after a column.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step
from appwalker.records.collection import Collection, CollectionRow
from appwalker.text.phrases import plain
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.list_controls import (
    ListFilter,
    awaits_button,
    filters_of,
    without_badge,
)
from appwalker_services.diagnostics.reading.list_view import (
    ListView,
    contradiction,
    follow_up,
    listed,
    lists_at,
    look_at,
    subject_at,
)
from appwalker_services.diagnostics.reading.rows import holds, rows_beyond
from appwalker_services.diagnostics.reading.stages import unread

MAX_FILTERS = 2
"""Of one list, on one page of the walk."""
MAX_CHOICES = 4


def _word(text: str) -> str:
    """The same for "Dogs" and "dog", and for "In progress" and "in_progress"."""
    return re.sub(r"(?:ie|e)?s$|[ey]$", "", plain(text))


class _Words:
    """Which of a filter's choices each row bears."""

    def __init__(self, chosen: ListFilter, collection: Collection) -> None:
        labels = {label: _word(without_badge(label)) for label in chosen.choices}
        self._labels = {label: word for label, word in labels.items() if word and not re.search(r"\d", word)}
        named = (
            at for at, name in enumerate(collection.columns) if _word(name) in map(_word, chosen.name.split())
        )
        self.column = next(named, None) if collection.kind in ("table", "grid") else None

    def of(self, row: CollectionRow) -> set[str]:
        cells = (
            [one for one in row.cells if one != row.title]
            if self.column is None
            else row.cells[self.column :][:1]
        )
        parts = {_word(part) for cell in cells for part in [cell, *re.split("[·•|:]", cell)]}
        return {label for label, word in self._labels.items() if word in parts}


@dataclass(frozen=True)
class _Chosen:
    label: str
    view: ListView
    named: list[CollectionRow]
    """The rows that bore its word before it was chosen."""
    missing: list[CollectionRow]
    foreign: list[CollectionRow]
    """Those shown that bear the word of another choice, and not its own."""
    narrows: bool

    @property
    def is_right(self) -> bool:
        return bool(self.named) and self.narrows and not (self.missing or self.foreign)


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    for collection in [*lists_at(evidence, 3)][:1]:
        usable = [
            (one, labels) for one in filters_of(collection, evidence) if (labels := _to_try(one, collection))
        ]
        for chosen, labels in usable[:MAX_FILTERS]:
            is_open = chosen.control is evidence.control and action_of(evidence).action_type == "click"
            opening = [
                chosen.control.step("click"),
                *unread([Step(action_type="press", value="Escape")]),
            ] * is_open
            steps = [step for label in labels[:-1] for step in _once(chosen, label, undone=not chosen.clear)]
            yield Proposal(
                subject=subject_at(evidence.url, *map(without_badge, list(chosen.choices)[:2])),
                path=evidence.steps[:-1] if is_open else evidence.steps,
                steps=[
                    look_at(collection, evidence.url),
                    *opening,
                    *steps,
                    *chosen.choices[labels[-1]],
                    *chosen.undo(labels[-1]),
                ],
            )


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    before = ListView(run[0])
    is_opened = action_of(run[1]).action_type == "click" and action_of(run[1]).widget == "dropdown"
    opening, rest = [action_of(one) for one in run[1:3]] * is_opened, run[1 + 2 * is_opened :]
    filters = filters_of(before.collection, run[1] if is_opened else run[0])
    chosen = next((one for one in filters if _label_of(one, action_of(rest[0]))), None)
    if chosen is None:
        raise Inconclusive("the filter is not there")
    words, tried, cleared, label = _Words(chosen, before.collection), [], None, None
    for evidence in rest:
        if action_of(evidence).selector in {
            steps[0].selector for steps in [*chosen.choices.values(), chosen.clear] if steps
        }:
            label = _label_of(chosen, action_of(evidence))
        if evidence.page and label:
            tried.append(_outcome(label, ListView(evidence, before.collection), before, words))
        elif evidence.page:
            cleared = ListView(evidence, before.collection)

    for wrong in reversed(tried):
        if not (control := _control_for(wrong, tried, chosen, words, before)):
            continue
        if wrong is tried[-1] and cleared is None:
            yield _shows_other_rows(chosen, wrong, control, before)
        else:
            first = [] if control is wrong else _once(chosen, control.label, undone=True)
            yield follow_up(wrong.label, run[0], *opening, *first, *chosen.choices[wrong.label])
        return
    is_lost = cleared and cleared.lacks(before.rows) and _was_whole(before, tried[-1])
    if cleared and is_lost and _was_cleared(chosen, cleared) and not _is_a_switch(tried[-1]):
        last = tried[-1].label
        again = follow_up("clear", run[0], *opening, *chosen.choices[last], *chosen.undo(last))
        yield again if len(tried) > 1 else _not_restored(chosen, last, before, cleared)


def _to_try(chosen: ListFilter, collection: Collection) -> list[str]:
    """First the choices that the rows bear. Where they bear none, nothing could be judged."""
    words, field = _Words(chosen, collection), chosen.control.field
    borne = {label for row in collection.rows for label in words.of(row)}
    is_set = field is not None and any(
        without_badge(field.value) == without_badge(one) for one in chosen.choices
    )
    is_set = is_set or any(one.selected for one in (field.options[1:] if field else ()))
    others = list(chosen.choices) if chosen.clear and len(chosen.choices) <= MAX_CHOICES else []
    labels = [*(one for one in chosen.choices if one in borne), *(one for one in others if one not in borne)]
    return labels[:MAX_CHOICES] if borne and not is_set else []


def _once(chosen: ListFilter, label: str, *, undone: bool) -> list[Step]:
    return [*chosen.choices[label], *(unread(chosen.undo(label)) if undone else ())]


def _label_of(chosen: ListFilter, step: Step) -> str | None:
    def is_it(first: Step) -> bool:
        return (first.action_type, first.selector, first.value) == (
            step.action_type,
            step.selector,
            step.value,
        )

    return next((label for label, steps in chosen.choices.items() if is_it(steps[0])), None)


def _outcome(label: str, view: ListView, before: ListView, words: _Words) -> _Chosen:
    named = [row for row in before.rows if label in words.of(row)]
    foreign = [row for row in view.rows if words.of(row) and label not in words.of(row)]
    return _Chosen(label, view, named, view.lacks(named), foreign, view.order != before.order)


def _control_for(
    wrong: _Chosen, tried: list[_Chosen], chosen: ListFilter, words: _Words, before: ListView
) -> _Chosen | None:
    """The choice which shows that this one is wrong: itself, where the filter names a column."""
    evidence, others = wrong.view.evidence, [one for one in tried if one is not wrong and one.named]
    is_excess = _lets_in_a_whole_kind(wrong, words, before) and not says(
        "from_a_level", f"{chosen.name} {wrong.label}"
    )
    if not (wrong.missing or is_excess) or (words.column is None and says("by_person", chosen.name)):
        return None
    if not wrong.narrows:
        is_dead = not evidence.had_effect and action_of(evidence).action_type == "click"
        if is_dead or "scroll" in evidence.effects or awaits_button(before.page, evidence.steps):
            return None
    right = (one for one in others if one.is_right)
    fail_alike = (
        one for one in others if not (one.narrows or wrong.narrows) or not (one.view.rows or wrong.view.rows)
    )
    return next(right, None) or next(fail_alike, None) or (wrong if words.column is not None else None)


def _lets_in_a_whole_kind(wrong: _Chosen, words: _Words, before: ListView) -> bool:
    """A single row may belong to a second kind that it does not show."""
    kinds = {label for row in wrong.foreign for label in words.of(row)}
    shown = {row.title for row in wrong.view.rows}
    rows_of = [[row for row in before.rows if kind in words.of(row)] for kind in kinds]
    is_whole = any(len(rows) > 1 and all(row.title in shown for row in rows) for rows in rows_of)
    return bool(wrong.named and wrong.foreign) and (is_whole or not wrong.narrows)


def _was_whole(before: ListView, last: _Chosen) -> bool:
    """A list that a link has opened with a choice set is not what "All" should bring back."""
    return last.narrows and not before.has_more and not rows_beyond(last.view.rows, before.rows)


def _is_a_switch(last: _Chosen) -> bool:
    """A button that renames itself is undone by itself, though it stands among the choices."""
    pressed, page = last.view.evidence.control, last.view.evidence.page
    if not (pressed and page and pressed.role == "button" and pressed.alternatives) or pressed.field:
        return False
    same = (one for one in page.controls if one.alternatives[-1:] == pressed.alternatives[-1:])
    return any(without_badge(one.name) != without_badge(pressed.name) for one in same)


def _was_cleared(chosen: ListFilter, cleared: ListView) -> bool:
    """Each filter of a page may have its "All", and their addresses change with the choice."""
    pressed = cleared.evidence.control
    is_a_link = bool(pressed and pressed.href and pressed.namesakes)
    return not (pressed and is_a_link) or pressed.alternatives[-1:] == chosen.control.alternatives[-1:]


def _shows_other_rows(chosen: ListFilter, wrong: _Chosen, control: _Chosen, before: ListView) -> Sighting:
    label, titles = without_badge(wrong.label), [row.title for row in wrong.missing or wrong.foreign]
    what = "hides rows that it names" if wrong.missing else "shows rows of another kind"
    why = f', as "{without_badge(control.label)}" does with its own' if control.is_right else ""
    relation = "without" if wrong.missing else "among them"
    others = [one for one in titles if not any(holds(row.title, one) for row in wrong.named)]
    return contradiction(
        f'Filter wrong: "{brief(label, 60)}" {what}',
        cause=f"{chosen.name} {label} {what}",
        expected=f'"{label}" leaves just the {len(wrong.named)} rows that show that word{why}.',
        actual=f"It leaves {len(wrong.view.rows)} rows, {relation} {listed(titles)}.",
        export="rows_shown",
        rows=before.collection.row_selector,
        present=wrong.named[0].title if not wrong.missing else titles[0],
        absent="" if wrong.missing else "".join(others[:1]),
    )


def _not_restored(chosen: ListFilter, label: str, before: ListView, cleared: ListView) -> Sighting:
    lost = [row.title for row in cleared.lacks(before.rows)]
    return contradiction(
        f'Filter wrong: clearing "{brief(without_badge(label), 60)}" does not restore the list',
        cause=f"{chosen.name} {without_badge(next(iter(chosen.choices)))} not restored",
        expected=f"All {len(before.rows)} rows are back: the list had them before the filter was set.",
        actual=f"It has {len(cleared.rows)} rows, without {listed(lost)}.",
        export="rows_shown",
        rows=before.collection.row_selector,
        present=lost[0],
    )
