"""Tells a value that leaked from a program from the same word in prose."""

import re
from collections.abc import Iterator
from typing import Literal

from appwalker.records.audit import OddText
from appwalker.records.base import Record
from appwalker.text.words import says, words

Kind = Literal["value", "template", "translation key", "formatting"]


class Leak(Record):
    kind: Kind
    text: str


_OBJECT = re.compile(
    r"\[object [A-Z]\w+\]|<[\w.]+ object at 0x|<(?:built-in|bound) method|#<[A-Z][\w:]+:0x"
    r"|\b(?:[a-z]+\.){2,}[A-Z]\w+@(?=[0-9a-f]{6,8}\b)|System\.(?:Collections\.\w+|Object\[\]|String\[\])"
    r"|^function ?\w*\([\w, ]*\) ?\{|^\([\w, ]*\) => "
)
_WORD = re.compile(
    r"(?<![A-Za-z_])(?:undefined|NaN)+(?![A-Za-z]{4}|[A-Za-z]*_)|(?<=[a-z])(?:undefined|NaN)\b"
    r"|Invalid [dD]ate|(?<![\w-])(?:null|None|nil|nan|Infinity)(?![\w-])"
)
_TEMPLATE = re.compile(
    r"\{\{-?\s*[\w$.#/][^{}]{0,60}\}\}|[$%#]\{\s*[A-Za-z_][^{}]{0,60}\}|<%[=-]?.{1,60}?%>|\{%.{1,60}?%\}"
    r"|(?<![\w/{=\\-])\{(?:[a-z][\w.]+|\d)\}(?![/}])|(?<![\w%])%(?:\(\w+\)|\d\$)?[sd](?![\w%/])"
    r"|(?<!\S)%[A-Z_]{4,}%(?![\\/])"
)
_MISSING_TRANSLATION = re.compile(
    r"[tT]ranslation missing: [\w.]+|\[missing \"?[\w.]+\"? translation\]|\?\?\?[\w.]+\?\?\?|__MSG_\w+__"
)
_CONSTANT_KEY = re.compile(r"(?:[A-Z]+_)+(?:LABEL|TITLE|HEADING|BUTTON|TEXT|MESSAGE|PLACEHOLDER|DESCRIPTION)")
_KEY = re.compile(r"(?<![\w.@/:=-])[A-Za-z]\w+(?::[a-z]\w+)?(?:\.[A-Za-z]\w+)+(?![\w@/(=-]|\.\w)")
_FILE_OR_HOST = re.compile(
    r"^(?:www|com|org|net|io|java|android)\.|\.(?:com|org|net|io|dev|app|edu|gov|info|biz|test|local"
    r"|localhost|example|invalid|internal|cloud|shop|store|site|tech|xyz|[a-z]{2}|pdf|txt|csv|tsv"
    r"|json|xml|ya?ml|toml|ini|cfg|conf|env|log|lock|html?|s?css|[jt]sx|[cm]js|vue|php|java|cpp|sql"
    r"|sqlite|png|jpe?g|gif|svg|webp|ico|zip|tar|docx?|xlsx?|pptx?|exe|dll|jar|bak|tmp|map|mov|wav"
    r"|psd|fig|key|pem|[a-z]+\d)$",
    re.I,
)
_FORMATTING = re.compile(
    r"(?<![\w.])\d+\.\d{0,6}(?:0{8,}|9{8,})\d{1,3}(?![\d.])|&(?:amp|lt|gt|quot|nbsp|#\d+|#x[0-9a-f]+);"
    r"|Ã[\u00a1-\u00bf]|â€."
)
_COMPARES = "|".join(map(re.escape, words("compares_values").entries))
_COMPARED = re.compile(rf"\b(null|undefined|nan),? (?:{_COMPARES}) (?!\1)(?:null|undefined|nan)\b", re.I)
_QUOTES = "\"'`“”‘’«»"
_PROSE_WORDS = 30


def leaks_in(odd: OddText) -> Iterator[Leak]:
    if odd.in_code:
        return
    for match in _OBJECT.finditer(odd.own):
        if not _is_mentioned(match[0], odd):
            yield Leak(kind="value", text=match[0])
    for match in _WORD.finditer(odd.own):
        if _is_leaked_word(match[0], odd):
            yield Leak(kind="value", text=match[0])
    for match in _TEMPLATE.finditer(odd.own):
        if _is_raw_template(match[0], odd):
            yield Leak(kind="template", text=match[0])
    if missing := _MISSING_TRANSLATION.search(odd.own):
        yield Leak(kind="translation key", text=missing[0])
    elif _CONSTANT_KEY.fullmatch(odd.text) and not (odd.label or odd.repeated or odd.attribute == "value"):
        yield Leak(kind="translation key", text=odd.text)
    else:
        keys = (key for key in _KEY.findall(odd.own) if _is_key(key, odd))
        yield from (Leak(kind="translation key", text=key) for key in keys)
    for match in _FORMATTING.finditer(odd.own):
        is_money = re.search(r"[$€£¥%]", odd.text) or says("money", odd.text)
        is_raw_data = match[0][0].isdigit() and not is_money
        if not is_raw_data and odd.attribute != "value" and not _is_mentioned(match[0], odd):
            yield Leak(kind="formatting", text=match[0])


def _sides(token: str, odd: OddText) -> tuple[str, str]:
    """The rest of the sentence, before and after."""
    before, _, after = (odd.text if token in odd.text else odd.own).partition(token)
    return re.split(r"[.!?] ", before)[-1], re.split(r"[.!?] ", after)[0]


