"""The connection to Redis, and what to do while a server is away."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker.storage.stores import Store, StoreAway

NAMESPACE = "appwalker:"
REDIS_AWAY = (
    redis.ConnectionError,
    redis.TimeoutError,
    redis.ReadOnlyError,
    redis.exceptions.OutOfMemoryError,
    redis.exceptions.MasterDownError,
)
OLDEST_REDIS = (6, 2)
RETRY_PAUSE_S = 0.25
_CHECKED_WITHIN_S = 5.0
_SENTINEL_PORT = 26379
_OPTIONS: dict[str, Any] = {
    "protocol": 2,
    "socket_timeout": 3,
    "max_connections": 1000,
    # One more try replaces a pooled connection that went stale. Longer waits are the caller's choice.
    "retry": Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
}

T = TypeVar("T")


class WorkLost(Exception):
    """The work is no longer this worker's to do."""


def retrying(call: Callable[[], T], until: threading.Event) -> T:
    """Repeat a call for as long as Redis or the store is away."""
    while True:
        try:
            return call()
        except (*REDIS_AWAY, StoreAway):
            if until.wait(RETRY_PAUSE_S):
                raise WorkLost from None


def local_redis(socket_path: str) -> redis.Redis:
    return redis.Redis(unix_socket_path=socket_path, **_OPTIONS)


def fleet_redis(settings: Settings) -> redis.Redis:
    """A client for `redis_url`. It connects when it is first used."""
    url = (settings.redis_url or "").strip()
    if not url:
        raise AppWalkerError("APPWALKER_REDIS_URL is not set. It names the fleet's Redis, which this needs.")
    options = {**_OPTIONS, "socket_connect_timeout": 2}
    if settings.redis_password:
        options["password"] = settings.redis_password.get_secret_value()
    if url.startswith("rediss") and settings.redis_ca_file:
        if not settings.redis_ca_file.is_file():
            raise AppWalkerError(f"APPWALKER_REDIS_CA_FILE: there is no file {settings.redis_ca_file}.")
        options["ssl_ca_certs"] = str(settings.redis_ca_file)
    try:
        if url.startswith(("redis+sentinel://", "rediss+sentinel://")):
            return _through_sentinel(url, settings, options)
        return redis.Redis.from_url(url, **options)
    except ValueError:
        raise AppWalkerError(
            "APPWALKER_REDIS_URL must look like redis://HOST:PORT/DB, rediss://HOST:PORT/DB, unix:///PATH "
            "or redis+sentinel://HOST:PORT,HOST:PORT/MASTER/DB."
        ) from None


def _through_sentinel(url: str, settings: Settings, options: dict[str, Any]) -> redis.Redis:
    scheme, _, rest = url.partition("://")
    user_info, _, rest = rest.rpartition("@")
    hosts, _, path = rest.partition("/")
    master, _, db = path.partition("/")
    addresses = [urlsplit(f"//{host}") for host in hosts.split(",")]
    if not master or not all(address.hostname for address in addresses):
        raise ValueError
    if scheme.startswith("rediss"):
        options["ssl"] = True
    own_password = settings.redis_sentinel_password
    for_sentinels = {
        **options,
        "password": own_password.get_secret_value() if own_password else None,
        "socket_connect_timeout": 1,
        "socket_timeout": 1,
    }
    username, _, password = user_info.partition(":")
    options["username"] = unquote(username) or None
    options["password"] = unquote(password) or options.get("password")
    sentinel = redis.Sentinel(
        [(address.hostname or "", address.port or _SENTINEL_PORT) for address in addresses],
        sentinel_kwargs=for_sentinels,
    )
    client: redis.Redis = sentinel.master_for(unquote(master), db=int(db or 0), **options)
    return client


def check_servers(client: redis.Redis, store: Store) -> None:
    """Raise within seconds, even where a name never resolves or a server never answers."""
    deadline = time.monotonic() + _CHECKED_WITHIN_S
    checks = {
        "The Redis at APPWALKER_REDIS_URL": _in_background(lambda: check_redis(client)),
        "The object store at APPWALKER_S3_ENDPOINT": _in_background(store.check),
    }
    for server, check in checks.items():
        try:
            check.result(max(0, deadline - time.monotonic()))
        except TimeoutError:
            raise AppWalkerError(f"{server} does not answer.") from None


def _in_background(call: Callable[[], None]) -> Future[None]:
    """An executor's threads would hold up the process's exit."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            call()
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def check_redis(client: redis.Redis) -> None:
    """Raise one line that names the setting at fault. The library's own messages may quote the URL."""
    try:
        version = str(client.info("server").get("redis_version", "0"))
    except redis.AuthenticationError:
        raise AppWalkerError(
            "Redis refused the login: check APPWALKER_REDIS_PASSWORD, or the password in APPWALKER_REDIS_URL."
        ) from None
    except (redis.RedisError, OSError, TypeError, ValueError) as error:
        raise AppWalkerError(f"Cannot use the Redis at APPWALKER_REDIS_URL: {_cause(error)}.") from None
    if tuple(int(part) for part in version.split(".")[:2]) < OLDEST_REDIS:
        raise AppWalkerError(f"APPWALKER_REDIS_URL names Redis {version}; 6.2 or later is needed.")


def _cause(error: Exception) -> str:
    text = str(error).lower()
    causes = {
        "certificate": "its certificate is not trusted (see APPWALKER_REDIS_CA_FILE)",
        "no master found": "no sentinel named a master (see also APPWALKER_REDIS_SENTINEL_PASSWORD)",
        "refused": "the connection was refused",
        "timeout": "it did not answer",
        "db index": "it has no such database",
        "unexpected keyword": "the URL has an unknown option",
    }
    return next((cause for sign, cause in causes.items() if sign in text), "no Redis answers there")
