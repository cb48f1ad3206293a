"""Uses the record that a flow has made: finds it, searches for it, opens, edits and deletes it."""

from appwalker.forms.choosing import button_of, fields_in, forms_of
from appwalker.forms.filler import with_field
from appwalker.forms.meanings import is_search_box
from appwalker.records.evidence import Evidence, RecordStage
from appwalker.records.exploration import Action, Trial
from appwalker.records.flow import FlowKind, FlowOutcome, RecordUse
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE, tokens_in
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.rows import searches_for_token
from appwalker_services.actuator.jobs.expand.flow import FormPages, is_sound
from appwalker_services.actuator.jobs.expand.trials import Trials
from appwalker_services.actuator.jobs.own_records import moves
from appwalker_services.actuator.jobs.own_records.deleting import NO_CONTROL, Deletion
from appwalker_services.actuator.jobs.own_records.finding import Finder
from appwalker_services.actuator.jobs.own_records.views import RecordViews
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.submits import read_form

MAX_STEPS_TO_FORM = 2
"""Such as a row's menu, and "Edit" in it."""
NOT_SHOWN = "no page that was opened shows it"
_EDITED = " revised"
_MAX_PLACED = 12
_ENDS = 3
_OVER_BUDGET: tuple[FlowOutcome, str] = ("over_budget", "the walk ended first")


