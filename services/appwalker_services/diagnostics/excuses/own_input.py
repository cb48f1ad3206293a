"""The walker brought it about: by what it typed or uploaded, or by its pace."""

import re

from appwalker.checks import Sighting
from appwalker.records.audit import BrokenImage, Spot, Trace
from appwalker.records.evidence import Request
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN
from appwalker.text.phrases import plain
from appwalker_services.diagnostics.actions import typed_values
from appwalker_services.diagnostics.excuses import Case, drops, lowers
from appwalker_services.diagnostics.leaks import Leak
from appwalker_services.diagnostics.network import DATA_TYPES, REFUSALS

_LONGER_THAN_PEOPLE_TYPE = 40
_PADDING = re.compile(r"and with a few more words|(?: with a few more words){2}|(?:walker){3}", re.I)


@drops(Leak)
def is_typed_word(leak: Leak, case: Case) -> bool:
    return any(leak.text in value for value in typed_values(case.evidence))


@drops(Leak)
def is_tag_for_typed_name(leak: Leak, case: Case) -> bool:
    """An editor of templates shows `{{due_date}}` for a field that the walk has called "Due date"."""
    name = plain(UNIQUE_TOKEN.sub(UNIQUE, leak.text.replace("_", " ")))
    return leak.kind == "template" and name in map(plain, typed_values(case.evidence))


@drops(Trace)
def is_typed_trace(trace: Trace, case: Case) -> bool:
    return any(len(value) > 20 and value[:40] in trace.text for value in typed_values(case.evidence))


@drops(BrokenImage)
def is_given_picture(image: BrokenImage, case: Case) -> bool:
    uploaded = any(step.action_type == "upload" for step in (*case.evidence.steps, *case.evidence.trail))
    is_typed = any(len(value) > 3 and image.src.endswith(value) for value in typed_values(case.evidence))
    return is_typed or (uploaded and image.src.startswith(("blob:", "data:")))


@lowers(Spot, "layout")
def is_overlong(spot: Spot, case: Case) -> Sighting | None:
    """Few layouts hold for such values, and nobody asked that they should."""
    typed = [value[:30] for value in typed_values(case.evidence) if len(value) > _LONGER_THAN_PEOPLE_TYPE]
    texts = " ".join(part.text for part in case.sighting.basis if isinstance(part, Spot))
    # Such a value also pushes its neighbours about, and another browser may have typed it.
    is_padded = _PADDING.search(f"{texts} {case.evidence.audit.text if case.evidence.audit else ''}")
    return case.set_apart() if is_padded or any(value in texts for value in typed) else None


@lowers(Request, "request")
def is_provoked(request: Request, case: Case) -> bool:
    """A red border may explain why an odd value was refused."""
    is_marked = request.status in REFUSALS and case.evidence.probing and "dom" in case.evidence.effects
    return request.kind in DATA_TYPES and (request.status == 429 or is_marked)
