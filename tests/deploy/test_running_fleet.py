"""The chart's containers as processes: they start, do a scheduled walk, and are scraped meanwhile."""

import contextlib
import json
import math
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
import redis

from appwalker.records.walk import Walk
from appwalker.runtime.metrics import SERVICES
from tests.deploy.containers import containers_of
from tests.deploy.node import Node
from tests.deploy.prometheus import Prometheus
from tests.deploy.tools import ALERTS, DASHBOARD, ROOT, documents, of_kind, render
from tests.support.requires import NO_OTHER_HOSTS
from tests.support.servers import until
from tests.support.sites import Site
from tests.support.ten_states import ten_states

pytestmark = pytest.mark.slow

REDIS, STORE, ACTUATOR, WALK = (f"appwalker-{part}" for part in ("redis", "s3", "actuator", "walk-plot"))
WORKERS = [f"appwalker-{service}" for service in SERVICES]
PANELS = [panel for panel in json.loads(DASHBOARD.read_text())["panels"] if panel["type"] != "row"]
GRAFANAS_VARIABLES = {"$fleet": "compose", "$__rate_interval": "10m", "$__range": "3h"}


@dataclass
class Fleet:
    node: Node
    site: Site
    manifests: list


@pytest.fixture(scope="module")
def fleet():
    with contextlib.closing(Site(ten_states())) as site:
        values = {
            "services": {
                "actuator": {
                    "browser": {"args": shlex.quote(NO_OTHER_HOSTS)},
                    "autoscaling": {"enabled": True, "prometheusUrl": "http://prometheus"},
                }
            },
            "schedules": {
                "plot": {
                    "schedule": "@daily",
                    "url": site.url,
                    "args": ["--fuzz", "valid"],
                    "config": 'app = "allotment"',
                }
            },
            "prune": {"enabled": True},
        }
        manifests = render(values)
        with Node(containers_of(manifests)) as node:
            node.start(REDIS, STORE)
            node.start(*WORKERS)
            yield Fleet(node, site, manifests)


@pytest.fixture(scope="module")
def prometheus(fleet, tmp_path_factory):
    ports = [fleet.node.ports[name] for name in WORKERS]
    with contextlib.closing(Prometheus(tmp_path_factory.mktemp("prometheus"), ports)) as prometheus:
        until(lambda: prometheus.total("appwalker_redis_up") == len(WORKERS), within_s=60)
        yield prometheus


@pytest.fixture(scope="module")
def walk(fleet, prometheus):
    """The scheduled walk, once Prometheus has seen it end."""
    job = fleet.node.run(WALK)
    assert job.returncode == 1, job.stderr
    until(lambda: prometheus.total("appwalker_walks_total"))
    return Walk.model_validate_json(fleet.node.path(WALK, "/tmp/out/walk.json").read_text())


def filled(query):
    return re.sub(r"\$\w+", lambda variable: GRAFANAS_VARIABLES[variable[0]], query)


def shown(prometheus, title):
    [target] = next(panel for panel in PANELS if panel["title"] == title)["targets"]
    return {next(iter(labels.values())): value for labels, value in prometheus.query(filled(target["expr"]))}


def test_every_probe_of_every_container_passes(fleet):
    for name in [REDIS, STORE, *WORKERS]:
        assert {"liveness", "readiness"} <= set(fleet.node.containers[name].probes)
        for probe in fleet.node.containers[name].probes:
            until(lambda name=name, probe=probe: fleet.node.passes(name, probe))


def test_a_scheduled_walk_takes_its_options_and_finds_the_bugs(walk):
    assert (walk.status, walk.app_name, walk.config.fuzz) == ("completed", "allotment", "valid")
    assert {"/tools", "/weather", "/seeds"} <= {finding.route_template for finding in walk.findings}


def test_a_jobs_second_pod_reports_the_same_walk_and_starts_no_other(fleet, walk):
    visits = len(fleet.site.hits)

    again = fleet.node.run(WALK)

    assert (again.returncode, again.stdout.split()[0]) == (1, walk.walk_id)
    assert len(fleet.site.hits) == visits


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: panel["title"])
def test_every_query_of_a_panel_has_data(prometheus, walk, panel):
    for target in panel["targets"]:
        query = filled(target["expr"])
        series = until(lambda query=query: [s for s in prometheus.query(query) if math.isfinite(s[1])])
        for labels, _ in series:
            assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) == set(labels), query


def test_the_dashboard_shows_what_the_walk_found(prometheus, walk):
    found = walk.totals.findings_by_severity.model_dump()
    fleets = prometheus.ask("label/fleet/values", **{"match[]": "appwalker_redis_up"})

    assert fleets == [GRAFANAS_VARIABLES["$fleet"]]
    until(lambda: shown(prometheus, "Workers") == dict.fromkeys(SERVICES, 1))
    until(lambda: shown(prometheus, "Findings") == found)
    until(lambda: shown(prometheus, "Walks") == {"completed": 1, "stopped": 0, "error": 0})


def test_the_alerts_read_series_that_exist_and_none_is_raised(prometheus, walk):
    for selector in set(re.findall(r"appwalker_\w+{[^}]*}", ALERTS.read_text())):
        until(lambda selector=selector: prometheus.query(selector))

    def states():
        return {(rule["health"], rule["state"]) for rule in prometheus.ask("rules")["groups"][0]["rules"]}

    until(lambda: states() == {("ok", "inactive")})


def test_the_pruning_job_runs_and_spares_a_new_walk(fleet, walk):
    job = fleet.node.run("appwalker-prune")

    assert job.returncode == 0, job.stderr
    assert list(fleet.node.path(STORE, "/data").glob(f"**/{walk.walk_id}/walk.json"))


def test_the_example_job_waits_on_the_queue_that_keda_reads_and_outlives_redis(fleet, prometheus, walk):
    node = fleet.node
    example = (ROOT / "k8s/examples/submit-walk.yaml").read_text()
    example = documents(example.replace("https://staging.example.com", f"{fleet.site.url}/pots"))
    secret = {
        k: v for k, v in node.containers[ACTUATOR].environment.items() if k.endswith(("KEY", "PASSWORD"))
    }
    node.containers |= containers_of(
        [*of_kind(fleet.manifests, "ConfigMap").values(), *example], {"appwalker": secret}
    )
    in_redis, in_prometheus = of_kind(fleet.manifests, "ScaledObject")[ACTUATOR]["spec"]["triggers"]
    queue = in_redis["metadata"]["listName"]
    demand = in_prometheus["metadata"]["query"].replace("qa/appwalker", GRAFANAS_VARIABLES["$fleet"])
    client = redis.Redis("127.0.0.1", node.ports[REDIS], password=secret["APPWALKER_REDIS_PASSWORD"])
    until(lambda: client.hlen(queue) == 0)
    node.kill(ACTUATOR)

    pool = ThreadPoolExecutor()
    job = pool.submit(node.run, "appwalker-walk-example")
    until(lambda: client.hlen(queue) == 1, within_s=60)
    until(lambda: prometheus.total(demand) == 1)

    node.kill(REDIS)
    assert not node.passes("appwalker-frontier", "readiness")
    assert node.passes("appwalker-frontier", "liveness")
    node.start(REDIS)
    assert client.hlen(queue) == 1

    node.start(ACTUATOR)
    assert job.result().returncode == 0, job.result().stderr
