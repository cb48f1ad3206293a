"""Follows statements down every branch at once."""

from __future__ import annotations

import re
from dataclasses import replace

from tree_sitter import Node

from appwalker.walkthrough.source import terms
from appwalker.walkthrough.source.files.syntax import first_part, parts, string_in, text_of
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script import expressions, members, symbols
from appwalker.walkthrough.source.script.interpreter import CallFrame, Interpreter
from appwalker.walkthrough.source.script.symbols import Value, VariableScope

STATE = "(state)"
"""The name of a `Foreign` that becomes a field once it is known what variable holds it."""
_GIVES_RESULT = re.compile(r"""(?:\breturn|=)\s*(?:false|true|["'`])""")


def run_function(
    interpreter: Interpreter, function: symbols.Function, arguments: list[Value], this: Value | None
) -> Value:
    node = function.node
    if sum(frame.node == node for frame in interpreter.frames) > 1:
        return symbols.Foreign("a function that calls itself", inputs=tuple(map(symbols.as_term, arguments)))
    scope = _inner(interpreter, function.scope)
    if this and node.type != "arrow_function":
        scope.names["this"] = this
    lone = node.child_by_field_name("parameter")
    patterns = [lone] if lone else parts(node.child_by_field_name("parameters"))
    _bind_list(
        interpreter,
        [p for p in patterns if not text_of(p).startswith("this:")],
        symbols.Array(arguments),
        scope,
    )
    body, frame = node.child_by_field_name("body"), CallFrame(node, len(interpreter.conditions))
    interpreter.frames.append(frame)
    try:
        if not body or body.type != "statement_block":
            return expressions.evaluate(interpreter, body, scope)
        result: Value = frame.returns.pop()[1] if run_all(interpreter, parts(body), scope) else terms.NOTHING
    finally:
        interpreter.frames.pop()
    for test, value in reversed(frame.returns):
        result = symbols.choose(test, value, result)
    return result


def run_all(interpreter: Interpreter, nodes: list[Node], scope: VariableScope) -> bool:
    """Whether every way through them leaves the function."""
    for node in nodes:
        if node.type == "function_declaration":
            scope.names[text_of(node.child_by_field_name("name"))] = symbols.Function(node, scope)
    for at, node in enumerate(nodes):
        if _may_jump(node):
            return _branch(interpreter, node, scope, nodes[at + 1 :])
        if run(interpreter, node, scope):
            return True
    return False


def _inner(interpreter: Interpreter, scope: VariableScope) -> VariableScope:
    return VariableScope(scope.code, scope, conditions=len(interpreter.conditions))


def _may_jump(node: Node) -> bool:
    """As in `if (!value) continue;`, after which the rest of a block is the `else`."""
    last = node.child_by_field_name("consequence") if node.type == "if_statement" else None
    if last and last.type == "statement_block":
        last = next(reversed(parts(last)), None)
    return last is not None and last.type in ("continue_statement", "break_statement")


def declared_value(interpreter: Interpreter, declarator: Node, scope: VariableScope) -> Value:
    """What a variable starts with is no constant if another function changes it."""
    value = expressions.part(interpreter, declarator, "value", scope)
    name = text_of(declarator.child_by_field_name("name"))
    is_plain = isinstance(value, Term) and value.op == "value"
    return symbols.Foreign(name) if is_plain and name in scope.code.shared_variables else value


def run(interpreter: Interpreter, node: Node | None, scope: VariableScope) -> bool:
    if node is None:
        return False
    with interpreter.deeper():
        match node.type:
            case "lexical_declaration" | "variable_declaration":
                for declarator in parts(node):
                    value = declared_value(interpreter, declarator, scope)
                    bind(interpreter, declarator.child_by_field_name("name"), value, scope)
            case "expression_statement":
                expressions.evaluate(interpreter, node, scope)
            case "statement_block" | "else_clause" | "ERROR":
                return run_all(interpreter, parts(node), _inner(interpreter, scope))
            case "try_statement":
                return _try(interpreter, node, scope)
            case "labeled_statement":
                run(interpreter, node.child_by_field_name("body"), scope)
            case "return_statement" | "throw_statement":
                _leave(interpreter, node, scope)
                return True
            case "if_statement":
                return _branch(interpreter, node, scope, [])
            case "switch_statement":
                _switch(interpreter, node, scope)
            case "for_in_statement" | "for_statement" | "while_statement" | "do_statement":
                _loop(interpreter, node, scope)
    return False


def _leave(interpreter: Interpreter, node: Node, scope: VariableScope) -> None:
    frame, value = interpreter.frames[-1], expressions.evaluate(interpreter, first_part(node), scope)
    if node.type == "throw_statement":
        interpreter.complain(symbols.words_of(symbols.prop(value, "message")), scope.code.place(node))
    test, conditions = terms.all_of(interpreter.conditions[frame.conditions :]), interpreter.conditions
    frame.returns.append((test, value))
    has_complained = any(c.conditions[-1:] == conditions[-1:] for c in interpreter.noticed.complaints[-4:])
    if test.op != "value" and not has_complained and not isinstance(value, symbols.Element):
        frame.guards.append(terms.negated(test))


