"""For each kind of `Export`, the Playwright code that fails while the bug is there."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from appwalker.missions.conditions import WantedRequest, url_regex
from appwalker.records.page_condition import OF_A_FORM, PageCondition
from appwalker.records.step import Expectation, Step
from appwalker.secrets.redaction import REDACTED
from appwalker.views.steps import in_words
from appwalker_services.emitter.exports.actions import css, locator
from appwalker_services.emitter.exports.dialect import Dialect
from appwalker_services.emitter.exports.texts import quoted

STUCK_MS = 5000
"""How long an action may take where the bug is that it cannot be done."""


@dataclass
class Assertion:
    """Lines of code, by where they stand."""

    from_start: list[str] = field(default_factory=list)
    before_action: list[str] = field(default_factory=list)
    lead: int = 0
    """`before_action` stands this many actions earlier."""
    control: str = ""
    """A variable that `before_action` gives the action's locator."""
    instead: str = ""
    """Takes the action's place."""
    after: list[str] = field(default_factory=list)
    waits: bool = True
    """It says that something did not happen, so that thing is first given time to."""
    looks_at_page: bool = False


def assertion_for(code: Dialect, step: Step, cause: Step, suffix: str = "") -> Assertion:
    """`cause` is the action before the assertion. `suffix` keeps variables of several assertions apart."""
    if step.action_type not in ("assert_check", "assert_no_error"):
        return _condition(code, step, suffix)
    check = step.value or "" if step.action_type == "assert_check" else ""
    expect = step.expect or Expectation(check=check, category=check, cause="", message=check)
    writer = _Writer(code, expect, cause, suffix)
    if step.action_type == "assert_no_error" and not step.expect:
        return writer.any_error(step.value or "")
    write: Callable[[], Assertion] = getattr(writer, expect.traits.export or "beyond_playwright")
    return write()


def _condition(code: Dialect, step: Step, suffix: str) -> Assertion:
    """One of a mission's, which says what holds and not which bug is absent."""
    value = step.value or ""
    if condition := PageCondition.of(step):
        return _page_condition(code, condition, suffix)
    if step.action_type == "assert_request":
        wanted, answers = WantedRequest.of(value), f"answers{suffix}"
        watch = code.call("watch_answers", "page", *map(quoted, (wanted.method, wanted.url, wanted.status)))
        unanswered = quoted(f"No request {value} was answered")
        line = code.assert_that(code.call("is_answered", "page", answers), unanswered)
        return Assertion(from_start=[code.assign(answers, watch)], after=[line], waits=False)
    is_selector = step.action_type == "assert_selector"
    elements = css(code, value) if is_selector else code.method("page", "get_by_text", code.text(value))
    shown = f'expect({elements}.locator("visible=true"){code.first})'
    if step.action_type == "assert_url":
        calls = [code.call("expect_url", "page", quoted(url_regex(value)))]
    elif step.action_type == "assert_no_text":
        calls = ["settle()", code.method(shown, "to_be_hidden")]
    else:
        calls = [code.method(shown, "to_be_visible")]
    return Assertion(after=[code.do(call) for call in calls], waits=False, looks_at_page=True)


def _page_condition(code: Dialect, condition: PageCondition, suffix: str) -> Assertion:
    words = in_words([condition.step])[0]
    if condition.subject in OF_A_FORM:
        is_taken = code.name("is_taken") + suffix
        watch = code.call("watch_form", "page", "FIELD_VALUES", "SUCCESS_WORDS", "OBJECTION_WORDS")
        before = code.assign(is_taken, watch)
        line = code.assert_that(f"{is_taken}()", quoted(words), holds=condition.subject == "accepted")
    elif condition.subject == "download":
        downloads = f"downloads{suffix}"
        before = code.assign(downloads, code.call("watch_downloads", "page"))
        line = code.assert_that(
            code.call("is_downloaded", "page", downloads, code.text(condition.name)), quoted(words)
        )
    else:
        check = code.call("expect_that", "page", "READ_CONDITION", code.text(condition.written), "remembered")
        return Assertion(after=[code.comment(words), code.do(check)], waits=False, looks_at_page=True)
    return Assertion(before_action=[before], after=[line], waits=False, looks_at_page=True)


