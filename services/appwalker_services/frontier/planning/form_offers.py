"""The actions that a form and its fields call for."""

from collections.abc import Iterator, Sequence

from appwalker.forms import Filler
from appwalker.forms.choosing import ONE_LINE, fields_in
from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.records.config import WalkConfig
from appwalker.records.exploration import Action
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.danger import danger_in
from appwalker.text.masking import digest
from appwalker.web.login_pages import login_form
from appwalker_services.frontier.planning.nodes import Offer, Priority

MAX_OPTIONS = 6
MAX_CHOICES = 10
"""Other options and ticks that one form is sent with."""
_SHORT_FORM = 5


class FormOffers:
    def __init__(self, config: WalkConfig) -> None:
        self._config = config
        self._filler = Filler(config)

    def for_button(
        self, key: str, control: Control, page: Observation, *, with_variations: bool
    ) -> list[Offer]:
        """A button beside empty fields may rightly do nothing, so that try is no fair test of it."""
        click, fields = control.step("click"), page.fields_of(control.form)
        is_empty = any(c.field and c.field.kind not in TOGGLES and not c.field.value for c in fields)
        fills = self._valid(page, control.form)
        if not control.submits:
            fills = fills if len(fills) <= _SHORT_FORM else []
            probing = is_empty and self._config.fuzz == "off"
            action = Action(key=key, step=click, form=control.form, fills=fills, probing=probing)
            return [Offer(action, Priority.CONTROL)]
        offers = []
        if fills or not control.disabled:
            probing, form = is_empty and not fills, _only(page, control.form) if with_variations else None
            action = Action(key=key, step=click, form=control.form, fills=fills, probing=probing)
            offers.append(Offer(action, Priority.CONTROL, form=form))
        if fills and with_variations and not control.disabled:
            empty = Action(key=f"{key}/empty", step=click, form=control.form, probing=True)
            offers.append(Offer(empty, Priority.CONTROL, [key]))
        return offers

    def for_enter(self, key: str, page: Observation, form_key: str, *, with_variations: bool) -> list[Offer]:
        """For fields that no button sends."""
        typed = [c for c in fields_in(page, form_key) if c.field and c.field.kind not in TOGGLES | LISTS]
        if not typed or self._config.fuzz == "off":
            return []
        fills = self._valid(page, form_key)
        line = next((c for c in reversed(typed) if c.field and c.field.kind in ONE_LINE), None)
        step = line.step("press", "Enter") if line else typed[-1].step("press", "Tab")
        action = Action(key=key, step=step, form=form_key, fills=fills)
        return [Offer(action, Priority.CONTROL, form=_only(page, form_key) if with_variations else None)]

    def for_choice(self, key: str, control: Control) -> list[Offer]:
        """A list or a tick that the page listens to."""
        assert control.field
        if control.field.kind != "select":
            is_set = control.field.kind == "radio" and control.field.checked
            return [] if is_set else [Offer(Action(key=key, step=control.step("click")), Priority.CONTROL)]
        steps = [control.step("select", label) for label in _other_options(control)]
        return [Offer(Action(key=f"{key}/{n}", step=s), Priority.CONTROL, [key]) for n, s in enumerate(steps)]

    def with_nearby_choices(self, key: str, button: Control, page: Observation) -> list[Offer]:
        """A button with nothing to fill in may still read the ticks and lists of its own section."""
        place = (button.dialog, button.section, "")
        near = [c for c in page.controls if (c.dialog, c.section, c.region) == place]
        if sum(not (c.field or c.href) for c in near) > _SHORT_FORM or self._config.fuzz == "off":
            return []
        fields = [c for c in near if c.field and (c.in_menu or not c.pattern)]
        own, forms = Observation(url=page.url, controls=fields), dict.fromkeys(c.form for c in fields)
        choices = [step for form_key in forms for step in _other_choices(own, form_key, {})]
        click = Action(key=key, step=button.step("click"))
        return [_variation(click, digest(one.selector, one.value), [one]) for one in choices[:MAX_OPTIONS]]

    def variations(self, offer: Offer, sent: Sequence[Step]) -> Iterator[Offer]:
        """Edge values and other choices, on top of the values that the form took."""
        page, action = offer.form, offer.action
        if page is None or self._config.fuzz != "edge" or login_form(page):
            return
        accepted = [step for step in sent if step.action_type in ("fill", "select", "check", "upload")]
        taken = {step.selector: step for step in accepted}
        for index in range(self._filler.edge_count(page, action.form, accepted)):
            yield _variation(action, f"edge {index}", self._filler.edge(page, action.form, index, accepted))
        for choice in _other_choices(page, action.form, taken)[:MAX_CHOICES]:
            fills = [*(step for step in taken.values() if step.selector != choice.selector), choice]
            yield _variation(action, digest(choice.selector, choice.value), fills)

    def _valid(self, page: Observation, form_key: str) -> list[Step]:
        return [] if self._config.fuzz == "off" else self._filler.valid(page, form_key)


def _variation(action: Action, name: str, fills: list[Step]) -> Offer:
    update = {"key": f"{action.key}/{name}", "fills": fills, "probing": True}
    return Offer(action.model_copy(update=update), Priority.VARIATION)


def _other_options(control: Control) -> list[str]:
    options = control.field.options if control.field else []
    labels = [one.label for one in options if one.value and not (one.selected or one.disabled)]
    if len(labels) <= MAX_OPTIONS:
        return labels
    return [labels[round(n * (len(labels) - 1) / (MAX_OPTIONS - 1))] for n in range(MAX_OPTIONS)]


def _other_choices(page: Observation, form_key: str, taken: dict[str | None, Step]) -> list[Step]:
    """Each field's first other choice comes before any field's second."""
    ranked: list[tuple[int, Step]] = []
    ticks = 0
    for control in page.fields_of(form_key):
        assert control.field
        used = taken.get(control.selector)
        if control.disabled:
            continue
        if control.field.kind == "select":
            labels = [label for label in _other_options(control) if not used or label != used.value]
            ranked += [(rank, control.step("select", label)) for rank, label in enumerate(labels)]
        elif control.field.kind in TOGGLES and not used and not control.field.checked:
            if control.tag != "input" and danger_in(control.name, "command"):
                continue  # a switch may act at once
            ranked.append((ticks // 2, control.step("check")))
            ticks += 1
    return [step for _, step in sorted(ranked, key=lambda pair: pair[0])]


def _only(page: Observation, form_key: str) -> Observation:
    controls = [c for c in page.controls if c.form == form_key]
    return page.model_copy(update={"controls": controls, "layout": []})
