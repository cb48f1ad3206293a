"""A walkthrough's report.md."""

from collections.abc import Iterator

from appwalker.text.formatting import counted
from appwalker.text.markdown import bullets, code, table, text
from appwalker.walkthrough.records import (
    ENFORCEMENTS,
    OUTCOMES,
    FieldReport,
    PageReport,
    SubmitAttempt,
    Walkthrough,
)


def report_of(walkthrough: Walkthrough) -> str:
    parts = (_summary, _pages, _checks, _steps, _rest)
    return "\n\n".join(block for part in parts for block in part(walkthrough) if block) + "\n"


def _summary(record: Walkthrough) -> Iterator[str]:
    yield f"# Walkthrough of {code(record.url)}"
    yield f"**{record.status.capitalize()}:** {text(record.reason.rstrip('.'), 1500)}."
    facts = [f"Started {record.started_at:%Y-%m-%d %H:%M:%S} UTC, and took {record.seconds:.1f} s."]
    entry = f", from {code(record.entry)}" if record.entry else ""
    files = counted(len(record.source_files), "source file")
    sources = f"and {files}{entry}" if record.source_files else "alone"
    facts.append(f"Rules come from the page {sources}.")
    if usage := record.model:
        spent = f"{counted(usage.calls, 'call')} and {counted(usage.tokens, 'token')}"
        facts.append(f"The model {code(usage.model)} was used for {spent}.")
    facts.append("[trace.zip](trace.zip) opens with `playwright show-trace`.")
    yield bullets(facts)


def _pages(record: Walkthrough) -> Iterator[str]:
    for number, page in enumerate(record.pages, 1):
        yield f"## Page {number}: {text(page.title, 100)}"
        source = f" Its source is {code(page.source)}." if page.source else ""
        yield f"At {code(page.url)}.{source}"
        yield _fields(page, with_values=True)
        yield "\n".join(_attempt(count, attempt) for count, attempt in enumerate(page.attempts, 1))
    for page in record.source_only:
        yield f"## Only in the source: {text(page.source)}"
        yield _fields(page, with_values=False)


def _fields(page: PageReport, *, with_values: bool) -> str:
    columns = ("Field", "Label", "Type", "Rules", "Value")[: 5 if with_values else 4]
    rows = [(code(f.name), text(f.label, 80), text(f.type), _rules(f), _value(f.value)) for f in page.fields]
    return table(columns, (row[: len(columns)] for row in rows)) if rows else ""


def _rules(field: FieldReport) -> str:
    return "; ".join(f"{text(rule.text, 200)} ({text(rule.place)})" for rule in field.rules)


def _value(value: str | None) -> str:
    return "left as it was" if value is None else code(value, 100) or "empty"


def _attempt(number: int, attempt: SubmitAttempt) -> str:
    lines = [f"{number}. **{OUTCOMES[attempt.outcome]}:** {text(attempt.reason)}"]
    for one in attempt.complaints:
        origin = " (from the server)" if one.origin == "server" else ""
        lines.append(f"   - {code(one.field) or 'The page'}: {text(one.message)}{origin}")
    for change in attempt.changes:
        who = "The model changed" if change.by_model else "Changed"
        lines.append(f"   - {who} {code(change.field)} from {_value(change.old)} to {_value(change.new)}")
    return "\n".join(lines)


def _checks(record: Walkthrough) -> Iterator[str]:
    if not record.checks:
        return
    yield "## Rules, each broken in turn"
    order = ("not_enforced", "untested", "enforced")
    rows = (
        (
            ENFORCEMENTS[one.result],
            str(one.page),
            code(one.field),
            f"{text(one.rule.text, 200)} ({text(one.rule.place)})",
            _value(one.value) if one.screenshot or one.value is not None else "",
            text(one.reason) + (f" ([screenshot]({one.screenshot}))" if one.screenshot else ""),
        )
        for one in sorted(record.checks, key=lambda check: order.index(check.result))
    )
    yield table(("Result", "Page", "Field", "Rule", "Tried", "What happened"), rows)


def _steps(record: Walkthrough) -> Iterator[str]:
    if record.narration:
        yield "## Steps"
    yield "\n".join(
        f"{number}. {text(line.text)}" + (f" ([screenshot]({line.screenshot}))" if line.screenshot else "")
        for number, line in enumerate(record.narration, 1)
    )
    if pictures := [line.screenshot for line in record.narration if line.screenshot]:
        yield f"![The page after the last step]({pictures[-1]})"


def _rest(record: Walkthrough) -> Iterator[str]:
    writes = [f"{one.method} {one.url} ({one.status or 'no answer'})" for one in record.writes]
    sections = {
        "Errors on the way": [text(one) for one in record.problems],
        "Writes": [f"{code(one)}, {counted(writes.count(one), 'time')}" for one in dict.fromkeys(writes)],
        "Held back by the leash": [
            f"{text(one.what)}: {text(one.reason)}" + (f". {code(one.flag)} allows it" if one.flag else "")
            for one in record.held
        ],
        "Notes": [text(one) for one in record.notes],
    }
    for title, lines in sections.items():
        if lines:
            yield f"## {title}"
            yield bullets(lines)
