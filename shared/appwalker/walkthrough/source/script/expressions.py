"""What each kind of expression stands for."""

from __future__ import annotations

import html
import re
from collections.abc import Callable

from tree_sitter import Node

from appwalker.walkthrough.source.files.syntax import (
    ASSIGNMENT_NODES,
    FUNCTION_NODES,
    first_part,
    parts,
    string_in,
    text_of,
    unescaped,
)
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script import calls, complaints, members, statements, symbols
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.symbols import Value, VariableScope
from appwalker.walkthrough.source.terms import (
    FALSE,
    NOTHING,
    TRUE,
    all_of,
    applied,
    constant,
    field,
    negated,
    regex,
    unknown,
)

_CONSTANTS = {"true": TRUE, "false": FALSE, "null": NOTHING, "undefined": NOTHING}
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_BINARY = ("===", "==", "<", "<=", ">", ">=", "+", "-", "*", "/", "%")
STYLING = ("class", "className", "style", "sx", "key")
"""Attributes that say nothing about a field."""
AWAITED = "await "


def evaluate(interpreter: Interpreter, node: Node | None, scope: VariableScope) -> Value:
    if node is None:
        return NOTHING
    with interpreter.deeper():
        if node.type in (*_WRAPPERS, "jsx_expression", "expression_statement"):
            return evaluate(interpreter, first_part(node), scope)
        if reader := _READERS.get(node.type):
            return reader(interpreter, node, scope)
        return _CONSTANTS.get(node.type) or symbols.Foreign(node.type.replace("_", " "))


def part(interpreter: Interpreter, node: Node, name: str, scope: VariableScope) -> Value:
    return evaluate(interpreter, node.child_by_field_name(name), scope)


def listed(interpreter: Interpreter, node: Node | None, scope: VariableScope) -> symbols.Array:
    array = symbols.Array([])
    for item in parts(node):
        if item.type != "spread_element":
            array.items.append(evaluate(interpreter, item, scope))
        elif isinstance(spread := evaluate(interpreter, first_part(item), scope), symbols.Array):
            interpreter.spend(len(spread.items))
            array.items += spread.items
            array.is_open |= spread.is_open
        else:
            array.items.append(symbols.Foreign("a spread list", inputs=(symbols.as_term(spread),)))
            array.is_open = True
    return array


def spread_into(target: symbols.Object, source: Value) -> None:
    if isinstance(source, symbols.Branches):
        for side, test in ((source.yes, source.test), (source.no, negated(source.test))):
            for key, value in side.props.items() if isinstance(side, symbols.Object) else ():
                target.props[key] = symbols.choose(test, value, target.props.get(key, NOTHING))
    elif isinstance(source, symbols.Object):
        target.props |= source.props
        target.places |= source.places
    target.is_open |= source.is_open if isinstance(source, symbols.Object) else source != NOTHING


def _name(_: Interpreter, node: Node, scope: VariableScope) -> Value:
    name = text_of(node)
    return scope.find(name) or (name[:1] == "$" and scope.find(name[1:])) or symbols.Foreign(name)


def _number(_: Interpreter, node: Node, __: VariableScope) -> Value:
    digits = text_of(node).replace("_", "").removesuffix("n")
    try:
        return constant(int(digits, 0) if digits[:2].lower() in ("0x", "0b", "0o") else float(digits))
    except (ValueError, OverflowError):
        return unknown("a number")


