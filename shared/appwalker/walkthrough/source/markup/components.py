"""A Vue, Svelte or HTML file as a component: given props, it gives elements."""

import re
from collections.abc import Callable

from tree_sitter import Node

from appwalker.walkthrough.source.files.syntax import SourceText, parts, text_of
from appwalker.walkthrough.source.markup.tags import MarkupFile, Tag
from appwalker.walkthrough.source.markup.templates import Template
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.expressions import part
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.modules import Module, top_level
from appwalker.walkthrough.source.script.statements import run
from appwalker.walkthrough.source.script.symbols import Value, VariableScope
from appwalker.walkthrough.source.terms import NOTHING, field

_BOUND = re.compile(r"""(?:v-model[\w.:-]*=["']|bind:(?:value|checked|group)=["']?\{|bind:)\s*([\w$]+)""")
_CHANGED = re.compile(r"""(?:\bthis\.|["'])([\w$]++)\s*(?:=(?![=>])|\+\+|--|[+-]=)""")


def script_of(document: MarkupFile) -> SourceText:
    """All of its own scripts as one, each on the lines that it has in the file."""
    text, line = "", 1
    for script in document.scripts:
        for body in script.children if _is_javascript(script) else ():
            text += ";" + "\n" * max(body.place.line - line, 0) + body.text
            line = max(body.place.line, line) + body.text.count("\n")
    return SourceText(text, "typescript", document.code.start)


def _is_javascript(script: Tag) -> bool:
    return re.search("json|template|importmap|html", script.attribute("type")) is None


class Component:
    def __init__(
        self,
        interpreter: Interpreter,
        document: MarkupFile,
        text: str,
        module: Module,
        linked: Callable[[], list[Module]],
        registered: Callable[[str], Value | None],
    ) -> None:
        """`linked` are the scripts that a page loads. `registered` finds a component without an import."""
        self._interpreter, self._document, self._module = interpreter, document, module
        self._linked, self._registered = linked, registered
        self._bound = set(_BOUND.findall(text))
        self._changed = set(_CHANGED.findall(text))

    def instance(self, arguments: list[Value]) -> Value:
        props = symbols.nth(arguments, 0)
        given = props.props if isinstance(props, symbols.Object) else {}
        getter = symbols.Native(lambda _: props)
        outer = VariableScope(self._module.scope.code, self._module.scope, fallback=given.get)
        names: dict[str, Value] = {
            "defineProps": getter,
            "$props": getter,
            "$attrs": props,
            "$$restProps": props,
        }
        scope = VariableScope(outer.code, outer, names)
        for module in self._linked():
            self._run(VariableScope(module.scope.code, module.scope, names), {})
        self._run(scope, given)
        self._add_options(scope, props)
        inner = VariableScope(scope.code, fallback=lambda name: scope.find(name) or self._registered(name))
        return Template(self._interpreter, self._document.dialect, props).render(self._document.root, inner)

    def _run(self, scope: VariableScope, given: dict[str, Value]) -> None:
        nodes = list(top_level(scope.code.root))
        for node in nodes:
            if node.type == "function_declaration":
                scope.names[text_of(node.child_by_field_name("name"))] = symbols.Function(node, scope)
        for node in nodes:
            declaration = node.child_by_field_name("declaration")
            run(self._interpreter, declaration or node, scope)
            for declarator in parts(declaration or node):
                name = text_of(declarator.child_by_field_name("name"))
                if declaration and name in given:
                    scope.names[name] = given[name]
                elif name in self._bound and self._is_plain(declarator.child_by_field_name("value")):
                    scope.names[name] = field(name)
            if node.type == "export_statement" and node.child_by_field_name("value"):
                scope.names["default"] = part(self._interpreter, node, "value", scope)

    def _is_plain(self, node: Node | None) -> bool:
        """In Svelte 4, any variable that an input is bound to is state."""
        return self._document.dialect == "svelte" and (node is None or node.type != "call_expression")

    def _add_options(self, scope: VariableScope, props: Value) -> None:
        """Vue's options API."""
        options = scope.names.get("default", NOTHING)
        if not isinstance(options, symbols.Object):
            return
        this = scope.names["this"] = symbols.Object(scope.names, is_open=True)
        for key in ("components", "methods", "setup", "data"):
            group = symbols.prop(options, key)
            group = (
                call(self._interpreter, group, [props], this)
                if isinstance(group, symbols.Function)
                else group
            )
            for name, value in group.props.items() if isinstance(group, symbols.Object) else ():
                is_changed = key == "data" and name in self._changed and isinstance(value, Term)
                value = symbols.Foreign(name) if is_changed else value
                scope.names[name] = field(name) if key == "data" and name in self._bound else value
        computed = symbols.prop(options, "computed")
        for name, value in computed.props.items() if isinstance(computed, symbols.Object) else ():
            scope.names[name] = call(self._interpreter, value, [], this)
