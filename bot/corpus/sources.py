"""Lists the files in a file, folder, zip or tar archive, without unpacking anything to disk."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from bot.files import decode_text
from seq2seq.errors import UserError

MAX_FILE_BYTES = 256 * 2**20
MAX_TOTAL_BYTES = 2 * 2**30
_TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")

# zipfile raises RuntimeError for a password, and NotImplementedError for a rare compression.
_ARCHIVE_FAULTS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    OSError,
)


class SourceFile(NamedTuple):
    name: PurePosixPath  # inside the folder or archive
    where: str  # for messages
    content: bytes
    other_encodings: tuple[str, ...] = ()  # besides those of Japanese and English

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def text(self) -> str:
        return decode_text(self.content, self.where, self.other_encodings)


class _Entry(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def source_files(
    path: Path, wanted: Callable[[PurePosixPath, str], bool] = lambda *_: True, is_zip: bool = False
) -> Iterator[SourceFile]:
    """Yield each `wanted` file at `path`. Those that macOS and Excel hide beside them are not."""
    total = 0
    try:
        for entry in _zip_entries(path) if is_zip else _entries(path):
            name = PurePosixPath(entry.name.replace("\\", "/"))
            where = str(path if entry.name == path.name and path.is_file() else path / name)
            is_hidden = any(part.startswith((".", "~$")) and part != ".." for part in name.parts)
            if is_hidden or not wanted(name, where):
                continue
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
    if path.is_dir():
        for file in filter(Path.is_file, path.rglob("*")):
            place = file.relative_to(path)
            folder = place if file.name.lower().endswith((".zip", *_TARS)) else place.parent
            for entry in _entries(file):
                yield entry._replace(name=f"{folder.as_posix()}/{entry.name}")
    elif path.name.lower().endswith(".zip"):
        yield from _zip_entries(path)
    elif path.name.lower().endswith(_TARS):
        with tarfile.open(path) as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):
                yield _Entry(member.name, member.size, partial(tar.extractfile, member))
    elif path.is_file():
        yield _Entry(path.name, path.stat().st_size, partial(io.FileIO, path))


def _zip_entries(path: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(path) as zipped:
        for info in zipped.infolist():
            if not info.is_dir():
                yield _Entry(info.filename, info.file_size, partial(zipped.open, info))
