"""Notes what each screen offers, for whoever writes expectations about the app."""

import re
from collections.abc import Iterable, Mapping

from appwalker.forms.choosing import button_of, fields_in
from appwalker.missions.targets import name_of, shortened
from appwalker.records.app_map import MappedField, MappedForm, MappedList, MappedScreen
from appwalker.records.collection import Collection
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE_TOKEN, mask
from appwalker.web.urls import is_app_url, local_part, rough_route
from appwalker_services.frontier.graph.screens import LiveScreen
from appwalker_services.frontier.graph.states import FinalGraph, LiveState

MAX_SCREENS = 80
_MOST_NAMES = 40
_MOST_PARTS = 6
_MOST_OPTIONS = 12
_TEXT_CHARS = 600
_UNFOLDED = ("menuitem", "menuitemcheckbox", "menuitemradio", "option")
_NEW_RECORD = "the new record"
_CALENDAR = re.compile(r"(?: \| \w{1,3}){7,}(?= \||$)")


class MapNotes:
    def __init__(self) -> None:
        self._screens: dict[LiveScreen, MappedScreen] = {}
        self._left_out: set[LiveScreen] = set()
        self._lines: dict[LiveScreen, set[str]] = {}

    def see(self, state: LiveState, page: Observation, path: list[Step], text: str) -> None:
        shown = [one for one in page.controls if not one.obscured]
        opened_on = self._screens.get(state.parent.screen) if state.parent else None
        if opened_on and (options := _unfolded(shown)) and path[-1].action_type == "click":
            if opener := _name_in(path[-1]):
                opened_on.opens.setdefault(opener, options[:_MOST_OPTIONS])
            if len(options) * 2 > len(shown) or any(one.widget == "listbox" for one in shown[:2]):
                return
        if not is_app_url(page.url):
            return
        if state.screen not in self._screens and len(self._screens) >= MAX_SCREENS:
            self._left_out.add(state.screen)
            return
        if state.screen not in self._screens:
            behind = self._lines.get(state.parent.screen, set()) if state.parent and page.dialog else set()
            self._lines[state.screen] = set(text.splitlines())
            found = _screen(state, page, path, [one for one in text.splitlines() if one not in behind])
            is_narrowed = opened_on and path[-1].action_type != "click" and _is_like(found, opened_on)
            self._screens[state.screen] = opened_on if opened_on and is_narrowed else found
        _add(self._screens[state.screen], page.model_copy(update={"controls": _lasting(shown, path)}))

    def final(self, graph: FinalGraph) -> tuple[list[MappedScreen], int]:
        """One for each screen of the final graph, and how many more there are."""
        screen_ids = {state.state_id: state.screen_id for state in graph.states}
        kept: dict[str, MappedScreen] = {}
        for screen in self._screens.values():
            state_id = graph.ids[screen.state_id]
            kept.setdefault(screen_ids[state_id], screen.model_copy(update={"state_id": state_id}))
        return list(kept.values()), len(self._left_out)


def _screen(state: LiveState, page: Observation, path: list[Step], text: list[str]) -> MappedScreen:
    named = {one.name for one in page.controls} | {one.text for one in page.headings}
    named |= {cell for one in page.collections for row in one.rows for cell in row.cells}
    lines = [line for line in text if line not in named] or [page.dialog_text]
    said = " | ".join(shortened(line, 90) for line in dict.fromkeys(lines) if not UNIQUE_TOKEN.search(line))
    way, name = _way(path), page.dialog or state.page.heading or page.title
    is_of_new_record = any(one.endswith(_NEW_RECORD) for one in way)
    return MappedScreen(
        state_id=state.id,
        address=rough_route(page.url) if is_of_new_record else local_part(page.url),
        name=_NEW_RECORD if UNIQUE_TOKEN.search(name) else shortened(name, 60),
        is_dialog=bool(page.dialog),
        way=way,
        headings=[] if page.dialog else _distinct(shortened(one.text, 40) for one in page.headings[1:]),
        text=shortened(_CALENDAR.sub("", said), _TEXT_CHARS),
    )


def _lasting(controls: list[Control], path: list[Step]) -> list[Control]:
    """Without those that are named after what the walk has typed, and boxes around a whole form."""
    typed = {one.value[:20] for one in path if one.action_type == "fill" and one.value and len(one.value) > 3}
    labels = [name for one in controls if one.field and len(name := one.name) > 3]
    return [
        one
        for one in controls
        if one.field
        or not (any(value in one.name for value in typed) or sum(name in one.name for name in labels) > 2)
    ]


def _is_like(screen: MappedScreen, other: MappedScreen) -> bool:
    """What a search or a filter leaves of a screen is that screen still."""
    one, two = ((it.name, it.is_dialog, it.address.partition("?")[0]) for it in (screen, other))
    return one == two


