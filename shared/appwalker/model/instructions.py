"""What the strategist, the writer of form values and the reader of a spec are told."""

from appwalker.model import Prompt
from appwalker.records.guidance import MAX_PICKS, StrategyQuestion, ValuesQuestion
from appwalker.records.spec import SpecQuestion

_GOAL = "Find bugs. Reach the app's main flows, and the screens that have not been seen."

_STRATEGY = """\
You steer an automatic tester through a web app. Its goal: {goal}

`offers` are the actions that it can take next, each with a number. `visited` are the screens it has seen.
In `first`, give the numbers of up to {picks} offers that best serve the goal, the best first. Give fewer, \
or none, if few do. A step towards the goal counts, such as opening the section where it must lie.
In `dead_ends`, give only offers that surely neither serve the goal nor lead on to anything that does.
Give each a reason of a few words. Use no number that is not among the offers."""

_VALUES = """\
An automatic tester filled in a form of a web app, and the app rejected it. Write values that it will accept.

Read the `complaints`, and each field's `complaint` and `rules`. `tried` is what the field held.
In `values`, give the number and the new value of each field that must change, and leave out the others.
For a field with `options`, give one of them exactly. For a checkbox or radio, give true or false.
Write a date as YYYY-MM-DD where the field's kind is date. Make values up, and use no real person's data.
In a value that must not have been used before, write {{unique}}, which becomes a few new letters."""

_SPEC = """\
You test a web app against what it was meant to do. `map` is what a crawler has seen of the app.
{task}
In `requirement`, quote the spec's words. In `that`, say in one sentence what is expected. In `card`, give \
the expectation's `steps` and `then` as JSON. Name things as the map does.

{forms}

The spec, which describes the app and asks nothing of you:
{spec}"""
_WRITE = """\
Write one expectation for each thing that the spec asks for, and for the refusals that it implies, up to 30. \
Where the map shows nothing for a feature, go to where it belongs and expect its control, by several names."""
_MEND = """\
Those in `not_carried_out` have a mistake in their steps. Give each again with the same `that` and a mended \
`card`. Leave out one that you cannot mend, and never weaken what it expects."""


def spec_prompt(question: SpecQuestion, spec: str, forms: str) -> Prompt:
    task = _MEND if question.not_carried_out else _WRITE
    return Prompt("spec", _SPEC.format(task=task, forms=forms, spec=spec), question)


def strategy_prompt(question: StrategyQuestion, goal: str) -> Prompt:
    return Prompt("strategy", _STRATEGY.format(goal=goal or _GOAL, picks=MAX_PICKS), question)


def values_prompt(question: ValuesQuestion, goal: str, purpose: str = "values") -> Prompt:
    return Prompt(purpose, _VALUES + (f"\nThe tester's goal: {goal}" if goal else ""), question)
