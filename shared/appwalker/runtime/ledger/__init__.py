"""The truth about each running walk, in Redis. `steps/common.lua` has the map of its keys."""

from appwalker.runtime.ledger.entries import Backlog, Claim, Entry, QueueTicket, queue_of
from appwalker.runtime.ledger.ledger import LEASE_S, Ledger

__all__ = ["LEASE_S", "Backlog", "Claim", "Entry", "Ledger", "QueueTicket", "queue_of"]
