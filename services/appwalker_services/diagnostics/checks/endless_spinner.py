"""The page still says that it is loading. Exploration only suspects it: a replay waits much longer."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import arrived, brief, has_appeared, healthy_audit
from appwalker_services.diagnostics.causes import spot_key
from appwalker_services.diagnostics.network import data_calls, went_wrong
from appwalker_services.diagnostics.spots import spot_sighting

TRAITS = Traits(role="stuck", rank=1, export="loading_ends", measures=("blank",))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    if audit is None:
        return
    unanswered = [request for request in data_calls(evidence) if request.pending]
    for spinner in audit.spinners:
        words = spinner.text or spinner.caption
        is_new = not spinner.from_load and not arrived(evidence)
        caused = is_new and (went_wrong(evidence) or spinner.in_button or has_appeared(words, evidence))
        name = f'"{brief(words, 60)}"' if words else spinner.selector
        yield spot_sighting(
            spinner,
            "major",
            f"Endless spinner: {name} never finishes loading",
            cause=f"{spot_key(spinner)} {mask(spinner.text)[:40]}".strip(),
            about="action" if caused else "page",
            details=[
                f"{spinner.selector} was still there after {evidence.waited_s:.0f} s.",
                *(f"{r.method} {brief(r.url, 200)} was never answered." for r in unanswered[:3]),
            ],
            facts={"text": brief(spinner.text, 60).rstrip("…")},
        )
