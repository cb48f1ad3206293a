"""A form refuses a value that breaks a rule which any owner would expect.

Each run breaks one rule and leaves the other fields valid, so that a record which is made is down to that
rule alone. The walk's own valid values, which the form has just taken, are the control.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from appwalker.checks import Context, Evidence, Inconclusive, Passed, Proposal, Sighting, Step, Traits
from appwalker.forms.choosing import button_of, loose_button, marks_of, same_form
from appwalker.records.surface import Control
from appwalker.text.days import days_in_words
from appwalker.text.masking import UNIQUE, mask
from appwalker.text.words import says
from appwalker.views.steps import UNIQUE_IN_WORDS
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.bad_values import (
    NEGATIVE,
    BadValue,
    FormRules,
    clock_in,
    label_of,
    still_breaks,
)
from appwalker_services.diagnostics.reading.form_names import names_of
from appwalker_services.diagnostics.reading.live_editor import (
    LiveEditor,
    has_objected,
    marks_in_result,
    preview_tabs,
)
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.rows import lines_of
from appwalker_services.diagnostics.reading.sent_form import SentForm, made_record
from appwalker_services.diagnostics.reading.signs import literal, sign_of_taking

TRAITS = Traits(export="text_not_added")
WRITES = True
STEPWISE = True

_RULES = {
    "blank": ("only spaces in {0}", "the record needs it, and spaces are no value"),
    "mail": ("a malformed mail address in {0}", "a mail address has an @ in it"),
    "link": ("a malformed web address in {0}", "no browser can open it"),
    "phone": ("a malformed phone number in {0}", "nobody can be called on it"),
    "date": ("an impossible date in {0}", "there is no such month"),
    "order": ("{1} before {0}", "a range cannot end before it starts"),
    "negative": ("a negative number in {0}", "it counts or measures something"),
    "past": ("a day in the past in {0}", "it is for something that is still to come"),
    "elapsed": ("a time of today that has passed in {0}", "it is for something that is still to come"),
    "future": ("a date in the future in {0}", "it is for something that has happened"),
}
_HOW_MADE = {
    "row": "the page shows the new record",
    "write": "the server took it",
    "storage": "the app stored it",
    "confirmation": "the app confirmed it",
}


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    if context.config.fuzz == "off" or not evidence.page:
        return
    form = SentForm.of(evidence)
    if form and _keeps_something(form):
        yield from _through_form(form, context)
    elif not evidence.content and (editor := LiveEditor.of(evidence.page)):
        yield from _in_live_editor(evidence.steps, editor, context)


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    """The pages that are read are those before and after each press from the broken rule on."""
    read, last = [ReadPage(one) for one in run if one.content], action_of(run[-1])
    bad = [one for one in run if action_of(one).breaks and action_of(one).is_input]
    if not bad:
        return
    rule, held = action_of(bad[0]).breaks, [_held(one, run) for one in bad]
    if not still_breaks(rule, held, datetime.now()):
        raise Passed
    if last.is_input or not last.breaks:
        if _is_stopped(read):
            raise Passed
        return
    before, sent = read[-2:]
    if sent.evidence.errors or sent.evidence.held:
        raise Inconclusive("the form broke, or the leash held it back")
    facts = {"not_before": _passed_hour(run)} if rule == "elapsed" else {}
    is_live = last.key == "Tab" or says("preview", last.target_label or "")
    outcome, sign = _shown_live(rule, held, read) if is_live else _made(rule, before, sent)
    labels = [f'"{brief(label_of(control).rstrip(" *:"), 50)}"' for control, _ in held]
    what, why = _RULES[rule][0].format(*labels), _RULES[rule][1]
    values = " and ".join(_in_words(one, text, sent) for one, (_, text) in zip(bad, held, strict=True))
    yield Sighting(
        category="weak_validation",
        severity="minor",
        message=f"Bad value taken: the form accepts {what}",
        cause=mask(f"{'past' if rule == 'elapsed' else rule} {labels[0]}"),
        per_route=True,
        expected=f"The form refuses {values}: {why}.",
        actual=f"Nothing objected, and {outcome}.",
        details=[f"{one.method} {one.url} answered {one.status}." for one in sent.writes],
        facts=facts | sign,
    )


def _keeps_something(form: SentForm) -> bool:
    if form.is_search or form.purpose in ("login", "password", "own_account") or form.submit.held:
        return False
    is_taken = form.after.evidence.submission == "accepted" or form.submit.wrote
    has_button = form.submit.action_type == "click" or bool(form.button)
    is_listed = bool(form.after.own_rows) and (has_button or len(form.entries) == 1)
    return (is_taken or is_listed) and form.submit.key != "Tab" and not form.submit.frames


def _through_form(form: SentForm, context: Context) -> Iterator[Proposal]:
    valid = [*form.earlier, *form.inputs]
    fields = [*(one.control for one in form.entries if one.is_earlier), *form.before.fields_of(form.key)]
    about = [*names_of(form.before, form.key, form.button), *{one.control.section for one in form.entries}]
    rules = FormRules(fields, valid, about, context.config, datetime.now())
    browser_checks = any(one.validates for one in form.before.forms if one.key == form.key)
    values = [*rules.of_order(), *rules.of_formats(browser_checks=browser_checks)]
    if not form.is_edit:
        names_record = form.purpose == "create" and bool(form.after.own_rows)
        values = [*rules.of_tense(), *values, *rules.of_blanks(names_record=names_record)]
    for bad in _one_for_each_rule(values):
        submit = form.submit.model_copy(update={"breaks": bad.rule})
        yield _proposal(bad, form.path, _with_reads([*_swapped(valid, bad, submit), submit]))


def _in_live_editor(path: list[Step], editor: LiveEditor, context: Context) -> Iterator[Proposal]:
    typed = editor.filling(context.config)
    rules = FormRules(editor.fields, typed, editor.names, context.config, datetime.now())
    values = [
        *rules.of_order(in_other_years=True),
        *rules.of_tense(),
        *rules.of_formats(browser_checks=False),
    ]
    for bad in _one_for_each_rule(one for one in values if one.rule not in ("past", "elapsed")):
        leaves = bad.fills[-1].model_copy(update={"action_type": "press", "value": "Tab"})
        shows = editor.preview.step("click") if editor.preview else leaves
        shows = shows.model_copy(update={"breaks": bad.rule, "page_url": editor.page.url})
        steps = _swapped(typed, bad, shows)
        is_marked = any(UNIQUE in (step.value or "") and not step.breaks for step in steps)
        if is_marked and not any(one.widget for one in bad.fills):
            # A page that objects as soon as it is typed in is known only by what it said before.
            first = steps[0].model_copy(update={"action_type": "focus", "value": None, "breaks": ""})
            yield _proposal(bad, path, [first, *_with_reads([*steps, shows])])


def _one_for_each_rule(values: Iterable[BadValue]) -> Iterable[BadValue]:
    first: dict[str, BadValue] = {}
    for one in values:
        first.setdefault(one.rule, one)
    return first.values()


def _proposal(bad: BadValue, path: list[Step], steps: list[Step]) -> Proposal:
    route = rough_route(steps[-1].page_url or "")
    return Proposal(subject=mask(f"{route} {bad.label}: {bad.rule}"), path=path, steps=steps)


def _swapped(valid: Sequence[Step], bad: BadValue, submit: Step) -> list[Step]:
    """The bad values stand together, where the first of their fields was filled, or else last."""
    fields = {(step.selector, step.target_label) for step in bad.fills}
    own = [
        at for at, step in enumerate(valid) if step.is_input and (step.selector, step.target_label) in fields
    ]
    at, url = (own[0], valid[own[0]].page_url) if own else (len(valid), submit.page_url)
    fills = [step.model_copy(update={"page_url": url}) for step in bad.fills]
    return [
        *valid[:at],
        *fills,
        *(step for index, step in enumerate(valid) if index > at and index not in own),
    ]


def _with_reads(steps: Sequence[Step]) -> list[Step]:
    start = next(at for at, step in enumerate(steps) if step.breaks)
    presses = {at for at in range(start, len(steps)) if _leads_on(steps[at])} | {len(steps) - 1}
    read = presses | {at - 1 for at in presses}
    return [step.model_copy(update={"unread": at not in read}) for at, step in enumerate(steps)]


def _leads_on(step: Step) -> bool:
    label = step.target_label or ""
    return step.action_type == "click" and (says("onward", label) or says("next_step", label))


def _held(typed: Evidence, run: Sequence[Evidence]) -> tuple[Control, str]:
    """What the field held when its page was first read. A picker's step tells what was really picked."""
    step, control = action_of(typed), typed.control or Control(selector="")
    content = next(one.content for one in run if one.content and len(one.steps) >= len(typed.steps))
    shown, value = content.values.get(control.selector), step.value or ""
    if step.widget == "calendar" and shown and re.search(r"\d", shown) and value[8:10].isdecimal():
        return control, value if str(int(value[8:10])) in shown else ""
    return control, value if step.widget or step.action_type == "select" or shown is None else shown


