"""The programs that check a deployment, and the chart as they render it."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import yaml

from tests.support.requires import missing
from tests.support.servers import free_port

ROOT = Path(__file__).parents[2]
HERE = Path(__file__).parent
CHART = ROOT / "helm" / "appwalker"
ALERTS = CHART / "files" / "alerts.yaml"
DASHBOARD = CHART / "files" / "dashboard.json"
PATH = os.pathsep.join(
    [str(ROOT / ".tools" / "bin"), str(ROOT / ".tools" / "conda" / "bin"), os.environ["PATH"]]
)


def tool(name):
    return shutil.which(name, path=PATH) or missing(f"{name} is not installed; `make setup` installs it")


def free_ports(count):
    ports = set()
    while len(ports) < count:
        ports.add(free_port())
    return list(ports)


class Refused(Exception):
    """A program failed. The text is what it printed."""


def run(name, *arguments, **options):
    done = subprocess.run([tool(name), *map(str, arguments)], capture_output=True, text=True, **options)
    if done.returncode:
        raise Refused(done.stdout + done.stderr)
    return done.stdout


def values_in(name):
    return yaml.safe_load((HERE / "values" / f"{name}.yaml").read_text())


def documents(text):
    return [document for document in yaml.safe_load_all(text) if document]


def render(values=None, release="appwalker"):
    return documents(_rendered(json.dumps(values or {}), release))


@functools.cache
def _rendered(values, release):
    return run("helm", "template", release, CHART, "--namespace", "qa", "--values", "-", input=values)


def of_kind(manifests, kind):
    return {each["metadata"]["name"]: each for each in manifests if each["kind"] == kind}


def pods_of(manifests):
    """Each workload's pod template, by the workload's name."""
    pods = {}
    for each in manifests:
        spec = each.get("spec", {})
        if template := spec.get("jobTemplate", {}).get("spec", spec).get("template"):
            pods[each["metadata"].get("name") or each["metadata"]["generateName"] + "example"] = template
    return pods
