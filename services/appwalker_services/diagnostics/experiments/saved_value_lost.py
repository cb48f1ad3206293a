"""What was saved is still there after the screen is left, and after a reload.

A value counts as saved only where the app then shows it: in a new row of a list, in the field of a form
that edits something, or in a switch, slider or list that acts at once.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.records.surface import Control, Observation
from appwalker.text.danger import danger_in
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN, mask
from appwalker.text.words import says
from appwalker.views.steps import UNIQUE_IN_WORDS
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.fields import held_in, shown_in
from appwalker_services.diagnostics.reading.kept_changes import (
    is_draft,
    says_it_saves,
    set_at_once,
    setting_steps,
)
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import SentForm
from appwalker_services.diagnostics.reading.stages import (
    FILLED,
    SENT,
    ending_at,
    on_to,
    read_at,
    sending,
    tagged,
    view_of,
)

WRITES = True
STEPWISE = True

MAX_RETYPED = 3
_START_CHARS = 8
_WORDS = re.compile(r"[^\W\d_][\w ,'&!-]*")
_EDITED, _SET = "edited", "set"
_RETURNED, _RELOADED = "returned", "reloaded"
_TICKS = ("click", "check", "uncheck", "press")


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    if context.config.fuzz == "off":
        return
    if control := set_at_once(evidence):
        yield from _for_control(evidence, control, context)
    elif (form := SentForm.of(evidence)) and says_it_saves(form):
        yield from _for_form(form, context)


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    tags = action_of(run[-1]).tags
    if _RETURNED not in tags and _RELOADED not in tags:
        return
    saving, later = _Saving(run), ReadPage(run[-1])
    if not (values := saving.shown_values()):
        raise Inconclusive("the page did not show the value as saved")
    if lost := next((one for one in values if not one.is_in(later)), None):
        _rule_out_another_view(saving, later)
        if lost.place == "list":
            _rule_out_a_longer_list(lost.text, saving.before, later)
        elif not lost.is_as_before(later):
            raise Inconclusive("the app changed the value, or someone else did")
        yield _sighting(lost, saving, is_reloaded=_RELOADED in tags or later.evidence.new_document)


def _for_control(evidence: Evidence, control: Control, context: Context) -> Iterator[Proposal]:
    assert evidence.page and control.field
    *path, step = setting_steps(evidence)
    # The server has the state that exploration left, which only a click is sure to change.
    is_tick = step.wrote and control.field.kind == "checkbox"
    step = step.model_copy(update={"action_type": "click"}) if is_tick else step
    has_told = any(says("good", line) for line in evidence.appeared)
    lasts = step.wrote or has_told or "storage" in evidence.effects
    checks = _checks(evidence.page, evidence.steps, context, leaves=not step.wrote, reloads=lasts)
    # The same card may stand on many screens, and a row's control may go by the row's name.
    alike = sum(mask(one.name) == mask(control.name) for one in evidence.page.controls)
    is_shared = bool(control.name) and alike > 1 and control.field.kind != "combobox"
    kind = control.role or control.field.kind
    subject = f"{kind} {control.name}" if is_shared else f"{rough_route(evidence.url)} {kind}"
    if checks:
        steps = [*ending_at(SENT, [tagged(step, _SET)]), *checks]
        yield Proposal(subject=mask(subject), path=path, steps=steps)


def _for_form(form: SentForm, context: Context) -> Iterator[Proposal]:
    after, own = form.after, [*form.earlier, *form.inputs, form.submit]
    wrote = any(step.wrote for step in own)
    # A page that the server has just sent shows what the server has.
    if after.evidence.new_document and wrote:
        return
    if after.evidence.errors or after.evidence.held or (form.submit.wrote and not after.is_taken):
        return
    is_listed = bool(after.own_rows) or (not form.is_marked and any(map(after.lists, form.inputs)))
    edits = _edits(form, wrote=wrote) and not (is_listed and says("create", form.button))
    elsewhere = None if wrote or edits or is_listed else view_of(form, "listed")
    shown = elsewhere or after
    if not (edits or is_listed or elsewhere) or shown.page.dialog:
        return
    if not wrote and is_draft(shown.page, [*form.path, *own]) and not after.good_news():
        return
    filling = _filling(form, context, edits=edits, wrote=wrote)
    if not any(UNIQUE in (step.value or "") or _EDITED in step.tags for step in filling):
        return
    steps = sending(filling, form.submit)
    steps = on_to(steps, form, "listed") if elsewhere else steps
    checks = _checks(shown.page, [*form.path, *steps], context, leaves=not wrote, reloads=True)
    yield Proposal(subject=form.subject, path=form.path, steps=[*steps, *checks])


def _edits(form: SentForm, *, wrote: bool) -> bool:
    if form.button:
        is_filled = any(one.field and one.field.value for one in form.before.fields_of(form.key))
        says_so = says("save", form.button) or says("edit", form.button)
        return says_so and (form.is_edit or (is_filled and not wrote and form.purpose == "other"))
    # A calculator or a preview looks like a live editor, but keeps nothing and belongs to no record.
    labels = [step.target_label or "" for step in form.path]
    is_of_record = any(says("edit", one) or says("create", one) for one in labels)
    is_held = any(form.after.content.values.get(one.control.selector) for one in form.entries)
    return is_held and (wrote or form.after.is_stored or is_of_record)


def _filling(form: SentForm, context: Context, *, edits: bool, wrote: bool) -> list[Step]:
    """With no server to remember it, any new value tells as much as the unique word."""
    steps = form.filling()
    if edits or not form.is_marked:
        new = {step.selector: step for step in [*_new_values(form, context)][:MAX_RETYPED]}
        steps = [new.pop(step.selector, step) if step.is_input else step for step in steps]
        steps += new.values()
    if edits and not wrote and not steps:
        steps = [*_other_values(form)][:1]
    steps = [step.model_copy(update={"page_url": step.page_url or form.submit.page_url}) for step in steps]
    is_telling = (step.is_input and edits and (not wrote or UNIQUE in (step.value or "")) for step in steps)
    return [tagged(step, _EDITED) if tells else step for step, tells in zip(steps, is_telling, strict=True)]


def _new_values(form: SentForm, context: Context) -> Iterator[Step]:
    """The unique word is added only to a line of plain words, and never to one that the user pinned."""
    fills = {step.selector: step for step in form.inputs}
    for control in form.before.fields_of(form.key):
        field, fill = control.field, fills.get(control.selector)
        if field and field.kind == "text" and not (control.disabled or field.readonly or field.pattern):
            value = (fill.value or "") if fill else UNIQUE_TOKEN.sub("", field.value).strip()
            if _WORDS.fullmatch(value) and value not in context.config.values.values():
                yield control.step("fill", f"{value} {UNIQUE}")


def _other_values(form: SentForm) -> Iterator[Step]:
    for control in form.before.fields_of(form.key):
        field = control.field
        if not field or control.disabled or field.readonly:
            continue
        if field.kind == "checkbox":
            yield control.step("uncheck" if field.checked else "check")
        elif field.kind == "time" and re.fullmatch(r"\d\d:\d\d", field.value):
            yield control.step("fill", field.value[:3] + ("30" if field.value.endswith("00") else "00"))
        elif field.kind == "number" and field.value.isdecimal() and not (field.max or field.step):
            yield control.step("fill", str(int(field.value) + 1))


def _checks(
    page: Observation, steps: list[Step], context: Context, *, leaves: bool, reloads: bool
) -> list[Step]:
    """`steps` have led to the `page`. A tab that they have opened is opened again."""
    open_tabs = {one.name for one in page.controls if one.role == "tab" and one.selected}
    tabs = {
        step.target_label: step for step in steps if step.role == "tab" and step.target_label in open_tabs
    }
    again = [step.model_copy(update={"tags": []}) for step in tabs.values()]
    trip = _trip(page, context) if leaves else []
    reload = [Step(action_type="reload", page_url=page.url)] if reloads else []
    return [
        *ending_at(_RETURNED, trip and [*trip, *again]),
        *ending_at(_RELOADED, reload and [*reload, *again]),
    ]


def _trip(page: Observation, context: Context) -> list[Step]:
    """To another screen by the app's menu, and back."""
    usable = (one for one in page.controls if one.visible and not (one.disabled or one.obscured or one.field))
    menu = [one for one in usable if (one.in_nav or one.region) and one.name and not danger_in(one.name)]
    menu = [one for one in menu if not (says("logout", one.name) or says("login", one.name) or one.frames)]
    route = rough_route(page.url)
    links = [one for one in menu if one.href and context.scope.may_open(one.href)]
    away = min(
        (one for one in links if rough_route(one.href or "") != route),
        key=lambda one: not one.in_nav,
        default=None,
    )
    home = next((one for one in links if one.href == page.url and one.in_nav), None)
    if not away:  # screens that have no address
        buttons = [one for one in menu if one.in_nav and not one.href]
        home = next((one for one in buttons if one.selected), None)
        away = next((one for one in buttons if home and not one.selected and one.shape == home.shape), None)
    if not away:
        return []
    back = home.step("click") if home else Step(action_type="back")
    return [away.step("click").model_copy(update={"page_url": page.url}), back]


