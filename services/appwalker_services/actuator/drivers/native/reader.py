"""Reads a native screen as a page: its controls, forms, lists and identity."""

import re
from collections import Counter
from functools import cached_property

from appwalker.forms.choosing import sends
from appwalker.records.base import Point
from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.evidence import OwnRow
from appwalker.records.step import Gesture, Step
from appwalker.records.surface import Control, Form, FormField, Heading, Observation
from appwalker.text.masking import digest, mask, tokens_in
from appwalker.text.words import says
from appwalker_services.actuator.drivers.native.selectors import ViewSelectors, lines_of, shows
from appwalker_services.actuator.drivers.native.views import (
    CONTROL_ROLES,
    TOGGLE_ROLES,
    NativeScreen,
    NativeView,
)

MAX_CONTROLS = 400
MAX_NAME_CHARS = 120
_TITLE_SHARE = 0.25
"""Where nothing is marked as a title, it is the first text in this upper part of the screen."""
_SENDING = ("save", "create", "login", "search")
_ROUTE_WORDS = 5


class ScreenReader:
    def __init__(self, screen: NativeScreen, home: str, untouched: dict[str, str] | None = None) -> None:
        """`untouched` has, by selector, what the fields held before the walk typed in them."""
        self.screen = screen
        self.selectors = ViewSelectors(screen.root)
        self.views = list(screen.root.within())
        self.dialog = next((one for one in reversed(self.views) if one.role == "dialog"), None)
        self._home = home
        self._untouched = untouched or {}
        self._pressable = [one for one in self.views if self._is_control(one)]

    @cached_property
    def title(self) -> NativeView | None:
        """The dialog's, where the tree has nothing else."""
        free = [
            one for one in self.views if one.text and not self._row_of(one) and not self._control_around(one)
        ]
        outer = [one for one in free if not self._is_in_dialog(one)] or free
        top = self.screen.root.box.y + self.screen.root.box.height * _TITLE_SHARE
        marked = (one for one in outer if one.role == "heading")
        return next(marked, None) or next((one for one in outer if one.box.y < top), None)

    @cached_property
    def url(self) -> str:
        """Screens have no addresses, so each is named after its title. A record's has its unique word."""
        title = self.title.text if self.title else self.screen.name
        words = [word[:1].upper() + word[1:] for word in re.findall(r"[^\W\d_]+", title)[:_ROUTE_WORDS]]
        return f"{self._home}/{min(tokens_in(title), default=''.join(words)) or 'Untitled'}"

    @cached_property
    def controls(self) -> dict[NativeView, Control]:
        found = {view: self._describe(view) for view in self._pressable[:MAX_CONTROLS]}
        names = Counter((one.role, one.name) for one in found.values())
        for view, control in found.items():
            control.namesakes = names[control.role, control.name] - 1
            if control.namesakes or not control.name:
                control.spot = Point(x=view.middle[0], y=view.middle[1])
        self._group_forms(found)
        return found

    @property
    def focused(self) -> NativeView | None:
        """Some trees mark all that lies around it too."""
        view = next((one for one in reversed(self.views) if one.has_focus), None)
        return view and (self._control_around(view) or view)

    @property
    def text(self) -> str:
        return "\n".join(lines_of(self.screen.root))

    @property
    def state(self) -> list[tuple[object, ...]]:
        """All that a person could see change, but for the focus."""
        return [
            (
                path,
                one.text,
                one.label,
                one.is_checked,
                one.is_selected,
                one.is_disabled,
                one.box.x,
                one.box.y,
            )
            for one, path in self.selectors.paths.items()
        ]

    @property
    def complaints(self) -> list[str]:
        return [
            one.text for one in self.views if one.text and one.role != "textbox" and "error" in one.id.lower()
        ]

    def page(self) -> Observation:
        controls, in_dialog = list(self.controls.values()), lines_of(self.dialog) if self.dialog else []
        title = self.title.text[:MAX_NAME_CHARS] if self.title else ""
        heading = self._dialog_name or title
        return Observation(
            url=self.url,
            title=title,
            headings=[Heading(level=1, text=title)] if title else [],
            dialog=self._dialog_name,
            dialog_text=" ".join(in_dialog)[:400],
            alerts=self.complaints,
            layout=sorted({digest(self.selectors.shape(one), one.id, length=6) for one in self.views}),
            controls=[one.model_copy(deep=True) for one in controls],
            forms=[
                Form(key=key, heading=heading) for key in dict.fromkeys(one.form for one in controls) if key
            ],
            collections=self.collections(),
            scrolls=any(one.scrolls and _is_full(one) for one in self.views),
            has_address=False,
            cut_off=len(self._pressable) > MAX_CONTROLS,
        )

    def collections(self) -> list[Collection]:
        """A list draws only the rows in view, so it is whole only where they leave room."""
        found = []
        for view in (one for one in self.views if one.role == "list" and one.children):
            rows = [
                CollectionRow(title=lines[0], cells=lines)
                for one in view.children
                if (lines := self._cells(one))
            ]
            search = (
                one.selector for one in self.controls.values() if one.field and one.field.kind == "search"
            )
            found.append(
                Collection(
                    kind="list",
                    selector=self.selectors.best(view),
                    row_selector=self.selectors.shape(view.children[0]),
                    name=view.label or (self.title.text if self.title else ""),
                    row_count=len(rows),
                    rows=rows,
                    is_whole=not _is_full(view),
                    search=next(search, ""),
                )
            )
        return [one for one in found if one.rows]

    def rows_with(self, word: str) -> list[OwnRow]:
        rows = [one for one in self.views if self._row_of(one) is one]
        return [
            OwnRow(
                path=self.selectors.paths[row],
                cells=self._cells(row),
                others=[self._cells(one) for one in rows if one.parent is row.parent and one is not row][:5],
                in_collection=True,
                in_dialog=self._is_in_dialog(row),
            )
            for row in rows
            if shows(row, word)
        ]

    def find(self, step: Step) -> NativeView | None:
        """By its id or place where its name agrees, then by its name alone, and last by its id alone."""
        selectors = filter(None, (step.selector, *step.alternatives))
        selected = [view for one in selectors for view in self.selectors.select(one) if view in self.controls]
        if not step.target_label or ":has-text(" in (step.selector or ""):
            return next(iter(selected), None)
        alike = [
            view
            for view, control in self.controls.items()
            if mask(control.name) == mask(step.target_label) and step.role in (None, control.role)
        ]
        exact = [view for view in alike if self.controls[view].name == step.target_label]
        for named in (exact, alike):
            if found := next((view for view in selected if view in named), None):
                return found
            if len(named) == 1 and not step.namesakes:
                return named[0]
        return selected[0] if selected and (step.selector or "").startswith("#") else None

    def _is_control(self, view: NativeView) -> bool:
        """A container that takes touches only to keep them from what lies beneath is none."""
        if view.role in CONTROL_ROLES:
            return True
        holds_others = any(
            one.role in (*CONTROL_ROLES, "list") or one.is_pressable for one in list(view.within())[1:]
        )
        is_backdrop = not view.label and view.box.height * 2 > self.screen.root.box.height
        return view.is_pressable and (not (holds_others or is_backdrop) or self._row_of(view) is view)

    def _control_around(self, view: NativeView) -> NativeView | None:
        return next((one for one in view.around() if one in self._pressable), None)

    @staticmethod
    def _row_of(view: NativeView) -> NativeView | None:
        return next((one for one in view.around() if one.parent and one.parent.role == "list"), None)

    def _is_in_dialog(self, view: NativeView) -> bool:
        return self.dialog is not None and self.dialog in view.around()

    @property
    def _dialog_name(self) -> str:
        return (
            (self.dialog.label or [*lines_of(self.dialog), "dialog"][0])[:MAX_NAME_CHARS]
            if self.dialog
            else ""
        )

    def _cells(self, row: NativeView) -> list[str]:
        own = (
            one
            for one in row.within()
            if one.role in ("text", "heading") and self._control_around(one) in (None, row)
        )
        return [" ".join(one.text.split())[:MAX_NAME_CHARS] for one in own]

    def _name(self, view: NativeView) -> str:
        """A field or a toggle with no name of its own has that of the text beside it."""
        own = "" if view.role == "textbox" else next(iter(lines_of(view)), "")
        name = view.label or own or next((one.label for one in view.within() if one.label), "")
        if not name and view.role in ("textbox", *TOGGLE_ROLES) and view.parent:
            before = view.parent.children[: view.parent.children.index(view)][-1:]
            name = view.hint or next((one.text for one in before if one.role == "text"), "")
        return " ".join(name.split())[:MAX_NAME_CHARS]

    def _describe(self, view: NativeView) -> Control:
        name, row, selector = self._name(view), self._row_of(view), self.selectors.best(view)
        is_row = row is view and view.role not in CONTROL_ROLES
        row_text = " ".join(self._cells(row))[:200] if row else ""
        is_record = bool(row_text) and row_text != name
        gestures: list[Gesture] = [] if view.role == "textbox" else ["click"]
        if view.is_long_pressable:
            gestures.append("long_press")
        shape = digest(self.selectors.shape(view), view.id, length=8)
        return Control(
            selector=selector,
            alternatives=[self.selectors.paths[view]],
            tag=view.tag,
            role=view.role if view.role in CONTROL_ROLES else "listitem" if is_row else "button",
            name=name,
            box=view.box,
            disabled=view.is_disabled,
            gestures=gestures,
            guessed=is_row,
            selected=view.is_selected,
            obscured=self.dialog is not None and not self._is_in_dialog(view),
            hints=" ".join(re.findall(r"[A-Z]?[a-z]+", view.id)).lower(),
            in_menu=view.role == "tab" or (is_row and not is_record),
            in_nav=view.role == "tab",
            section=self.title.text[:MAX_NAME_CHARS] if self.title else "",
            dialog=self._dialog_name if self._is_in_dialog(view) else "",
            shape=shape,
            parent=digest(self.selectors.paths.get(view.parent or view), length=8),
            pattern=shape if is_record else "",
            row_text=row_text,
            record=row_text if is_record else "",
            field=self._field(view, name, selector),
        )

    def _field(self, view: NativeView, name: str, selector: str) -> FormField | None:
        if view.role in TOGGLE_ROLES:
            kind = "radio" if view.role == "radio" else "checkbox"
            return FormField(kind=kind, id=view.id, checked=view.is_checked)
        if view.role != "textbox":
            return None
        is_search = view.tag == "SearchField" or says("search", name)
        value = self._untouched.get(selector, value_of(view))
        kind = "password" if view.is_secret else "search" if is_search else "text"
        return FormField(kind=kind, name=view.id, id=view.id, placeholder=view.hint, value=value[:200])

    def _group_forms(self, controls: dict[NativeView, Control]) -> None:
        """A text field belongs with the nearest button that says that it sends, as do the toggles between."""
        loose = {view: one for view, one in controls.items() if not (one.record or one.obscured)}
        senders = [
            view
            for view, one in loose.items()
            if one.role == "button" and (sends(one.name) or any(says(word, one.name) for word in _SENDING))
        ]
        for view, control in loose.items():
            if view.role != "textbox" or control.form or not control.field:
                continue
            is_search = control.field.kind == "search"
            own = [one for one in senders if says("search", loose[one].name) == is_search]
            holder = next((one for one in view.around() if any(one in other.around() for other in own)), view)
            members = [one for one in holder.within() if one in loose and not loose[one].form]
            for member in members:
                field = loose[member].field
                if member in own or (field and (field.kind == "search") == is_search):
                    loose[member].form = f"form of {control.selector}"
            if sender := next((one for one in reversed(members) if one in own), None):
                loose[sender].submits, loose[sender].part = True, "submit"


def value_of(field: NativeView) -> str:
    return "*" * len(field.text) if field.is_secret else field.text


def _is_full(view: NativeView) -> bool:
    """Whether it has no room for one more like its last."""
    return any(one.box.y + 2 * one.box.height > view.box.y + view.box.height for one in view.children[-1:])
