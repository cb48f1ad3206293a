"""What the rendered policies allow, worked out by the NetworkPolicy rules. No packet is sent."""

from ipaddress import ip_address, ip_network

import pytest

from tests.deploy.tools import of_kind, pods_of, render, values_in

OWN_NAMESPACE = "qa"
OUTSIDE, LINK_LOCAL = "203.0.113.9", "169.254.7.7"


def selects(selector, labels):
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        (labels.get(each["key"]) in each["values"]) == (each["operator"] == "In")
        for each in selector.get("matchExpressions", [])
    )


def is_peer(peer, party):
    """A party is an address, or a pod as (namespace, labels)."""
    if isinstance(party, str) or "ipBlock" in peer:
        if not (isinstance(party, str) and (block := peer.get("ipBlock"))):
            return False
        inside = [ip_address(party) in ip_network(cidr) for cidr in [block["cidr"], *block.get("except", [])]]
        return inside[0] and not any(inside[1:])
    namespace, labels = party
    own = {"matchLabels": {"kubernetes.io/metadata.name": OWN_NAMESPACE}}
    in_namespace = selects(peer.get("namespaceSelector", own), {"kubernetes.io/metadata.name": namespace})
    return in_namespace and selects(peer.get("podSelector", {}), labels)


def lets_through(policies, direction, pod, other, port):
    if isinstance(pod, str) or pod[0] != OWN_NAMESPACE:
        return True
    binding = [p for p in policies if direction in p["policyTypes"] and selects(p["podSelector"], pod[1])]
    side = "from" if direction == "Ingress" else "to"
    return not binding or any(
        (not rule.get(side) or any(is_peer(peer, other) for peer in rule[side]))
        and (not rule.get("ports") or any(each["port"] == port for each in rule["ports"]))
        for policy in binding
        for rule in policy.get(direction.lower(), [])
    )


def allows(values, source, target, port):
    """A pod of the release goes by its part, and any other by `namespace/`."""
    manifests = render(values)
    policies = [each["spec"] for each in of_kind(manifests, "NetworkPolicy").values()]

    def party(name):
        if pod := pods_of(manifests).get(f"appwalker-{name}"):
            return OWN_NAMESPACE, pod["metadata"]["labels"]
        return (name[:-1], {}) if name.endswith("/") else name

    source, target = party(source), party(target)
    leaves = lets_through(policies, "Egress", source, target, port)
    return leaves and lets_through(policies, "Ingress", target, source, port)


@pytest.mark.parametrize(
    ("source", "target", "port", "allowed"),
    [
        ("frontier", "redis", 6379, True),
        ("prune", "s3", 9000, True),
        ("walk-shop", "redis", 6379, True),
        ("deduper", "kube-system/", 53, True),
        ("actuator", OUTSIDE, 8443, True),
        ("actuator", "web/", 8080, True),
        ("walk-shop", OUTSIDE, 443, True),
        ("emitter", "192.0.2.5", 3128, True),
        ("monitoring/", "actuator", 9464, True),
        ("ingress/", "gateway", 8750, True),
        ("gateway", "redis", 6379, True),
        ("gateway", OUTSIDE, 443, False),
        ("frontier", "models/", 11434, True),
        ("diagnostics", OUTSIDE, 11434, True),
        ("gateway", "models/", 11434, True),
        ("emitter", "models/", 11434, False),
        ("frontier", LINK_LOCAL, 11434, False),
        ("keda/", "redis", 6379, True),
        ("ci/", "s3", 9000, True),
        ("actuator", LINK_LOCAL, 80, False),
        ("emitter", OUTSIDE, 443, False),
        ("redis", OUTSIDE, 443, False),
        ("monitoring/", "actuator", 9222, False),
        ("keda/", "s3", 9000, False),
        ("qa/", "redis", 6379, False),
    ],
)
def test_each_pod_reaches_what_it_needs_and_no_more(source, target, port, allowed):
    assert allows(values_in("everything"), source, target, port) is allowed


def test_only_the_ports_of_ones_own_servers_are_opened():
    ports = (80, 443, 6379, 9000, 26379, 26380)
    opened = [port for port in ports if allows(values_in("own-servers"), "emitter", OUTSIDE, port)]

    assert opened == [443, 6379, 26379, 26380]


def test_an_empty_list_of_peers_allows_nobody():
    values = values_in("own-servers") | {"networkPolicy": {"appsTo": [], "storesTo": [], "metricsFrom": []}}

    assert not allows(values, "actuator", OUTSIDE, 443)
    assert not allows(values, "monitoring/", "actuator", 9464)
