"""The one place that opens a source file."""

import os
import re
import stat
from collections import deque
from pathlib import Path, PurePosixPath

from appwalker.errors import AppWalkerError
from appwalker.text.files import decode

MAX_ENTRIES = 50_000
MAX_FOLDER_DEPTH = 24
MAX_FILES = 3000
MAX_FILE_BYTES = 500_000
MAX_TOTAL_BYTES = 30_000_000

MARKUP = (".tsx", ".jsx", ".vue", ".svelte", ".html", ".htm")
SCRIPTS = (".ts", ".js", ".mts", ".mjs", ".cts", ".cjs")
SECRET = "it may hold secrets"
OUTSIDE = "it is outside the folder"

_SECRET_WORD = r"(?:\w+[-_])*(?:(?:api|private|secret|access|ssh)?keys?|secrets?|credentials?|creds)"
_SECRET_FILE = re.compile(
    rf"(?:.*\.)?(?:env|{_SECRET_WORD})(?:\..*)?|\.env.*|id_(?:rsa|dsa|ecdsa|ed25519).*|.*service[-_]?account.*\.json"
    r"|service[-_]?account(?:[-_]?key)?\..*|\.(?:npmrc|netrc|htpasswd)|.*\.(?:pem|p8|p12|pfx|jks|keystore)(?:\..*)?",
    re.IGNORECASE | re.DOTALL,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)*[\w+/]{20}")
_CONFIG = re.compile(r"[tj]sconfig[\w.-]*\.json", re.IGNORECASE)
_PACKAGES = frozenset({"node_modules", "bower_components", "jspm_packages", "site-packages"})
_OUTPUT = frozenset({"dist", "build", "out", "coverage", "vendor", "storybook-static", "appwalker-out"})
_NOT_THE_APP = re.compile(
    r"\.(?:test|spec|cy|stories|d|min)\.\w+$|(?:^|/)__(?:tests|mocks)__/", re.IGNORECASE
)


class Folder:
    """Files are known by their real path from the folder, with forward slashes."""

    def __init__(self, path: Path) -> None:
        self.root = Path(os.path.realpath(path))
        if not os.path.isdir(self.root):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            raise AppWalkerError(f"{path} is not a folder" if os.path.lexists(path) else f"no folder {path}")
        if not os.access(self.root, os.R_OK | os.X_OK):
            raise AppWalkerError(f"cannot read the folder {path}")
        self.passed_over: dict[str, str] = {}
        self.texts: dict[str, str] = {}
        self._bytes = 0
        self._secret_inodes: set[int] = set()
        self.sources = self._scan()

    def admit(self, name: str) -> str | None:
        """The real name of a file that may be read. If it is there and may not, the reason is noted."""
        name = os.path.normpath(name).replace(os.sep, "/")
        try:
            real = Path(os.path.realpath(self.root / name))
            if not real.is_relative_to(self.root):
                reason = OUTSIDE
            elif real.is_dir() or not real.exists():
                return None
            else:
                known = real.relative_to(self.root).as_posix()
                named = name if not name.startswith(("/", "../")) else known
                if not (reason := self._refusal(named) or self._refusal(known) or self._oddity(real.stat())):
                    return known
        except (OSError, ValueError):
            return None
        self.passed_over[name] = reason
        return None

    def read(self, name: str) -> str | None:
        if name not in self.texts and name not in self.passed_over and self.admit(name) == name:
            if len(self.texts) >= MAX_FILES or self._bytes >= MAX_TOTAL_BYTES:
                limit = f"the limit of {MAX_FILES} files or {MAX_TOTAL_BYTES / 1e6:g} MB was reached"
                self.passed_over[name] = limit
            else:
                self._load(name)
        return self.texts.get(name)

    def _load(self, name: str) -> None:
        try:
            descriptor = os.open(self.root / name, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
            with os.fdopen(descriptor, "rb") as file:
                data = file.read(MAX_FILE_BYTES) or b""
            self._bytes += len(data)
            text = decode(data, name)
        except OSError as error:
            self.passed_over[name] = f"it cannot be read: {error.strerror}"
            return
        except ValueError as error:
            self.passed_over[name] = str(error)
            return
        if _PRIVATE_KEY.search(text):
            self.passed_over[name] = SECRET
        else:
            self.texts[name] = text

    def _refusal(self, name: str) -> str:
        path = PurePosixPath(name)
        suffix = path.suffix.lower()
        # A page may lie under /settings/keys, so markup is read from a folder of such a name.
        suspects = path.parts[-1:] if suffix in MARKUP else path.parts
        if any(map(_SECRET_FILE.fullmatch, suspects)):
            return SECRET
        reasons = (self._folder_refusal(parent) for parent in path.parents[:-1])
        is_source = suffix in MARKUP + SCRIPTS or _CONFIG.fullmatch(path.name)
        return next(filter(None, reasons), "" if is_source else "it is not a source file")

    def _folder_refusal(self, path: PurePosixPath) -> str:
        name = path.name.lower()
        if name.startswith("."):
            return SECRET if name.startswith(".env") else "a hidden folder"
        if name in _PACKAGES:
            return "installed packages"
        is_output = name in _OUTPUT and (
            len(path.parts) == 1 or (self.root / path.parent / "package.json").exists()
        )
        return "build output" if is_output else ""

    def _oddity(self, status: os.stat_result) -> str:
        if not stat.S_ISREG(status.st_mode):
            return "it is not a regular file"
        if status.st_nlink > 1 and status.st_ino in self._secret_inodes:
            return SECRET
        return f"it is larger than {MAX_FILE_BYTES // 1000} kB" if status.st_size > MAX_FILE_BYTES else ""

    def _scan(self) -> list[str]:
        names, waiting, count = [], deque([PurePosixPath()]), 0
        while waiting:
            parent = waiting.popleft()
            for entry in self._entries(parent, MAX_ENTRIES - count):
                count += 1
                path = parent / entry.name
                if entry.is_dir(follow_symlinks=False):
                    is_too_deep = len(path.parts) > MAX_FOLDER_DEPTH
                    too_deep = f"it is over {MAX_FOLDER_DEPTH} folders deep" if is_too_deep else ""
                    if reason := self._folder_refusal(path) or too_deep:
                        self.passed_over[f"{path}/"] = reason
                    else:
                        waiting.append(path)
                elif _SECRET_FILE.fullmatch(entry.name):
                    self.passed_over[str(path)] = SECRET
                    self._secret_inodes.add(entry.inode())
                elif entry.is_symlink() or path.suffix.lower() in MARKUP + SCRIPTS:
                    names.append(str(path))
        self.passed_over |= {n: "a test, a story or generated code" for n in names if _NOT_THE_APP.search(n)}
        admitted = (self.admit(name) for name in names if name not in self.passed_over)
        return list(dict.fromkeys(name for name in admitted if name and not name.lower().endswith(".json")))

    def _entries(self, parent: PurePosixPath, most: int) -> list[os.DirEntry[str]]:
        found: list[os.DirEntry[str]] = []
        try:
            with os.scandir(self.root / parent) as entries:
                for entry in entries:
                    if len(found) >= most:
                        self.passed_over[f"{parent}/"] = f"the limit of {MAX_ENTRIES} names was reached"
                        break
                    found.append(entry)
        except OSError as error:
            self.passed_over[f"{parent}/"] = f"it cannot be read: {error.strerror}"
        return sorted(found, key=lambda entry: entry.name)
