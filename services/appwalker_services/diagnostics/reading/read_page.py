"""A step, and what it left on the screen."""

from functools import cached_property

from appwalker.forms.wording import is_bad_news, is_good_news
from appwalker.records.evidence import Evidence, OwnRow
from appwalker.records.step import Step
from appwalker.records.surface import Control
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN, mask
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of, healthy_audit
from appwalker_services.diagnostics.reading.rows import lines_of

_LONGEST_MESSAGE = 200


class ReadPage:
    """Of evidence that has a `page` and a `content`."""

    def __init__(self, evidence: Evidence) -> None:
        assert evidence.page and evidence.content
        self.evidence, self.page, self.content = evidence, evidence.page, evidence.content
        self.step, self.text = action_of(evidence), evidence.text or ""
        self.label = self.step.target_label or ""
        self.control = evidence.control or Control(selector="")
        self.writes = [
            one for one in evidence.requests if one.is_write and not (one.ambient or one.is_telemetry)
        ]

    @cached_property
    def button(self) -> str:
        """The name of what the step pressed. Enter presses its form's first button, if that has one."""
        defaults = (one.name for one in self.page.controls if one.submits and one.form == self.control.form)
        return next(defaults, "") if self.step.action_type == "press" else self.label or "unnamed"

    @cached_property
    def cells(self) -> list[str]:
        """The lines and table cells of its text, without messages."""
        return [cell for cell in lines_of(self.text) if not self.is_message(cell)]

    @cached_property
    def own_rows(self) -> list[OwnRow]:
        """The rows and cards that show the unique word, and not only in a message or a dialog."""

        def is_record(row: OwnRow) -> bool:
            own = [cell for cell in row.cells if self.content.unique in cell.lower()]
            is_told = all(map(self.is_message, own)) if row.others else any(map(self.is_message, row.cells))
            return bool(own) and not (row.in_dialog or (is_told and not self._is_rich(row)))

        return list(filter(is_record, self.content.own_rows))

    @property
    def is_stored(self) -> bool:
        """Whether the step changed what the browser stores."""
        return "storage" in self.evidence.effects

    @property
    def is_taken(self) -> bool:
        """Whether the server took the step's write. A page that answers a post may as well refuse it."""
        are_fine = all(
            one.status in (200, 201, 204) and (one.redirects or not one.is_page) for one in self.writes
        )
        return self.step.wrote and are_fine

    @property
    def is_whole(self) -> bool:
        """Whether it has loaded in full, and nothing has failed."""
        evidence, audit = self.evidence, healthy_audit(self.evidence)
        calls = (one for one in evidence.requests if one.kind in ("xhr", "fetch", "script"))
        failed = evidence.errors or any(one.pending or (one.status or 500) >= 400 for one in calls)
        return bool(audit and not audit.is_busy and not failed)

    @property
    def may_have_more(self) -> bool:
        """Whether a list on it may go on beyond what it shows."""
        page = self.page
        usable = [one for one in page.controls if not one.disabled]
        scrolls = page.scrolls or page.cut_off or any("scroll" in one.gestures for one in usable)
        return scrolls or any(says("other_page", one.name) or one.name in ("›", "»") for one in usable)

    def is_message(self, text: str) -> bool:
        return says("good", text) or any(one in " ".join(text.split()) for one in self.content.notices)

    def good_news(self, before: "ReadPage | None" = None) -> str:
        """The line with which the app answered that all went well."""
        return next(filter(is_good_news, self._news(before)), "")

    def bad_news(self, before: "ReadPage | None" = None) -> str:
        """The line with which the app objected."""
        known = before.page.complaints if before else []
        complaints = (one for one in self.page.complaints if one not in known and not is_good_news(one))
        return next(complaints, "") or next(filter(is_bad_news, self._news(before)), "")

    def value_of(self, fill: Step) -> str:
        """What the step typed in this run."""
        return (fill.value or "").replace(UNIQUE, self.content.unique)

    def lists(self, fill: Step) -> bool:
        return fill.action_type == "fill" and any(self.value_of(fill) in cell for cell in self.cells)

    def has(self, value: str) -> bool:
        """In its text or in a field."""
        return value.casefold() in " ".join([*self.text.split(), *self.content.values.values()]).casefold()

    def view(self) -> set[str]:
        """Which screen, dialog, tab and filter are open."""
        names = [self.page.url.rstrip("#"), self.page.dialog, *(one.text for one in self.page.headings)]
        names += [one.name for one in self.page.controls if one.selected and not one.field]
        return {mask(name) for name in names if not UNIQUE_TOKEN.search(name) and not self.is_message(name)}

    def _news(self, before: "ReadPage | None") -> list[str]:
        """A page that the app has gone on to has words of its own, so there only its notices count."""
        old = set(before.content.notices) if before else set()
        lines = [*self.evidence.appeared, *(one for one in self.content.notices if one not in old)]
        rows = {cell for row in self.content.own_rows if row.in_collection for cell in row.cells}
        rows |= {cell for one in self.page.collections for row in one.rows for cell in row.cells}
        return [one for one in lines if len(one) <= _LONGEST_MESSAGE and one not in rows]

    def _is_rich(self, row: OwnRow) -> bool:
        """A record may have a word such as "Confirmed" in it, or a colour."""
        return row.in_collection and len(row.cells) > 2
