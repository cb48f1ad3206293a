"""The chart and the plain manifests, installed into a real API server."""

import json
import uuid

import pytest

from appwalker.runtime.metrics import SERVICES
from tests.deploy.cluster import Cluster
from tests.deploy.tools import CHART, ROOT, Refused, documents, of_kind, pods_of, values_in

pytestmark = pytest.mark.slow

WORKLOADS = "deployments,statefulsets,cronjobs,jobs"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def namespace(cluster):
    """One that admits only pods of the strictest security standard."""
    name = f"test-{uuid.uuid4().hex[:8]}"
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    cluster.create([{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}])
    return name


def install(cluster, namespace, values, release="appwalker"):
    arguments = ["--install", release, CHART, "--namespace", namespace, "--values", "-"]
    cluster.helm("upgrade", *arguments, input=json.dumps(values))


def admit_pods(cluster, namespace):
    """Ask for each workload's pod, as its controller would. Gives the workloads' names."""
    templates = pods_of(cluster.get(WORKLOADS, namespace))
    pods = []
    for name, template in templates.items():
        if template["metadata"]["labels"]["app.kubernetes.io/component"] in ("redis", "s3"):
            template["spec"]["volumes"].append({"name": "data", "persistentVolumeClaim": {"claimName": name}})
        metadata = template["metadata"] | {"name": name}
        pods.append({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]})
    cluster.create(pods, "--namespace", namespace, "--dry-run=server")
    return set(templates)


def named(*parts):
    return {f"appwalker-{part}" for part in parts}


def generated(cluster, namespace):
    return of_kind(cluster.get("secrets", namespace), "Secret")["appwalker-generated"]["data"]


def test_the_defaults_install_and_keep_their_secrets_through_upgrade_and_reinstall(cluster, namespace):
    install(cluster, namespace, {})
    assert admit_pods(cluster, namespace) == named(*SERVICES, "gateway", "redis", "s3")
    first = generated(cluster, namespace)
    assert set(first) == {"vaultKey", "redisPassword", "s3AccessKey", "s3SecretKey"}

    install(cluster, namespace, {"image": {"tag": "next"}, "s3": {"endpoint": "https://store.example.com"}})
    assert generated(cluster, namespace) == first

    cluster.helm("uninstall", "appwalker", "--namespace", namespace)
    install(cluster, namespace, {})
    assert generated(cluster, namespace) == first


def test_every_option_installs(cluster, namespace):
    install(cluster, namespace, values_in("everything"))

    assert admit_pods(cluster, namespace) == named(
        *SERVICES, "gateway", "redis", "s3", "walk-shop", "walk-blog", "prune"
    )
    others = cluster.get("scaledobjects,servicemonitors,prometheusrules,poddisruptionbudgets", namespace)
    assert set(of_kind(others, "ScaledObject")) == named(*SERVICES)
    assert set(of_kind(others, "PodDisruptionBudget")) == named(*SERVICES)
    assert set(of_kind(others, "ServiceMonitor")) == set(of_kind(others, "PrometheusRule")) == {"appwalker"}


def test_a_release_with_the_longest_name_installs_on_servers_of_its_own(cluster, namespace):
    install(cluster, namespace, values_in("own-servers") | {"prune": {"enabled": True}}, release="r" * 53)

    assert len(admit_pods(cluster, namespace)) == len(SERVICES) + 2


def test_the_plain_manifests_and_the_example_job_are_accepted(cluster, namespace):
    cluster.kubectl("apply", "--namespace", namespace, "--filename", ROOT / "k8s")
    cluster.create(documents((ROOT / "k8s/examples/submit-walk.yaml").read_text()), "--namespace", namespace)

    [job] = admit_pods(cluster, namespace) - named(*SERVICES, "gateway", "redis", "s3")
    assert job.startswith("appwalker-walk-")


def test_the_server_refuses_a_misspelt_field_and_a_pod_that_may_be_root(cluster, namespace):
    misspelt = {"defaults": {"volumes": [{"name": "extra", "emptyDirr": {}}]}}
    with pytest.raises(Refused, match="emptyDirr"):
        install(cluster, namespace, misspelt, release="misspelt")

    install(cluster, namespace, {"podSecurityContext": {"runAsNonRoot": False}})
    with pytest.raises(Refused, match="runAsNonRoot"):
        admit_pods(cluster, namespace)
