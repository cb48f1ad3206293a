"""Takes the secrets out of the URLs that a user gives, and puts them back where a browser opens one.

A URL then has `NAME=[redacted]`, and the value travels in the login's `url_secrets`, sealed like a password.
"""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote, unquote

from appwalker.records.baseline import Baseline
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.mission import MissionCard
from appwalker.records.step import Step
from appwalker.secrets.redaction import REDACTED, Redactor
from appwalker.secrets.values import DOUBTFUL_KEY, is_weak
from appwalker.web.urls import local_part, origin_of

IN_THE_PATH = "path"
"""The name of a secret that is a segment of the path."""

_PART = re.compile(
    r"(?<=[?&#])(?P<key>[^=&#?/]+)=(?P<value>[^&#]+)"
    r"|(?<=;)(?P<matrix_key>[^=&#?/;]+)=(?P<matrix_value>[^&#?/;]+)"
    r"|(?<=[^/]/)[^=&#?/;]+"
)
_USERINFO = re.compile(r"^(\w+://)([^/?#]*)@")
_URL = re.compile(r"""(?:https?:/|[/?])[^\s'"<>]*[^\s'"<>.,:;)]""")
_AS_IN_A_URL = "%+/=:,;@!$'()*?[]"


class UrlSecrets:
    """Gathers those of one job. What the login has already goes before what a URL holds."""

    def __init__(self, login: Login | None = None) -> None:
        self._login = login or Login()
        self._values = dict(self._login.url_secrets)
        self._headers = dict(self._login.headers)
        self._redactor = Redactor()

    @property
    def login(self) -> Login | None:
        login = self._login.model_copy(update={"url_secrets": dict(self._values), "headers": self._headers})
        return None if login == Login() else login

    def url(self, url: str) -> str:
        found = [pair for pair in map(_name_and_value, _PART.finditer(url)) if self._is_secret(*pair)]
        hidden = _PART.sub(
            lambda one: _with_value(one, REDACTED) if _name_and_value(one) in found else one[0], url
        )
        for name, value in found:
            # Signed URLs have one name, and each a value of its own.
            if name not in self._login.url_secrets and self._values.setdefault(name, value) != value:
                self._values[_own_name(hidden, name)] = value
        return hidden

    def steps(self, steps: Sequence[Step], app_url: str) -> list[Step]:
        return [self._step(step, app_url) for step in steps]

    def job(self, job: WalkJob) -> WalkJob:
        app_url, config = self.url(job.app_url), job.config
        changes = {
            "start_urls": [self.url(url) for url in config.start_urls],
            "missions": [self._card(card, app_url) for card in config.missions],
            "expectations": [
                one.model_copy(update={"card": one.card and self._card(one.card, app_url)})
                for one in config.expectations
            ],
            "goal": hidden_in_text(config.goal),
            "spec": hidden_in_text(config.spec),
        }
        return job.model_copy(update={"app_url": app_url, "config": config.model_copy(update=changes)})

    def _card(self, card: MissionCard, app_url: str) -> MissionCard:
        changes = {"start": card.start and self.url(card.start), "steps": self.steps(card.steps, app_url)}
        return card.model_copy(update=changes)

    def _step(self, step: Step, app_url: str) -> Step:
        changes = {"page_url": step.page_url and hidden_url(step.page_url)}
        if step.action_type == "open_url" and (url := step.value):
            if (given := _USERINFO.match(url)) and origin_of(url) == origin_of(app_url):
                pair = base64.b64encode(unquote(given[2]).encode()).decode()
                self._headers.setdefault("Authorization", f"Basic {pair}")
            changes["value"] = self.url(_USERINFO.sub(r"\1", url))
        return step.model_copy(update=changes)

    def _is_secret(self, name: str, value: str) -> bool:
        if value == REDACTED or "{{" in value:
            return False
        if name in self._values and (name != IN_THE_PATH or value == self._values[name]):
            return True
        if re.fullmatch(DOUBTFUL_KEY, name, re.IGNORECASE) and not is_weak(value):
            return True
        return any(self._redactor.text(text) != text for text in (f"?{name}={unquote(value)}", value))


def without_secrets(job: WalkJob, login: Login | None) -> tuple[WalkJob, Login | None]:
    secrets = UrlSecrets(login)
    return secrets.job(job), secrets.login


def secrets_in(url: str, login: Login | None = None) -> Login | None:
    """The login, with the URL's secrets added."""
    secrets = UrlSecrets(login)
    secrets.url(url)
    return secrets.login


def hidden_url(url: str) -> str:
    return UrlSecrets().url(url)


def hidden_in_text(text: str) -> str:
    """Only its URLs change."""
    return _URL.sub(lambda found: hidden_url(_USERINFO.sub(r"\1", found[0])), text)


def hidden_baseline(baseline: Baseline) -> Baseline:
    """An earlier release kept the URLs that it started from as they were given."""
    secrets = UrlSecrets()
    for url in (baseline.app_url, *baseline.config.start_urls, *(one.app_url for one in baseline.scenarios)):
        secrets.url(url)
    return Redactor(login).record(baseline) if (login := secrets.login) else baseline


def with_secrets(url: str, secrets: Mapping[str, str]) -> str:
    def filled(part: re.Match[str]) -> str:
        name, value = _name_and_value(part)
        secret = secrets.get(_own_name(url, name), secrets.get(name)) if value == REDACTED else None
        return _with_value(part, quote(secret, _AS_IN_A_URL)) if secret else part[0]

    return _PART.sub(filled, url) if REDACTED in url else url


def lacking(urls: Iterable[str], login: Login | None = None) -> list[str]:
    """The names of the secrets that these URLs have lost, and that the login does not have."""
    filled = (with_secrets(url, login.url_secrets if login else {}) for url in urls)
    parts = (_name_and_value(part) for url in filled for part in _PART.finditer(url))
    return list(dict.fromkeys(name for name, value in parts if value == REDACTED))


def _name_and_value(part: re.Match[str]) -> tuple[str, str]:
    return part["key"] or part["matrix_key"] or IN_THE_PATH, part["value"] or part["matrix_value"] or part[0]


def _with_value(part: re.Match[str], value: str) -> str:
    return part[0].removesuffix(_name_and_value(part)[1]) + value


def _own_name(url: str, name: str) -> str:
    return f"{local_part(url)} {name}"
