"""Reads mission cards."""

import re
from collections import Counter
from pathlib import Path

from pydantic import ValidationError

from appwalker.errors import AppWalkerError
from appwalker.missions.card_conditions import conditions_in
from appwalker.missions.card_steps import address, steps_in
from appwalker.missions.conditions import condition_of
from appwalker.missions.nodes import CardError, YamlNode, documents, spellings, spelt
from appwalker.missions.page_conditions import unknown_memory
from appwalker.records.mission import MAX_MISSION_STEPS, Budget, MissionCard
from appwalker.records.step import Step
from appwalker.storage.scenario_files import step_problem
from appwalker.text.files import read_text

MAX_FILE_BYTES = 200_000
MAX_CARDS = 50

_KEYS = spellings(
    name="title mission",
    goal="objective task",
    persona="role",
    hints="hint tips",
    budget="limits",
    success="success_conditions success_condition success_criteria success_when conditions done_when expect",
    start="start_url start_page start_at start_path url",
    steps="actions",
    max_steps="max_actions",
    time_limit="timeout",
    description="id app tags notes version format_version",
)
_BUDGET = spellings(
    steps="max_steps actions max_actions",
    time="time_limit max_time timeout duration seconds max_seconds time_s",
    minutes="max_minutes",
)
_SECRETS = ("password", "username", "credentials", "login")
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600}
_SPAN = r"(\d{1,6}(?:\.\d+)?) *(s|secs?|seconds?|m|mins?|minutes?|h|hours?|$) *"


def load_cards(path: Path | str) -> list[MissionCard]:
    """The cards in a file, or in a folder's YAML files."""
    path = Path(path)
    cards: list[MissionCard] = []
    for file in _files(path):
        if file.exists() and not file.is_file():
            raise AppWalkerError(f"cannot read {file}: it is not a regular file")
        cards += parse_cards(read_text(file, MAX_FILE_BYTES), name=file.stem, source=str(file))
        _check_together(cards, str(path))
    return cards


def parse_cards(text: str, *, name: str = "mission", source: str = "The text") -> list[MissionCard]:
    """From YAML or JSON. `name` is for a card that gives none, and `source` is what errors call the text."""
    try:
        if len(text) > MAX_FILE_BYTES:
            raise CardError(1, f"it is larger than the limit of {MAX_FILE_BYTES // 1000} kB")
        nodes = [card for document in documents(tidied(text)) for card in _unwrapped(document)]
        if not nodes:
            raise CardError(1, "it is empty")
        cards = [_card(node, f"{name}-{n}" if nodes[1:] else name) for n, node in enumerate(nodes, 1)]
    except CardError as error:
        raise AppWalkerError(f"{source} is not a usable mission card: {error}") from None
    _check_together(cards, source)
    return cards


def tidied(text: str) -> str:
    """Without what comes of pasting from a chat or a web page, and JSON's tabs, which YAML forbids."""
    text = re.sub(r"(?m)^```\w* *$", "", text.replace("\xa0", " "))
    return re.sub(r"(?m)^\t+", " ", text) if text.lstrip().startswith(("{", "[")) else text


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    try:
        files = [one for one in sorted(path.iterdir()) if one.suffix.lower() in (".yaml", ".yml")]
    except OSError as error:
        raise AppWalkerError(f"cannot read {path}: {error.strerror}") from None
    if not (files := [one for one in files if not one.name.startswith(".")]):
        raise AppWalkerError(f"There is no mission card (*.yaml or *.yml) in {path}")
    return files


def _check_together(cards: list[MissionCard], source: str) -> None:
    if len(cards) > MAX_CARDS:
        raise AppWalkerError(f"{source} has more than the limit of {MAX_CARDS} mission cards")
    for name, count in Counter(card.name for card in cards).items():
        if count > 1:
            raise AppWalkerError(
                f"{source} has {count} mission cards called {name[:60]!r}. Give each its own `name`"
            )


