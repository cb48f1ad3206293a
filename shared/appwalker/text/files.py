"""Reads text files as editors and shells really save them."""

import logging
import re
from pathlib import Path

from appwalker.errors import AppWalkerError

_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
_OTHER_LATIN = "cp1250 cp1254 cp1257"
_OTHER_SCRIPTS = "cp1251 cp1253 cp1255 cp1256 cp874 koi8-r cp932 euc_jis_2004 gb18030 big5hkscs cp949"
_WEIGHTS = {
    name: weight
    for names, weight in ((_UNICODE, 0), ("cp1252", 1), (_OTHER_LATIN, 0.7), (_OTHER_SCRIPTS, 0.25))
    for name in names.split()
}
"""A few accented letters fit any code page, so another must fit clearly better than Windows-1252.
Unicode needs no weight: where the bytes have its structure, it is the only guess."""
_REFUSAL = "its encoding is not UTF-8, UTF-16 or Windows-1252 throughout; save it as UTF-8"
NOT_UNICODE = "it holds a lone surrogate, which is not Unicode"
_SURROGATE = re.compile("[\ud800-\udfff]")

_log = logging.getLogger(__name__)


def lone_surrogate_in(value: object, place: str = "") -> str | None:
    """Where parsed JSON or YAML has half of a surrogate pair, which no store, log or answer can hold."""
    if isinstance(value, str):
        return place if _SURROGATE.search(value) else None
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        if _SURROGATE.search(str(key)):
            return place
        if (found := lone_surrogate_in(member, f"{place}.{key}".lstrip("."))) is not None:
            return found
    return None


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise AppWalkerError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise AppWalkerError(f"{path} is larger than the limit of {max_bytes / 1e6:g} MB")
    try:
        return decode(data, str(path))
    except ValueError as error:
        raise AppWalkerError(f"cannot read {path}: {error}") from None


def decode(data: bytes, name: str) -> str:
    """Unicode or Windows-1252, with no byte order mark and `\\n` to end each line. Else a ValueError."""
    import chardet

    guesses = chardet.detect_all(
        data, ignore_threshold=True, include_encodings=_WEIGHTS, compat_names=False, max_bytes=len(data) + 1
    )
    best = max(guesses, key=lambda one: one["confidence"] * _WEIGHTS.get(one["encoding"] or "", 1))
    encoding = best["encoding"] or "utf-8"  # none is named for a control character, such as a closing Ctrl-Z
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise ValueError(_REFUSAL) from None
    if "\0" in text:
        raise ValueError("it is not a text file")
    if encoding not in _UNICODE.split() and not text.isascii():
        # Which other code page it is cannot be told from a few words.
        if text != data.decode("cp1252", "replace"):
            raise ValueError(_REFUSAL)
        _log.warning("Note: %r is read as Windows-1252. If that is not its encoding, save it as UTF-8.", name)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
