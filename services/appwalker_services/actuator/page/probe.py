"""The probe, with the modules that it calls."""

from functools import cache

from appwalker_services.actuator.page.sources import function_source, probe_source

_MODULES = {"watchReplies": "probe_replies.js", "watchMotion": "probe_motion.js"}


@cache
def whole_probe_source() -> str:
    modules = "".join(f"const {name} = {function_source(file)};\n" for name, file in _MODULES.items())
    return f"{{\n{modules}{probe_source()}\n}}"