def _try(interpreter: Interpreter, node: Node, scope: VariableScope) -> bool:
    """A `catch` is followed where it judges a value, as after `new URL(value)`, and not after a request."""
    body, handler = node.child_by_field_name("body"), node.child_by_field_name("handler")
    if handler and "await" not in text_of(body) and _GIVES_RESULT.search(text_of(handler)):
        used = filter(None, map(scope.find, re.findall(r"\(\s*(\w+)\s*\)", text_of(body))))
        with interpreter.assuming(terms.unknown("a try block", *map(symbols.as_term, used))):
            run(interpreter, handler.child_by_field_name("body"), scope)
    return run(interpreter, body, scope)


def _branch(interpreter: Interpreter, node: Node, scope: VariableScope, rest: list[Node]) -> bool:
    test = symbols.truth_of(expressions.part(interpreter, node, "condition", scope))
    yes, no = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
    otherwise = [no, *rest] if no else rest
    if test.op == "value":
        is_taken = terms.applied("Boolean", test) == terms.TRUE
        return run(interpreter, yes, scope) if is_taken else run_all(interpreter, otherwise, scope)
    with interpreter.assuming(test):
        leaves = run(interpreter, yes, scope)
    with interpreter.assuming(terms.negated(test)):
        return run_all(interpreter, otherwise, scope) and leaves


def _switch(interpreter: Interpreter, node: Node, scope: VariableScope) -> None:
    subject = symbols.as_term(expressions.part(interpreter, node, "value", scope))
    earlier: list[Term] = []
    falling: list[Term] = []
    for case in parts(node.child_by_field_name("body")):
        if case.type == "switch_default":
            falling.append(terms.negated(terms.any_of(earlier)))
        else:
            label = symbols.as_term(expressions.part(interpreter, case, "value", scope))
            earlier.append(terms.applied("===", subject, label))
            falling.append(earlier[-1])
        if body := case.children_by_field_name("body"):
            if (test := terms.any_of(falling)) != terms.FALSE:
                with interpreter.assuming(test):
                    run_all(interpreter, body, scope)
            falling = []


def _loop(interpreter: Interpreter, node: Node, scope: VariableScope) -> None:
    whole = expressions.part(interpreter, node, "right", scope)
    if isinstance(whole, symbols.Object) and not whole.is_open:
        whole = symbols.Array([terms.constant(key) for key in whole.props])
    inner, body = _inner(interpreter, scope), node.child_by_field_name("body")
    if isinstance(whole, symbols.Array) and not whole.is_open:
        for item in list(whole.items):
            bind(interpreter, node.child_by_field_name("left"), item, inner)
            run(interpreter, body, inner)
        return
    bind(
        interpreter,
        node.child_by_field_name("left"),
        symbols.Foreign("a loop", inputs=(symbols.as_term(whole),)),
        inner,
    )
    with interpreter.assuming(terms.unknown("a loop", symbols.as_term(whole))):
        run(interpreter, body, inner)


def bind(interpreter: Interpreter, pattern: Node | None, value: Value, scope: VariableScope) -> None:
    if pattern is None:
        return
    with interpreter.deeper():
        if default := pattern.child_by_field_name("right") or pattern.child_by_field_name("value"):
            value = expressions.evaluate(interpreter, default, scope) if value == terms.NOTHING else value
        match pattern.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                is_state = isinstance(value, symbols.Foreign) and value.name == STATE
                scope.names[text_of(pattern)] = terms.field(text_of(pattern)) if is_state else value
            case "object_pattern":
                _bind_object(interpreter, pattern, value, scope)
            case "array_pattern":
                _bind_list(interpreter, parts(pattern), value, scope)
            case _:
                bind(interpreter, pattern.child_by_field_name("pattern") or first_part(pattern), value, scope)


def _bind_object(interpreter: Interpreter, pattern: Node, value: Value, scope: VariableScope) -> None:
    taken = set()
    for entry in parts(pattern):
        if entry.type == "rest_pattern":
            rest = value
            if isinstance(value, symbols.Object):
                rest = replace(value, props={k: v for k, v in value.props.items() if k not in taken})
            bind(interpreter, entry, rest, scope)
            continue
        key = string_in(first_part(entry) or entry)
        taken.add(key)
        target = entry.child_by_field_name("value") if entry.type == "pair_pattern" else entry
        bind(interpreter, target, members.member(interpreter, value, terms.constant(key)), scope)


def _bind_list(interpreter: Interpreter, patterns: list[Node], value: Value, scope: VariableScope) -> None:
    for index, pattern in enumerate(patterns):
        if text_of(pattern).startswith("...") and isinstance(value, symbols.Array):
            bind(interpreter, pattern, symbols.Array(value.items[index:]), scope)
        elif not isinstance(value, symbols.Schema):
            bind(interpreter, pattern, members.member(interpreter, value, terms.constant(index)), scope)
