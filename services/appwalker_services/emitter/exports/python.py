"""A test for pytest-playwright."""

import re
from collections.abc import Sequence

from appwalker.records.scenario import Scenario
from appwalker_services.emitter.exports.definitions import helpers_in, imports_for, probes, used_by
from appwalker_services.emitter.exports.dialect import Dialect
from appwalker_services.emitter.exports.screens import word_patterns
from appwalker_services.emitter.exports.texts import home_of, one_line, promise_of, quoted

_INDENT = " " * 4
_FILE = """\
# {title}
# Written by App Walker. {promise}
# To run it: pytest {file} [--base-url URL]
{imports}

WALKED_URL = {home}


{test}


{definitions}
"""
_TEST = """\
def test_{name}({fixtures}) -> None:
{body}


@pytest.fixture
def browser_context_args(browser_context_args: dict[str, Any], base_url: str | None) -> dict[str, Any]:
    return {{
        **browser_context_args,
{options}
    }}"""


class Python(Dialect):
    true = "True"
    false = "False"
    first = ".first"
    app_url = "base_url or WALKED_URL"
    session = 'os.environ.get("APPWALKER_SESSION") or None'
    size = '{{"width": {}, "height": {}}}'

    def name(self, name: str) -> str:
        return name

    def call(self, function: str, /, *arguments: str, **options: str) -> str:
        return f"{function}({', '.join([*arguments, *(f'{key}={value}' for key, value in options.items())])})"

    def function(self, body: str) -> str:
        return f"lambda: {body}"

    def do(self, action: str) -> str:
        return action

    def assign(self, variable: str, action: str, *, new: bool = True, awaited: bool = True) -> str:
        return f"{variable} = {action}"

    def unless(self, condition: str, lines: Sequence[str]) -> list[str]:
        return [f"if not {condition}:", *(_INDENT + line for line in lines)]

    def comment(self, text: str) -> str:
        return f"# {one_line(text)}"

    def assert_empty(self, variable: str) -> str:
        return f"assert {variable} == []"

    def assert_that(self, condition: str, message: str, *, holds: bool = True) -> str:
        return f"assert {'' if holds else 'not '}{condition}, {message}"

    def fail(self, message: str) -> str:
        return f"pytest.fail({message})"

    def file(self, scenario: Scenario, body: Sequence[str]) -> str:
        options = [("base_url", self.app_url), *self.context_options(scenario)]
        test = _TEST.format(
            name=scenario.name,
            fixtures="page: Page, base_url: str | None" if scenario.needs_login else "page: Page",
            body="\n".join(_INDENT + line if line else "" for line in body),
            options="\n".join(f'{_INDENT * 2}"{key}": {value},' for key, value in options),
        )
        imports, helpers = helpers_in("py")
        strings = {name: _as_string(name, code) for name, code in probes().items()}
        patterns = {name: f"{name} = {text}" for name, text in word_patterns().items()}
        definitions = "\n\n\n".join(used_by(test, helpers | strings | patterns))
        return _FILE.format(
            title=title_line(scenario),
            promise=promise_of(scenario),
            file=f"test_{scenario.name}.py",
            imports=imports_for(f"{test}\n{definitions}", imports),
            home=quoted(home_of(scenario)),
            test=test,
            definitions=definitions,
        )


def title_line(scenario: Scenario) -> str:
    """In a file's first lines, Python would take `coding: x` for the name of its encoding."""
    title = ("" if scenario.mission else "Bug: ") + one_line(scenario.title or scenario.name)
    return re.sub("coding(?=[:=])", "coding ", title)


def _as_string(name: str, probe: str) -> str:
    comment, _, function = probe.partition(f"const {name} = ")
    function = function.replace(": any", "").removesuffix(";")
    return f'{comment.replace("//", "#")}{name} = r"""{function}"""'
