"""Sends a call to what can tell its result."""

from __future__ import annotations

from tree_sitter import Node

from appwalker.walkthrough.source.files.syntax import SourcePosition, text_of
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script import complaints, expressions, members, statements, symbols
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.symbols import Value, VariableScope
from appwalker.walkthrough.source.terms import NOTHING, constant, negated

_NOWHERE = SourcePosition("", 0)


def call_at(interpreter: Interpreter, node: Node, scope: VariableScope) -> Value:
    callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    given = node.child_by_field_name("arguments")
    if not callee or (given and given.type != "arguments"):
        return expressions.evaluate(interpreter, given, scope)
    is_method = callee.type == "member_expression"
    target = callee.child_by_field_name("object") if is_method else callee
    named = (is_method and callee.child_by_field_name("property")) or callee
    owner = expressions.evaluate(interpreter, target, scope)
    arguments = expressions.listed(interpreter, given, scope).items
    link = symbols.Link(text_of(named), arguments, scope.code.place(named))
    complaints.note_call(interpreter, text_of(callee)[-80:], link)
    if not is_method:
        return call(interpreter, owner, link.arguments, place=link.place)
    result = _method(interpreter, owner, link)
    is_date = isinstance(owner, Term) and link.method.startswith("set")
    if is_date and target and target.type == "identifier" and owner != NOTHING:
        expressions.assign(interpreter, text_of(target), result, scope)
    return result


def call(
    interpreter: Interpreter,
    callee: Value,
    arguments: list[Value],
    this: Value | None = None,
    place: SourcePosition = _NOWHERE,
) -> Value:
    with interpreter.deeper():
        match callee:
            case symbols.Function():
                return statements.run_function(interpreter, callee, arguments, this)
            case symbols.Native():
                return callee.call(arguments)
            case symbols.Foreign():
                link = symbols.Link(callee.last, arguments, place)
                return interpreter.call_foreign(interpreter, callee, link)
            case symbols.Branches():
                with interpreter.assuming(callee.test):
                    yes = call(interpreter, callee.yes, arguments, this, place)
                with interpreter.assuming(negated(callee.test)):
                    no = call(interpreter, callee.no, arguments, this, place)
                    return symbols.choose(callee.test, yes, no)
    return symbols.Foreign("a call", inputs=tuple(map(symbols.as_term, arguments)))


def _method(interpreter: Interpreter, owner: Value, link: symbols.Link) -> Value:
    with interpreter.deeper():
        match owner:
            case symbols.Branches():
                yes = _method(interpreter, owner.yes, link)
                return symbols.choose(owner.test, yes, _method(interpreter, owner.no, link))
            case symbols.Function() if link.method == "bind" and len(link.arguments) == 1:
                return owner
            case symbols.Schema():
                return interpreter.call_schema(interpreter, owner, link)
            case symbols.Array():
                return members.array_method(interpreter, owner, link.method, link.arguments)
            case Term() if link.method != "addEventListener":
                return members.term_method(interpreter, owner, link.method, link.arguments)
            case Term():
                callee: Value = symbols.Foreign(link.method, inputs=(owner,))
            case _:
                callee = members.member(interpreter, owner, constant(link.method))
        return call(interpreter, callee, link.arguments, owner, link.place)


def listener(interpreter: Interpreter, handler: Value, target: Term | None = None) -> symbols.Native:
    """A handler that is named for the element that it listens to, where that is known."""
    name = str(target.value) if target and target.op == "field" else ""
    return symbols.Native(lambda arguments: call(interpreter, handler, arguments), name)
