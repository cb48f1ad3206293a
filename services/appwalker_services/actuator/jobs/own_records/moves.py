"""Reads from a page what may lead to a record and to its deletion. The leash rules on each of them."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from appwalker.forms.meanings import is_search_box
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.danger import Danger, danger_hinted, danger_in
from appwalker.text.masking import tokens_in
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.rows import searches_for_token
from appwalker.web.urls import is_id

_DELETING = ("remove", "destroy_icon")
_CROSSES = frozenset("×✕✖✗✘❌xX")
_DOTS = ("…", "...", "⋮", "⋯")
_ONWARD = frozenset("›»>→")
_MAX_TABS = 2


def other_tabs(page: Observation) -> list[Step]:
    tabs = (one for one in page.controls if one.role == "tab" and not (one.region or one.frames))
    shut = [one for one in tabs if not (one.selected or one.disabled or one.obscured)]
    return [one.step("click") for one in shut[:_MAX_TABS]]


def list_above(url: str) -> str:
    """The address without its last id and what follows, or without the word for adding."""
    parts = urlsplit(url)
    is_routed = parts.fragment.startswith(("/", "!"))
    path = (parts.fragment.partition("?")[0] if is_routed else parts.path).split("/")
    ends = [index for index, one in enumerate(path) if one and (is_id(one) or says("create", one))]
    if not ends:
        return ""
    above = "/".join(path[: ends[-1]])
    above += "/" if not above or not path[-1] else ""
    return (
        parts._replace(fragment=above) if is_routed else parts._replace(path=above, query="", fragment="")
    ).geturl()


def is_page_of(page: Observation, tokens: Collection[str]) -> bool:
    names = (page.title, *(one.text for one in page.headings if one.level == 1))
    return not (tokens_in(*names).isdisjoint(tokens) or searches_for_token(OutgoingRequest("GET", page.url)))


def is_in_row_of(control: Control, tokens: Collection[str]) -> bool:
    around = control.record or control.nearby or control.row_text
    return not tokens_in(around, "" if control.field else control.name).isdisjoint(tokens)


def is_usable(control: Control) -> bool:
    return control.visible and not (control.disabled or control.obscured)


def deletes(control: Control) -> bool:
    """Not what only archives, empties or switches off."""
    if control.field or control.wraps or any(says("no_filter", word) for word in plain(control.name).split()):
        return False
    if control.name.strip() in _CROSSES or (not control.name and says("cross_icon", control.hints)):
        return bool(control.row_text or control.record) and not control.dialog
    danger = _danger_of(control)
    return danger is not None and any(says(meaning, danger.word) for meaning in _DELETING)


def deleting(controls: Sequence[Control]) -> list[Control]:
    """The likeliest first: a bare "Delete", or else the last, where pages keep what is gravest."""
    return sorted(filter(deletes, reversed(controls)), key=lambda one: " " in plain(one.name))


def ways_in(controls: Sequence[Control], tokens: Collection[str], *, is_row: bool) -> list[Step]:
    """What may bring up a record's control for deleting, the likeliest first."""

    def rank(control: Control) -> int | None:
        if control.field or control.submits or "click" not in control.gestures or _danger_of(control):
            return None
        signs = (
            says("row_menu", f"{control.name} {control.hints}") or control.name in _DOTS,
            is_row and not tokens_in(control.name).isdisjoint(tokens),
            says("edit", control.name or control.hints),
            words("settings").is_all_of(plain(control.name)),
            is_row and (control.part == "opener" or bool(control.href)),
        )
        return signs.index(True) if any(signs) else None

    ranked = [(found, one) for one in controls if (found := rank(one)) is not None]
    steps = [control.step("click") for _, control in sorted(ranked, key=lambda pair: pair[0])]
    return steps + [one.step("hover") for one in controls[:1] if is_row]


def brought_up(before: Observation, after: Observation) -> list[Control]:
    """What a step has put on the page, without the frame that pages share."""
    old = {(one.selector, one.name) for one in before.controls if before.url == after.url and is_usable(one)}
    new = (one for one in after.controls if is_usable(one) and (one.selector, one.name) not in old)
    return [one for one in new if one.dialog or not one.region]


def confirming(controls: Sequence[Control]) -> list[Control]:
    """The answers to a question that these controls put."""
    buttons = [one for one in controls if not one.field and not says("dismiss", one.name)]
    found = [one for one in buttons if says("affirm", one.name) or deletes(one)]
    return sorted(found, key=lambda one: (not one.dialog, not one.submits))


def naming(controls: Sequence[Control], name: str) -> list[Step]:
    """A dialog may ask for the name of what is to be deleted."""
    fields = [one for one in controls if one.dialog and one.field and one.field.kind == "text"]
    return [
        one.step("fill", name) for one in fields if len(fields) == 1 and one.field and not one.field.value
    ]


def searching(page: Observation, token: str) -> list[Step]:
    boxes = sorted(filter(is_search_box, filter(is_usable, page.controls)), key=lambda one: bool(one.region))
    return [step for box in boxes[:1] for step in (box.step("fill", token), box.step("press", "Enter"))]


def turning_to(page: Observation, number: int) -> Step | None:
    """To that page of a list, from the one before it."""
    usable = [one for one in page.controls if is_usable(one) and not (one.field or one.selected)]
    onward = (
        one for one in usable if one.name.strip() in _ONWARD or words("more_rows").starts(plain(one.name))
    )
    numbered = (one for one in reversed(usable) if one.name.strip() == str(number))
    found = next((one for one in (*onward, *numbered) if len(one.row_text) <= len(one.name) + 2), None)
    return found.step("click") if found else Step(action_type="scroll") if page.scrolls else None


def _danger_of(control: Control) -> Danger | None:
    is_named = any(map(str.isalpha, control.name))
    return danger_in(control.name) or danger_in(control.text) or danger_hinted(control.hints, named=is_named)
