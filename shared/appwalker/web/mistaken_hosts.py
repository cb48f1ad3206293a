"""Tells a link to another host from a path with one slash too many."""

import re

from appwalker.records.surface import Control
from appwalker.web.urls import host_of, origin_of

_NO_HOST = re.compile(r"(?!localhost$)[^.]+(?:\.(?:html?|php|aspx?|jsp))?")


def is_path_as_host(link: Control) -> bool:
    """Whether it has `//name/…` for `/name/…`: its host is a bare word, or the name of a page's file."""
    host, origin = host_of(link.href or ""), origin_of(link.href or "")
    return link.scheme_relative and origin.endswith(f"//{host}") and bool(_NO_HOST.fullmatch(host))
