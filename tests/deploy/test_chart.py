import json
import tomllib

import pytest

from appwalker.runtime.metrics import SERVICES
from appwalker.settings import Settings, variable
from tests.deploy.containers import containers_of
from tests.deploy.tools import (
    CHART,
    DASHBOARD,
    ROOT,
    Refused,
    documents,
    of_kind,
    pods_of,
    render,
    run,
    values_in,
)


def container(manifests, part):
    return pods_of(manifests)[f"appwalker-{part}"]["spec"]["containers"][0]


def plain_variables(manifests, part):
    return {each["name"]: each.get("value") for each in container(manifests, part)["env"]}


def test_the_chart_lints_and_has_the_packages_version():
    run("helm", "lint", "--strict", CHART)

    [chart] = documents((CHART / "Chart.yaml").read_text())
    assert chart["appVersion"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_the_plain_manifests_are_what_the_chart_gives(tmp_path):
    run("helm", "version")
    run("sh", ROOT / "scripts/render-k8s.sh", tmp_path / "fresh.yaml")
    committed = documents((ROOT / "k8s/appwalker.yaml").read_text())

    assert committed == documents((tmp_path / "fresh.yaml").read_text()), "run `make k8s`"
    assert not of_kind(committed, "Secret")
    [example] = pods_of(documents((ROOT / "k8s/examples/submit-walk.yaml").read_text())).values()
    assert example["spec"]["containers"][0]["image"] == container(committed, "frontier")["image"]


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("imag.tag=1", "imag"),
        ("services.actuatr.replicas=1", "actuatr"),
        ("services.actuator.replica=1", "replica"),
        ("services.actuator.browser.count=0", "count"),
        ("services.emitter.browser.count=1", "browser"),
        ("defaults.resources.limit.memory=1Gi", "limit"),
        ("defaults.resources.limits.memroy=1Gi", "memroy"),
        ("defaults.tmpSize=1GB", "tmpSize"),
        ("securityContext.readOnlyRootFileSystem=true", "readOnlyRootFileSystem"),
        ("metrics.port=99999", "port"),
        ("gateway.ingress.enabled=true", "gateway.ingress.host"),
        ("schedules.shop.url=http://shop", "schedule"),
        ("schedules.shop.schedule=nightly,schedules.shop.url=http://shop", "schedule"),
        ("secrets.s3AccessKey.name=store", "secrets.s3SecretKey"),
        ("defaults.autoscaling.enabled=true,services.actuator.replicas=11", "maxReplicas"),
        ("redis.url=redis:6379", "redis.url"),
        ("redis.url=redis://:hunter2@redis:6379", "secrets.redisPassword"),
        ("s3.endpoint=https://key:hunter2@store", "s3.endpoint"),
        ("s3.endpoint=https://store/bucket", "s3.bucket"),
        ("model.name=small", "model.baseUrl"),
        ("model.name=small,model.baseUrl=https://key:hunter2@models/v1", "secrets.modelApiKey"),
    ],
)
def test_a_wrong_value_is_refused_by_name(setting, complaint):
    with pytest.raises(Refused, match=complaint) as refusal:
        run("helm", "template", CHART, "--set", setting)

    assert "hunter2" not in str(refusal.value)


def test_every_pod_is_confined_and_bounded():
    for name, pod in pods_of(render(values_in("everything"))).items():
        [only] = pod["spec"]["containers"]
        assert only["securityContext"]["readOnlyRootFilesystem"], name
        assert only["resources"]["requests"]["cpu"] and only["resources"]["limits"]["memory"], name
        assert pod["spec"]["automountServiceAccountToken"] is False, name
        assert pod["spec"]["enableServiceLinks"] is False, name