def _template(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    text = constant("")
    for piece in parts(node):
        if piece.type == "template_substitution":
            text = applied("+", text, symbols.as_term(evaluate(interpreter, first_part(piece), scope)))
        else:
            text = applied("+", text, constant(unescaped(text_of(piece))))
    return text


def _array(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    array = listed(interpreter, node, scope)
    only = array.items[0] if array.is_open and len(array.items) == 1 else None
    return applied("spread", only.inputs[0]) if isinstance(only, symbols.Foreign) and only.inputs else array


def _object(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    made = symbols.Object()
    for entry in parts(node):
        if entry.type == "spread_element":
            spread_into(made, evaluate(interpreter, first_part(entry), scope))
            continue
        named = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
        key = string_in(named)
        if named.type == "computed_property_name":
            key = symbols.words_of(evaluate(interpreter, first_part(named), scope), "*") or "*"
        made.props[key] = evaluate(interpreter, entry.child_by_field_name("value") or entry, scope)
        made.places[key] = scope.code.place(entry)
    return made


def _unary(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    value = part(interpreter, node, "argument", scope)
    match text_of(node.child_by_field_name("operator")):
        case "!":
            return applied("!", symbols.truth_of(value))
        case "-":
            return applied("-", constant(0), symbols.as_term(value))
        case "+":
            return applied("Number", symbols.as_term(value))
        case "typeof":
            if isinstance(value, symbols.Function):
                return constant("function")
            return applied("typeof", symbols.as_term(value))
    return NOTHING


def _binary(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    op, left = text_of(node.child_by_field_name("operator")), part(interpreter, node, "left", scope)
    if op in ("&&", "||", "??"):
        test = applied("==", symbols.truth_of(left), NOTHING) if op == "??" else symbols.truth_of(left)
        goes_on = negated(test) if op == "||" else test
        if goes_on.op == "value" and applied("Boolean", goes_on) == FALSE:
            return left
        with interpreter.assuming(goes_on):
            right = part(interpreter, node, "right", scope)
        if isinstance(left, Term | symbols.Foreign) and isinstance(right, Term):
            return applied(op, symbols.as_term(left), right)
        return symbols.choose(goes_on, right, left)
    a, b = symbols.as_term(left), symbols.as_term(part(interpreter, node, "right", scope))
    if op in ("!==", "!="):
        return applied("!", applied(op.replace("!", "="), a, b))
    return applied(op, a, b) if op in _BINARY else unknown(op, a, b)


def _ternary(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    test = symbols.truth_of(part(interpreter, node, "condition", scope))
    if test.op == "value":
        taken = "consequence" if applied("Boolean", test) == TRUE else "alternative"
        return part(interpreter, node, taken, scope)
    with interpreter.assuming(test):
        yes = part(interpreter, node, "consequence", scope)
    with interpreter.assuming(negated(test)):
        return symbols.choose(test, yes, part(interpreter, node, "alternative", scope))


def _member(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    owner = part(interpreter, node, "object", scope)
    return members.member(interpreter, owner, key_in(interpreter, node, scope))


def key_in(interpreter: Interpreter, node: Node, scope: VariableScope) -> Term:
    if node.type == "member_expression":
        return constant(text_of(node.child_by_field_name("property")))
    return symbols.as_term(part(interpreter, node, "index", scope))


def _assignment(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    target = node.child_by_field_name("left") or node.child_by_field_name("argument") or node
    value = part(interpreter, node, "right", scope)
    is_member = target.type in ("member_expression", "subscript_expression")
    key = symbols.words_of(key_in(interpreter, target, scope)) if is_member else text_of(target)
    complaints.note_assignment(interpreter, text_of(target), key, value, scope.code.place(node))
    if node.type != "assignment_expression":
        op = text_of(node.child_by_field_name("operator"))[0]
        before = symbols.as_term(evaluate(interpreter, target, scope))
        change = constant(1) if node.type == "update_expression" else symbols.as_term(value)
        value = applied(op, before, change) if op in _BINARY else unknown(op, before, change)
    if target.type == "identifier":
        assign(interpreter, key, value, scope)
    elif not is_member:
        statements.bind(interpreter, target, value, scope)
    elif isinstance(owner := part(interpreter, target, "object", scope), symbols.Object):
        holder = scope.holder(text_of(target.child_by_field_name("object")))
        is_local = text_of(target.child_by_field_name("object")) in holder.names
        test = all_of(interpreter.conditions[holder.conditions * is_local :])
        owner.props[key] = symbols.choose(test, value, owner.props.get(key, NOTHING))
        owner.is_open |= test != TRUE
    elif key in ("onsubmit", "onclick"):
        interpreter.noticed.handlers.append(calls.listener(interpreter, value, symbols.as_term(owner)))
    elif key == "onload":
        calls.call(interpreter, value, [])
    return value


def assign(interpreter: Interpreter, name: str, value: Value, scope: VariableScope) -> None:
    holder = scope.holder(name)
    before = holder.names.get(name, NOTHING)
    if not (isinstance(before, Term) and before.op == "field" and before.value == name):
        test = all_of(interpreter.conditions[holder.conditions :])
        holder.names[name] = symbols.choose(test, value, before)


def _awaited(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    """What a server answers is no rule of the fields that were sent to it."""
    value = evaluate(interpreter, first_part(node), scope)
    if not isinstance(value, symbols.Foreign):
        return value
    return symbols.Foreign(AWAITED + value.name.removeprefix(AWAITED), value.package)


def _class(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    """A React class component. Its constructor is not followed."""
    entries = {text_of(e.child_by_field_name("name")): e for e in parts(node.child_by_field_name("body"))}

    def render(arguments: list[Value]) -> Value:
        this = symbols.Object({"props": symbols.nth(arguments, 0), "state": field("state")}, is_open=True)
        inner = VariableScope(scope.code, scope, {"this": this})
        for name, entry in entries.items():
            if name not in this.props:
                this.props[name] = evaluate(interpreter, entry.child_by_field_name("value") or entry, inner)
        return calls.call(interpreter, this.props["render"], [])

    return symbols.Native(render) if "render" in entries else symbols.Foreign("a class")


def _jsx(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    opening = node.child_by_field_name("open_tag") or node
    name = opening.child_by_field_name("name")
    tag, attributes = text_of(name), symbols.Object()
    for attribute in opening.children_by_field_name("attribute"):
        key, *rest = parts(attribute) or [attribute]
        if key.type == "spread_element":
            spread_into(attributes, evaluate(interpreter, first_part(key), scope))
        elif text_of(key) not in STYLING:
            if rest and rest[0].type == "string":
                attributes.props[text_of(key)] = constant(html.unescape(text_of(rest[0])[1:-1]))
            else:
                attributes.props[text_of(key)] = evaluate(interpreter, rest[0], scope) if rest else TRUE
            attributes.places[text_of(key)] = scope.code.place(attribute)
    inside = [] if opening is node else parts(node)[1:-1]
    component = None if re.fullmatch(r"[a-z][\w-]*|", tag) else evaluate(interpreter, name, scope)
    children = [evaluate(interpreter, child, scope) for child in inside]
    return symbols.Element(tag, component, attributes, children, scope.code.place(node))


_READERS: dict[str, Callable[[Interpreter, Node, VariableScope], Value]] = {
    **dict.fromkeys(("identifier", "shorthand_property_identifier", "this"), _name),
    **dict.fromkeys(("member_expression", "subscript_expression"), _member),
    **dict.fromkeys(("call_expression", "new_expression"), lambda m, n, s: calls.call_at(m, n, s)),
    **dict.fromkeys(FUNCTION_NODES, lambda _, node, scope: symbols.Function(node, scope)),
    **dict.fromkeys(ASSIGNMENT_NODES, _assignment),
    **dict.fromkeys(("jsx_element", "jsx_self_closing_element"), _jsx),
    **dict.fromkeys(
        ("jsx_text", "html_character_reference"), lambda _, n, __: constant(html.unescape(text_of(n)))
    ),
    "string": lambda _, node, __: constant(string_in(node)),
    "regex": lambda _, node, __: regex(*(text_of(node.child_by_field_name(f)) for f in ("pattern", "flags"))),
    "sequence_expression": lambda interpreter, node, scope: listed(interpreter, node, scope).items[-1],
    "ERROR": lambda interpreter, node, scope: symbols.Array(
        listed(interpreter, node, scope).items, is_open=True
    ),
    **dict.fromkeys(("class", "class_declaration"), _class),
    "number": _number,
    "template_string": _template,
    "array": _array,
    "object": _object,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "ternary_expression": _ternary,
    "await_expression": _awaited,
}
