"""A value that was saved is still there after a reload.

Much that a page shows after a form was never meant to last. So a value counts as saved only where a write
succeeded, and it then stands in a new row of a list, or in its field of a form that edits something.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.forms.purpose import purpose_of
from appwalker.records.surface import Control
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN, mask
from appwalker.text.words import says
from appwalker.views.steps import UNIQUE_IN_WORDS
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief, healthy_audit

TRAITS = Traits(export="text_shown")
WRITES = True

MAX_RETYPED = 3
_START_CHARS = 8
_NO_SAVING = ("search", "asks", "preview", "onward", "next_step")
_WORDS = re.compile(r"[^\W\d_][\w ,'&!-]*")
_IN_LIST = re.compile(r"(?:^|[ >])(?:li|tr|td|article)\b")
"""In an element's last selector, which is its path."""


class _Page:
    """A step, and what it left on the screen."""

    def __init__(self, evidence: Evidence) -> None:
        assert evidence.page and evidence.content
        self.evidence, self.page, self.content = evidence, evidence.page, evidence.content
        self.step, self.text = action_of(evidence), evidence.text or ""
        self.label = self.step.target_label or ""
        self.control = evidence.control or Control(selector="")
        self.old_value = self.control.field.value if self.control.field else ""
        self.writes = [one for one in evidence.requests if one.is_write and not one.ambient]
        defaults = (one.name for one in self.page.controls if one.submits and one.form == self.control.form)
        self.button = next(defaults, "") if self.step.action_type == "press" else self.label or "unnamed"
        self.cells = [cell.strip() for cell in re.split(r"[\t\n]", self.text) if not self.is_message(cell)]

    def is_message(self, text: str) -> bool:
        return says("good", text) or any(one in " ".join(text.split()) for one in self.content.notices)

    def value_of(self, fill: Step) -> str:
        return (fill.value or "").replace(UNIQUE, self.content.unique)

    def lists(self, fill: Step) -> bool:
        return fill.action_type == "fill" and any(self.value_of(fill) in cell for cell in self.cells)

    def has(self, value: str) -> bool:
        return value.casefold() in " ".join([*self.text.split(), *self.content.values.values()]).casefold()

    def view(self) -> set[str]:
        """Which screen, dialog, tab and filter are open."""
        names = [self.page.url.rstrip("#"), self.page.dialog, *(one.text for one in self.page.headings)]
        names += [one.name for one in self.page.controls if one.selected and not one.field]
        return {mask(name) for name in names if not UNIQUE_TOKEN.search(name) and not self.is_message(name)}


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    if not evidence.content or context.config.fuzz == "off" or not _saves(sent := _Page(evidence)):
        return
    earlier, submit = evidence.steps[:-1], sent.step
    typed = [*takewhile(lambda step: step.is_input, reversed(earlier))][::-1]
    edits, is_login = _edits(sent, sent), any(says("password", step.target_label or "") for step in typed)
    if is_login or submit.frames or not (edits or any(map(sent.lists, typed))):
        return
    fills = {step.selector: step for step in typed}
    if edits or not any(UNIQUE in (step.value or "") for step in typed):
        fills |= {step.selector: step for step in [*_new_values(sent, fills, context)][:MAX_RETYPED]}
    if any(UNIQUE in (step.value or "") for step in fills.values()):
        steps = [step.model_copy(update={"page_url": submit.page_url}) for step in (*fills.values(), submit)]
        route = "" if sent.control.region else rough_route(submit.page_url or "")
        yield Proposal(
            subject=mask(f"{route} {sent.control.form}"),
            path=earlier[: len(earlier) - len(typed)],
            steps=[*steps, Step(action_type="reload", page_url=evidence.url)],
        )


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    *typing, sent, reloaded = map(_Page, run)
    before, edits = typing[-1], _edits(typing[0], sent)
    rows, new = _new_rows(before, sent), [one for one in typing if UNIQUE in (one.step.value or "")]
    listed = [one for one in new if rows and sent.lists(one.step) and not before.lists(one.step)]
    shown = [one for one in new if one in listed or (edits and _is_held(one, sent))]
    if not shown or not _saves(sent):
        raise Inconclusive("the page did not show the value as saved")
    lost = next((one for one in shown if not reloaded.has(sent.value_of(one.step))), None)
    if lost is None:
        return
    _rule_out_another_view(sent, reloaded, rows, typing)
    if lost in listed:
        _rule_out_a_longer_list(sent.value_of(lost.step), before, reloaded)
    elif reloaded.content.values.get(lost.step.selector or "") not in (lost.old_value, ""):
        raise Inconclusive("the app changed the value, or someone else did")
    value = (lost.step.value or "").replace(UNIQUE, UNIQUE_IN_WORDS)
    where = "list" if lost in listed else "form"
    yield Sighting(
        category="wrong_behaviour",
        severity="major",
        message=f'Saved value lost: what was saved in "{brief(lost.label, 60)}" is gone after a reload',
        cause=mask(f"{lost.label} {sent.button}"),
        per_route=True,
        expected=f'"{value}" is still there after a reload: the server took it, and the {where} showed it.',
        actual=f"The same {where} is there after the reload, without the value.",
        details=[f"{one.method} {one.url} answered {one.status}." for one in sent.writes],
        facts={"text": lost.step.value or ""},
    )


