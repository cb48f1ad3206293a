"""Whether a click where the model points would land on the control. It is asked as a walk asks it."""

from collections import Counter
from collections.abc import Callable, Sequence

from appwalker.model import BudgetSpent, CannotSee, Model, ModelFailure
from appwalker.model.vision import Sight, holds, locate, prompt_for
from appwalker.records.base import Box, Point
from appwalker_services.cli.model_bench.pictures import VIEWPORT, draw
from appwalker_services.cli.model_bench.results import Pointing


def measure_pointing(model: Model, pictures: int, show: Callable[[str], None]) -> Pointing:
    result, points_given = Pointing(usage=model.usage), 0
    conventions: Counter[str] = Counter()
    for seed in range(pictures):
        show(f"picture {seed + 1} of {pictures}")
        picture, points = draw(seed), []
        try:
            sight = model.ask(Sight, prompt_for(picture.image), fresh=True)
            points = [seen.point for seen in locate(sight, VIEWPORT, picture.named, conventions)]
        except (BudgetSpent, CannotSee):
            break
        except ModelFailure:
            result.unanswered += 1
        hits, strays = scored(points, picture.targets)
        result.pictures += 1
        result.targets += len(picture.targets)
        result.hits += hits
        result.strays += strays
        points_given += hits + strays
    result.usage = model.usage
    if result.pictures > result.unanswered:
        result.accuracy = round(result.hits / max(result.targets, points_given), 3)
        result.seconds_a_picture = round(result.usage.seconds / result.pictures, 2)
    return result


def scored(points: Sequence[Point], targets: Sequence[Box]) -> tuple[int, int]:
    """The targets that were hit, and the points that hit none."""
    hits = sum(any(holds(target, point) for point in points) for target in targets)
    return hits, sum(not any(holds(target, point) for target in targets) for point in points)
