"""Reads a batch of expectations. One that is malformed keeps its place, with what is wrong with it."""

from collections.abc import Sequence
from difflib import get_close_matches

from pydantic import ValidationError

from appwalker.errors import AppWalkerError
from appwalker.missions.card_steps import address, steps_in
from appwalker.missions.cards import MAX_FILE_BYTES, tidied
from appwalker.missions.conditions import condition_of
from appwalker.missions.logins import ENDS_LOGIN
from appwalker.missions.nodes import CardError, YamlNode, documents, spellings, tree_of
from appwalker.missions.page_conditions import checks_in, unknown_memory
from appwalker.records.app_map import AppMap, KnownFlow
from appwalker.records.expectation import MAX_EXPECTATIONS, ExpectationCard
from appwalker.records.mission import MissionCard
from appwalker.records.step import Step
from appwalker.storage.scenario_files import step_problem
from appwalker.text.formatting import one_line
from appwalker.text.phrases import plain
from appwalker.text.words import says

SENTENCE_CHARS = 300

FORMS = """\
An expectation: {that: SENTENCE, start: PATH, steps: [...], then: [CONDITION, ...], guest: true}. Only \
`that` and `then` are needed. Each runs in a fresh browser; `guest` begins logged out.
Steps: {click: NAME}, {fill: {FIELD: VALUE}} (any widget; dates as 2031-01-29, yesterday or today+7), \
{check: NAME}, {uncheck: NAME}, {hover: NAME}, {drag: NAME}, {press: Enter}, \
{open: PATH}, "reload", "back", \
{submit: {FIELD: VALUE}, button: NAME} (fills the other fields validly and sends the form; `button` is \
optional), {flow: NAME, with: {FIELD: VALUE}} (a flow of the map, from wherever you are), \
{remember: n, count|value|look: NAME}, {expect: CONDITION}. Add `row: TEXT` to act in the \
row or card that shows it, or `nth: 2`. {{unique}} in a value is a word made for the run.
Conditions: "accepted", "refused" (the form just sent), {present: TEXT}, {absent: TEXT}, {control: NAME} (it \
must exist), {no_control|enabled|disabled|selected|not_selected: NAME}, {value: FIELD or LABEL, is: X}, \
{count: LIST or "rows", is: X}, {every_row: TEXT}, {order: COLUMN, direction: descending}, {order: [A, B]}, \
{download: WORDS or true}, {url: PATH}, {in_view: TEXT} (scrolled to), \
{look: TEXT or true, is: X} (its font and colours). X is a value, ">= 3", "{{n}} + 1" or "!= {{n}}". \
Add `row: TEXT`, `in: LIST` or `after_reload: true`. In a name or a text, "A|B" means either."""

_KEYS = spellings(
    that="sentence name expectation says title",
    start="start_url url",
    steps="actions",
    then="conditions success expect",
    guest="as_guest logged_out",
    requirement="",
)
_NO_SENTENCE = "(no sentence)"


def expectations_in(given: Sequence[object]) -> list[ExpectationCard]:
    """Each is an object, or YAML text."""
    if len(given) > MAX_EXPECTATIONS:
        raise AppWalkerError(f"there are {len(given)}, and the most is {MAX_EXPECTATIONS} at once")
    return [expectation_of(one, f"expectations[{at}]") for at, one in enumerate(given)]


def expectation_of(given: object, place: str, sentence: str = "", requirement: str = "") -> ExpectationCard:
    """`sentence` and `requirement` are for one that names none."""
    places: list[str] = []
    try:
        node = _parsed(given) if isinstance(given, str) else tree_of(given, places, place)
        sentence = _sentence_in(node) or sentence
        fields = node.fields("an expectation", _KEYS)
        requirement = fields["requirement"].text("requirement") if "requirement" in fields else requirement
        if not sentence:
            raise CardError(node.line, "it needs `that`, a sentence which says what is expected")
        card, problem = _card(sentence, fields, node.line), ""
    except CardError as error:
        where = places[error.line] if places else f"{place}, line {error.line}"
        card, problem = None, one_line(f"{where}: {error.problem}.", 700)
    return ExpectationCard(
        sentence=one_line(sentence or _NO_SENTENCE, SENTENCE_CHARS),
        requirement=one_line(requirement, SENTENCE_CHARS),
        card=card,
        problem=problem,
    )


def with_flows(expectation: ExpectationCard, known: AppMap | None) -> ExpectationCard:
    """With the steps of each flow that it names, or else with the problem."""
    if (card := expectation.card) is None:
        return expectation
    flows, offered = dict(card.flows), known.flows if known else []
    for name in (step.intent.flow for step in card.steps if step.intent and step.intent.flow):
        if not (flow := flows.get(name) or _flow_called(name, offered)):
            near = get_close_matches(name, [one.name for one in offered], n=8, cutoff=0)
            others = f"""It has "{'", "'.join(near)}".""" if near else "It has none: use `submit`."
            problem = f'The map has no one flow called "{one_line(name, 80)}". {others}'
            return expectation.model_copy(update={"card": None, "problem": problem})
        flows[name] = flow
    return expectation.model_copy(update={"card": card.model_copy(update={"flows": flows})})


def _flow_called(name: str, flows: Sequence[KnownFlow]) -> KnownFlow | None:
    name = name.partition(" (")[0]  # a walk's report names a flow with its first fields
    exact = [one for one in flows if plain(one.name) == plain(name)]
    found = exact or [one for one in flows if f" {plain(name)} " in f" {plain(one.name)} "]
    return found[0] if len(found) == 1 else None


def _parsed(text: str) -> YamlNode:
    if len(text) > MAX_FILE_BYTES:
        raise CardError(1, f"it is larger than the limit of {MAX_FILE_BYTES // 1000} kB")
    if len(found := documents(tidied(text))) != 1:
        raise CardError(1, "it must hold one expectation")
    return found[0]


def _sentence_in(node: YamlNode) -> str:
    """Read apart from the rest, so that the answer can name an expectation that is malformed."""
    entries = node.value.items() if isinstance(node.value, dict) else ()
    return next((one.text(key) for key, one in entries if _KEYS.get(key.lower()) == "that"), "")


def _card(sentence: str, fields: dict[str, YamlNode], line: int) -> MissionCard:
    steps = steps_in(fields["steps"], reads_page_text=True) if "steps" in fields else []
    steps += checks_in(fields["then"], reads_page_text=True) if "then" in fields else []
    if not (steps and steps[-1].is_assertion):
        raise CardError(line, "it needs `then`, with a condition such as {present: Saved}")
    if problem := unknown_memory(steps):
        raise CardError(line, problem)
    start = Step(
        action_type="open_url", value=address(fields["start"].text("start")) if "start" in fields else ""
    )
    if start.value and (lack := step_problem(start)):
        raise CardError(fields["start"].line, f"`start` needs {lack}")
    for step in steps:
        if step.action_type == "click" and says("logout", step.target_label or ""):
            step.breaks = ENDS_LOGIN
    is_guest = "guest" in fields and fields["guest"].text("guest").lower() not in ("false", "no")
    try:
        return MissionCard(
            name=one_line(sentence, SENTENCE_CHARS),
            start=start.value or "",
            steps=steps[:-1] or steps,
            success=[condition_of(steps[-1])],
            as_guest=is_guest,
        )
    except ValidationError as error:
        raise CardError(line, error.errors()[0]["msg"].removeprefix("Value error, ")) from None
