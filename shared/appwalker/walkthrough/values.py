"""Chooses each page's values, and new ones for those that are rejected: by the rules, or else by a model."""

from appwalker.form_source import broken_rules, describe
from appwalker.form_source.records import Answers
from appwalker.forms.rules import TOKEN
from appwalker.masking import UNIQUE_TOKEN
from appwalker.model import Model
from appwalker.views.text import listed
from appwalker.walkthrough.advice import advised
from appwalker.walkthrough.correcting import corrected, kept_to_rules
from appwalker.walkthrough.driver import Driver
from appwalker.walkthrough.legs import Leg, field_report, is_secret, shown, with_linked
from appwalker.walkthrough.records import Brief, Change, Complaint
from appwalker.walkthrough.teller import Teller


class Values:
    def __init__(
        self, brief: Brief, legs: list[Leg], driver: Driver, teller: Teller, model: Model | None
    ) -> None:
        self._legs = legs
        self._config = brief.job.config
        self._driver = driver
        self._teller = teller
        self._model = model
        self._inputs = self._adopted(brief.inputs)

    def earlier(self, index: int) -> Answers:
        return {name: answer for leg in self._legs[:index] for name, answer in leg.answers.items()}

    def _adopted(self, inputs: dict[str, str]) -> dict[str, str]:
        """Inputs from an analysis keep their token, until the form is opened again."""
        if found := next(filter(None, map(UNIQUE_TOKEN.search, inputs.values())), None):
            self._driver.token = found[0]
            return {name: value.replace(found[0], TOKEN) for name, value in inputs.items()}
        return inputs

    def prepare(self, index: int, leg: Leg) -> None:
        """A model is asked only about rules that cannot be kept, or were not understood."""
        given, earlier = with_linked(leg.form, self._inputs, self._config) | leg.answers, self.earlier(index)
        leg.answers = kept_to_rules(leg, {}, earlier, self._config) | given
        unkept = [(one.field, one.rule) for one in broken_rules(leg.form, earlier | leg.answers)]
        unkept += [
            (one.name, rule) for one in leg.form.fields for rule in one.rules if rule.kind == "unknown"
        ]
        problems = [
            Complaint(field=name, message=describe(rule)) for name, rule in unkept if name not in given
        ]
        advice = self._advice(leg, problems) if problems else {}
        if advice:
            self._teller.say(f"The model gives a value for {listed(list(advice))}")
            kept = kept_to_rules(leg, advice, earlier, self._config)
            advice = {name: kept[name] for name in advice if name in kept}
        leg.answers = advice | given

    def _advice(self, leg: Leg, problems: list[Complaint]) -> Answers:
        advice = advised(self._model, leg, problems, self._teller, self._driver.typed)
        return with_linked(leg.form, advice, self._config) if advice else {}

    def mend(self, index: int, leg: Leg, complaints: list[Complaint]) -> list[Change]:
        """The model is asked where the rules have nothing new, or their last try met the same words."""
        earlier, old = self.earlier(index), leg.answers
        answers, advice = corrected(leg, complaints, earlier, self._config), {}
        is_repeated = any(one.message in leg.said.get(one.field, ()) for one in complaints)
        is_unmended = any(one.field and answers.get(one.field) == old.get(one.field) for one in complaints)
        if (
            complaints
            and (answers == old or is_repeated or is_unmended)
            and (advice := self._advice(leg, complaints))
        ):
            with_advice = kept_to_rules(leg, answers | advice, earlier, self._config)
            answers = answers if with_advice in leg.tried else with_advice
        for one in complaints:
            leg.said.setdefault(one.field, []).append(one.message)
        leg.answers = answers
        return [
            Change(
                field=name,
                old=self.shown(leg, name, old.get(name)),
                new=self.shown(leg, name, new),
                by_model=advice.get(name) == new,
            )
            for name, new in answers.items()
            if new != old.get(name)
        ]

    def typed(self, answer: str) -> str:
        return self._driver.typed(answer)

    def shown(self, leg: Leg, name: str, answer: str | None) -> str | None:
        joined, typed = leg.named(name), answer and self._driver.typed(answer)
        if joined and is_secret(joined):
            self._teller.redactor.learn(typed)
        return shown(joined, typed)

    def report(self, leg: Leg) -> None:
        leg.report.fields = [
            field_report(one, self.shown(leg, one.name, leg.answers.get(one.name))) for one in leg.form.fields
        ]
