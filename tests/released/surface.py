"""Describes the installed product. To record a release:

    python -m tests.released.surface > tests/released/COMMIT/surface.json

A section maps each name to an entry with up to three lists:

    has      what a caller can use, which may only grow
    needs    what a caller must give, which may only shrink
    order    positional parameters, which may only grow at the end
"""

import asyncio
import dataclasses
import dis
import importlib
import inspect
import json
from enum import Enum
from functools import cached_property, reduce
from typing import Literal, get_args, get_origin
from unittest.mock import MagicMock

import typer
from fastapi.routing import iter_route_contexts
from pydantic import BaseModel

from tests.released import python_names
from tests.support.servers import RedisServer

# The product's entry points. Nothing else in this file names a part of it.


def build_cli():
    from appwalker_services.cli.main import build_app

    return typer.main.get_command(build_app())


def shared_options():
    """For each option that commands share: its variable, its key, and its heading in --help."""
    from appwalker_services.cli.options import OPTIONS, key_of, variable_of

    return {name: (variable_of(name), key_of(name), one.group.value) for name, one in OPTIONS.items()}


def build_asgi_app():
    from appwalker_services.gateway.app import create_app

    return create_app(MagicMock())


def build_mcp_server(is_local):
    from appwalker_services.gateway.mcp.server import create_server
    from appwalker_services.gateway.mcp.toolbox import Transport

    return create_server(Transport(MagicMock(), is_local=is_local))


def message_models():
    from appwalker.messages import AnyMessage

    return get_args(get_args(AnyMessage)[0])


def build_metrics_registry(redis_socket):
    from appwalker.connection import local_redis
    from appwalker.ledger import Ledger
    from appwalker.metrics import Metrics

    return Metrics("frontier", Ledger(local_redis(redis_socket))).registry


def check_names():
    from appwalker_services.diagnostics.registry import discover

    return discover().checks


def settings_model():
    return resolve("appwalker.settings:Settings")


def ignore_rule_model():
    return resolve("appwalker.records.config:IgnoreRule")


# The sections.


def commands():
    return dict(commands_below("appwalker", build_cli()))


def commands_below(name, command):
    shared, has, needs, position = shared_options(), [], [], 0
    for parameter in command.params:
        variable, _, heading = shared.get(parameter.name, (None, None, None))
        if parameter.param_type_name == "argument":
            position += 1
            spellings = [f"argument {position}"]
            is_shared = any(one.name == "config" for one in command.params)
        else:
            spellings = [*parameter.opts, *parameter.secondary_opts]
            is_shared = parameter.rich_help_panel == heading
        facts = ["alone" if getattr(parameter, "is_flag", False) else "VALUE"]
        facts += ["repeats"] * (parameter.multiple or parameter.nargs == -1)
        if variable := parameter.envvar or (is_shared and variable):
            facts += [f"${one}" for one in ([variable] if isinstance(variable, str) else variable)]
        has += [f"{spelling} {fact}" for spelling in spellings for fact in facts]
        needs += spellings[:1] * parameter.required
    yield name, entry(has, needs)
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands_below(f"{name} {word}", inner)


def variables():
    model = settings_model()
    own = [(model.model_config["env_prefix"] + name).upper() for name in model.model_fields]
    return {name: {} for name in [*own, *(variable for variable, _, _ in shared_options().values())]}


def toml_keys():
    keys = {key: {} for _, key, _ in shared_options().values()}
    return keys | {"[[ignore]]": entry(ignore_rule_model().model_fields)}


def rest():
    document = build_asgi_app().openapi()
    return {
        f"{method.upper()} {path}": operation_entry(operation, document)
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }


def operation_entry(operation, document):
    given, replied = [], []
    for one in operation.get("parameters", []):
        name = f"{one['in']} {one['name']}"
        given += [(name, one.get("required")), *fields(one["schema"], document, name)]
    if body := operation.get("requestBody"):
        given.append(("body", body.get("required")))
        given += content_fields(body, document, "body")
    for status, reply in operation["responses"].items():
        replied += [(status, False), *content_fields(reply, document, status)]
    return entry([name for name, _ in given + replied], [name for name, needed in given if needed])


def content_fields(message, document, at):
    schemas = (one.get("schema", {}) for one in message.get("content", {}).values())
    return [field for schema in schemas for field in fields(schema, document, at)]


def fields(schema, document, at, inside=()):
    """Each field and each choice of a JSON schema, as its dotted path and whether it is required."""
    if not isinstance(schema, dict):
        return
    if (reference := schema.get("$ref")) and reference not in inside:
        target = reduce(dict.get, reference.split("/")[1:], document)
        yield from fields(target, document, at, (*inside, reference))
    for choice in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{at}={choice}", False
    for name, inner in schema.get("properties", {}).items():
        path = f"{at}.{name}".lstrip(".")
        yield path, name in schema.get("required", ())
        yield from fields(inner, document, path, inside)
    alternatives = [one for key in ("anyOf", "oneOf", "allOf", "prefixItems") for one in schema.get(key, ())]
    for inner in [*alternatives, schema.get("items"), schema.get("additionalProperties")]:
        yield from fields(inner, document, at, inside)


def routes():
    """All that is served, the dashboard included."""
    served = iter_route_contexts(build_asgi_app().routes)
    return {f"{method} {one.path}": {} for one in served for method in one.methods or ()}


def mcp_tools():
    found = {}
    for transport, is_local in (("stdio", True), ("http", False)):
        for tool in asyncio.run(build_mcp_server(is_local).list_tools()):
            given = list(fields(tool.input_schema, tool.input_schema, ""))
            needs = [name for name, needed in given if needed]
            found[f"{tool.name} over {transport}"] = entry([name for name, _ in given], needs)
    return found


