"""One page of a form, with what a walkthrough has learnt about it."""

from dataclasses import dataclass, field

from appwalker.forms import Filler
from appwalker.forms.choosing import marks_of
from appwalker.forms.effects import PageSnapshot
from appwalker.forms.filler import with_field
from appwalker.forms.meanings import MASK, takes_password
from appwalker.records.config import WalkConfig
from appwalker.records.submission import Complaint
from appwalker.records.surface import Observation
from appwalker.walkthrough.records import FieldReport, PageReport, RuleInWords
from appwalker.walkthrough.source import answers_in, describe
from appwalker.walkthrough.source.records import Answers, JoinedField, JoinedForm, Rule, SourceField

_MOST_OPTIONS = 30


@dataclass
class FormPage:
    report: PageReport
    snapshot: PageSnapshot
    """Once it was filled in, or as it came."""
    form: JoinedForm
    answers: Answers = field(default_factory=dict)
    tried: list[Answers] = field(default_factory=list)
    said: dict[str, list[str]] = field(default_factory=dict)
    """By field, what has been said against it."""

    @property
    def is_passed(self) -> bool:
        return any(one.is_passed for one in self.report.attempts[-1:])

    @property
    def marks(self) -> set[str]:
        return marks_of(self.snapshot.page, self.form.form_key)

    def named(self, name: str) -> JoinedField | None:
        return next((one for one in self.form.fields if one.name == name), None)

    def own(self, answers: Answers) -> Answers:
        return {name: answer for name, answer in answers.items() if self.named(name)}

    def for_correcting(self, complaints: list[Complaint]) -> tuple[Observation, list[Complaint]]:
        """The form, with what was said of earlier values as help, and its own complaints, by selector."""
        controls = [
            with_field(c, complaint="", help=" ".join([*self.said.get(one.name, ()), c.field.help]).strip())
            for one in self.form.fields
            for c in one.controls
            if c.field
        ]
        at = {one.name: one.controls[0].selector for one in self.form.fields} | {"": ""}
        own = [one.model_copy(update={"field": at[one.field]}) for one in complaints if one.field in at]
        return self.snapshot.page.model_copy(update={"controls": controls, "alerts": []}), own


def is_secret(joined: JoinedField) -> bool:
    return takes_password(joined.controls[0])


def shown(joined: JoinedField | None, answer: str | None) -> str | None:
    return MASK if answer and joined and is_secret(joined) else answer


def with_linked(form: JoinedForm, given: dict[str, str], config: WalkConfig) -> Answers:
    """Answers for values that are given by name or label, and for the fields that confirm or follow them."""
    given = {key: value for key, value in given.items() if value != MASK}
    named = {one.name: given[one.name] for one in form.fields if one.name in given}
    known = [one for one in form.fields if one.name in named and one.source]
    pins = given | {one.controls[0].name: named[one.name] for one in known}
    page = Observation(url="", controls=[control for one in form.fields for control in one.controls])
    usual, pinned = (
        answers_in(form, Filler(config.model_copy(update={"values": values})).valid(page, form.form_key))
        for values in (config.values, pins | config.values)
    )
    groups = {name: answer for name, answer in named.items() if "\n" in answer}
    changed = {name: answer for name, answer in pinned.items() if name in named or answer != usual.get(name)}
    return changed | groups


def rule_in_words(rule: Rule) -> RuleInWords:
    return RuleInWords(text=describe(rule), place=rule.place)


def field_report(joined: JoinedField, value: str | None) -> FieldReport:
    first = joined.controls[0]
    assert first.field
    options = [one.name for one in joined.controls] if len(joined.controls) > 1 else []
    return FieldReport(
        name=joined.name,
        label=joined.label,
        type=first.field.kind,
        selector=first.selector,
        required=_is_required(joined.rules),
        options=(options or [one.label for one in first.field.options])[:_MOST_OPTIONS],
        rules=[rule_in_words(rule) for rule in joined.rules],
        value=shown(joined, value),
    )


def source_report(known: SourceField) -> FieldReport:
    return FieldReport(
        name=known.title,
        label=known.label,
        type=known.type,
        required=_is_required(known.rules),
        options=[one.label for one in known.options][:_MOST_OPTIONS],
        rules=[rule_in_words(rule) for rule in known.rules],
    )


def _is_required(rules: list[Rule]) -> bool:
    return any(rule.kind in ("required", "checked") and not rule.when for rule in rules)
