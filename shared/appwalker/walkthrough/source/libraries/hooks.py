"""What the functions of frameworks, form libraries and the browser give back, known by their names."""

from __future__ import annotations

import re
from functools import partial

from appwalker.walkthrough.source.libraries.chains import is_form_schema, started
from appwalker.walkthrough.source.names import dotted
from appwalker.walkthrough.source.operations import FUNCTIONS
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script import calls, statements
from appwalker.walkthrough.source.script.complaints import note_call
from appwalker.walkthrough.source.script.interpreter import Declared, Interpreter
from appwalker.walkthrough.source.script.symbols import (
    Array,
    Branches,
    Foreign,
    Function,
    Link,
    Native,
    Object,
    Schema,
    Value,
    alternatives,
    as_term,
    choose,
    items_of,
    literal,
    prop,
    words_of,
)
from appwalker.walkthrough.source.terms import NOTHING, applied, constant, field, regex

FORM_CHECKS = ("resolver", "validationSchema", "validation-schema", "schema", "validators", "validate")
_FORM_HOOKS = re.compile(r"use\w*Form|useFormik|withFormik|superForm|createForm|validator|validateSchema")
_ADAPTERS = re.compile(r"\w+Resolver|to\w+Schema|(?:zod|yup)\w*|superValidate|parseWith\w+")
_UNCHANGED = re.compile(
    r"useCallback|forwardRef|memo|observer|defineComponent|freeze|markRaw|\$bindable|\$derived|toRefs|unref|"
    r"toValue|withDefaults|resolve"
)
_RUN_AT_ONCE = ("useMemo", "computed", "by", "ready")
_STATES = ("useState", "ref", "reactive", "shallowRef", "$state", "writable", "useRef")
_TRANSLATIONS = re.compile(r"\$?(?:t|_|tr|translate|gettext)|use(?:Translations|I18n)\(\)")
_SELECTOR = re.compile(r"""(?:.*#([\w-]+)|.*\[name=["']?([^"'\]]+)["']?\])(?::checked)?""")


def call_foreign(interpreter: Interpreter, callee: Foreign, link: Link) -> Value:
    if schema := started(callee, link):
        return schema
    for reader in (_language, _framework, _form_library):
        if result := reader(interpreter, callee, link):
            return result
    if link.method in ("map", "flatMap") and isinstance(link.argument(0), Function):
        item = calls.call(interpreter, link.argument(0), [Foreign("item"), Foreign("index")])
        return Array([item], is_open=True)
    inputs = (as_term(argument) for argument in link.arguments if isinstance(argument, Term | Foreign))
    return Foreign(f"{callee.name}()", callee.package, (*callee.inputs, *inputs)[:8])


def _language(interpreter: Interpreter, callee: Foreign, link: Link) -> Value | None:
    name, first = callee.name.removeprefix("Number."), link.argument(0)
    if name in ("Date.now", "Date") and not link.arguments:
        return applied("Date", Term(op="now"))
    if name in FUNCTIONS or name in ("Date.parse", "Array.isArray"):
        op = {"Date.parse": "Date", "Array.isArray": "isArray"}.get(name, name)
        return applied(op, *map(as_term, link.arguments))
    if name == "RegExp":
        source, flags = as_term(first), as_term(link.argument(1))
        if source.op == "value":
            return regex(str(source.value), str(flags.value or ""))
        return source if source.op == "regex" else None
    if name == "Set":
        return first if isinstance(first, Array) else applied("distinct", as_term(first))
    if (name.endswith("Error") and name[0].isupper()) or link.method == "createError":
        return Object({"message": prop(first, "message") if isinstance(first, Object) else first})
    if name in ("Object.keys", "Object.values", "Object.entries") and isinstance(first, Object):
        interpreter.spend(len(first.props))
        pairs = ([constant(key), value] for key, value in first.props.items())
        items = [{"keys": pair[0], "values": pair[1]}.get(link.method) or Array(pair) for pair in pairs]
        return Array(items, first.is_open)
    return field("") if name == "FormData" else first if name == "Object.fromEntries" else None


def _framework(interpreter: Interpreter, callee: Foreign, link: Link) -> Value | None:
    name, first = link.method, link.argument(0)
    if name in _RUN_AT_ONCE:
        return calls.call(interpreter, first, [])
    if _UNCHANGED.fullmatch(name) or callee.name == "Array.from":
        return first
    if name in _STATES:
        if name == "useRef" and first != NOTHING:
            return Object({"current": first})
        state = first if _holds_code(first) else Foreign(statements.STATE)
        return Array([state, Foreign("a setter")]) if name == "useState" else state
    if name == "toRef":
        return prop(first, words_of(link.argument(1))) if isinstance(first, Object) else first
    if _TRANSLATIONS.fullmatch(name) and words_of(first):
        return first
    if name == "getElementById" and words_of(first):
        return field(f"#{words_of(first)}")
    if name == "querySelector" and (found := _SELECTOR.fullmatch(words_of(first))):
        return field(f"#{found[1]}" if found[1] else found[2])
    if name == "addEventListener":
        listener = calls.listener(interpreter, link.argument(1), *callee.inputs[:1])
        if literal(first) in ("DOMContentLoaded", "load"):
            calls.call(interpreter, link.argument(1), [])
        elif literal(first) == "click":
            interpreter.noticed.clicks.append(listener)
        elif literal(first) in ("submit", "input", "change", "blur"):
            interpreter.noticed.handlers.append(listener)
        return NOTHING
    return None