def _saves(sent: _Page) -> bool:
    """Whether the form says that it saves, and the server took a write. A posted page cannot be reloaded."""
    promises = not sent.button or any(says(one, sent.button) for one in ("create", "save", "edit"))
    only_shows = any(says(one, sent.button or sent.label) for one in _NO_SAVING)
    taken = all(one.status in (200, 201, 204) and (one.redirects or not one.is_page) for one in sent.writes)
    return promises and not only_shows and sent.step.wrote and taken and not sent.evidence.errors


def _edits(seen: _Page, sent: _Page) -> bool:
    form = next((one for one in seen.page.forms if one.key == sent.control.form), None)
    says_so = says("save", sent.button) or says("edit", sent.button)
    return bool(form and says_so and purpose_of(form, seen.page, None) == "edit")


def _new_values(sent: _Page, fills: dict[str | None, Step], context: Context) -> Iterator[Step]:
    """The unique word is added only to a line of plain words, and never to one that the user pinned."""
    for control in sent.page.fields_of(sent.control.form):
        field, fill = control.field, fills.get(control.selector)
        if field and field.kind == "text" and not (control.disabled or field.readonly or field.pattern):
            value = (fill.value or "") if fill else UNIQUE_TOKEN.sub("", field.value).strip()
            if _WORDS.fullmatch(value) and value not in context.config.values.values():
                yield control.step("fill", f"{value} {UNIQUE}")


def _is_held(typed: _Page, sent: _Page) -> bool:
    held = sent.content.values.get(typed.step.selector or "") == sent.value_of(typed.step)
    return held and bool(typed.old_value or not says("write_only", typed.label))


def _new_rows(before: _Page, sent: _Page) -> list[Control]:
    """The parts of the repeated rows that came with the value."""
    older = {one.selector for one in before.page.controls if not one.pattern or one.form == sent.control.form}
    parts = [one for one in sent.page.controls if one.selector not in older]
    parts += [
        one for one in sent.content.mentions if _IN_LIST.search((one.alternatives or [one.selector])[-1])
    ]
    new = (one for one in parts if one.pattern and sent.content.unique in one.row_text + one.name)
    return [one for one in new if not one.dialog and not sent.is_message(one.row_text)]


def _rule_out_another_view(sent: _Page, reloaded: _Page, rows: list[Control], typing: list[_Page]) -> None:
    """All that stood around the value must be back, or it may only be out of sight."""
    evidence, audit = reloaded.evidence, healthy_audit(reloaded.evidence)
    calls = (one for one in evidence.requests if one.kind in ("xhr", "fetch", "script"))
    failed = evidence.errors or any(one.pending or (one.status or 500) >= 400 for one in calls)
    if failed or not audit or audit.is_busy:
        raise Inconclusive("the page did not load in full after the reload")
    own = [line for line in sent.text.splitlines() if sent.content.unique in line]
    own += [*(one.step.value or "" for one in typing), *(f"{one.row_text} {one.name}" for one in rows)]
    gone = set(map(mask, sent.cells)) - set(map(mask, reloaded.cells))
    if sent.view() - reloaded.view() or any(cell not in mask(" ".join(own)) for cell in gone):
        raise Inconclusive("the reload led to another view, which need not show the value")


def _rule_out_a_longer_list(value: str, before: _Page, reloaded: _Page) -> None:
    if reloaded.text.count(value[:_START_CHARS]) > before.text.count(value[:_START_CHARS]):
        raise Inconclusive("the list may show the value cut short")
    page = reloaded.page
    usable = [one for one in page.controls if not one.disabled]
    scrolls = page.scrolls or page.cut_off or any("scroll" in one.gestures for one in usable)
    has_pager = any(says("other_page", one.name) or one.name in ("›", "»") for one in usable)
    if (scrolls or has_pager) and not reloaded.has(reloaded.content.unique):
        raise Inconclusive("the record may be on another page of the list")
