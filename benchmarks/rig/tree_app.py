"""An app of any size whose pages form a tree, and all differ. It comes as HTML or as observations."""

import time
from html import escape

from appwalker.records.surface import Heading, Observation
from tests.support.paper_app import button, link

FAN_OUT = 12
_SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru")
"""Pages are named in words, since the walker takes pages that differ by a number for one."""


def _word(number):
    return "".join(_SYLLABLES[int(digit)] for digit in str(number))


def _number(path):
    word = path.rpartition("/")[2]
    return int("".join(str(_SYLLABLES.index(word[at : at + 2])) for at in range(0, len(word), 2)) or 0)


def _path(number):
    return f"/topics/{_word(number)}" if number else "/"


def _children(number, pages):
    return range(number * FAN_OUT + 1, min((number + 1) * FAN_OUT + 1, pages))


def html_routes(pages, answer_s=0.0):
    """For a `Site`. A page's only controls are the links in its menu."""

    def page(hit):
        time.sleep(answer_s)
        number = _number(hit.path)
        links = (f'<a href="{_path(one)}">About {escape(_word(one))}</a>' for one in _children(number, pages))
        return f"<main><h1>All about {_word(number)}</h1><nav>{' '.join(links)}</nav></main>"

    return {"/": page, "/topics/*": page}


def observation(path, pages, buttons):
    """Besides the links to its children, a page has the app's menu and some buttons of its own."""
    number, in_menu = _number(path), {"in_menu": True, "in_nav": True}
    word = _word(number)
    menu = [
        link(_path(one), f"About {_word(one)}", region="navigation", **in_menu) for one in _children(0, pages)
    ]
    below = [link(_path(one), f"About {_word(one)}", **in_menu) for one in _children(number, pages) if number]
    own = [button(f"show-{word}-{_word(one)}") for one in range(buttons)]
    return Observation(
        url="",
        title=word,
        landmarks=["navigation", "main"],
        headings=[Heading(level=1, text=f"All about {word}")],
        layout=[f"{word}-{part}" for part in range(8)],
        controls=[*menu, *below, *own],
    )
