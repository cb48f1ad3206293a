"""Reports of built walks, and text that must not break out of them."""

from functools import cache

from appwalker_services.emitter.report import report_files
from tests.support.records import a_screenshot, scenarios_of

MARKUP_LOOKALIKES = [
    "</pre></title></script><img src=x onerror=\"document.title='ran'\"><h1>big</h1>",
    "\" onfocus=\"document.title='ran'\" autofocus x='",
    "javascript:document.title='ran'",
    "[link](javascript:void(0)) ![picture](http://example.invalid/a.png) **bold** <b>b</b> &amp; a | b \\| c",
    "```\n# heading\n~~~\n`tick` @someone www.example.invalid",
    'a"] --> b["c"]; click a call go() %% end',
    "%%{init: {'theme': 'dark'}}%% direction TB style a fill:#f00; fa:fa-user $$x$$",
    "1. {{ 7 * 7 }} {% raw %} #35; \x00\x1b[31m \u202e \ud800",
    "注文一覧 😀 " * 60,
    " ",
]


def report_of(walk, read=None):
    return report_files(walk, scenarios_of(walk), read or cache(a_screenshot))
