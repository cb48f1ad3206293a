"""Who is asking."""

from dataclasses import dataclass

from appwalker.records.job import LOCAL_OWNER


@dataclass(frozen=True)
class User:
    id: str
    admin: bool = False

    def may_see(self, owner: str) -> bool:
        return self.admin or owner == self.id


LOCAL_USER = User(LOCAL_OWNER, admin=True)
"""Whoever started the process, and so could read its store anyway."""
