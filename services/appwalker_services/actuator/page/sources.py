"""The two scripts that every document gets: the probe in the page's world, the reader in an isolated one."""

import json
from functools import cache
from importlib.resources import files

from appwalker.forms.pickers import calendar_reader
from appwalker.text.words import words
from appwalker.web.translation import page_translator

READER_WORLD = "appwalker"
SOCKET_QUESTION = "__appwalkerAsk"
"""The function by which the socket gate asks about a message. A driver provides it."""
SOCKET_ANSWER = "__appwalkerAnswer"

_PROBE = ("base", "changes", "timers", "listeners", "restless", "settle")
_NO_PROBE = 'window.__appwalker || matchMedia("(scripting: none)").matches'
"""In a sandboxed document no timer fires, and setting one logs an error."""
_READER = ("base", "selectors", "names", "outline", "fields", "controls", "points")
_LENT = """BUTTON DIALOG FIELD HEADING RETREAT_WORDS ROW SEMANTIC SUBMIT_WORDS all attr boxOf buttonsIn
byHolder childrenOf closest contentName frameOf headings inPager is isDisabled isField isFrameworkRoot isHeard
isInside isTyped isVisible kindOf listensTo matching nameOf nativeFields parentOf pathOf patternOf
readCalendars remembered rowOf says selectorOf siblingCounts signatureOf styleOf survey tidy valueOf"""
"""What the reader's modules get of its closure. reader.d.ts has the types."""
_MEANINGS = (
    "adds_a_part", "birth_field", "chooses_file", "confirms_pick", "counts_rows", "create", "date_field",
    "hold_hint", "hover_hint", "long_press_hint", "makes_too", "narrows_list", "no_filter", "no_rows",
    "option_prompt", "picks_rows", "right_click_hint", "search", "sorts_list", "time_field", "turns_page",
)  # fmt: skip
"""The word lists that the reader may ask about."""


@cache
def probe_source() -> str:
    parts = [
        f"const watchReplies = {function_source('probe_replies.js')};",
        f"const watchMotion = {function_source('probe_motion.js')};",
        f"const shiftClocks = {function_source('probe_clocks.js')};",
        f"const watchStorage = {function_source('probe_storage.js')};",
        f"const watchDownloads = {function_source('probe_downloads.js')};",
        *(_read(f"probe_{name}.js") for name in _PROBE),
        f"{function_source('probe_images.js')}(listen);",
    ]
    return _closure(parts, unless=_NO_PROBE)


@cache
def reader_source() -> str:
    audits = sorted(one.name for one in files(__package__).iterdir() if "audit" in one.name)
    parts = [
        f"const WORDS = {json.dumps({meaning: words(meaning).pattern for meaning in _MEANINGS})};",
        *(_read(f"reader_{name}.js") for name in _READER),
        f"const readCalendars = {calendar_reader()};",
        f"const lent = {{ {', '.join(_LENT.split())} }};",
        f"const widgets = {function_source('widgets.js')}(lent);",
        f"const collections = {function_source('collections.js')}(lent, widgets);",
        f"const grouping = {function_source('grouping.js')}(lent, collections);",
        f"const collectionsOf = {function_source('collection_controls.js')}(lent, collections, grouping);",
        f"const rowsWith = {function_source('own_rows.js')}(lent, collections);",
        f"const gestureSigns = {function_source('gestures.js')}(lent);",
        f"const translatePage = {page_translator()};",
        f"const widgetParts = {function_source('widget_parts.js')};",
        *map(_read, ["reader_target.js", *audits]),
        f"reader.violations = () => {function_source('violations.js')}(globalThis.axe, selectorOf);",
    ]
    return _closure(parts, unless="false")


@cache
def socket_gate_source() -> str:
    """For workers as well."""
    return f'{function_source("socket_gate.js")}("{SOCKET_QUESTION}", "{SOCKET_ANSWER}")'


@cache
def axe_source() -> str:
    """For the reader's world, where the page can neither see it nor forbid it."""
    return (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8") + "\n;undefined"


def _closure(parts: list[str], *, unless: str) -> str:
    return f"(() => {{ if ({unless}) return;\n" + "\n".join(parts) + "\n})();"


@cache
def function_source(name: str) -> str:
    """A script that is one function, or a module that exports one as its default and imports nothing."""
    return f"({_read(name).replace('export default ', '', 1)})"


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
