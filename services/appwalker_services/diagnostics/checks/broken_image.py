"""A picture on the page did not load."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.audit import BrokenImage
from appwalker.records.evidence import Request
from appwalker.text.masking import mask
from appwalker.web.urls import host_of, local_part
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import brief, healthy_audit
from appwalker_services.diagnostics.causes import file_of

TRAITS = Traits(export="image_loads", measures=("broken_image",))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    if audit is None:
        return
    requests = {request.url: request for request in (*evidence.earlier_failures, *evidence.requests)}
    for image in (*audit.broken_images, *(BrokenImage(src=url) for url in audit.backgrounds)):
        request = requests.get(image.src)
        if request and (request.held or request.pending or network.broke_policy(request)):
            continue
        if request and (request.cancelled or request.status == 401) and not network.has_failed(request):
            continue
        if any(line.channel == "security" and image.src[:200] in line.text for line in evidence.console):
            continue  # The policy_violation check speaks for it.
        yield _sighting(image, request, context)


def _sighting(image: BrokenImage, request: Request | None, context: Context) -> Sighting:
    last_url = network.picture_source(image.src, request, context)
    foreign = context.is_foreign(last_url)
    on_web = image.src.startswith("http")
    address = brief(image.src if foreign or not on_web else local_part(image.src), 120)
    # A folder that is missing breaks the picture of every row.
    file = re.sub(r"\d+", "#", mask(file_of(image.src))) if on_web else f"{image.shape} inline"
    failed = request is not None and network.has_failed(request)
    why = network.describe(request) if request and failed else "The browser could not show it as a picture."
    return Sighting(
        severity="minor",
        message=f"Broken image: {address}" + (f' ("{brief(image.text, 60)}")' if image.text else ""),
        cause=f"third party {host_of(last_url)}" if foreign else file,
        about="page",
        selector=image.selector or None,
        details=[why],
        facts={"src": urlsplit(image.src).path if on_web else ""},
        basis=[image, request] if request else [image],
    )
