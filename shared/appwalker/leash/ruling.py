"""The leash's answer."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Literal["allow", "hold", "refuse"] = "allow"
    """`hold`: do the input, but block every write that follows from it."""
    reason: str = ""
    flag: str = ""
    """What would allow it, quoted for a shell. Empty where nothing would."""
    permitted: bool = False
    """The user named this control in `--allow-destructive`, so its dialog and requests pass."""
    writes: bool = False
    """The control looks as if it changes data."""
    label: str = ""
    """The control's label, by which its dialog or request could be allowed."""
    spares_records: bool = False
    """Its form plainly adds, searches or previews, even if it posts to the address of a record."""
    logs_in: bool = False
    """It submits a login form, so the request that carries the password passes at any address."""


ALLOW = Ruling()
