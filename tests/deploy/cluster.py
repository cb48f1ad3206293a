"""A real Kubernetes API server on loopback. It checks and stores objects; no pod runs."""

import json
import os
import secrets

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from appwalker.runtime.children import Child
from tests.deploy.tools import Refused, free_ports, run, tool
from tests.support.servers import until

# Stand-ins that accept any fields, for the operators that the chart's options need.
_OPERATORS_KINDS = {
    "monitoring.coreos.com/v1": ("ServiceMonitor", "PrometheusRule"),
    "keda.sh/v1alpha1": ("ScaledObject", "TriggerAuthentication"),
}


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        self._children = []
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "KUBECONFIG": str(folder / "kubeconfig"),
        }

    def kubectl(self, *arguments, **options):
        return run("kubectl", *arguments, env=self._environment, **options)

    def helm(self, *arguments, **options):
        return run("helm", *arguments, env=self._environment, **options)

    def create(self, manifests, *arguments):
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests})
        return self.kubectl("create", "--filename", "-", *arguments, input=listed)

    def get(self, kinds, namespace):
        return json.loads(self.kubectl("get", kinds, "--namespace", namespace, "--output", "json"))["items"]

    def start(self):
        api_port, *etcd_ports = free_ports(3)
        self._start_api_server(api_port, self._start_etcd(etcd_ports))
        until(self._answers, within_s=120)
        self.create([_definition(api, kind) for api, kinds in _OPERATORS_KINDS.items() for kind in kinds])
        self.kubectl("wait", "--for", "condition=Established", "--all", "--timeout", "60s", "crd")

    def stop(self):
        for child in self._children:
            child.stop()

    def _launch(self, program, flags):
        argv = [tool(program), *(f"--{name}={value}" for name, value in flags.items())]
        self._children.append(Child(argv, log=self._folder / "log"))

    def _start_etcd(self, ports):
        clients, peers = (f"http://127.0.0.1:{port}" for port in ports)
        flags = {
            "data-dir": self._folder / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        self._launch("etcd", flags)
        return clients

    def _start_api_server(self, port, etcd):
        token = secrets.token_hex()
        url = f"https://127.0.0.1:{port}"
        key, tokens = self._folder / "signing.key", self._folder / "tokens.csv"
        key.write_bytes(
            ec.generate_private_key(ec.SECP256R1()).private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.TraditionalOpenSSL,
                serialization.NoEncryption(),
            )
        )
        tokens.write_text(f"{token},tests,1,system:masters\n")
        authority = str(self._folder / "apiserver.crt")
        config = {
            "clusters": [{"name": "own", "cluster": {"server": url, "certificate-authority": authority}}],
            "users": [{"name": "own", "user": {"token": token}}],
            "contexts": [{"name": "own", "context": {"cluster": "own", "user": "own"}}],
            "current-context": "own",
        }
        (self._folder / "kubeconfig").write_text(json.dumps(config))
        flags = {
            "etcd-servers": etcd,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port,
            "cert-dir": self._folder,
            "token-auth-file": tokens,
            "authorization-mode": "RBAC",
            "service-account-issuer": url,
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
            "service-cluster-ip-range": "10.96.0.0/24",
            "endpoint-reconciler-type": "none",
            # No controller runs here to make a namespace's default account.
            "disable-admission-plugins": "ServiceAccount",
        }
        self._launch("kube-apiserver", flags)

    def _answers(self):
        assert all(child.running for child in self._children), (self._folder / "log").read_text()[-3000:]
        try:
            return self.kubectl("get", "--raw", "/readyz")
        except Refused:
            return False


def _definition(api, kind):
    group, version = api.split("/")
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }
