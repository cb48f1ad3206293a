import os
import shlex

from tests.support.requires import NO_OTHER_HOSTS

pytest_plugins = [
    "tests.support.servers",
    "tests.support.sites",
    "tests.support.scripted_model",
    "tests.support.browsing",
    "tests.support.agents",
]

for name in [name for name in os.environ if name.startswith("APPWALKER_") and name != "APPWALKER_CHROMIUM"]:
    del os.environ[name]
os.environ["APPWALKER_CHROMIUM_ARGS"] = shlex.quote(NO_OTHER_HOSTS)
os.environ["APPWALKER_FIREFOX_PREFS"] = '{"network.dns.disabled": true}'
os.environ["APPWALKER_ADB_SERVER"] = "off"