def messages():
    """The records inside a message are among the Python names."""
    found = {}
    for model in message_models():
        wire = {one.alias or name: one for name, one in model.model_fields.items()}
        found[wire["kind"].default] = entry(wire, [name for name, one in wire.items() if one.is_required()])
    return found


def metrics():
    with RedisServer() as redis:
        registry = build_metrics_registry(redis.socket)
        families = [one for one in registry.collect() if one.name.startswith("appwalker_")]
    found = {}
    for family in families:
        # A metric has no sample before its labels have a value, so its collector is asked too.
        declared = getattr(registry._names_to_collectors.get(family.name), "_labelnames", ())
        sampled = [label for sample in family.samples for label in sample.labels if label != "le"]
        name = family.name + "_total" * (family.type == "counter")
        found[name] = entry([family.type, *(f"label {one}" for one in [*declared, *sampled])])
    return found


def checks():
    return {name: {} for name in check_names()}


SECTIONS = {
    section.__name__: section
    for section in (commands, variables, toml_keys, rest, routes, mcp_tools, messages, metrics, checks)
}


def resolve(path):
    """What `module:name` stands for today."""
    module, _, name = path.partition(":")
    return getattr(importlib.import_module(module), name)


def exists(path):
    try:
        resolve(path)
    except (ImportError, AttributeError):
        return False
    return True


def python(paths):
    """An entry for each path that resolves, and one for each public method."""
    found = {}
    for path in filter(exists, paths):
        value = resolve(path)
        if get_origin(value) is Literal:
            found[path] = entry(f"={choice}" for choice in get_args(value))
        elif get_origin(value):
            found[path] = {}
        elif inspect.isclass(value):
            found |= class_entries(path, value)
        else:
            found[path] = call_entry(value) if inspect.isroutine(value) else {}
    return found


def class_entries(path, cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("appwalker")]
    members = {name: member for base in reversed(own) for name, member in vars(base).items()}
    declared = {name for base in own for name in inspect.get_annotations(base)}
    methods = {
        name: call_entry(getattr(cls, name), is_unbound=inspect.isfunction(member))
        for name, member in members.items()
        if is_public(name) and name not in declared and is_method(member)
    }
    attributes = {*members, *declared, *(name for base in own for name in set_by_constructor(base))}
    attributes -= {*methods, "model_config", "model_post_init"}
    made = constructor_entry(cls)
    has = [*made.get("has", ()), *(f".{name}" for name in attributes if not name.startswith("_"))]
    itself = entry(has, made.get("needs", ()), made.get("order", ()))
    return {path: itself} | {f"{path}.{name}": one for name, one in methods.items()}


def is_public(method):
    protocols = ("__call__", "__enter__", "__exit__", "__iter__", "__len__", "__contains__", "__getitem__")
    return method in protocols or not (method.startswith("_") or method == "model_post_init")


def is_method(member):
    return inspect.isroutine(member) and not isinstance(member, cached_property)


def set_by_constructor(cls):
    constructor = vars(cls).get("__init__")
    instructions = dis.get_instructions(constructor) if inspect.isfunction(constructor) else ()
    return [one.argval for one in instructions if one.opname == "STORE_ATTR"]


def constructor_entry(cls):
    if issubclass(cls, BaseModel):
        wire = {one.alias or name: one for name, one in cls.model_fields.items()}
        needs = [name for name, one in wire.items() if one.is_required()]
        return entry((f"{name}=" for name in wire), needs)
    if issubclass(cls, Enum):
        return entry(f"={one.value}" for one in cls)
    if getattr(cls, "_is_protocol", False):
        return {}
    is_declared = dataclasses.is_dataclass(cls) or inspect.isfunction(cls.__init__) or hasattr(cls, "_fields")
    return call_entry(cls) if is_declared else {}


def call_entry(function, is_unbound=False):
    has, needs, order = ["async" if inspect.iscoroutinefunction(function) else "call"], [], []
    for one in list(inspect.signature(function).parameters.values())[is_unbound:]:
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            has.append("*args" if one.kind is one.VAR_POSITIONAL else "**kwargs")
            continue
        has += [f"{one.name}="] * (one.kind is not one.POSITIONAL_ONLY)
        order += [one.name] * (one.kind is not one.KEYWORD_ONLY)
        needs += [one.name] * (one.default is one.empty)
    return entry(has, needs, order)


def entry(has, needs=(), order=()):
    lists = {"has": sorted(set(has)), "needs": sorted(set(needs)), "order": list(order)}
    return {key: items for key, items in lists.items() if items}


def broken(released, today):
    """One line for each thing that a user of the released section would miss."""
    lines = []
    for name, old in released.items():
        if name not in today:
            lines.append(f"{name} is gone")
            continue
        new, had, order = today[name], old.get("has", []), old.get("order", [])
        lines += [f"{name} lost {one}" for one in had if one not in new.get("has", ())]
        for one in new.get("needs", ()):
            parent = one.rpartition(".")[0]
            if one not in old.get("needs", ()) and (not parent or parent in had):
                lines.append(f"{name} now needs {one}")
        if new.get("order", [])[: len(order)] != order:
            lines.append(f"{name} no longer takes ({', '.join(order)}) by position")
    return lines


def describe():
    sections = {name: section() for name, section in SECTIONS.items()}
    return sections | {"python": python(python_names.offered()), "modules": python_names.defined()}


def as_text(surface):
    """JSON with one line for each name."""

    def lines(section):
        return ",\n".join(
            f"{json.dumps(name)}: {json.dumps(section[name], separators=(',', ':'))}"
            for name in sorted(section)
        )

    return "{\n" + ",\n".join(f'"{name}": {{\n{lines(one)}\n}}' for name, one in surface.items()) + "\n}"


if __name__ == "__main__":
    print(as_text(describe()))
