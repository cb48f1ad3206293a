"""Mission cards: how they are read, and the decisions that carrying one out takes."""

from appwalker.missions.cards import load_cards, parse_cards

__all__ = ["load_cards", "parse_cards"]
