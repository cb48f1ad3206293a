"""Fields that no button sends, such as those of a document that is drawn beside them or in a preview tab."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from appwalker.forms import Filler
from appwalker.forms.choosing import button_of, loose_button
from appwalker.forms.meanings import is_search_box, takes_password
from appwalker.forms.wording import is_bad_news
from appwalker.records.config import WalkConfig
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE
from appwalker.text.words import says
from appwalker_services.diagnostics.reading.bad_values import is_required
from appwalker_services.diagnostics.reading.form_names import names_of
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.rows import lines_of

_LONGEST_OBJECTION = 120


@dataclass(frozen=True)
class LiveEditor:
    page: Observation
    fields: list[Control]

    @classmethod
    def of(cls, page: Observation) -> "LiveEditor | None":
        usable = [
            one
            for one in page.controls
            if one.field
            and not (one.field.readonly or one.disabled or one.obscured or one.region or one.frames)
        ]
        if any(map(takes_password, usable)) or loose_button(page):
            return None
        fields = [one for one in usable if not is_search_box(one) and _is_unsent(page, one.form)]
        return cls(page, fields) if len(fields) > 1 else None

    @property
    def names(self) -> list[str]:
        return [*names_of(self.page, self.fields[-1].form), *(one.name for one in self.fields)]

    @property
    def preview(self) -> Control | None:
        return next((one for one in preview_tabs(self.page) if not one.selected), None)

    def filling(self, config: WalkConfig) -> list[Step]:
        """The needed fields, and one with the unique word: a page that repeats it keeps what is typed."""
        filler, keys = Filler(config), dict.fromkeys(one.form for one in self.fields)
        fills = [step for key in keys for step in filler.valid(self.page, key) if step.action_type == "fill"]
        needed = {
            one.selector for one in self.fields if one.field and is_required(one) and not one.field.value
        }
        marked = next((step for step in fills if UNIQUE in (step.value or "")), None)
        lines = (one for one in self.fields if one.field and one.field.kind == "text" and not one.widget)
        marked = marked or next((one.step("fill", f"Amber {UNIQUE}") for one in lines), None)
        if not marked:
            return []
        steps = [marked, *(one for one in fills if one.selector in needed - {marked.selector})]
        return [step.model_copy(update={"page_url": self.page.url}) for step in steps]


def preview_tabs(page: Observation) -> list[Control]:
    return [one for one in page.controls if one.role == "tab" and says("preview", one.name)]


def has_objected(first: ReadPage, later: ReadPage) -> bool:
    old = set(lines_of(first.text))
    news = (line for line in lines_of(later.text) if line not in old and later.content.unique not in line)
    complaints = set(later.page.complaints) - set(first.page.complaints)
    return bool(complaints) or any(is_bad_news(line) and len(line) < _LONGEST_OBJECTION for line in news)


def marks_in_result(texts: Sequence[str], *, are_dates: bool) -> list[str]:
    """A page may write a date in its own way, but keeps its year."""
    return [year[0] if are_dates and (year := re.search(r"\d{4}", text)) else text for text in texts]


def _is_unsent(page: Observation, key: str) -> bool:
    """An "Add" below fields that came filled adds one more of their kind."""
    button, fields = button_of(page, key), page.fields_of(key)
    is_filled = sum(bool(one.field and one.field.value) for one in fields) * 2 > len(fields)
    return not button or (is_filled and not button.posts and says("adds_a_part", button.name))
