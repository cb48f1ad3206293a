"""What it takes to begin laying a zod or yup schema out as fields and rules."""

from __future__ import annotations

from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries import yup, zod
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, SchemaSlot
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.terms import field


def empty_book(interpreter: Interpreter) -> Rulebook:
    return Rulebook(interpreter, {"zod": zod.lay_out, "yup": yup.lay_out})


def slot_at(name: str, place: SourcePosition, origin: str = "") -> SchemaSlot:
    return SchemaSlot(name, origin, field(name), place)
