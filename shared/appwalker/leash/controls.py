"""Finds the harm that using a control may do, from the control and from what stands around it."""

import re
from dataclasses import dataclass

from appwalker.leash.requests import intent_of
from appwalker.records.surface import Control, Form, Observation
from appwalker.text.danger import (
    Danger,
    Voice,
    danger_asked,
    danger_chosen,
    danger_hinted,
    danger_in,
    danger_run,
    is_about_view,
)
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.rows import in_record_row
from appwalker.web.urls import is_id

_CROSSES = frozenset("×✕✖✗✘❌⨯╳xX")
_PRICE = re.compile(r"[$€£¥₹₽₩]\s?\d|\d\s?[€£¥₹₽₩円元]|\b(USD|EUR|GBP|CHF)\b")


@dataclass(frozen=True, slots=True)
class Risk:
    danger: Danger
    source: str
    """What showed it, as the subject of a sentence."""
    names: tuple[str, ...] = ()
    """What the user may call it in `--allow-destructive`, besides the control's label."""
    doubtful: bool = False
    """It is likely to be harmless, so blocking its writes is enough."""


def risk_of_pressing(control: Control, page: Observation) -> Risk | None:
    if control.href and (danger := danger_at(control.href)):
        return Risk(danger, "its address")
    if _empties_form(control, page):
        return _by_icon(control) or Risk(Danger("destroy", plain(control.name)), "its label", doubtful=True)
    return _by_label(control) or _by_icon(control) or _by_question(control, page)


def risk_of_choosing(label: str) -> Risk | None:
    danger = danger_chosen(label)
    return Risk(danger, "the option", (label,)) if danger else None


def risk_of_submitting(form: Form, page: Observation, button: Control | None) -> Risk | None:
    hidden = "&".join(f"{name}={value}" for name, value in form.hidden.items())
    sent = OutgoingRequest((form.method or "get").upper(), form.action, body=hidden)
    label = button.name if button else ""
    # A form with no address of its own reports the page's, and each step of a checkout posts to that.
    if (danger := intent_of(sent).danger) and danger.word != "checkout":
        return Risk(danger, "its form", (danger.word,))
    fields = page.fields_of(form.key)
    for typed in (control.field.value for control in fields if control.field):
        if danger := danger_run(typed):
            return Risk(danger, "the command in it", (danger.word,))
    for choice in (choice for control in fields for choice in _chosen(control)):
        if risk := risk_of_choosing(choice):
            return risk
        if form.method != "get" and (danger := danger_in(choice, "mention")) and danger.harm == "destroy":
            return Risk(danger, "the option", (choice,), doubtful=True)
    if not says("create", label) and (danger := danger_in(form.heading, "place")) and danger.harm != "pay":
        return Risk(danger, "its heading", (form.heading, danger.word), doubtful=says("search", label))
    if not says("onward", label) and any(map(_takes_card, fields)):
        return Risk(Danger("pay", "card"), "its card field", doubtful=True)
    return None


def danger_at(url: str) -> Danger | None:
    if not url.startswith(("http:", "https:", "/")):
        return None
    return intent_of(OutgoingRequest("GET", url, "document")).danger


def navigates(control: Control) -> bool:
    """Whether its label is the name of a place, as in a menu, and not a command."""
    if control.submits or (in_record_row(control) and " " not in plain(control.name)):
        return False
    if control.href or control.selected or control.role in ("tab", "treeitem"):
        return True
    return control.region == "navigation" or says("navigation_class", control.hints)


def _empties_form(control: Control, page: Observation) -> bool:
    """A bare "Clear" or "Reset" beside a form's own button, where no stored value could be lost."""
    if control.submits or control.href or not words("clear").is_all_of(plain(control.name)):
        return False
    fields = [other.field for other in page.fields_of(control.form) if other.field]
    typed = [field for field in fields if field.kind not in ("checkbox", "radio", "select")]
    is_bare = " " not in plain(control.name) and not says("clears_no_form", control.name)
    if not (is_bare and typed) or in_record_row(control) or any(field.value for field in typed):
        return False
    # In a group that is no <form>, a lone field beside "Clear" is as likely to be a list's.
    form = page.form_of(control)
    is_form = bool(form and (form.method or form.action)) or len(typed) > 1
    return is_form and any(other.submits for other in page.controls if other.form == control.form)


