"""Reads the conditions on what a page shows that may follow a card's steps."""

import re
from typing import Any

from appwalker.missions.card_conditions import CONDITIONS, conditions_in, conditions_of
from appwalker.missions.conditions import assertion_of
from appwalker.missions.nodes import CardError, YamlNode, meaning_of, spellings, spelt
from appwalker.records.page_condition import MEASURES, OF_A_FORM, OF_A_LIST, PageCondition
from appwalker.records.step import Step

SUBJECTS = spellings(
    present="exists",
    absent="gone",
    control="has_control control_exists",
    no_control="",
    enabled="",
    disabled="",
    selected="checked",
    not_selected="unchecked unselected",
    value="field",
    count="",
    every_row="all_rows",
    order="sorted sorted_by",
    accepted="",
    refused="rejected",
    download="downloads",
    look="looks style",
    in_view="",
)
_MODIFIERS = spellings(
    row="in_row having", direction="", after_reload="", remember="as", **{"in": "within list", "is": "equals"}
)
_OPPOSITES = {"accepted": "refused", "refused": "accepted"}
_AS_PAGE_TEXT = {"text": "present", "no_text": "absent"}
_DIRECTIONS = spellings(ascending="asc up", descending="desc down")
_YES, _NO = ("", "true", "yes"), ("false", "no")
_RESERVED = ("unique", "today", "username", "password", "totp")
_SECRET = re.compile(r"\{\{(username|password|totp)\}\}")
_NEEDS_NO_NAME = (*OF_A_FORM, "download", *MEASURES)
_RELOAD = Step(action_type="reload")


def checks_in(node: YamlNode, *, reads_page_text: bool = False) -> list[Step]:
    """Assertions, and a reload before those that ask for one.

    With `reads_page_text`, `text` and `no_text` mean `present` and `absent`.
    """
    steps: list[Step] = []
    has_reloaded = False
    for member in node.members():
        for step in _checks(member, reads_page_text):
            steps += [] if step is _RELOAD and has_reloaded else [step]
            has_reloaded = has_reloaded or step is _RELOAD
    return steps


def _checks(node: YamlNode, reads_page_text: bool) -> list[Step]:
    if isinstance(node.value, str) and SUBJECTS.get(spelt(node.value)) in (*OF_A_FORM, "download"):
        return [_condition(SUBJECTS[spelt(node.value)], YamlNode(node.line, ""), {}).step]
    keys = {spelt(key) for key in node.value} if isinstance(node.value, dict) else set()
    is_plain = not reads_page_text and not keys & (SUBJECTS.keys() - {"absent", "value"} | _MODIFIERS.keys())
    if is_plain or CONDITIONS.get(spelt(str(node.value))) == "no_error":
        return [assertion_of(one) for one in conditions_in(node)]
    entries = node.entries("a condition", CONDITIONS | SUBJECTS | _MODIFIERS)
    modifiers = {key: one for key, one in entries if key in _MODIFIERS}
    later = modifiers.pop("after_reload", YamlNode(node.line, "no"))
    steps: list[Step] = []
    for key, given in (entry for entry in entries if entry[0] not in _MODIFIERS):
        subject = _AS_PAGE_TEXT.get(key, key)
        if subject not in SUBJECTS:
            steps += map(assertion_of, conditions_of(key, given))
        elif subject == "order" or not isinstance(given.value, list):
            steps.append(_condition(subject, given, modifiers).step)
        else:
            steps += (_condition(subject, one, modifiers).step for one in given.value)
    if not isinstance(later.value, str):
        return [*steps, _RELOAD, *checks_in(later, reads_page_text=True)]
    if not steps:
        raise CardError(node.line, f"a condition needs one of {', '.join(dict.fromkeys(SUBJECTS.values()))}")
    return [_RELOAD, *steps] if later.value.lower() in _YES else steps


def _condition(subject: str, given: YamlNode, modifiers: dict[str, YamlNode]) -> PageCondition:
    texts = {key: one.text(key, may_be_empty=key == "is").strip() for key, one in modifiers.items()}
    fields: dict[str, Any] = {
        "subject": subject,
        "row": texts.get("row", ""),
        "within": texts.get("in", ""),
        "compare": texts.get("is") or ("=" if "is" in texts else ""),
        "remember": texts.get("remember", ""),
    }
    if "direction" in texts:
        direction = meaning_of(texts["direction"], given.line, "`direction`", _DIRECTIONS)
        fields["descending"] = direction == "descending"
    if isinstance(given.value, list):
        fields["sequence"] = [one.text(subject) for one in given.value]
    else:
        fields |= _named(subject, given.text(subject, may_be_empty=subject in _NEEDS_NO_NAME).strip(), fields)
    condition = PageCondition(**fields)
    if problem := _problem(condition):
        raise CardError(given.line, problem)
    return condition


def _named(subject: str, name: str, fields: dict[str, Any]) -> dict[str, str]:
    if subject in OF_A_FORM:
        return {"subject": _OPPOSITES[subject]} if name.lower() in _NO else {}
    if subject == "count" and re.fullmatch(r"[<>=! ]*(\d+|\{\{.*)", name) and not fields["compare"]:
        return {"compare": name}
    if subject == "count":
        return {} if name.lower() in (*_YES, "rows") else {"within": name}
    return {} if subject in _NEEDS_NO_NAME and name.lower() in _YES else {"name": name}


def _problem(one: PageCondition) -> str | None:
    is_measure = one.subject in MEASURES
    if is_measure and bool(one.compare) == bool(one.remember):
        return f'`{one.subject}` takes either `is`, such as 3, ">= 3" or "{{{{before}}}} + 1", or `remember`'
    if not is_measure and (one.compare or one.remember):
        return f"`is` and `remember` go with `value`, `count` or `look`, and not with `{one.subject}`"
    if one.remember and (not re.fullmatch(r"[A-Za-z]\w*", one.remember) or one.remember in _RESERVED):
        return f"`remember` takes one word, other than {', '.join(_RESERVED)}"
    if one.subject == "order" and not (one.name or one.sequence[1:]):
        return "`order` takes a column, or a list of two texts or more"
    if one.row and one.subject in OF_A_LIST and one.subject != "count":
        return f"`{one.subject}` is about a whole list, so it takes `in` and no `row`"
    return "a condition cannot hold a part of the login" if _SECRET.search(one.written) else None


def unknown_memory(steps: list[Step]) -> str | None:
    """What is wrong with the first `{{NAME}}` that nothing stands for."""
    kept: set[str] = set()
    for step in steps:
        condition = PageCondition.of(step)
        for name in re.findall(r"\{\{([A-Za-z]\w*)\}\}", step.model_dump_json(exclude_defaults=True)):
            if name not in _RESERVED and not (condition and name in kept):
                why = "only a condition can use it" if name in kept else "no step before it remembers that"
                return f"`{{{{{name[:40]}}}}}`: {why}"
        kept.add(condition.remember if condition else "")
    return None
