"""The page logged an error, or a framework warned."""

import re
from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.evidence import ConsoleLine
from appwalker.text.masking import mask, signature_of
from appwalker_services.diagnostics import stacks
from appwalker_services.diagnostics.actions import about_of
from appwalker_services.diagnostics.network import has_failed

TRAITS = Traits(role="log", export="no_error_logged", is_error=True)

_FRAMEWORK_WARNING = re.compile(
    r"^(?:Warning: |\[(?:Vue|Vue Router|Vuetify|intlify)(?: warn)?\]|\[svelte\]|MUI: |NG0\d+|JQMIGRATE)"
    r"|(?i:\bdeprecat)|react\.dev/link/|reactjs\.org/link/|unique \"key\" prop|React does not recognize"
    r"|two children with the same key|React Router Future Flag|validateDOMNesting|^In HTML, "
    r"|Invalid DOM property|for a non-boolean attribute|prop to a form field|requires a `DialogTitle`"
)
_OTHER_CHECKS = re.compile(
    r"Content[ -]Security[ -]Policy|^Mixed Content|blocked by CORS policy|^Failed to load resource"
    r"|^WebSocket connection to|^The above error occurred|bad HTTP response code"
)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for line in evidence.console:
        warns = bool(_FRAMEWORK_WARNING.search(line.text[:2000]))
        if line.level == "warning" and not (warns and line.channel == "console"):
            continue
        if not line.text.strip() or _is_no_news(line, evidence):
            continue
        title, text = "Framework warning" if warns else "Console error", stacks.headline(line.text)
        origin = stacks.origin_of(line.text, line.stack, evidence, context)
        yield Sighting(
            severity="info" if warns else "minor",
            message=f"{title}: {text}{stacks.source_site(line.stack, context)}",
            **(stacks.Origin(mask(text)[:80]) if warns else origin)._asdict(),
            signature=signature_of(f"{title}: {text}", of_script=True),
            about=about_of(evidence),
            details=[*line.text[:1200].splitlines()[:8], *stacks.stack_lines(line.stack, context)],
            facts={"error": stacks.literal_part(line.text, evidence)},
            basis=[line],
        )


def _is_no_news(line: ConsoleLine, evidence: Evidence) -> bool:
    if line.channel == "network" or _OTHER_CHECKS.search(line.text):
        return True
    if line.channel != "console":
        if any((has_failed(r) or r.held) and r.url in line.text for r in evidence.requests):
            return True
        if line.channel == "worker" and evidence.errors:
            return True
    thrown = (stacks.headline(error.message).split(": ", 1)[-1] for error in evidence.errors)
    return any(len(text) > 3 and text in " ".join(line.text.split()) for text in thrown)
