"""The page logged an error, or a framework warned."""

import re
from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.evidence import ConsoleLine
from appwalker.text.masking import mask, signature_of
from appwalker_services.diagnostics.actions import about_of
from appwalker_services.diagnostics.network import DATA_TYPES, REFUSALS, has_failed, is_explained
from appwalker_services.diagnostics.stacks import (
    error_cause,
    headline,
    is_foreign,
    is_no_fault,
    literal_part,
    source_site,
    stack_lines,
)
from appwalker_services.diagnostics.symptoms import speaks_of, speaks_of_network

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
_DEV_SERVER = re.compile(
    r"^\[(?:vite|HMR|WDS|webpack-dev-server|Fast Refresh)\].*(?:connect|socket)|Failed to fetch RSC payload",
    re.I,
)
_ADVICE_CHANNELS = {"deprecation", "intervention", "recommendation", "violation", "other"}


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for line in evidence.console:
        warns = bool(_FRAMEWORK_WARNING.search(line.text[:2000]))
        if line.level == "warning" and not (warns and line.channel == "console"):
            continue
        if not line.text.strip() or _is_no_news(line, evidence) or _logs_a_refusal(line, evidence):
            continue
        foreign = is_foreign(line.stack, line.document_url, context)
        mild = warns or foreign or line.channel in _ADVICE_CHANNELS or is_no_fault(line.text)
        title = "Framework warning" if warns else "Console error"
        yield Sighting(
            severity="info" if mild else "minor",
            message=f"{title}: {headline(line.text)}{source_site(line.stack, context)}",
            cause=mask(headline(line.text))[:80]
            if warns
            else error_cause(line.text, line.stack, evidence, context),
            signature=signature_of(f"{title}: {headline(line.text)}", of_script=True),
            about=about_of(evidence),
            details=[*line.text[:1200].splitlines()[:8], *stack_lines(line.stack, context)],
            facts={"error": literal_part(line.text, evidence)},
            basis=[line],
        )


def _is_no_news(line: ConsoleLine, evidence: Evidence) -> bool:
    if line.channel == "network" or _OTHER_CHECKS.search(line.text) or _DEV_SERVER.search(line.text):
        return True
    if line.channel != "console":
        if any((has_failed(r) or r.held) and r.url in line.text for r in evidence.requests):
            return True
        if line.channel == "worker" and evidence.errors:
            return True
    thrown = (headline(error.message).split(": ", 1)[-1] for error in evidence.errors)
    return any(len(text) > 3 and text in " ".join(line.text.split()) for text in thrown)


def _logs_a_refusal(line: ConsoleLine, evidence: Evidence) -> bool:
    """A page that handles a 401 or a 422 often logs it as well."""
    return any(
        speaks_of(line.text, request) or speaks_of_network(line.text)
        for request in evidence.requests
        if request.kind in DATA_TYPES and request.status in {*REFUSALS, 404}
        if (request.status == 401 and not evidence.logged_in) or is_explained(request, evidence)
    )
