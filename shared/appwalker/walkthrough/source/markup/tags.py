"""Reads HTML, Vue and Svelte files into trees of tags.

The tree is built from the parser's tokens: its own would close `<Input>` like `<input>`, and lose what
follows a mistake.
"""

import html
import re
from dataclasses import dataclass, field

from tree_sitter import Node

from appwalker.walkthrough.source.files.syntax import SourcePosition, SourceText

MAX_TAG_DEPTH = 100
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_CLOSED_BY_NEXT = ("option", "li", "p", "td", "th", "tr", "dd", "dt")
_MUSTACHE = re.compile(r"\{\{[^{}]*\}\}")
_HTML_TOKENS = ("start_tag", "self_closing_tag", "end_tag", "erroneous_end_tag")
_SVELTE_TOKENS = ("each_start", "each_end", "const_tag")
_TEXTS = ("text", "entity", "expression", "raw_text", "render_tag")


@dataclass
class Attribute:
    name: str
    value: str | None
    place: SourcePosition


@dataclass
class Tag:
    """Text has no name, and Svelte's blocks have their own: `#each`, `@const`."""

    name: str
    place: SourcePosition
    text: str = ""
    attributes: list[Attribute] = field(default_factory=list)
    children: list["Tag"] = field(default_factory=list)

    def attribute(self, name: str) -> str:
        return next((a.value or "" for a in self.attributes if a.name.lower() == name), "")


class MarkupFile:
    def __init__(self, text: str, file: str, dialect: str) -> None:
        self.dialect = dialect
        self._data = text.encode(errors="replace")
        # Marks that the grammar would trip over give way to others of the same length.
        is_svelte, start = dialect == "svelte", SourcePosition(file, 1)
        masked = text if is_svelte else _MUSTACHE.sub(lambda found: re.sub("[<>]", "~", found[0]), text)
        self.code = SourceText(masked.replace("&", "+"), "svelte" if is_svelte else "html", start)
        self.root = Tag("template", start)
        self.scripts: list[Tag] = []
        self._open = [self.root]
        waiting = [self.code.root]
        while waiting:
            node = waiting.pop()
            if node.type in _HTML_TOKENS + _SVELTE_TOKENS:
                self._token(node)
            elif node.type in _TEXTS:
                self._text(node)
            else:
                waiting += reversed(node.children)

    def _source(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")

    def _text(self, node: Node) -> None:
        text, place, siblings = self._source(node), self.code.place(node), self._open[-1].children
        siblings.append(Tag("slot", place) if node.type == "render_tag" else Tag("", place, text))

    def _token(self, node: Node) -> None:
        text, place = self._source(node), self.code.place(node)
        name = "".join(re.findall(r"^[<{]/?\s*([^\s/>}]*)", text))
        name = name.lower() if self.dialect == "html" else name
        if "end" in node.type:
            name = "#each" if node.type == "each_end" else name
            depths = (at for at in range(1, len(self._open)) if self._open[at].name == name)
            del self._open[max(depths, default=len(self._open)) :]
            return
        if name in _CLOSED_BY_NEXT and self._open[-1].name == name:
            self._open.pop()
        tag = Tag(name, place, text[len(name) + 1 : -1] if text[:1] == "{" else "")
        tag.attributes = [self._attribute(part) for part in node.children if part.type == "attribute"]
        (self.scripts if name == "script" else self._open[-1].children).append(tag)
        is_open = node.type in ("start_tag", "each_start") and not _VOID.fullmatch(name)
        if is_open and len(self._open) < MAX_TAG_DEPTH:
            self._open.append(tag)

    def _attribute(self, node: Node) -> Attribute:
        text, place = self._source(node), self.code.place(node)
        name, equals, value = (text, "", "") if text.startswith("{") else text.partition("=")
        value = value.strip()
        value = value[1:-1] if value[:1] in ("'", '"') else value
        value = value if "{" in value and self.dialect == "svelte" else html.unescape(value)
        return Attribute(name.strip(), value if equals else None, place)
