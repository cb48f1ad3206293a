"""Reads text files as editors and shells really save them."""

import codecs
from pathlib import Path

from appwalker.errors import AppWalkerError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise AppWalkerError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise AppWalkerError(f"{path} is larger than the limit of {max_bytes / 1e6:g} MB")
    text = decode(data)
    if "\0" in text:
        raise AppWalkerError(f"{path} is not a text file")
    return text


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or else Windows-1252, with no byte order mark, and `\\n` to end each line."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:2].count(0) == 1:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"