def _holds_code(value: Value) -> bool:
    """A ref may hold a form's rules or the list of its fields, which are no input."""
    inner = list(value.props.values()) if isinstance(value, Object) else [value]
    items = (item for part in inner for item in items_of(part))
    return any(
        isinstance(i, Function | Schema) or prop(i, "required", "rules", "label") != NOTHING for i in items
    )


def _form_library(interpreter: Interpreter, callee: Foreign, link: Link) -> Value | None:
    name, first = link.method, link.argument(0)
    if isinstance(first, Function) and name == "useField":
        first = calls.call(interpreter, first, [])
    named = prop(first, "name") if isinstance(first, Object) else first
    path = dotted(words_of(named, "*"))
    if name == "register":
        rules = first if isinstance(first, Object) else link.argument(1)
        if path:
            interpreter.declare(Declared(rules, link.place, path))
        return Object({"rules": rules} | ({"name": named} if path else {}), {"rules": link.place})
    if name in ("getFieldProps", "getInputProps", "defineInputBinds") and path:
        return Object({"name": named})
    if name in ("useField", "useController", "defineField") and path:
        rules = prop(first, "rules", "validate") if isinstance(first, Object) else link.argument(1)
        interpreter.noticed.declared += [Declared(rules, link.place, path)] if name != "defineField" else []
        bound = Object({"name": named}, is_open=True)
        if name == "useController":
            return Object({"field": bound}, is_open=True)
        is_pair = name == "defineField" or callee.package == "formik"
        pair: list[Value] = [field(path), bound] if name == "defineField" else [bound]
        return Array([*pair, Foreign("meta")]) if is_pair else Object({"value": field(path)}, is_open=True)
    if name in ("watch", "getValues", "useWatch", "getFieldValue") and (path or not link.arguments):
        return field(path)
    if name == "handleSubmit" and isinstance(first, Function):
        return Native(lambda _: calls.call(interpreter, first, [field("")]))
    if _ADAPTERS.fullmatch(name):
        return _adapted(interpreter, link)
    if _FORM_HOOKS.fullmatch(name):
        for options in link.arguments:
            declare_checks(interpreter, options, link)
    return None


def _adapted(interpreter: Interpreter, link: Link) -> Value | None:
    given = [prop(a, "schema") if isinstance(a, Object) else a for a in link.arguments]
    if schema := next((a for a in given if any(isinstance(one, Schema) for one in alternatives(a))), None):
        if any(map(is_form_schema, alternatives(schema))):
            interpreter.declare(Declared(schema, link.place, conditions=interpreter.conditions))
        return schema
    first = link.argument(0)
    return Foreign(f"{link.method}({first.name})") if isinstance(first, Foreign) else None


def declare_checks(interpreter: Interpreter, options: Value, link: Link) -> None:
    """Notes what the options of a form's hook, or the attributes of its element, check it with."""
    if any(map(is_form_schema, alternatives(options))):
        interpreter.declare(Declared(options, link.place))
    if isinstance(options, Branches):
        options = _either(options)
    for key in FORM_CHECKS:
        value = prop(options, key)
        if isinstance(value, Function) and key == "validate":
            interpreter.noticed.handlers.append(Native(partial(_validated, interpreter, value)))
            continue
        if isinstance(value, Function) and key != "resolver":
            value = calls.call(interpreter, value, [Foreign("props")])
        if isinstance(value, Object):
            for name, rules in value.props.items():
                is_whole = is_form_schema(rules) and name.startswith("on")
                place = value.places.get(name, link.place)
                interpreter.declare(Declared(rules, place, "" if is_whole else name))
        elif not isinstance(value, Term):
            interpreter.declare(Declared(value, link.place, is_resolver=key == "resolver"))


def _either(options: Branches) -> Object:
    """`a ? {x} : {}` as `{x: a ? x : undefined}`."""
    yes, no = (_either(side) if isinstance(side, Branches) else side for side in (options.yes, options.no))
    return Object({key: choose(options.test, prop(yes, key), prop(no, key)) for key in FORM_CHECKS})


def _validated(interpreter: Interpreter, check: Function, _: list[Value]) -> Value:
    """Formik's `validate` returns an object of messages."""
    errors = calls.call(interpreter, check, [field("")])
    if not interpreter.noticed.complaints:
        note_call(interpreter, "setErrors", Link("setErrors", [errors], check.place))
    return errors
