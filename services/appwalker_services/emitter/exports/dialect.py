"""What differs between Playwright's Python and TypeScript. Names are given as Python has them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from appwalker.records.scenario import Scenario
from appwalker.text.days import DAY, offset_of
from appwalker_services.emitter.exports.texts import SECRET_VARIABLES, quoted, split_placeholders


class Dialect(ABC):
    """All arguments but those of `text` and `comment` are code."""

    true: str
    false: str
    first: str
    """What narrows a locator to its first match."""
    app_url: str
    """The base URL, inside a test."""
    session: str
    """The path of a saved login, from the environment."""
    size: str
    """A viewport, to be formatted with its width and height."""

    def text(self, text: str, *, secrets: bool = False) -> str:
        parts = split_placeholders(text, secrets=secrets)
        codes = [self._placeholder(part) if i % 2 else quoted(part) for i, part in enumerate(parts) if part]
        return " + ".join(codes) or '""'

    def _placeholder(self, placeholder: str) -> str:
        if DAY.fullmatch(placeholder):
            return self.call("days_from_today", str(offset_of(placeholder)))
        if placeholder not in SECRET_VARIABLES:
            return "unique"
        secret = self.call("secret", quoted(SECRET_VARIABLES[placeholder]))
        return self.call("one_time_code", secret) if placeholder == "{{totp}}" else secret

    def method(self, owner: str, method: str, /, *arguments: str, **options: str) -> str:
        return f"{owner}.{self.call(method, *arguments, **options)}"

    def context_options(self, scenario: Scenario) -> list[tuple[str, str]]:
        screen = scenario.viewport
        zones = [step.value or "" for step in scenario.steps if step.action_type == "time_zone"]
        options = {
            "viewport": self.size.format(screen.width, screen.height),
            "is_mobile": screen.mobile and self.true,
            "has_touch": screen.mobile and self.true,
            "user_agent": screen.user_agent and quoted(screen.user_agent),
            "locale": scenario.locale and quoted(scenario.locale),
            "timezone_id": quoted(zones[0]) if zones else "",
            "ignore_https_errors": scenario.insecure and self.true,
            "storage_state": scenario.needs_login and self.session,
        }
        return [(self.name(key), value) for key, value in options.items() if value]

    @abstractmethod
    def name(self, name: str) -> str: ...

    @abstractmethod
    def call(self, function: str, /, *arguments: str, **options: str) -> str: ...

    @abstractmethod
    def function(self, body: str) -> str: ...

    @abstractmethod
    def do(self, action: str) -> str: ...

    @abstractmethod
    def assign(self, variable: str, action: str, *, new: bool = True, awaited: bool = True) -> str: ...

    @abstractmethod
    def unless(self, condition: str, lines: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def comment(self, text: str) -> str: ...

    @abstractmethod
    def assert_empty(self, variable: str) -> str: ...

    @abstractmethod
    def assert_that(self, condition: str, message: str, *, holds: bool = True) -> str: ...

    @abstractmethod
    def fail(self, message: str) -> str: ...

    @abstractmethod
    def file(self, scenario: Scenario, body: Sequence[str]) -> str:
        """The whole test file around the lines of the test."""
