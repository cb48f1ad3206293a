"""The fields and rules that one schema, or one field's options, come to."""

from dataclasses import dataclass, field, replace

from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.libraries.predicates import rule_for, rules_from
from appwalker.walkthrough.source.meaning import COMPARISONS, SIZES, gist
from appwalker.walkthrough.source.records import Rule, RuleKind, SourceField, Term
from appwalker.walkthrough.source.script.interpreter import ErrorReport, Interpreter
from appwalker.walkthrough.source.script.symbols import Link, Value, as_term, literal, prop, words_of
from appwalker.walkthrough.source.terms import TRUE, all_of, applied, constant, regex, unknown
from appwalker.walkthrough.source.terms import field as field_term


@dataclass(frozen=True)
class SchemaSlot:
    """Where in a form a schema applies."""

    name: str
    origin: str
    subject: Term
    guards: tuple[Term, ...] = ()
    skips_empty: bool = False

    def under(self, guard: Term) -> "SchemaSlot":
        return replace(self, guards=(*self.guards, guard))


@dataclass
class Rulebook:
    interpreter: Interpreter
    fields: dict[str, SourceField] = field(default_factory=dict)
    """The field with no name holds what belongs to the whole form."""

    def entry(self, name: str, place: SourcePosition) -> SourceField:
        self.interpreter.spend(5)
        return self.fields.setdefault(name, SourceField(name=name, file=place.file, line=place.line))

    def add(self, spot: SchemaSlot, rule: Rule, place: SourcePosition, message: str = "") -> None:
        guards = [guard for guard in (*spot.guards, rule.when) if guard and guard != TRUE]
        changes = {
            "when": all_of(guards) if guards else None,
            "skips_empty": rule.skips_empty
            or (spot.skips_empty and rule.kind not in ("required", "checked")),
            "message": rule.message or message,
            "origin": spot.origin,
            "file": place.file,
            "line": place.line,
        }
        self.entry(spot.name, place).rules.append(rule.model_copy(update=changes))

    def plain(
        self, spot: SchemaSlot, kind: RuleKind, place: SourcePosition, argument: str = "", message: str = ""
    ) -> None:
        is_as_typed = spot.subject == field_term(spot.name) or (
            kind == "required" and spot.subject.op != "trim"
        )
        self.add(
            spot,
            Rule(kind=kind, argument=argument, subject=None if is_as_typed else spot.subject),
            place,
            message,
        )

    def unknown(self, spot: SchemaSlot, what: str, place: SourcePosition, message: str = "") -> None:
        self.add(spot, Rule(kind="unknown", argument=what[:80]), place, message)

    def condition(self, spot: SchemaSlot, test: Term, place: SourcePosition, message: str = "") -> None:
        self.add(spot, rule_for(test, spot.name, []), place, message)

    def limit(
        self, spot: SchemaSlot, kind: RuleKind, limit: Value, place: SourcePosition, message: str = ""
    ) -> None:
        """For a limit that may be a number, a date, another field, or not known."""
        if isinstance(literal(limit), float | str) and spot.subject.op != "Date":
            self.plain(spot, kind, place, words_of(limit), message)
        elif kind in SIZES:
            self.condition(
                spot, applied(SIZES[kind], applied("length", spot.subject), as_term(limit)), place, message
            )
        else:
            other = applied("Date", as_term(limit)) if spot.subject.op == "Date" else as_term(limit)
            self.condition(
                spot, applied(COMPARISONS.get(kind, "multiple"), spot.subject, other), place, message
            )

    def pattern(self, spot: SchemaSlot, pattern: Value, place: SourcePosition, message: str = "") -> None:
        wanted = regex(text) if isinstance(text := literal(pattern), str) else as_term(pattern)
        self.condition(spot, applied("test", wanted, spot.subject), place, message)

    def choices(
        self, spot: SchemaSlot, allowed: Value, place: SourcePosition, message: str = "", wanted: bool = True
    ) -> None:
        listed = as_term(allowed)
        if listed.op == "list" and len(listed.terms) == 1 and listed.terms[0].op == "field":
            test = applied("===", field_term(spot.name), listed.terms[0])
        elif listed.op == "list" and listed.terms == [constant(True)]:
            test = applied("===", field_term(spot.name), constant(True))
        else:
            test = applied("includes", listed, spot.subject)
        self.condition(spot, test if wanted else applied("!", test), place, message)

    def complaints(
        self, spot: SchemaSlot, complaints: list[ErrorReport], message: str = "", own: bool = True
    ) -> None:
        """Those that are not the spot's `own` come from a whole object, and go to the fields tested."""
        for name, rule in rules_from(complaints, spot.origin, spot.name if own else ""):
            self.add(replace(spot, name=name), rule, SourcePosition(rule.file, rule.line), message)


def hedge(books: list[Rulebook], doubt: str) -> None:
    """Only one of these is in force. A rule that not all of them have is kept to, but never held against."""
    stated = [{(name, gist(rule)) for name, f in book.fields.items() for rule in f.rules} for book in books]
    for book in books:
        for name, known in book.fields.items():
            for rule in known.rules:
                if rule.kind != "unknown" and not all((name, gist(rule)) in facts for facts in stated):
                    rule.when = all_of([unknown(doubt), rule.when or TRUE])


def message_in(link: Link, index: int) -> str:
    given = link.argument(index)
    return words_of(given) or words_of(prop(given, "message", "error", "required_error"))