def test_only_the_actuator_has_shared_memory():
    pods = pods_of(render())
    volumes = {name: {each["name"]: each for each in pod["spec"]["volumes"]} for name, pod in pods.items()}

    assert [name for name in pods if "shm" in volumes[name]] == ["appwalker-actuator"]
    assert volumes["appwalker-actuator"]["shm"]["emptyDir"] == {"medium": "Memory", "sizeLimit": "1Gi"}
    assert {"name": "shm", "mountPath": "/dev/shm"} in container(render(), "actuator")["volumeMounts"]


def test_a_services_own_values_win_even_where_they_are_zero_or_false():
    own = {"replicas": 0, "disruptionBudget": {"enabled": False}, "env": {"APPWALKER_DRAIN_S": 3}}
    defaults = {"replicas": 3, "env": {"APPWALKER_MAX_STATES": 5_000_000}}
    manifests = render({"defaults": defaults, "services": {"emitter": own}})

    replicas = {name: each["spec"]["replicas"] for name, each in of_kind(manifests, "Deployment").items()}
    assert (replicas["appwalker-emitter"], replicas["appwalker-deduper"]) == (0, 3)
    assert "appwalker-emitter" not in of_kind(manifests, "PodDisruptionBudget")
    assert plain_variables(manifests, "emitter")["APPWALKER_DRAIN_S"] == "3"
    assert plain_variables(manifests, "emitter")["APPWALKER_MAX_STATES"] == "5000000"
    assert plain_variables(manifests, "deduper")["APPWALKER_DRAIN_S"] == "25"


def test_a_changed_setting_restarts_the_workers_and_not_the_servers():
    before, after = pods_of(render()), pods_of(render({"s3": {"bucket": "other"}}))

    restarted = {name for name in before if before[name] != after[name]}
    assert restarted == {f"appwalker-{part}" for part in (*SERVICES, "gateway")}


def test_the_ingress_leads_to_a_gateway_that_knows_its_address_and_its_limits():
    manifests = render(values_in("everything"))
    [rule] = of_kind(manifests, "Ingress")["appwalker-gateway"]["spec"]["rules"]
    backend = rule["http"]["paths"][0]["backend"]["service"]
    [port] = of_kind(manifests, "Service")[backend["name"]]["spec"]["ports"]

    assert (port["name"], port["targetPort"]) == (backend["port"]["name"], "http")
    assert container(manifests, "gateway")["ports"] == [{"name": "http", "containerPort": 8750}]
    variables = plain_variables(manifests, "gateway")
    assert variables["APPWALKER_PUBLIC_URL"] == f"https://{rule['host']}"
    assert variables["APPWALKER_ALLOW_HOSTS"] == "*.example.com,10.1.0.0/16"
    assert variables["APPWALKER_DENY_HOSTS"] == "appwalker-gateway:8750"


def test_existing_secrets_and_servers_reach_a_workers_settings(monkeypatch):
    manifests = render(values_in("own-servers"))
    assert not of_kind(manifests, "Secret") and not of_kind(manifests, "StatefulSet")
    secrets = {
        "vault": {"vaultKey": "vault"},
        "redis": {"password": "master", "sentinel": "sentinel"},
        "store": {"s3AccessKey": "access", "s3SecretKey": "secret"},
        "authority": {"ca.crt": "for redis", "store.pem": "for the store"},
    }

    actuator = containers_of(manifests, secrets)["appwalker-actuator"]
    assert set(actuator.environment) <= {variable(field) for field in Settings.model_fields}
    for name, value in actuator.environment.items():
        monkeypatch.setenv(name, value)
    settings = Settings()

    hidden = ("vault_key", "redis_password", "redis_sentinel_password", "s3_access_key", "s3_secret_key")
    values = [getattr(settings, field).get_secret_value() for field in hidden]
    assert values == ["vault", "master", "sentinel", "access", "secret"]
    assert (settings.s3_bucket, settings.s3_region, settings.s3_prefix) == ("walks", "eu-west-1", "teams/web")
    assert actuator.files[str(settings.redis_ca_file)] == "for redis"
    assert actuator.files[str(settings.s3_ca_file)] == "for the store"


