"""What a walkthrough reads beside a page's controls: values, styled messages, and toggles made of ARIA."""

from typing import Any

from appwalker.forms.meanings import takes_password
from appwalker.records.inspection import Notice
from appwalker.records.surface import Control, FormField, Observation
from appwalker_services.actuator.drivers.chromium.frames import Frames
from appwalker_services.actuator.drivers.chromium.tab import call_of, value_of
from appwalker_services.actuator.page.sources import function_source

_MAX_FIELDS = 300
_TOGGLE_ROLES = ("checkbox", "switch", "radio")


def values_of(frames: Frames, page: Observation) -> dict[str, str]:
    values = {}
    for frame, own in _by_frame(frames, [control for control in page.controls if control.field]):
        texts = _ask(frames, frame, "values", [control.selector for control in own])
        for control, text in zip(own, texts, strict=True):
            values[control.selector] = "*" * len(text) if takes_password(control) else text
    return values


def notices_of(frames: Frames) -> list[Notice]:
    found = (one for frame in frames.app_frames() for one in _ask(frames, frame, "notices"))
    return [Notice.model_validate(one) for one in found]


def adopt_toggles(frames: Frames, page: Observation) -> None:
    """Make fields of those that stand in a form. The native input that such a widget hides is dropped."""
    toggles = [c for c in page.controls if c.role in _TOGGLE_ROLES and not c.field and c.visible]
    for frame, own in _by_frame(frames, toggles):
        prefix = "".join(f"{selector} | " for selector in own[0].frames)
        keys = [form.key.removeprefix(prefix) for form in page.forms if form.key.startswith(prefix)]
        keys = [key for key in keys if " | " not in key]
        answers = _ask(frames, frame, "toggles", [control.selector for control in own], keys)
        for control, answer in zip(own, answers, strict=True):
            if answer:
                control.form, control.submits = prefix + answer["form"], False
                control.field = FormField.model_validate(answer["field"])
    names = {(c.form, c.field.name) for c in toggles if c.field and c.field.name}
    page.controls = [
        c for c in page.controls if not (c.tag == "input" and c.field and (c.form, c.field.name) in names)
    ]


def _by_frame(frames: Frames, controls: list[Control]) -> list[tuple[str, list[Control]]]:
    paths: dict[tuple[str, ...], list[Control]] = {}
    for control in controls[:_MAX_FIELDS]:
        paths.setdefault(tuple(control.frames), []).append(control)
    return [(chain[-1], own) for path, own in paths.items() if (chain := frames.enter(path))]


def _ask(frames: Frames, frame: str, question: str, *arguments: object) -> Any:
    call = frames.context.tab.start(
        frame, call_of(function_source("form_details.js"), question, *arguments), isolated=True
    )
    return value_of(frames.wait(call))
