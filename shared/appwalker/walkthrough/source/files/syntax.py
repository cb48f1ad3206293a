"""Parses text with tree-sitter. The grammars are compiled into their packages."""

import re
from bisect import bisect_right
from functools import cache, cached_property
from importlib import import_module
from typing import Literal, NamedTuple

from tree_sitter import Language, Node, Parser

Grammar = Literal["typescript", "tsx", "html", "svelte"]
_ESCAPE = re.compile(r"\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
FUNCTION_NODES = ("arrow_function", "function_expression", "function_declaration", "method_definition")
ASSIGNMENT_NODES = ("assignment_expression", "augmented_assignment_expression", "update_expression")


class SourcePosition(NamedTuple):
    file: str
    line: int


class SourceText:
    """A file, or a part of one that begins at `start`."""

    def __init__(self, text: str, grammar: Grammar, start: SourcePosition) -> None:
        self.start = start
        data = text.encode(errors="replace")
        self.root = Parser(_language(grammar)).parse(data).root_node
        self._line_ends = [found.end() for found in re.finditer(b"\n", data)]

    def place(self, node: Node) -> SourcePosition:
        line = self.start.line + bisect_right(self._line_ends, node.start_byte)
        return SourcePosition(self.start.file, line)

    @cached_property
    def shared_variables(self) -> set[str]:
        """Those that a function changes without having declared them. It may run at any time."""
        declared, changed, waiting = set(), set(), [(self.root, 0)]
        while waiting:
            node, function = waiting.pop()
            if node.type in ("variable_declarator", "required_parameter"):
                declared.add((text_of(node.named_child(0)), function))
            elif node.type in ASSIGNMENT_NODES and function:
                changed.add((text_of(node.named_child(0)), function))
            function = node.id if node.type in FUNCTION_NODES else function
            waiting += ((part, function) for part in node.named_children)
        return {name for name, _ in changed - declared}


@cache
def _language(grammar: Grammar) -> Language:
    if grammar in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def parts(node: Node | None) -> list[Node]:
    return [part for part in node.named_children if part.type != "comment"] if node else []


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        digits = found[1] or found[2] or found[3]
        return chr(int(digits, 16)) if digits else _ESCAPED.get(found[4], found[4])

    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def string_in(node: Node | None) -> str:
    """A name, or what stands between a string's quotes."""
    return unescaped(text_of(node)[1:-1]) if node and node.type == "string" else text_of(node)
