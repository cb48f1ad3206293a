"""Runs a `Service` as dramatiq actors over the ledger."""

from appwalker.runtime.observer import Observer
from appwalker.runtime.worker.runner import MAX_ATTEMPTS
from appwalker.runtime.worker.worker import Worker

__all__ = ["MAX_ATTEMPTS", "Observer", "Worker"]
