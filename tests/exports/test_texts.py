import ast
import json
import re
import subprocess

import pytest
import yaml

from appwalker.records.base import Point
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.storage.scenario_files import load_scenarios
from appwalker.views.steps import in_words
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.exports.texts import quoted
from tests.exports.shop import CASES, PASSWORD, click, expecting, fill, scenario_of
from tests.support.requires import program

APP = "http://localhost:3000"
CODE_LOOKALIKES = [
    '"); print("ran',
    "''' \"\"\" \\",
    "one\nprint('two')\r\n// three */ four",
    "line\u2028print('next')\x00\x1b[31m",
    "`${1 + 1}` {name} {{password}} %s",
    "coding: latin-1",
    "key: [a, b]\n---\n- launchApp",
    "注文一覧 😀",
]


def saying(words):
    check = expecting("leaked_value", f'[title="{words}"]', text=words)
    check.expect.message = words
    steps = [
        Step(action_type="open_url", value=f"{APP}/?q={words}"),
        fill(words, words.replace("{{password}}", "")),
        click(words),
        Step(action_type="hover", target_label=words),
        check,
    ]
    return export_files(Scenario(name="a", title=words, app_url=APP, steps=steps))


def flow_of(scenario):
    text = export_files(scenario)[f"{scenario.name}.maestro.yaml"]
    return text, *yaml.safe_load_all(text)


def shape_of_python(source):
    tree = ast.parse(source.encode())
    return [type(node) for node in ast.walk(tree)], {getattr(node, "value", None) for node in ast.walk(tree)}


@pytest.mark.parametrize("words", CODE_LOOKALIKES)
def test_page_text_stays_text_in_python(words):
    shape, values = shape_of_python(saying(words)["test_a.py"])
    assert shape == shape_of_python(saying("plain")["test_a.py"])[0]
    assert words in values


def test_page_text_stays_text_in_typescript():
    def shape(source):
        code = re.sub(r'^ *//[^\n\r\u2028\u2029]*|"(?:\\.|[^"\\\n\r])*"', "_", source, flags=re.MULTILINE)
        return code.partition("\n});\n\n_")[0]

    for words in CODE_LOOKALIKES:
        assert shape(saying(words)["a.spec.ts"]) == shape(saying("plain")["a.spec.ts"])
    script = f"console.log(JSON.stringify([{', '.join(map(quoted, CODE_LOOKALIKES))}]))"
    assert json.loads(subprocess.check_output([program("node")], input=script.encode())) == CODE_LOOKALIKES


@pytest.mark.parametrize("words", CODE_LOOKALIKES)
def test_page_text_stays_text_in_maestro(words):
    def shape(text):
        header, commands = yaml.safe_load_all(text)
        return list(header), [command if isinstance(command, str) else list(command) for command in commands]

    text = saying(words)["a.maestro.yaml"]
    assert shape(text) == shape(saying("plain")["a.maestro.yaml"])
    commands = "\n".join(line for line in text.splitlines() if not line.startswith("#"))
    assert not re.search(r"(?<!\\)\$\{", commands)


def test_secrets_are_read_from_variables(monkeypatch):
    monkeypatch.setenv("APPWALKER_PASSWORD", PASSWORD)
    files = export_files(scenario_of("console_error_behind_a_login", "broken"))
    for name, text in files.items():
        assert PASSWORD not in text
        assert ("{{password}}" if name.endswith(".json") else "APPWALKER_PASSWORD") in text


def test_a_label_cannot_call_for_a_secret():
    assert not any("APPWALKER_PASSWORD" in text for text in saying("{{password}}").values())


@pytest.mark.parametrize("name", CASES)
def test_the_json_file_reads_back_as_the_same_scenario(name, tmp_path):
    scenario = scenario_of(name, "broken")
    (tmp_path / "one.json").write_text(export_files(scenario)[f"{scenario.name}.json"])
    assert load_scenarios(tmp_path / "one.json") == [scenario]


def test_a_maestro_flow_opens_the_page_acts_and_asserts():
    steps = [
        Step(action_type="open_url", value=f"{APP}/basket"),
        Step(action_type="fill", selector="#count", value="2.5"),
        click("Sum (net)"),
        expecting("leaked_value", text="NaN"),
    ]
    text, header, commands = flow_of(Scenario(name="a", title="NaN in the basket", app_url=APP, steps=steps))
    assert header == {"url": f"{APP}/basket", "name": "NaN in the basket"}
    assert [one for one in commands if "scrollUntilVisible" not in one] == [
        {"launchApp": {"clearState": True}},
        {"tapOn": {"css": "#count"}},
        {"eraseText": 300},
        {"inputText": "2.5"},
        {"tapOn": {"text": r"\s*Sum\s+\(net\)\s*"}},
        {"assertNotVisible": {"text": ".*(?-i:NaN).*"}},
    ]
    assert "may pass" not in text


def test_a_maestro_flow_says_what_it_cannot_see_or_block():
    text, _, commands = flow_of(scenario_of("exception", "broken"))
    assert commands[-1] == {"tapOn": {"text": r"\s*Go\s*"}}
    assert "may pass while it is there" in text
    assert "cannot block the requests" in text


def test_a_check_that_only_app_walker_knows_never_passes():
    steps = [Step(action_type="open_url", value=APP), expecting("house_style")]
    files = export_files(Scenario(name="a", steps=steps))
    assert 'pytest.fail("Only `appwalker replay` can judge' in files["test_a.py"]
    assert 'throw new Error("Only `appwalker replay` can judge' in files["a.spec.ts"]


def test_a_point_is_carried_by_every_export_and_by_the_words():
    aimed = Step(action_type="click", selector="#board", target_label="East", point=Point(x=40, y=12.4))
    scenario = Scenario(name="aim", app_url="http://localhost:3000", steps=[aimed])
    files = export_files(scenario)
    assert 'locator("#board").first.click(position={"x": 40, "y": 12.4})' in files["test_aim.py"]
    assert 'locator("#board").first().click({ position: {"x": 40, "y": 12.4} })' in files["aim.spec.ts"]
    assert list(yaml.safe_load_all(files["aim.maestro.yaml"]))[1][-1] == {
        "tapOn": {"css": "#board", "point": "40,12"}
    }
    assert Scenario.model_validate_json(files["aim.json"]).steps == [aimed]
    assert in_words([aimed]) == ['Click "East" at the point (40, 12) of #board']
