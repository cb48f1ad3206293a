"""Goes through a component's elements, into the components that it uses, and groups the fields into forms."""

import re
from dataclasses import dataclass, field, replace

from appwalker.records.surface import Option
from appwalker.text.words import says
from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries.hooks import declare_checks
from appwalker.walkthrough.source.markup.drafts import Draft, attribute, draft_of, is_option, text_in
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.interpreter import Declared, Exhausted, Interpreter, Notes
from appwalker.walkthrough.source.script.symbols import Value

_FORM_TAG = re.compile(r"(?:^|[a-zA-Z.-])Form(?:ik)?$|(?:^|[.-])form$")
_HANDLERS = ("onSubmit", "onFinish", "action")
_MAX_SELF_NESTING = 3


@dataclass
class FormContent:
    """What lies within a form, or within any other element."""

    drafts: list[Draft] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    noticed: Notes = field(default_factory=Notes)
    overheard: Notes = field(default_factory=Notes)
    """The part of `noticed` that comes from the code around a form, and may be meant for another."""
    ids: set[str] = field(default_factory=set)
    name: str = ""
    place: SourcePosition = field(default_factory=lambda: SourcePosition("", 0))

    def add(self, other: "FormContent") -> None:
        self.drafts += other.drafts
        self.options += other.options
        self.ids |= other.ids
        self.hear(other.noticed)

    def hear(self, noticed: Notes) -> None:
        self.noticed.declared += noticed.declared
        self.noticed.handlers += noticed.handlers
        self.noticed.clicks += noticed.clicks
        self.noticed.complaints += noticed.complaints


class Outline:
    def __init__(self, interpreter: Interpreter) -> None:
        self.forms: list[FormContent] = []
        self.too_deep: list[symbols.Element] = []
        self._interpreter = interpreter
        self._around: list[tuple[object, str, Notes]] = []
        """The components that are being gone through, the outermost first."""
        self._seen: set[symbols.Element] = set()
        self._in_form = False
        self._label = ""
        self._labels: dict[str, str] = {}

    def read(self, component: Value, name: str, place: SourcePosition) -> None:
        loose = self._expand(component, symbols.Foreign("props"), name, place)
        if loose.drafts:
            self._close(loose, name, place)

    def _expand(self, component: Value, props: Value, name: str, place: SourcePosition) -> FormContent:
        identity = component.node if isinstance(component, symbols.Function) else component
        if sum(known == identity for known, _, _ in self._around) >= _MAX_SELF_NESTING:
            return FormContent()
        with self._interpreter.watching() as noticed:
            drawn = call(self._interpreter, component, [props])
        self._around.append((identity, name, noticed))
        count = len(self.forms)
        try:
            content = self._walk(drawn)
        finally:
            self._around.pop()
        if len(self.forms) == count or content.drafts:
            content.hear(noticed)
            if not self._in_form and any(not declared.name for declared in noticed.declared):
                self._close(content, name, place)
                return FormContent()
        return content

    def _close(self, content: FormContent, name: str, place: SourcePosition) -> None:
        around = FormContent()
        for _, _, noticed in reversed(self._around):
            around.hear(noticed)
        content.hear(around.noticed)
        content.overheard = around.noticed
        for draft in content.drafts:
            draft.label = self._labels.get(draft.id) or draft.label
        content.name, content.place = name, place
        self.forms.append(content)

    def _walk(self, value: Value) -> FormContent:
        content = FormContent()
        if isinstance(value, symbols.Element | symbols.Array | symbols.Branches | symbols.Function):
            with self._interpreter.deeper():
                if isinstance(value, symbols.Element):
                    return self._element(value) if value not in self._seen else content
                if isinstance(value, symbols.Function):
                    return self._expand(value, symbols.Foreign("props"), "", value.place)
                for inner in value.items if isinstance(value, symbols.Array) else (value.yes, value.no):
                    content.add(self._walk(inner))
        return content

    def _element(self, element: symbols.Element) -> FormContent:
        self._seen.add(element)
        is_own = isinstance(element.component, symbols.Function | symbols.Native)
        is_form = bool(_FORM_TAG.search(element.tag))
        opens = is_form and not is_own and not self._in_form
        draft = None if is_form else draft_of(element)
        if element.tag.lower().endswith("label"):
            children = [*element.children, symbols.prop(element.attributes, "children")]
            self._label = text_in(symbols.Array(children))
            if target := attribute(element, "htmlFor", "for"):
                self._labels[target] = self._label
        label = self._label
        self._in_form |= opens
        content = self._inside(element, is_own)
        content.ids |= {attribute(element, "id")} - {""}
        if is_form and not is_own:
            with self._interpreter.watching() as noticed:
                declare_checks(self._interpreter, element.attributes, symbols.Link("", [], element.place))
                table = symbols.prop(element.attributes, "rules")
                for name, rules in table.props.items() if isinstance(table, symbols.Object) else ():
                    noticed.declared.append(Declared(rules, element.place, name))
            content.hear(noticed)
        props = element.attributes.props
        content.noticed.handlers += [props[key] for key in _HANDLERS if key in props]
        if click := props.get("onClick"):
            (content.noticed.handlers if _sends(element) else content.noticed.clicks).append(click)
        if opens:
            self._in_form = False
            around = next((name for _, name, _ in reversed(self._around) if name), "")
            self._close(content, attribute(element, "id", "name") or around, element.place)
            return FormContent()
        if is_option(element) and not (draft and draft.models):
            text = text_in(symbols.Array(element.children)) or attribute(element, "label") or label
            value = attribute(element, "value") if "value" in props else text
            return FormContent(options=[Option(label=text, value=value)] if text else [])
        if draft:
            self._settle(draft, content, element, label)
        return content

    def _inside(self, element: symbols.Element, is_own: bool) -> FormContent:
        content, given = FormContent(), element.attributes
        if element.component and is_own:
            children = element.children[0] if len(element.children) == 1 else symbols.Array(element.children)
            props = replace(given, props=given.props | ({"children": children} if element.children else {}))
            in_form = self._in_form
            try:
                content = self._expand(element.component, props, element.tag, element.place)
            except Exhausted:
                if self._interpreter.steps_left < 0:
                    raise
                # One widget that is too deep must not cost the form around it.
                self._in_form = in_form
                self.too_deep.append(element)
        drawing = ("render", "children", "as")
        drawn = [v for k, v in given.props.items() if isinstance(v, symbols.Element) or k in drawing]
        for inner in (*element.children, *drawn):
            if not (isinstance(inner, symbols.Function) and content.drafts and is_own):
                content.add(self._walk(inner))
        return content

    def _settle(self, draft: Draft, content: FormContent, element: symbols.Element, label: str) -> None:
        """An element around one field, or around none, is that field. One around several is only a group."""
        names = {inner.name for inner in content.drafts} - {"", draft.name}
        is_group = len(content.drafts) > 1 and (len(names) > 1 or not (draft.name or draft.models))
        if is_group or (names and draft.name):
            return
        for inner in content.drafts:
            draft.absorb(inner)
        draft.label, self._label = draft.label or label or self._label, ""
        draft.options += [option for option in content.options if option not in draft.options]
        if draft.type == "radio" and not content.drafts:
            draft.options, draft.label = [Option(label=draft.label, value=attribute(element, "value"))], ""
        if draft.title or draft.rules or draft.checks or draft.type:
            content.drafts, content.options = [draft], []


def _sends(element: symbols.Element) -> bool:
    kind = attribute(element, "htmlType", "type") or "submit" * (element.tag == "button")
    return kind == "submit" or says("sends_step", text_in(symbols.Array(element.children)))
