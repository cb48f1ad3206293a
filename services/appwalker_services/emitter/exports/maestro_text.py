"""Text in a Maestro flow, in forms that Maestro does not run."""

import re
from collections.abc import Mapping

import yaml

from appwalker.text.days import offset_of
from appwalker.text.masking import UNIQUE
from appwalker_services.emitter.exports import texts
from appwalker_services.emitter.exports.texts import SECRET_VARIABLES

Command = str | Mapping[str, object]

MAKE_UNIQUE = "${output.unique = 'zq' + Math.random().toString(26).slice(2, 7).replace(/\\d/g, 'x')}"
_VARIABLES = {key: "${" + name + "}" for key, name in SECRET_VARIABLES.items()} | {
    UNIQUE: "${output.unique}",
    "{{totp}}": "${APPWALKER_TOTP_CODE}",
}


def whole(text: str) -> str:
    """Maestro does not trim a node's text."""
    return r"\s*" + r"\s+".join(map(pattern_of, text.split())) + r"\s*"


def _variable(placeholder: str) -> str:
    if placeholder in _VARIABLES:
        return _VARIABLES[placeholder]
    return f"${{new Date(Date.now() + {offset_of(placeholder)} * 86400000).toISOString().slice(0, 10)}}"


def typed(text: str, *, secrets: bool = False) -> str:
    """Maestro runs `${...}` as JavaScript unless a backslash stands before it."""
    parts = texts.split_placeholders(text, secrets=secrets)
    return "".join(_variable(part) if i % 2 else part.replace("${", "\\${") for i, part in enumerate(parts))


def pattern_of(text: str) -> str:
    parts = texts.split_placeholders(text, secrets=False)
    return "".join(
        _variable(part) if i % 2 else re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", part)
        for i, part in enumerate(parts)
    )


def dump(document: object) -> str:
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=1_000_000)
