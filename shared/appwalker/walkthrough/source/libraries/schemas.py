"""Lays a zod or yup schema out as fields and rules."""

from __future__ import annotations

from dataclasses import replace

from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries import yup, zod
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, SchemaSlot
from appwalker.walkthrough.source.names import child
from appwalker.walkthrough.source.script.symbols import Branches, Object, Schema, Value, as_term
from appwalker.walkthrough.source.terms import NOTHING, field, negated, unknown_in


def spot_at(name: str, origin: str = "") -> SchemaSlot:
    return SchemaSlot(name, origin, field(name))


def lay_out(book: Rulebook, schema: Value, spot: SchemaSlot, place: SourcePosition) -> Value:
    """Returns what the schema makes of the value, which is what a check on the whole object gets."""
    with book.interpreter.deeper():
        if isinstance(schema, Branches):
            lay_out(book, schema.no, spot.under(negated(schema.test)), place)
            return lay_out(book, schema.yes, spot.under(schema.test), place)
        if isinstance(schema, Schema):
            reader = zod.lay_out if schema.library == "zod" else yup.lay_out
            return reader(book, schema, replace(spot, origin=schema.library))
        if schema != NOTHING:
            book.unknown(spot, unknown_in(as_term(schema)) or "a schema", place)
        return spot.subject


def lay_out_shape(book: Rulebook, schema: Schema, spot: SchemaSlot) -> Object:
    values = Object(is_open=True)
    for key, inner in (schema.shape or {}).items():
        name = child(spot.name, key)
        inside = replace(spot, name=name, subject=field(name), skips_empty=False)
        values.props[key] = lay_out(book, inner, inside, schema.start.place)
    return values


def lay_out_items(book: Rulebook, schema: Schema, spot: SchemaSlot) -> None:
    """The items of a list of choices are no fields of their own."""
    item, name = schema.start.argument(0), child(spot.name, "*")
    is_choice = isinstance(item, Schema) and item.shape is None and not item.links
    if not is_choice:
        lay_out(book, item, replace(spot, name=name, subject=field(name)), schema.start.place)
