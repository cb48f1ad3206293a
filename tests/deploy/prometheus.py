"""A real Prometheus, on compose's configuration and the alerts, with its DNS names replaced by ports."""

import contextlib
import shutil

import httpx
import yaml

from appwalker.runtime.children import Child
from tests.deploy.tools import ALERTS, ROOT, tool
from tests.support.servers import free_port, until


class Prometheus:
    def __init__(self, folder, ports):
        config = yaml.safe_load((ROOT / "compose/prometheus.yaml").read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        [job] = config["scrape_configs"]
        del job["dns_sd_configs"]
        job["static_configs"] = [{"targets": [f"127.0.0.1:{port}" for port in ports]}]
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        shutil.copy(ALERTS, folder)

        address = f"127.0.0.1:{free_port()}"
        flags = {
            "config.file": folder / "prometheus.yml",
            "storage.tsdb.path": folder / "data",
            "web.listen-address": address,
        }
        self._log = folder / "log"
        self._child = Child([tool("prometheus"), *(f"--{k}={v}" for k, v in flags.items())], log=self._log)
        self._http = httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=30)
        until(self._is_ready, within_s=60)

    def close(self):
        self._http.close()
        self._child.stop()

    def ask(self, path, **parameters):
        reply = self._http.get(f"/api/v1/{path}", params=parameters).json()
        assert reply["status"] == "success", reply
        return reply["data"]

    def query(self, expression):
        """Pairs of labels and value."""
        found = self.ask("query", query=expression)["result"]
        return [(each["metric"], float(each["value"][1])) for each in found]

    def total(self, expression):
        return sum(value for _, value in self.query(expression))

    def _is_ready(self):
        assert self._child.running, self._log.read_text()
        with contextlib.suppress(httpx.TransportError):
            return self._http.get("/-/ready").is_success
        return False