def _name_in(step: Step) -> str:
    icon = re.search(r"with an? (.+?) icon", step.target_description or "")
    name = step.target_label or (icon[1] if icon else step.target_description) or ""
    return _NEW_RECORD if UNIQUE_TOKEN.search(name) else shortened(name, 48)


def _way(path: list[Step]) -> list[str]:
    """A form's entries count as one step with its submit."""
    words, is_filled = [], False
    for step in path[1:]:
        if step.action_type == "open_url":
            words.append(f"open {local_part(step.value or '')}")
        elif not step.is_input:
            words.append(f"{'submit' if is_filled else step.action_type} {_name_in(step)}".strip())
        is_filled = step.is_input
    last = path[-1]
    return words + [f"fill {shortened(last.target_label or '', 48)} = {last.value or 'yes'}"] * is_filled


def _add(screen: MappedScreen, page: Observation) -> None:
    buttons = []
    for form in page.forms:
        if fields := _fields(fields_in(page, form.key)):
            buttons.append(button := button_of(page, form.key))
            names = {mask(one.name) for known in screen.forms for one in known.fields}
            new = [one for one in fields if mask(one.name) not in names]
            if len(new) * 4 > len(fields) and len(screen.forms) < _MOST_PARTS:
                screen.forms.append(MappedForm(fields=fields, button=name_of(button) if button else ""))
    for collection in () if page.dialog else page.collections:
        found = _list(collection)
        is_new = all((mask(one.name), one.kind) != (mask(found.name), found.kind) for one in screen.lists)
        screen.lists += [found] * (is_new and len(screen.lists) < _MOST_PARTS)
    loose = [one for one in page.controls if not (one.field or one in buttons or one.role in _UNFOLDED)]
    titles = {row.title for one in page.collections for row in one.rows if row.title}
    titles |= {title for one in screen.lists for title in (*one.titles, *one.sample[:2]) if len(title) > 8}
    for control in loose:
        is_titled = any(one in control.name for one in titles) and not control.region
        is_in_row = bool(control.pattern and page.collections) and not (control.in_menu or page.dialog)
        is_in_row &= bool(control.namesakes) or any(one in control.row_text for one in titles)
        is_card = control.wraps or (bool(control.href) and len(control.name) > len(name_of(control)))
        is_record = (is_in_row and control.wraps) or (is_titled and (is_in_row or is_card))
        own_list = screen.row_actions if is_in_row or is_record else screen.actions
        names_list = screen.menu if control.region else own_list
        name = "(the row itself)" if is_record else name_of(control) + " (disabled)" * control.disabled
        is_known = any(
            mask(name).removesuffix(" (disabled)") == mask(one).removesuffix(" (disabled)")
            for one in names_list
        )
        if name_of(control) and not (is_known or UNIQUE_TOKEN.search(name)) and len(names_list) < _MOST_NAMES:
            names_list.append(name)


def _fields(controls: list[Control]) -> list[MappedField]:
    fields: dict[str, MappedField] = {}
    for control in controls:
        assert control.field
        field, name = control.field, name_of(control).rstrip(" *:")
        kind = control.widget if control.widget in ("calendar", "slider", "rating") else field.kind
        options = [one.label for one in field.options if one.label][:_MOST_OPTIONS]
        if kind == "radio":
            fields.setdefault(field.name, MappedField(name=field.name, kind=kind)).options.append(name)
        elif name:
            required = field.required or "*" in control.name + name_of(control)
            fields.setdefault(name, MappedField(name=name, kind=kind, required=required, options=options))
    return list(fields.values())[:_MOST_NAMES]


def _list(collection: Collection) -> MappedList:
    tools: Mapping[str, object] = {
        "search": collection.search,
        "sort": collection.sorts,
        "filter": collection.filters,
        "pager": collection.pager,
    }
    return MappedList(
        name=shortened(collection.name, 48),
        kind=collection.kind,
        row_count=collection.row_count,
        columns=[one for one in collection.columns if one],
        sample=[shortened(cell, 48) for row in collection.rows[:1] for cell in row.cells if cell],
        titles=[shortened(row.title, 40) for row in collection.rows[1:]],
        tools=[name for name, has in tools.items() if has],
    )


def _unfolded(controls: list[Control]) -> list[str]:
    listed = (one.label for c in controls if c.widget == "listbox" and c.field for one in c.field.options)
    return _distinct([*listed, *(name_of(one) for one in controls if one.role in _UNFOLDED)])


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(one for one in names if one and not UNIQUE_TOKEN.search(one)))[:_MOST_NAMES]
