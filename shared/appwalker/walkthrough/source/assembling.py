"""Puts a form together from its markup, its schemas, its fields' options and its handlers."""

import re
from collections.abc import Iterable, Iterator

from appwalker.walkthrough.source import terms
from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries.chains import is_form_schema
from appwalker.walkthrough.source.libraries.field_options import lay_out_options
from appwalker.walkthrough.source.libraries.predicates import rules_from
from appwalker.walkthrough.source.libraries.rulebook import Rulebook, hedge
from appwalker.walkthrough.source.libraries.schemas import empty_book, slot_at
from appwalker.walkthrough.source.markup.drafts import Draft
from appwalker.walkthrough.source.markup.neighbours import WHICH_FORM, Neighbours, drawn_in
from appwalker.walkthrough.source.markup.outline import FormContent
from appwalker.walkthrough.source.meaning import gist, others_in, renamed
from appwalker.walkthrough.source.names import is_tail, key_of
from appwalker.walkthrough.source.records import Rule, SourceField, SourceForm, Term
from appwalker.walkthrough.source.script import symbols
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.complaints import Convention
from appwalker.walkthrough.source.script.expressions import AWAITED
from appwalker.walkthrough.source.script.interpreter import Declared, ErrorReport, Interpreter
from appwalker.walkthrough.source.script.symbols import Value

MIN_LIKENESS = 0.6
"""Of a schema that only lies near a form: the share of their fields that they must have in common."""
MAX_VARIANTS = 8
_READINESS = re.compile(
    "busy|load|submit|pending|saving|sending|processing|valid|a list's length", re.IGNORECASE
)
_SWITCH = re.compile(
    r"skip|bypass|should|able|auto|no_?valid|validat(?:e|ion)$|on_?submit|upload$", re.IGNORECASE
)
_SECRET = re.compile("passw|passcode|passphrase|pwd|secret|token|api_?key", re.IGNORECASE)


def book_of(interpreter: Interpreter, schema: Value, place: SourcePosition) -> Rulebook:
    book = empty_book(interpreter)
    with interpreter.watching():
        book.lay_out(schema, slot_at("", place))
    return book


def assemble(
    interpreter: Interpreter, content: FormContent, nearby: Iterable[Declared], neighbours: Neighbours
) -> Iterator[SourceForm]:
    """One form, or several where the code chooses among schemas."""
    drafts = _merged(content.drafts)
    complaints = [
        _doubted(c, neighbours) if c in content.overheard.complaints else c
        for c in content.noticed.complaints
    ]
    declared = [d for d in content.noticed.declared if not (d.name and neighbours.own_options(d))]
    handlers = [handler for handler in content.noticed.handlers if not neighbours.own_handler(handler)]
    for handler in handlers or content.noticed.clicks:
        if isinstance(handler, symbols.Function | symbols.Native) and not neighbours.own_handler(handler):
            with interpreter.watching() as noticed:
                call(interpreter, handler, [symbols.Foreign("event")])
            is_shared = neighbours.may_own_handler(handler)
            complaints += (_doubted(c, neighbours) if is_shared else c for c in noticed.complaints)
            declared += noticed.declared
    for books in _variants(interpreter, drafts, [d for d in declared if not d.name], nearby, neighbours):
        form = _Form(interpreter, drafts, neighbours)
        for book in books:
            form.take(book, adding=True)
        form.take_options([d for d in declared if d.name], any(d.is_resolver for d in declared))
        form.take_complaints(complaints)
        if (result := form.finished(content)).fields:
            yield result


def _doubted(complaint: ErrorReport, neighbours: Neighbours) -> ErrorReport:
    if not any(map(neighbours.may_own, terms.fields_in(*complaint.conditions))):
        return complaint
    return complaint._replace(conditions=(terms.unknown(WHICH_FORM), *complaint.conditions))


def _merged(drafts: list[Draft]) -> list[Draft]:
    merged: dict[str, Draft] = {}
    for draft in drafts:
        if draft.title:
            merged.setdefault(draft.title, Draft(draft.place)).absorb(draft)
    return list(merged.values())


