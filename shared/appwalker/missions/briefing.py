"""What a model is told at each turn. It never sees the success conditions, which it could act out."""

import re
from collections.abc import Mapping, Sequence

from appwalker.forms.meanings import TOGGLES
from appwalker.missions.logins import logs_in
from appwalker.model.vision import POINTING
from appwalker.records.base import Record
from appwalker.records.mission import MissionCard, Turn
from appwalker.records.surface import Control, Observation
from appwalker.text.formatting import one_line
from appwalker.web.urls import local_part

MAX_CONTROLS = 80
MAX_TEXT_CHARS = 2500
MAX_TURNS = 25
_MAX_OPTIONS = 25

_TASK = """\
You test a web app by using it as a person would, one action at a time. Choose the next one towards the goal.
- click, double_click, hover, check, uncheck, press_enter: give the number of the `control`.
- fill: the `control`, and the `text` to type. select: the `control`, and the option's label as `text`.
- upload: the `control`, and a file name such as photo.png as `text`.
- open: a path within the app as `text`. Prefer the page's own links.
- scroll: to the end of the page, which may load more. Controls out of view need no scrolling.
- press_escape: closes a dialog or a menu.
- done: you hold that the goal is reached. give_up: it cannot be reached. Say why in `reason`.
Make up plausible values where the goal gives none. Write {{unique}} in a value that must be new each time, \
such as ann{{unique}}@example.com. An action that was refused will be refused again."""
_LOGIN = "In the login form, type exactly {{username}}, {{password}} and {{totp}}. They are replaced for you."
_POINT = f"For what only the screenshot shows, there is click_point with `x` and `y`. {POINTING}"


class ListedControl(Record):
    """A control, as the model reads it."""

    number: int
    role: str
    name: str
    leads_to: str | None = None
    in_row: str | None = None
    state: str | None = None
    value: str | None = None
    you_entered: str | None = None
    options: list[str] | None = None
    complaint: str | None = None


class Briefing(Record):
    history: list[Turn]
    actions_left: int
    address: str
    title: str
    dialog: str | None
    alerts: list[str]
    controls: list[ListedControl]
    text: str


def instructions(card: MissionCard, *, pictured: bool) -> str:
    lines = [_TASK, *[_LOGIN] * logs_in(card), *[_POINT] * pictured]
    lines += [f"\nYour goal: {card.goal}", *[f"Who you are: {card.persona}"] * bool(card.persona)]
    return "\n".join([*lines, *(f"Hint: {hint}" for hint in card.hints)])


def offered(card: MissionCard, page: Observation) -> list[Control]:
    """In the page's order. Of too many, those that share words with the card are kept, then the fields."""
    words = _words(" ".join([card.goal, *card.hints]))

    def rank(position: int) -> tuple[bool, int, bool, bool]:
        one = page.controls[position]
        shared = len(words & _words(f"{one.name} {one.row_text}"))
        return one.obscured, -shared, not (one.field or one.submits), bool(one.pattern) and not one.in_menu

    return [page.controls[at] for at in sorted(sorted(range(len(page.controls)), key=rank)[:MAX_CONTROLS])]


def briefing(
    page: Observation,
    controls: Sequence[Control],
    text: str,
    history: Sequence[Turn],
    entered: Mapping[str, str],
    left: int,
) -> Briefing:
    """`entered` is by selector."""
    return Briefing(
        history=list(history[-MAX_TURNS:]),
        actions_left=left,
        address=local_part(page.url),
        title=page.title,
        dialog=page.dialog or None,
        alerts=page.alerts[:5],
        controls=[_offer(number, one, entered.get(one.selector)) for number, one in enumerate(controls, 1)],
        text=one_line(text, MAX_TEXT_CHARS),
    )


def _offer(number: int, control: Control, entered: str | None) -> ListedControl:
    field = control.field
    states = {
        "disabled": control.disabled,
        "behind a dialog or a banner": control.obscured,
        "selected": control.selected or bool(field and field.checked and entered is None),
        "required": bool(field and field.required),
        "shows on hover": not control.visible,
        "answers to hover, and not to a click": "hover" in control.gestures
        and "click" not in control.gestures,
    }
    offer = ListedControl(
        number=number,
        role=f"{field.kind} field" if field else control.role or "control",
        name=control.name or control.text or one_line(control.hints, 60),
        leads_to=one_line(local_part(control.href), 100) if control.href else None,
        in_row=one_line(control.row_text, 80) if control.row_text and not control.in_menu else None,
        state=", ".join(state for state, holds in states.items() if holds) or None,
        you_entered=entered,
    )
    if field:
        offer.value = field.value if field.value and entered is None and field.kind not in TOGGLES else None
        offer.options = [one.label for one in field.options if not one.disabled][:_MAX_OPTIONS] or None
        offer.complaint = field.complaint or None
    return offer


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))
