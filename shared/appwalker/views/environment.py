"""The Jinja environment, and the styles and scripts that go with its macros."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from appwalker.records.base import SEVERITIES
from appwalker.records.finding import Shot
from appwalker.text.formatting import counted, fitted, one_line, titled
from appwalker.views import guidance
from appwalker.views.expectations import expectations_line, expectations_table
from appwalker.views.findings import by_category, replay_command
from appwalker.views.left_behind import left_behind_line, left_behind_table
from appwalker.views.reviews import review_slot
from appwalker.views.tables import Code, Flag, experiments
from appwalker.web.urls import short_url, web_link


@dataclass(frozen=True)
class ShownPicture:
    """What the `picture` macro shows."""

    src: str
    width: int
    height: int
    symbol: str | None = None
    """Set for a picture that a page holds once and shows in several places."""


@cache
def environment(package: str) -> Environment:
    """Loads the package's `templates`, then the shared macros. Every value is escaped."""
    jinja = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("appwalker.views")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = counted, fitted, one_line, titled, short_url, web_link, by_category
    jinja.filters.update({function.__name__: function for function in filters})
    jinja.globals.update(
        replay_command=replay_command,
        SEVERITIES=SEVERITIES,
        Shot=Shot,
        review_slot=review_slot,
        guidance=guidance,
        left_behind_line=left_behind_line,
        left_behind_table=left_behind_table,
        experiments_table=experiments,
        expectations_table=expectations_table,
        expectations_line=expectations_line,
        is_code=lambda cell: isinstance(cell, Code),
        is_flag=lambda cell: isinstance(cell, Flag),
    )
    return jinja


def static(*names: str) -> str:
    """The named stylesheets or scripts, joined."""
    folder = files("appwalker.views") / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def csp_hash(inline: str) -> str:
    """What a content security policy needs in order to allow this one inline style or script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
