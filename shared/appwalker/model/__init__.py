"""One client for OpenAI-compatible APIs. A model only ever answers with a typed record."""

from appwalker.model.check import check_model
from appwalker.model.client import Model
from appwalker.model.failures import BudgetSpent, CannotSee, ModelFailure
from appwalker.model.opening import model_for, open_model, usage_of
from appwalker.model.prompt import Prompt
from appwalker.records.model_usage import ModelUsage

__all__ = [
    "BudgetSpent",
    "CannotSee",
    "Model",
    "ModelFailure",
    "ModelUsage",
    "Prompt",
    "check_model",
    "model_for",
    "open_model",
    "usage_of",
]
