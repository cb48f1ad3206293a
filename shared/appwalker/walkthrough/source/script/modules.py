"""A file's top level: its imports, its exports, and its names, which are worked out when first asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

from tree_sitter import Node

from appwalker.walkthrough.source.files.syntax import SourceText, first_part, parts, string_in, text_of
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.expressions import evaluate, part
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.statements import bind, declared_value
from appwalker.walkthrough.source.script.symbols import Foreign, Namespace, Object, Value, VariableScope
from appwalker.walkthrough.source.terms import constant

Importer = Callable[[str], Namespace | None]
"""What a specifier leads to, or None for what is not in the folder."""


class Module:
    def __init__(self, interpreter: Interpreter, code: SourceText, importer: Importer) -> None:
        self._interpreter, self._importer = interpreter, importer
        self.scope = VariableScope(code, fallback=self._work_out)
        self.own_names: list[str] = []
        self._pending: dict[str, Callable[[], Value | None]] = {}
        self._exports: dict[str, str] = {}
        self._passed_on: list[str] = []
        self._asked: set[str] = set()
        for node in top_level(code.root):
            self._declare(node)

    def export(self, name: str) -> Value | None:
        if name in self._asked:
            return None
        self._asked.add(name)
        try:
            others = (self._importer(specifier) for specifier in self._passed_on)
            found = self.scope.find(self._exports.get(name, name))
            return found or next(filter(None, (other.export(name) for other in others if other)), None)
        finally:
            self._asked.discard(name)

    def known_names(self, wanted: re.Pattern[str]) -> list[str]:
        """Its own, and those of its imports that `wanted` finds something in."""
        imported = (name for name in (*self._pending, *self.scope.names) if wanted.search(name))
        return list(dict.fromkeys([*self.own_names, *imported]))

    def _work_out(self, name: str) -> Value | None:
        if not (work := self._pending.pop(name, None)):
            return None
        try:
            with self._interpreter.watching(), self._interpreter.deeper():
                return self.scope.names.setdefault(name, work() or Foreign(name))
        finally:
            if name not in self.scope.names:
                self._pending[name] = work

    def _declare(self, node: Node) -> None:
        match node.type:
            case "import_statement":
                self._import(node)
            case "export_statement":
                self._export(node)
            case "function_declaration" | "class_declaration":
                name = text_of(node.child_by_field_name("name"))
                self._own(name, partial(evaluate, self._interpreter, node, self.scope))
            case "enum_declaration":
                self._own(text_of(node.child_by_field_name("name")), partial(self._enum, node))
            case "lexical_declaration" | "variable_declaration":
                for declarator in parts(node):
                    for name in re.findall(r"[\w$]+", text_of(declarator.child_by_field_name("name"))):
                        self._own(name, partial(self._variable, declarator, name))

    def _own(self, name: str, work: Callable[[], Value | None]) -> None:
        self._pending[name] = work
        self.own_names.append(name)

    def _variable(self, declarator: Node, name: str) -> Value | None:
        value = declarator.child_by_field_name("value")
        if required := re.fullmatch(r"""require\(["']([^"']+)["']\)""", text_of(value)):
            found = self._imported(required[1], "*", name)
        else:
            found = declared_value(self._interpreter, declarator, self.scope)
        bind(self._interpreter, declarator.child_by_field_name("name"), found, self.scope)
        return self.scope.names.get(name)

    def _enum(self, node: Node) -> Value:
        members, number = Object(), 0.0
        for entry in parts(node.child_by_field_name("body")):
            has_value = entry.type == "enum_assignment"
            value = part(self._interpreter, entry, "value", self.scope) if has_value else constant(number)
            members.props[string_in(entry.child_by_field_name("name") or entry)] = value
            number = last + 1 if isinstance(last := symbols.literal(value), float) else number
        return members

    def _import(self, node: Node) -> None:
        specifier = string_in(node.child_by_field_name("source"))
        for clause in parts(first_part(node)):
            if clause.type == "named_imports":
                pairs = _renamings(clause)
            else:
                is_all = clause.type == "namespace_import"
                pairs = [("*" if is_all else "default", text_of(first_part(clause) or clause))]
            for name, local in pairs:
                self._pending[local] = partial(self._imported, specifier, name, local)

    def _export(self, node: Node) -> None:
        specifier = string_in(node.child_by_field_name("source"))
        clause = next((p for p in parts(node) if p.type in ("export_clause", "namespace_export")), None)
        if declaration := node.child_by_field_name("declaration"):
            self._declare(declaration)
            if any(word.type == "default" for word in node.children):
                self._exports["default"] = text_of(declaration.child_by_field_name("name"))
        elif node.child_by_field_name("value"):
            self._own("default", partial(part, self._interpreter, node, "value", self.scope))
        elif clause is None:
            self._passed_on.append(specifier)
        else:
            is_list = clause.type == "export_clause"
            for name, public in _renamings(clause) if is_list else [("*", text_of(first_part(clause)))]:
                self._exports[public] = f"export {public}" if specifier else name
                self._pending[f"export {public}"] = partial(self._imported, specifier, name, public)

    def _imported(self, specifier: str, name: str, local: str) -> Value:
        namespace = self._importer(specifier)
        found = namespace if name == "*" else namespace and namespace.export(name)
        return found or Foreign(local if name in ("*", "default") else name, specifier)


def top_level(root: Node) -> Iterator[Node]:
    """With what the parser could make out within a syntax error."""
    waiting = parts(root)[::-1]
    while waiting:
        if (node := waiting.pop()).type == "ERROR":
            waiting += parts(node)[::-1]
        else:
            yield node


def _renamings(clause: Node) -> list[tuple[str, str]]:
    names = ((e.child_by_field_name("name"), e.child_by_field_name("alias")) for e in parts(clause))
    return [(string_in(name), string_in(alias or name)) for name, alias in names]
