"""Keeps apart the forms of one page or component, which all hear of the same scripts."""

from appwalker.walkthrough.source.markup.outline import FormContent
from appwalker.walkthrough.source.names import key_of
from appwalker.walkthrough.source.script.interpreter import Declared
from appwalker.walkthrough.source.script.symbols import Native, Value

WHICH_FORM = "the check is meant for this form"


def drawn_in(content: FormContent) -> set[str]:
    return {key_of(draft.key) for draft in content.drafts}


def _marks(content: FormContent) -> set[str]:
    """The ids and variables by which a script reaches into a form."""
    return {*(f"#{one}" for one in content.ids), *(model for d in content.drafts for model in d.models)}


def _is_under(name: str, marks: set[str]) -> bool:
    return name in marks or any(name[:at] in marks for at, letter in enumerate(name) if letter == ".")


class Neighbours:
    def __init__(self, content: FormContent, forms: list[FormContent]) -> None:
        self._content = content
        self._others = [form for form in forms if form is not content and form.drafts]
        self._own = _marks(content)
        self._theirs = set[str]().union(*map(_marks, self._others)) - self._own
        self._shared_names = drawn_in(content) & set[str]().union(*map(drawn_in, self._others))

    def own(self, name: str) -> bool:
        """Whether a script's name for something leads into another form."""
        return _is_under(name, self._theirs) and not _is_under(name, self._own)

    def may_own(self, name: str) -> bool:
        return not _is_under(name, self._own) and key_of(name.rpartition(".")[2]) in self._shared_names

    def own_handler(self, handler: Value) -> bool:
        return isinstance(handler, Native) and self.own(handler.name)

    def may_own_handler(self, handler: Value) -> bool:
        if isinstance(handler, Native) and _is_under(handler.name, self._own):
            return False
        return any(handler in form.overheard.handlers + form.overheard.clicks for form in self._others) and (
            handler in self._content.overheard.handlers + self._content.overheard.clicks
        )

    def own_options(self, declared: Declared) -> bool:
        """As for `register("email", rules)`, whose result was spread into another form's field."""

        def holds(form: FormContent) -> bool:
            return any(check.value is declared.value for draft in form.drafts for check in draft.checks)

        return not holds(self._content) and any(map(holds, self._others))

    def rivals_for(self, declared: Declared) -> list[FormContent]:
        """The other forms that a schema may be meant for."""

        def has(entries: list[Declared]) -> bool:
            return any(entry is declared for entry in entries)

        if has(self._content.overheard.declared):
            return [form for form in self._others if has(form.overheard.declared)]
        return []

    @property
    def in_same_file(self) -> list[FormContent]:
        return [form for form in self._others if form.place.file == self._content.place.file]
