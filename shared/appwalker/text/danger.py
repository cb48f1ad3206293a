"""Reads what a label, an icon or a question says will happen."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from appwalker.text.phrases import plain, word_count
from appwalker.text.words import says, words

Harm = Literal["destroy", "pay", "logout"]
Voice = Literal["command", "mention", "place"]
"""How a text is meant. A button commands. A card, an option or a heading may only mention a verb.
A link or a tab names a place."""

MAX_COMMAND_WORDS = 12
MAX_PHRASE_WORDS = 5
"""Up to this length a label may end with its verb, as in German or Japanese."""

_EFFECTS: dict[Harm, str] = {
    "destroy": "may destroy data",
    "pay": "may pay or place an order",
    "logout": "would end the login",
}
_MEANINGS: tuple[tuple[str, Harm], ...] = (
    ("logout", "logout"),
    ("destroy", "destroy"),
    ("remove", "destroy"),
    ("pay", "pay"),
    ("clear", "destroy"),
    ("action_or_place", "destroy"),
)
_STATEMENT = re.compile(
    r"(?:^|[;&|])\s*(?:sudo )?(drop (?:table|database|schema|index|view|user)(?= )"
    r"|delete from(?= \S+\s*(?:;|$|where))"
    r"|truncate table|alter table|update(?= \S+ set \S+ ?=)|rm(?= +[-/~*.])|mkfs|flushall|flushdb)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Danger:
    harm: Harm
    word: str
    """The word that gave it away."""

    @property
    def effect(self) -> str:
        return _EFFECTS[self.harm]


@lru_cache(maxsize=16384)
def danger_in(label: str, voice: Voice = "command") -> Danger | None:
    if "🗑" in label and (voice != "place" or not plain(label)):
        return Danger("destroy", "trash")
    text = words("lookalike").strip_from(plain(label))
    for meaning, harm in _MEANINGS:
        match = words(meaning).search(text)
        if match and _is_the_verb(match, voice) and not _is_excused(meaning, text, voice):
            return Danger(harm, match[0])
    return None


@lru_cache(maxsize=1024)
def danger_asked(question: str) -> Danger | None:
    """For running text, such as a dialog's, where the verb may stand anywhere."""
    for sentence in re.split(r"[.?!\n。？！]", question[:2000]):
        text = words("lookalike").strip_from(plain(sentence))
        for meaning, harm in (*_MEANINGS, ("warning", "destroy")):
            if (word := words(meaning).find(text)) and not _is_excused(meaning, text, "command"):
                return Danger(harm, word)
    return None


def danger_chosen(label: str) -> Danger | None:
    """For an option, a radio or a checkbox. "Pay by card" pays nothing, and "Archive" may be a filter."""
    stated = _without_reassurance(label)
    danger = danger_in(stated, "place") or (danger_asked(stated) if says("declaration", stated) else None)
    return danger if danger and danger.harm != "pay" else None


def is_harmless_choice(label: str) -> bool:
    """Stricter than `danger_chosen`, for where another choice will do just as well."""
    stated = _without_reassurance(label)
    return all(not danger or danger.harm == "pay" for danger in (danger_in(stated), danger_asked(stated)))


def danger_run(text: str) -> Danger | None:
    """For text that an SQL or shell box would run."""
    match = _STATEMENT.search(" ".join(text[:2000].replace("\n", " ; ").split()))
    return Danger("destroy", match[1].lower()) if match else None


@lru_cache(maxsize=8192)
def danger_hinted(hints: str, *, named: bool) -> Danger | None:
    """From icons, ids and classes. Beside a label that sounds harmless, only the plainest count."""
    text = re.sub(r"(?<=[a-z]{3})\d\b", "", plain(hints))  # icon sets number their variants: trash2
    if word := words("logout_icon").find(text) or ("" if named else words("exit_icon").find(text)):
        return Danger("logout", word)
    if word := words("destroy_icon").find(text):
        return Danger("destroy", word)
    if not named and not is_about_view(hints) and (word := words("remove_icon").find(text)):
        return Danger("destroy", word)
    return None


def is_about_view(text: str) -> bool:
    return says("view", text) and not says("stored", text)


def _without_reassurance(label: str) -> str:
    parts = re.split(r"[.;(]", label)
    lead = 0 if says("declaration", label) else 1
    return ".".join(parts[:lead] + [part for part in parts[lead:] if not says("reassurance", part)])


def _is_the_verb(match: re.Match[str], voice: Voice) -> bool:
    length = word_count(match.string)
    if voice == "command" and length <= MAX_COMMAND_WORDS:
        return True
    leads = word_count(match.string[: match.start()]) <= 1
    ends = word_count(match.string[match.end() :]) == 0 and length <= MAX_PHRASE_WORDS
    return leads or ends


def _is_excused(meaning: str, text: str, voice: Voice) -> bool:
    match meaning:
        case "remove":
            return is_about_view(text)
        case "clear":
            leads_to_form = voice == "place" and says("password", text)
            is_scratch = says("scratch", text) and not says("stored", text)
            return is_about_view(text) or is_scratch or leads_to_form
        case "action_or_place":
            return voice == "place"
    return False
