"""Cuts lists into pages."""

from collections.abc import Sequence
from typing import TypedDict, TypeVar

from appwalker.api.requests import Paging

T = TypeVar("T")


class PageCounts(TypedDict):
    count: int
    total: int
    next_offset: int | None


def counts(paging: Paging, count: int, total: int) -> PageCounts:
    end = paging.offset + paging.limit
    return PageCounts(count=count, total=total, next_offset=end if end < total else None)


def cut(items: Sequence[T], paging: Paging) -> tuple[list[T], PageCounts]:
    page = list(items[paging.offset : paging.offset + paging.limit])
    return page, counts(paging, len(page), len(items))


def plain_name(name: str) -> str:
    """As a filter compares it."""
    return " ".join(name.casefold().split())
