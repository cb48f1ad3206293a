"""A tool's input schema in as few bytes as say the same to a model. The server checks all limits itself."""

from typing import Any

Json = dict[str, Any]

_KEPT = ("type", "enum", "const", "description", "required")


def compact(schema: Json, definitions: Json | None = None, *, is_required: bool = True) -> Json:
    """What may be left out need not say that it may be null, nor that it is empty by default.

    The members of an argument have no defaults here, since several tools repeat them.
    """
    is_argument = definitions is not None
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    if "$ref" in schema:
        named = definitions[schema["$ref"].rpartition("/")[2]]
        schema = {key: value for key, value in (named | schema).items() if key != "$ref"}
    short = {key: schema[key] for key in _KEPT if key in schema}
    if schema.get("default") and not isinstance(schema["default"], dict):
        short["default"] = schema["default"]
    if options := schema.get("anyOf"):
        kept = [compact(one, definitions) for one in options if is_required or one.get("type") != "null"]
        short = _either(kept) | short
    if items := schema.get("items"):
        short["items"] = {
            key: one for key, one in compact(items, definitions).items() if key != "description"
        }
    elif "items" in schema:
        short["items"] = {"type": "object"}
    if "properties" in schema:
        required = schema.get("required", ())
        without = {"default": None} if is_argument else {}
        members = [(name, one | without) for name, one in schema["properties"].items()]
        short["properties"] = {
            name: compact(one, definitions, is_required=name in required) for name, one in members
        }
    return short


def _either(options: list[Json]) -> Json:
    if len(options) == 1:
        return options[0]
    values = [one.get("enum") or [one.get("const")] for one in options]
    if all(isinstance(value, str) for group in values for value in group):
        return {"type": "string", "enum": [value for group in values for value in group]}
    return {"anyOf": options}
