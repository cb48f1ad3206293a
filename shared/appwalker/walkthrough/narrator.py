"""Narrates a walkthrough, keeps its screenshots, and masks the passwords that it makes up."""

import re
from collections.abc import Callable

from appwalker.records.login import Login
from appwalker.secrets.redaction import Redactor
from appwalker.text.phrases import plain
from appwalker.walkthrough.records import NarrationLine, Tone, Walkthrough

MAX_SCREENSHOTS = 400

Listener = Callable[[NarrationLine], None]


class Narrator:
    def __init__(self, record: Walkthrough, login: Login | None, listener: Listener) -> None:
        self.record = record
        self.redactor = Redactor(login)
        self.screenshots: dict[str, bytes] = {}
        self._listener = listener

    def say(self, text: str, tone: Tone = "plain", screenshot: str | None = None) -> None:
        self.record.narration.append(NarrationLine(text=text, tone=tone, screenshot=screenshot))
        self.tell(text, tone)

    def tell(self, text: str, tone: Tone = "plain") -> None:
        """For what the record holds in another place."""
        self._listener(NarrationLine(text=self.redactor.text(text), tone=tone))

    def note(self, text: str) -> None:
        if text not in self.record.notes:
            self.record.notes.append(text)
            self.tell(f"Note: {text}")

    def keep(self, picture: bytes | None, name: str) -> str | None:
        """Returns its path."""
        if picture is None or len(self.screenshots) >= MAX_SCREENSHOTS:
            return None
        slug = re.sub(r"[^a-z0-9]+", "-", plain(self.redactor.text(name)))[:48].strip("-")
        path = f"screenshots/{len(self.screenshots) + 1:02}-{slug}.png"
        self.screenshots[path] = picture
        return path
