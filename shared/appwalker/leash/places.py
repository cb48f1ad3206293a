"""Works out whose record a control is about."""

from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.leash.causes import is_choice
from appwalker.leash.own_records import OwnRecords
from appwalker.leash.ruling import Lead, Place
from appwalker.records.surface import Control, Observation
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest


def place_of(control: Control, page: Observation, lead: Lead, own: OwnRecords) -> Place:
    if own.is_named_by(control.record) or _is_in_own_form(control, page, own):
        return "own"
    if control.record:
        return "row"
    if (control.dialog or is_choice(control)) and lead.opener.place != "content":
        return lead.opener.place
    is_about_all = says("no_filter", control.name.rpartition(" ")[2])
    if own.is_named_by(control.nearby) and not is_about_all:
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