@dataclass
class _Writer:
    """Has a method for each kind of `Export`."""

    code: Dialect
    expect: Expectation
    cause: Step
    suffix: str

    def _fact(self, name: str) -> str:
        """The app says its secret where the finding says `[redacted]`."""
        parts = self.expect.facts.get(name, "").split(REDACTED)
        return self.code.text(" ".join(parts) if name == "error" else max(parts, key=len))

    def _route(self) -> str:
        return quoted(self.expect.facts.get("path", "").partition("#")[0].partition("?")[0])

    def _elements(self, default: str = "body") -> str:
        return css(self.code, self.expect.selector or default)

    def _watch(self, variable: str, watcher: str, *arguments: str) -> Assertion:
        variable += self.suffix
        start = self.code.assign(variable, self.code.call(watcher, "page", *arguments))
        return Assertion(from_start=[start], after=[self.code.assert_empty(variable)])

    def _on_page(self, condition: str, *, holds: bool) -> Assertion:
        line = self.code.assert_that(condition, quoted(self.expect.message), holds=holds)
        return Assertion(after=[line], looks_at_page=True)

    def _probe(self, elements: str, probe: str, *arguments: str, holds: bool = False) -> Assertion:
        return self._on_page(self.code.method(elements, "evaluate_all", probe, *arguments), holds=holds)

    def _effect(self, watcher: str, *, waits: bool) -> Assertion:
        code, control, effects = self.code, f"control{self.suffix}", f"effects{self.suffix}"
        return Assertion(
            before_action=[
                code.assign(control, locator(code, self.cause), awaited=False),
                code.assign(effects, code.call(watcher, control, "PAGE_CHANGES")),
            ],
            control=control,
            after=[code.assert_that(code.call("has_effect", "page", effects), quoted(self.expect.message))],
            waits=waits,
        )

    def any_error(self, part: str) -> Assertion:
        text = self.code.text(part)
        watches = [
            self._watch("errors", "watch_errors", text),
            self._watch("logged", "watch_console", text),
            self._watch("failures", "watch_failures", self.code.call("request_with", text)),
        ]
        return Assertion([one.from_start[0] for one in watches], after=[one.after[0] for one in watches])

    def no_error_thrown(self) -> Assertion:
        return self._watch("errors", "watch_errors", self._fact("error"))

    def no_error_logged(self) -> Assertion:
        return self._watch("logged", "watch_console", self._fact("error"))

    def no_such_error(self) -> Assertion:
        """Thrown or logged."""
        return self.any_error(self.expect.facts.get("error", ""))

    def policy_holds(self) -> Assertion:
        directive = self.expect.facts.get("directive", "")
        words = "Mixed Content" if "mixed" in directive.lower() else f"Content Security Policy {directive}"
        return self._watch("logged", "watch_console", quoted(words.strip()))

    def socket_opens(self) -> Assertion:
        path = self.expect.facts.get("path", "").replace("{id}", "")
        return self._watch("logged", "watch_console", quoted(f"WebSocket connection {path}".strip()))

    def request_succeeds(self) -> Assertion:
        if "path" not in self.expect.facts:
            return self.any_error("")
        status = self.expect.facts.get("status", "")
        wanted = self.code.call("request_to", self._fact("method"), self._route())
        return self._watch("failures", "watch_failures", wanted, *([status] if status.isdecimal() else []))

    def page_loads(self, *lowest_status: str) -> Assertion:
        """Any page that fails counts, as a link that is pointed at another missing page is still broken."""
        if "text" in self.expect.facts:  # the app's own router shows its page for missing routes
            return self.text_absent()
        watch = self._watch("failures", "watch_failures", self.code.name("page_load"), *lowest_status)
        if host := self.expect.facts.get("host"):
            watch.from_start.append(self.code.do(self.code.call("cut_off_host", "page", quoted(host))))
        return Assertion(before_action=watch.from_start, after=watch.after)

    def server_answers(self) -> Assertion:
        """A form that made the server fail may rightly be refused once it is fixed."""
        is_form = self.expect.facts.get("method", "GET") != "GET" or self.cause.role not in (None, "link")
        return self.page_loads("500") if is_form else self.page_loads()

    def graphql_succeeds(self) -> Assertion:
        return self._watch("errors", "watch_graphql_errors", self._route(), self._fact("error"))

    def control_responds(self) -> Assertion:
        return self._effect("watch_effects", waits=False)

    def control_reachable(self) -> Assertion:
        code = self.code
        is_page = self.cause.action_type == "open_url"
        control = self._elements() + code.first if is_page else locator(code, self.cause)
        trial = code.method(control, "click", trial=code.true, timeout=str(STUCK_MS))
        remark = code.comment("A trial click only checks that the pointer reaches the control.")
        if is_page:
            return Assertion(after=[remark, code.do(trial)])
        return Assertion(before_action=[remark], instead=trial, waits=False)

    def page_responds(self) -> Assertion:
        code = self.code
        assertion = self._on_page(code.call("is_responsive", "page"), holds=True)
        assertion.before_action = [code.do(code.method("page", "set_default_timeout", str(STUCK_MS)))]
        return assertion

    def content_shown(self) -> Assertion:
        line = self.code.do(self.code.call("expect_content", self._elements()))
        return Assertion(after=[line], looks_at_page=True)

    def loading_ends(self) -> Assertion:
        stays = self.code.call("stays", self._elements(), "IS_LOADING", self._fact("text"))
        return self._on_page(stays, holds=False)

    def text_absent(self) -> Assertion:
        if not self.expect.facts.get("text"):
            return self.beyond_playwright()
        wanted = f"[{self._fact('text')}, {self._fact('attribute')}]"
        return self._probe(self._elements(), "SHOWS_TEXT", wanted)

    def text_shown(self) -> Assertion:
        """In the page's text or in a field."""
        if not self.expect.facts.get("text"):
            return self.beyond_playwright()
        elements = self._elements("body, input, textarea")
        return self._probe(elements, "SHOWS_TEXT", f'[{self._fact("text")}, ""]', holds=True)

    def value_held(self) -> Assertion:
        return self._probe(self._elements("input"), "HOLDS_VALUE", self._fact("value"), holds=True)

    def form_filled(self) -> Assertion:
        return self._probe(css(self.code, self.expect.facts.get("fields", "input")), "HAS_VALUE", holds=True)

    def one_element(self) -> Assertion:
        return self._probe(self._elements(), "IS_ONE", holds=True)

    def rows_stay(self) -> Assertion:
        """Those that are there before the last `steps` steps, but for the walk's own."""
        before = f"before{self.suffix}"
        assertion = self._probe(self._elements(), "KEEPS_ROWS", before, holds=True)
        read = self.code.method(self._elements(), "evaluate_all", "OTHER_ROWS")
        assertion.before_action = [self.code.assign(before, read)]
        assertion.lead = int(self.expect.facts.get("steps", 1)) - 1
        return assertion

    def _facts(self) -> str:
        facts = {
            name: max(text.split(REDACTED), key=len)
            for name, text in self.expect.facts.items()
            if name != "rows"
        }
        return self.code.text(json.dumps(facts, ensure_ascii=False))

    def _of_rows(self, probe: str) -> Assertion:
        rows = css(self.code, self.expect.facts.get("rows", "tr"))
        return self._probe(rows, probe, self._facts(), holds=True)

    def rows_shown(self) -> Assertion:
        return self._of_rows("SHOWS_ROWS")

    def rows_ordered(self) -> Assertion:
        return self._of_rows("IS_IN_ORDER")

    def count_agrees(self) -> Assertion:
        return self._of_rows("COUNT_AGREES")

    def _changes(self, elements: str, *probe: str) -> Assertion:
        reading, before = self.code.method(elements, "evaluate_all", *probe), f"before{self.suffix}"
        assertion = self._on_page(f"{reading} != {before}", holds=True)
        assertion.before_action = [self.code.assign(before, reading)]
        return assertion

    def text_changes(self) -> Assertion:
        return self._changes(css(self.code, "body"), "TEXT_LIKE", self._facts())

    def control_changes(self) -> Assertion:
        return self._changes(locator(self.code, self.cause), "TOGGLE_STATE")

    def file_holds(self) -> Assertion:
        code, downloads = self.code, f"downloads{self.suffix}"
        holds = code.call("file_holds", "page", downloads, self._fact("present"), self._fact("delimiter"))
        return Assertion(
            before_action=[code.assign(downloads, code.call("watch_downloads", "page"))],
            after=[code.assert_that(holds, quoted(self.expect.message))],
            waits=False,
        )

    def text_not_added(self) -> Assertion:
        """No more lines match `pattern` than before the action, or than `allowed` more.

        With `objections`, there is no submit: the text may show where the page objects more often than that.
        """
        code, facts, before = self.code, self.expect.facts, f"shown{self.suffix}"
        if not facts.get("pattern"):
            return self.beyond_playwright()
        pattern, allowed = code.text(facts["pattern"]), facts.get("allowed", "")
        limit = f"{before} + {allowed}" if allowed.isdecimal() else before
        assertion = Assertion(waits=False, looks_at_page=True)
        if facts.get("objections", "").isdecimal():
            taken = code.call(
                "shows_without_objection", "page", pattern, "OBJECTION_WORDS", facts["objections"]
            )
        else:
            assertion.before_action = [code.assign(before, code.call("times_shown", "page", pattern))]
            taken = code.call("shows_more", "page", pattern, limit)
        if clock := facts.get("not_before"):
            assertion.from_start = [code.do(code.call("skip_before", quoted(clock)))]
        assertion.after = [code.assert_that(taken, quoted(self.expect.message), holds=False)]
        return assertion

    def asks_first(self) -> Assertion:
        code, dialogs, said = self.code, f"dialogs{self.suffix}", f"said{self.suffix}"
        asks = code.call("asks_or_offers", "page", dialogs, "ASKING_WORDS", said)
        return Assertion(
            before_action=[
                code.assign(dialogs, code.call("watch_dialogs", "page"), awaited=False),
                code.assign(said, code.call("times_said", "page", "ASKING_WORDS")),
            ],
            after=[code.assert_that(asks, quoted(self.expect.message))],
            waits=False,
        )

    def image_loads(self) -> Assertion:
        return self._probe(self._elements("img"), "IS_BROKEN_IMAGE")

    def texts_apart(self) -> Assertion:
        if not (self.expect.selector and self.expect.facts.get("other")):
            return self.beyond_playwright()
        return self._probe(self._elements(), "TEXT_OVERLAPS", self._fact("other"))

    def text_fits(self) -> Assertion:
        return self._probe(self._elements("body *"), "TEXT_IS_CLIPPED")

    def page_fits(self) -> Assertion:
        return self._probe(css(self.code, "html"), "SCROLLS_SIDEWAYS")

    def page_at_top(self) -> Assertion:
        return self._probe(css(self.code, "html"), "IS_SCROLLED_DOWN")

    def feedback_shown(self) -> Assertion:
        return self._effect("watch_feedback", waits=True)

    def failure_told(self) -> Assertion:
        """Also that the spinner stops and what was typed stays, where the finding says otherwise."""
        code, facts, is_told = self.code, self.expect.facts, self.code.name("is_told") + self.suffix
        watch = code.assign(is_told, code.call("watch_bad_news", "page", "LINES_WITH", "FAILURE_WORDS"))
        lines = [code.assert_that(f"{is_told}()", quoted(self.expect.message))]
        if spinner := facts.get("spinner"):
            stays = code.call("stays", css(code, spinner), "IS_LOADING", self._fact("waiting"))
            lines += self._on_page(stays, holds=False).after
        if facts.get("text"):
            lines += [code.do("settle()"), *self.text_shown().after]
        return Assertion(before_action=[watch], after=lines, waits=False, looks_at_page=True)

    def rule_holds(self) -> Assertion:
        code, breaches = self.code, f"breaches{self.suffix}"
        found = code.assign(breaches, code.call("breaches_of", "page", self._fact("rule")))
        return Assertion(after=[found, code.assert_empty(breaches)], looks_at_page=True)

    def by_eye(self) -> Assertion:
        message = f"No test can measure this, so look at the page. {self.expect.message}"
        return Assertion(after=[self.code.fail(quoted(message))], waits=False)

    def beyond_playwright(self) -> Assertion:
        """No export is declared, or facts are lacking. Passing in silence would call the bug fixed."""
        message = f"Only `appwalker replay` can judge this {self.expect.check} check; the steps were replayed"
        return Assertion(after=[self.code.fail(quoted(message))], waits=False)
