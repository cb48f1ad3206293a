"""Texts for fields. Addresses and phone numbers come from ranges that are reserved for examples."""

import re
import string
from collections.abc import Iterator
from itertools import chain, cycle
from random import Random

from appwalker.forms.meanings import PROGRAMS
from appwalker.forms.patterns import matches_of
from appwalker.forms.rules import TOKEN
from appwalker.forms.slots import Slot

_FIRST_NAMES = ("Alma", "Bruno", "Clara", "Dario", "Elena", "Felix", "Greta", "Hugo")
_LAST_NAMES = ("Archer", "Bennett", "Carver", "Dalton", "Ellison", "Foster", "Garner", "Holden")
_TOPICS = ("Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Harbor")

# The likeliest to be accepted comes first. The rest serve narrow limits and corrections.
_TEMPLATES: dict[str, tuple[str, ...]] = {
    "email": (
        "{user}.{u}@example.com",
        "{u}@example.com",
        "{u}@example.org",
        "{user}@example.net",
        "a@a.test",
    ),
    "username": ("{user}{u}", "{u}", "{user}_{u}", "{u}{nn}"),
    "slug": ("{word}-{u}", "{u}", "{word}_{u}"),
    "password": (
        "Tq7!vexo-Lum{nn}#Rw",
        "Tq7!vexoLu{nn}",
        "Tq7vexoLum{nn}Rw",
        "Tq7!vx{nn}",
        "Tq7@vexo$Lum{nn}Rw8kZp3Hd",
    ),
    "url": ("https://example.com/{u}", "https://example.com", "https://www.example.org/", "example.com"),
    "host": ("{u}.example.com", "example.com"),
    "ip": ("192.0.2.{nn}",),
    "phone": (
        "20255501{nn}",
        "+120255501{nn}",
        "202-555-01{nn}",
        "(202) 555-01{nn}",
        "077009001{nn}",
        "+4477009001{nn}",
        "+1 202 555 01{nn}",
        "202 555 01{nn}",
        "555-01{nn}",
    ),
    "card": ("4242424242424242", "4242 4242 4242 4242", "4111111111111111"),
    "cvc": ("123", "1234"),
    "expiry": ("12/{yy}", "12/20{yy}", "12{yy}"),
    "iban": ("DE89370400440532013000", "GB82WEST12345698765432"),
    "otp": ("4827{nn}",),
    "pin": ("48{nn}", "4827{nn}"),
    "postcode": ("10115", "SW1A 1AA", "1011", "K1A 0B1", "1011 AB", "100-0001", "110001"),
    "first_name": ("{first}",),
    "last_name": ("{last} {u}", "{last}"),
    "person": ("{first} {last} {u}", "{first} {last}", "{first}"),
    "name": ("{first} {u}", "{u}", "{first} {last}", "{first}"),
    "company": ("{topic} {u} Ltd", "{topic} {u}", "{u}"),
    "street": ("{nn} Example Street", "Example Street {nn}"),
    "city": ("Springfield", "London"),
    "region": ("California", "CA"),
    "country": ("United States", "US", "USA"),
    "color": ("#3366cc", "3366cc"),
    "code": ("{u}", "AB{nn}34", "4827{nn}", "AB-{nn}34"),
    "voucher": ("WELCOME{nn}",),
    "search": ("{found}", "a", "test"),
    "prose": ("A short note about {topic} {u}, written to try this form.", "{topic} note {u}", "{u}"),
    "text": ("{topic} {u}", "{u}", "4827{nn}", "{topic}"),
    "sql": ("select 1",),
    "shell": ("echo hello",),
    "json": ("{{}}",),
    "program": ("1",),
}
ADDRESSES = frozenset({"email", "url", "host", "ip", "phone"})
"""A page's example of one of these may be somebody's real one."""
_MASK = re.compile(r"[A-Z]{0,4}[ -]?[X#N90A]{2,}(?:[ ./-][X#N90A]+)*")


