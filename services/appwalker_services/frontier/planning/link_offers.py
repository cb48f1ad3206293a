"""Which of a page's links are followed."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from appwalker.records.exploration import Action
from appwalker.records.job import WalkJob
from appwalker.records.surface import Control
from appwalker.records.walk import HeldBack, RouteCoverage
from appwalker.text.masking import digest, mask
from appwalker.web.mistaken_hosts import is_path_as_host
from appwalker.web.scope import Scope
from appwalker.web.urls import origin_of
from appwalker_services.frontier.graph.routes import Routes
from appwalker_services.frontier.planning.coverage import CoverageTracker
from appwalker_services.frontier.planning.links import Links, VisitQuota, address_of, query_keys
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority
from appwalker_services.frontier.planning.sampling import SAMPLE_SIZE

MAX_SPARES = 5000
MAX_LABELS_PER_ADDRESS = 3
MAX_LINKS_PER_MISTAKEN_HOST = 3
SMALL_WALK = 100
"""A walk that has tried fewer controls has time for the difference. The clock must not decide."""
LEFT_OVER_ROUND = 12
_SAMPLED = "enough pages like its target were visited"


@dataclass(frozen=True)
class _Spare:
    node: Node
    control: Control
    url: str
    group: str | None
    quota: VisitQuota = VisitQuota.RECORD


class LinkOffers:
    def __init__(self, job: WalkJob, routes: Routes, coverage: CoverageTracker) -> None:
        self.scope = Scope.of(job)
        self.links = Links(routes)
        self.held: dict[str, HeldBack] = {}
        self._job = job
        self._routes = routes
        self._coverage = coverage
        self._spares: dict[str, _Spare] = {}
        self._labels: dict[str, set[str]] = {}
        self._failures = Counter[str]()
        self._named: dict[str, str] = {}
        self._unlike_at_last_round = -1
        self._mistaken: dict[str, set[str]] = defaultdict(set)

    def adopt(self, url: str) -> None:
        """The start URL has led to this origin."""
        self.scope = Scope([*self.scope.origins, url], self._job.config.exclude)
        self._routes.home_origin = origin_of(url)

    def single(self, control: Control, node: Node) -> list[Offer]:
        if self._is_mistaken(control):
            return self._prove_mistake(control, node)
        if (url := self._target(control, node)) is None:
            return []
        if control.in_nav:
            self._routes.keep_literal(url)
        if url in self.links.claimed:
            return self._again(control, node, url)
        self._labels[url] = {mask(control.name)}
        quota = VisitQuota.MENU if control.in_menu else VisitQuota.CONTENT
        return self._offer(_Spare(node, control, url, None, quota), quota)

    def sample(
        self, members: Sequence[Control], odd: Sequence[Control], group: str, node: Node
    ) -> list[Offer]:
        """`odd` members are built unlike any that was tried."""
        offers: list[Offer] = []
        for control in members:
            if self._is_mistaken(control):
                offers += self._prove_mistake(control, node)
                continue
            if (url := self._target(control, node)) is None or url in self.links.claimed:
                continue
            spare = _Spare(node, control, url, group)
            if any(control is one for one in odd):
                offers += self._offer(spare, VisitQuota.ALWAYS)
            else:
                has_room = len(offers) < SAMPLE_SIZE or self._is_new_filter(spare)
                offers += self._offer(spare, VisitQuota.RECORD if has_room else None)
        return offers

    def give_up(self, href: str) -> None:
        """The link could not be clicked. One to the same address on another page may be."""
        url = address_of(href)
        self._failures[url] += 1
        if self._failures[url] < MAX_LABELS_PER_ADDRESS:
            self.links.claimed.discard(url)
            self.links.owed.add(url)

    def reconsider(self) -> Iterator[tuple[Node, Offer]]:
        """Once the samples are in: links whose pages have not proved alike get their turn."""
        taken = Counter[str | None]()
        for spare in list(self._spares.values()):
            if spare.url in self.links.claimed:
                del self._spares[spare.url]
            elif spare.group is None or taken[spare.group] < SAMPLE_SIZE:
                for offer in self._offer(spare, spare.quota):
                    taken[spare.group] += 1
                    yield spare.node, offer

    def left_over(self, most: int) -> Iterator[tuple[Node, Offer]]:
        """Once all else is done: some links that were sampled out, and more while their pages are unlike."""
        if (unlike := self.links.unlike_pages()) <= self._unlike_at_last_round:
            return
        self._unlike_at_last_round = unlike
        size = max(LEFT_OVER_ROUND, SMALL_WALK - self._coverage.counts()["tried"])
        by_route: dict[str, list[_Spare]] = defaultdict(list)
        for spare in self._spares.values():
            if spare.node.depth < self._job.config.max_depth and self.links.is_unseen(spare.url):
                by_route[self._routes.path(spare.url)].append(spare)
        # A short list can be finished, and is the likeliest to be written by hand.
        spares = (spare for alike in sorted(by_route.values(), key=len) for spare in alike)
        for spare in islice((one for one in spares if self.links.is_unseen(one.url)), min(size, most)):
            self.links.claim(spare.url)
            action = Action(key=key_of(spare.url), step=spare.control.step("click"), href=spare.control.href)
            yield spare.node, Offer(action, Priority.SAMPLE, [self._key_of(spare)], spare.group is not None)

    def unvisited(self, visited: set[str]) -> list[RouteCoverage]:
        """`visited` holds path templates."""
        missed = {self._routes.path(url): url for url in reversed(self._named.values())}
        return [
            RouteCoverage(route_template=route, url=url, visited=False)
            for route, url in sorted(missed.items())
            if route not in visited
        ]

    def _is_mistaken(self, control: Control) -> bool:
        return is_path_as_host(control) and not self.scope.allows_origin(control.href or "")

    def _prove_mistake(self, control: Control, node: Node) -> list[Offer]:
        """The click shows whether a script knows better. The leash lets no request out to that host."""
        url = control.href or ""
        tried = self._mistaken[origin_of(url)]
        if url in tried or len(tried) >= MAX_LINKS_PER_MISTAKEN_HOST:
            self._coverage.note(key_of(url), control, node, "sampled_out", "links like it were tried")
            return []
        tried.add(url)
        self._coverage.plan(key_of(url), control, node)
        return [Offer(Action(key=key_of(url), step=control.step("click"), href=url), Priority.LINK)]

    def _target(self, control: Control, node: Node) -> str | None:
        url = address_of(control.href or "", node.url)
        if url.startswith(("blob:", "data:")) or self.scope.may_open(url):
            if url.startswith("http"):
                self._named.setdefault(self._routes.path(url), url)
            return url
        origin = origin_of(url)
        if not url.startswith("http"):
            reason = "it opens another program"
        elif self.scope.allows_origin(url):
            reason = "--exclude rules it out"
        else:
            reason, flag = "it leads outside the app", f"--allow-origin {shlex.quote(origin)}"
            held = HeldBack(kind="control", what=f"links to {origin}", url=node.url, reason=reason, flag=flag)
            self.held.setdefault(origin, held)
        self._coverage.note(key_of(url), control, node, "leashed", reason)
        return None

    def _offer(self, spare: _Spare, quota: VisitQuota | None) -> list[Offer]:
        url, control = spare.url, spare.control
        is_repeat = url not in self.links.owed and self.links.only_leads_back(url, spare.node.url)
        if quota is None or is_repeat or not self.links.wants(url, quota):
            self._coverage.note(self._key_of(spare), control, spare.node, "sampled_out", _SAMPLED)
            if len(self._spares) < MAX_SPARES and not is_repeat:
                self._spares.setdefault(url, spare)
            return []
        is_in_menu = quota is VisitQuota.MENU and not query_keys(url)
        is_first = is_in_menu or self.links.is_new_place(url) or self._is_new_filter(spare)
        priority = Priority.LINK if is_first else Priority.SAMPLE
        self.links.claim(url)
        self._coverage.plan(key_of(url), control, spare.node)
        action = Action(key=key_of(url), step=control.step("click"), href=control.href)
        return [Offer(action, priority, among_records=spare.group is not None)]

    def _key_of(self, spare: _Spare) -> str:
        """Rows whose links carry the list's own filters along are the same rows."""
        is_row = spare.group and "{" in self._routes.path(spare.url)
        return key_of(spare.url.partition("?")[0] if is_row else spare.url)

    def _is_new_filter(self, spare: _Spare) -> bool:
        """Whether it sorts, filters or pages its own page by a key that has had no try."""
        is_own = self._routes.path(spare.url) == self._routes.path(spare.node.url)
        return is_own and bool(self.links.new_keys(spare.url))

    def _again(self, control: Control, node: Node, url: str) -> list[Offer]:
        """Another link to a known page may be dead or covered all the same."""
        labels, label = self._labels.setdefault(url, set()), mask(control.name)
        is_here = url == address_of(node.url, node.url)
        if label in labels or len(labels) >= MAX_LABELS_PER_ADDRESS or is_here:
            return []
        labels.add(label)
        key = digest(url, label)
        self._coverage.plan(key, control, node)
        return [Offer(Action(key=key, step=control.step("click"), href=control.href), Priority.REPEATED_LINK)]


def key_of(url: str) -> str:
    return "link-" + digest(url)