def _variants(
    interpreter: Interpreter,
    drafts: list[Draft],
    declared: list[Declared],
    nearby: Iterable[Declared],
    neighbours: Neighbours,
) -> list[list[Rulebook]]:
    drawn = {key_of(draft.key) for draft in drafts}

    def shared(book: Rulebook) -> set[str]:
        return drawn & {key_of(name) for name in book.fields if name}

    def likeness(book: Rulebook, keys: set[str] = drawn) -> float:
        names = {key_of(name) for name in book.fields if name}
        return len(keys & names) / max(len(keys | names), 1)

    def books_in(entry: Declared, rivals: list[FormContent]) -> list[Rulebook]:
        schemas = filter(is_form_schema, symbols.alternatives(entry.value))
        books = [book_of(interpreter, schema, entry.place) for schema in list(schemas)[:MAX_VARIANTS]]
        # The live page tells schemas apart only if their fields differ.
        for names in {frozenset(book.fields) for book in books}:
            hedge([book for book in books if set(book.fields) == names], "the page uses this schema")
        if not _is_sure(entry):
            hedge([*books, empty_book(interpreter)], "the page uses this schema")
        kept = []
        for book in books:
            best = max((likeness(book, drawn_in(rival)) for rival in rivals), default=-1)
            if best == likeness(book):
                hedge([book, empty_book(interpreter)], WHICH_FORM)
            kept += [book] if best <= likeness(book) else []
        return kept

    chosen = {id(part) for d in declared for part in _branches(d.value)}
    distinct = {id(d.value): d for d in sorted(declared, key=_is_sure) if id(d.value) not in chosen}
    groups = list(filter(None, (books_in(d, neighbours.rivals_for(d)) for d in distinct.values())))
    if not groups:
        near = (book for entry in nearby for book in books_in(entry, neighbours.in_same_file))
        groups = [[book] for book in near if likeness(book) >= MIN_LIKENESS]
    variants: list[list[Rulebook]] = [[]]
    covered: set[str] = set()
    for group in sorted(groups, key=lambda books: -max(map(likeness, books))):
        names = set[str]().union(*map(shared, group))
        if (names and not names & covered) or (not drawn and variants == [[]]):
            covered |= names
            variants = [[*books, book] for books in variants for book in group][:MAX_VARIANTS]
    if variants == [[]]:
        unread = (
            d
            for d in declared
            if not any(isinstance(one, symbols.Schema) for one in symbols.alternatives(d.value))
        )
        return [[book_of(interpreter, _named(d.value), d.place) for d in unread]]
    return variants


def _is_sure(entry: Declared) -> bool:
    """Whether some schema is used whichever way the code goes."""
    is_reached = all(_without_readiness(condition) == terms.TRUE for condition in entry.conditions)
    return is_reached and all(map(is_form_schema, symbols.alternatives(entry.value)))


def _branches(value: Value, depth: int = 6) -> Iterator[Value]:
    if isinstance(value, symbols.Branches) and depth:
        for side in (value.yes, value.no):
            yield side
            yield from _branches(side, depth - 1)


def _named(check: Value) -> Value:
    return symbols.Foreign("a resolver function") if isinstance(check, symbols.Function) else check


