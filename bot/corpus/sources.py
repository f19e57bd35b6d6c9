"""Lists the files in a file, folder, zip or tar archive, without unpacking anything to disk."""

import functools
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from seq2seq.errors import UserError

MAX_FILE_BYTES = 256 * 2**20
MAX_TOTAL_BYTES = 2 * 2**30

# zipfile raises RuntimeError for a password, and NotImplementedError for a rare compression.
_ARCHIVE_FAULTS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    RuntimeError,
    OSError,
)


class SourceFile(NamedTuple):
    name: PurePosixPath  # inside the folder or archive
    where: str  # for messages
    content: bytes


class _Entry(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def source_files(path: Path, wanted: Callable[[PurePosixPath], bool]) -> Iterator[SourceFile]:
    """Yield each `wanted` file at `path`. Hidden files, such as macOS adds to zips, are not."""
    total = 0
    try:
        for entry in _entries(path):
            name = PurePosixPath(entry.name.replace("\\", "/"))
            if any(part.startswith(".") and part != ".." for part in name.parts) or not wanted(
                name
            ):
                continue
            where = str(path if entry.name == path.name and path.is_file() else path / name)
            total += entry.size
            if entry.size > MAX_FILE_BYTES or total > MAX_TOTAL_BYTES:
                raise UserError(
                    f"{where} is past the limit of {MAX_FILE_BYTES // 2**20} MiB a file and "
                    f"{MAX_TOTAL_BYTES // 2**30} GiB a corpus. Split it, or use a part."
                )
            if stream := entry.open():
                with stream:
                    yield SourceFile(name, where, stream.read())
    except _ARCHIVE_FAULTS as error:
        raise UserError(f"{path} cannot be read ({error}). Get a whole, readable copy.") from error


def _entries(path: Path) -> Iterator[_Entry]:
    if path.is_file() and path.name.lower().endswith(".zip"):
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield _Entry(
                        info.filename, info.file_size, functools.partial(zipped.open, info)
                    )
    elif path.is_file() and path.name.lower().endswith((".tar", ".tar.gz", ".tgz")):
        with tarfile.open(path) as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):
                yield _Entry(member.name, member.size, functools.partial(tar.extractfile, member))
    else:
        root, files = (path, path.rglob("*")) if path.is_dir() else (path.parent, iter([path]))
        for file in filter(Path.is_file, files):
            name = file.relative_to(root).as_posix()
            yield _Entry(name, file.stat().st_size, functools.partial(io.FileIO, file))
