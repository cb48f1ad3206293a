"""Breaks each rule of a form in turn, in a fresh browser, to see whether the form objects."""

from appwalker.forms.rules import MAX_VALUE_CHARS
from appwalker.text.formatting import listed, one_line
from appwalker.walkthrough.form_page import FormPage, is_secret, rule_in_words
from appwalker.walkthrough.happy_path import HappyPath
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.page_filler import CannotFill, LiveForm, PageFiller, SubmitResult
from appwalker.walkthrough.records import ENFORCEMENTS, Enforcement, RuleCheck, Tone
from appwalker.walkthrough.source import breaches, broken_rules
from appwalker.walkthrough.source.records import Answers, Breach

MAX_CHECKS = 150
_TYPED_AS_IS = ("checkbox", "radio", "select", "combobox", "file", "richtext", "code")

_TONES: dict[Enforcement, Tone] = {"enforced": "good", "not_enforced": "bad", "untested": "plain"}
_Result = tuple[Enforcement, str]


class RuleTester:
    def __init__(self, happy_path: HappyPath, filler: PageFiller, narrator: Narrator) -> None:
        self._happy_path = happy_path
        self._filler = filler
        self._narrator = narrator
        self._picture: bytes | None = None

    def check_all(self) -> None:
        self._narrator.tell("Each rule, with a value that breaks it", "heading")
        values, checks = self._happy_path.values, self._narrator.record.checks
        for index, form_page in enumerate(self._happy_path.form_pages):
            for breach in breaches(form_page.form, values.earlier(index) | form_page.answers):
                self._picture, breach = None, _past_the_fields_limit(breach, form_page)
                result, reason = self._obstacle(form_page, breach) or self._try(index, breach)
                check = RuleCheck(
                    page=index + 1,
                    field=breach.field,
                    rule=rule_in_words(breach.rule),
                    value=values.shown(form_page, breach.field, (breach.answers or {}).get(breach.field)),
                    result=result,
                    reason=reason,
                    screenshot=self._narrator.keep(self._picture, f"break {breach.field} {breach.rule.kind}"),
                )
                checks.append(check)
                line = f"{ENFORCEMENTS[result]}: {check.field}, {check.rule.text} ({reason})"
                self._narrator.tell(line, _TONES[result])
        if not checks:
            self._narrator.note(
                "The form shows no rules to break. With --folder they are read from its source."
            )

    def _obstacle(self, form_page: FormPage, breach: Breach) -> _Result | None:
        if breach.answers is None:
            return "untested", breach.reason
        if not form_page.is_passed:
            return "untested", "the page did not take valid values either"
        if sum(one.result != "untested" for one in self._narrator.record.checks) >= MAX_CHECKS:
            return "untested", f"{MAX_CHECKS} rules have been tested, which is the limit"
        return None

    def _try(self, index: int, breach: Breach) -> _Result:
        """A form may check a rule only at its end, so the pages after the rule's are gone through too."""
        happy_path, filler, wanted = self._happy_path, self._filler, breach.answers or {}
        live = happy_path.open(is_quiet=True)
        for at, form_page in enumerate(happy_path.form_pages):
            try:
                if at == index:
                    leave = {one.name for one in form_page.form.fields} - set(wanted)
                    filler.fill(live, wanted, happy_path.values.earlier(at), leave)
                    filler.leave_field(live)
                    if result := self._not_entered(live, breach, wanted):
                        return result
                else:
                    filler.fill(live, form_page.answers, happy_path.values.earlier(at))
                sent = filler.submit(live)
            except CannotFill as failure:
                return "untested", failure.attempt.reason
            self._picture = sent.picture
            happy_path.place(sent, at, live)
            if sent.attempt.outcome == "advanced" and sent.after:
                live = happy_path.next_live_form(live, sent.after)
            elif at < index:
                return "untested", f"page {at + 1} did not take its values again: {sent.attempt.reason}"
            else:
                tested = happy_path.form_pages[index]
                return _result_of(sent, breach, tested, has_baseline=form_page.is_passed)
        return "untested", "the form took another way"

    def _not_entered(self, live: LiveForm, breach: Breach, wanted: Answers) -> _Result | None:
        """A field may cut or tidy what is typed, so that the form never sees it."""
        name = breach.field
        if name in live.missed:
            return "untested", f"the value could not be entered: {live.missed[name]}"
        joined = next((one for one in live.form.fields if one.name == name), None)
        if joined is None:
            return "untested", "the field is not shown with those values"
        control, answer = joined.controls[0], wanted.get(name)
        held = live.snapshot.values.get(control.selector)
        if answer is None or held is None or not control.field or control.field.kind in _TYPED_AS_IS:
            return None
        typed = self._happy_path.values.typed(answer)
        held = typed[: len(held)] if is_secret(joined) else held
        still = broken_rules(live.form, wanted | {name: held})
        if held != typed and not any((one.field, one.rule) == (name, breach.rule) for one in still):
            return "enforced", "the field does not take such a value"
        return None


def _past_the_fields_limit(breach: Breach, form_page: FormPage) -> Breach:
    """A field should cut a text at its `maxlength`, which is worth seeing too."""
    if breach.answers is not None or breach.rule.kind != "max_length" or not breach.rule.argument.isdigit():
        return breach
    limit = int(breach.rule.argument)
    text = form_page.answers.get(breach.field, "").rjust(min(limit, MAX_VALUE_CHARS) + 1, "a")
    if len(text) <= limit or breach.rule.when is not None:
        return breach
    return breach.model_copy(update={"answers": form_page.answers | {breach.field: text}})


def _result_of(sent: SubmitResult, breach: Breach, form_page: FormPage, *, has_baseline: bool) -> _Result:
    attempt = sent.attempt
    if attempt.outcome == "accepted":
        return "not_enforced", f"the form was accepted: {attempt.reason}"
    if attempt.outcome == "broke" and has_baseline:
        return "not_enforced", f"the app broke instead of rejecting it: {attempt.reason}"
    if attempt.outcome not in ("rejected", "ignored"):
        return "untested", attempt.reason
    tried = breach.answers or {}
    changed = {name for name, answer in form_page.answers.items() if tried.get(name) != answer}
    concerned = {breach.field, breach.rule.other, *changed} - {""}
    own = [one for one in attempt.complaints if one.field in concerned]
    own.sort(key=lambda one: one.field != breach.field)
    if not own and not has_baseline:
        return "untested", "its page let it pass, and a later one takes no valid values either"
    named = {one.field for one in attempt.complaints}
    if named and all(named) and not own:
        return "untested", f"the form objected to {listed(sorted(named))} instead"
    reason = "the form was not sent" if attempt.outcome == "ignored" else attempt.reason
    if said := own or attempt.complaints:
        reason = f'"{one_line(said[0].message, 160)}"'
    others = [rule_in_words(one.rule).text for one in breach.also_breaks]
    return "enforced", reason + (f"; the value also goes against: {listed(others)}" if others else "")
