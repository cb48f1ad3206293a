"""Sends a call to what can tell its result."""

from __future__ import annotations

from tree_sitter import Node

from appwalker.form_source.files.syntax import Place, text_of
from appwalker.form_source.libraries import chains, hooks
from appwalker.form_source.records import Term
from appwalker.form_source.script import complaints, expressions, members, statements
from appwalker.form_source.script.machine import Machine
from appwalker.form_source.script.symbols import (
    Array,
    Choice,
    Foreign,
    Function,
    Link,
    Native,
    Schema,
    Scope,
    Value,
    as_term,
    choose,
)
from appwalker.form_source.terms import NOTHING, constant, negated

_NOWHERE = Place("", 0)


def call_at(machine: Machine, node: Node, scope: Scope) -> Value:
    callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    given = node.child_by_field_name("arguments")
    if not callee or (given and given.type != "arguments"):
        return expressions.evaluate(machine, given, scope)
    is_method = callee.type == "member_expression"
    target = callee.child_by_field_name("object") if is_method else callee
    named = (is_method and callee.child_by_field_name("property")) or callee
    owner = expressions.evaluate(machine, target, scope)
    link = Link(text_of(named), expressions.listed(machine, given, scope).items, scope.code.place(named))
    complaints.note_call(machine, text_of(callee)[-80:], link)
    if not is_method:
        return call(machine, owner, link.arguments, place=link.place)
    result = _method(machine, owner, link)
    is_date = isinstance(owner, Term) and link.method.startswith("set")
    if is_date and target and target.type == "identifier" and owner != NOTHING:
        expressions.assign(machine, text_of(target), result, scope)
    return result


def call(
    machine: Machine,
    callee: Value,
    arguments: list[Value],
    this: Value | None = None,
    place: Place = _NOWHERE,
) -> Value:
    with machine.deeper():
        match callee:
            case Function():
                return statements.run_function(machine, callee, arguments, this)
            case Native():
                return callee.call(arguments)
            case Foreign():
                link = Link(callee.last, arguments, place)
                return chains.started(callee, link) or hooks.call_foreign(machine, callee, link)
            case Choice():
                with machine.assuming(callee.test):
                    yes = call(machine, callee.yes, arguments, this, place)
                with machine.assuming(negated(callee.test)):
                    return choose(callee.test, yes, call(machine, callee.no, arguments, this, place))
    return Foreign("a call", inputs=tuple(map(as_term, arguments)))


def _method(machine: Machine, owner: Value, link: Link) -> Value:
    with machine.deeper():
        match owner:
            case Choice():
                return choose(owner.test, _method(machine, owner.yes, link), _method(machine, owner.no, link))
            case Function() if link.method == "bind" and len(link.arguments) == 1:
                return owner
            case Schema():
                return chains.continued(machine, owner, link)
            case Array():
                return members.array_method(machine, owner, link.method, link.arguments)
            case Term() if link.method != "addEventListener":
                return members.term_method(machine, owner, link.method, link.arguments)
        callee = (
            Foreign(link.method, inputs=(owner,))
            if isinstance(owner, Term)
            else members.member(machine, owner, constant(link.method))
        )
        return call(machine, callee, link.arguments, owner, link.place)


def listener(machine: Machine, handler: Value, target: Term | None = None) -> Native:
    """A handler that is named for the element that it listens to, where that is known."""
    name = str(target.value) if target and target.op == "field" else ""
    return Native(lambda arguments: call(machine, handler, arguments), name)
