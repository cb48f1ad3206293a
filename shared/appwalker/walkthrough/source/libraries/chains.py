"""Builds zod and yup schemas. Calls that reshape an object take effect at once; the others are kept."""

from dataclasses import replace

from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.interpreter import Declared, Interpreter
from appwalker.walkthrough.source.script.symbols import Array, Foreign, Link, Object, Schema, Value

_OBJECTS = ("object", "strictObject", "looseObject")
_CHECKING = ("parse", "safeParse", "parseAsync", "safeParseAsync", "validate", "validateSync", "isValid")
_ZOD_WRAPPERS = ("optional", "nullable", "nullish")


def started(callee: Foreign, link: Link) -> Schema | None:
    root = callee.name.partition(".")[0].lower()
    package = callee.package.partition("/")[0]
    library = package if package in ("zod", "yup") else {"z": "zod", "zod": "zod", "yup": "yup"}.get(root)
    if not library or "(" in callee.name:
        return None
    first = link.argument(0)
    if link.method in _ZOD_WRAPPERS and isinstance(first, Schema):
        return _linked(first, link)
    if link.method == "intersection" and isinstance(first, Schema):
        return _merged(first, link._replace(arguments=link.arguments[1:]))
    schema = Schema(library, link)
    return _merged(replace(schema, shape={}), link) if link.method in _OBJECTS else schema


def continued(interpreter: Interpreter, schema: Schema, link: Link) -> Value:
    method, first = link.method, link.argument(0)
    if method in _CHECKING:
        if is_form_schema(schema):
            interpreter.declare(Declared(schema, link.place, conditions=interpreter.in_force))
        return Foreign(f"{method}()")
    if method == "array" and schema.library == "zod":
        return Schema("zod", link._replace(arguments=[schema]))
    if method == "of":
        return replace(schema, start=schema.start._replace(arguments=[first]))
    if schema.shape is None:
        interpreter.spend(len(schema.links))
        if isinstance(first, Schema) and method == "concat":
            return replace(schema, links=schema.links + first.links)
        return _linked(schema, link)
    interpreter.spend(len(schema.shape) + len(schema.links))
    if method in ("extend", "safeExtend", "merge", "shape", "concat", "and"):
        return _merged(schema, link)
    if method in ("pick", "omit") and isinstance(first, Object | Array):
        keys = set(first.props if isinstance(first, Object) else map(symbols.literal, first.items))
        shape = {k: v for k, v in schema.shape.items() if (k in keys) == (method == "pick")}
        return replace(schema, shape=shape)
    if method in ("partial", "deepPartial"):
        optional = link._replace(method="optional")
        chosen = first.props if isinstance(first, Object) else schema.shape
        loosened = {
            k: _linked(v, optional) for k, v in schema.shape.items() if k in chosen and isinstance(v, Schema)
        }
        return replace(schema, shape=schema.shape | loosened)
    return _linked(schema, link)


def is_form_schema(value: Value) -> bool:
    if not isinstance(value, Schema):
        return False
    inner = [item for a in value.start.arguments for item in symbols.items_of(a)]
    is_wrapper = value.start.method in ("union", "discriminatedUnion", "preprocess")
    return value.shape is not None or (is_wrapper and any(isinstance(i, Schema) and i.shape for i in inner))


def _linked(schema: Schema, link: Link) -> Schema:
    return replace(schema, links=(*schema.links, link))


def _merged(schema: Schema, link: Link) -> Schema:
    other, shape = link.argument(0), schema.shape or {}
    if isinstance(other, Schema) and other.shape is not None and schema.shape is not None:
        return replace(schema, shape=shape | other.shape, links=schema.links + other.links)
    if isinstance(other, Schema):
        return _linked(schema, link._replace(method="and"))
    merged = replace(schema, shape=shape | (other.props if isinstance(other, Object) else {}))
    is_whole = not link.arguments or (isinstance(other, Object) and not other.is_open)
    return merged if is_whole else _linked(merged, link._replace(method="more fields in an object"))