def _titles_record(danger: Danger, label: str, control: Control) -> bool:
    """A link in a list, such as "Pay the rent" or "Clear glass vase"."""
    if not (control.href and control.pattern) or danger.word == plain(label):
        return False
    opens_record = any(map(is_id, OutgoingRequest("GET", control.href).segments[-1:]))
    return danger.harm == "pay" or (opens_record and says("clear", danger.word) and not says("stored", label))


def _by_label(control: Control) -> Risk | None:
    voice: Voice = "mention"
    if navigates(control):
        voice = "place"
    elif control.role in ("button", "menuitem") or control.tag == "button":
        voice = "command"
    for label in filter(None, (control.name, control.text)):
        danger = danger_in(label, voice)
        if danger and _titles_record(danger, label, control):
            continue
        if danger:
            in_picker = bool(control.form) and not control.submits and says("picker_class", control.hints)
            return Risk(danger, "its label", doubtful=in_picker)
        if voice != "place" and says("checkout", label):
            return Risk(Danger("pay", "checkout"), "its label", doubtful=True)
        if voice == "command" and says("finish", label) and _PRICE.search(label):
            return Risk(Danger("pay", "price"), "the price in its label", doubtful=True)
        if voice != "place" and says("remove", label) and in_record_row(control):
            return Risk(Danger("destroy", "remove"), "its label", doubtful=True)  # "Remove Coffee filter"
        if plain(label) == "cancel" and in_record_row(control) and not control.dialog:
            return Risk(Danger("destroy", "cancel"), "its place in a row", doubtful=True)
    return None


def _by_icon(control: Control) -> Risk | None:
    label, hints = control.name or control.text, control.hints
    is_cross = label.strip().rstrip("\ufe0f") in _CROSSES
    named = not is_cross and any(map(str.isalpha, label))
    if named and (says("dismiss", label) or is_about_view(label) or says("scratch", label)):
        return None
    if (is_cross or not named) and control.region == "notice":
        return None
    closes = says("dismissible_class", hints)
    if is_cross and (control.dialog or closes) and not in_record_row(control):
        return None
    if danger := danger_hinted(control.hints, named=named):
        if named and danger.harm == "destroy" and (navigates(control) or says("deleted_items", label)):
            return None
        return Risk(danger, "its icon or class", () if named else (danger.word,))
    is_cross = is_cross or (not named and says("cross_icon", hints))
    if is_cross and in_record_row(control) and not is_about_view(hints):
        return Risk(Danger("destroy", "×"), "a cross in a row", ("×",), doubtful=closes)
    return None


def _by_question(control: Control, page: Observation) -> Risk | None:
    if control.region == "notice" or not says("affirm", control.name):
        return None
    text = page.dialog_text if control.dialog or not control.section else ""
    if "cookie" in f"{control.dialog} {control.section} {text}".lower():
        return None
    form = page.form_of(control)
    for heading in filter(None, (control.dialog, control.section, form.heading if form else "")):
        asks = heading.rstrip().endswith(("?", "？")) or bool(control.dialog)
        danger = danger_asked(heading) if asks else danger_in(heading, "place") or _warned(heading)
        if danger and not (danger.harm == "pay" and says("onward", control.name) and not asks):
            return Risk(danger, "the question that it answers", (heading, danger.word))
    if danger := danger_asked(text):
        asks = "?" in text or "？" in text or says("foretelling", text)
        return Risk(danger, "the question that it answers", (danger.word,), doubtful=not asks)
    return None


def _warned(heading: str) -> Danger | None:
    return danger_asked(heading) if says("warning", heading) else None


def _chosen(control: Control) -> list[str]:
    field = control.field
    if field is None or field.multiple:
        return []
    if field.kind in ("checkbox", "radio"):
        return [control.name or field.name] if field.checked else []
    if field.kind == "combobox" and not field.options:
        return [field.value]
    return [option.label for option in field.options if option.selected]


def _takes_card(control: Control) -> bool:
    field = control.field
    return bool(field and says("card_detail", f"{control.name} {field.name} {field.autocomplete}"))
