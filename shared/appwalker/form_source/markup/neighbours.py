"""Keeps apart the forms of one page or component, which all hear of the same scripts."""

from appwalker.form_source.markup.outline import Sketch
from appwalker.form_source.names import key_of
from appwalker.form_source.script.machine import Declared
from appwalker.form_source.script.symbols import Native, Value

WHICH_FORM = "the check is meant for this form"


def drawn_in(sketch: Sketch) -> set[str]:
    return {key_of(draft.key) for draft in sketch.drafts}


def _marks(sketch: Sketch) -> set[str]:
    """The ids and variables by which a script reaches into a form."""
    return {*(f"#{one}" for one in sketch.ids), *(model for d in sketch.drafts for model in d.models)}


def _is_under(name: str, marks: set[str]) -> bool:
    return name in marks or any(name[:at] in marks for at, letter in enumerate(name) if letter == ".")


class Neighbours:
    def __init__(self, sketch: Sketch, forms: list[Sketch]) -> None:
        self._sketch = sketch
        self._others = [form for form in forms if form is not sketch and form.drafts]
        self._own = _marks(sketch)
        self._theirs = set[str]().union(*map(_marks, self._others)) - self._own
        self._shared_names = drawn_in(sketch) & set[str]().union(*map(drawn_in, self._others))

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
            handler in self._sketch.overheard.handlers + self._sketch.overheard.clicks
        )

    def own_options(self, declared: Declared) -> bool:
        """As for `register("email", rules)`, whose result was spread into another form's field."""

        def holds(form: Sketch) -> bool:
            return any(check.value is declared.value for draft in form.drafts for check in draft.checks)

        return not holds(self._sketch) and any(map(holds, self._others))

    def rivals_for(self, declared: Declared) -> list[Sketch]:
        """The other forms that a schema may be meant for."""

        def has(entries: list[Declared]) -> bool:
            return any(entry is declared for entry in entries)

        if has(self._sketch.overheard.declared):
            return [form for form in self._others if has(form.overheard.declared)]
        return []

    @property
    def in_same_file(self) -> list[Sketch]:
        return [form for form in self._others if form.place.file == self._sketch.place.file]
