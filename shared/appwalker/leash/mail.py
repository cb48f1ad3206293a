"""Finds what would send mail or a message to anyone but an address that the walk made up."""

import re
from collections.abc import Iterable

from appwalker.forms.meanings import EDITORS, LISTS, TOGGLES
from appwalker.leash.ruling import Lead
from appwalker.records.surface import Control
from appwalker.text.phrases import plain
from appwalker.text.words import says, words

_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_RESERVED = ("@example.com", "@example.org", "@example.net", ".test", ".example", ".invalid")


def mails_others(label: str, fields: list[Control], lead: Lead) -> bool:
    """`fields` are those of the form that the control sends. There is no `label` where Enter sends it."""
    ticked = lead.ticked_in([one.selector for one in fields])
    ticked += [one.name for one in fields if one.field and one.field.checked]
    asked = [text for text in (label, *ticked) if says("mail", text)]
    typed = [one for one in fields if one.field and one.field.kind not in TOGGLES | LISTS]
    has_message = any(says("message", _about(one)) for one in typed)
    if not asked:
        return not label and has_message and not made_up_addresses(fields, lead)  # a chat's box
    is_labelled = any(one.field and one.name != one.field.placeholder for one in typed)
    is_prose = any(one.field and one.field.kind in EDITORS for one in typed)
    is_prose = is_prose or has_message or (len(typed) < 2 and not is_labelled)
    if asked == [label] and words("submit").is_all_of(plain(label)) and not is_prose:
        return False
    chosen = (one.name for one in fields if one not in typed)
    return any(says("audience", text) for text in (*asked, *chosen)) or not made_up_addresses(fields, lead)


def made_up_addresses(fields: list[Control], lead: Lead) -> tuple[str, ...]:
    """All of a form's addresses, if the walk has typed each. Test data has some at example.com too."""
    typed = addresses_in(lead.typed_in([one.selector for one in fields]))
    given = addresses_in(one.field.value for one in fields if one.field and one.selector not in lead.typed)
    return () if given or not all(one.lower().endswith(_RESERVED) for one in typed) else tuple(typed)


def addresses_in(texts: Iterable[str]) -> list[str]:
    return [address for text in texts if "@" in text for address in _ADDRESS.findall(text[:10_000])]


def _about(control: Control) -> str:
    return f"{control.name} {control.field.name} {control.field.placeholder}" if control.field else ""
