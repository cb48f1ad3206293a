"""Decides what a walk may do to an app: which controls it uses, and which requests and dialogs pass."""

from appwalker.leash.policy import Leash
from appwalker.leash.ruling import Ruling
from appwalker.web.outgoing import OutgoingRequest

__all__ = ["Leash", "OutgoingRequest", "Ruling"]
