"""Chooses a few members of a repeated pattern, so that they differ."""

import re
from collections import Counter
from collections.abc import Sequence

from appwalker.records.surface import Control
from appwalker.text.masking import digest

SAMPLE_SIZE = 6
MAX_VARIANTS = 12
"""Past this many structures, the rows of a list simply all differ."""


def by_novelty(members: Sequence[Control], seed: int) -> list[Control]:
    """One of each structure, rarest first; the first and the last; those that read unlike the rest."""
    counts = Counter(member.variant for member in members)
    firsts = {member.variant: index for index, member in reversed(list(enumerate(members)))}
    order = sorted(firsts.values(), key=lambda index: (counts[members[index].variant], index))
    order = list(dict.fromkeys([*order[:MAX_VARIANTS], 0, len(members) - 1]))
    traits = [_traits(member) for member in members]
    frequency = Counter(trait for own in traits for trait in own)
    rest = sorted(set(range(len(members))) - set(order), key=lambda index: digest(seed, index))
    seen = set().union(*(traits[index] for index in order))
    while rest and len(order) < 2 * SAMPLE_SIZE:
        index = max(rest, key=lambda one: sum(1 / frequency[trait] for trait in sorted(traits[one] - seen)))
        rest.remove(index)
        order.append(index)
        seen |= traits[index]
    return [members[index] for index in order + rest]


def _traits(member: Control) -> set[str]:
    text = member.row_text or member.name
    traits = {f"length {len(text) // 12}", f"words {len(text.split())}"}
    traits |= set(re.findall(r"[^\w\s]", text))
    if not text.isascii():
        traits.add("another script")
    if re.search(r"(?<![\d.,])0(?:[.,]0+)?(?![\d.,])", text):
        traits.add("zero")
    return traits
