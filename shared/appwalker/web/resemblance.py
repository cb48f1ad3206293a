"""Whether a screen is the one that was seen before, though a fix may have changed some of it."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from appwalker.records.scene import Barrier, ScreenFeatures
from appwalker.records.surface import Observation
from appwalker.records.traits import Traits
from appwalker.text.masking import mask
from appwalker.text.phrases import plain, word_count
from appwalker.text.words import says
from appwalker.web.identity import main_headings
from appwalker.web.login_pages import is_login_wall
from appwalker.web.urls import rough_route

MAX_NAMES = 12
"""Of each kind, as they are stored."""
NOTICE_CONTROLS = 4
NOTICE_WORDS = 120
"""A page with more of either is there for something else than a notice."""

_MAX_NAME_CHARS = 80
_NEARLY_EQUAL = 0.75
_TITLE_VOTES = 1.5
_HEADING_VOTES = 1.0
_VOTES_A_NAME = 0.75
_MOST_VOTING_NAMES = 3


def features_of(page: Observation, status: int | None = None, text: str = "") -> ScreenFeatures:
    """`text` is the visible text of a page that `is_bare`."""
    controls = [one for one in page.controls if one.in_menu or not one.pattern]
    return ScreenFeatures(
        route=rough_route(page.url),
        title=mask(page.title)[:_MAX_NAME_CHARS],
        headings=names_of([page.dialog, *main_headings(page)]),
        controls=names_of(one.name for one in controls if not (one.region or one.in_nav)),
        menu=names_of(one.name for one in controls if one.region != "notice" and (one.region or one.in_nav)),
        barrier=_barrier(page, status, text),
    )


def names_of(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for text in texts if plain(name := mask(text)[:_MAX_NAME_CHARS])))


def shortened(screen: ScreenFeatures) -> ScreenFeatures:
    lists = {"headings": screen.headings, "controls": screen.controls, "menu": screen.menu}
    return screen.model_copy(update={name: names and names[:MAX_NAMES] for name, names in lists.items()})


def is_bare(page: Observation) -> bool:
    return sum(not (one.region or one.in_nav) for one in page.controls) <= NOTICE_CONTROLS


def announces_maintenance(lines: Iterable[str]) -> bool:
    return any(says("maintenance", line) for line in lines)


def resembles(then: ScreenFeatures, now: ScreenFeatures, *, acted_on: str | None = None) -> bool:
    """The title and the menu tell the app, and the headings and controls tell the screen. Each has a vote.

    `acted_on` names a control that was found on it. That tells the screen, and says nothing of the app.
    """
    controls = [name for name in then.controls if name != mask(acted_on or "")]
    own = [vote for vote in (_heading_vote(then, now), _names_vote(controls, now.controls)) if vote]
    if own and max(own) < 0 and acted_on is None:
        return False
    return sum(own) + app_votes(then, now) >= 0


def app_votes(then: ScreenFeatures, now: ScreenFeatures) -> float:
    """Above 0 where the two seem to be pages of one app."""
    title = 0.0 if not then.title else _TITLE_VOTES if _is_alike(then.title, now.title) else -_TITLE_VOTES
    if then.menu is None or now.menu is None:
        return title
    if not then.menu and len(now.menu) > 1:
        return title - _VOTES_A_NAME
    return title + _names_vote(then.menu, [*now.menu, *now.controls])


def may_hide_content(traits: Traits) -> bool:
    """Whether a page with such a bug may lack what it has once that is fixed."""
    return traits.role in ("request", "exception", "rejection", "stuck", "leak")


def is_same_route(one: str, other: str) -> bool:
    """At any path that the app is mounted on."""
    short, long = sorted((one.rstrip("/"), other.rstrip("/")), key=len)
    return long.endswith(short) if short else not long


def _barrier(page: Observation, status: int | None, text: str) -> Barrier | None:
    lines = [page.title, *(heading.text for heading in page.headings), *text.splitlines()]
    is_notice = is_bare(page) and sum(word_count(plain(line)) for line in lines) <= NOTICE_WORDS
    if status == 503 or (is_notice and announces_maintenance(lines) and _names_no_section(page, lines)):
        return "maintenance"
    return "login" if status == 401 or is_login_wall(page) else None


def _names_no_section(page: Observation, lines: Sequence[str]) -> bool:
    """An app may have a page about maintenance, and a link to it."""
    links = {plain(one.name) for one in page.controls}
    return announces_maintenance(line for line in lines if plain(line) not in links)


def _heading_vote(then: ScreenFeatures, now: ScreenFeatures) -> float:
    is_from_graph = then.menu is None  # where a title or a link's label may stand in for the heading
    if not then.headings or (is_from_graph and not now.headings):
        return 0
    share = _share(then.headings, now.headings)
    # Pages often share their first heading, which names the app.
    is_enough = share == 1 or (share >= 0.5 and is_same_route(then.route, now.route))
    return _HEADING_VOTES if is_enough else -_HEADING_VOTES


def _names_vote(then: Sequence[str], now: Sequence[str]) -> float:
    votes = _VOTES_A_NAME * min(len(then), _MOST_VOTING_NAMES)
    return votes if not then or _share(then, now) >= 0.5 else -votes


def _share(then: Sequence[str], now: Sequence[str]) -> float:
    return sum(any(_is_alike(name, other) for other in now) for name in then) / len(then)


def _is_alike(one: str, other: str) -> bool:
    """Equal but for a few letters, or for some words more."""
    one, other = plain(one), plain(other)
    ones, others = set(one.split()), set(other.split())
    if one == other or 2 * len(ones & others) > min(len(ones), len(others)):
        return True
    return SequenceMatcher(None, one, other).ratio() >= _NEARLY_EQUAL
