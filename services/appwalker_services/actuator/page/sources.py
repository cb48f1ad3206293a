"""The two scripts that every document gets: the probe in the page's world, the reader in an isolated one."""

from functools import cache
from importlib.resources import files

READER_WORLD = "appwalker"
SOCKET_QUESTION = "__appwalkerAsk"
"""The function by which the socket gate asks about a message. A driver provides it."""
SOCKET_ANSWER = "__appwalkerAnswer"

_PROBE = ("base", "changes", "timers", "listeners", "restless", "settle")
_NO_PROBE = 'window.__appwalker || matchMedia("(scripting: none)").matches'
"""In a sandboxed document no timer fires, and setting one logs an error."""
_READER = ("base", "selectors", "names", "outline", "fields", "controls", "points", "target")


@cache
def probe_source() -> str:
    return _closure([f"probe_{name}.js" for name in _PROBE], unless=_NO_PROBE)


@cache
def reader_source() -> str:
    audits = sorted(one.name for one in files(__package__).iterdir() if "audit" in one.name)
    return _closure([*(f"reader_{name}.js" for name in _READER), *audits], unless="false")


@cache
def socket_gate_source() -> str:
    """For workers as well."""
    return f'{function_source("socket_gate.js")}("{SOCKET_QUESTION}", "{SOCKET_ANSWER}")'


def _closure(names: list[str], *, unless: str) -> str:
    parts = [_read(name) for name in names]
    return f"(() => {{ if ({unless}) return;\n" + "\n".join(parts) + "\n})();"


@cache
def function_source(name: str) -> str:
    """A script that is one function, or a module that exports one as its default and imports nothing."""
    return f"({_read(name).replace('export default ', '', 1)})"


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