class _Form:
    def __init__(self, interpreter: Interpreter, drafts: list[Draft], neighbours: Neighbours) -> None:
        self._interpreter, self._drafts, self._neighbours = interpreter, drafts, neighbours
        self._rules: list[Rule] = []
        self._fields = {d.title: _field_of(d) for d in drafts}
        self._aliases = {alias: d.key for d in drafts for alias in (*d.models, f"#{d.id}") if d.key}

    def take(self, book: Rulebook, adding: bool = False) -> None:
        for name, found in book.fields.items():
            alike = (other for other in self._fields if _is_same(other, name))
            known = name if name in self._fields else next(alike, None)
            if not name:
                self._rules += found.rules
            elif known:
                self._fields[known].rules += found.rules
            elif adding:
                self._fields[name] = found.model_copy(update={"rules": list(found.rules)})

    def take_options(self, declared: list[Declared], has_resolver: bool) -> None:
        """react-hook-form ignores a field's own rules where the form has a resolver."""
        books: list[Rulebook] = []
        rivals: dict[str, list[Rulebook]] = {}
        done = set()
        given = [(d.title, c.key, c.value, c.place) for d in self._drafts for c in d.checks]
        given += [(d.name, "rules", d.value, d.place) for d in declared]
        for name, key, value, place in given:
            if (name, id(value)) in done:
                continue
            done.add((name, id(value)))
            is_react = not place.file.endswith((".vue", ".svelte"))
            origin = "code" if key != "rules" else "react-hook-form" if is_react else "vee-validate"
            is_hook_form = origin == "react-hook-form" and not isinstance(value, symbols.Array)
            if is_hook_form and has_resolver:
                continue
            books.append(book := empty_book(self._interpreter))
            if is_hook_form and value != terms.NOTHING:
                rivals.setdefault(name, []).append(book)
            is_formik = key == "validators" or (key == "validate" and is_react)
            convention: Convention = "message" if is_formik else "true_or_message"
            table = value.props if key == "validators" and isinstance(value, symbols.Object) else {key: value}
            for check in table.values():
                with self._interpreter.watching():
                    lay_out_options(book, check, slot_at(name, place, origin), convention)
        for same_field in rivals.values():
            hedge(same_field, "the page shows this variant of the field")
        for book in books:
            self.take(book)

    def take_complaints(self, complaints: list[ErrorReport]) -> None:
        """A complaint that tests none of the form's fields is about something else, like a failed request."""
        own = []
        for complaint in complaints:
            resolved = (terms.with_fields(condition, self._reached) for condition in complaint.conditions)
            conditions = tuple(filter(lambda term: term != terms.TRUE, map(_without_readiness, resolved)))
            if conditions and terms.fields_in(conditions[-1]):
                about = self._name_of(complaint.about) or ""
                own.append(complaint._replace(conditions=conditions, about=about))
        for name, rule in rules_from(own, "code"):
            (self._fields[name].rules if name in self._fields else self._rules).append(rule)

    def finished(self, content: FormContent) -> SourceForm:
        for name, known in self._fields.items():
            stated = [rule for rule in known.rules if rule.origin != "markup"]
            ordered = [*stated, *(rule for rule in known.rules if rule.origin == "markup")]
            known.rules = _distinct(self._settled(rule, name) for rule in ordered)
        whole = [
            rule if rule.kind == "unknown" else _given_up(rule, "a check on the whole form")
            for rule in self._rules
        ]
        fields = list(self._fields.values())
        return SourceForm(name=content.name, fields=fields, rules=_distinct(whole), **content.place._asdict())

    def _name_of(self, name: str) -> str | None:
        if not name or name in self._fields:
            return name or None
        if name in self._aliases:
            return self._aliases[name]
        is_property = name.rpartition(".")[0] in (*self._fields, *self._aliases)
        same = (known for known in self._fields if _is_same(known, name))
        tails = (known for known in self._fields if len(known) < len(name) and is_tail(known, name))
        return next(same, None) or (None if is_property else next(tails, None))

    def _reached(self, name: str) -> Term:
        return (
            terms.unknown("a field of another form") if self._neighbours.own(name) else self._resolved(name)
        )

    def _resolved(self, name: str) -> Term:
        if known := self._name_of(name):
            return terms.field(known)
        owner = self._name_of(name.rpartition(".")[0])
        return terms.unknown(name or "the whole form", *([terms.field(owner)] if owner else []))

    def _settled(self, rule: Rule, name: str) -> Rule:
        """With the form's own names for the fields that it reads."""
        if self._holds_password(rule, name):
            return _given_up(rule, "a comparison with a fixed password")
        if rule.origin == "code" and (what := terms.unknown_in(rule.when)).startswith(AWAITED):
            return _given_up(rule, what)
        if rule.other and not self._name_of(rule.other):
            return _given_up(rule, rule.other)
        if others_in(rule, name):
            rule = renamed(rule, self._resolved)
        return _given_up(rule, what) if (what := terms.unknown_in(rule.test, rule.subject)) else rule

    def _holds_password(self, rule: Rule, name: str) -> bool:
        """A rule is shown in reports and to a model, where no password may go."""

        def is_secret(other: str) -> bool:
            is_masked = other in self._fields and self._fields[other].type == "password"
            return is_masked or bool(_SECRET.search(other))

        compared = (part for part in terms.parts_of(rule.test, rule.when) if part.op in ("===", "=="))
        return (rule.kind == "one_of" and is_secret(name)) or any(
            any(map(is_secret, terms.fields_in(part)))
            and any(isinstance(t := symbols.literal(s), str) and t for s in part.terms)
            for part in compared
        )


def _without_readiness(condition: Term) -> Term:
    """That a form is not busy, and that the checks before have passed, goes without saying."""
    parts = terms.conjuncts(condition)
    kept = [part for part in parts if terms.fields_in(part) or not _is_readiness(part)]
    return condition if kept == parts else terms.all_of(kept)


def _is_readiness(term: Term) -> bool:
    names = [str(part.value) for part in terms.parts_of(term) if part.op == "unknown"]
    return bool(names) and all(_READINESS.search(name) and not _SWITCH.search(name) for name in names)


def _is_same(a: str, b: str) -> bool:
    return key_of(a) == key_of(b) and a.endswith("*") == b.endswith("*")


def _given_up(rule: Rule, what: str) -> Rule:
    kept = rule.model_dump(include={"message", "origin", "file", "line"})
    return Rule(kind="unknown", argument=what, **kept)


def _distinct(rules: Iterable[Rule]) -> list[Rule]:
    found: dict[str, Rule] = {}
    for rule in rules:
        found.setdefault(gist(rule), rule)
    return list(found.values())


def _field_of(draft: Draft) -> SourceField:
    return SourceField(
        name=draft.key,
        id=draft.id,
        label=draft.label,
        placeholder=draft.placeholder,
        type=draft.type,
        options=draft.options,
        rules=list(draft.rules),
        **draft.place._asdict(),
    )
