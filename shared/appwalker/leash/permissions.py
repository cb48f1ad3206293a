"""What the user has allowed a walk, and the flags that would allow it more."""

import re
import shlex

from appwalker.errors import AppWalkerError
from appwalker.leash.ruling import Ruling
from appwalker.records.job import WalkJob
from appwalker.text.danger import Danger
from appwalker.text.words import says

READ_ONLY = "the walk is read-only"
EDITS = "it changes an existing record or a setting"
UNKNOWN_WRITE = "it may change an existing record"
MAILS = "it may send mail or a message to somebody"
OWN_ACCOUNT = "it changes the account that the walk is logged in with"
PASSWORD = "it changes a password"


class Permissions:
    def __init__(self, job: WalkJob, username: str | None) -> None:
        config = job.config
        self.may_write = job.may_write
        self.may_edit = config.allow_edits or config.disposable
        self.may_destroy_own = config.clean_up or config.disposable
        self.is_disposable = config.disposable
        self.username = username
        allowed = config.allow_destructive
        self._labels = {_squeezed(label) for label in allowed if not label.startswith("re:")}
        self._patterns = [_compiled(label[3:]) for label in allowed if label.startswith("re:")]

    def names(self, *names: str) -> bool:
        """Whether `--allow-destructive` names one of them."""
        return any(
            _squeezed(name) in self._labels or any(pattern.search(name) for pattern in self._patterns)
            for name in filter(None, names)
        )

    def disposes_of(self, danger: Danger, *about: str) -> bool:
        """Whether `--disposable` covers it. `about` are the texts that may show whose data it is."""
        if not (self.is_disposable and destroys_only_data(danger)):
            return False
        name = re.escape(self.username or "")
        is_named = bool(name) and any(re.search(rf"(?i)(?<![\w.]){name}(?![\w.])", text) for text in about)
        return not (is_named or any(says("own_login", text) for text in about))

    def flags(self, *, edits: bool = False, destructive: str = "") -> str:
        flags = [] if self.may_write else ["--allow-writes"]
        if edits and not self.may_edit:
            flags.append("--allow-edits")
        if label := " ".join(destructive.split()):
            label = f"re:^{re.escape(label)}$" if label.startswith(("re:", "-")) else label
            flags.append(f"--allow-destructive {shlex.quote(label)}")
        return " ".join(flags)

    def flag_to_name(self, during: Ruling) -> str:
        return self.flags(destructive=during.label) if during.label else ""


def destroys_only_data(danger: Danger) -> bool:
    return danger.harm == "destroy" and not says("beyond_data", danger.word)


def _squeezed(label: str) -> str:
    return "".join(label.casefold().split())


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE)
    except re.error as error:
        raise AppWalkerError(f"--allow-destructive: bad regex {pattern!r}: {error}") from error
