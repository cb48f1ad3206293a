"""The actions that a form and its fields call for."""

from collections.abc import Iterator

from appwalker.forms import Filler
from appwalker.forms.choosing import ONE_LINE, button_of, fields_in, sends
from appwalker.forms.leading import may_start_flow
from appwalker.forms.meanings import EDITORS, LISTS, TOGGLES, is_search_box, picks_row
from appwalker.forms.purpose import purpose_of
from appwalker.records.config import WalkConfig
from appwalker.records.exploration import Action, Trial
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.danger import danger_in
from appwalker.text.masking import digest
from appwalker.text.words import says
from appwalker.web.login_pages import login_form
from appwalker.web.outgoing import address_ends_in
from appwalker_services.frontier.planning.nodes import Offer, Priority

MAX_OPTIONS = 6
MAX_CHOICES = 10
"""Other options and ticks that one form is sent with."""
EARLY_EDGES = 2
"""Sets of edge values that a form gets soon, beside the one with only its required fields."""
_SHORT_FORM = 5
_WORDED = ("text", "search", "email", "url")
"""Numbers and dates that no button sends are a filter's."""


class FormOffers:
    def __init__(self, config: WalkConfig) -> None:
        self._config = config
        self._filler = Filler(config)
        self._may_edit = config.allow_edits or config.disposable

    def for_button(
        self, key: str, control: Control, page: Observation, *, with_variations: bool
    ) -> list[Offer]:
        """A button beside empty fields may rightly do nothing, so that try is no fair test of it."""
        click, fields = control.step("click"), page.fields_of(control.form)
        is_empty = any(c.field and c.field.kind not in TOGGLES and not c.field.value for c in fields)
        fills = self._valid(page, control.form)
        if not control.submits:
            # A sort or an export beside a search box needs the rows that a search might take away.
            is_of_list = all(map(is_search_box, fields))
            fills = fills if len(fills) <= _SHORT_FORM and not is_of_list else []
            probing = is_empty and self._config.fuzz == "off"
            action = Action(key=key, step=click, form=control.form, fills=fills, probing=probing)
            is_opener = not fills and self._config.fuzz != "off" and may_start_flow(control)
            return [self.for_opener(key, control) if is_opener else Offer(action, Priority.CONTROL)]
        offers = []
        if fills or not control.disabled or self.may_enable(control):
            probing, form = is_empty and not fills, _only(page, control.form) if with_variations else None
            action = Action(key=key, step=click, form=control.form, fills=fills, probing=probing)
            is_main = with_variations or button_of(page, control.form) is control
            offers.append(self._sending(Offer(action, Priority.CONTROL, form=form), page, is_main=is_main))
        if fills and with_variations and not control.disabled:
            empty = Action(key=f"{key}/empty", step=click, form=control.form, probing=True)
            offers.append(Offer(empty, Priority.CONTROL, [key]))
        return offers

    def for_enter(self, key: str, page: Observation, form_key: str, *, with_variations: bool) -> list[Offer]:
        """For fields that no button sends."""
        typed = [c for c in fields_in(page, form_key) if c.field and c.field.kind not in TOGGLES | LISTS]
        if all(c.field and c.field.kind == "range" for c in typed) or self._config.fuzz == "off":
            return []
        fills = self._valid(page, form_key)
        line = next((c for c in reversed(typed) if c.field and c.field.kind in ONE_LINE), None)
        step = line.step("press", "Enter") if line else typed[-1].step("press", "Tab")
        action = Action(key=key, step=step, form=form_key, fills=fills)
        offer = Offer(action, Priority.CONTROL, form=_only(page, form_key) if with_variations else None)
        has_words = any(c.field and c.field.kind in (*_WORDED, *EDITORS) for c in typed)
        return [self._sending(offer, page, is_main=True) if with_variations and has_words else offer]

    def may_enable(self, control: Control) -> bool:
        """Whether a disabled button is likely to wait for a value or a choice."""
        is_button = not (control.field or control.href or control.obscured)
        promises = control.submits or sends(control.name) or says("starts_form", control.name)
        return is_button and promises and self._config.fuzz != "off"

    def for_opener(self, key: str, control: Control) -> Offer:
        """A plain control that promises a form, or ends one that is made of choices or saves a whole page."""
        label, action = control.name, Action(key=key, step=control.step("click"), flow="open")
        is_lesser = any(says(meaning, label) for meaning in ("edit", "more_rows", "save"))
        if control.disabled or (says("save", label) and not control.pattern):
            action.flow = "send"
        priority = Priority.LESSER_FLOW if is_lesser else Priority.FLOW
        return Offer(action, priority, sends_form=action.is_flow, is_for_record=says("create", label))

    def _sending(self, offer: Offer, page: Observation, *, is_main: bool) -> Offer:
        """A login is no flow: it would be a guess at somebody's account."""
        form = next((one for one in page.forms if one.key == offer.action.form), None)
        purpose = purpose_of(form, page, None) if form else "other"
        fields = page.fields_of(offer.action.form)
        is_bare = not fields and not sends(offer.action.step.target_label or "")
        offer.sends_form = not is_bare
        if self._config.fuzz == "off" or purpose in ("login", "password") or is_bare:
            return offer
        is_first = is_main and purpose in ("create", "other") and not any(map(picks_row, fields))
        offer.priority = Priority.FLOW if is_first else Priority.LESSER_FLOW
        is_change = purpose in ("edit", "own_account") or any(map(picks_row, fields))
        if is_change and form and form.method == "post" and not self._may_edit:
            offer.priority = Priority.CONTROL  # the leash will hold it
        offer.is_for_record = address_ends_in("create", page.url) or bool(page.dialog and purpose == "create")
        offer.action.flow = None if purpose == "search" else "send"
        return offer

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

    def variations(self, offer: Offer, sent: Trial) -> Iterator[Offer]:
        """Edge values and other choices, on top of the values that the form took. The likeliest come soon."""
        page, action = offer.form, offer.action
        if page is None or self._config.fuzz != "edge" or login_form(page):
            return
        known = {control.selector for control in page.controls if control.field}
        accepted = [step for step in sent.filled if step.is_input]
        taken = {step.selector: step for step in accepted if (step.selector or "") in known}
        later = [step for step in sent.filled if step.selector not in taken]
        soon = Priority.LESSER_FLOW if offer.priority.is_flow else Priority.VARIATION
        choices = _other_choices(page, action.form, taken)
        options = [step for step in choices if _has_few_options(page, step)][:MAX_CHOICES]
        kinds = [one.field.kind for one in page.controls if one.field]
        is_short = sum(kind not in TOGGLES for kind in kinds) <= _SHORT_FORM
        is_all_choices = set(kinds) <= TOGGLES | LISTS
        for choice in (*options, *(step for step in choices[:MAX_CHOICES] if step not in options)):
            fills = [*(step for step in taken.values() if step.selector != choice.selector), choice, *later]
            name = digest(choice.selector, choice.value)
            other = _variation(action, name, fills, soon if is_short and choice in options else None)
            other.is_whole_choice = is_all_choices
            yield other
        was_bare = False
        for index in range(self._filler.edge_count(page, action.form, accepted)):
            fills = self._filler.edge(page, action.form, index, accepted)
            is_bare = not was_bare and any(step.action_type == "fill" and not step.value for step in fills)
            was_bare = was_bare or is_bare
            is_early = is_bare or index < (_SHORT_FORM if len(known) == 1 else EARLY_EDGES)
            edge = _variation(action, f"edge {index}", [*fills, *later], soon if is_early else None)
            if is_early and sent.submission and sent.submission.outcome == "advanced":
                edge.action.flow = "open"  # a wizard sends its values only from its last page
            yield edge

    def _valid(self, page: Observation, form_key: str) -> list[Step]:
        return [] if self._config.fuzz == "off" else self._filler.valid(page, form_key)


def _variation(action: Action, name: str, fills: list[Step], priority: Priority | None = None) -> Offer:
    update = {
        "key": f"{action.key}/{name}",
        "fills": fills,
        "probing": True,
        "flow": None,
        "uses_record": False,
    }
    return Offer(action.model_copy(update=update), priority or Priority.VARIATION)


def _has_few_options(page: Observation, choice: Step) -> bool:
    fields = (one.field for one in page.controls if one.selector == choice.selector and one.field)
    return any(0 < len(field.options) <= 2 * MAX_OPTIONS for field in fields)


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