@dataclass(frozen=True)
class _Value:
    """One that the page showed as saved."""

    step: Step
    control: Control
    place: Literal["list", "form", "page"]
    text: str
    """As its field holds it, or as the page shows it."""
    old: str | None = None
    """What its field held before. A box that was clicked held the opposite, whatever that is."""

    @property
    def is_marked(self) -> bool:
        return UNIQUE in (self.step.value or "")

    def is_in(self, page: ReadPage) -> bool:
        return page.has(self.text) if self.is_marked else self._held(page) == self.text

    def is_as_before(self, page: ReadPage) -> bool:
        if self.place == "page":
            return page.has(self.old or "")
        held = self._held(page)
        return held is not None and (self.old is None or held == self.old or (self.is_marked and not held))

    def _held(self, page: ReadPage) -> str | None:
        """None where another record's control has taken its place."""
        control = _same_control(self.control, page)
        return held_in(control, page) if control else None


class _Saving:
    """The steps of a run up to the page that shows what was saved."""

    def __init__(self, run: Sequence[Evidence]) -> None:
        end = next(index for index, one in enumerate(run) if SENT in action_of(one).tags)
        self.steps, self.sent = run[: end + 1], ReadPage(run[end])
        self.before, self.shown = read_at(run, FILLED), read_at(run, "listed") or self.sent
        self.wrote = any(action_of(one).wrote for one in self.steps)
        self.is_stored = any("storage" in one.effects for one in self.steps)

    @cached_property
    def button(self) -> str:
        return "" if _SET in self.sent.step.tags else self.sent.button

    def shown_values(self) -> list[_Value]:
        sent = self.sent
        if sent.evidence.errors or sent.evidence.held or (sent.step.wrote and not sent.is_taken):
            return []
        return [value for one in self.steps if one.control and (value := self._value(one, one.control))]

    def _value(self, evidence: Evidence, control: Control) -> _Value | None:
        step, shown, field = action_of(evidence), self.shown, control.field
        typed, is_marked = shown.value_of(step), UNIQUE in (step.value or "")
        if _EDITED not in step.tags and _SET not in step.tags:
            is_new = is_marked and shown.lists(step) and not (self.before and self.before.lists(step))
            return _Value(step, control, "list", typed) if is_new and shown.own_rows else None
        old = None if not field or field.kind == "checkbox" else field.value
        if not (now := _same_control(control, shown)):
            return (
                _Value(step, control, "page", typed, old) if is_marked and old and shown.lists(step) else None
            )
        held = held_in(now, shown)
        if is_marked and (held != typed or (not old and says("write_only", control.name))):
            return None
        return _Value(step, now, "form", held, old) if held or step.action_type in _TICKS else None


