"""What is learned about the app's scripts: which functions ran, and their source maps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from appwalker.records.evidence import Evidence, SourceMap
from appwalker.records.exploration import FunctionsRun
from appwalker.runtime.service import Files
from appwalker.text.masking import digest
from appwalker.web.scope import Scope
from appwalker.web.urls import rough_route
from appwalker_services.actuator.driver import Driver

_MAPPED_FRAMES = 6


class FunctionCounter:
    """Reports each function of a walk's scripts once as known, and once as run."""

    def __init__(self) -> None:
        self._known: dict[str, set[int]] = defaultdict(set)
        self._run: dict[str, set[int]] = defaultdict(set)

    def news(self, scripts: Iterable[FunctionsRun]) -> Iterator[FunctionsRun]:
        for script in scripts:
            url = urlsplit(script.url)._replace(path=rough_route(script.url), query="", fragment="").geturl()
            known, run = {*script.known} - self._known[url], {*script.run} - self._run[url]
            self._known[url] |= known
            self._run[url] |= run
            if known or run:
                yield FunctionsRun(url=url, known=sorted(known), run=sorted(run))


class MapFinder:
    """Stores the source maps of the scripts that errors came from."""

    def __init__(self) -> None:
        self._keys: dict[str, str | None] = {}

    def maps_for(self, evidence: Evidence, driver: Driver, scope: Scope, files: Files) -> list[SourceMap]:
        stacks = [error.stack for error in evidence.errors] + [evidence.hang_stack]
        stacks += [line.stack for line in evidence.console if line.level == "error"]
        stacks += [request.stack for request in evidence.requests if not request.injected]
        urls = {frame.url for stack in stacks for frame in stack[:_MAPPED_FRAMES]}
        urls |= {frame.url for frame in evidence.control_code.frames} if evidence.control_code else set()
        urls = {url for url in urls if scope.is_app(url) or url.startswith("webpack")}
        if (unknown := urls - self._keys.keys()) and not evidence.hung:
            for url, data in driver.source_maps(unknown).items():
                self._keys[url] = None
                if data:
                    self._keys[url] = path = f"maps/{digest(url, len(data))}.json"
                    files.put(path, data)
        return [SourceMap(script_url=url, key=key) for url in sorted(urls) if (key := self._keys.get(url))]
