"""Chooses what to put into forms: valid values, corrections and edge values. Seeded; no browser."""

from appwalker.forms.filler import Filler
from appwalker.forms.samples import sample_file

__all__ = ["Filler", "sample_file"]
