"""Chooses each page's values, and new ones for those that are rejected: by the rules, or else by a model."""

from appwalker.forms.rules import TOKEN
from appwalker.model import Model
from appwalker.text.formatting import listed
from appwalker.text.masking import UNIQUE_TOKEN
from appwalker.walkthrough.advice import advised
from appwalker.walkthrough.correcting import corrected, kept_to_rules
from appwalker.walkthrough.form_page import FormPage, field_report, is_secret, shown, with_linked
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.records import Brief, Change, Complaint
from appwalker.walkthrough.remote_browser import RemoteBrowser
from appwalker.walkthrough.source import broken_rules, describe
from appwalker.walkthrough.source.records import Answers


class ValueChooser:
    def __init__(
        self,
        brief: Brief,
        form_pages: list[FormPage],
        browser: RemoteBrowser,
        narrator: Narrator,
        model: Model | None,
    ) -> None:
        self._form_pages = form_pages
        self._config = brief.job.config
        self._browser = browser
        self._narrator = narrator
        self._model = model
        self._inputs = self._adopted(brief.inputs)

    def earlier(self, index: int) -> Answers:
        return {
            name: answer
            for form_page in self._form_pages[:index]
            for name, answer in form_page.answers.items()
        }

    def _adopted(self, inputs: dict[str, str]) -> dict[str, str]:
        """Inputs from an analysis keep their token, until the form is opened again."""
        if found := next(filter(None, map(UNIQUE_TOKEN.search, inputs.values())), None):
            self._browser.token = found[0]
            return {name: value.replace(found[0], TOKEN) for name, value in inputs.items()}
        return inputs

    def prepare(self, index: int, form_page: FormPage) -> None:
        """A model is asked only about rules that cannot be kept, or were not understood."""
        given, earlier = (
            with_linked(form_page.form, self._inputs, self._config) | form_page.answers,
            self.earlier(index),
        )
        form_page.answers = kept_to_rules(form_page, {}, earlier, self._config) | given
        unkept = [(one.field, one.rule) for one in broken_rules(form_page.form, earlier | form_page.answers)]
        unkept += [
            (one.name, rule) for one in form_page.form.fields for rule in one.rules if rule.kind == "unknown"
        ]
        problems = [
            Complaint(field=name, message=describe(rule)) for name, rule in unkept if name not in given
        ]
        advice = self._advice(form_page, problems) if problems else {}
        if advice:
            self._narrator.say(f"The model gives a value for {listed(list(advice))}")
            kept = kept_to_rules(form_page, advice, earlier, self._config)
            advice = {name: kept[name] for name in advice if name in kept}
        form_page.answers = advice | given

    def _advice(self, form_page: FormPage, problems: list[Complaint]) -> Answers:
        advice = advised(self._model, form_page, problems, self._narrator, self._browser.typed)
        return with_linked(form_page.form, advice, self._config) if advice else {}

    def mend(self, index: int, form_page: FormPage, complaints: list[Complaint]) -> list[Change]:
        """The model is asked where the rules have nothing new, or their last try met the same words."""
        earlier, old = self.earlier(index), form_page.answers
        answers, advice = corrected(form_page, complaints, earlier, self._config), {}
        is_repeated = any(one.message in form_page.said.get(one.field, ()) for one in complaints)
        is_unmended = any(one.field and answers.get(one.field) == old.get(one.field) for one in complaints)
        if (
            complaints
            and (answers == old or is_repeated or is_unmended)
            and (advice := self._advice(form_page, complaints))
        ):
            with_advice = kept_to_rules(form_page, answers | advice, earlier, self._config)
            answers = answers if with_advice in form_page.tried else with_advice
        for one in complaints:
            form_page.said.setdefault(one.field, []).append(one.message)
        form_page.answers = answers
        return [
            Change(
                field=name,
                old=self.shown(form_page, name, old.get(name)),
                new=self.shown(form_page, name, new),
                by_model=advice.get(name) == new,
            )
            for name, new in answers.items()
            if new != old.get(name)
        ]

    def typed(self, answer: str) -> str:
        return self._browser.typed(answer)

    def shown(self, form_page: FormPage, name: str, answer: str | None) -> str | None:
        joined, typed = form_page.named(name), answer and self._browser.typed(answer)
        if joined and is_secret(joined):
            self._narrator.redactor.learn(typed)
        return shown(joined, typed)

    def report(self, form_page: FormPage) -> None:
        form_page.report.fields = [
            field_report(one, self.shown(form_page, one.name, form_page.answers.get(one.name)))
            for one in form_page.form.fields
        ]
