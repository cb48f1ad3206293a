"""Works out whose record a control is about."""

import re

from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.leash.causes import is_choice
from appwalker.leash.own_records import OwnRecords
from appwalker.leash.ruling import Lead, Place
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE_TOKEN
from appwalker.text.phrases import plain
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest


def place_of(control: Control, page: Observation, lead: Lead, own: OwnRecords) -> Place:
    place = _by_surroundings(control, page, lead, own)
    is_about_all = not control.field and any(says("no_filter", word) for word in plain(control.name).split())
    return "content" if place == "own" and is_about_all and not UNIQUE_TOKEN.search(control.name) else place


def subjects_of(control: Control | None, page: Observation, lead: Lead) -> tuple[str, ...]:
    """The texts that may name what it acts on: its row, or else its page and the rows of a bulk action."""
    if control and control.record:
        return control.record, control.dialog
    title = re.split(r" [-|–—·] ", page.title)[0]  # the rest names the site
    rows = (one.record for one in page.controls if one.field)
    return (
        title,
        page.dialog,
        *(one.text for one in page.headings if one.level == 1),
        *rows,
        *lead.ticked.values(),
    )


def _by_surroundings(control: Control, page: Observation, lead: Lead, own: OwnRecords) -> Place:
    if own.is_named_by(control.record) or _is_in_own_form(control, page, own):
        return "own"
    if control.record:
        return "row"
    was_opened = control.dialog or (is_choice(control) and not control.region)
    if was_opened and lead.opener.place != "content":
        # A bar that ticking brings up is about all the rows that are ticked.
        is_for_several = lead.opener.place == "own" and len(lead.ticked) > 1 and not control.dialog
        return "content" if is_for_several else lead.opener.place
    # Beside the only record of a list, "Clear" is the list's.
    if own.is_named_by(control.nearby) and not says("clear", control.name):
        return "own"
    if control.region:
        return "frame"
    return "own_page" if own.are_all_named_in(OutgoingRequest("GET", page.url)) else "content"


def _is_in_own_form(control: Control, page: Observation, own: OwnRecords) -> bool:
    """It has opened with the record's name on top, and holds no other record's fields."""
    fields = page.fields_of(control.form)
    if any(one.record != control.record for one in fields) or not (control.field or control.submits):
        return False
    typed = [one for one in fields if one.field and one.field.kind not in TOGGLES | LISTS | {"search"}]
    typed = [one for one in typed if not says("search", f"{one.name} {one.field and one.field.placeholder}")]
    typed.sort(key=lambda one: (one.box.y, one.box.x) if one.box else (0, 0))
    return own.is_named_by(" ".join(one.field.value for one in typed if one.field))
