"""What a model may choose in a mission, and the step that a choice becomes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urljoin

from pydantic import Field

from appwalker.forms.meanings import meaning_of
from appwalker.forms.purpose import purpose_of
from appwalker.missions.logins import SECRETS, secret_for
from appwalker.missions.targets import fitted
from appwalker.model.vision import on_page, to_viewport
from appwalker.records.base import Point, Record
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE
from appwalker.views.steps import UNIQUE_IN_WORDS
from appwalker.web.scope import Scope


class MissionChoice(Record):
    reason: str = Field(default="", max_length=300)
    action: Literal[
        "give_up", "done", "click", "fill", "select", "check", "uncheck", "upload", "hover", "double_click",
        "press_enter", "press_escape", "scroll", "open", "click_point",
    ]  # fmt: skip
    control: int | None = None
    text: str = Field(default="", max_length=1000)
    x: int | None = None
    y: int | None = None


class Unfit(Exception):
    """The choice makes no step. The message tells the model why."""


@dataclass(frozen=True)
class Stage:
    """What a choice is made from."""

    job: WalkJob
    page: Observation
    controls: Sequence[Control]
    """Numbered from 1."""
    known: str
    """The card's words and the pages' so far. A value that stands there names something that exists."""
    pictured: bool = False
    may_log_in: bool = False
    typed: Collection[str | None] = ()


def step_of(choice: MissionChoice, stage: Stage) -> Step:
    """Raises `Unfit`. The leash has its say later, as on any step."""
    match choice.action:
        case "done" | "give_up":
            raise Unfit("that is no step")
        case "scroll":
            return Step(action_type="scroll")
        case "press_escape":
            return Step(action_type="press", value="Escape")
        case "open":
            return Step(action_type="open_url", value=_address(choice.text, stage))
        case "click_point":
            return Step(action_type="click", point=_point(choice, stage))
        # A key goes to a named control, or the leash could not tell what it sets off.
        case "press_enter":
            return _control(choice, stage).step("press", "Enter")
        case "fill" | "select":
            control = _control(choice, stage)
            if not control.field and choice.action == "fill":
                raise Unfit(f"control {choice.control} is no field")
            return fitted(control, choice.action, _value(choice.text, control, stage))
        case "upload":
            control = _control(choice, stage)
            if not (control.field and control.field.kind == "file"):
                raise Unfit(f"control {choice.control} takes no file")
            is_file_name = re.fullmatch(r"[\w-]+\.\w+", choice.text)
            return control.step("upload", choice.text if is_file_name else "sample.png")
    return _control(choice, stage).step(choice.action)


def _control(choice: MissionChoice, stage: Stage) -> Control:
    if choice.control is None or not 1 <= choice.control <= len(stage.controls):
        raise Unfit(f"{choice.action} needs the number of a control, from 1 to {len(stage.controls)}")
    return stage.controls[choice.control - 1]


def _address(text: str, stage: Stage) -> str:
    try:
        url = urljoin(stage.page.url, text.strip())
    except ValueError:
        url = ""
    _refuse_secrets(url)  # and not the text: joining drops tabs and line breaks
    # A browser reads a backslash as a slash, and so finds another host than Python does.
    if not text.strip() or "\\" in url or not Scope.of(stage.job).may_open(url):
        raise Unfit("only an address within the app can be opened")
    return url


def _point(choice: MissionChoice, stage: Stage) -> Point:
    if not stage.pictured:
        raise Unfit("click_point needs a screenshot, and there is none")
    x, y = choice.x, choice.y
    point = None if x is None or y is None else to_viewport(x, y, stage.job.config.viewport)
    if point is None:
        raise Unfit("click_point needs x and y within the screenshot")
    return on_page(point, stage.page)


def _value(text: str, control: Control, stage: Stage) -> str:
    may_log_in = stage.may_log_in and Scope.of(stage.job).may_open(stage.page.url)
    if may_log_in and text == secret_for(control, stage.page):
        return text
    _refuse_secrets(text)
    return _made_unique(text.replace(UNIQUE_IN_WORDS, UNIQUE), control, stage)


def _refuse_secrets(text: str) -> None:
    if any(secret in text for secret in SECRETS):
        raise Unfit(
            "the login's secrets go only into their own fields of the login form, in a mission that logs in"
        )


def _made_unique(text: str, control: Control, stage: Stage) -> str:
    """A mail address or a user name that the model made up would be taken when the scenario runs."""
    field, form = control.field, stage.page.form_of(control)
    name, at, host = text.partition("@")
    unique = f"{name}{UNIQUE}{at}{host}"
    if not field or not name.strip() or UNIQUE in text:
        return text
    if unique in stage.typed:
        return unique
    exists = text.casefold() in stage.known.casefold()
    if exists or (form and purpose_of(form, stage.page, None) in ("search", "login")):
        return text
    return unique if meaning_of(control, field) == ("email" if at else "username") else text
