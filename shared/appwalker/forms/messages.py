"""Reads rules out of what a page says: help texts, and complaints about a value."""

import re
from dataclasses import replace
from decimal import Decimal

from appwalker.forms.rules import Alphabet, Rules, number_in
from appwalker.text.words import says

MAX_MESSAGE_CHARS = 400

_N = r"[$€£]?(-?\d+(?:\.\d+)?)"
_CHARS = (
    r"(?:char|letter|digit|numbers\b|numeric|zeichen|ziffer|stell|caract"
    r"|caratt|chiffre|d[ií]gito|cifre|teken|znak|символ|цифр|个?字|位|文字|桁|자)"
)
_DIGITS = r"digit|numbers|numeric|ziffer|chiffre|d[ií]gito|cifre|цифр|数字|桁"
_LEAST = (
    r"at least|minimum(?: \w+){0,3}?|\bmin\.?|(?:not?"
    r"|n't) (?:be )?(?:less|fewer|shorter|lower|smaller|below)(?: than)?"
    r"|(?:greater|more) than or equal to|>=|≥|mindestens|au moins"
    r"|al menos|m[ií]nimo(?: de)?|pelo menos|almeno|minimaal|minstens"
    r"|не менее|минимум|至少"
)
_MOST = (
    r"at most|maximum(?: \w+){0,3}?|\bmax\.?|up to|exceeds?|limited to|(?:not?"
    r"|n't) (?:be |have )?(?:more|longer|greater|higher|larger|above|over)(?: than)?"
    r"|less than or equal to|<=|≤|\bonly|höchstens|maximal|au plus"
    r"|m[áa]ximo(?: de)?|massimo|maximaal|не более|максимум|最多|不能超过"
)
_BETWEEN = re.compile(
    rf"(?:between|from|zwischen|entre|tra|tussen|от) {_N} (?:and|to|und"
    rf"|et|y|e|en|до) {_N}|(?<![\w-])(\d+) ?(?:-|–|to) ?(\d+)(?![\d-])"
)
_LOWER = re.compile(
    rf"(?:{_LEAST}):? ?{_N}|{_N}(?= ?\w* or (?:more|greater|higher|longer|older|above)|\w*以上|자 이상)"
)
_UPPER = re.compile(rf"(?:{_MOST}):? ?{_N}|{_N}(?= ?\w* or (?:less|fewer|lower|below)|\w*以[下内]|자 이하)")
_ABOVE = re.compile(
    r"(?:(?:greater|more|longer|higher|larger) than|above|over"
    rf"|größer als|supérieure? à|mayor que|больше|大于) ?{_N}"
)
_BELOW = re.compile(
    r"(?:(?:less|fewer|shorter|lower|smaller) than|below|under"
    rf"|kleiner als|inférieure? à|menor que|меньше|小于) ?{_N}"
)
_EXACT = re.compile(rf"(\d+)[ -]?{_CHARS}")
_COUNTS = {word: count for count, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)}
_RUN = re.compile(
    rf"\b(\d\d?|{'|'.join(_COUNTS)}) (?:capital |upper ?case )?(letter|digit|number)", re.IGNORECASE
)
_CASED_RUN = re.compile(
    r"(\bbe (?:exactly )?\d+(?: ?(?:-|–|to) ?\d+)?) (capital|(?:upper|lower) ?case) letters\.?$"
)
_NEEDS = {"7": "a_digit", "K": "upper_case", "m": "lower_case", "!": "special_character"}
_FORBIDS = r"(?:not|n't|never|cannot) (?:\w+ )?(?:contain|include|have|be)|\bno |without|not allowed"
_EXAMPLE = re.compile(
    r"(?:format(?:ted)?o?|e\.g\.?|for example|example|like"
    r"|such as|the form\b|pattern|z\. ?b\.|p\. ?ej\.|ex\.|например|例)"
    r"(?: (?:is|of|as|like|must be|should be))*[:,：]? ?[\"'“‘(]?([\w#][\w#./:-]*(?: (?-i:[A-Z\d#]+)\b)*)",
    re.IGNORECASE,
)
_AFFIX = (
    r"{} (?:with|in) (?:an? (?=[@#+/]))?"
    r"(?:[\"'“‘]([^\"'”’]{{1,30}})[\"'”’]|((?-i:[A-Z\d#@+/.])[\w#@+/.-]*(?<!\.)))"
)
_HOST = r"((?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,24})"
_DOMAIN = re.compile(
    rf"(?:must|only|use)\b.*?(?:(?<![\w.])@{_HOST}|(?<![\w@.-]){_HOST} (?:e-?mail|address|domain))",
    re.IGNORECASE,
)
"""Such as "Use your @acme.test address"."""
_DATE_FORMAT = re.compile(r"\b(?:yyyy|jjjj|aaaa|dd|tt|jj|mm)([./-])(?:mm|dd)\1(?:yyyy|jjjj|aaaa|yy|dd)\b")
_DATE_PARTS = {"yyyy": "%Y", "jjjj": "%Y", "aaaa": "%Y", "yy": "%y", "mm": "%m"}
_ISO_DATE = r"\d{4}-\d\d-\d\d"

