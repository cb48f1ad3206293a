"""Whether a folder can still be written to."""

import tempfile
from pathlib import Path

from appwalker.errors import AppWalkerError

_LEAST_TEMP_BYTES = 1_000_000


def check_room(folder: Path, size: int = 1) -> None:
    """Raises the `OSError` that a file of this size would meet. An empty file fits on a full disk."""
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(bytes(size))


def check_temp_folder() -> None:
    """Short of room there, a browser hangs or crashes and does not say why."""
    folder = Path(tempfile.gettempdir())
    try:
        check_room(folder, _LEAST_TEMP_BYTES)
    except OSError as error:
        raise AppWalkerError(f"Cannot write to {folder} (TMPDIR): {error.strerror}.") from None
