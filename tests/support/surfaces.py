"""Controls and pages as the actuator would report them, for tests that need no browser."""

import re

from appwalker.records.surface import Control, Form, FormField, Heading, Observation, Option

APP = "http://localhost:3000"
FORM = "#form"


def a_field(label, kind="text", *, options=(), control=None, **field):
    """An option is a label, or an `Option`. The first of a select is selected, as in a browser."""
    listed = [Option(label=one, value=one) if isinstance(one, str) else one for one in options]
    if kind == "select" and listed and not field.get("multiple") and not any(o.selected for o in listed):
        listed[0] = listed[0].model_copy(update={"selected": True})
    facts = {"selector": _selector(label or field.get("name", kind)), "form": FORM, "gestures": []}
    return Control(name=label, field=FormField(kind=kind, options=listed, **field), **facts | (control or {}))


def a_select(label, *options, **field):
    """One that starts on a prompt."""
    return a_field(label, "select", options=[Option(label="Choose…"), *options], **field)


def a_button(label, **facts):
    return Control(**{"selector": _selector(label), "name": label, "tag": "button", "role": "button"} | facts)


def a_submit(label, **facts):
    return a_button(label, form=FORM, submits=True, **facts)


def a_link(label, path, **facts):
    return a_button(label, tag="a", role="link", href=APP + path, **facts)


def a_page(*controls, path="/", heading="", form=None, **facts):
    return Observation(
        url=APP + path,
        controls=list(controls),
        headings=[Heading(level=1, text=heading)] if heading else [],
        forms=[Form(**{"key": FORM, "heading": heading} | (form or {}))],
        **facts,
    )


def _selector(label):
    return "#" + re.sub(r"\W+", "-", label.lower())
