"""The fields and rules that one schema, or one field's options, come to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from appwalker.walkthrough.source import terms
from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries.predicates import rule_for, rules_from
from appwalker.walkthrough.source.meaning import COMPARISONS, SIZES, gist
from appwalker.walkthrough.source.names import child
from appwalker.walkthrough.source.records import Rule, RuleKind, SourceField, Term
from appwalker.walkthrough.source.script.interpreter import ErrorReport, Interpreter
from appwalker.walkthrough.source.script.symbols import (
    Branches,
    Link,
    Object,
    Schema,
    Value,
    as_term,
    literal,
    prop,
    words_of,
)
from appwalker.walkthrough.source.terms import field as field_term


@dataclass(frozen=True)
class SchemaSlot:
    """Where in a form a rule applies, and where in the source it is stated."""

    name: str
    origin: str
    subject: Term
    place: SourcePosition
    message: str = ""
    guards: tuple[Term, ...] = ()
    skips_empty: bool = False

    def under(self, guard: Term) -> "SchemaSlot":
        return replace(self, guards=(*self.guards, guard))

    def at(self, place: SourcePosition, message: str = "") -> "SchemaSlot":
        return replace(self, place=place, message=message)

    def at_call(self, link: Link, message_index: int) -> "SchemaSlot":
        return self.at(link.place, message_in(link, message_index))


@dataclass
class Rulebook:
    interpreter: Interpreter
    readers: Mapping[str, Callable[["Rulebook", Schema, SchemaSlot], Value]]
    """By library."""
    fields: dict[str, SourceField] = field(default_factory=dict)
    """The field with no name holds what belongs to the whole form."""

    def lay_out(self, schema: Value, slot: SchemaSlot) -> Value:
        """Returns what the schema makes of the value, which is what a check on the whole object gets."""
        with self.interpreter.deeper():
            if isinstance(schema, Branches):
                self.lay_out(schema.no, slot.under(terms.negated(schema.test)))
                return self.lay_out(schema.yes, slot.under(schema.test))
            if isinstance(schema, Schema):
                inside = replace(slot, origin=schema.library).at(schema.start.place)
                return self.readers[schema.library](self, schema, inside)
            if schema != terms.NOTHING:
                self.unknown(slot, terms.unknown_in(as_term(schema)) or "a schema")
            return slot.subject

    def lay_out_shape(self, schema: Schema, slot: SchemaSlot) -> Object:
        values = Object(is_open=True)
        for key, inner in (schema.shape or {}).items():
            name = child(slot.name, key)
            inside = replace(slot, name=name, subject=field_term(name), skips_empty=False)
            values.props[key] = self.lay_out(inner, inside)
        return values

    def lay_out_items(self, schema: Schema, slot: SchemaSlot) -> None:
        """The items of a list of choices are no fields of their own."""
        item, name = schema.start.argument(0), child(slot.name, "*")
        is_choice = isinstance(item, Schema) and item.shape is None and not item.links
        if not is_choice:
            self.lay_out(item, replace(slot, name=name, subject=field_term(name)))

    def entry(self, name: str, place: SourcePosition) -> SourceField:
        self.interpreter.spend(5)
        return self.fields.setdefault(name, SourceField(name=name, file=place.file, line=place.line))

    def add(self, slot: SchemaSlot, rule: Rule) -> None:
        guards = [guard for guard in (*slot.guards, rule.when) if guard and guard != terms.TRUE]
        is_presence = rule.kind in ("required", "checked")
        changes = {
            "when": terms.all_of(guards) if guards else None,
            "skips_empty": rule.skips_empty or (slot.skips_empty and not is_presence),
            "message": rule.message or slot.message,
            "origin": slot.origin,
        }
        self.entry(slot.name, slot.place).rules.append(rule.model_copy(update=changes | slot.place._asdict()))

    def plain(self, slot: SchemaSlot, kind: RuleKind, argument: str = "") -> None:
        subject = slot.subject
        is_as_typed = subject == field_term(slot.name) or (kind == "required" and subject.op != "trim")
        self.add(slot, Rule(kind=kind, argument=argument, subject=None if is_as_typed else subject))

    def unknown(self, slot: SchemaSlot, what: str) -> None:
        self.add(slot, Rule(kind="unknown", argument=what[:80]))

    def condition(self, slot: SchemaSlot, test: Term) -> None:
        self.add(slot, rule_for(test, slot.name, []))

    def limit(self, slot: SchemaSlot, kind: RuleKind, limit: Value) -> None:
        """For a limit that may be a number, a date, another field, or not known."""
        if isinstance(literal(limit), float | str) and slot.subject.op != "Date":
            self.plain(slot, kind, words_of(limit))
        elif kind in SIZES:
            size = terms.applied("length", slot.subject)
            self.condition(slot, terms.applied(SIZES[kind], size, as_term(limit)))
        else:
            other = terms.applied("Date", as_term(limit)) if slot.subject.op == "Date" else as_term(limit)
            self.condition(slot, terms.applied(COMPARISONS.get(kind, "multiple"), slot.subject, other))

    def pattern(self, slot: SchemaSlot, pattern: Value) -> None:
        wanted = terms.regex(text) if isinstance(text := literal(pattern), str) else as_term(pattern)
        self.condition(slot, terms.applied("test", wanted, slot.subject))

    def choices(self, slot: SchemaSlot, allowed: Value, wanted: bool = True) -> None:
        listed = as_term(allowed)
        only = listed.terms[0] if listed.op == "list" and len(listed.terms) == 1 else None
        if only and (only.op == "field" or only == terms.TRUE):
            test = terms.applied("===", field_term(slot.name), only)
        else:
            test = terms.applied("includes", listed, slot.subject)
        self.condition(slot, test if wanted else terms.applied("!", test))

    def complaints(self, slot: SchemaSlot, complaints: list[ErrorReport], own: bool = True) -> None:
        """Those that are not the slot's `own` come from a whole object, and go to the fields tested."""
        for name, rule in rules_from(complaints, slot.origin, slot.name if own else ""):
            self.add(replace(slot, name=name, place=SourcePosition(rule.file, rule.line)), rule)


def hedge(books: list[Rulebook], doubt: str) -> None:
    """Only one of these is in force. A rule that not all of them have is kept to, but never held against."""
    stated = [{(name, gist(rule)) for name, f in book.fields.items() for rule in f.rules} for book in books]
    for book in books:
        for name, known in book.fields.items():
            for rule in known.rules:
                if rule.kind != "unknown" and not all((name, gist(rule)) in facts for facts in stated):
                    rule.when = terms.all_of([terms.unknown(doubt), rule.when or terms.TRUE])


def message_in(link: Link, index: int) -> str:
    given = link.argument(index)
    return words_of(given) or words_of(prop(given, "message", "error", "required_error"))
