"""Access tokens and browser sessions. Only their hashes are stored.

tokens/TOKEN_ID.json           a token's user; the id is the start of its hash
sessions/TOKEN_ID/HASH.json    a signed-in browser, which lasts no longer than its token
"""

import hashlib
import hmac
import re
import secrets
from datetime import UTC, datetime, timedelta

from appwalker.errors import AppWalkerError
from appwalker.records.base import Document
from appwalker.storage.stores import Store
from appwalker.storage.stores.documents import find_document, read_document, to_json

SESSION_LIFE = timedelta(days=14)
_ID_DIGITS = 12
_TOKEN_ID = re.compile(rf"[0-9a-f]{{{_ID_DIGITS}}}")
_USER = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@+|:-]{0,127}")
USER_RULE = "up to 128 letters, digits and _ . @ + | : -"


class Token(Document):
    token_id: str
    sha256: str
    """A token has 256 random bits, so a slow hash would add nothing."""
    user: str
    admin: bool = False
    created_at: datetime


class _Session(Document):
    expires_at: datetime


def is_user_id(text: str) -> bool:
    return _USER.fullmatch(text) is not None


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store = store

    def create(self, user: str, *, admin: bool = False) -> str:
        """The secret, which cannot be had again."""
        if not is_user_id(user):
            raise AppWalkerError(f"A user's name is {USER_RULE}")
        secret = f"aw_{secrets.token_urlsafe(32)}"
        hashed = _hash(secret)
        token = Token(
            token_id=hashed[:_ID_DIGITS], sha256=hashed, user=user, admin=admin, created_at=datetime.now(UTC)
        )
        self._store.put(f"tokens/{token.token_id}.json", to_json(token))
        return secret

    def find(self, secret: str) -> Token | None:
        hashed = _hash(secret)
        token = self.get(hashed[:_ID_DIGITS])
        return token if token and hmac.compare_digest(token.sha256, hashed) else None

    def get(self, token_id: str) -> Token | None:
        key = f"tokens/{token_id}.json"
        return find_document(Token, self._store.get, key) if _TOKEN_ID.fullmatch(token_id) else None

    def all(self) -> list[Token]:
        ids = (key.removeprefix("tokens/").removesuffix(".json") for key in self._store.keys("tokens/"))
        return sorted(filter(None, map(self.get, ids)), key=lambda token: token.created_at)

    def revoke(self, token: Token) -> None:
        self._store.delete([f"tokens/{token.token_id}.json"])
        self._store.delete(self._store.keys(f"sessions/{token.token_id}/"))

    def open_session(self, token: Token) -> str:
        """The value for the browser's cookie."""
        cookie = f"{token.token_id}.{secrets.token_urlsafe(32)}"
        self._store.put(_session_key(cookie), to_json(_Session(expires_at=datetime.now(UTC) + SESSION_LIFE)))
        return cookie

    def of_session(self, cookie: str) -> Token | None:
        token = self.get(cookie.partition(".")[0])
        data = self._store.get(_session_key(cookie)) if token else None
        if data is None or read_document(_Session, data, "A session").expires_at < datetime.now(UTC):
            return None
        return token

    def close_session(self, cookie: str) -> None:
        if self.get(cookie.partition(".")[0]):
            self._store.delete([_session_key(cookie)])


def _session_key(cookie: str) -> str:
    return f"sessions/{cookie.partition('.')[0]}/{_hash(cookie)}.json"


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
