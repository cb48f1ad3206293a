"""A walk's map in as few words as will do, for a model that is to write expectations."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from appwalker.records.app_map import AppMap, MappedField, MappedForm, MappedList, MappedScreen
from appwalker.text.formatting import one_line
from appwalker.text.words import says

CHARS_PER_SCREEN = 520
LEAST_CHARS = 9000
MOST_CHARS = 24_000


@dataclass(frozen=True)
class _Detail:
    names: int
    options: int
    cells: int
    text: int


_WHOLE = _Detail(names=100, options=100, cells=100, text=600)
_LEVELS = (_Detail(24, 12, 10, 400), _Detail(16, 8, 8, 200), _Detail(12, 6, 6, 100), _Detail(8, 4, 4, 0))


def map_of_app(known: AppMap) -> dict[str, Any]:
    """In the most detail that fits its share of a model's context."""
    room = min(max(CHARS_PER_SCREEN * len(known.screens), LEAST_CHARS), MOST_CHARS)
    for detail in _LEVELS:
        if len(str(whole := _described(known, detail))) <= room:
            break
    return whole


def map_as_text(known: AppMap) -> str:
    return json.dumps(map_of_app(known), ensure_ascii=False)


def screen_in_full(known: AppMap, number: int) -> dict[str, Any]:
    """`number` counts from 1."""
    return _screen(number, known.screens[number - 1], _WHOLE, (), {})


def _described(known: AppMap, detail: _Detail) -> dict[str, Any]:
    pages = [screen for screen in known.screens if not screen.is_dialog]
    counts = Counter(name for screen in pages for name in screen.menu)
    menu = [name for name, count in counts.items() if count * 2 >= len(pages)]
    said: dict[str, int] = {}
    whole = {
        "menu": _listed(menu, detail.names * 2),
        "roles": _roles(known.screens),
        "screens": [_screen(at, one, detail, menu, said) for at, one in enumerate(known.screens, 1)],
        "screens_left_out": known.screens_left_out,
        "flows": {flow.name: f"{flow.kind} on {flow.address}" for flow in known.flows},
    }
    return {name: value for name, value in whole.items() if value}


def _screen(
    number: int, screen: MappedScreen, detail: _Detail, menu: Sequence[str], said: dict[str, int]
) -> dict[str, Any]:
    """`said` has the number of the screen on which each long part first stood."""

    def once(text: str) -> str:
        first = said.setdefault(text, number)
        return text if first == number or len(text) < 40 else f"as on {first}"

    fields = {one.name for form in screen.forms for one in form.fields}
    unfolded = {name: options for name, options in screen.opens.items() if name not in fields}
    opens = [f"{name} > {_listed(options, detail.options, '|')}" for name, options in unfolded.items()]
    apart = {one.name: one for form in screen.forms if not form.button for one in form.fields}
    loose = MappedForm(fields=list(apart.values()))
    forms = [*(form for form in screen.forms if form.button), *[loose] * bool(loose.fields)]
    actions = [one for one in (*screen.actions, *screen.menu) if one not in (*menu, *screen.row_actions)]
    whole = {
        "n": number,
        "dialog" if screen.is_dialog else "name": screen.name,
        "at": one_line(screen.address, 80),
        "via": " > ".join(screen.way),
        "headings": once(_listed(screen.headings, detail.names // 2)),
        "text": once(one_line(screen.text, detail.text)) if detail.text else "",
        "forms": [once(_form(one, screen, detail)) for one in forms],
        "lists": [once(_list(one, detail)) for one in screen.lists],
        "in_rows": once(_listed(screen.row_actions, detail.names // 2)),
        "actions": once(_listed(actions, detail.names)),
        "opens": [once(one) for one in opens[: detail.options]],
    }
    return {name: value for name, value in whole.items() if value}


def _form(form: MappedForm, screen: MappedScreen, detail: _Detail) -> str:
    named = [_field(one, one.options or screen.opens.get(one.name, []), detail) for one in form.fields]
    fields = _listed(named, detail.names * 2)
    return f"{fields} -> {form.button}" if form.button else fields


def _field(field: MappedField, options: Sequence[str], detail: _Detail) -> str:
    about = _listed(options, detail.options, "|") or ("" if field.kind == "text" else field.kind)
    return field.name + "*" * field.required + f" ({about})" * bool(about)


def _list(found: MappedList, detail: _Detail) -> str:
    parts = {
        "columns": _listed(found.columns, detail.cells * 2, " | "),
        "first": _listed(found.sample, detail.cells, " | "),
        "then": _listed(found.titles, detail.options // 2),
        "has": ", ".join(found.tools),
    }
    head = f"{found.name or 'unnamed'} ({found.kind} of {found.row_count})"
    return "; ".join([head, *(f"{name}: {words}" for name, words in parts.items() if words)])


def _roles(screens: Sequence[MappedScreen]) -> list[str]:
    """Controls, or a list's options, that name two kinds of user or more, and those that say they switch."""
    found: dict[str, None] = {}
    for number, screen in enumerate(screens, 1):
        fields = {one.name: one.options for form in screen.forms if not form.button for one in form.fields}
        loose = [*screen.menu, *screen.actions]
        for name, options in (screen.opens | fields | {"": loose}).items():
            roles = [one for one in options if says("switches_role", one) or says("kind_of_user", one)]
            if roles[1:] or any(says("switches_role", one) for one in (name, *roles)):
                words = f"{name} > {'|'.join(options)}" if name else ", ".join(roles)
                if not any(words in one for one in found):
                    found[f"{words} (on {number})"] = None
    return list(found)[:4]


def _listed(names: Sequence[str], most: int, between: str = ", ") -> str:
    return between.join(names[:most]) + f" (+{len(names) - most})" * (len(names) > most)
