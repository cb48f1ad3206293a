"""Reads every form in a folder, the nearest to the page's own file first."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from appwalker.form_source.assembling import assemble
from appwalker.form_source.files.entries import likely_entry, named_entry
from appwalker.form_source.files.folder import Folder
from appwalker.form_source.files.syntax import Place
from appwalker.form_source.libraries.chains import is_form_schema
from appwalker.form_source.markup.outline import Outline, Sketch
from appwalker.form_source.project import Project
from appwalker.form_source.records import PassedOver, SourceAnalysis, SourceForm
from appwalker.form_source.script.machine import Declared, Exhausted, Machine
from appwalker.form_source.script.symbols import Function, Schema, Value

MAX_STEPS_A_PART = 60_000
MAX_STEPS = 1_500_000
MAX_LISTED = 200
_FORM_WORDS = re.compile(r"\bform\b|Form(?!at)|[iI]nput|Field|[sS]chema|<select|<textarea|\.object\(")
_SCHEMA_WORDS = re.compile(r"zod|yup|schema|\bz\.", re.IGNORECASE)


def read_source(folder: Path, entry: Path | None = None, url: str = "") -> SourceAnalysis:
    """Raises AppWalkerError if the folder or the entry is missing, or may not be read."""
    files = Folder(folder)
    return _Reading(files, named_entry(files, entry) if entry else likely_entry(files, url)).analysis()


class _Reading:
    def __init__(self, folder: Folder, entry: str) -> None:
        self._folder, self._entry, self._machine = folder, entry, Machine()
        self._project = Project(folder, self._machine)
        self._steps_left = MAX_STEPS
        self._forms: list[SourceForm] = []
        self._schemas: list[tuple[str, Schema, int | None]] = []

    def analysis(self) -> SourceAnalysis:
        folder = self._folder
        distances = self._project.distances(self._entry) if self._entry else {}
        for name in dict.fromkeys([*distances, *folder.sources]):
            if self._steps_left <= 0:
                folder.passed_over.setdefault(name, "the limit on the work of reading was reached")
            elif _FORM_WORDS.search(folder.read(name) or ""):
                self._read_file(name, distances.get(name))
        self._add_lone_schemas()
        passed_over = [
            PassedOver(path=_printable(path), reason=why) for path, why in folder.passed_over.items()
        ]
        notes = list(dict.fromkeys(self._project.notes))[:MAX_LISTED]
        if len(passed_over) > MAX_LISTED:
            notes.append(f"{len(passed_over) - MAX_LISTED} more files were passed over than are listed")
        return SourceAnalysis(
            entry=self._entry,
            files=[name for name in folder.texts if name not in folder.passed_over],
            passed_over=passed_over[:MAX_LISTED],
            notes=notes,
            forms=_without_repeats(self._forms),
        )

    @contextmanager
    def _within_limits(self, file: str, part: str) -> Iterator[None]:
        allowed = self._machine.steps_left = min(MAX_STEPS_A_PART, self._steps_left)
        try:
            with self._machine.watching():
                yield
        except (Exhausted, RecursionError):
            self._project.notes.append(
                f"{file}: {part} is too large or too deeply nested to be read to its end"
            )
        self._steps_left -= allowed - self._machine.steps_left

    def _read_file(self, file: str, distance: int | None) -> None:
        if not (module := self._project.module(file)):
            return
        if component := self._project.components.get(file):
            self._read_component(component, component.name, Place(file, 1), distance)
            return
        for name in module.own_names:
            value = None
            with self._within_limits(file, name):
                value = module.scope.find(name)
            title = PurePosixPath(file).stem if name == "default" else name
            if isinstance(value, Function) and re.match("[A-Z]|use|default", name):
                self._read_component(value, title, value.scope.code.place(value.node), distance)
            elif isinstance(value, Schema) and is_form_schema(value):
                self._schemas.append((title, value, distance))

    def _read_component(self, component: Value, name: str, place: Place, distance: int | None) -> None:
        outline = Outline(self._machine)
        with self._within_limits(place.file, name):
            outline.read(component, name, place)
        for sketch in outline.forms:
            self._add(sketch, distance)

    def _add(self, sketch: Sketch, distance: int | None) -> None:
        with self._within_limits(sketch.place.file, sketch.name):
            for form in assemble(self._machine, sketch, self._schemas_near(sketch.place.file)):
                self._forms.append(form.model_copy(update={"distance": distance}))

    def _schemas_near(self, file: str) -> Iterator[Declared]:
        """For a form that is checked on the server, by a schema that its own file or an import of it holds."""
        imported = self._project.imported_by(file)
        for name in dict.fromkeys([file, *imported]):
            is_likely = _SCHEMA_WORDS.search(self._folder.read(name) or "")
            if is_likely and (module := self._project.module(name)):
                for value in map(module.scope.find, module.known_names(_SCHEMA_WORDS)):
                    if isinstance(value, Schema):
                        yield Declared(value, value.start.place)

    def _add_lone_schemas(self) -> None:
        """A schema that no markup was found for may still be the page's."""
        for name, schema, distance in self._schemas:
            sketch = Sketch(name=name, place=schema.start.place)
            sketch.noticed.declared.append(Declared(schema, schema.start.place))
            self._add(sketch, distance)


def _without_repeats(forms: list[SourceForm]) -> list[SourceForm]:
    """A component is read by itself and within each one that uses it. The fullest and nearest reading stays."""

    def facts(form: SourceForm) -> set[tuple[object, ...]]:
        rules = {(f.title, r.kind, r.argument, r.file, r.line) for f in form.fields for r in f.rules}
        return rules | {(f.title, f.file, f.line) for f in form.fields if f.type or f.label or not f.rules}

    kept: list[tuple[SourceForm, set[tuple[object, ...]]]] = []
    for form in forms:
        own = facts(form)
        stated = {fact for fact in own if len(fact) > 3}
        is_lone_schema = all(not (f.type or f.label or f.id or f.placeholder) for f in form.fields) and stated
        if not any((stated if is_lone_schema else own) <= known for _, known in kept):
            kept.append((form, own))
    return sorted((form for form, _ in kept), key=lambda form: (form.distance is None, form.distance or 0))


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
