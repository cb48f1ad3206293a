"""Write one comment on a GitHub pull request, or bring it up to date."""

from pathlib import Path
from typing import Annotated

from appwalker.text.files import read_text
from appwalker_services.cli.parameters import RepoFlag, argument, flag
from appwalker_services.cli.terminal import say

MAX_BYTES = 1_000_000


def command(
    file: Annotated[Path, argument("FILE", "Markdown, such as a walk's summary.md.")],
    pull_request: Annotated[int, flag("--pr N", "The pull request's number.", min=1)],
    name: Annotated[str, flag("--name NAME", "One comment is kept for each name.")] = "walk",
    repo: RepoFlag = None,
) -> None:
    from appwalker.releases.github import GitHub
    from appwalker.settings import load_settings

    markdown = read_text(file, MAX_BYTES)
    say(GitHub(load_settings(), repo).keep_comment(pull_request, name, markdown))
