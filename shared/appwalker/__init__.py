"""App Walker's Python API. Each name is imported when it is first used, so that commands start quickly."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from appwalker.moves import MovesFinder, current_module

if TYPE_CHECKING:
    from appwalker.api.client import GatewayClient, GatewayError
    from appwalker.checks import Context
    from appwalker.client import Client, Progress
    from appwalker.errors import AppWalkerError, NotFound
    from appwalker.records.baseline import Baseline
    from appwalker.records.config import IgnoreRule, Viewport, WalkConfig
    from appwalker.records.diff import Diff
    from appwalker.records.evidence import Evidence
    from appwalker.records.finding import Finding, Sighting
    from appwalker.records.job import WalkJob
    from appwalker.records.login import Login
    from appwalker.records.mission import MissionCard
    from appwalker.records.scenario import Scenario, ScenarioResult
    from appwalker.records.step import Step
    from appwalker.records.walk import Walk
    from appwalker.settings import Settings, load_settings

__all__ = [  # noqa: RUF022
    # Start walks and replays
    "Client", "Progress", "GatewayClient", "GatewayError", "Settings", "load_settings",
    # Say what to walk
    "WalkJob", "WalkConfig", "Viewport", "IgnoreRule", "Login", "MissionCard",
    # Read the results
    "Walk", "Finding", "Scenario", "ScenarioResult", "Step", "Baseline", "Diff",
    # Write a check
    "Context", "Evidence", "Sighting",
    # Errors
    "AppWalkerError", "NotFound",
]  # fmt: skip

_HOMES = {
    "client": ("Client", "Progress"),
    "api.client": ("GatewayClient", "GatewayError"),
    "settings": ("Settings", "load_settings"),
    "records.job": ("WalkJob",),
    "records.config": ("WalkConfig", "Viewport", "IgnoreRule"),
    "records.login": ("Login",),
    "records.mission": ("MissionCard",),
    "records.walk": ("Walk",),
    "records.finding": ("Finding", "Sighting"),
    "records.scenario": ("Scenario", "ScenarioResult"),
    "records.step": ("Step",),
    "records.baseline": ("Baseline",),
    "records.diff": ("Diff",),
    "checks": ("Context",),
    "records.evidence": ("Evidence",),
    "errors": ("AppWalkerError", "NotFound"),
}

sys.meta_path.insert(0, MovesFinder())


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"appwalker.{module}"), name)
    if (moved := f"appwalker.{name}") != current_module(moved):
        return import_module(moved)
    raise AttributeError(f"module 'appwalker' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
