"""Tells a value that leaked from a program from the same word in prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from appwalker.records.audit import OddText

Kind = Literal["value", "template", "translation key", "formatting"]


@dataclass(frozen=True)
class Leak:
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
_KEY_WORDS = re.compile(
    r"(?:^|[._:])(?:title|subtitle|heading|label|labels|placeholder|description|hint|tooltip|button"
    r"|buttons|btn|cta|message|messages|msg|text|caption|greeting|welcome|empty|intro|common|nav|i18n"
    r"|errors|actions|validation|header|footer|menu|form|submit|cancel|save)(?:$|[._:])"
)
_FILE_OR_HOST = re.compile(
    r"^(?:www|com|org|net|io|java|android)\.|\.(?:com|org|net|io|dev|app|edu|gov|info|biz|test|local"
    r"|localhost|example|invalid|internal|cloud|shop|store|site|tech|xyz|[a-z]{2}|pdf|txt|csv|tsv"
    r"|json|xml|ya?ml|toml|ini|cfg|conf|env|log|lock|html?|s?css|[jt]sx|[cm]js|vue|php|java|cpp|sql"
    r"|sqlite|png|jpe?g|gif|svg|webp|ico|zip|tar|docx?|xlsx?|pptx?|exe|dll|jar|bak|tmp|map|mov|wav"
    r"|psd|fig|key|pem|[a-z]+\d)$",
    re.I,
)
_HOLDS_NAMES = re.compile(
    r"\b(?:keys?|ids?|names?|user\w*|login|handle|events?|actions?|types?|scopes?|permissions?"
    r"|metrics?|settings?|flags?|topics?|queues?|tasks?|jobs?|hosts?|domains?|files?|modules?"
    r"|packages?|class|fields?|propert\w+|paths?|parameters?|options?|tables?|columns?|code|services?"
    r"|logger|source|variables?)\b",
    re.I,
)
_FORMATTING = re.compile(
    r"(?<![\w.])\d+\.\d{0,6}(?:0{8,}|9{8,})\d{1,3}(?![\d.])|&(?:amp|lt|gt|quot|nbsp|#\d+|#x[0-9a-f]+);"
    r"|Ã[\u00a1-\u00bf]|â€."
)
_ABOUT_CODE = re.compile(
    r"\b(?:javascript|typescript|json|ieee|evaluates?|compiler|parsing|pointers?|arrays?|boolean"
    r"|floating.point|literals?|syntax|dividing|division by|not a number|typeof|nullable|stringif\w+)\b",
    re.I,
)
_NEAR_CODE = re.compile(
    r"\b(?:api|js|sql|python|values?|fields?|spreadsheets?|cells?|formulas?|functions?|variables?|propert\w+"
    r"|returns|returned|operators?|arguments?|parameters?|strings?|floats?|keywords?|math\w*|developers?"
    r"|programm\w+|bugs?|logs|console|code)\b",
    re.I,
)
"""Everyday words as well, so it takes two of them, or a long sentence."""
_ABOUT_TEMPLATES = re.compile(
    r"\b(?:placeholders?|templates?|variables?|merge (?:tags?|fields?)|replaced|syntax|e\.g|example|such as"
    r"|supports|supported|(?:available|these) (?:tags|tokens))\b|\b(?:format|pattern):",
    re.I,
)
_NAMED_AFTER = re.compile(
    r"(?:\b(?:show(?:s|ed)?|displays|displayed|prints?|printed|renders?|rendered|sees?|seeing|saw"
    r"|reads?|says?|gives?|yields?|produces?|returns|instead of|rather than|avoid\w*|why|what is"
    r"|understanding|handling|comparing|versus|vs\.?|the (?:word|text|value|term))|\b(?:shown"
    r"|appears?|displayed|rendered|reads?) as|\w (?:showing|displaying)|^(?:returns|default"
    r"|example):) (?:an? )?$",
    re.I,
)
_NAMED_BEFORE = re.compile(
    r" (?:is (?:not equal|an?|the|what|used|returned)|means|stands for|appear(?:s|ed)|explained"
    r"|occurs|values?|behaviou?r|instead of|rather than|versus|vs)\b",
    re.I,
)
_COMPARED = re.compile(r"\b(null|undefined|nan),? (?:and|or|vs\.?) (?!\1)(?:null|undefined|nan)\b", re.I)
_RELEASE_NOTE = re.compile(r"\W*(?:fix(?:e[sd])?|bug ?fix|resolved)(?::| an? | the )|.*\bno longer\b", re.I)
_TYPE_COLUMN = re.compile(r"\b(?:default|returns?|example|expression|null\w*)\b", re.I)
_AS_ADJECTIVE = re.compile(
    r"\b(?:is|are|was|were|be|been|remains?|remained|stays?|left|still|an|or|as|yet|largely|otherwise) $",
    re.I,
)
_AS_DATA = re.compile(r"(?:[:=$€£¥#(]|\b(?:hello|hi|dear|welcome|back),?|\b(?:by|on|at|from|to)) ?$", re.I)
_QUOTES = "\"'`“”‘’«»"
_PROSE_WORDS = 30


def leaks_in(odd: OddText) -> Iterator[Leak]:
    if odd.in_code:
        return
    for match in _OBJECT.finditer(odd.own):
        if not _is_mentioned(match[0], odd):
            yield Leak("value", match[0])
    for match in _WORD.finditer(odd.own):
        if _is_leaked_word(match[0], odd):
            yield Leak("value", match[0])
    for match in _TEMPLATE.finditer(odd.own):
        if _is_raw_template(match[0], odd):
            yield Leak("template", match[0])
    if missing := _MISSING_TRANSLATION.search(odd.own):
        yield Leak("translation key", missing[0])
    elif _CONSTANT_KEY.fullmatch(odd.text) and not (odd.label or odd.repeated or odd.attribute == "value"):
        yield Leak("translation key", odd.text)
    else:
        yield from (Leak("translation key", key) for key in _KEY.findall(odd.own) if _is_key(key, odd))
    for match in _FORMATTING.finditer(odd.own):
        is_raw_data = match[0][0].isdigit() and not re.search(r"[$€£¥%]|total|price|amount", odd.text, re.I)
        if not is_raw_data and odd.attribute != "value" and not _is_mentioned(match[0], odd):
            yield Leak("formatting", match[0])


def _sides(token: str, odd: OddText) -> tuple[str, str]:
    """The rest of the sentence, before and after."""
    before, _, after = (odd.text if token in odd.text else odd.own).partition(token)
    return re.split(r"[.!?] ", before)[-1], re.split(r"[.!?] ", after)[0]


def _is_mentioned(token: str, odd: OddText) -> bool:
    """Whether the line speaks about the token."""
    before, after = _sides(token, odd)
    rest = odd.text.replace(token, " ")
    words = len(rest.split())
    # `Saved "undefined"` quotes a name that leaked.
    is_quoted = bool(before and after) and before[-1] in _QUOTES and after[0] in _QUOTES
    if is_quoted and words > 6 and not odd.live:
        return True
    if _NAMED_AFTER.search(before) or _RELEASE_NOTE.match(odd.text) or _COMPARED.search(odd.text):
        return True
    if before.rstrip().endswith(tuple(":$€£¥#")) or after.startswith("%"):
        return False
    if _NAMED_BEFORE.match(after) or (words >= 3 and _ABOUT_CODE.search(rest)):
        return True
    return len(_NEAR_CODE.findall(rest)) >= (1 if words >= 10 else 2)


def _is_leaked_word(word: str, odd: OddText) -> bool:
    before, after = _sides(word, odd)
    alone = odd.own.strip() == word
    if _is_mentioned(word, odd) or (alone and _TYPE_COLUMN.search(odd.label)):
        return False
    if word.startswith("Invalid"):
        # A form says `Invalid date` of what was typed. Only the capital is JavaScript's own.
        complains = re.match(r"\W*(?:format|range|of birth|please|use|enter|must)", after, re.I)
        return not complains and (word == "Invalid Date" or (bool(odd.label or before) and not odd.live))
    if word in ("None", "nil", "nan", "Infinity", "null"):
        return _is_leaked_common_word(word, before, after, odd)
    if "NaN" in word or alone:
        return True
    if _AS_ADJECTIVE.search(before):
        return odd.live or bool(re.search(r"\b(?:your?|total|price|balance|logged|signed)\b", before, re.I))
    # In prose it is an adjective, with a noun to follow. What is said to the user is made from data.
    is_prose = len(f"{before} {after}".split()) >= 10 and re.match(r" [a-z]", after)
    return not is_prose or bool(_AS_DATA.search(before) or re.search(r"\byour? \w+ $", before, re.I))


def _is_leaked_common_word(word: str, before: str, after: str, odd: OddText) -> bool:
    """These are also words, brands and honest values, so they count only where data clearly belongs."""
    if re.search(r"[$€£¥]-?$", before) or re.match(r" ?[%€]", after):
        return True
    if re.search(r"\b(?:hello|hi|dear|welcome(?: back)?|(?:signed|logged) in as),? $", before, re.I):
        return True
    if word == "Infinity":
        is_rate = re.search(
            r"average|avg|rate|ratio|per |mean|price|total|cost", f"{odd.label} {before}", re.I
        )
        return before.endswith(" -") or bool(is_rate and (not before or before.endswith(": ")))
    if word not in ("null", "nan") or odd.tag == "select" or re.search(r'"\w+": ?$', before):
        return False
    if not f"{before}{after}".strip():
        return word == "null"
    if _AS_ADJECTIVE.search(before) or re.search(r"\b(?:not|a|the|allows?|accepts?|set|use) $", before, re.I):
        return False
    if re.match(r" (?:and void|hypothes|result|island|check|set|safe)", after, re.I):
        return False
    is_short = len(f"{before} {after}".split()) < 8
    return bool(_AS_DATA.search(before)) or (word == "null" and (is_short or odd.own.strip() == word))


def _is_raw_template(token: str, odd: OddText) -> bool:
    rest = odd.text.replace(token, " ")
    if _ABOUT_TEMPLATES.search(f"{rest} {odd.label}") or _is_mentioned(token, odd):
        return False
    if re.search(r"\b(?:use|using|type|write|insert|add|include|like):? $", _sides(token, odd)[0], re.I):
        return False
    if token.startswith(("{{", "${", "<%", "{%", "%{", "#{")):
        # A field with a tag among other words belongs to an editor of templates.
        return odd.attribute != "value" or not rest.strip()
    in_sentence = 0 < len(rest.split()) < _PROSE_WORDS and not re.search(r"[/{}=%]", _TEMPLATE.sub("", rest))
    return in_sentence and odd.attribute not in ("value", "placeholder")


def _is_key(key: str, odd: OddText) -> bool:
    if _FILE_OR_HOST.search(key) or odd.attribute == "value" or _HOLDS_NAMES.search(odd.label):
        return False
    rest = odd.text.replace(key, " ")
    if odd.own.strip(" :*") != key and len(rest.split()) > 4:
        return False
    if _HOLDS_NAMES.search(rest) or _is_mentioned(key, odd) or re.match(r"[A-Z][a-z]", key):
        return False
    if _KEY_WORDS.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower()):
        return True
    # Without a telling word, it must stand where only wording does, and not in a list of records.
    is_wording = odd.tag in ("button", "label", "legend", "th") or odd.attribute in (
        "placeholder",
        "aria-label",
    )
    is_long = key.count(".") >= 2
    is_plain_text = is_long and odd.tag not in ("td", "dd", "li", "h1", "title") and not rest.strip()
    return not odd.repeated and ((is_wording and (is_long or "_" in key)) or is_plain_text)