def _follows(meaning: str, before: str) -> bool:
    """Whether such words stand right before the token, with no sign between."""
    return before[-2:-1].isalpha() and before.endswith(" ") and says(meaning, before[-80:])


def _precedes(meaning: str, after: str) -> bool:
    return after.startswith(" ") and after[1:2].isalpha() and says(meaning, after)


def _is_greeted(before: str) -> bool:
    return _follows("greeting", before.replace(", ", " "))


def _stands_as_data(before: str) -> bool:
    after_sign = before.rstrip().endswith(tuple(":=$€£¥#("))
    return after_sign or _is_greeted(before) or _follows("before_data", before)


def _is_mentioned(token: str, odd: OddText) -> bool:
    """Whether the line speaks about the token."""
    before, after = _sides(token, odd)
    rest = odd.text.replace(token, " ")
    length = len(rest.split())
    # `Saved "undefined"` quotes a name that leaked.
    is_quoted = bool(before and after) and before[-1] in _QUOTES and after[0] in _QUOTES
    if (is_quoted and length > 6 and not odd.live) or _COMPARED.search(odd.text):
        return True
    opening, colon, _ = odd.text.partition(":")
    if says("release_note", odd.text) or (colon and says("change_label", opening)):
        return True
    is_listed = (before.endswith(": ") and says("type_label", before)) or before.endswith(("== ", "!= "))
    if is_listed or _follows("mentions_next", re.sub(r"(?<= )an? $", "", before)):
        return True
    if before.rstrip().endswith(tuple(":$€£¥#")) or after.startswith("%"):
        return False
    if _precedes("mentions_last", after) or (length >= 3 and says("about_code", rest)):
        return True
    return sum(says("near_code", word) for word in rest.split()) >= (1 if length >= 10 else 2)


def _is_leaked_word(word: str, odd: OddText) -> bool:
    before, after = _sides(word, odd)
    alone = odd.own.strip() == word
    if _is_mentioned(word, odd) or (alone and says("type_column", odd.label)):
        return False
    if word.startswith("Invalid"):
        # A form says `Invalid date` of what was typed. Only the capital is JavaScript's own.
        is_value = word == "Invalid Date" or (bool(odd.label or before) and not odd.live)
        return is_value and not says("date_complaint", after)
    if word in ("None", "nil", "nan", "Infinity", "null"):
        return _is_leaked_common_word(word, before, after, odd)
    if "NaN" in word or alone:
        return True
    if _follows("before_adjective", before):
        return odd.live or says("own_data", before)
    # In prose it is an adjective, with a noun to follow. What is said to the user is made from data.
    is_prose = len(f"{before} {after}".split()) >= 10 and re.match(r" [a-z]", after)
    return not is_prose or _stands_as_data(before) or _follows("yours", re.sub(r"\w+ $", "", before))


def _is_leaked_common_word(word: str, before: str, after: str, odd: OddText) -> bool:
    """These are also words, brands and honest values, so they count only where data clearly belongs."""
    if re.search(r"[$€£¥]-?$", before) or re.match(r" ?[%€]", after) or _is_greeted(before):
        return True
    if word == "Infinity":
        is_rate = says("rate", f"{odd.label} {before}")
        return before.endswith(" -") or (is_rate and (not before or before.endswith(": ")))
    if word not in ("null", "nan") or odd.tag == "select" or re.search(r'"\w+": ?$', before):
        return False
    if not f"{before}{after}".strip():
        return word == "null" or odd.among_numbers or says("rate", f"{odd.label} {odd.caption}")
    is_adjective = _follows("before_adjective", before) or _precedes("after_null", after)
    if is_adjective or _follows("before_null", before):
        return False
    is_short = len(f"{before} {after}".split()) < 8
    return _stands_as_data(before) or (word == "null" and (is_short or odd.own.strip() == word))


def _is_raw_template(token: str, odd: OddText) -> bool:
    rest, before = odd.text.replace(token, " "), _sides(token, odd)[0]
    if says("about_templates", f"{rest} {odd.label}") or _is_mentioned(token, odd):
        return False
    labels = rest.split(":")[:-1]
    if _follows("inserts", before.replace(": ", " ")) or any(says("pattern_label", part) for part in labels):
        return False
    if token.startswith(("{{", "${", "<%", "{%", "%{", "#{")):
        # A field with a tag among other words belongs to an editor of templates.
        return odd.attribute != "value" or not rest.strip()
    in_sentence = 0 < len(rest.split()) < _PROSE_WORDS and not re.search(r"[/{}=%]", _TEMPLATE.sub("", rest))
    return in_sentence and odd.attribute not in ("value", "placeholder")


def _is_key(key: str, odd: OddText) -> bool:
    if _FILE_OR_HOST.search(key) or odd.attribute == "value" or says("holds_names", odd.label):
        return False
    rest = odd.text.replace(key, " ")
    if odd.own.strip(" :*") != key and len(rest.split()) > 4:
        return False
    if says("holds_names", rest) or _is_mentioned(key, odd) or re.match(r"[A-Z][a-z]", key):
        return False
    if says("translation_key", key):
        return True
    # Without a telling word, it must stand where only wording does, and not in a list of records.
    in_hint = odd.attribute in ("placeholder", "aria-label")
    is_wording = in_hint or odd.tag in ("button", "label", "legend", "th")
    is_long = key.count(".") >= 2
    is_plain_text = is_long and odd.tag not in ("td", "dd", "li", "h1", "title") and not rest.strip()
    return not odd.repeated and ((is_wording and (is_long or "_" in key)) or is_plain_text)
