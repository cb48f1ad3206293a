"""A record that the app has taken joins the list of its kind, and that list's count.

The control is the same list before the form is sent. A list is of the record's kind where the form's words
name it, or where its columns are the form's fields.
"""

import re
from collections.abc import Iterator, Sequence

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.records.collection import Collection
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE, mask
from appwalker.text.phrases import plain
from appwalker.text.words import says
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import brief
from appwalker_services.diagnostics.reading.counts import pattern_of
from appwalker_services.diagnostics.reading.kept_changes import says_it_saves
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.second_sending import last_step_on
from appwalker_services.diagnostics.reading.sent_form import SentForm, made_record
from appwalker_services.diagnostics.reading.stages import FILLED, SENT, ending_at, read_at, sending, unread

WRITES = True

_BEFORE, _COUNTED = "before", "counted"
_VERBS = ("create", "save", "finish", "good")
_SHORTEST_NOUN = 4


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    form = SentForm.of(evidence)
    if not (form and form.is_marked and form.button and says_it_saves(form)) or form.is_edit:
        return
    after, steps = form.after, sending(form.filling(), form.submit)
    if after.own_rows and _stale_count(form.before, after.page):
        steps[-1].tags.append(_COUNTED)
        yield Proposal(subject=f"{form.subject}: count", path=form.path, steps=steps)
    is_on_its_form = after.page.url != form.before.url and after.has(after.content.unique)
    if _shows_it(after) or is_on_its_form or says("mail", form.button) or evidence.held:
        return
    nouns = _nouns(form.before, form.key, form.button, after.good_news())
    url, way = after.page.url, []
    if not _list_on(after.page, nouns, form.before.fields_of(form.key)):
        links = (
            one
            for one in after.page.controls
            if one.href and not (one.obscured or (one.pattern and not one.region))
        )
        link = next((one for one in links if _names(one.name, nouns) and one.href != url), None)
        if evidence.record_views or not (link and link.href and context.scope.may_open(link.href)):
            return
        url, way = link.href, [link.step("click").model_copy(update={"page_url": url})]
    if url == form.before.url:
        yield Proposal(subject=form.subject, path=form.path, steps=steps)
    elif not after.page.has_address:
        if at := last_step_on(url, form.path):
            first = [*ending_at(_BEFORE, form.path[at - 1 : at]), *unread(form.path[at:])]
            yield Proposal(subject=form.subject, path=form.path[: max(at - 1, 1)], steps=[*first, *steps])
    elif form.path[0].action_type == "open_url":
        first = ending_at(_BEFORE, [Step(action_type="open_url", value=url)])
        yield Proposal(
            subject=form.subject, path=form.path[:1], steps=[*first, *unread(form.path), *steps, *way]
        )


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    filled, sent, last = read_at(run, FILLED), read_at(run, SENT), ReadPage(run[-1])
    if not (filled and sent and (made := made_record(filled.evidence, sent.evidence))):
        raise Inconclusive("nothing showed that the app took the record")
    if _COUNTED in sent.step.tags:
        yield from _judge_count(filled, sent)
        return
    if _shows_it(last):
        return
    before, told = read_at(run, _BEFORE) or filled, sent.good_news(filled)
    key = sent.control.form or filled.control.form
    nouns, fields = _nouns(filled.page, key, sent.button, told), filled.page.fields_of(key)
    old, new = (_list_on(one.page, nouns, fields) for one in (before, last))
    if not (old and new and last.is_whole) or last.page.dialog or before.page.url != last.page.url:
        raise Inconclusive("no list of its kind was seen both before and afterwards")
    if (old.row_count, _titles(old)) != (new.row_count, _titles(new)):
        raise Inconclusive("the list has changed, and may show the record by other words")
    if says("awaits_approval", told) or any(one.status == 202 for one in sent.writes):
        raise Inconclusive("the record may have to wait before it is listed")
    if new.pager or last.may_have_more or _is_filtered(last, new):
        raise Inconclusive("the record may be on another page of the list, or under another filter")
    name = brief(new.name or last.page.title, 60)
    how = (
        f'it said "{brief(told, 80)}"'
        if told
        else f"the {'server' if made == 'write' else 'browser'} took it"
    )
    yield Sighting(
        category="wrong_behaviour",
        severity="major",
        message=f'New record not listed: what "{brief(sent.button, 60)}" adds is missing from "{name}"',
        cause=mask(f"{sent.button} {rough_route(last.page.url)}"),
        expected=f'"{name}" has a row for the new record: the app accepted the form, and {how}.',
        actual=f"It has the same {new.row_count} rows as before, with no pager and no filter.",
        facts={"text": UNIQUE},
        selector=new.selector,
        traits=Traits(export="text_shown"),
    )


