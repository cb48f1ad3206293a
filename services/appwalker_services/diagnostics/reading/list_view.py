"""One list as an experiment's steps leave it, and what all experiments on lists have in common."""

from collections.abc import Iterator, Sequence

from appwalker.checks import Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.traits import Export
from appwalker.text.masking import mask
from appwalker.text.words import says
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief, healthy_audit
from appwalker_services.diagnostics.reading.rows import (
    has_more,
    holds,
    is_walks_own,
    key_of,
    lines_of,
    rows_beyond,
    same_list,
)

MAX_QUOTED = 6


class ListView:
    """With no `known`, of the list that the step has looked at."""

    def __init__(self, evidence: Evidence, known: Collection | None = None) -> None:
        require_sound(evidence)
        assert evidence.page
        self.evidence, self.page, self.step = evidence, evidence.page, action_of(evidence)
        self.lines = lines_of(evidence.text)
        known = known or next(
            (one for one in self.page.collections if one.selector == self.step.selector), None
        )
        if known is None:
            raise Inconclusive("the list is not there")
        found = same_list(known, self.page)
        if not found and rough_route(evidence.url) != rough_route(evidence.url_before or evidence.url):
            raise Inconclusive("the step led away from the list")
        left = [row for row in known.rows if row.title in self.lines]
        self.collection = found or known.model_copy(
            update={"rows": left, "row_count": len(left), "count_text": "", "pager": [], "is_whole": not left}
        )
        self.rows = [row for row in self.collection.rows if not is_walks_own(row)]
        self.has_more = has_more(self.collection, self.page)

    @property
    def order(self) -> list[tuple[str, ...]]:
        return [key_of(row) for row in self.rows]

    @property
    def is_complete(self) -> bool:
        return self.collection.is_whole and not self.has_more

    def shows(self, row: CollectionRow) -> bool:
        """In the list or anywhere else, but for a line such as `No results for "Fern"`."""
        lines = (
            line
            for line in self.lines
            if not (says("no_rows", line) or says("counts_rows", mask(line).replace("#", "0")))
        )
        return any(one.title == row.title for one in self.rows) or any(
            holds(line, row.title) for line in lines
        )

    def lacks(self, rows: Sequence[CollectionRow]) -> list[CollectionRow]:
        """Those that are surely not there."""
        titles = {row.title for row in self.rows}
        gone = (row for row in rows_beyond(rows, self.rows) if row.title not in titles)
        return [] if self.has_more else [row for row in gone if row.title not in self.lines]


def require_sound(evidence: Evidence) -> None:
    """A failure is another check's finding, and explains whatever the page then shows."""
    audit = healthy_audit(evidence)
    calls = [one for one in evidence.requests if one.is_call and one.kind in ("xhr", "fetch", "document")]
    if evidence.held or action_of(evidence).held:
        raise Inconclusive("the leash held a request back")
    if evidence.errors or not audit or any(one.pending or (one.status or 0) >= 400 for one in calls):
        raise Inconclusive("the page failed, or did not load in full")
    if audit.is_busy:
        raise Inconclusive("the page was still loading")


def list_views(run: Sequence[Evidence]) -> list[ListView]:
    """After each step that was read. The first has looked at the list."""
    first = ListView(run[0])
    return [first, *(ListView(one, first.collection) for one in run[1:] if one.page)]


def lists_at(evidence: Evidence, fewest_rows: int = 2) -> Iterator[Collection]:
    """Those that an experiment can work on, the longest first."""
    page = evidence.page
    if page and not page.dialog and not evidence.errors:
        usable = (one for one in page.collections if one.row_count >= fewest_rows and not one.frames)
        yield from sorted(usable, key=lambda one: (one.kind == "list", -one.row_count))


def look_at(collection: Collection, url: str) -> Step:
    """A step that changes nothing, so that the list is read as it is."""
    return Step(
        action_type="focus", selector=collection.selector, target_description="the list", page_url=url
    )


def follow_up(subject: str, first: Evidence, *steps: Step) -> Proposal:
    """It begins as this run did."""
    return Proposal(subject=subject, path=[], steps=[action_of(first), *steps])


def subject_at(url: str, *names: str) -> str:
    return mask(" ".join([rough_route(url), *filter(None, names)]))


def listed(texts: Sequence[str]) -> str:
    shown = ", ".join(f'"{brief(text, 40)}"' for text in texts[:MAX_QUOTED])
    return shown + (f" and {len(texts) - MAX_QUOTED} more" if len(texts) > MAX_QUOTED else "")


def contradiction(
    message: str, *, cause: str, expected: str, actual: str, export: Export, **facts: str
) -> Sighting:
    return Sighting(
        category="wrong_behaviour",
        severity="major",
        message=message,
        cause=mask(cause),
        per_route=True,
        expected=expected,
        actual=actual,
        traits=Traits(export=export),
        facts={name: value for name, value in facts.items() if value},
    )
