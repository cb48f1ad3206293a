"""Text from a walked page, in forms that cannot turn into code."""

import json
import re

from appwalker.records.scenario import Scenario
from appwalker.text.days import DAY
from appwalker.text.masking import UNIQUE
from appwalker.web.urls import local_part, origin_of

SECRET_VARIABLES = {
    "{{username}}": "APPWALKER_USERNAME",
    "{{password}}": "APPWALKER_PASSWORD",
    "{{totp}}": "APPWALKER_TOTP_SECRET",
}
SHADOW_BOUNDARY = " >>> "


def quoted(text: str) -> str:
    """A string literal that means the same in Python and in TypeScript."""
    literal = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}" for c in literal)


def one_line(text: str) -> str:
    """Safe after a comment sign."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def split_placeholders(text: str, *, secrets: bool) -> list[str]:
    """Literal parts at the even indexes, placeholders at the odd ones.

    Only a typed value may call for a secret: a label that reads `{{password}}` is just a label.
    """
    placeholders = [UNIQUE, *(SECRET_VARIABLES if secrets else ())]
    return re.split(f"({DAY.pattern}|{'|'.join(map(re.escape, placeholders))})", text)


def promise_of(scenario: Scenario) -> str:
    if scenario.mission:
        return "It passes while the mission can be done."
    return "It fails while the bug is there."


def home_of(scenario: Scenario) -> str:
    """The origin that was walked."""
    opened = (step.value or "" for step in scenario.steps if step.action_type == "open_url")
    return origin_of(scenario.app_url or next(opened, ""))


def relative_url(url: str, home: str) -> str:
    """A URL of the app as a path, so that it follows the base URL."""
    if origin_of(url) != home:
        return url
    local = local_part(url)
    return f"/.{local}" if local.startswith("//") else local
