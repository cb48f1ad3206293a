"""Small, valid files to upload."""

import io
import mimetypes
import re
import wave
import zipfile
from pathlib import PurePath

from appwalker.text.phrases import plain
from appwalker.text.words import says

_IMAGE_FORMATS = {
    "png": "PNG",
    "jpg": "JPEG",
    "jpeg": "JPEG",
    "gif": "GIF",
    "webp": "WEBP",
    "bmp": "BMP",
    "ico": "ICO",
    "tif": "TIFF",
    "tiff": "TIFF",
    "pdf": "PDF",
}
_TEXTS = {
    "txt": "A sample file.\n",
    "md": "# Sample\n\nA sample file.\n",
    "csv": "name,email,amount\nAlma Archer,alma@example.com,12\n",
    "tsv": "name\temail\tamount\nAlma Archer\talma@example.com\t12\n",
    "json": '{"name": "Sample"}\n',
    "yaml": "name: Sample\n",
    "yml": "name: Sample\n",
    "xml": '<?xml version="1.0" encoding="UTF-8"?>\n<sample>Sample</sample>\n',
    "html": "<!doctype html>\n<title>Sample</title>\n<p>A sample file.</p>\n",
    "svg": '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><circle r="60"/></svg>\n',
}
_KNOWN = {*_IMAGE_FORMATS, *_TEXTS, "zip", "wav"}
_BY_FAMILY = {"image/*": "png", "audio/*": "wav", "text/*": "txt"}
_BY_LABEL = {"image_file": "png", "table_file": "csv", "document_file": "pdf"}


def sample_file(name: str) -> bytes:
    """Content that suits the name's ending, and plain text for an ending that is not known."""
    ending = PurePath(name).suffix.lower().lstrip(".")
    content = io.BytesIO()
    if ending in _IMAGE_FORMATS:
        from PIL import Image

        dates = {"creationDate": None, "modDate": None} if ending == "pdf" else {}
        Image.new("RGB", (256, 256), "#3366cc").save(content, _IMAGE_FORMATS[ending], **dates)
    elif ending == "zip":
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr(zipfile.ZipInfo("sample.txt"), _TEXTS["txt"])
    elif ending == "wav":
        with wave.open(content, "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(1600))
    else:
        return _TEXTS.get(ending, _TEXTS["txt"]).encode()
    return content.getvalue()


def sample_names(accept: str, label: str) -> list[str]:
    """Names of files that an input may take, the best first."""
    accepted = [ending for part in accept.lower().split(",") if (ending := _ending(part.strip()))]
    hinted = [ending for meaning, ending in _BY_LABEL.items() if says(meaning, label)]
    known_first = sorted(accepted, key=lambda ending: ending not in _KNOWN)
    endings = known_first or [*hinted, "png", "pdf", "txt", "csv"]
    return [f"sample.{ending}" for ending in dict.fromkeys(endings)]


def endings_in(message: str) -> str:
    """The kinds of file that a message names, in the form of an `accept` attribute."""
    return ",".join(f".{word}" for word in plain(message).split() if word in _KNOWN)


def _ending(accepted: str) -> str:
    ending = _BY_FAMILY.get(accepted) or (
        mimetypes.guess_extension(accepted) if "/" in accepted else accepted
    )
    ending = (ending or "").lstrip(".")
    return ending if re.fullmatch(r"[a-z\d]+(?:\.[a-z\d]+)?", ending) else ""
