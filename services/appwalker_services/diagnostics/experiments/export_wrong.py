"""An export downloads a file, and a file of a list's rows holds them all, in their columns.

A file may be about something other than the list beside it. So it must hold most of the rows before one can
be missing from it. A control that does nothing at all is the finding of `dead_control`.
"""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting
from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.evidence import Download
from appwalker.records.surface import Control
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.list_view import (
    contradiction,
    listed,
    lists_at,
    require_sound,
    subject_at,
)
from appwalker_services.diagnostics.reading.rows import is_walks_own

MAX_EXPORTS = 2
"""Of one page."""
_DELIMITERS = ",;\t"
_WAYS_OUT = {"download", "popup", "print", "clipboard", "external", "navigation", "request", "socket"}


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    page, opener = evidence.page, action_of(evidence).target_label or ""
    if page is None or evidence.errors:
        return
    has_list, was_opened = (
        any(lists_at(evidence)),
        says("gives_a_file", opener) and evidence.url == evidence.url_before,
    )
    exports = {
        one.name: one
        for one in reversed(page.controls)
        if says("gives_a_file", one.name)
        or (was_opened and one.role == "menuitem" and says("file_format", one.name))
        if _is_usable(one)
        and (has_list and says("file_format", f"{one.name} {one.href}") if one.href else True)
    }
    for control in [*exports.values()][::-1][:MAX_EXPORTS]:
        step = control.step("click").model_copy(update={"page_url": evidence.url})
        yield Proposal(subject=subject_at(evidence.url, control.name), path=evidence.steps, steps=[step])


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    [evidence] = run
    require_sound(evidence)
    assert evidence.page and evidence.content
    label, file = action_of(evidence).target_label or "", evidence.content.download
    if file is None:
        yield from _judge_message(evidence, label)
        return
    if file.text is None:
        raise Inconclusive("the file is no text, is too large, or could not be read")
    records, delimiter = _records_in(file)
    if uneven := [one for one in records[1:] if len(one) > len(records[0])]:
        yield _wrong(
            label,
            "splits a value over several columns",
            delimiter=delimiter,
            expected=f"Each line of {file.name} has the {len(records[0])} columns of its head.",
            actual=f"Record {records.index(uneven[0])} has {len(uneven[0])}.",
        )
        return
    is_of_a_row = bool(evidence.control and evidence.control.record)
    for collection in [] if is_of_a_row or says("exports_a_part", label) else [*lists_at(evidence)][:1]:
        rows = [row for row in collection.rows if not is_walks_own(row)]
        if missing := _missing(rows, collection, file.text, records):
            titles = [row.title for row in missing]
            yield _wrong(
                label,
                "leaves rows out",
                present=titles[0],
                expected=f"{file.name} holds the {len(rows)} rows that the list shows.",
                actual=f"It holds {len(rows) - len(missing)} of them, and not {listed(titles)}.",
            )


def _is_usable(control: Control) -> bool:
    is_free = not (control.disabled or control.obscured or control.frames or control.field or control.region)
    return is_free and control.role in ("button", "link", "menuitem")


def _judge_message(evidence: Evidence, label: str) -> Iterator[Sighting]:
    claim = next((one for one in evidence.appeared if says("export_done", one) and " " in one), None)
    is_put_off = any(
        says(meaning, one) for one in evidence.appeared for meaning in ("comes_later", "failure")
    )
    is_offered = evidence.page is not None and (
        evidence.page.dialog
        or any(one.href and says("gives_a_file", one.name) for one in evidence.page.controls)
    )
    if claim and not (is_put_off or is_offered or _WAYS_OUT & set(evidence.effects)):
        yield _wrong(
            label,
            "says that it exports, and downloads nothing",
            expected=f'A file is downloaded: the page says "{brief(claim, 80)}".',
            actual="No download begins, no request is sent and no window opens.",
        )


def _records_in(file: Download) -> tuple[list[list[str]], str]:
    """Of a file that is one table under a head. Many a report has a title, or several tables."""
    text = (file.text or "").strip()
    if not file.name.lower().endswith((".csv", ".tsv")) or not text:
        return [], ""
    delimiter = max(_DELIMITERS, key=text.splitlines()[0].count)
    try:
        records = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except csv.Error:
        return [], ""
    is_table = len(records[0]) > 1 and all(len(one) >= len(records[0]) for one in records)
    return (records, delimiter) if is_table else ([], "")


def _missing(
    rows: list[CollectionRow], collection: Collection, text: str, records: list[list[str]]
) -> list[CollectionRow]:
    with suppress(ValueError, RecursionError):
        text = json.dumps(json.loads(text), ensure_ascii=False)
    text, counts = text.casefold(), Counter(cell for row in rows for cell in set(row.cells))

    def is_held(row: CollectionRow) -> bool:
        """A name may be split over two columns, and a number or a date be written in another way."""
        own = [
            cell for cell in row.cells if counts[cell] == 1 and len(cell) > 3 and any(map(str.isalpha, cell))
        ]
        return any(
            all(word in text for word in cell.casefold().strip("….").replace('"', " ").split())
            for cell in [row.title, *own]
        )

    missing = [row for row in rows if not is_held(row)]
    held = [row for row in rows if row not in missing]
    if len(records) == 1:  # only a head
        return missing if sum(name.casefold() in text for name in collection.columns if name) > 1 else []
    shared = set.intersection(*(set(row.cells) for row in missing)) if missing else set()
    kinds = {
        at
        for row in missing
        for at, cell in enumerate(row.cells)
        if cell in shared and not any(cell in one.cells for one in held)
    }
    # All that are missing may have a status, such as Draft, of which the others share the opposite.
    has_status = any(len({tuple(row.cells[at : at + 1]) for row in held}) <= len(held) // 2 for at in kinds)
    is_as_long = len(records) > len(collection.rows)
    return missing if len(held) >= max(2, len(missing)) and not (has_status or is_as_long) else []


def _wrong(label: str, what: str, *, expected: str, actual: str, **facts: str) -> Sighting:
    message = f'Export wrong: "{brief(label, 60)}" {what}'
    return contradiction(
        message, cause=f"{label} {what}", expected=expected, actual=actual, export="file_holds", **facts
    )
