"""Writes a file or folder beside its place and renames it in, so no reader sees half of it."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".staged-"
_ABANDONED_SECONDS = 24 * 3600


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a path to create; it becomes `destination` if the block succeeds."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    _sweep(destination.parent)
    scratch = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=destination.parent))
    try:
        draft = scratch / destination.name
        yield draft
        for file in filter(Path.is_file, scratch.rglob("*")):
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(destination)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _sweep(folder: Path) -> None:
    """Delete the drafts that killed processes left."""
    for scratch in folder.glob(f"{_PREFIX}????????"):
        with suppress(OSError):  # its owner may have just renamed it
            if time.time() - scratch.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(scratch)
