"""The page shows `undefined`, `NaN`, `[object Object]`, a raw template or a translation key."""

import re
from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.audit import Audit, OddText
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import arrived, brief, healthy_audit, is_news
from appwalker_services.diagnostics.causes import spot_key
from appwalker_services.diagnostics.leaks import Leak, leaks_in
from appwalker_services.diagnostics.spots import spot_sighting

TRAITS = Traits(role="leak", export="text_absent", measures=("placeholder_text",))

_TITLES = {
    "value": "Leaked value",
    "template": "Raw template",
    "translation key": "Raw translation key",
    "formatting": "Garbled text",
}
_FEW_LINES = 6
_ERROR_MESSAGE = re.compile(r"Cannot read propert|is not a function|\b[A-Z]\w+(?:Error|Exception): ")


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    if audit is None:
        return
    said: list[str] = []
    for odd in (*audit.odd_texts, *_passing_messages(audit, evidence)):
        if _ERROR_MESSAGE.search(odd.text) or any(odd.own in trace.text for trace in audit.traces):
            continue  # The error_page check speaks for these.
        # A tooltip or a window title that repeats leaked text is the same leak.
        if not (odd.unseen and any(text in odd.own for text in said)) and (leaks := list(leaks_in(odd))):
            said.append(odd.text)
            yield from (_sighting(leak, odd, evidence, group=str(len(said))) for leak in leaks)


def _passing_messages(audit: Audit, evidence: Evidence) -> list[OddText]:
    """A toast or a native dialog may be gone by the time that the page is measured."""
    if arrived(evidence) or audit.cut_off or any(odd.in_code for odd in audit.odd_texts):
        return []
    lines = (line for line in evidence.appeared[:_FEW_LINES] if " " in line and len(line) < 200)
    gone = (line for line in lines if not any(odd.own in line or line in odd.text for odd in audit.odd_texts))
    return [OddText(text=line, own=line, live=True) for line in gone if line not in audit.text]


def _sighting(leak: Leak, odd: OddText, evidence: Evidence, group: str) -> Sighting:
    place = "the window's title" if odd.tag == "title" else odd.attribute and f"the {odd.attribute}"
    shown = f'"{leak.text}"' + (f" in {place}" if place else "")
    line = f'{shown}: "{brief(odd.text, 120)}"' if odd.text != leak.text else shown
    # One mistake in a formatter garbles many texts, and a missing key is missing wherever it is used.
    is_global = leak.kind == "translation key" or odd.tag == "title"
    if is_global:
        where = ""
    elif odd.label:
        where = mask(odd.label)
    else:
        where = f"{spot_key(odd)} {'' if odd.repeated else mask(odd.selector or odd.text)}"
    label = odd.label or odd.caption
    sighting = spot_sighting(
        odd,
        "minor" if odd.unseen or leak.kind == "formatting" else "major",
        f"{_TITLES[leak.kind]} {line}" + (f' under "{label}"' if label else ""),
        cause=f"{mask(leak.text)} {odd.attribute} {where}".strip(),
        about="action" if is_news(odd.own, evidence) else "page",
        details=[f"{odd.selector or 'A message'} reads: {odd.text}"],
        facts={"text": leak.text} | ({"attribute": odd.attribute} if odd.attribute else {}),
        also=leak,
    )
    return sighting.model_copy(update={"per_route": sighting.per_route and not is_global, "group": group})
