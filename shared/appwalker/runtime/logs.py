"""Logs as JSON lines. Each has a `walk_id`, which is null outside a walk."""

import contextlib
import logging
import sys
from pathlib import Path

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

_CHOSEN, _FALLBACK = "appwalker", "appwalker-fallback"


def log_to(path: Path | None, level: str = "info", *, fallback: bool = False) -> None:
    """Send this process's logs, those of libraries too, to a file, or to stderr where `path` is None.

    A `fallback` destination yields to one that was chosen before.
    """
    root = logging.getLogger()
    if fallback and any(handler.name == _CHOSEN for handler in root.handlers):
        return
    for old in [handler for handler in root.handlers if handler.name in (_CHOSEN, _FALLBACK)]:
        root.removeHandler(old)
        with contextlib.suppress(OSError):
            old.close()

    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        _always_walk_id,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    logging.raiseExceptions = False  # or a full disk would print a traceback for each line
    handler = logging.FileHandler(path, encoding="utf-8") if path else logging.StreamHandler(sys.stderr)
    handler.name = _FALLBACK if fallback else _CHOSEN
    as_json = structlog.processors.JSONRenderer()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=as_json, foreign_pre_chain=common))
    root.addHandler(handler)

    # Libraries stay at the root's level, warning: below it they print URLs and message bodies.
    own = logging.getLogger("appwalker")
    own.setLevel(level.upper())
    structlog.configure(
        processors=[*common, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(own.level),
        logger_factory=lambda *_: own,
    )


def _always_walk_id(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    event.setdefault("walk_id", None)
    return event
