"""Works out what a field asks for, from its type and the words around it."""

from appwalker.records.surface import Control, FormField
from appwalker.text.phrases import plain
from appwalker.text.words import says, subjects, words

MASK = "********"
"""Shown in place of a password."""

EDITORS = frozenset({"textarea", "richtext", "code"})
TOGGLES = frozenset({"checkbox", "radio"})
LISTS = frozenset({"select", "combobox"})
MOMENT_KINDS = frozenset({"date", "datetime-local", "month", "week", "time"})

NUMBERS = frozenset({"number", "count", "measure", "age", "year", "latitude", "longitude"})
MOMENTS = frozenset({"date", "birth", "time"})
PROGRAMS = frozenset({"sql", "shell", "json", "program"})
"""Boxes whose text is run or parsed. They get fixed, harmless text, and nothing that the page suggests."""
DIGIT_STRINGS = frozenset({"postcode", "phone", "otp", "pin", "card", "cvc"})

_MAX_HELP_WORDS = 6
"""Longer help is a sentence, which may mention anything."""
_BY_TYPE = {"email": "email", "url": "url", "tel": "phone", "search": "search", "color": "color"}
_BY_AUTOCOMPLETE = {
    "name": "person",
    "cc-name": "person",
    "given-name": "first_name",
    "family-name": "last_name",
    "username": "username",
    "email": "email",
    "tel": "phone",
    "tel-national": "phone",
    "url": "url",
    "organization": "company",
    "street-address": "street",
    "address-line1": "street",
    "address-level2": "city",
    "address-level1": "region",
    "postal-code": "postcode",
    "country": "country",
    "country-name": "country",
    "bday": "birth",
    "cc-number": "card",
    "cc-csc": "cvc",
    "cc-exp": "expiry",
    "one-time-code": "otp",
    "transaction-amount": "measure",
}
_BY_INPUTMODE = {"numeric": "count", "decimal": "measure", "email": "email", "tel": "phone", "url": "url"}


def meaning_of(control: Control, field: FormField) -> str:
    """A meaning of text/words/fields.toml without its `_field`, or `program` or `text`."""
    named = _named(control, field)
    if named == "trap":
        return named
    if field.kind == "password":
        return named if named in ("pin", "otp", "cvc") else "password"
    if field.kind == "time" or control.widget == "clock":
        return "time"
    if field.kind in MOMENT_KINDS or control.widget == "calendar":
        return "birth" if named == "birth" else "date"
    if field.kind in ("number", "range"):
        is_digits = named in DIGIT_STRINGS and not field.max
        return named if named in NUMBERS or is_digits else "number"
    if field.kind in EDITORS:
        return _of_editor(control, field, named)
    if field.kind in _BY_TYPE and not (field.kind == "tel" and named in DIGIT_STRINGS):
        return _BY_TYPE[field.kind]
    if named in ("", "title", "prose") and field.inputmode in _BY_INPUTMODE:
        return _BY_INPUTMODE[field.inputmode]
    return named or ("search" if control.role == "searchbox" else "text")


def takes_password(control: Control) -> bool:
    """Also where the page shows it in the clear."""
    field = control.field
    if field is None or field.kind not in ("password", "text"):
        return False
    return field.kind == "password" or meaning_of(control, field) == "password"


def field_says(meaning: str, control: Control) -> bool:
    """Whether the field's label, name or id holds a word with this meaning."""
    names = (control.name, control.field.name, control.field.id) if control.field else (control.name,)
    return any(says(meaning, name) for name in names)


def meaning_in(text: str) -> str:
    text = plain(text)
    named = (meaning for meaning in subjects()["fields"] if text and words(meaning).search(text))
    return next(named, "").removesuffix("_field")


def _named(control: Control, field: FormField) -> str:
    for token in field.autocomplete.lower().split():
        if token in _BY_AUTOCOMPLETE:
            return _BY_AUTOCOMPLETE[token]
    short_help = field.help if len(field.help.split()) <= _MAX_HELP_WORDS else ""
    texts = (control.name, field.name, field.id, field.placeholder, short_help)
    named = next(filter(None, map(meaning_in, texts)), "")
    looks_like_mail = "@" in field.placeholder[1:] and "." in field.placeholder
    return named or ("email" if looks_like_mail else "url" if field.placeholder.startswith("http") else "")


def _of_editor(control: Control, field: FormField, named: str) -> str:
    if named in PROGRAMS:
        return named
    around = f"{control.section} {control.hints} {field.placeholder}"
    if field.kind == "code" or named != "prose":
        if says("sql_field", around) or field.placeholder.lower().startswith("select * "):
            return "sql"
        if says("shell_field", around) or says("shell_field", control.section):
            return "shell"
    if field.kind == "code" and named != "prose":
        return "program"
    return named if named in ("street", "email", "url", "search", "title") else "prose"


def picks_row(control: Control) -> bool:
    return bool(control.field and control.field.kind == "checkbox" and says("picks_rows", control.name))


def is_search_box(control: Control) -> bool:
    field = control.field
    if field is None or field.kind not in ("text", "search", "combobox") or control.record:
        return False
    about = f"{control.name} {field.placeholder}"
    is_named = (
        field.kind == "search" or control.part == "search" or says("search", about) or field.name == "q"
    )
    return is_named and not says("makes_too", about)
