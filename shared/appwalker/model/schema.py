"""A reply's JSON schema, in the subset that OpenAI's strict mode, Gemini and llama.cpp all take."""

import functools

from pydantic import BaseModel

from appwalker.model.prompt import Json

_BOUNDS = ("minimum", "maximum", "minItems", "maxItems", "maxLength")
_KEPT = ("type", "description", "enum", *_BOUNDS)
_MAX_REPEATS = 1000
"""llama.cpp writes a bound out as that many rules of a grammar, and refuses too many."""


@functools.cache
def schema_of(reply: type[BaseModel]) -> Json:
    """With no references, every property required and no others allowed. A reply may not contain itself."""
    schema = reply.model_json_schema()
    return _plain(schema, schema.get("$defs", {}))


def is_strict(schema: Json) -> bool:
    """Strict mode has no dictionaries, and no values of any type."""
    if "anyOf" in schema:
        return all(map(is_strict, schema["anyOf"]))
    if schema.get("type") == "object":
        return "properties" in schema and all(map(is_strict, schema["properties"].values()))
    return is_strict(schema["items"]) if "items" in schema else "type" in schema


def without_bounds(schema: Json) -> Json:
    """The prompt still has them, and the reply is held to them."""
    bare = {key: value for key, value in schema.items() if key not in _BOUNDS}
    if "anyOf" in schema:
        bare["anyOf"] = list(map(without_bounds, schema["anyOf"]))
    if "properties" in schema:
        bare["properties"] = {name: without_bounds(one) for name, one in schema["properties"].items()}
    inner = (key for key in ("items", "additionalProperties") if isinstance(schema.get(key), dict))
    return bare | {key: without_bounds(schema[key]) for key in inner}


def _plain(node: Json, definitions: Json) -> Json:
    if "$ref" in node:
        beside = {key: value for key, value in node.items() if key != "$ref"}
        return _plain(definitions[node["$ref"].rpartition("/")[2]] | beside, definitions)
    plain = {key: node[key] for key in _KEPT if key in node}
    for bound in ("maxLength", "maxItems"):
        if plain.get(bound, 0) > _MAX_REPEATS:
            del plain[bound]
    if "const" in node:
        plain["enum"] = [node["const"]]
    if options := node.get("anyOf") or node.get("oneOf"):
        plain["anyOf"] = [_plain(option, definitions) for option in options]
    if members := node.get("prefixItems"):
        plain["items"] = {"anyOf": [_plain(member, definitions) for member in members]}
    elif "items" in node:
        plain["items"] = _plain(node["items"], definitions)
    if "properties" in node:
        properties = {name: _plain(member, definitions) for name, member in node["properties"].items()}
        plain |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    elif isinstance(node.get("additionalProperties"), dict):
        plain["additionalProperties"] = _plain(node["additionalProperties"], definitions)
    return plain
