"""Turns a tree of tags into elements, with the bindings of Vue and Svelte worked out."""

import html
import re

from appwalker.walkthrough.source.files.syntax import SourcePosition, SourceText, first_part, parts
from appwalker.walkthrough.source.markup.tags import Attribute, Tag
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.expressions import STYLING, evaluate, spread_into
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.members import member
from appwalker.walkthrough.source.script.statements import run_all
from appwalker.walkthrough.source.script.symbols import Value, VariableScope
from appwalker.walkthrough.source.terms import NOTHING, TRUE, applied, constant

MODEL = "(model)"
"""The attribute that holds what `v-model` or `bind:value` names."""
_HOLES = {"vue": r"\{\{(.*?)\}\}", "svelte": r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}", "html": r"(?!)()"}
_V_FOR = re.compile(r"\(?(?P<names>.*?)\)?\s(?:in|of)\s(?P<list>.*)", re.DOTALL)
_EACH = re.compile(r"(?P<list>.*?)\sas\s(?P<names>[^(]*)(?:\(.*)?", re.DOTALL)
_HANDLER = re.compile(r"(?:@|v-on:|on:?)(submit|click)\b.*")
_BINDING = re.compile(r"v-model\b.*|bind:(?:value|checked|group|files)")
MAX_BINDING_CHARS = 4000


class Template:
    def __init__(self, interpreter: Interpreter, dialect: str, props: Value) -> None:
        self._interpreter, self._dialect, self._props = interpreter, dialect, props

    def render(self, tag: Tag, scope: VariableScope, repeated: bool = False) -> Value:
        with self._interpreter.deeper():
            if not tag.name:
                return self._text(html.unescape(tag.text[:MAX_BINDING_CHARS]), tag.place, scope)
            if tag.name == "@const":
                code = self._code(f"const {tag.text}", tag.place)
                run_all(self._interpreter, parts(code.root), VariableScope(code, scope, scope.names))
                return NOTHING
            loop = _EACH.fullmatch(tag.text[:500]) or _V_FOR.fullmatch(tag.attribute("v-for")[:500])
            if loop and not repeated:
                return self._repeat(tag, loop["names"], loop["list"], scope)
            children = [self.render(child, scope) for child in tag.children if child.name != "style"]
            if tag.name == "slot":
                return symbols.Array([symbols.prop(self._props, "children"), *children])
            attributes = symbols.Object()
            for attribute in tag.attributes:
                self._attribute(attribute, attributes, scope)
            component = self._component(tag.name, scope)
            return symbols.Element(tag.name, component, attributes, children, tag.place)

    def _code(self, text: str, place: SourcePosition) -> SourceText:
        self._interpreter.spend(5 + len(text) // 20)
        return SourceText(text, "typescript", place)

    def _value(self, text: str, place: SourcePosition, scope: VariableScope) -> Value:
        code = self._code(f"({text})", place)
        return evaluate(self._interpreter, first_part(code.root), VariableScope(code, scope))

    def _text(self, text: str, place: SourcePosition, scope: VariableScope) -> Value:
        pieces = re.split(_HOLES[self._dialect], text, flags=re.DOTALL)
        if len(pieces) == 3 and not pieces[0] and not pieces[2]:
            return self._value(pieces[1], place, scope)
        whole = constant("")
        for at, piece in enumerate(pieces):
            term = symbols.as_term(self._value(piece, place, scope)) if at % 2 else constant(piece)
            whole = applied("+", whole, term)
        return whole

    def _repeat(self, tag: Tag, names: str, listed: str, scope: VariableScope) -> Value:
        whole = self._value(listed, tag.place, scope)
        variables = ", ".join(re.findall(r"[\w$]+", names))
        binder = self._value(f"({names}) => ({{{variables}}})", tag.place, scope)
        rounds: list[list[Value]] = [[symbols.Foreign("item"), symbols.Foreign("index")]]
        if isinstance(whole, symbols.Array | symbols.Object):
            entries = enumerate(whole.items) if isinstance(whole, symbols.Array) else whole.props.items()
            rounds = [[item, constant(key)] for key, item in entries] or rounds
        bound = (call(self._interpreter, binder, arguments) for arguments in rounds)
        tables = (b.props if isinstance(b, symbols.Object) else {} for b in bound)
        scopes = (VariableScope(scope.code, scope, table) for table in tables)
        return symbols.Array([self.render(tag, inner, repeated=True) for inner in scopes])

    def _component(self, name: str, scope: VariableScope) -> Value | None:
        if self._dialect == "html" or re.fullmatch(r"[#a-z][a-z\d:]*|", name):
            return None
        first, *rest = camel(name).split(".")
        found = scope.find(first[:1].upper() + first[1:]) or symbols.Foreign(name)
        for key in rest:
            found = member(self._interpreter, found, constant(key))
        return found

    def _attribute(self, attribute: Attribute, into: symbols.Object, scope: VariableScope) -> None:
        name, text, place = attribute.name, (attribute.value or "")[:MAX_BINDING_CHARS], attribute.place
        is_svelte = self._dialect == "svelte"
        key = re.sub(r"^(?:v-bind)?:|\..*", "", name)
        code = text.strip()[1:-1] if is_svelte else text
        if name.startswith("{...") or name == "v-bind":
            spread_into(into, self._value(name[4:-1] if is_svelte else text, place, scope))
            return
        is_unread = key[:2] in ("v-", "on") and not (_BINDING.fullmatch(name) or _HANDLER.fullmatch(name))
        if key in STYLING or key.startswith(("#", "class:", "use:")) or is_unread:
            return
        value: Value
        if name.startswith("{"):
            key, value = name[1:-1].strip(), self._value(name[1:-1], place, scope)
        elif _BINDING.fullmatch(name):
            key, value = MODEL, self._value(code or name[5:], place, scope)
        elif handler := _HANDLER.fullmatch(name):
            key, value = f"on{handler[1].title()}", self._handler(code, place, scope)
        elif name.startswith((":", "v-bind:")):
            value = self._value(text or camel(key), place, scope)
        elif attribute.value is None:
            value = TRUE
        else:
            value = self._text(text, place, scope) if is_svelte else constant(text)
        key = key.lower() if self._dialect == "html" and key[:2] != "on" else camel(key)
        into.props[key], into.places[key] = value, place

    def _handler(self, text: str, place: SourcePosition, scope: VariableScope) -> Value:
        """Either a function, or code to run when the event comes."""

        def handle(arguments: list[Value]) -> Value:
            value = self._value(text.strip().removeprefix("return ").rstrip(";"), place, scope)
            is_callable = isinstance(value, symbols.Function | symbols.Native)
            return call(self._interpreter, value, arguments, scope.find("this")) if is_callable else value

        return symbols.Native(handle)


def camel(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)
