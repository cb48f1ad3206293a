"""Chooses each page's values, and new ones for those that are rejected: by the rules, or else by a model."""

from appwalker.forms import Filler
from appwalker.forms.rejected_form import RejectedForm
from appwalker.forms.rules import TOKEN
from appwalker.model import Model, ModelFailure
from appwalker.model.instructions import values_prompt
from appwalker.records.guidance import Values
from appwalker.records.step import Step
from appwalker.records.submission import Complaint
from appwalker.text.formatting import listed
from appwalker.text.masking import UNIQUE_TOKEN
from appwalker.walkthrough.form_page import FormPage, field_report, is_secret, shown, with_linked
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.records import Brief, Change
from appwalker.walkthrough.remote_browser import RemoteBrowser
from appwalker.walkthrough.source import answers_in, broken_rules, describe, steps_for, valid_answers
from appwalker.walkthrough.source.records import Answers, JoinedForm

PURPOSE = "walkthrough"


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
        return {name: answer for one in self._form_pages[:index] for name, answer in one.answers.items()}

    def _adopted(self, inputs: dict[str, str]) -> dict[str, str]:
        """Inputs from an analysis keep their token, until the form is opened again."""
        if found := next(filter(None, map(UNIQUE_TOKEN.search, inputs.values())), None):
            self._browser.token = found[0]
            return {name: value.replace(found[0], TOKEN) for name, value in inputs.items()}
        return inputs

    def prepare(self, index: int, form_page: FormPage) -> None:
        """A model is asked only about rules that cannot be kept, or were not understood."""
        given = with_linked(form_page.form, self._inputs, self._config) | form_page.answers
        earlier = self.earlier(index)
        form_page.answers = self._kept_to_rules(index, {}) | given
        unkept = [(one.field, one.rule) for one in broken_rules(form_page.form, earlier | form_page.answers)]
        for one in form_page.form.fields:
            unkept += [(one.name, rule) for rule in one.rules if rule.kind == "unknown"]
        problems = [
            Complaint(field=name, message=describe(rule)) for name, rule in unkept if name not in given
        ]
        advice = self._advice(form_page, problems) if problems else {}
        if advice:
            self._narrator.say(f"The model gives a value for {listed(list(advice))}")
            kept = self._kept_to_rules(index, advice)
            advice = {name: kept[name] for name in advice if name in kept}
        form_page.answers = advice | given

    def placed(self, complaints: list[Complaint], now: JoinedForm | None, index: int) -> list[Complaint]:
        """Each with its field's name, where it has one. `now` is the form as the page shows it."""
        found: dict[tuple[str, str], Complaint] = {}
        for one in complaints:
            name = self._field_of(one, now, index)
            message = one.message if name else one.text
            found.setdefault((name, message), Complaint(message=message, field=name, origin=one.origin))
        named = {message for name, message in found if name}
        return [one for (name, message), one in found.items() if name or message not in named]

    def _field_of(self, complaint: Complaint, now: JoinedForm | None, index: int) -> str:
        """The source adds a field's own name, and the messages of its rules."""
        fields = [one for page in reversed(self._form_pages[: index + 1]) for one in page.form.fields]
        by_name = [one for one in fields if one.name == complaint.field]
        by_message = [one for one in fields if any(rule.message == complaint.message for rule in one.rules)]
        if complaint.origin == "field":
            fields = now.fields if now else []
        elif by_name or len(by_message) == 1:
            return (by_name or by_message)[0].name
        control = Filler(self._config).field_of(complaint, [c for one in fields for c in one.controls])
        return next((one.name for one in fields if control in one.controls), "")

    def _kept_to_rules(self, index: int, changes: Answers) -> Answers:
        form_page = self._form_pages[index]
        others = {name: answer for name, answer in self.earlier(index).items() if not form_page.named(name)}
        answers = valid_answers(form_page.form, self._config, start=form_page.answers | changes, fixed=others)
        return {name: answer for name, answer in answers.items() if name not in others}

    def _corrected(self, index: int, complaints: list[Complaint]) -> Answers:
        """The present answers where the rules have nothing new to try."""
        form_page = self._form_pages[index]
        form, tried, (page, own) = form_page.form, form_page.tried, form_page.for_correcting(complaints)

        def answers_of(steps: list[Step]) -> Answers:
            return self._kept_to_rules(index, answers_in(form, steps))

        fills = steps_for(form, form_page.answers)
        steps = Filler(self._config).correct(
            page, form.form_key, fills, len(tried), own, lambda new: answers_of(new) not in tried
        )
        return answers_of(steps) if steps else form_page.answers

    def _advice(self, form_page: FormPage, problems: list[Complaint]) -> Answers:
        """Empty where there is no model, or it fails."""
        if self._model is None or not self._model.available:
            return {}
        form, (page, own) = form_page.form, form_page.for_correcting(problems)
        fills = steps_for(form, form_page.answers)
        rejected = RejectedForm(form.form_key, (page, page), fills, own, self._config, with_passwords=True)
        rules = {one.controls[0].selector: [describe(rule) for rule in one.rules] for one in form.fields}
        question = rejected.question(form_page.report.title, form_page.report.button, rules)
        prompt = values_prompt(self._narrator.redactor.record(question), "", PURPOSE)
        try:
            reply = self._model.ask(Values, prompt)
        except ModelFailure as failure:
            self._narrator.note(f"The model gave no values, so the rules went on alone. {failure}")
            return {}
        old, new = answers_in(form, fills), answers_in(form, rejected.refilled(reply.values)[0])
        advice = {name: answer for name, answer in new.items() if answer != old.get(name)}
        return with_linked(form, advice, self._config) if advice else {}

    def mend(self, index: int, form_page: FormPage, complaints: list[Complaint]) -> list[Change]:
        """The model is asked where the rules have nothing new, or their last try met the same words."""
        old, answers, advice = form_page.answers, self._corrected(index, complaints), {}
        is_repeated = any(one.message in form_page.said.get(one.field, ()) for one in complaints)
        is_unmended = any(one.field and answers.get(one.field) == old.get(one.field) for one in complaints)
        is_stuck = complaints and (answers == old or is_repeated or is_unmended)
        if is_stuck and (advice := self._advice(form_page, complaints)):
            with_advice = self._kept_to_rules(index, answers | advice)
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
