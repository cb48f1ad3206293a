"""Which of a page's forms is the one that it is there for, and which button sends it."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from appwalker.errors import AppWalkerError
from appwalker.forms.purpose import purpose_of
from appwalker.forms.wording import is_onward
from appwalker.records.step import Step
from appwalker.records.surface import Control, Form, Observation
from appwalker.text.formatting import listed, one_line
from appwalker.text.words import says
from appwalker.web.login_pages import asks_for_login, login_form

_MOST_FORMS = 40
ONE_LINE = ("text", "search", "email", "url", "tel", "number", "password")


@dataclass(frozen=True)
class SourceMatch:
    """The form in the app's code that a form on the page was made from."""

    place: str
    fields: int
    """How many of the page's fields it explains."""


SourceMatches = Mapping[str, SourceMatch]
"""By the key of the page's form."""


def fields_in(page: Observation, key: str) -> list[Control]:
    return [c for c in page.fields_of(key) if c.field and not (c.disabled or c.field.readonly)]


def forms_of(page: Observation) -> list[Form]:
    return [form for form in page.forms if fields_in(page, form.key)][:_MOST_FORMS]


def main_form(page: Observation, source: SourceMatches, wanted: str = "") -> Form | None:
    """A search box or a newsletter in the header or footer is never it, unless it is `wanted`."""
    forms = forms_of(page)
    if wanted:
        named = [form for form in forms if wanted.casefold() in _about(form, page).casefold()]
        if forms and not named:
            names = listed([f'"{name_of(form, page)}"' for form in forms[:10]])
            raise AppWalkerError(f'no form on the page matches "{wanted}"; it has {names}')
        forms = named
    else:
        forms = [form for form in forms if not (is_incidental(form, page) and _in_frame(form, page))]
    return max(forms, key=lambda form: _weight(form, page, source), default=None)


def next_form(page: Observation, before: Observation, source: SourceMatches) -> Form | None:
    """Of those that a submit brought, the main one."""
    new = [form for form in page.forms if same_form(marks_of(page, form.key), before) is None]
    return main_form(page.model_copy(update={"forms": new}), source)


def name_of(form: Form, page: Observation) -> str:
    button = button_of(page, form.key)
    return one_line(form.heading or (button.name if button else "") or form.key, 60)


def is_incidental(form: Form, page: Observation) -> bool:
    """A search box, a list that switches the language, or a newsletter."""
    fields = fields_in(page, form.key)
    if len(fields) > 2:
        return False
    if _in_frame(form, page) and not button_of(page, form.key):
        return True
    about = (_about(form, page), *(control.name for control in fields))
    has_password = any(control.field and control.field.kind == "password" for control in fields)
    is_search = form.method != "get" and purpose_of(form, page, None) == "search"
    is_search = is_search or any(says("search", text) for text in about)
    return not has_password and (is_search or any(says("newsletter", text) for text in about))


def is_login_page(page: Observation) -> bool:
    """A sign-up's first page has the same fields, so its button or address must say so too."""
    if not asks_for_login(page) or (form := login_form(page)) is None:
        return False
    return says("login", form.submit.name if form.submit else "") or says("login", urlsplit(page.url).path)


def button_of(page: Observation, key: str) -> Control | None:
    own = [c for c in page.controls if c.form == key and not c.field and not says("dismiss", c.name)]
    fit = [c for c in own if (c.submits and c.role != "tab") or sends(c.name)]
    return max(fit, key=_fitness, default=None)


def loose_button(page: Observation) -> Control | None:
    """One that goes on or finishes, and stands in no form that has fields."""
    taken = {control.form for control in page.controls if control.field and not control.obscured}
    buttons = (c for c in page.controls if (c.role == "button" or c.tag == "a") and not (c.field or c.href))
    loose = (c for c in buttons if not (c.obscured or c.region or c.form in taken - {""}))
    fit = [c for c in loose if sends(c.name) and not says("aside", c.name)]
    return max(fit, key=_fitness, default=None)


def submit_step(page: Observation, key: str) -> Step | None:
    """With no button, Enter in the last line."""
    if button := button_of(page, key) or loose_button(page):
        return button.step("click")
    lines = [c for c in fields_in(page, key) if c.field and c.field.kind in ONE_LINE]
    return lines[-1].step("press", "Enter") if lines else None


def marks_of(page: Observation, key: str) -> set[str]:
    """What tells a form's fields from others, and survives an error message."""
    return {c.field.name or c.field.id or c.name or c.selector for c in page.fields_of(key) if c.field}


def same_form(marks: set[str], page: Observation) -> str | None:
    """The key of the form that has most of these fields. A form's own key may change with the page."""
    shared = {form.key: len(marks & marks_of(page, form.key)) for form in page.forms[:_MOST_FORMS]}
    key = max(shared, key=lambda one: shared[one], default=None)
    return key if key is not None and shared[key] * 2 > len(marks) else None


def sends(label: str) -> bool:
    return is_onward(label) or says("finish", label)


def _fitness(button: Control) -> tuple[bool, ...]:
    name, is_usable = button.name, not button.disabled
    is_plain, says_so = not says("aside", name), sends(name)
    return not button.obscured, is_plain, says_so and is_usable, is_onward(name), says_so, button.submits


def _in_frame(form: Form, page: Observation) -> bool:
    return all(control.region for control in page.fields_of(form.key))


def _about(form: Form, page: Observation) -> str:
    button = button_of(page, form.key)
    return " | ".join((form.key, form.hints, form.heading, button.name if button else ""))


def _weight(form: Form, page: Observation, source: SourceMatches) -> int:
    fields, button = fields_in(page, form.key), button_of(page, form.key)
    in_source = source[form.key].fields if form.key in source else 0
    rows = sum(bool(c.field and c.field.kind in ("checkbox", "radio")) for c in fields)
    signs = (
        (1, min(len(fields) - rows + min(rows, 2), 10)),
        (3, min(in_source, 6)),
        (6, button is not None),
        (4, bool(button and sends(button.name))),
        (4, all(c.field and (c.field.name or c.field.id or c.name) for c in fields)),
        (2, form.method == "post"),
        (-14, _in_frame(form, page)),
        (-16, is_incidental(form, page)),
        (-6, all(control.obscured for control in fields)),
    )
    return sum(weight * count for weight, count in signs)
