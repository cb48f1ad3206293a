"""Puts what the services say in terms of flags and REST fields into the terms of the tool that was called."""

import re
from collections.abc import Collection

_FLAG = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)")
_BY_FLAG = {
    "allow-origin": "allow_origins",
    "allow-request": "allow_requests",
    "header": "headers",
    "login-scenario": "session_file",
    "mission": "missions",
    "out": "out_dir",
    "profile": "login_profile",
    "read-only": "allow_writes",
    "session": "session_file",
    "start-url": "start_urls",
    "tester": "vm_name",
    "time-limit": "time_limit_s",
    "url-secret": "url_secrets",
}
_STAND_INS = {
    "allow_destructive": "destructive_label_allowlist",
    "app_url": "url",
    "login": "password",
    "session_file": "login_profile",
}
_FIELD = re.compile(r"^(?:config\.|login\.)?([a-z_]+)(?=(?:\.[\w.]+)?: )")


def in_tool_words(text: str, arguments: Collection[str]) -> str:
    """An option that the tool lacks is named as walk_app's."""

    def own(name: str) -> str | None:
        return next((one for one in (name, _STAND_INS.get(name)) if one in arguments), None)

    def of_flag(flag: re.Match[str]) -> str:
        name = _BY_FLAG.get(flag[1], flag[1].replace("-", "_"))
        return own(name) or f"walk_app's {name}"

    text = _FIELD.sub(lambda field: own(field[1]) or field[0], text)
    return _FLAG.sub(of_flag, text).replace("`login`", "`username` and `password`,")
