"""Follows statements down every branch at once."""

from __future__ import annotations

import re

from tree_sitter import Node

from appwalker.form_source.files.syntax import first_part, parts, string_in, text_of
from appwalker.form_source.records import Term
from appwalker.form_source.script import expressions, members
from appwalker.form_source.script.machine import Frame, Machine
from appwalker.form_source.script.symbols import (
    Array,
    Element,
    Foreign,
    Function,
    Object,
    Schema,
    Scope,
    Value,
    as_term,
    choose,
    prop,
    truth_of,
    words_of,
)
from appwalker.form_source.terms import (
    NOTHING,
    TRUE,
    all_of,
    any_of,
    applied,
    constant,
    field,
    negated,
    unknown,
)

STATE = "(state)"
"""The name of a `Foreign` that becomes a field once it is known what variable holds it."""
_VERDICT = re.compile(r"""(?:\breturn|=)\s*(?:false|true|["'`])""")


def run_function(machine: Machine, function: Function, arguments: list[Value], this: Value | None) -> Value:
    node = function.node
    if sum(frame.node == node for frame in machine.frames) > 1:
        return Foreign("a function that calls itself", inputs=tuple(map(as_term, arguments)))
    scope = Scope(function.scope.code, function.scope, conditions=len(machine.conditions))
    if this and node.type != "arrow_function":
        scope.names["this"] = this
    lone = node.child_by_field_name("parameter")
    patterns = [lone] if lone else parts(node.child_by_field_name("parameters"))
    _bind_list(machine, [p for p in patterns if not text_of(p).startswith("this:")], Array(arguments), scope)
    body, frame = node.child_by_field_name("body"), Frame(node, len(machine.conditions))
    machine.frames.append(frame)
    try:
        if not body or body.type != "statement_block":
            return expressions.evaluate(machine, body, scope)
        result: Value = frame.returns.pop()[1] if run_all(machine, parts(body), scope) else NOTHING
    finally:
        machine.frames.pop()
    for test, value in reversed(frame.returns):
        result = choose(test, value, result)
    return result


def run_all(machine: Machine, nodes: list[Node], scope: Scope) -> bool:
    """Whether every way through them leaves the function."""
    for node in nodes:
        if node.type == "function_declaration":
            scope.names[text_of(node.child_by_field_name("name"))] = Function(node, scope)
    for at, node in enumerate(nodes):
        if _may_jump(node):
            return _branch(machine, node, scope, nodes[at + 1 :])
        if run(machine, node, scope):
            return True
    return False


def _may_jump(node: Node) -> bool:
    """As in `if (!value) continue;`, after which the rest of a block is the `else`."""
    last = node.child_by_field_name("consequence") if node.type == "if_statement" else None
    if last and last.type == "statement_block":
        last = next(reversed(parts(last)), None)
    return last is not None and last.type in ("continue_statement", "break_statement")


def declared_value(machine: Machine, declarator: Node, scope: Scope) -> Value:
    """What a variable starts with is no constant if another function changes it."""
    value = expressions.part(machine, declarator, "value", scope)
    name = text_of(declarator.child_by_field_name("name"))
    is_plain = isinstance(value, Term) and value.op == "value"
    return Foreign(name) if is_plain and name in scope.code.shared_variables else value


def run(machine: Machine, node: Node | None, scope: Scope) -> bool:
    if node is None:
        return False
    with machine.deeper():
        match node.type:
            case "lexical_declaration" | "variable_declaration":
                for declarator in parts(node):
                    value = declared_value(machine, declarator, scope)
                    bind(machine, declarator.child_by_field_name("name"), value, scope)
            case "expression_statement":
                expressions.evaluate(machine, node, scope)
            case "statement_block" | "else_clause" | "ERROR":
                return run_all(
                    machine, parts(node), Scope(scope.code, scope, conditions=len(machine.conditions))
                )
            case "try_statement":
                return _try(machine, node, scope)
            case "labeled_statement":
                run(machine, node.child_by_field_name("body"), scope)
            case "return_statement" | "throw_statement":
                _leave(machine, node, scope)
                return True
            case "if_statement":
                return _branch(machine, node, scope, [])
            case "switch_statement":
                _switch(machine, node, scope)
            case "for_in_statement" | "for_statement" | "while_statement" | "do_statement":
                _loop(machine, node, scope)
    return False


def _leave(machine: Machine, node: Node, scope: Scope) -> None:
    frame, value = machine.frames[-1], expressions.evaluate(machine, first_part(node), scope)
    if node.type == "throw_statement":
        machine.complain(words_of(prop(value, "message")), scope.code.place(node))
    test, conditions = all_of(machine.conditions[frame.conditions :]), machine.conditions
    frame.returns.append((test, value))
    has_complained = any(c.conditions[-1:] == conditions[-1:] for c in machine.noticed.complaints[-4:])
    if test.op != "value" and not has_complained and not isinstance(value, Element):
        frame.guards.append(negated(test))


