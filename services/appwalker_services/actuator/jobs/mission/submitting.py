"""Sends a form for a card: with the values that it gives, and valid ones in the other fields."""

import contextlib
from datetime import date

from appwalker.forms import Filler
from appwalker.forms.choosing import fields_in, main_form, marks_of, same_form, sends, submit_step
from appwalker.forms.completion import FormCompletion
from appwalker.forms.leading import next_sender
from appwalker.forms.wording import is_onward
from appwalker.missions.targets import control_for, lasting, name_of
from appwalker.records.app_map import KnownFlow
from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker.records.surface import Observation
from appwalker.text.days import with_days
from appwalker.web.urls import rough_route
from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.jobs.expand.flow import MAX_FORM_PAGES
from appwalker_services.actuator.jobs.expand.sending import MAX_CORRECTIONS, MAX_MOVES
from appwalker_services.actuator.jobs.mission.card_steps import CardSteps
from appwalker_services.actuator.session.acted import Acted


class Submitting:
    """For one step of a card."""

    def __init__(self, steps: CardSteps, step: Step) -> None:
        assert step.intent
        self._steps = steps
        self._actor = steps.actor
        self._button = step.target_label
        self._left = dict(step.intent.values or {})
        """The card's values that have found no field yet."""
        self._given = list(steps.forms.entered)
        self._has_filled = False
        self._is_known_to_work = bool(step.intent.flow)

    def submit(self) -> Acted:
        """Goes on through the form's pages, until it is taken or refused."""
        before = None
        for _ in range(MAX_FORM_PAGES):
            self._set_given()
            page = self._actor.page
            sender, key = self._sender(page, before)
            sender = self._fill_rest(sender, key)
            self._set_given()  # some fields come with the answers to others
            if self._left and not is_onward(sender.target_label or ""):
                break
            acted = self._send(sender, may_correct=True)
            sent, before = self._steps.forms.sent, page
            if not (sent and sent.outcome == "advanced"):
                return self._ended(acted)
        raise self._unplaced() if self._left else Impossible(f"its form has over {MAX_FORM_PAGES} pages")

    def follow(self, flow: KnownFlow) -> Acted:
        """As the walk did it, from the last of its first steps that the present page offers."""
        steps = [lasting(one, date.today()) for one in flow.steps]
        start = self._start_in(steps)
        if start == 0:
            self._steps.open(steps[0].value or "", by_link=bool(self._actor.log.path))
        for step in steps[max(start, 1) : -1]:
            if step.is_input:
                self._set_given()
                if not self._is_given(step):
                    self._fill([step])
            elif self._steps.forms.entered and sends(step.target_label or ""):
                self._set_given()
                acted = self._send(step, may_correct=False)
                if (sent := self._steps.forms.sent) and sent.outcome == "rejected":
                    return self._ended(acted)
            else:
                self._steps.do(step)
        self._set_given()
        if self._left:
            raise self._unplaced()
        return self._ended(self._send(steps[-1], may_correct=True))

    def _start_in(self, steps: list[Step]) -> int:
        surface = self._actor.surface
        here = rough_route(surface.driver.window.url)
        first = next((at for at, step in enumerate(steps) if step.is_input), len(steps) - 1)
        for at in range(first, 0, -1) if self._actor.log.path else ():
            target = surface.driver.locate(steps[at]) if steps[at].selector else None
            control = target.control if target else None
            is_here = control and (rough_route(steps[at].page_url or "") == here or control.region)
            if (
                is_here
                and control
                and not control.obscured
                and control.name == (steps[at].target_label or "")
            ):
                return at
        return 0

    def _set_given(self) -> None:
        for name, value in list(self._left.items()):
            wanted = Step(action_type="fill", target_label=name, value=value)
            control = control_for(wanted, self._actor.page)
            if not (control and control.obscured) and (step := self._steps.naming.step_now(wanted)):
                del self._left[name]
                self._given.append(step)
                self._steps.do(step.model_copy(update={"is_given": True}))

    def _is_given(self, step: Step) -> bool:
        """Its field has a value of the card's, or it is another button of a radio group that has one."""
        groups = {
            c.selector: c.field.name for c in self._actor.page.controls if c.field and c.role == "radio"
        }
        group = groups.get(step.selector or "")
        return any(
            one.selector == step.selector
            or (one.target_label and one.target_label == step.target_label and not step.namesakes)
            or (group and group == groups.get(one.selector or ""))
            for one in self._given
        )

    def _sender(self, page: Observation, before: Observation | None) -> tuple[Step, str]:
        """The step that sends the form, and the form's key."""
        shown = page.model_copy(update={"controls": [one for one in page.controls if not one.obscured]})
        key = self._steps.forms.key
        if self._button and not before:
            named = Step(action_type="click", target_label=self._button)
            own = shown.model_copy(
                update={"controls": [c for c in shown.controls if c.submits or c.form == key != ""]}
            )
            if not (button := control_for(named, own) or control_for(named, shown)):
                raise self._steps.naming.lack(named)
            return button.step("click"), key or button.form
        if before and (onward := next_sender(page, before, goes_on=True)):
            return onward
        key = key or getattr(main_form(shown, {}), "key", "")
        if not (sender := submit_step(shown, key)):
            raise self._unplaced() if self._left else Impossible("the page has no form to send")
        return sender, key

    def _filler(self) -> Filler:
        """A field that confirms or follows another agrees with what the card put there."""
        config, today = self._actor.surface.cache.job.config, date.today()
        typed = (one for one in self._given if one.action_type == "fill" and one.target_label and one.value)
        pinned = {
            (one.target_label or "").removeprefix("re:"): with_days(one.value or "", today) for one in typed
        }
        return Filler(config.model_copy(update={"values": config.values | pinned}))

    def _fill_rest(self, sender: Step, key: str) -> Step:
        """Returns the sender as the page then has it."""
        filler = self._filler()
        planned = filler.valid(self._actor.page, key)
        self._fill(planned)
        completion = FormCompletion(filler, sender, [*self._given, *planned])
        for _ in range(MAX_MOVES):
            if not (move := completion.next_move(self._actor.page)):
                break
            self._fill(move)
        button = completion.button_on(self._actor.page)
        return button.step("click") if button and sender.action_type == "click" else sender

    def _fill(self, steps: list[Step]) -> None:
        for step in [one for one in steps if not self._is_given(one)]:
            self._has_filled = True
            with contextlib.suppress(Impossible):  # the form says so if it needs that field
                self._steps.do(lasting(step, date.today()))

    def _send(self, sender: Step, *, may_correct: bool) -> Acted:
        """Values that are not the card's are corrected where the app objects to them."""
        forms, tried = self._steps.forms, list[Step]()
        for number in range(1, MAX_CORRECTIONS + 2):
            tried, key = [*tried, *forms.entered], forms.key
            acted = self._steps.do(sender, judged=True)
            sent, page = forms.sent, self._actor.page
            if not (sent and forms.form and sent.outcome in ("rejected", "ignored")):
                break
            key = same_form(marks_of(forms.form.before.page, key), page) or key
            self._steps.doubt = self._doubt(sent, page, key)
            # A correction might take away the very clash that is to be refused.
            may_correct = may_correct and "refused" not in self._steps.expects
            if not (self._steps.doubt and may_correct) or number > MAX_CORRECTIONS:
                break
            mend = self._filler().correct(page, key, tried, number, sent.complaints) or []
            mend = [one for one in mend if not self._is_given(one) and not _is_among(one, tried)]
            if not (
                mend := mend
                or FormCompletion(self._filler(), sender, tried).next_move(page, was_refused=True)
            ):
                break
            self._fill(mend)
            self._steps.doubt = ""
        return acted

    def _doubt(self, sent: Submission, page: Observation, key: str) -> str:
        """Why the refusal may be about another field than those that the card has set."""
        fields, filler = fields_in(page, key), self._filler()
        named = [field for one in sent.complaints if (field := filler.field_of(one, fields))]
        named += [field for one in sent.complaints for field in filler.named_by(one.message, fields)]
        is_wanted = "refused" in self._steps.expects
        if any(self._is_given(one.step("fill")) for one in named) or (is_wanted and self._is_known_to_work):
            return ""
        if named:
            return f'That is about "{name_of(named[0])}", which the card did not set. Give it a value.'
        if self._has_filled and not is_wanted:
            return "App Walker chose some of its values, and may have left out a choice. Give them all."
        return ""

    def _ended(self, acted: Acted) -> Acted:
        if self._left:
            raise self._unplaced()
        return acted

    def _unplaced(self) -> Impossible:
        name = next(iter(self._left))
        return self._steps.naming.lack(Step(action_type="fill", target_label=name))


def _is_among(step: Step, tried: list[Step]) -> bool:
    return any((one.selector, one.value) == (step.selector, step.value) for one in tried)
