"""A model for a walk's handler, or for a command."""

import threading

from appwalker.model.budget import MemoryCounters, ModelBudget
from appwalker.model.cache import Cache
from appwalker.model.client import Model
from appwalker.model.dialect import temperature_of
from appwalker.model.endpoint import Endpoint
from appwalker.model.exchange import ModelConnection
from appwalker.model.failures import Unusable
from appwalker.records.job import LOCAL_OWNER
from appwalker.records.login import Login
from appwalker.records.model_usage import ModelUsage
from appwalker.runtime.service import Work
from appwalker.secrets.redaction import Redactor
from appwalker.settings import Settings
from appwalker.storage.stores import Store


def model_for(settings: Settings, work: Work) -> Model | None:
    """None where the walk is mechanical or this worker has no model. All workers share one budget."""
    if work.job.config.mode == "mechanical":
        return None
    budget = _budget_of(work)
    try:
        if not settings.model:
            raise Unusable("APPWALKER_MODEL is not set.")
        return _model(settings, budget, work.cancelled, Redactor(work.login), work.store, work.job.owner)
    except Unusable as error:
        budget.note("unset", f"A worker has no model, and went on mechanically. {error}")
        return None


def usage_of(work: Work) -> ModelUsage:
    """What all workers have asked for this walk so far."""
    return _budget_of(work).usage()


def open_model(
    settings: Settings,
    *,
    max_calls: int | None = None,
    max_tokens: int | None = None,
    store: Store | None = None,
    owner: str = LOCAL_OWNER,
    login: Login | None = None,
    cancelled: threading.Event | None = None,
) -> Model | None:
    """None where no model is set up. Only with a `store` is there a cache. The `login` is kept from it."""
    if not settings.model:
        return None
    budget = ModelBudget(MemoryCounters(), max_calls, max_tokens)
    budget.keep("name", settings.model)
    return _model(settings, budget, cancelled or threading.Event(), Redactor(login), store, owner)


def _budget_of(work: Work) -> ModelBudget:
    return ModelBudget(work.board, work.job.config.model_calls, work.job.config.model_tokens)


def _model(
    settings: Settings,
    budget: ModelBudget,
    cancelled: threading.Event,
    redactor: Redactor,
    store: Store | None,
    owner: str,
) -> Model:
    endpoint, name = Endpoint.of(settings), (settings.model or "").strip()
    redactor.learn(endpoint.key)
    limits = settings.model_timeout_s, settings.model_reply_tokens
    connection = ModelConnection(endpoint, name, *limits, temperature_of(settings), budget, cancelled)
    cache = Cache(store, f"{owner} {endpoint.shown} {name}") if store and settings.model_cache else None
    return Model(connection, redactor, cache, images=settings.model_images)
