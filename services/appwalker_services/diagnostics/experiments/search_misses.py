"""A search finds a row by its visible title, and by whatever else its box promises.

A search may rightly leave titles out. So a miss counts only where the same row is found in another letter
case or by single words of the title, or where the box says that it searches this.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting
from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.surface import Control
from appwalker.text.masking import mask
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.list_controls import awaits_button, search_box_of, searching
from appwalker_services.diagnostics.reading.list_view import (
    ListView,
    contradiction,
    follow_up,
    list_views,
    lists_at,
    look_at,
    subject_at,
)
from appwalker_services.diagnostics.reading.rows import holds, is_walks_own

NONSENSE = "zzxqj"
MAX_PROMISES = 2

_TITLE = re.compile(r"(?=.{3,50}$)(?=.*[^\W\d_]{3})\w+(?:[ '-]\w+){0,5}")
"""Plain words: punctuation may be a search's own syntax, or join the fields of which a title is made."""
_ADDRESS = re.compile(r"[\w.-]+@[\w-]+\.[\w.]+\w")


@dataclass(frozen=True)
class _Search:
    text: str
    view: ListView


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    for collection in lists_at(evidence):
        assert evidence.page
        box = search_box_of(collection, evidence.page)
        titles = _titles(collection)
        if not (box and box.field and titles) or box.field.value or _follows_input(evidence):
            continue
        title = max(titles, key=lambda one: " " in one)
        texts = [title, _other_case(title), *(values[0] for values in _promised(box, collection))]
        steps = [step for text in dict.fromkeys(texts) for step in searching(box, evidence.page, text)]
        yield Proposal(
            subject=mask(box.name) if box.region else subject_at(evidence.url, box.name),
            path=evidence.steps,
            steps=[look_at(collection, evidence.url), *steps],
        )


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    before, *views = list_views(run)
    box = search_box_of(before.collection, before.page)
    if box is None:
        raise Inconclusive("the list has no search box")
    searches = [_Search(view.evidence.steps[-2].value or "", view) for view in views]

    def again(*texts: str) -> Proposal:
        return follow_up(
            texts[-1], run[0], *(step for text in texts for step in searching(box, before.page, text))
        )

    if all(_changes_nothing(before, one) for one in searches):
        if _has_suggested(run, before):
            raise Inconclusive("the box suggests something as it is typed in, and need not narrow the list")
        last, texts = searches[-1], [searches[0].text, *_commonest_letters(before), NONSENSE]
        yield _dead(box, before, last) if last.text == NONSENSE else again(*texts)
        return
    missed = [(one, row) for one in searches if (row := _row_for(one.text, before)) and _misses(one, row)]
    if not missed:
        return
    (last, row), (first, first_row) = missed[-1], missed[0]
    if last is searches[-1] and (sighting := _explained(box, before, row, searches)):
        yield sighting
        return
    texts = [*_controls(box, before, first.text, first_row, searches), first.text]
    if last is searches[-1] and len(searches) > 1 and _is_a_follow_up(box, before, row, searches):
        raise Inconclusive("the search need not cover the title")
    yield again(*texts)


def _follows_input(evidence: Evidence) -> bool:
    return any(step.is_input and says("search", step.target_label or "") for step in evidence.steps[-2:])


def _titles(collection: Collection) -> list[str]:
    """Those that only one row has."""
    titles = [row.title for row in collection.rows if not is_walks_own(row)]
    return [
        one for one in titles if _TITLE.fullmatch(one) and sum(holds(other, one) for other in titles) == 1
    ]


def _commonest_letters(view: ListView) -> list[str]:
    """One letter and a pair, which a box that searches other things than these rows is likely to find too."""
    text = " ".join(dict.fromkeys(plain(" ".join(view.lines)).split()))
    runs = (re.findall(rf"(?=([^\W\d_]{{{length}}}))", text) for length in (1, 2))
    return [letters for found in runs for letters, _ in Counter(found).most_common(1)]


def _has_suggested(run: Sequence[Evidence], before: ListView) -> bool:
    """A list that is only drawn again brings no new word."""
    known = set(plain(" ".join(before.lines)).split())
    shown = (line for one in run if action_of(one).is_input for line in one.appeared)
    return any(set(plain(line).split()) - known for line in shown)


def _other_case(text: str) -> str:
    """Only ASCII letters change: many a database folds no others."""
    flip = str.lower if any(map(str.isupper, text)) else str.upper
    return "".join(flip(letter) if letter.isascii() else letter for letter in text)


def _label_of(box: Control) -> str:
    return f"{box.name} {box.field.placeholder if box.field else ''}"


def _promised(box: Control, collection: Collection) -> list[list[str]]:
    """For each column that the box names, its values."""
    label, rows = _label_of(box), [row for row in collection.rows if not is_walks_own(row)]
    columns = [
        [
            cell
            for row in rows
            for cell in row.cells[index : index + 1]
            if _TITLE.fullmatch(cell) and len(cell.split()) < 3
        ]
        for index, name in enumerate(collection.columns)
        if collection.kind != "board"
        and holds(label, name)
        and not says("by_title", name)
        and not _is_subject(name, label)
    ]
    if says("email_field", label):
        columns.append([cell for row in rows for cell in row.cells if _ADDRESS.fullmatch(cell)])
    distinct = [list(dict.fromkeys(values)) for values in columns]
    return [values for values in distinct if len(values) > 1][:MAX_PROMISES]


