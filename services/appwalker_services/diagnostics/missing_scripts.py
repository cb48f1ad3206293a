"""Whether an error comes of a script that did not load, or is the app's own mistake."""

import re
from collections.abc import Sequence

from appwalker.records.evidence import ConsoleLine, PageError, Request, StackFrame, Statement
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker_services.diagnostics import symptoms
from appwalker_services.diagnostics.stacks import headline
from appwalker_services.diagnostics.symptoms import words_in

_SHORT_GLOBALS = {"$": "jquery", "_": "lodash|underscore", "L": "leaflet", "io": "socket", "ko": "knockout"}
_START_UP = {"init", "initialize", "load", "boot", "setup", "start", "mount", "configure"}
_PLAIN_URL_WORDS = {
    *("http", "https", "www", "com", "net", "org", "cdn", "min", "js", "example", "dist", "npm"),
    *("api", "app", "assets", "static", "lib", "libs", "ajax", "main", "index", "bundle", "script", "latest"),
}
_SCRIPTS_EVENT = re.compile(r"^Event \{.*target: script")
"""What a promise is rejected with when its `reject` is a script's `onerror`."""
_NO_REASON = re.compile(r"\[object Event\]|^undefined$")
_ON_ERROR = re.compile(r"(?!XMLHttp|HTMLImage|WebSocket|FileReader)(?:.*\.)?onerror")


def is_needed(request: Request) -> bool:
    """A page works without its analytics and its fonts."""
    return not (says("tracking", request.url) or says("typeface", request.url))


def lacks_script(error: PageError | ConsoleLine, script: Request, just_failed: bool) -> bool:
    text = text_of(error)
    if name := symptoms.missing_name(text):
        # `window.Editor.create()` fails with a word about `create` only.
        names = statement_of(error.stack).names
        owner = names[names.index(name) - 1] if name in names[1:] and "of undefined" in text else ""
        is_library = just_failed and is_needed(script) and owner[:1].isupper()
        if is_library or _is_named_for(script, owner):
            return True
        return _would_define(script, name, "is not defined" in text, just_failed)
    if says("not_loaded", text) and words_in(text) & url_words(script):
        return True
    if script.url in text or (just_failed and _SCRIPTS_EVENT.search(text)):
        return True
    in_onerror = any(_ON_ERROR.fullmatch(frame.function) for frame in error.stack[:2])
    is_vague = bool(_NO_REASON.search(text)) or (says("not_loaded", text) and says("script", text))
    return just_failed and is_needed(script) and (is_vague or in_onerror)


def _would_define(script: Request, name: str, is_global: bool, just_failed: bool) -> bool:
    """Whether the missing name is likely to come from this script, and is no typo of the app."""
    url = script.url.lower()
    if name in _SHORT_GLOBALS:
        return bool(re.search(_SHORT_GLOBALS[name], url))
    if len(name) > 2 and name.lower() in url.partition("//")[2] and name.lower() not in _PLAIN_URL_WORDS:
        return True
    if _is_named_for(script, name.partition(".")[0]):
        return True
    if not is_needed(script):
        return name.startswith("track")
    if words_in(name) & url_words(script):
        return True
    if not is_global:
        return just_failed and name in _START_UP
    # Libraries name their globals `Chart` or `dayjs`, and apps name their functions `saveDraft`.
    return name[0].isupper() or (just_failed and name.islower())


def _is_named_for(script: Request, name: str) -> bool:
    """A tracker's name is known, whatever address it is served from."""
    parts = words_in(name)
    return words("tracking").is_all_of(plain(name)) or (bool(parts) and parts <= url_words(script))


def url_words(request: Request) -> set[str]:
    return words_in(request.url.partition("?")[0].lower()) - _PLAIN_URL_WORDS


def statement_of(stack: Sequence[StackFrame]) -> Statement:
    return next((frame.statement for frame in stack if frame.statement), Statement(digest=""))


def text_of(error: PageError | ConsoleLine) -> str:
    return headline(error.message if isinstance(error, PageError) else error.text)