def _judge_count(filled: ReadPage, sent: ReadPage) -> Iterator[Sighting]:
    if not sent.own_rows:
        raise Inconclusive("the list did not show the new record")
    if stale := _stale_count(filled.page, sent.page):
        yield Sighting(
            category="wrong_behaviour",
            severity="major",
            message=f'Count does not move: "{brief(stale.name, 60)}" keeps its count when a record is added',
            cause=mask(f"count {stale.count_text}"),
            per_route=True,
            expected=f"The count goes up to {stale.row_count}: it agreed with the rows before one was added.",
            actual=f'It still says "{stale.count_text}" over {stale.row_count} rows.',
            selector=stale.selector,
            facts={"pattern": pattern_of(stale.count_text)},
            traits=Traits(export="text_changes"),
        )


def _stale_count(before: Observation, after: Observation) -> Collection | None:
    """A count that was right, and is now one short."""
    old = {one.selector: one for one in before.collections if before.url == after.url}
    for new in after.collections:
        was = old.get(new.selector)
        is_same = was and was.row_count + 1 == new.row_count and was.count_text == new.count_text
        if is_same and re.findall(r"\d+", new.count_text)[-1:] == [str(new.row_count - 1)]:
            return new
    return None


def _shows_it(page: ReadPage) -> bool:
    return any(page.content.unique in cell.lower() for cell in page.cells) or bool(page.own_rows)


def _nouns(page: Observation, key: str, button: str, told: str) -> set[str]:
    """The words for the record: those of its form's button, heading and confirmation, without their verbs."""
    texts = [
        button,
        told,
        page.dialog,
        *(one.heading for one in page.forms if one.key == key and says("create", one.heading)),
    ]
    words = {word for text in texts for word in plain(text).split() if len(word) >= _SHORTEST_NOUN}
    return {_singular(word) for word in words if not any(says(one, word) for one in _VERBS)}


def _singular(word: str) -> str:
    return re.sub(r"(?:ies|y|e?s|e)$", "", word)


def _names(title: str, nouns: set[str]) -> bool:
    """Such as "My bookings". "Recent bookings" need not have them all, and "New booking" is the form."""
    words = [word for word in plain(title).split() if not word.isdecimal()]
    is_list = bool(words) and words[-1].endswith("s") and not says("some_rows", title)
    return is_list and _singular(words[-1]) in nouns and not says("create", title)


def _list_on(page: Observation, nouns: set[str], fields: list[Control]) -> Collection | None:
    labels = {plain(one.name) for one in fields} - {""}
    lists = [one for one in page.collections if one.row_count and not says("some_rows", one.name)]
    for one in lists:
        if _names(one.name, nouns) or len(labels & set(map(plain, one.columns))) > 1:
            return one
    is_named = any(_names(one.text, nouns) for one in page.headings if one.level == 1)
    return lists[0] if is_named and len(page.collections) == len(lists) == 1 else None


def _titles(collection: Collection) -> list[str]:
    return [row.title for row in collection.rows]


def _is_filtered(page: ReadPage, collection: Collection) -> bool:
    for control in page.page.controls:
        is_filter = control.selector in (*collection.filters, collection.search)
        if control.field and is_filter:
            held = page.content.values.get(control.selector, "")
            choice = next((one.label for one in control.field.options if one.value == held), held)
            if held and not (says("no_filter", choice) or says("option_prompt", choice)):
                return True
        elif control.selected and not (control.field or control.region or says("no_filter", control.name)):
            return True
    return False