def _is_stopped(read: Sequence[ReadPage]) -> bool:
    """By a button that is disabled, or by a wizard that stays on its page."""
    now = read[-1]
    if not _leads_on(now.step):
        button = button_of(now.page, now.control.form) or loose_button(now.page)
        return any(one and one.disabled for one in (button, *preview_tabs(now.page)))
    before = read[-2]
    marks = marks_of(before.page, before.control.form)
    key = same_form(marks, now.page) if marks else None
    return key is not None and not marks_of(now.page, key) - marks


def _passed_hour(run: Sequence[Evidence]) -> str:
    steps = [action_of(one) for one in run[:-1]]
    texts = [
        (one.value or "").rpartition("T")[2] if one.is_input else one.target_label or "" for one in steps
    ]
    clock = next(filter(None, map(clock_in, texts)), None)
    if clock is None or clock >= datetime.now().time():
        raise Inconclusive("that time of day has not passed yet")
    return f"{clock:%H:%M}"


def _made(rule: str, before: ReadPage, sent: ReadPage) -> tuple[str, dict[str, str]]:
    if not (made := made_record(before.evidence, sent.evidence)):
        raise Passed
    old = set(lines_of(before.text))
    news = [line for line in lines_of(sent.text) if line not in old]
    if rule == "blank" and any(says("nameless", line) for line in news):
        raise Passed
    if rule == "negative" and _is_corrected(sent):
        raise Passed
    good = sent.good_news(before).replace(sent.content.unique, UNIQUE_IN_WORDS)
    return _HOW_MADE[made] + (f': "{brief(good, 100)}"' if good else ""), sign_of_taking(before, sent)


