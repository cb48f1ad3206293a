"""Fills in the placeholders of a step's value, at the last moment, so that no step holds a secret."""

import contextlib
import re
import time
from datetime import date
from typing import TYPE_CHECKING

from appwalker.records.login import Login
from appwalker.secrets.urls import with_secrets
from appwalker.text.days import with_days
from appwalker.text.masking import unique_token
from appwalker_services.actuator.driver import Impossible

if TYPE_CHECKING:
    from pyotp import TOTP

_PLACEHOLDER = re.compile(r"\{\{(unique|username|password|totp)\}\}")


class Placeholders:
    def __init__(self, login: Login | None) -> None:
        self._login = login or Login()
        self.renew()

    def renew(self) -> None:
        self.unique = unique_token()
        self.remembered: dict[str, str] = {}
        """What the run's conditions have kept of its pages."""

    def fill(self, value: str | None) -> str | None:
        return value and _PLACEHOLDER.sub(
            lambda found: self._value_of(found[1]), with_days(value, date.today())
        )

    def fill_url(self, url: str) -> str:
        return with_secrets(url, self._login.url_secrets)

    def _value_of(self, name: str) -> str:
        login = self._login
        if name == "totp" and login.totp_secret:
            return _generator(login.totp_secret).now()
        value = {"unique": self.unique, "username": login.username, "password": login.password}.get(name)
        if value is None:
            raise Impossible(f"it needs a {'TOTP secret' if name == 'totp' else name}, and none was given")
        return value


def seconds_to_next_code(secret: str) -> float:
    period = _generator(secret).interval
    return period - time.time() % period


def _generator(secret: str) -> "TOTP":
    import pyotp

    with contextlib.suppress(ValueError):
        is_uri = secret.startswith("otpauth:")
        generator = pyotp.parse_uri(secret) if is_uri else pyotp.TOTP(re.sub(r"[\s-]", "", secret))
        if isinstance(generator, pyotp.TOTP) and generator.byte_secret():
            return generator
    raise Impossible("the TOTP secret is not base32")
