"""Measures whether a model is good enough to guide a walk. The harness scores; the model never does."""

from dataclasses import dataclass
from enum import StrEnum


class Part(StrEnum):
    pointing = "pointing"
    missions = "missions"
    garden = "garden"


@dataclass(frozen=True)
class BenchLimits:
    """For each part, and each model."""

    model_calls: int
    model_tokens: int
    time_limit_s: float
    pictures: int
    missions: int
    actions: int