def _same_control(control: Control, page: ReadPage) -> Control | None:
    found = (one for one in page.page.controls if one.field and one.selector == control.selector)
    has_caption = bool(control.pattern and control.caption)
    return next((one for one in found if not has_caption or mask(one.caption) == mask(control.caption)), None)


def _rule_out_another_view(saving: _Saving, later: ReadPage) -> None:
    """All that stood around the value must be back, or it may only be out of sight."""
    if not later.is_whole:
        raise Inconclusive("the page did not load in full again")
    shown, before = saving.shown, saving.before
    own = [line for line in shown.text.splitlines() if shown.content.unique in line]
    own += [
        *(action_of(one).value or "" for one in saving.steps),
        *saving.sent.evidence.appeared * (not saving.wrote),
    ]
    own += [cell for row in shown.content.own_rows for cell in row.cells]
    gone, closed = _masked(shown.cells) - _masked(later.cells), shown.view() - later.view()
    if before and before.page.url == shown.page.url and not saving.wrote:
        # A list's head and foot come with its first row. A tab that is there and closed is another view.
        gone &= _masked(before.cells)
        closed &= before.view() | _masked([one.name for one in later.page.controls])
    is_own = before is None or all(cell in mask(" ".join(own)) for cell in gone)
    if closed or not is_own:
        raise Inconclusive("the app came back to another view, which need not show the value")


