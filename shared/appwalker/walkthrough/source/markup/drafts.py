"""What one element says about a field."""

import re
from dataclasses import dataclass, field

from appwalker.records.surface import FormField, Option
from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.joining import attribute_rules
from appwalker.walkthrough.source.markup.templates import MODEL
from appwalker.walkthrough.source.names import dotted
from appwalker.walkthrough.source.operations import as_text
from appwalker.walkthrough.source.records import Rule, Term
from appwalker.walkthrough.source.script.expressions import spread_into
from appwalker.walkthrough.source.script.symbols import (
    Array,
    Element,
    Foreign,
    Object,
    Value,
    literal,
    prop,
    words_of,
)
from appwalker.walkthrough.source.terms import NOTHING, fields_in

INPUTS = ("input", "select", "textarea")
_FIELD_TAG = re.compile(
    r"input|field(?!set)|select|text(?:area|box)|check|radio|switch|picker|control|combo|slider|upload|editor"
    r"|form.?(?:item|group)|password|toggle|autocomplete|dropdown|provider",
    re.IGNORECASE,
)
_OTHER_TAG = re.compile(
    r"error|message|icon|array|label|option|trigger|content|value|(?<!form)(?<!form\W)item", re.I
)
_SERVER_TEMPLATE = re.compile(r"\{[{%]|<[%?]|\$\{")
_HOLDER = re.compile(r"^(?:\w*(?:form|data|state|values|model)\w*\.)+", re.IGNORECASE)
_BUTTONS = ("submit", "button", "reset", "image", "hidden")


@dataclass
class Checks:
    key: str
    value: Value
    place: SourcePosition


@dataclass(eq=False)
class Draft:
    place: SourcePosition
    name: str = ""
    id: str = ""
    label: str = ""
    placeholder: str = ""
    type: str = ""
    models: list[str] = field(default_factory=list)
    """The variables that hold its value."""
    options: list[Option] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    checks: list[Checks] = field(default_factory=list)

    @property
    def key(self) -> str:
        held = (_HOLDER.sub("", model) for model in self.models)
        return self.name or next(held, "") or self.id

    @property
    def title(self) -> str:
        return self.key or self.label or self.placeholder

    def absorb(self, other: "Draft") -> None:
        self.name, self.id = self.name or other.name, self.id or other.id
        self.label, self.type = self.label or other.label, self.type or other.type
        self.placeholder = self.placeholder or other.placeholder
        self.models += other.models
        self.options += [option for option in other.options if option not in self.options]
        self.rules += other.rules
        self.checks += [c for c in other.checks if all(c.value is not own.value for own in self.checks)]


def attribute(element: Element, *names: str) -> str:
    return words_of(prop(element.attributes, *names), "*")


def text_in(value: Value, depth: int = 4) -> str:
    """Without the text of a list of options."""
    inner = value.items if isinstance(value, Array) else []
    if isinstance(value, Element) and value.tag not in INPUTS:
        inner = value.children
    texts = [text_in(item, depth - 1) for item in inner[:12]] if depth else []
    return " ".join((words_of(value) or " ".join(texts)).split())[:200]


def is_option(element: Element) -> bool:
    is_named_so = re.search(r"option$|item$|radio(?:button)?$", element.tag, re.IGNORECASE)
    is_unnamed_value = attribute(element, "value") and not attribute(element, "name")
    return element.tag == "option" or bool(is_named_so and is_unnamed_value)


def draft_of(element: Element) -> Draft | None:
    given, tag = element.attributes, element.tag
    if isinstance(registered := prop(given, "ref", "inputRef"), Object) and "rules" in registered.props:
        spread_into(given, registered)
    kind = attribute(element, "type").lower() or (tag if tag in INPUTS[1:] else "")
    models = _models(prop(given, MODEL, "checked", "value", "modelValue", "ref"))
    is_marked = any(key in given.props for key in (MODEL, "rules", "control", "register"))
    is_component = element.component is not None or "-" in tag
    is_named_so = bool(_FIELD_TAG.search(tag)) and not _OTHER_TAG.search(tag)
    is_labelled = bool(attribute(element, "name") and attribute(element, "label"))
    is_field = tag in INPUTS or (is_component and (is_marked or is_named_so or is_labelled))
    if kind in _BUTTONS or not is_field:
        return None
    draft = Draft(
        element.place,
        name=dotted(attribute(element, "name", "prop", "path")),
        id=attribute(element, "id"),
        label=text_in(prop(given, "label", "aria-label", "ariaLabel")),
        placeholder=attribute(element, "placeholder"),
        type=kind,
        models=models,
    )
    if not is_component or isinstance(element.component, Foreign):
        draft.rules = _attribute_rules(element, kind)
    listed = prop(given, "options", "items")
    for item in listed.items if isinstance(listed, Array) else ():
        value = words_of(prop(item, "value")) or words_of(item)
        draft.options += [Option(label=words_of(prop(item, "label")) or value, value=value)] if value else []
    for key in ("rules", "validate", "validators", "validation"):
        if prop(given, key) != NOTHING:
            draft.checks.append(Checks(key, given.props[key], given.places.get(key, element.place)))
    return draft


def _models(value: Value) -> list[str]:
    if isinstance(value, Foreign):
        tail = re.search(r"(?:values|data|form)\.([\w.*]+)$", value.name, re.IGNORECASE)
        return [tail[1]] if tail and tail[1] != "value" else []
    return fields_in(value)[:1] if isinstance(value, Term) and value.op in ("field", "||", "??") else []


def _attribute_rules(element: Element, kind: str) -> list[Rule]:
    def size(*names: str) -> int | None:
        return int(text) if re.fullmatch(r"[0-9]{1,9}", text := attribute(element, *names)) else None

    def known(name: str) -> str:
        text = as_text(literal(prop(element.attributes, name)))
        return "" if _SERVER_TEMPLATE.search(text) else text

    stated = FormField(
        kind=kind,
        min_length=size("minLength", "minlength"),
        max_length=size("maxLength", "maxlength"),
        pattern=known("pattern"),
        min=known("min"),
        max=known("max"),
        step=known("step"),
    )
    rules = list(attribute_rules(stated))
    if literal(prop(element.attributes, "required")) not in (None, False):
        rules.insert(0, Rule(kind="required"))
    place = {"origin": "markup", "file": element.place.file, "line": element.place.line}
    return [rule.model_copy(update=place) for rule in rules]
