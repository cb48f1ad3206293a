"""Reads the text of a download. The browser saves none, so it is taken from the page that offered it."""

from base64 import b64decode
from urllib.parse import unquote_to_bytes

from appwalker.records.evidence import Download
from appwalker_services.actuator.drivers.web.frames import Frames

MAX_CHARS = 200_000
_TEXT_FILE = (".csv", ".tsv", ".json", ".txt", ".md", ".xml")


def last_download(frames: Frames, *, may_ask_again: bool) -> Download | None:
    if not (begun := frames.context.download):
        return None
    file, url = Download(name=begun[0][:200]), begun[1]
    if not file.name.lower().endswith(_TEXT_FILE):
        return file
    if url.startswith("data:"):
        file.text = _text_in(url)
    elif url.startswith("blob:") or may_ask_again:
        [file.text] = frames.gather([frames.start_probe(frames.context.tab.id, "download", url, MAX_CHARS)])
    return file


def _text_in(url: str) -> str | None:
    head, _, body = url.partition("#")[0].partition(",")
    data = unquote_to_bytes(body)
    try:
        text = (b64decode(data) if head.endswith(";base64") else data).decode("utf-8-sig")
    except ValueError:
        return None
    return text if len(text) <= MAX_CHARS else None
