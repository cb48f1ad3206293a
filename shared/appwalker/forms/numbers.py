"""Numbers within a field's limits and steps."""

from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from random import Random

from appwalker.forms.rules import Rules, number_in
from appwalker.forms.slots import Slot
from appwalker.forms.texts import texts_for

_USUAL = {"count": (2, 3), "measure": (12, 24), "age": (30, 45), "latitude": (40, 50), "longitude": (5, 15)}


def numbers_for(slot: Slot, start: str | None = None) -> list[str]:
    """The best first. `start` is the value of the field that begins the range."""
    rules = slot.rules
    if rules.alphabet == "digits" and rules.min_length > 1:
        return list(texts_for(replace(slot, meaning="otp")))
    usual = Decimal(Random(slot.seed).randint(*_USUAL.get(slot.meaning, (3, 9))))
    if slot.meaning == "year":
        usual = Decimal(slot.today.year - (30 if "birth" in slot.seed.lower() else 0))
    usual = number_in(rules.example) or number_in(slot.field.placeholder) or usual
    if (begin := number_in(start or "")) is not None:
        usual = begin + max(rules.step or 0, 1 if slot.meaning == "year" else 5)
    numbers = [
        written(nearest(Decimal(number), rules)) for number in (usual, 1, usual * 10, usual * 100, usual + 1)
    ]
    numbers = list(dict.fromkeys(numbers))
    return [text for text in numbers if rules.allows_text(text)] or list(
        texts_for(replace(slot, meaning="otp"))
    )


def nearest(number: Decimal, rules: Rules) -> Decimal:
    if rules.low is not None:
        number = max(number, rules.low)
    if rules.high is not None:
        number = min(number, rules.high)
    if not rules.step:
        return number
    steps = (number - rules.base) / rules.step
    up, down = (rules.base + steps.to_integral(way) * rules.step for way in (ROUND_CEILING, ROUND_FLOOR))
    return up if rules.high is None or up <= rules.high else down


def written(number: Decimal) -> str:
    return f"{number.normalize():f}"
