import json
import os
from urllib.parse import urlsplit

import pytest
import yaml

from appwalker.runtime.metrics import SERVICES
from tests.deploy.containers import of_compose_service
from tests.deploy.node import Node
from tests.deploy.tools import ALERTS, DASHBOARD, ROOT, pods_of, render, run
from tests.support.requires import NO_OTHER_HOSTS


@pytest.fixture(scope="module")
def services():
    """As Compose itself reads the file. That needs no Docker."""
    arguments = ["--file", ROOT / "compose.yaml", "--env-file", os.devnull, "config", "--format", "json"]
    return json.loads(run("docker-compose", *arguments))["services"]


def mounted(service):
    """The text of each file from this repository, by its path in the container."""
    binds = [volume for volume in service["volumes"] if volume["type"] == "bind"]
    return {volume["target"]: (ROOT / volume["source"]).read_text() for volume in binds}


def test_no_port_is_published_beyond_loopback(services):
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", [])} == {"127.0.0.1"}


def test_the_servers_are_the_charts(services):
    for name in ("redis", "s3"):
        assert (
            services[name]["image"]
            == pods_of(render())[f"appwalker-{name}"]["spec"]["containers"][0]["image"]
        )


def test_prometheus_scrapes_every_worker_and_loads_the_alerts(services, tmp_path):
    files = mounted(services["prometheus"])
    for path, text in files.items():
        (tmp_path / path.removeprefix("/etc/prometheus/")).write_text(text)

    assert "rules found" in run("promtool", "check", "config", tmp_path / "prometheus.yml")
    assert ALERTS.read_text() in files.values()
    [found] = yaml.safe_load(files["/etc/prometheus/prometheus.yml"])["scrape_configs"][0]["dns_sd_configs"]
    assert {name: str(found["port"]) for name in found["names"]} == {
        name: port
        for name, each in services.items()
        if (port := each.get("environment", {}).get("APPWALKER_METRICS_PORT"))
    }


def test_grafana_is_given_prometheus_and_the_dashboard(services):
    files = mounted(services["grafana"])
    [source] = yaml.safe_load(files["/etc/grafana/provisioning/datasources/appwalker.yaml"])["datasources"]
    [provider] = yaml.safe_load(files["/etc/grafana/provisioning/dashboards/appwalker.yaml"])["providers"]
    home = services["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]

    url = urlsplit(source["url"])
    assert services[url.hostname]["ports"][0]["target"] == url.port
    assert home.startswith(provider["options"]["path"] + "/")
    assert files[home] == DASHBOARD.read_text()


@pytest.mark.slow
def test_every_worker_starts_and_passes_its_health_check(services):
    names = (*SERVICES, "gateway", "redis", "s3")
    containers = {name: of_compose_service(name, services[name]) for name in names}
    containers["actuator"].environment["APPWALKER_CHROMIUM_ARGS"] += f" '{NO_OTHER_HOSTS}'"
    containers["s3"].probes["readiness"] = {
        "httpGet": {"path": "/minio/health/cluster"},
        "timeoutSeconds": 10,
    }

    with Node(containers) as node:
        node.start("redis", "s3")
        node.start(*SERVICES, "gateway")

        node.kill("redis")
        assert not node.passes("frontier", "readiness")
