"""What all records have in common."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 1

WayIn = Literal["demo", "sign_up"]
"""How a walk that was given no login got one by itself."""
Severity = Literal["blocker", "major", "minor", "info"]
SEVERITIES: tuple[Severity, ...] = ("blocker", "major", "minor", "info")
"""From the worst to the mildest."""


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Document(Record):
    """A record that is stored, and that later releases must be able to open."""

    format_version: int = FORMAT_VERSION


class Point(Record):
    """In CSS pixels."""

    x: float
    y: float


class Box(Record):
    """A rectangle in CSS pixels, measured from the viewport's top left corner."""

    x: float
    y: float
    width: float
    height: float
