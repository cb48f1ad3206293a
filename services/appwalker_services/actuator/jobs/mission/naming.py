"""Finds on the page what a card's steps and conditions name."""

import re
from itertools import product

from appwalker.missions.targets import control_for, fitted, near_names, resolved
from appwalker.records.collection import Collection
from appwalker.records.evidence import OwnRow
from appwalker.records.page_condition import OF_A_CONTROL, OF_A_LIST, PageCondition
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.phrases import plain
from appwalker.web.own_rows import rows_like, selector_of_own
from appwalker.web.urls import rough_route
from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.session.surface import Surface

_BOXES = ("checkbox", "switch", "radio")


class Naming:
    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._lists: dict[str, str] = {}
        """The rows that each name has stood for, since a list that is emptied is no longer found."""
        self._earlier: dict[str, dict[str, Collection]] = {}
        """By route and rows, the lists that the steps have passed. A filter may leave one row, or none."""

    def step(self, step: Step) -> Step | None:
        """With its control's selectors. None where nothing answers to its name, even after a moment."""
        if not (found := self.step_now(step)):
            self._surface.linger()
            found = self.step_now(step)
        return found

    def step_now(self, step: Step) -> Step | None:
        page, text = self._surface.observed(), step.intent.row if step.intent else ""
        passed = self._earlier.setdefault(rough_route(page.url).partition("?")[0], {})
        passed |= {one.row_selector: one for one in page.collections if not one.frames}
        sought = step.model_copy(update={"target_label": self._filled(step.target_label or "") or None})
        if not text:
            found = resolved(sought, page) or self._box_beside(sought, page)
            return found and found.model_copy(update={"intent": None})
        for row in self._rows(text):
            own = page.model_copy(update={"controls": [one for one in page.controls if _is_in(one, row)]})
            if found := resolved(sought, own):
                return self._by_text(found, row, text)
        return None

    def hover_over_row(self, step: Step) -> Step | None:
        """A row may show its buttons only under the pointer."""
        text = step.intent.row if step.intent else ""
        if not (rows := self._rows(text) if text else []):
            return None
        hover = Step(action_type="hover", selector=rows[0].path, target_description=f'the row with "{text}"')
        return self._by_text(hover, rows[0], text)

    def _box_beside(self, step: Step, page: Observation) -> Step | None:
        """A checkbox that is tied to no label is known by the text that it stands with."""
        is_tick = step.action_type in ("click", "check", "uncheck", "fill")
        for row in self._rows(step.target_label or "") if is_tick else ():
            boxes = [
                one for one in page.controls if one.role in _BOXES and not one.obscured and _is_in(one, row)
            ]
            if len(boxes) == 1:
                return fitted(boxes[0], step.action_type, step.value)
        return None

    def lack(self, step: Step) -> Impossible:
        text, label = step.intent.row if step.intent else "", step.target_label or ""
        if text and not self._rows(text):
            return Impossible(f'no row shows "{text}"')
        if text:
            return Impossible(f'the row that shows "{text}" has no "{label}"')
        near = near_names(label, self._surface.observed())
        is_text = (
            self._surface.driver.is_fit and f" {plain(label)} " in f" {plain(self._surface.driver.text())} "
        )
        lack = "is only text, and no control, on the page" if is_text else "is not on the page"
        return Impossible(f'"{label}" {lack}' + f""", which has "{'", "'.join(near)}\"""" * bool(near))

    def condition(self, condition: PageCondition) -> PageCondition:
        """With the selectors of its list and its control, where the page has them."""
        page, found = self._surface.observed(), condition.model_copy()
        rows = self._rows(condition.row) if condition.row else []
        if rows and not condition.within:
            found.rows = rows_like(rows[0])
        elif condition.within or condition.row or (condition.subject in OF_A_LIST and not condition.sequence):
            found.rows = self._rows_of_list(condition.within, page)
        if found.rows:
            self._lists.setdefault(condition.within, found.rows)
        if condition.subject in OF_A_CONTROL and condition.name:
            action = "fill" if condition.subject == "value" else "click"
            named = Step.model_validate({"action_type": action, "target_label": self._filled(condition.name)})
            inside = [one for one in page.controls if not condition.row or (rows and _is_in(one, rows[0]))]
            control = control_for(named, page.model_copy(update={"controls": inside}))
            found.selector = control.selector if control and not control.frames else ""
        return found

    def _rows_of_list(self, name: str, page: Observation) -> str:
        """By its name, a column or a row's text. With no name, the largest that no dialog hides."""
        lists = [one for one in self._surface.driver.collections() or page.collections if not one.frames]
        if (known := self._lists.get(name)) and (
            name or not lists or known in (c.row_selector for c in lists)
        ):
            return known
        earlier = list(self._earlier.get(rough_route(page.url).partition("?")[0], {}).values())
        if not name:
            return max(lists or earlier, key=_weight).row_selector if lists or earlier else ""
        wanted = _without_counts(name)
        for among, by_column in product((lists, earlier), (False, True)):
            for one in sorted(among, key=lambda one: _without_counts(one.name) != wanted):
                if any(
                    wanted in _without_counts(text) for text in (one.columns if by_column else [one.name])
                ):
                    return one.row_selector
        return next((rows_like(row) for row in self._rows(name) if row.in_collection), "")

    def _rows(self, text: str) -> list[OwnRow]:
        """Those of an open dialog first, then those that have a cell with just that text."""
        if not self._surface.driver.is_fit:
            return []
        wanted = [" ".join(one.split()) for one in self._filled(text).split("|") if one.strip()]
        rows = [row for one in wanted for row in self._surface.driver.rows_with(one, or_section=True)]
        exact = set(map(plain, wanted))
        return sorted(rows, key=lambda row: (not row.in_dialog, exact.isdisjoint(map(plain, row.cells))))

    def _by_text(self, step: Step, row: OwnRow, text: str) -> Step:
        """So that a replay finds the row wherever the list has put it."""
        path = (step.alternatives or [step.selector or ""])[-1]
        selector = selector_of_own(row, " ".join(text.split())) + path[len(row.path) :]
        moved = step.model_copy(
            update={"selector": selector, "alternatives": [], "spot": None, "intent": None}
        )
        sought = moved.model_copy(update={"selector": self._filled(selector)})
        target = None if re.search(r'["\\|]', text) else self._surface.driver.locate(sought)
        return moved if target and target.control.selector == step.selector else step

    def _filled(self, text: str) -> str:
        return self._surface.placeholders.fill(text) or ""


def _is_in(control: Control, row: OwnRow) -> bool:
    path = (control.alternatives or [control.selector])[-1]
    return f"{path} ".startswith(f"{row.path} ")


def _without_counts(name: str) -> str:
    """A list's heading often counts its rows."""
    words = plain(name).split()
    return f" {' '.join([word for word in words if not word.isdigit()] or words)} "


def _weight(collection: Collection) -> int:
    return (collection.row_count + 1) * (1 if collection.kind == "list" else 3)