def texts_for(slot: Slot) -> Iterator[str]:
    """Texts that keep the slot's rules, the best first. There is always one, even if none keeps them."""
    drafts, rules = _drafts(slot), slot.rules
    if slot.meaning in PROGRAMS:
        yield from drafts
        return
    if slot.field.kind == "number":
        drafts = [draft for draft in drafts if draft.isdigit()]
    bent = (bend(slot, draft) for draft in (*drafts, *(draft.upper() for draft in drafts)))
    generated = matches_of(rules.pattern, slot.seed) if rules.pattern else ()
    # A draft that only needs padding or a capital still beats a later one of another kind.
    near = [
        text for text in (bend(slot, drafts[0]),) if len(text) >= len(drafts[0]) and slot.meaning != "phone"
    ]
    seen = set()
    for text in chain(near, drafts, bent, generated):
        if text not in seen and text.strip() and rules.allows_text(text):
            seen.add(text)
            yield text
    if not seen:
        yield bend(slot, drafts[0]) or drafts[0]


def bend(slot: Slot, text: str) -> str:
    """An address stays one: it is lengthened before its domain, and never cut."""
    rules = slot.rules
    if slot.meaning == "email" and "@" in text:
        user, _, domain = text.rpartition("@")
        domain = rules.suffix.lstrip("@") if rules.suffix.startswith("@") else domain
        return f"{user.ljust(rules.min_length - len(domain) - 1, 'a')}@{domain}"
    if slot.meaning in ("url", "host", "ip"):
        return text + rules.suffix if "/" in text[8:] and not text.endswith(rules.suffix) else text
    return rules.bend(text)


def shaped_like(example: str, seed: str) -> str:
    """The example itself, or a value for it if it is a mask such as `XX-0000`."""
    if not _MASK.fullmatch(example):
        return example
    random = Random(seed)
    letters = "XA" if re.search("[#N90]", example) else "A"
    return re.sub(
        r"X{2,}|A{2,}|N{2,}|[#90]",
        lambda run: "".join(
            random.choice(string.ascii_uppercase if mark in letters else "123456789") for mark in run[0]
        ),
        example,
    )


def _drafts(slot: Slot) -> list[str]:
    random = Random(slot.seed)
    first, topic = random.choice(_FIRST_NAMES), random.choice(_TOPICS)
    parts = {
        "first": first,
        "user": first.lower(),
        "last": random.choice(_LAST_NAMES),
        "topic": topic,
        "word": topic.lower(),
        "nn": random.randint(10, 99),
        "yy": (slot.today.year + 3) % 100,
        "u": TOKEN,
        "found": slot.search_word,
    }
    templates = _TEMPLATES.get(slot.meaning, _TEMPLATES["text"])
    drafts = [draft for template in templates if (draft := template.format_map(parts))]
    return drafts if slot.meaning in PROGRAMS else [*_suggested(slot, drafts[0]), *drafts]


def _suggested(slot: Slot, draft: str) -> list[str]:
    """What the page's own example, placeholder or list of suggestions gives."""
    example, placeholder = slot.rules.example, slot.field.placeholder
    if slot.meaning == "phone":
        masks = (mask for mask in (example, placeholder) if re.fullmatch(r"[\dXx#_() .-]+", mask))
        digits = cycle(draft)
        marks = r"[\dXx#_]"
        fitting = (mask for mask in masks if len(re.findall(marks, mask)) == len(draft))
        return [re.sub(marks, lambda _: next(digits), mask) for mask in fitting]
    if slot.meaning in ADDRESSES or slot.meaning in ("password", "card", "iban"):
        return []
    suggested = [option.value or option.label for option in slot.field.options[:1]]
    if slot.meaning in ("code", "text", "voucher", "postcode") or (example and slot.field.complaint):
        is_sample = re.fullmatch(r"(?=.*(?:[\d#]|XX))[A-Z\d# ./-]{3,30}", placeholder)
        suggested += [shaped_like(example or (placeholder if is_sample else ""), slot.seed)]
    return [text for text in suggested if text]
