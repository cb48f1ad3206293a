"""Reads every form in a folder, the nearest to the page's own file first."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from appwalker.walkthrough.source.assembling import assemble
from appwalker.walkthrough.source.files.entries import likely_entry, named_entry
from appwalker.walkthrough.source.files.folder import Folder
from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries.chains import continued, is_form_schema
from appwalker.walkthrough.source.libraries.hooks import call_foreign
from appwalker.walkthrough.source.markup.neighbours import Neighbours
from appwalker.walkthrough.source.markup.outline import FormContent, Outline
from appwalker.walkthrough.source.project import Project
from appwalker.walkthrough.source.records import PassedOver, SourceAnalysis, SourceForm
from appwalker.walkthrough.source.script.interpreter import Declared, Exhausted, Interpreter
from appwalker.walkthrough.source.script.symbols import Function, Native, Schema, Value

MAX_STEPS_A_PART = 60_000
MAX_STEPS = 1_500_000
MAX_FIELDS = 500
MAX_LISTED = 200
_FORM_WORDS = re.compile(r"\bform\b|Form(?!at)|[iI]nput|Field|[sS]chema|<select|<textarea|\.object\(")
_SCHEMA_WORDS = re.compile(r"zod|yup|schema|\bz\.", re.IGNORECASE)
_FORM_TAG = re.compile(r"<form\b", re.IGNORECASE)
_FIELD_TAG = re.compile(r"<(?:\w*(?:input|field)|select|textarea)\b", re.IGNORECASE)
_UNREAD_LIBRARY = re.compile(
    r"vuelidate|v-validate|jquery[.-]validat\w+|parsley(?=[-.j])|valibot", re.IGNORECASE
)
_JQUERY_CHECKS = (
    re.compile(r"(?<![\w$])(?:\$|jQuery)\("),
    re.compile(r"\.val\(\s{0,9}\)|:checked|\.validate\("),
    re.compile(r"submit|valid|error", re.IGNORECASE),
)


def read_source(folder: Path, entry: Path | None = None, url: str = "") -> SourceAnalysis:
    """Raises AppWalkerError if the folder or the entry is missing, or may not be read."""
    files = Folder(folder)
    return _Reading(files, named_entry(files, entry) if entry else likely_entry(files, url)).analysis()


class _Reading:
    def __init__(self, folder: Folder, entry: str) -> None:
        self._folder, self._entry = folder, entry
        self._interpreter = Interpreter(call_foreign, continued)
        self._project = Project(folder, self._interpreter)
        self._notes = self._project.notes
        self._steps_left = MAX_STEPS
        self._forms: list[SourceForm] = []
        self._files_with_fields: set[str] = set()
        self._schemas: list[tuple[str, Schema, int | None]] = []

    def analysis(self) -> SourceAnalysis:
        folder = self._folder
        distances = self._project.distances(self._entry) if self._entry else {}
        for name in dict.fromkeys([*distances, *folder.sources]):
            if self._steps_left <= 0:
                folder.passed_over.setdefault(name, "the limit on the work of reading was reached")
            elif _FORM_WORDS.search(folder.read(name) or ""):
                self._read_file(name, distances.get(name))
        self._note_unread()
        forms = self._with_lone_schemas(_without_repeats(self._forms))
        reasons = folder.passed_over.items()
        passed_over = [PassedOver(path=_printable(path), reason=why) for path, why in reasons]
        notes = list(dict.fromkeys(self._notes))[:MAX_LISTED]
        if len(passed_over) > MAX_LISTED:
            notes.append(f"{len(passed_over) - MAX_LISTED} more files were passed over than are listed")
        return SourceAnalysis(
            entry=self._entry,
            files=[name for name in folder.texts if name not in folder.passed_over],
            passed_over=passed_over[:MAX_LISTED],
            notes=notes,
            forms=sorted(forms, key=lambda form: (form.distance is None, form.distance or 0)),
        )

    def _note_unread(self) -> None:
        for file, text in self._folder.texts.items():
            if file in self._folder.passed_over:
                continue
            if all(sign.search(text) for sign in _JQUERY_CHECKS):
                self._notes.append(f"{file}: checks written with jQuery are not read")
            if not _FIELD_TAG.search(text):
                continue
            if unread := self._project.unread_scripts.get(file):
                names = ", ".join(unread[:8]) + f" and {len(unread) - 8} more" * (len(unread) > 8)
                self._notes.append(
                    f"{file} loads scripts that were not read, so their checks are missing: {names}"
                )
            if _FORM_TAG.search(text) and file not in self._files_with_fields:
                self._notes.append(f"{file} seems to hold a form, but no field of it could be read")
            if library := _UNREAD_LIBRARY.search(text):
                self._notes.append(f"{file}: rules written for {library[0]} are not read")

    @contextmanager
    def _within_limits(self, file: str, part: str) -> Iterator[None]:
        allowed = self._interpreter.steps_left = min(MAX_STEPS_A_PART, self._steps_left)
        try:
            with self._interpreter.watching():
                yield
        except (Exhausted, RecursionError):
            self._notes.append(f"{file}: {part} is too large or too deeply nested to be read to its end")
        self._steps_left -= allowed - self._interpreter.steps_left

    def _read_file(self, file: str, distance: int | None) -> None:
        if not (module := self._project.module(file)):
            return
        if component := self._project.components.get(file):
            self._read_component(component, component.name, SourcePosition(file, 1), distance)
            return
        for name in module.own_names:
            value = None
            with self._within_limits(file, name):
                value = module.scope.find(name)
            title = PurePosixPath(file).stem if name == "default" else name
            if isinstance(value, Function | Native) and re.match("[A-Z]|use|default", name):
                place = value.place if isinstance(value, Function) else SourcePosition(file, 1)
                self._read_component(value, title, place, distance)
            elif isinstance(value, Schema) and is_form_schema(value):
                self._schemas.append((title, value, distance))

    def _read_component(
        self, component: Value, name: str, place: SourcePosition, distance: int | None
    ) -> None:
        outline = Outline(self._interpreter)
        with self._within_limits(place.file, name):
            outline.read(component, name, place)
        for one in outline.too_deep:
            self._notes.append(f"{one.place.file}: <{one.tag}> is too deeply nested to be read")
        for content in outline.forms:
            if content.drafts:
                self._files_with_fields |= {content.place.file, *(d.place.file for d in content.drafts)}
            if len(content.drafts) > MAX_FIELDS:
                del content.drafts[MAX_FIELDS:]
                self._notes.append(
                    f"{content.place.file}: {name} is too large, so only {MAX_FIELDS} fields were read"
                )
            self._forms += self._assembled(content, distance, outline.forms)

    def _assembled(
        self, content: FormContent, distance: int | None, beside: list[FormContent]
    ) -> list[SourceForm]:
        forms = []
        with self._within_limits(content.place.file, content.name):
            nearby = self._schemas_near(content.place.file)
            for form in assemble(self._interpreter, content, nearby, Neighbours(content, beside)):
                forms.append(form.model_copy(update={"distance": distance}))
        return forms

    def _schemas_near(self, file: str) -> Iterator[Declared]:
        """For a form that is checked on the server, by a schema in its own file or in an import."""
        imported = self._project.imported_by(file)
        for name in dict.fromkeys([file, *imported]):
            is_likely = _SCHEMA_WORDS.search(self._folder.read(name) or "")
            if is_likely and (module := self._project.module(name)):
                for value in map(module.scope.find, module.known_names(_SCHEMA_WORDS)):
                    if isinstance(value, Schema):
                        yield Declared(value, value.start.place)

    def _with_lone_schemas(self, forms: list[SourceForm]) -> list[SourceForm]:
        """A schema that no markup was found for may still be the page's."""
        used = {fact for form in forms for fact in _stated(form)}
        lone: list[SourceForm] = []
        self._steps_left = max(self._steps_left, MAX_STEPS_A_PART * 2)
        for name, schema, distance in self._schemas:
            content = FormContent(name=name, place=schema.start.place)
            content.noticed.declared.append(Declared(schema, schema.start.place))
            lone += (form for form in self._assembled(content, distance, []) if not _stated(form) <= used)
        return [*forms, *_without_repeats(lone)]


def _stated(form: SourceForm) -> set[tuple[object, ...]]:
    return {(f.title, r.kind, r.argument, r.file, r.line) for f in form.fields for r in f.rules}


def _without_repeats(forms: list[SourceForm]) -> list[SourceForm]:
    """A component is read by itself and within each one that uses it. The fullest reading stays."""
    kept: list[tuple[SourceForm, set[tuple[object, ...]]]] = []
    for form in forms:
        own = _stated(form) | {(f.title, f.file, f.line) for f in form.fields}
        if not any(own <= known for _, known in kept):
            distances = [form.distance, *(part.distance for part, known in kept if known < own)]
            form.distance = min((distance for distance in distances if distance is not None), default=None)
            kept = [*(pair for pair in kept if not pair[1] < own), (form, own)]
    return [form for form, _ in kept]


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