def _masked(texts: Sequence[str]) -> set[str]:
    return set(map(mask, texts))


def _rule_out_a_longer_list(value: str, before: ReadPage | None, later: ReadPage) -> None:
    start = value[:_START_CHARS]
    if later.text.count(start) > (before.text.count(start) if before else 0):
        raise Inconclusive("the list may show the value cut short")
    if later.may_have_more and not later.has(later.content.unique):
        raise Inconclusive("the record may be on another page of the list")


def _sighting(lost: _Value, saving: _Saving, *, is_reloaded: bool) -> Sighting:
    control, is_set = lost.control, _SET in lost.step.tags
    kind = control.role or "field"
    is_named = control.name and not (is_set and control.name == lost.text)
    name = f'"{brief(UNIQUE_TOKEN.sub(UNIQUE_IN_WORDS, control.name), 60)}"' if is_named else f"the {kind}"
    if lost.is_marked:
        value, export = (
            f'"{(lost.step.value or "").replace(UNIQUE, UNIQUE_IN_WORDS)}"',
            Traits(export="text_shown"),
        )
    elif control.field and control.field.kind == "checkbox":
        value, export = f"The state {'on' if lost.text else 'off'}", Traits(export="value_held")
    else:
        value, export = f'"{brief(shown_in(control, saving.shown), 60)}"', Traits(export="value_held")
    when = "after a reload" if is_reloaded else "after leaving the screen and coming back"
    place = "screen" if is_set else lost.place
    why = "the server took it" if saving.wrote else "the app took it"
    sighting = Sighting(
        category="wrong_behaviour",
        severity="major",
        message=f"Saved value lost: what was {'set' if is_set else 'saved'} in {name} is gone {when}",
        cause=mask(f"{kind} that acts at once" if is_set else f"{lost.step.target_label} {saving.button}"),
        per_route=True,
        expected=f"{value} is still there {when}: {why}, and the {place} showed it.",
        actual=f"The same {place} is there {when}, without the value.",
        details=[f"{one.method} {one.url} answered {one.status}." for one in saving.sent.writes],
        selector=None if lost.is_marked else control.selector,
        facts={"text": lost.step.value or ""} if lost.is_marked else {"value": lost.text},
        traits=export,
    )
    if not is_reloaded or saving.wrote or saving.is_stored:
        return sighting
    nothing_kept = {
        "severity": "minor",
        "message": "Nothing is kept: what is saved goes neither to a server nor to the browser's storage, "
        "and is gone after a reload",
        "cause": "kept in memory only",
        "per_route": False,
        "details": [f"Seen with {name}. Other forms that keep nothing are not reported apart."],
    }
    return Sighting.model_validate(sighting.model_dump(exclude={"signature"}) | nothing_kept)
