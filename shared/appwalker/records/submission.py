"""What came of sending a form."""

from typing import Literal

from appwalker.records.base import Record

SubmitOutcome = Literal["accepted", "advanced", "rejected", "ignored", "unconfirmed", "broke", "held"]
"""`advanced` is to the form's next page. `unconfirmed`: something happened, and nothing shows that the form
was taken."""


class Complaint(Record):
    message: str
    field: str = ""
    """Where it can be put down to one: its selector, or the name that the server or a report has for it."""
    origin: Literal["field", "page", "server"] = "page"

    @property
    def text(self) -> str:
        """For where its field is not found."""
        return f"{self.field}: {self.message}" if self.field and self.origin == "server" else self.message


class Submission(Record):
    outcome: SubmitOutcome
    reason: str = ""
    """The evidence, as a clause."""
    flag: str = ""
    """What would let a held submit through."""
    complaints: list[Complaint] = []

    @property
    def has_objections(self) -> bool:
        """A form that broke may still say what is wrong with a value."""
        return self.outcome == "rejected" or bool(self.complaints)