def _is_corrected(sent: ReadPage) -> bool:
    """Whether the record shows the number without its sign, or the nearest one that is allowed."""
    row, digits = " ".join(cell for one in sent.own_rows for cell in one.cells), NEGATIVE.lstrip("-")
    is_negative = re.search(rf"[-−(]\W{{0,2}}{digits}", row)
    return not is_negative and bool(
        re.search(rf"(?<![\d.,:/-])(?:{digits}|0|1)(?:[.,]00?)?(?![\d.,:/-])", row)
    )


def _shown_live(
    rule: str, held: Sequence[tuple[Control, str]], read: Sequence[ReadPage]
) -> tuple[str, dict[str, str]]:
    first, shown = read[0], read[-1]
    if any(has_objected(first, later) for later in read[1:]):
        raise Passed
    marks = marks_in_result([text for _, text in held], are_dates=rule in ("order", "future"))
    if shown.content.unique not in shown.text.lower():
        raise Inconclusive("the page does not repeat what is typed")
    if not all(shown.text.count(mark) > first.text.count(mark) for mark in marks):
        raise Passed
    objections = sum(says("objection", line) for line in lines_of(shown.text))
    pattern = UNIQUE.join(map(literal, marks[-1].split(shown.content.unique)))
    return "the page shows it in the result", {"pattern": pattern, "objections": str(objections)}


def _in_words(typed: Evidence, held: str, sent: ReadPage) -> str:
    value = action_of(typed).value or ""
    text = days_in_words(value) if "{{today" in value else held.replace(sent.content.unique, UNIQUE_IN_WORDS)
    return f'"{text}"'
