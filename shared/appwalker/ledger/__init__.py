"""The truth about each running walk, in Redis. `steps/common.lua` has the map of its keys."""

from appwalker.ledger.entries import Backlog, Claim, Entry, Ticket, queue_of
from appwalker.ledger.ledger import LEASE_S, Ledger

__all__ = ["LEASE_S", "Backlog", "Claim", "Entry", "Ledger", "Ticket", "queue_of"]
