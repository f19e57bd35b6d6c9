"""Writes corpus files, and reads them back."""

from pathlib import Path

from bot.corpus.reading import read_path
from bot.corpus.transcripts import Casting


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def read_dialogues(path, speaker=None):
    return read_path(Path(path), casting=Casting(speaker)).dialogues


def texts_of(path, speaker=None):
    return [dialogue.texts for dialogue in read_dialogues(path, speaker)]


def skipped_in(path):
    return [(each.line, each.reason) for each in read_path(Path(path)).skipped]
