"""What a kubelet or Docker would make of the manifests: each container's command, variables and files."""

import base64
import re
import uuid
from dataclasses import dataclass, field

from tests.deploy.tools import of_kind, pods_of


@dataclass
class Container:
    image: str
    entry_point: list | None
    """None for the image's own."""
    arguments: list
    environment: dict
    port: int | None = None
    address: str | None = None
    """The HOST:PORT that others know it by."""
    folders: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    probes: dict = field(default_factory=dict)
    """In Kubernetes' form."""


def containers_of(manifests, secrets=None):
    """By their workloads' names. `secrets` has the data of those that the user brings."""
    secrets = (secrets or {}) | {
        name: {key: base64.b64decode(value).decode() for key, value in each["data"].items()}
        for name, each in of_kind(manifests, "Secret").items()
    }
    config_maps = {name: each["data"] for name, each in of_kind(manifests, "ConfigMap").items()}
    services = of_kind(manifests, "Service")
    return {name: _of_pod(pod, secrets, config_maps, services) for name, pod in pods_of(manifests).items()}


def _of_pod(pod, secrets, config_maps, services):
    [spec] = pod["spec"]["containers"]
    environment = _environment(spec, secrets, config_maps)
    [port] = spec.get("ports", [{}])
    probes = {name.removesuffix("Probe"): probe for name, probe in spec.items() if name.endswith("Probe")}
    for probe in probes.values():
        assert "exec" in probe or (probe.get("httpGet") or probe["tcpSocket"])["port"] == port["name"]
    addresses = [
        f"{name}:{service['spec']['ports'][0]['port']}"
        for name, service in services.items()
        if service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
        and service["spec"]["ports"][0]["port"] == port.get("containerPort")
    ]
    return Container(
        image=spec["image"],
        entry_point=spec.get("command"),
        arguments=[re.sub(r"\$\((\w+)\)", lambda m: environment.get(m[1], m[0]), a) for a in spec["args"]],
        environment=environment,
        port=port.get("containerPort"),
        address=next(iter(addresses), None),
        folders=[mount["mountPath"] for mount in spec["volumeMounts"]],
        files=_files(pod, secrets, config_maps),
        probes=probes,
    )


def _environment(spec, secrets, config_maps):
    environment = {}
    for source in spec.get("envFrom", []):
        [(kind, reference)] = source.items()
        environment |= (secrets if kind == "secretRef" else config_maps)[reference["name"]]
    for each in spec["env"]:
        if "value" in each:
            environment[each["name"]] = each["value"]
        elif reference := each["valueFrom"].get("secretKeyRef"):
            environment[each["name"]] = secrets[reference["name"]][reference["key"]]
        else:
            assert "batch.kubernetes.io/controller-uid" in each["valueFrom"]["fieldRef"]["fieldPath"]
            environment[each["name"]] = str(uuid.uuid4())
    return environment


def _files(pod, secrets, config_maps):
    volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
    files = {}
    for mount in pod["spec"]["containers"][0]["volumeMounts"]:
        volume, texts = volumes.get(mount["name"], {}), {}
        if secret := volume.get("secret"):
            texts = {item["path"]: secrets[secret["secretName"]][item["key"]] for item in secret["items"]}
        elif "configMap" in volume:
            texts = config_maps[volume["configMap"]["name"]]
        files |= {f"{mount['mountPath']}/{name}": text for name, text in texts.items()}
    return files


def of_compose_service(name, service):
    """From the output of `docker-compose config`."""
    environment = service["environment"]
    port = int(environment.get("APPWALKER_METRICS_PORT") or service["ports"][0]["target"])
    check = service.get("healthcheck", {}).get("test")
    return Container(
        image=service.get("image", "appwalker"),
        entry_point=None,
        arguments=service["command"],
        environment=environment,
        port=port,
        address=f"{name}:{port}",
        folders=[*service.get("tmpfs", []), *(volume["target"] for volume in service.get("volumes", []))],
        probes={"readiness": {"exec": {"command": check[1:]}}} if check else {},
    )
