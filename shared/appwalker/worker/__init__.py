"""Runs a `Service` as dramatiq actors over the ledger."""

from appwalker.worker.observer import Observer
from appwalker.worker.runner import MAX_ATTEMPTS
from appwalker.worker.worker import Worker

__all__ = ["MAX_ATTEMPTS", "Observer", "Worker"]
