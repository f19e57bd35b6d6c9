"""Writes a file or folder beside its place and renames it in, so no reader sees half of it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a path to create; it becomes `destination` if the block succeeds."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".staged-", dir=destination.parent))
    try:
        draft = scratch / destination.name
        yield draft
        for file in filter(Path.is_file, scratch.rglob("*")):
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(destination)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
