"""Reads a card's success conditions."""

from appwalker.missions.nodes import CardError, YamlNode, meaning_of, spellings, spelt
from appwalker.missions.selectors import check_selector
from appwalker.records.mission import MAX_TEXT_CHARS, Condition, ConditionKind, condition_problem

CONDITIONS = spellings(
    url="url_is url_equals url_ends_with path route page",
    url_contains="url_includes path_contains",
    url_matches="url_regex url_pattern",
    text="text_visible visible_text text_contains contains_text text_present page_contains contains see sees "
    "shows visible",
    no_text="text_absent absent_text text_not_visible not_text text_hidden text_gone not_contains absent",
    selector="element css selector_visible element_visible selector_exists element_exists visible_selector",
    request="request_made request_answered response",
    no_error="no_errors no_console_errors no_console_error",
)
_WHAT = "a success condition"
_TYPED = spellings(type="kind check", value="")
_REQUEST = spellings(method="", url="path url_contains route", status="status_code")
_KINDS: tuple[ConditionKind, ...] = ("text", "no_text", "selector", "request")
_YES, _NO = ("", "true", "yes", "on"), ("false", "no", "off")


def conditions_in(node: YamlNode) -> list[Condition]:
    found = []
    for member in node.members():
        keys = {spelt(key) for key in member.value} if isinstance(member.value, dict) else set()
        if isinstance(member.value, str) and CONDITIONS.get(spelt(member.value)) == "no_error":
            found.append(Condition(kind="no_error"))
        elif keys == {"all"} and isinstance(member.value, dict):
            found += conditions_in(*member.value.values())
        elif keys & {"type", "kind", "check"}:
            fields = member.fields(_WHAT, _TYPED)
            nothing = YamlNode(member.line, "")
            key = meaning_of(fields.get("type", nothing).text("type"), member.line, _WHAT, CONDITIONS)
            found += conditions_of(key, fields.get("value", nothing))
        else:
            for key, value in member.entries(_WHAT, CONDITIONS):
                found += conditions_of(key, value)
    return found


def conditions_of(key: str, node: YamlNode) -> list[Condition]:
    """`key` is one of the meanings in `CONDITIONS`."""
    if key == "no_error":
        value = node.text(key, may_be_empty=True).strip()
        wanted = Condition(kind="no_error", value="" if value.lower() in _YES else value)
        return [] if value.lower() in _NO else [wanted]
    return [_condition(key, one) for one in node.members() or [node]]


def _condition(key: str, node: YamlNode) -> Condition:
    if key == "request" and isinstance(node.value, dict):
        fields = node.fields("`request`", _REQUEST)
        text = " ".join(fields[part].text(part) for part in ("method", "url", "status") if part in fields)
    else:
        text = node.text(key)
    kind: ConditionKind = key if key in _KINDS else "url"
    value = {"url_contains": f"*{text}*", "url_matches": f"re:{text.removeprefix('re:')}"}.get(key, text)
    if lack := condition_problem(kind, value):
        raise CardError(node.line, f"`{key}` needs {lack}")
    if kind == "selector":
        value = value.removeprefix("css=")
        check_selector(value, node.line)
    return Condition(kind=kind, value=value[:MAX_TEXT_CHARS])
