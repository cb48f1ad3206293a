"""Spends actions on what is new: turns a page's controls into the offers that no other page has made."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from appwalker.forms.choosing import marks_of
from appwalker.forms.leading import may_start_flow
from appwalker.records.exploration import Action
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import digest, mask
from appwalker_services.frontier.graph.routes import Routes
from appwalker_services.frontier.planning.coverage import CoverageTracker
from appwalker_services.frontier.planning.form_offers import FormOffers
from appwalker_services.frontier.planning.link_offers import LinkOffers, key_of
from appwalker_services.frontier.planning.links import address_of
from appwalker_services.frontier.planning.naming import Names
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority
from appwalker_services.frontier.planning.sampling import MAX_VARIANTS, SAMPLE_SIZE, by_novelty

PLACES_PER_CONTROL = 3
"""A control that is the same on this many routes is shared by them, and is not tried on a fourth. So is a
form that one route shows under this many headings."""
OPENERS_PER_ROUTE = 6
"""More buttons than this that promise a form are a list of something, such as an API's "POST /books"."""


class Planner:
    def __init__(self, job: WalkJob, routes: Routes, coverage: CoverageTracker) -> None:
        self.links = LinkOffers(job, routes, coverage)
        self.forms = FormOffers(job.config)
        self._seed = job.config.seed
        self._fills_forms = job.config.fuzz != "off"
        self._routes = routes
        self._coverage = coverage
        self._offered: set[str] = set()
        self._places_tried = Counter[str]()
        self._openers = Counter[str]()
        self._sampled = Counter[str]()
        self._variants: dict[str, set[str]] = defaultdict(set)

    def offers(self, page: Observation, node: Node) -> list[Offer]:
        route = self._routes.path(page.url)
        names = Names(page, route)
        groups: dict[str, list[Control]] = defaultdict(list)
        keys: dict[int, str] = {}
        offers: list[Offer] = []
        for control in page.controls:
            is_record = names.is_record(control)
            keys[id(control)] = key = names.member(control) if is_record else names.single(control)
            if control.obscured or (
                control.disabled and not (control.submits or self.forms.may_enable(control))
            ):
                key = key_of(address_of(control.href, page.url)) if control.href else key
                why = "it is behind a dialog or a banner" if control.obscured else "it is disabled"
                self._coverage.note(key, control, node, "unreachable", why)
            elif is_record:
                groups[names.group(control)].append(control)
            else:
                offers += self.links.single(control, node) if control.href else []
                offers += self._single(key, control, node, names)
        for group, members in groups.items():
            offers += self._sample(group, by_novelty(members, self._seed), keys, node, names)
        offers += self._unsent_forms(names, keys)
        if page.scrolls and self._is_new(key := digest(route, page.dialog, "scroll")):
            offers.append(Offer(Action(key=key, step=Step(action_type="scroll")), Priority.CONTROL))
        self._cover_fields(offers, page, node, keys)
        for offer in offers:
            self._keep_first_flow(offer, page, route)
        return offers

    def reload(self, page: Observation) -> list[Offer]:
        """Once for each route that a router has led to, since such a page may count on the one before."""
        if not page.has_address:
            return []
        key = digest(self._routes.path(page.url), "reload")
        return [Offer(Action(key=key, step=Step(action_type="reload")), Priority.CONTROL)] * self._is_new(key)

    def has_news(self, page: Observation) -> bool:
        """Whether it has a button or field that was never offered. Changes nothing."""
        names = Names(page, self._routes.path(page.url))
        own = (c for c in page.controls if not c.href and not names.is_record(c))
        return any(not c.obscured and names.single(c) not in self._offered for c in own)

    def _keep_first_flow(self, offer: Offer, page: Observation, route: str) -> None:
        """The same button in another row, or on the page that its own flow has led to, is a plain control."""
        action = offer.action
        fields = sorted(marks_of(page, action.form)) if action.is_flow else []
        same = digest(route, mask(action.step.target_label or ""), *map(mask, fields), action.flow)
        is_first = offer.priority.is_flow and self._is_new(same)
        self._openers[route] += (is_opener := is_first and action.flow == "open")
        if offer.priority.is_flow and (
            not is_first or (is_opener and self._openers[route] > OPENERS_PER_ROUTE)
        ):
            offer.priority, action.flow = Priority.CONTROL, "send" if action.is_flow else None
        action.uses_record = offer.priority is Priority.FLOW

    def _is_new(self, key: str) -> bool:
        is_new = key not in self._offered
        self._offered.add(key)
        return is_new

    def _single(self, key: str, control: Control, node: Node, names: Names) -> list[Offer]:
        if (control.href and control.gestures == ["click"]) or not self._is_new(key):
            return []
        if not (control.field or control.region) and (control.form or not control.dialog):
            same = names.in_any_section(control) if control.form else names.anywhere(control)
            self._places_tried[same := same + key.rpartition("-")[2]] += 1
            if self._places_tried[same] > PLACES_PER_CONTROL:
                why = "the same control was tried on other screens"
                self._coverage.note(key, control, node, "sampled_out", why)
                return []
        return self._actions(key, control, node, names)

    def _sample(
        self, group: str, members: Sequence[Control], keys: dict[int, str], node: Node, names: Names
    ) -> list[Offer]:
        variants, odd = self._variants[group], []
        is_first = not variants
        for control in members:
            if control.variant not in variants and len(variants) < MAX_VARIANTS:
                variants.add(control.variant)
                odd.append(control)
        usual = Counter(control.variant for control in members).most_common(1)[0][0]
        odd = [control for control in odd if not (is_first and control.variant == usual)]
        offers = self.links.sample([c for c in members if c.href], odd, group, node)
        for control in members:
            key = keys[id(control)]
            if (control.href and control.gestures == ["click"]) or key in self._offered:
                continue
            if self._sampled[group] < SAMPLE_SIZE or any(control is one for one in odd):
                self._sampled[group] += 1
                self._offered.add(key)
                offers += self._actions(key, control, node, names, only_click=self._sampled[group] > 2)
            else:
                self._coverage.note(key, control, node, "sampled_out", "others of its pattern were tried")
        return offers

    def _actions(
        self, key: str, control: Control, node: Node, names: Names, *, only_click: bool = False
    ) -> list[Offer]:
        offers: list[Offer] = []
        for gesture in control.gestures:
            if gesture != "click":
                if not only_click or "click" not in control.gestures:
                    action = Action(key=f"{key}/{gesture}", step=control.step(gesture))
                    offers.append(Offer(action, Priority.MENU if control.in_nav else Priority.CONTROL, [key]))
            elif control.field:
                offers += self.forms.for_choice(key, control)
            elif control.form and (control.submits or not control.disabled):
                first = control.submits and self._is_new(names.form(control))
                offers += self.forms.for_button(key, control, names.page, with_variations=first)
            elif self._fills_forms and (may_start_flow(control) or control.disabled):
                offers.append(opener := self.forms.for_opener(key, control))
                if control.in_nav and not control.disabled:  # it may as well lead to more pages
                    offers.append(Offer(Action(key=key, step=control.step("click")), Priority.MENU))
                    opener.action.key, opener.covers = f"{key}/flow", [key]
            elif not control.href:
                priority = Priority.MENU if control.in_nav or control.region == "notice" else Priority.CONTROL
                offers.append(Offer(Action(key=key, step=control.step("click")), priority))
        is_plain = not (control.href or control.field or control.region or names.is_record(control))
        has_form = any(one.action.fills or one.form for one in offers)
        if is_plain and "click" in control.gestures and not (has_form or control.disabled):
            offers += self.forms.with_nearby_choices(key, control, names.page)
        if offers:
            self._coverage.plan(key, control, node)
        elif control.disabled:
            self._offered.discard(key)
            self._coverage.note(key, control, node, "unreachable", "it is disabled")
        return offers

    def _unsent_forms(self, names: Names, keys: dict[int, str]) -> list[Offer]:
        """Fields with no button to send them, and a lone field whose script may listen for Enter."""
        page, offers = names.page, []
        for form in page.forms:
            fields = [control for control in page.fields_of(form.key) if not control.obscured]
            has_button = any(c.submits for c in page.controls if c.form == form.key)
            if not fields or (has_button and (len(fields) > 1 or form.action or form.method)):
                continue
            first = names.group(fields[0]) if names.is_record(fields[0]) else keys[id(fields[0])]
            if self._is_new(key := digest(first, len(fields), "enter")):
                offers += self.forms.for_enter(key, page, form.key, with_variations=not has_button)
        return offers

    def _cover_fields(self, offers: list[Offer], page: Observation, node: Node, keys: dict[int, str]) -> None:
        """A field is covered as the action that fills it is."""
        fields = {control.selector: control for control in page.controls if control.field}
        for offer in offers:
            for step in offer.action.fills:
                if control := fields.get(step.selector or ""):
                    offer.covers.append(keys[id(control)])
                    self._coverage.plan(keys[id(control)], control, node)
        for control in fields.values():
            self._coverage.note(keys[id(control)], control, node, "sampled_out", "it was left as it is")
