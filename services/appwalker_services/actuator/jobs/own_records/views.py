"""Keeps for experiments what the pages show of a new record, and the ways there that any run can take."""

import contextlib
from collections.abc import Sequence

from appwalker.records.evidence import Evidence, OwnRow, RecordStage
from appwalker.records.step import Step
from appwalker.web.own_rows import for_any_run
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.jobs.page_content import note_content
from appwalker_services.actuator.session.surface import Surface


class RecordViews:
    def __init__(self, surface: Surface, sent: Evidence) -> None:
        """`sent` is of the submit that has made the record."""
        self._surface = surface
        self._sent = sent
        self._done: dict[tuple[str, str | None], Step] = {}
        self._are_wanted = sent.content is not None

    def rows_before(self, step: Step) -> list[OwnRow]:
        """The record's rows as the step finds them."""
        if self._are_wanted and step.selector and not step.is_input:
            with contextlib.suppress(DriverError):
                return self._surface.driver.rows_with(self._surface.placeholders.unique)
        return []

    def did(self, step: Step, rows: Sequence[OwnRow]) -> None:
        if step.selector and not step.is_input:
            self._done[step.action_type, step.selector] = for_any_run(step, rows)

    def way_to(self, stage: RecordStage) -> list[Step] | None:
        view = self._sent.record_views.get(stage)
        return view.steps if view else None

    def url_of(self, stage: RecordStage) -> str:
        view = self._sent.record_views.get(stage)
        return view.url if view else ""

    def note(self, stage: RecordStage, steps: Sequence[Step], *, after: RecordStage | None = None) -> None:
        """`steps` have led to the present page, from that of `after` or else from the submit."""
        start = self.way_to(after) if after else []
        if not self._are_wanted or start is None or stage in self._sent.record_views:
            return
        way = [
            *start,
            *(self._done.get((one.action_type, one.selector)) or for_any_run(one, []) for one in steps),
        ]
        view = Evidence(steps=way, url=self._surface.driver.window.url)
        note_content(self._surface, view)
        if view.page and view.content:
            self._sent.record_views[stage] = view

    def note_edit(self, edit: Evidence, changes: Sequence[Step], count: int) -> None:
        """Its last `count` steps were done in the edit form. Those before are made to fit any run."""
        if (way := self.way_to("form")) is not None and edit.content and edit.steps:
            edit.steps = [*self._sent.steps, *way, *edit.steps[-count:]]
            self.note("edited", [*changes, edit.steps[-1]], after="form")
