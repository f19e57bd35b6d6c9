"""Fetches a card's archives once, and keeps them."""

import hashlib
import http.client
import logging
import shutil
import urllib.request
from pathlib import Path

from bot.corpus.cards import Archive
from bot.corpus.reading import Contents, read_path
from seq2seq.atomic import staged
from seq2seq.errors import UserError

logger = logging.getLogger(__name__)


class UnavailableError(UserError):
    """No source gave the archive."""


def read_archive(archive: Archive, cache: Path, mirror: str | None) -> Contents:
    """Read the cached copy, or download one. A download is cached only if it reads whole."""
    cached = cache / archive.name
    if cached.exists():
        return read_path(cached, archive.files)
    failures = []
    for url in [_mirrored(mirror, archive.name)] if mirror else archive.urls:
        logger.info("Fetching %s", url)
        try:
            with staged(cached) as draft:
                _download(url, draft)
                dialogues, skipped = _read_download(draft, archive)
            moved = [e._replace(where=e.where.replace(str(draft), str(cached))) for e in skipped]
            return Contents(dialogues, moved)
        except (OSError, ValueError, http.client.HTTPException) as error:
            failures.append(f"  {url}: {getattr(error, 'reason', error)}")
    raise UnavailableError("\n".join([f"{archive.name} could not be fetched:", *failures]))


def _mirrored(mirror: str, name: str) -> str:
    base = mirror if "://" in mirror else Path(mirror).resolve().as_uri()
    return f"{base.rstrip('/')}/{name}"


def _download(url: str, destination: Path) -> None:
    with urllib.request.urlopen(url, timeout=20) as response, destination.open("wb") as file:
        shutil.copyfileobj(response, file)


def _read_download(path: Path, archive: Archive) -> Contents:
    if archive.sha256 and hashlib.sha256(path.read_bytes()).hexdigest() != archive.sha256:
        raise ValueError("what came has the wrong checksum")
    try:
        return read_path(path, archive.files)
    except UserError as error:
        raise ValueError("what came is not the whole archive") from error
