"""The secrets that a device cloud takes."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from appwalker.records.login import Login

_SECRET_NAME = re.compile(r"key$|token|passw|secret", re.IGNORECASE)


def appium_secrets(login: Login) -> Iterator[str]:
    if password := urlsplit(login.appium_url or "").password:
        yield unquote(password)
    yield from _among(login.capabilities)


def _among(capabilities: dict[str, Any]) -> Iterator[str]:
    for name, value in capabilities.items():
        if isinstance(value, dict):
            yield from _among(value)
        elif isinstance(value, str) and _SECRET_NAME.search(name):
            yield value
