"""Reads the prose that says what an app is meant to do."""

from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.records.expectation import MAX_SPEC_CHARS
from appwalker.text.files import read_text
from appwalker.text.formatting import printable

MAX_FILE_BYTES = 200_000


def load_spec(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise AppWalkerError(f"cannot read {path}: it is not a regular file")
    text = read_text(path, MAX_FILE_BYTES).strip()
    if not text:
        raise AppWalkerError(f"the spec {path} is empty")
    if text.startswith("%PDF-"):
        raise AppWalkerError(f"the spec {path} is a PDF, and no text file; save it as text or Markdown")
    if len(text) > MAX_SPEC_CHARS:
        raise AppWalkerError(f"the spec {path} is longer than the limit of {MAX_SPEC_CHARS:,} characters")
    return printable(text)