class RecordVisit(Finder):
    """The record is known by the run's token. Each step is a trial, so a fault on the way is a finding."""

    def __init__(
        self, session: Session, pages: FormPages, trials: Trials, action: Action, made: Trial, sent: Evidence
    ) -> None:
        super().__init__(session)
        self._pages = pages
        self._trials = trials
        self._action = action
        self._made = made
        self._views = RecordViews(session.surface, sent)
        self._steps = made.steps
        self._token = session.surface.placeholders.unique
        self._is_kept = made.stored or any(step.wrote for step in made.steps)
        self._list = ""
        """The address at which it was found."""
        self._is_sound = True
        self._stop = _OVER_BUDGET
        """Why it cannot go on, where the last step was not sound."""

    @property
    def is_found(self) -> bool:
        return bool(self._list)

    def begin(self, form_url: str) -> None:
        """On the page that the form led to, in the list above the form's address, or on another tab."""
        if self.look_here(self._steps):
            return
        page = self._surface.observed()
        above, guess = moves.list_above(page.url), moves.list_above(form_url)
        if guess and page.collections and not above and page.url.startswith(guess):
            guess = page.url  # the app has led on to its list, such as /parts/list from /parts/create
        for url in dict.fromkeys(filter(None, (above, guess))):
            link = self._link_to(url)
            if link and self._do(link) and (self.look_here(self._steps) or self._search_for_it()):
                return
        if says("create", self._made.steps[-1].target_label or ""):
            for tab in moves.other_tabs(self._surface.observed()):
                if not self._do(tab) or self.look_here(self._steps):
                    return

    def look_here(self, steps: list[Step]) -> bool:
        """`steps` have led to the present page. Where that shows the record, it is used."""
        if self._has_noted("find") or not self._is_shown():
            return False
        if self.is_found:  # on its own page so far
            if self._row() and not self._is_its_page(page := self._surface.observed()):
                self._list = page.url
                self._note("find", "done")
                self._views.note("listed", steps[len(self._made.steps) :])
            return False
        self._steps, self._is_sound = steps, True
        self._use(is_searched=False)
        return True

    def finish(self, *, is_listed: bool) -> None:
        """`is_listed`: the form promised a record, and not only a message to somebody."""
        config = self._surface.cache.job.config
        if not self.is_found:
            if is_listed:
                self._note("find", "blocked", NOT_SHOWN)
        elif (config.clean_up or config.disposable) and self._surface.driver.is_fit:
            self._delete()

    def act(self, step: Step) -> Acted:
        self._at = []
        rows = self._views.rows_before(step)
        acted = self._session.act(step, Capture.TRIAL)
        self._views.did(acted.step, rows)
        trial = self._trials.add(
            self._action, [acted], after=self._steps, sequel="revisit", known_look="none"
        )
        self._is_sound = is_sound(trial) and self._session.check_login(acted)
        is_held = trial.result == "leashed" or (trial.result == "done" and trial.reason)
        self._stop = ("leashed" if is_held else "blocked", trial.reason or "the app failed on the way")
        self._steps = trial.steps or self._steps
        return acted

    def _do(self, *steps: Step) -> bool:
        for step in steps:
            if not (self._surface.driver.is_fit and self._trials.has_room()):
                self._is_sound, self._stop = False, _OVER_BUDGET
                return False
            self.act(step)
            if not self._is_sound:
                return False
        return True

    def _use(self, *, is_searched: bool) -> None:
        page = self._surface.observed()
        self._list = page.url
        is_its_page = self._is_its_page(page)
        self._views.note("opened" if is_its_page else "listed", self._steps[len(self._made.steps) :])
        if is_its_page:
            self._note("open", "done")
        else:
            self._note("find", "done")
            if not (is_searched or self._search_keeps_it()):
                return
            self._edit(is_in_row=True)
            if self._is_sound:
                self._open()
        if self._is_sound and not self._has_noted("edit"):
            self._edit(is_in_row=False)
        if self._is_sound and self._surface.observed().dialog not in ("", page.dialog):
            self._do(Step(action_type="press", value="Escape"))
        if self._is_sound and not is_its_page:
            self._list_after_edit()

    def _list_after_edit(self) -> None:
        """Where the edit has ended on another page."""
        way, url = self._views.way_to("edited"), self._views.url_of("edited")
        link = self._link_to(self._list, must_last=True) if way and url != self._list else None
        if link and self._do(link):
            self._views.note("relisted", [link], after="edited")

    def _search(self) -> bool | None:
        """Whether the results show it. None where the page has no search of its own."""
        boxes = (one for one in self._surface.observed().controls if is_search_box(one) and not one.region)
        if not (box := next(filter(moves.is_usable, boxes), None)):
            return None
        return self._do(box.step("fill", UNIQUE), box.step("press", "Enter")) and self._is_shown()

    def _search_for_it(self) -> bool:
        """A long list has it on another page."""
        url = self._surface.observed().url
        if found := bool(self._search() and self._row()):
            self._use(is_searched=True)
            self._list = url
        return found

    def _search_keeps_it(self) -> bool:
        """A search need not look at the field that holds the token, so a miss only empties the box again."""
        if self._search() is not False:
            return True
        boxes = [one for one in self._surface.observed().controls if is_search_box(one) and not one.region]
        steps = [step for box in boxes[:1] for step in (box.step("fill", ""), box.step("press", "Enter"))]
        return self._is_sound and self._do(*steps)

    def _open(self) -> None:
        before, row = self._surface.observed(), self._row()
        if self._is_its_page(before):  # the edit has led there
            self._note("open", "done")
            return
        ways = [one for one in row if tokens_in(one.name) and not (one.field or moves.deletes(one))]
        ways += [one for one in row if one.href or says("opens_record", one.name or one.hints)]
        ways = [one for one in ways if "click" in one.gestures and not says("edit", one.name)]
        ways = [one for one in ways if tokens_in(one.name) or not moves.deletes(one)]
        ways = [one for one in ways if one.href or not says("row_menu", one.hints)]
        ways = [one for one in ways if not one.href or self._surface.scope.may_open(one.href)]
        if not (way := min(ways, key=lambda one: not one.href, default=None)):
            return
        if not self._do(way.step("click")):
            self._note("open", *self._stop)
        elif (page := self._surface.observed()).url != before.url or moves.brought_up(before, page):
            is_shown = self._is_shown() or self._form_of_it(page)
            self._note("open", *(("done", "") if is_shown else ("blocked", "its page does not show it")))
            # Any other link of the row may have filled a form for a new record, as "Copy" does.
            is_its_own = tokens_in(way.name) or says("opens_record", way.name or way.hints)
            if is_shown and (is_its_own or not self._form_of_it(page)):
                self._views.note("opened", [way.step("click")], after="listed")

    def _edit(self, *, is_in_row: bool) -> None:
        controls = self._row() if is_in_row else self._of_its_page()
        start: RecordStage = "listed" if is_in_row else "opened"
        steps: list[Step] = []
        for clicks in range(MAX_STEPS_TO_FORM + 1):
            page = self._with_present_values() if clicks else self._surface.observed()
            if form := self._form_of_it(page):
                # The form that adds may still hold what was typed.
                if steps or page.url != self._made.steps[-1].page_url:
                    self._views.note("form", steps, after=start)
                self._send_edit(page, *form)
                return
            edits = [one for one in controls if not one.field and says("edit", one.name or one.hints)]
            menus = [one for one in controls if not one.href and says("row_menu", f"{one.name} {one.hints}")]
            if not (way := next(iter(edits + menus), None)):
                break
            if not self._do(way.step("click")):
                self._note("edit", *self._stop)
                return
            steps.append(way.step("click"))
            controls = moves.brought_up(page, self._surface.observed())
            if not edits and not any(says("edit", one.name) for one in controls):
                self._do(Step(action_type="press", value="Escape"))
                break

    def _send_edit(self, page: Observation, key: str, field: Control) -> None:
        assert field.field
        value = field.field.value.replace(self._token, UNIQUE)
        has_room = " " in value and len(value) + len(_EDITED) < (field.field.max_length or 200)
        fills = [field.step("fill", value + _EDITED)] if has_room else []
        button = button_of(page, key)
        step = button.step("click") if button else field.step("press", "Enter")
        if not (sent := self._pages.send(self._action.key, (step, key), fills, self._steps)):
            self._note("edit", *_OVER_BUDGET)
            return
        _, attempt, trial = sent
        if fills and is_sound(trial):
            self._views.note_edit(attempt.acted.evidence, fills, len(trial.steps) - len(self._steps))
        self._is_sound, self._steps, trial.is_of_record = is_sound(trial), trial.steps or self._steps, True
        self._note("edit", *trial.end_of_sending("edit"))

    def _delete(self) -> None:
        way: list[Step] | None = (
            [] if self._surface.observed().url == self._list and self._is_shown() else None
        )
        if way is None and (link := self._link_to(self._list, must_last=True)):
            way = [link]
        if way is None or not (shown := self.times_shown(way, {self._token})):
            return
        names = (step.value or "" for step in self._made.filled if UNIQUE in (step.value or ""))
        deletion = Deletion(self, way, {self._token}, next(names, "").replace(UNIQUE, self._token))
        self._views.note("to_delete", [], after="listed")
        is_gone = deletion.carry_out(self._after_deleting)
        if is_gone or self.times_shown(way, {self._token}) < shown:
            self._note("delete", "done")
        elif deletion.obstacle not in ("", NO_CONTROL):
            self._note(
                "delete", "leashed" if "the leash" in deletion.obstacle else "blocked", deletion.obstacle
            )

    def _after_deleting(self, steps: list[Step]) -> None:
        """Also loads the list anew, where the app keeps its records: a row may only have been hidden."""
        if not (self._views.way_to("to_delete") is not None and self._is_sound):
            return
        self._views.note("deleted", steps, after="to_delete")
        is_loaded = self._surface.trail[-1].page_url != self._surface.observed().url == self._list
        again = Step(action_type="open_url", value=self._list)
        if self._is_kept and not is_loaded and self._has_noted("find") and self._do(again):
            self._views.note("deleted_and_loaded", [again], after="deleted")

    def _link_to(self, url: str, *, must_last: bool = False) -> Step | None:
        """A load loses what the app keeps in memory. Only a link of the frame is there on every page."""
        links = (one for one in self._surface.observed().controls if one.href == url and moves.is_usable(one))
        link = next((one for one in links if one.region or not must_last), None)
        if link and not (must_last and self._is_kept):
            return link.step("click")
        return Step(action_type="open_url", value=url) if self._is_kept else None

    def _is_its_page(self, page: Observation) -> bool:
        return moves.is_page_of(page, {self._token}) or self._form_of_it(page) is not None

    def _is_shown(self) -> bool:
        """Not only in a message that thanks for it, nor as what was searched for."""
        view = read_form(self._surface.driver, self._surface.page)
        if view.page is None:
            return False
        messages = [one.text for one in view.notices if one.is_boxed]
        lines = [line.strip() for line in view.text.splitlines() if self._token in line.lower()]
        lines = [one for one in lines if not (says("good", one) or any(text in one for text in messages))]
        if self._token in view.values.values() or searches_for_token(OutgoingRequest("GET", view.page.url)):
            lines = [one for one in lines if not any(f"{mark}{self._token}" in one for mark in "\"“'«")]
        return bool(lines) or self._form_of_it(view.page) is not None

    def _row(self) -> list[Control]:
        controls = [
            one for one in self._surface.observed().controls if moves.is_usable(one) and not one.region
        ]
        row = [one for one in controls if moves.is_in_row_of(one, {self._token})]
        # A short list shows no pattern, and a row's text is cut short. A new row comes first or last.
        for meaning in ("edit", "opens_record", "row_menu"):
            alike = [one for one in controls if says(meaning, one.name or one.hints)]
            if not any(one in row for one in alike):
                ends = alike[:_ENDS] + alike[_ENDS:][-_ENDS:]
                row += [one for one in self.placed(ends) if moves.is_in_row_of(one, {self._token})]
        return row

    def _of_its_page(self) -> list[Control]:
        """Nothing on a page that is no more than a list."""
        if not self._has_noted("open"):
            return []
        page = self._surface.observed()
        usable = [one for one in page.controls if moves.is_usable(one) and one.dialog == page.dialog]
        edits = [one for one in usable if not one.region and says("edit", one.name or one.hints)]
        placed = self.placed(edits[:_MAX_PLACED])
        return [one for one in placed if not one.record or moves.is_in_row_of(one, {self._token})]

    def _with_present_values(self) -> Observation:
        """A field tells what it held before the walk first typed in it, and one dialog may add and edit."""
        page = self._surface.observed()
        values = read_form(self._surface.driver, page).values
        controls = [
            with_field(c, value=values[c.selector]) if c.selector in values else c for c in page.controls
        ]
        return page.model_copy(update={"controls": controls})

    def _form_of_it(self, page: Observation) -> tuple[str, Control] | None:
        """The form that opened with the record's values, and the best of its fields to change."""
        for form in forms_of(page):
            fields = [one for one in fields_in(page, form.key) if not (one.obscured or is_search_box(one))]
            own = [one for one in fields if one.field and self._token in one.field.value]
            if own:
                return form.key, max(own, key=lambda one: bool(one.field and " " in one.field.value))
        return None

    def _has_noted(self, kind: FlowKind) -> bool:
        return any(one.kind == kind for one in self._made.uses)

    def _note(self, kind: FlowKind, outcome: FlowOutcome, reason: str = "") -> None:
        url = self._list or self._made.steps[-1].page_url or ""
        self._made.uses.append(RecordUse(kind=kind, url=url, outcome=outcome, reason=reason))
