"""A quick look at whether the app answers, before any service starts.

It sends no request, so a slow first compile does not matter. Whatever it cannot judge as the
browser would is left to the browser.
"""

import re
import shlex
import socket
import ssl
import threading
from concurrent.futures import Future
from fnmatch import fnmatchcase
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from appwalker.errors import AppWalkerError
from appwalker.records.address_rule import is_loopback
from appwalker.settings import Settings
from appwalker.web.urls import host_of, is_device_url, origin_of

CONNECT_TIMEOUT_S = 5
HANDSHAKE_TIMEOUT_S = 2

# OpenSSL's codes for an issuer that it does not know. A browser has more roots, and fetches intermediates.
_UNKNOWN_ISSUER = (2, 19, 20, 21)


def check_reachable(url: str, settings: Settings, *, insecure: bool) -> None:
    flags = _browser_flags(settings)
    if settings.redis_url or settings.cdp_url or is_device_url(url) or _goes_another_way(url, flags):
        return
    with _connect(url) as connection:
        if url.startswith("https:"):
            trusting = insecure or any(flag.startswith("--ignore-certificate-errors") for flag in flags)
            _shake_hands(connection, url, verify=not trusting)


def _browser_flags(settings: Settings) -> list[str]:
    try:
        return shlex.split(settings.chromium_args)
    except ValueError as error:
        raise AppWalkerError(f"APPWALKER_CHROMIUM_ARGS: {str(error).lower()}") from None


def _goes_another_way(url: str, flags: list[str]) -> bool:
    host = host_of(url)
    for name, _, value in (flag.partition("=") for flag in flags):
        if name in ("--host-resolver-rules", "--host-rules") and _is_mapped(host, value):
            return True
        if name.startswith("--proxy-") and not is_loopback(url):
            return True
    if is_loopback(url):
        return False
    return bool({urlsplit(url).scheme, "all"} & getproxies().keys()) and not proxy_bypass(host)


def _is_mapped(host: str, rules: str) -> bool:
    found = re.findall(r"(map|exclude)\s+([^\s,]+)", rules.lower())
    verbs = {verb for verb, pattern in found if fnmatchcase(host, re.sub(r":(\d+|\*)$", "", pattern))}
    return verbs == {"map"}


def _connect(url: str) -> socket.socket:
    origin, host = origin_of(url), host_of(url)
    port = urlsplit(url).port or (443 if url.startswith("https:") else 80)
    address = ("localhost" if host.endswith(".localhost") else host, port)
    outcome: Future[socket.socket] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(socket.create_connection(address, CONNECT_TIMEOUT_S / 2))
        except OSError as error:
            outcome.set_exception(error)

    # On a thread, because looking up a name obeys no timeout.
    threading.Thread(target=attempt, daemon=True).start()
    try:
        return outcome.result(CONNECT_TIMEOUT_S)
    except socket.gaierror:
        cause = f"the host {host} is unknown"
    except ConnectionRefusedError:
        cause = "the connection was refused; is the app running?"
    except TimeoutError:
        cause = "the connection timed out"
    except OSError as error:
        cause = error.strerror or str(error)
    raise AppWalkerError(f"cannot reach {origin}: {cause}")


def _shake_hands(connection: socket.socket, url: str, *, verify: bool) -> None:
    context = ssl.create_default_context()
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    connection.settimeout(HANDSHAKE_TIMEOUT_S)
    try:
        context.wrap_socket(connection, server_hostname=host_of(url)).close()
    except ssl.SSLCertVerificationError as error:
        if error.verify_code not in _UNKNOWN_ISSUER:
            raise AppWalkerError(
                f"{origin_of(url)} has a bad certificate ({error.verify_message.rstrip('.')}); "
                "--insecure accepts it"
            ) from None
    except ssl.SSLError as error:
        if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "UNKNOWN_PROTOCOL"):
            raise AppWalkerError(f"{origin_of(url)} does not speak TLS; try http://") from None
    except OSError:
        return  # slow or abrupt, which the browser may bear