def test_the_models_key_reaches_only_the_pods_that_call_it():
    manifests = render(values_in("everything") | {"secrets": {"modelApiKey": {"name": "model"}}})
    parts = (*SERVICES, "gateway", "walk-shop", "prune")

    keyed = {part for part in parts if "APPWALKER_MODEL_API_KEY" in plain_variables(manifests, part)}
    assert keyed == {"frontier", "actuator", "diagnostics", "gateway", "walk-shop"}
    shared = of_kind(manifests, "ConfigMap")["appwalker"]["data"]
    assert {name: value for name, value in shared.items() if "MODEL" in name} == {
        variable("model"): "small",
        variable("model_base_url"): "http://ollama.models:11434/v1",
        variable("model_timeout_s"): "90",
        variable("model_images"): "false",
    }


def test_a_store_with_no_keys_leaves_them_to_the_pods_role():
    variables = plain_variables(render({"s3": {"endpoint": "https://store.example.com"}}), "emitter")

    assert "APPWALKER_VAULT_KEY" in variables
    assert not {"APPWALKER_S3_ACCESS_KEY", "APPWALKER_S3_SECRET_KEY"} & set(variables)


def test_keda_owns_the_replicas_and_reaches_the_bundled_redis_from_its_own_namespace():
    manifests = render(values_in("everything"))
    scaled = of_kind(manifests, "ScaledObject")["appwalker-actuator"]["spec"]

    assert "replicas" not in of_kind(manifests, "Deployment")[scaled["scaleTargetRef"]["name"]]["spec"]
    assert scaled["minReplicaCount"] == 2
    assert scaled["triggers"][0]["metadata"]["address"] == "appwalker-redis.qa.svc:6379"
    assert scaled["triggers"][0]["metadata"]["listLength"] == "3"


def test_keda_is_told_of_sentinels_tls_and_passwords():
    manifests = render(values_in("own-servers"))
    [trigger] = of_kind(manifests, "ScaledObject")["appwalker-actuator"]["spec"]["triggers"]
    login = of_kind(manifests, "TriggerAuthentication")[trigger["authenticationRef"]["name"]]

    assert trigger["type"] == "redis-sentinel"
    assert trigger["metadata"] == {
        "addresses": "sentinel-0.data:26379,sentinel-1.qa.svc:26380",
        "sentinelMaster": "main",
        "username": "walker",
        "databaseIndex": "2",
        "enableTLS": "true",
        "listName": "dramatiq:actuator.msgs",
        "listLength": "2",
    }
    assert {each["parameter"]: each["key"] for each in login["spec"]["secretTargetRef"]} == {
        "password": "password",
        "sentinelPassword": "sentinel",
        "ca": "ca.crt",
    }


def test_the_service_monitor_finds_the_workers_and_labels_them_as_the_alerts_expect():
    manifests = render(values_in("everything"))
    monitor = of_kind(manifests, "ServiceMonitor")["appwalker"]["spec"]
    [service] = [
        each["spec"]
        for each in of_kind(manifests, "Service").values()
        if monitor["selector"]["matchLabels"].items() <= each["metadata"]["labels"].items()
    ]
    labels = {name: pod["metadata"]["labels"] for name, pod in pods_of(manifests).items()}
    found = {name for name in labels if service["selector"].items() <= labels[name].items()}
    assert found == {f"appwalker-{name}" for name in SERVICES}

    added = [
        f'{each["targetLabel"]}="{each["replacement"]}"' for each in monitor["endpoints"][0]["relabelings"]
    ]
    for rule in of_kind(manifests, "PrometheusRule")["appwalker"]["spec"]["groups"][0]["rules"]:
        assert rule["expr"].count("{") == rule["expr"].count(", ".join(added)) > 0, rule["alert"]


def test_the_dashboards_config_map_holds_the_dashboard():
    data = of_kind(render(values_in("everything")), "ConfigMap")["appwalker-dashboard"]["data"]

    assert json.loads(data["appwalker.json"]) == json.loads(DASHBOARD.read_text())
