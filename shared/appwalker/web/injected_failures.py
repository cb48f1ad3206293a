"""What a `fail_requests` step asks for: which requests fail in the browser, and how."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote, urlsplit

from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest

FailureKind = Literal["500", "offline"]
SYNTAX = "a value such as `500 POST /api/notes/{id}` or `offline GET /api/notes`"
ANSWER = '{"error": "Internal Server Error", "message": "Internal Server Error"}'
"""The body of a 500."""
BAD_NEWS = ("failure", "denial", "not_through")
"""The word lists by which a page is known to tell of a failure."""

_LONGEST_MESSAGE = 300
_VALUE = re.compile(r"(500|offline) +([A-Z]+) +(/\S*)((?: +\S+)*)")


@dataclass(frozen=True)
class InjectedFailure:
    kind: FailureKind
    method: str
    route: str
    """A path, in which `{id}` stands for any text within one segment."""
    marks: tuple[str, ...] = ()
    """Each must stand in the query or the body: `action=save`, or a GraphQL operation's name."""

    @classmethod
    def of(cls, value: str | None) -> "InjectedFailure | None":
        if not (parts := _VALUE.fullmatch((value or "").strip())):
            return None
        return cls("500" if parts[1] == "500" else "offline", parts[2], parts[3], tuple(parts[4].split()))

    @property
    def endpoint(self) -> str:
        return " ".join((self.method, self.route, *self.marks))

    @property
    def how(self) -> str:
        return "with status 500" if self.kind == "500" else "as if offline"

    def hits(self, request: OutgoingRequest) -> bool:
        if request.kind not in ("xhr", "fetch") or request.method != self.method:
            return False
        address = urlsplit(request.url)
        if not re.fullmatch(re.escape(self.route).replace(r"\{id\}", "[^/]+"), address.path):
            return False
        sent = f"{unquote(address.query)} {request.body or ''}"
        return all(re.search(rf"(?<!\w){re.escape(mark)}(?!\w)", sent) for mark in self.marks)


def tells_of_failure(line: str) -> bool:
    return len(line) <= _LONGEST_MESSAGE and any(says(meaning, line) for meaning in BAD_NEWS)
