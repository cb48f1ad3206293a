"""The browser refused something because of the page's Content Security Policy, or as mixed content."""

import re
from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.evidence import ConsoleLine, Request
from appwalker.text.masking import mask
from appwalker.web.urls import host_of
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import about_of, brief
from appwalker_services.diagnostics.causes import file_of

TRAITS = Traits(role="policy", export="policy_holds", measures=("unstyled",))

_POLICY = re.compile(r"Content[ -]Security[ -]Policy|requires 'Trusted\w+' assignment")
_DIRECTIVE = re.compile(r"\b(?:[a-z]+-src|form-action|frame-ancestors|base-uri)\b")
_URL = re.compile(r"'((?:https?|wss?)://[^']+|data:|blob:)")
_INLINE = re.compile(r"inline (?:script|style|event handler)|JavaScript URL|string as JavaScript|Trusted\w+")
_NO_NEWS = re.compile(r"^Fetch API cannot load|^Unrecognized|(?:is|will be) ignored(?! if)")
"""A second line about one refusal, and remarks on the policy's own wording."""


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.new_document and (evidence.status or 0) >= 400:
        return
    lines = [line for line in evidence.console if line.channel != "console" and _is_refusal(line.text)]
    for line in lines:
        yield from _of_line(line, evidence, context)
    for request in filter(network.broke_policy, evidence.requests):
        is_logged = any(request.url[:200] in line.text for line in lines)
        if not is_logged and not network.is_dev_server(request.url):
            directive = "mixed-content" if (request.blocked_reason or "").startswith("mixed") else ""
            yield _sighting(directive, request.url, request, evidence, context)


def _is_refusal(text: str) -> bool:
    return bool(_POLICY.search(text) or text.startswith("Mixed Content")) and not _NO_NEWS.search(text)


def _of_line(line: ConsoleLine, evidence: Evidence, context: Context) -> Iterable[Sighting]:
    # The policy that follows the first sentence names hosts too.
    urls = _URL.findall(re.split(r"violates|Policy directive", line.text)[0])
    if line.text.startswith("Mixed Content"):
        directive, blocked = "mixed-content", urls[-1] if urls else "a resource"
    else:
        named, inline = _DIRECTIVE.search(line.text.partition("Policy")[2]), _INLINE.search(line.text)
        directive = named[0] if named else ""
        blocked = urls[0] if urls else inline[0] if inline else "a resource"
    if network.is_dev_server(blocked) or "/favicon" in blocked:
        return
    yield _sighting(directive, blocked, line, evidence, context)


def _sighting(
    directive: str, blocked: str, refusal: ConsoleLine | Request, evidence: Evidence, context: Context
) -> Sighting:
    is_url = "://" in blocked
    target = (
        (host_of(blocked) if context.is_foreign(blocked) else mask(file_of(blocked))) if is_url else blocked
    )
    if directive == "mixed-content":
        message = f"Mixed content: the secure page asks for {brief(blocked, 200)}"
    else:
        rule = f" ({directive})" if directive else ""
        message = f"The Content Security Policy{rule} forbids {brief(blocked, 200)}"
    requests = (request for request in evidence.requests if request.url == blocked)
    return Sighting(
        # Another site's refusal to be framed breaks no policy of the app's.
        severity="info" if directive == "frame-ancestors" and context.is_foreign(blocked) else "minor",
        message=message,
        cause=f"{directive} {target}".strip(),
        per_route=not is_url,
        about=about_of(evidence),
        details=[brief(refusal.text if isinstance(refusal, ConsoleLine) else network.describe(refusal), 600)],
        facts={"directive": directive},
        basis=[refusal, *sorted(requests, key=network.has_failed, reverse=True)],
    )
