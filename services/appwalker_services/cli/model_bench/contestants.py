"""The models to measure, from `--model NAME[,url=URL][,key=VARIABLE]`."""

import re
from collections.abc import Mapping

from pydantic import SecretStr

from appwalker.errors import AppWalkerError
from appwalker.model.endpoint import Endpoint
from appwalker.settings import Settings


def settings_of(spec: str, base: Settings, environment: Mapping[str, str]) -> Settings:
    """No error quotes the spec, where somebody may have put the key itself."""
    name, *parts = (part.strip() for part in spec.split(","))
    given = {key.strip().lower(): value.strip() for key, _, value in (part.partition("=") for part in parts)}
    if not name or "=" in name or given.keys() - {"url", "key"} or not all(given.values()):
        raise AppWalkerError("--model: write it like NAME or NAME,url=URL,key=VARIABLE, once for each model")
    url, key = given.get("url", base.model_base_url), base.model_api_key
    if variable := given.get("key"):
        if not environment.get(variable):
            which = variable if re.fullmatch(r"[A-Z]+(_[A-Z]+)*", variable) else "that one"
            raise AppWalkerError(
                f"--model {name}: key= names an environment variable, and {which} is not set"
            )
        key = SecretStr(environment[variable])
    elif base.model_base_url and Endpoint(url, "").origin != Endpoint(base.model_base_url, "").origin:
        key = None  # one server's key does not go to another
    return base.model_copy(update={"model": name, "model_base_url": url, "model_api_key": key})
