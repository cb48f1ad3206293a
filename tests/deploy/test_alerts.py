import re

import yaml

from tests.deploy.tools import ALERTS, HERE, ROOT, of_kind, render, run, values_in

CASES = HERE / "alert_cases.yaml"
NAMES = {rule["alert"] for rule in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]}


def test_each_alert_fires_when_it_should_and_not_otherwise():
    run("promtool", "test", "rules", CASES)

    checks = [
        check for case in yaml.safe_load(CASES.read_text())["tests"] for check in case["alert_rule_test"]
    ]
    assert {check["alertname"] for check in checks if check.get("exp_alerts")} == NAMES
    assert {check["alertname"] for check in checks if not check.get("exp_alerts")} == NAMES


def test_the_charts_rules_are_valid(tmp_path):
    rules = of_kind(render(values_in("everything")), "PrometheusRule")["appwalker"]["spec"]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))

    assert f"{len(NAMES)} rules found" in run("promtool", "check", "rules", tmp_path / "rules.yaml")


def test_the_manual_explains_each_alert():
    manual = (ROOT / "docs/operations.md").read_text()

    assert set(re.findall(r"^\| `(AppWalker\w+)`", manual, re.MULTILINE)) == NAMES
