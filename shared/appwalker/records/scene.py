"""Where a bug showed, so that a later replay can tell whether it got there."""

from typing import Literal

from appwalker.records.base import Record

Barrier = Literal["login", "maintenance"]


class ScreenFeatures(Record):
    """What a person would know a screen by. Numbers, dates and ids are masked."""

    route: str = ""
    title: str = ""
    headings: list[str] = []
    controls: list[str] = []
    """The names of its own controls: not those of menus, nor of repeated rows."""
    menu: list[str] | None = None
    """The names in the frame that pages share. None where it is known only from a walk's graph."""
    barrier: Barrier | None = None
    """It stands in the app's place."""


class Scene(Record):
    before: list[ScreenFeatures] = []
    """The screen on which the last action was done. Of several, it was one."""
    after: list[ScreenFeatures] = []
    """The screen that it led to, where that had the bug."""
    on_arrival: bool = False
    """The bug was on the screen after the action."""
    is_broken: bool = False
    """That screen was an error page, blank or missing, so a fix makes it another."""
    home: ScreenFeatures | None = None
    """The start page, where no screen before the bug's can vouch for the app."""
    faults: list[str] | None = None
    """Keys of what the steps showed already, and of what was dismissed. None where that is not known."""
    elsewhere: list[str] = []
    """Keys of the app's other findings."""


class ScreensSeen(Record):
    """In one replay, by step index."""

    before: dict[int, ScreenFeatures] = {}
    after: dict[int, ScreenFeatures] = {}
    home: ScreenFeatures | None = None
