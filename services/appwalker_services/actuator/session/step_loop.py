"""The one loop that carries out a list of steps, for replays, paths, forms, missions, logins and agents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from appwalker.records.step import Step
from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.surface import Surface

PAGE_DIED = "the page hung or crashed at the step before"


@dataclass
class StepsDone:
    acted: list[Acted] = field(default_factory=list)
    """For each action that was tried."""
    stopped_at: int | None = None
    obstacle: str = ""
    """Why the step at `stopped_at` was not done, nor any after it."""


def run_steps(
    surface: Surface,
    steps: Sequence[Step],
    act: Callable[[int, Step], Acted],
    *,
    check: Callable[[Step], str | None] = lambda _: None,
    skips_missing: bool = False,
) -> StepsDone:
    """`act` does the action at an index, or raises `Impossible`. `check` says why an assertion fails.

    With `skips_missing`, a step whose control cannot be reached is passed over.
    """
    done = StepsDone()
    for index, step in enumerate(steps):
        if step.is_assertion:
            obstacle = check(step)
        elif not surface.driver.is_fit:
            obstacle = PAGE_DIED
        else:
            try:
                done.acted.append(acted := act(index, step))
                obstacle = None if skips_missing and acted.result == "unreachable" else acted.obstacle
            except Impossible as error:
                obstacle = str(error)
        if obstacle:
            done.stopped_at, done.obstacle = index, obstacle
            break
    return done