def _unwrapped(document: YamlNode) -> list[YamlNode]:
    if isinstance(document.value, dict) and len(document.value) == 1:
        [(key, inner)] = document.value.items()
        if spelt(key) in ("missions", "mission", "cards") and not isinstance(inner.value, str):
            return inner.members()
    return document.members()


def _card(node: YamlNode, name: str) -> MissionCard:
    for key, given in node.value.items() if isinstance(node.value, dict) else ():
        if spelt(key) in _SECRETS:
            advice = "Give the walk a login, and write {{username}} and {{password}} in steps"
            raise CardError(
                given.line, f"a card is stored with the walk, so it takes no `{spelt(key)}`. {advice}"
            )
    fields = {key: one for key, one in node.fields("a card", _KEYS).items() if one.value != ""}
    texts = {key: fields[key].text(key) for key in ("name", "goal", "start") if key in fields}
    steps = steps_in(fields["steps"]) if "steps" in fields else []
    success = conditions_in(fields["success"]) if "success" in fields else []
    if not success:
        while steps and steps[-1].is_assertion:
            success.insert(0, condition_of(steps.pop()))
    if unknown := unknown_memory(steps):
        raise CardError(fields["steps"].line, unknown)
    start = address(texts["start"]) if "start" in texts else ""
    if start and (lack := step_problem(Step(action_type="open_url", value=start))):
        raise CardError(fields["start"].line, f"`start` needs {lack}")
    try:
        return MissionCard(
            name=" ".join(texts.get("name", name).split()),
            goal=texts.get("goal", ""),
            persona="; ".join(_prose(fields.get("persona"), "persona")),
            hints=_prose(fields.get("hints"), "hints"),
            budget=_budget(fields),
            success=success,
            start=start,
            steps=steps,
        )
    except ValidationError as error:
        problem = error.errors()[0]
        key = "".join(f"`{key}`: " for key in problem["loc"][:1])
        raise CardError(node.line, key + problem["msg"].removeprefix("Value error, ")) from None


def _prose(node: YamlNode | None, key: str) -> list[str]:
    """To YAML, a sentence with a colon in it is a key with a value."""
    lines = []
    for member in node.members() if node else []:
        if isinstance(member.value, dict):
            lines += [f"{start}: {', '.join(_prose(rest, key))}" for start, rest in member.value.items()]
        elif member.value:
            lines.append(member.text(key))
    return lines


def _budget(card: dict[str, YamlNode]) -> Budget:
    fields = {to: card[key] for key, to in (("max_steps", "steps"), ("time_limit", "time")) if key in card}
    if (given := card.get("budget")) and isinstance(given.value, str):
        fields["steps" if re.fullmatch(r"[-\d.]+( *steps?)?", given.value) else "time"] = given
    elif given:
        fields |= given.fields("`budget`", _BUDGET)
    budget = Budget()
    if steps := fields.get("steps"):
        count = re.fullmatch(r"(\d{1,6})(\.0+)?( *steps?)?", steps.text("steps"))
        if not count or not 1 <= int(count[1]) <= MAX_MISSION_STEPS:
            raise CardError(steps.line, f"the budget's `steps` takes a number from 1 to {MAX_MISSION_STEPS}")
        budget.steps = int(count[1])
    for key, unit in (("time", "s"), ("minutes", "m")):
        if key in fields:
            budget.time_s = _seconds(fields[key], key, unit)
    return budget


def _seconds(node: YamlNode, key: str, bare_unit: str) -> float:
    text = node.text(key).lower()
    spans = re.findall(_SPAN, text) if re.fullmatch(f"(?:{_SPAN}){{1,3}}", text) else []
    if not (seconds := sum(float(count) * _SECONDS_IN[unit[:1] or bare_unit] for count, unit in spans)):
        raise CardError(node.line, f"the budget's `{key}` takes a time above zero, such as 90s or 5m")
    return seconds
