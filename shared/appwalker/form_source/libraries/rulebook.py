"""The fields and rules that one schema, or one field's options, come to."""

from dataclasses import dataclass, field, replace

from appwalker.form_source.files.syntax import Place
from appwalker.form_source.libraries.predicates import rule_for, rules_from
from appwalker.form_source.meaning import COMPARISONS, SIZES, gist
from appwalker.form_source.records import Rule, RuleKind, SourceField, Term
from appwalker.form_source.script.machine import Complaint, Machine
from appwalker.form_source.script.symbols import Link, Value, as_term, literal, prop, words_of
from appwalker.form_source.terms import TRUE, all_of, applied, constant, regex, unknown
from appwalker.form_source.terms import field as field_term


@dataclass(frozen=True)
class Spot:
    """Where in a form a schema applies."""

    name: str
    origin: str
    subject: Term
    guards: tuple[Term, ...] = ()
    skips_empty: bool = False

    def under(self, guard: Term) -> "Spot":
        return replace(self, guards=(*self.guards, guard))


@dataclass
class Rulebook:
    machine: Machine
    fields: dict[str, SourceField] = field(default_factory=dict)
    """The field with no name holds what belongs to the whole form."""

    def entry(self, name: str, place: Place) -> SourceField:
        self.machine.spend(5)
        return self.fields.setdefault(name, SourceField(name=name, file=place.file, line=place.line))

    def add(self, spot: Spot, rule: Rule, place: Place, message: str = "") -> None:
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

    def plain(self, spot: Spot, kind: RuleKind, place: Place, argument: str = "", message: str = "") -> None:
        is_as_typed = spot.subject == field_term(spot.name) or (
            kind == "required" and spot.subject.op != "trim"
        )
        self.add(
            spot,
            Rule(kind=kind, argument=argument, subject=None if is_as_typed else spot.subject),
            place,
            message,
        )

    def unknown(self, spot: Spot, what: str, place: Place, message: str = "") -> None:
        self.add(spot, Rule(kind="unknown", argument=what[:80]), place, message)

    def condition(self, spot: Spot, test: Term, place: Place, message: str = "") -> None:
        self.add(spot, rule_for(test, spot.name, []), place, message)

    def limit(self, spot: Spot, kind: RuleKind, limit: Value, place: Place, message: str = "") -> None:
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

    def pattern(self, spot: Spot, pattern: Value, place: Place, message: str = "") -> None:
        wanted = regex(text) if isinstance(text := literal(pattern), str) else as_term(pattern)
        self.condition(spot, applied("test", wanted, spot.subject), place, message)

    def choices(
        self, spot: Spot, allowed: Value, place: Place, message: str = "", wanted: bool = True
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
        self, spot: Spot, complaints: list[Complaint], message: str = "", own: bool = True
    ) -> None:
        """Those that are not the spot's `own` come from a whole object, and go to the fields tested."""
        for name, rule in rules_from(complaints, spot.origin, spot.name if own else ""):
            self.add(replace(spot, name=name), rule, Place(rule.file, rule.line), message)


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