def _is_subject(name: str, label: str) -> bool:
    """As "orders" is in "Search orders", and "email" is not in "Search by email"."""
    return words("narrows_list").strip_from(plain(label)).startswith(plain(name)) and "," not in label


def _promises_titles(box: Control, before: ListView) -> bool:
    """It says "by name", or is called after the list, whose rows have headings."""
    label, headings = _label_of(box), (one.text for one in before.page.headings if one.level == 1)
    about = set(
        words("narrows_list")
        .strip_from(plain(box.field.placeholder or box.name if box.field else ""))
        .split()
    )
    place = set(plain(" ".join([before.collection.name, *headings, before.page.url])).split())
    is_headed = all(row.is_headed for row in before.rows)
    named = [index for index, name in enumerate(before.collection.columns) if says("by_title", name)]
    is_named = any(all(row.cells[index : index + 1] == [row.title] for row in before.rows) for index in named)
    return (says("by_title", label) and (is_headed or is_named)) or (
        is_headed and bool(about) and about <= place
    )


def _row_for(text: str, before: ListView) -> CollectionRow | None:
    return next(
        (row for row in before.rows if text.casefold() in map(str.casefold, [row.title, *row.cells])), None
    )


def _misses(search: _Search, row: CollectionRow) -> bool:
    return not (search.view.shows(row) or search.view.has_more or search.view.page.dialog)


def _peers(box: Control, before: ListView, text: str) -> list[str]:
    """Other values of the same kind, where the box says that it searches them."""
    kinds = [*_promised(box, before.collection), _titles(before.collection) * _promises_titles(box, before)]
    return [one for values in kinds if text in values for one in values if one != text]


def _ends(text: str) -> list[str]:
    parts = text.split()
    return [parts[0], parts[-1]] if len(parts) > 1 and min(len(parts[0]), len(parts[-1])) > 2 else []


def _controls(
    box: Control, before: ListView, text: str, row: CollectionRow, searches: list[_Search]
) -> list[str]:
    """The searches which can show that this one should have found the row."""
    if found := [
        one.text for one in searches if one.text.casefold() == text.casefold() and one.view.shows(row)
    ]:
        return found[:1]
    return [*_ends(text), *_peers(box, before, text)[:1]] or [_other_case(text)]


def _is_a_follow_up(box: Control, before: ListView, row: CollectionRow, searches: list[_Search]) -> bool:
    return [one.text for one in searches[:-1]] == _controls(box, before, searches[-1].text, row, searches)


def _explained(
    box: Control, before: ListView, row: CollectionRow, searches: list[_Search]
) -> Sighting | None:
    *controls, last = searches
    finding = [one.text for one in controls if one.view.shows(row)]
    peers = [one for one in controls if one.text in _peers(box, before, last.text)]
    in_other_case = [text for text in finding if text.casefold() == last.text.casefold()]
    ends = _ends(last.text)
    if in_other_case and not any(says("minds_case", line) for line in before.lines):
        fault, why = "in another letter case", f'a search for "{in_other_case[0]}" does'
    elif ends and set(ends) <= set(finding):
        fault, why = "by its whole title", f'a search for "{ends[0]}" or for "{ends[1]}" does'
    elif any((other := _row_for(one.text, before)) and _misses(one, other) for one in peers):
        fault, why = "by what its box says that it searches", f'the box says "{brief(_name_of(box), 60)}"'
    else:
        return None
    return contradiction(
        f'Search misses: "{brief(_name_of(box), 60)}" does not find a row {fault}',
        cause=f"{box.name} {fault}",
        expected=f'A search for "{last.text}" finds "{row.title}": the list shows that row, and {why}.',
        actual=f"The search leaves {len(last.view.rows)} of {len(before.rows)} rows, and not that one.",
        export="rows_shown",
        rows=before.collection.row_selector,
        present=row.title,
    )


def _name_of(box: Control) -> str:
    return (box.field.placeholder if box.field else "") or box.name or "Search"


def _changes_nothing(before: ListView, search: _Search) -> bool:
    evidence = search.view.evidence
    is_same = list(map(mask, search.view.lines)) == list(map(mask, before.lines))
    return (
        is_same
        and search.view.order == before.order
        and not (evidence.appeared or "popup" in evidence.effects)
    )


def _dead(box: Control, before: ListView, search: _Search) -> Sighting:
    evidence = search.view.evidence
    asked = any(one.is_call and one.kind != "document" for one in evidence.requests)
    has_empty_list = any(says("no_rows", line) and len(line.split()) > 2 for line in before.lines)
    if asked or has_empty_list or before.page.canvases or awaits_button(before.page, evidence.steps):
        raise Inconclusive("the search box may serve something else, or wait for a button")
    sighting = contradiction(
        f'Search misses: "{brief(_name_of(box), 60)}" leaves every row in, whatever is typed',
        cause=f"{box.name} does nothing",
        expected=f'A search for "{NONSENSE}" leaves no row, or says so: no row has that text.',
        actual=f"All {len(before.rows)} rows stay and nothing changes, as with a search for one title.",
        export="rows_shown",
        rows=before.collection.row_selector,
        absent=before.rows[0].title,
    )
    return sighting.model_copy(update={"per_route": not box.region})
