"""Appium's capabilities, as people type them."""

import json
import re


def capability(value: str) -> tuple[str, object]:
    """The message never repeats the text, which may be a key. A version stays text."""
    key, equals, content = (part.strip() for part in value.partition("="))
    if not (equals and re.fullmatch(r"[\w.:-]+", key)):
        raise ValueError("write it as NAME=VALUE, like appium:deviceName=Pixel")
    if not re.fullmatch(r'true|false|0|[1-9]\d{0,8}|["\[{].*', content, re.DOTALL) or key.endswith("Version"):
        return key, content
    try:
        return key, json.loads(content)
    except (ValueError, RecursionError):
        raise ValueError(f"the value of {key} starts like JSON, but is not valid JSON") from None