_CHOICES = (
    r"(?:be one of:? (?!the|these)|be either |[Ee]xpected:? (?=[\"']))[\"'\[]*([\w -]+?)(?:[,\"']| or )"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_OFFERS_LOGIN = re.compile(r"already (?:have|a member|registered\?)", re.IGNORECASE)


def is_taken(message: str) -> bool:
    """Whether it says that another record has the value. "Already have an account?" does not."""
    return says("taken", _OFFERS_LOGIN.sub("", message))


def kind_asked_for(message: str) -> str:
    """Such as the "email" of "Enter a valid email"."""
    found = re.search(r"(?:valid|be an?) (e-?mail|url|phone|date|json|ip)\b", message, re.IGNORECASE)
    return found[1] if found else ""


def limits_value(message: str) -> bool:
    """Whether it ends in a bare number, which is then no length."""
    ending = r"(?:between|than|at least|at most) \D?-?\d[\d.,]*(?: and \D?[\d.,]+)?\.?$"
    return bool(re.search(ending, message))


def read_rules(message: str, rules: Rules, *, numeric: bool) -> Rules:
    """The rules, tightened by the message. `numeric`: a bare limit is on the value, not its length."""
    message = " ".join(message[:MAX_MESSAGE_CHARS].split())
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", message.lower())
    text = re.sub(r"\((?:you are currently|it has|currently)[^)]*\)", "", text).replace("than zero", "than 0")
    rules = _with_dates(text, rules)
    if not numeric and (pattern := _pattern_in(message)):
        return replace(rules, pattern=rules.pattern or pattern)
    shown = (match[1].rstrip(".:") for match in _EXAMPLE.finditer(message))
    if example := next(filter(_is_example, shown), ""):
        rules = replace(rules, example=example)
        text = text.replace(example.lower(), "")
    text = _CASED_RUN.sub(r"\1 letters, only \2", text)
    rules = _with_limits(re.sub(_ISO_DATE, "", text), rules, numeric)
    if numeric:
        return _with_number_words(text, rules)
    if (domain := _DOMAIN.search(message)) and not says("negation", text) and not is_taken(text):
        rules = replace(rules, suffix=f"@{domain[1] or domain[2]}")
    for side, verb in (("prefix", "(?:start|begin)s?"), ("suffix", "ends?")):
        match = re.search(_AFFIX.format(verb), message, re.IGNORECASE)
        if match and not says("negation", text):
            affix = match[1] or match[2]
            rules = replace(rules, prefix=affix) if side == "prefix" else replace(rules, suffix=affix)
    return _with_characters(text, rules)


def _pattern_in(message: str) -> str:
    """From a regex that is shown, a list of choices, or such as "2 letters followed by 4 digits"."""
    if shown := re.search(r"\^\S+\$|(?<=[\"'/ ])\S*\[\w-\w\S*[}+*]", message):
        return shown[0].lstrip("\"'/")
    if listed := re.search(_CHOICES, message):
        return re.escape(listed[1])
    runs = list(_RUN.finditer(message))
    if len(runs) < 2 or re.search(f"{_LEAST}|contain|include", message.lower()):
        return ""
    joint = "-" if re.search("dash|hyphen", message) else ""
    return joint.join(
        f"{'[A-Z]' if run[2].lower() == 'letter' else '[0-9]'}{{{_COUNTS.get(run[1].lower(), run[1])}}}"
        for run in runs
    )


def _is_example(text: str) -> bool:
    return bool(re.search(r"[\d#]|XX|AA|NN", text)) and not _DATE_FORMAT.search(text.lower())


def _with_limits(text: str, rules: Rules, numeric: bool) -> Rules:
    text = re.sub(r"at least 1 (?!char)", "at least one ", text) if not numeric else text
    low, high = _first(_LOWER, text), _first(_UPPER, text)
    if between := _BETWEEN.search(text):
        low, high = (number_in(group) for group in between.groups() if group)
    is_length = re.search(rf"\d\)?[ -]?{_CHARS}|length|\blong\b|short", text) is not None
    nudge = Decimal(1) if is_length else rules.step or Decimal(1)
    if low is None and high is None:
        above, below = _first(_ABOVE, text), _first(_BELOW, text)
        low, high = None if above is None else above + nudge, None if below is None else below - nudge
    if re.search(r"\d words", text):
        return replace(rules, min_words=int(low or 0))
    if not is_length:
        is_number = numeric or re.search("number|value|amount", text)
        return _bounded(rules, low, high) if is_number else rules
    if (exact := _EXACT.search(text)) and ((low is None and high is None) or re.search(r"only \d", text)):
        low = high = number_in(exact[1])
    allows_more = re.search("char|letter|contain at least|include", text)
    if re.search(rf"\d[ -]?(?:{_DIGITS})", text) and not allows_more:
        rules = replace(rules, alphabet="digits")
    shortest = rules.min_length if low is None else max(int(low), rules.min_length)
    longest = rules.max_length if high is None or high < 1 else min(int(high), rules.max_length)
    return replace(rules, min_length=min(shortest, longest), max_length=longest)


def _first(limit: re.Pattern[str], text: str) -> Decimal | None:
    match = limit.search(text)
    return number_in(match[match.lastindex or 0]) if match else None


def _bounded(rules: Rules, low: Decimal | None, high: Decimal | None) -> Rules:
    return replace(
        rules,
        low=max((limit for limit in (low, rules.low) if limit is not None), default=None),
        high=min((limit for limit in (high, rules.high) if limit is not None), default=None),
    )


def _with_number_words(text: str, rules: Rules) -> Rules:
    if match := re.search(rf"(?:multiples?|steps?|increments?) of {_N}", text):
        return replace(rules, step=abs(number_in(match[1]) or Decimal(1)), base=Decimal(0))
    if says("whole_number", text):
        rules = replace(rules, step=max(rules.step or Decimal(1), Decimal(1)))
    if re.search(r"\beven number|be even", text):
        rules = replace(rules, step=Decimal(2), base=Decimal(0))
    return _bounded(rules, Decimal(1), None) if "positiv" in text else rules


def _with_characters(text: str, rules: Rules) -> Rules:
    only, forbids = says("only", text), bool(re.search(_FORBIDS, text))
    if alphabet := _alphabet(text, only=only, forbids=forbids):
        rules = replace(rules, alphabet=rules.alphabet or alphabet)
    lower, upper = says("lower_case", text), says("upper_case", text)
    if (only or re.search(r"be (?:all |in )?(?:lower|upper|capital)", text)) and lower != upper:
        return replace(rules, case="lower" if lower else "upper")
    if says("must_contain", text) and not only and not forbids and rules.alphabet != "digits":
        needs = [key for key, meaning in _NEEDS.items() if key in rules.needs or says(meaning, text)]
        return replace(rules, needs="".join(needs))
    return rules


def _alphabet(text: str, *, only: bool, forbids: bool) -> Alphabet:
    letters, digits = says("letters", text), re.search(_DIGITS, text)
    if re.search(r"(?<!non-)(?<!non)alphanumeric", text) or (only and letters and digits):
        return "alphanumeric"
    if only and letters:
        return "letters"
    wants_number = r"(?:must be|enter|not) (?:an? )?(?:valid )?(?:whole )?(?:number|numeric|integer)"
    if (only and digits and not forbids) or re.search(wants_number, text):
        return "digits"
    if forbids and says("special_character", text):
        return "alphanumeric"
    if forbids and re.search(r"(?:contain|include|no) (?:any )?(?:numbers|digits)", text):
        return "letters"
    return "unspaced" if forbids and "space" in text else ""


def _with_dates(text: str, rules: Rules) -> Rules:
    if shown := _DATE_FORMAT.search(text):
        parts = (_DATE_PARTS.get(part, "%d") for part in shown[0].split(shown[1]))
        rules = replace(rules, date_format=shown[1].join(parts))
    future, past = says("future", text), says("bygone", text)
    if future != past:
        rules = replace(rules, tense="future" if future != says("negation", text) else "past")
    named = [day for day, name in enumerate(_WEEKDAYS) if name in text]
    is_demanded = says("only", text) or re.search("must|should|ha(?:s|ve) to", text)
    if named and is_demanded and not says("negation", text):
        rules = replace(rules, weekday=named[0])
    if days := re.search(r"(\d{1,3}) days", text):
        count, is_behind = int(days[1]), re.search(r"\b(?:last|past|ago)\b", text)
        distance = count + 3 if re.search(_LEAST, text) else (count + 1) // 2
        rules = replace(rules, days_ahead=-distance if is_behind else distance, tense="")
    if age := re.search(r"(\d\d) (?:years|or older)", text):
        rules = replace(rules, days_ahead=-365 * (int(age[1]) + 12), tense="")
    if match := re.search(rf"between ({_ISO_DATE}) and ({_ISO_DATE})", text):
        return replace(rules, earliest=match[1], latest=match[2])
    if match := re.search(rf"(after|later|from|before|earlier|until)(?: than)? ({_ISO_DATE})", text):
        is_start = (match[1] in ("after", "later", "from")) != says("negation", text)
        return replace(rules, earliest=match[2]) if is_start else replace(rules, latest=match[2])
    return rules
