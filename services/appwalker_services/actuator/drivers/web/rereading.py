"""Reads again what a page once read, from the page that is open now, and renders nothing."""

from collections.abc import Sequence
from urllib.parse import urldefrag

from appwalker_services.actuator.drivers.web.frames import Frames
from appwalker_services.actuator.drivers.web.tab import call_of
from appwalker_services.actuator.drivers.web.traffic import AS_ON_LOAD
from appwalker_services.actuator.page.sources import function_source

_WITHIN_MS = 4000
"""Less than a hang."""
_AS_A_PAGE = {"accept": "text/html,application/xhtml+xml,*/*;q=0.8"}


def reread(frames: Frames, urls: Sequence[str], keys: Sequence[str]) -> list[str | None] | None:
    context, tab = frames.context, frames.context.tab
    with context.changed:
        headers = [_AS_A_PAGE, *map(context.traffic.headers_for, urls[1:])]
    requests = [
        {"url": urldefrag(url).url + AS_ON_LOAD, "headers": own}
        for url, own in zip(urls, headers, strict=True)
    ]
    call = call_of(function_source("fetch_again.js"), requests, _WITHIN_MS)
    texts: list[str | None] = frames.run(call)
    values = frames.gather([frames.start_probe(tab.id, "storedNow", keys)])[0] if keys else []
    return None if None in texts or values is None else [*texts, *values]
