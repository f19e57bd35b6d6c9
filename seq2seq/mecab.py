"""Splits Japanese into morphemes."""

import functools
import re
import threading
from collections.abc import Sequence
from pathlib import Path

import fugashi
import unidic_lite

from seq2seq.characters import normalize

# MeCab drops white space, and slows down on very long runs, so it gets neither.
_RUNS = re.compile(r"\s|\S{1,500}")
_TAGGER_LOCK = threading.Lock()


@functools.cache
def _tagger() -> fugashi.GenericTagger:
    dictionary = Path(unidic_lite.DICDIR).as_posix()
    return fugashi.GenericTagger(f'-d "{dictionary}" -r "{dictionary}/mecabrc" -Owakati')


def split_words(text: str) -> list[str]:
    """Split normalised `text` into morphemes; each white-space character is a word too."""
    words: list[str] = []
    with _TAGGER_LOCK:
        for run in _RUNS.findall(normalize(text)):
            words += [run] if len(run) == 1 else _tagger().parse(run).split()
    return words


def tag(text: str) -> list[tuple[str, Sequence[str]]]:
    """Return each morpheme of normalised `text` with its dictionary fields."""
    with _TAGGER_LOCK:
        runs = filter(str.strip, _RUNS.findall(text))
        return [(node.surface, node.feature) for run in runs for node in _tagger()(run)]


def release_dictionary() -> None:
    """Unmap it until it is next needed. Splitting a large corpus pages in 200 MiB of it."""
    with _TAGGER_LOCK:
        _tagger.cache_clear()
