"""Logins, encrypted with Fernet."""

import base64
import hashlib
from datetime import UTC, datetime
from urllib.parse import quote

from cryptography.fernet import Fernet, InvalidToken

from appwalker.errors import AppWalkerError
from appwalker.records.base import Document
from appwalker.records.login import Login
from appwalker.settings import Settings
from appwalker.storage.stores import Store
from appwalker.storage.stores.documents import find_document, read_document, to_json

MIN_KEY_CHARACTERS = 32
_LONGEST_PART = 200
_HOW_TO_MAKE_ONE = "`openssl rand -base64 32` makes one"


class WrongKey(AppWalkerError):
    """The vault's key is missing, or is another than the one that sealed a value."""


class Vault:
    """Holds the key. Without one it refuses logins, and passes other values through."""

    def __init__(self, key: bytes | None) -> None:
        self._fernet = Fernet(base64.urlsafe_b64encode(hashlib.sha256(key).digest())) if key else None

    @classmethod
    def of(cls, settings: Settings) -> "Vault":
        if settings.vault_key is None:
            return cls(None)
        key = settings.vault_key.get_secret_value().strip()
        if len(key) < MIN_KEY_CHARACTERS:
            raise AppWalkerError(
                f"APPWALKER_VAULT_KEY needs at least {MIN_KEY_CHARACTERS} characters; {_HOW_TO_MAKE_ONE}."
            )
        return cls(key.encode())

    @classmethod
    def temporary(cls) -> "Vault":
        """Its key lives only in this process's memory."""
        return cls(Fernet.generate_key())

    def seal(self, data: bytes) -> bytes:
        return self._fernet.encrypt(data) if self._fernet else data

    def unseal(self, data: bytes) -> bytes:
        try:
            return self._fernet.decrypt(data) if self._fernet else data
        except InvalidToken:
            raise WrongKey("APPWALKER_VAULT_KEY is not the key that the login was stored with.") from None

    def seal_login(self, login: Login) -> bytes:
        self._need_key()
        return self.seal(to_json(login))

    def unseal_login(self, sealed: bytes) -> Login:
        self._need_key()
        return Login.model_validate_json(self.unseal(sealed))

    def _need_key(self) -> None:
        if self._fernet is None:
            raise WrongKey(
                "A login, or a secret in a URL, needs APPWALKER_VAULT_KEY, the same on client and testers; "
                f"{_HOW_TO_MAKE_ONE}."
            )


class Profile(Document):
    owner: str
    name: str
    """The app's name, unless the job chose another."""
    origin: str
    """The only origin that the login may be used for."""
    saved_at: datetime
    sealed_login: str


class Profiles:
    """Logins that are kept until they are deleted. Listing and deleting them needs no key."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, owner: str, name: str, origin: str, sealed_login: bytes) -> None:
        profile = Profile(
            owner=owner,
            name=name,
            origin=origin,
            saved_at=datetime.now(UTC),
            sealed_login=sealed_login.decode(),
        )
        self._store.put(_key(owner, name), to_json(profile))

    def get(self, owner: str, name: str) -> Profile:
        profile = find_document(Profile, self._store.get, _key(owner, name))
        if profile is None:
            raise AppWalkerError("The owner has no login profile of that name; see `appwalker profile list`.")
        return profile

    def all(self, owner: str | None = None) -> list[Profile]:
        keys = self._store.keys("profiles/" if owner is None else f"profiles/{_part(owner)}/")
        return [read_document(Profile, data, key) for key in keys if (data := self._store.get(key))]

    def delete(self, owner: str, name: str) -> bool:
        """False where there was none."""
        existed = self._store.get(_key(owner, name)) is not None
        self._store.delete([_key(owner, name)])
        return existed


def _key(owner: str, name: str) -> str:
    return f"profiles/{_part(owner)}/{_part(name)}.json"


def _part(text: str) -> str:
    part = quote(text, safe="").replace(".", "%2E") or "%"
    return part if len(part) <= _LONGEST_PART else f"%%{hashlib.sha256(part.encode()).hexdigest()}"