def _try(machine: Machine, node: Node, scope: Scope) -> bool:
    """A `catch` is followed where it judges a value, as after `new URL(value)`, and not after a request."""
    body, handler = node.child_by_field_name("body"), node.child_by_field_name("handler")
    if handler and "await" not in text_of(body) and _VERDICT.search(text_of(handler)):
        used = filter(None, map(scope.find, re.findall(r"\(\s*(\w+)\s*\)", text_of(body))))
        with machine.assuming(unknown("a try block", *map(as_term, used))):
            run(machine, handler.child_by_field_name("body"), scope)
    return run(machine, body, scope)


def _branch(machine: Machine, node: Node, scope: Scope, rest: list[Node]) -> bool:
    test = truth_of(expressions.part(machine, node, "condition", scope))
    yes, no = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
    otherwise = [no, *rest] if no else rest
    if test.op == "value":
        is_taken = applied("Boolean", test) == TRUE
        return run(machine, yes, scope) if is_taken else run_all(machine, otherwise, scope)
    with machine.assuming(test):
        leaves = run(machine, yes, scope)
    with machine.assuming(negated(test)):
        return run_all(machine, otherwise, scope) and leaves


def _switch(machine: Machine, node: Node, scope: Scope) -> None:
    subject = as_term(expressions.part(machine, node, "value", scope))
    earlier: list[Term] = []
    falling: list[Term] = []
    for case in parts(node.child_by_field_name("body")):
        if case.type == "switch_default":
            falling.append(negated(any_of(earlier)))
        else:
            earlier.append(applied("===", subject, as_term(expressions.part(machine, case, "value", scope))))
            falling.append(earlier[-1])
        if body := case.children_by_field_name("body"):
            if (test := any_of(falling)) != constant(False):
                with machine.assuming(test):
                    run_all(machine, body, scope)
            falling = []


def _loop(machine: Machine, node: Node, scope: Scope) -> None:
    whole = expressions.part(machine, node, "right", scope)
    if isinstance(whole, Object) and not whole.is_open:
        whole = Array([constant(key) for key in whole.props])
    inner, body = (
        Scope(scope.code, scope, conditions=len(machine.conditions)),
        node.child_by_field_name("body"),
    )
    if isinstance(whole, Array) and not whole.is_open:
        for item in list(whole.items):
            bind(machine, node.child_by_field_name("left"), item, inner)
            run(machine, body, inner)
        return
    bind(machine, node.child_by_field_name("left"), Foreign("a loop", inputs=(as_term(whole),)), inner)
    with machine.assuming(unknown("a loop", as_term(whole))):
        run(machine, body, inner)


def bind(machine: Machine, pattern: Node | None, value: Value, scope: Scope) -> None:
    if pattern is None:
        return
    with machine.deeper():
        if default := pattern.child_by_field_name("right") or pattern.child_by_field_name("value"):
            value = expressions.evaluate(machine, default, scope) if value == NOTHING else value
        match pattern.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                is_state = isinstance(value, Foreign) and value.name == STATE
                scope.names[text_of(pattern)] = field(text_of(pattern)) if is_state else value
            case "object_pattern":
                _bind_object(machine, pattern, value, scope)
            case "array_pattern":
                _bind_list(machine, parts(pattern), value, scope)
            case _:
                bind(machine, pattern.child_by_field_name("pattern") or first_part(pattern), value, scope)


def _bind_object(machine: Machine, pattern: Node, value: Value, scope: Scope) -> None:
    taken = set()
    for entry in parts(pattern):
        if entry.type == "rest_pattern":
            rest = value
            if isinstance(value, Object):
                rest = Object(
                    {k: v for k, v in value.props.items() if k not in taken}, value.places, value.is_open
                )
            bind(machine, entry, rest, scope)
            continue
        key = string_in(first_part(entry) or entry)
        taken.add(key)
        target = entry.child_by_field_name("value") if entry.type == "pair_pattern" else entry
        bind(machine, target, members.member(machine, value, constant(key)), scope)


def _bind_list(machine: Machine, patterns: list[Node], value: Value, scope: Scope) -> None:
    for index, pattern in enumerate(patterns):
        if text_of(pattern).startswith("...") and isinstance(value, Array):
            bind(machine, pattern, Array(value.items[index:]), scope)
        elif not isinstance(value, Schema):
            bind(machine, pattern, members.member(machine, value, constant(index)), scope)
