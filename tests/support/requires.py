import os
import shutil

import pytest

NO_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


def missing(reason):
    """Skip on a developer's machine; in CI nothing may be missing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    return missing(f"{names[0]} is not installed; `make setup` installs it")
