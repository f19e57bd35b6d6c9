"""Text to token ids and back: morphemes, then characters, then bytes, so nothing is unknown."""

import functools
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import fugashi
import unidic_lite

EOS = 0  # ends a segment; as a sequence's first token, it says that earlier text was cut
OPENING = 1  # as a sequence's first token, it says that nothing came before
FIRST_BYTE = 2
FIRST_PIECE = FIRST_BYTE + 256

# Controls but tab and newline, direction marks and the BOM. NUL and surrogates also break MeCab.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
# MeCab drops white space, and slows down on very long runs, so it gets neither.
_RUNS = re.compile(r"\s|\S{1,500}")
_TAGGER_LOCK = threading.Lock()


def printable(text: str) -> str:
    """Return `text` without the characters that a terminal would obey instead of showing."""
    return _UNPRINTABLE.sub("", text)


def normalize(text: str) -> str:
    """Return the form of `text` that the tokenizer keeps exactly."""
    return unicodedata.normalize("NFKC", printable(text))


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


class Tokenizer:
    """A vocabulary of `pieces` (words and characters), after the markers and the 256 bytes."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = list(pieces)
        self._ids = {piece: index for index, piece in enumerate(pieces, FIRST_PIECE)}
        self._bytes = [b""] * FIRST_BYTE + [bytes([value]) for value in range(256)]
        self._bytes += [piece.encode() for piece in pieces]

    @classmethod
    def build(cls, texts: Iterable[str], size: int) -> "Tokenizer":
        """Choose the words and characters that spell `texts` best in at most `size` tokens."""
        room = size - FIRST_PIECE
        words = Counter(word for text in texts for word in split_words(text))
        counts: Counter[str] = Counter()
        for rank, (word, count) in enumerate(words.most_common()):
            if rank < room and count > 1:
                counts[word] += count
            else:
                # A missing character costs three bytes, so it outranks a word as frequent.
                for character in word:
                    counts[character] += 2 * count
        return cls([piece for piece, _ in counts.most_common(room)])

    def __len__(self) -> int:
        return len(self._bytes)

    def encode(self, text: str) -> list[int]:
        tokens = []
        for word in split_words(text):
            for piece in [word] if word in self._ids else word:
                if piece in self._ids:
                    tokens.append(self._ids[piece])
                else:
                    tokens += [FIRST_BYTE + value for value in piece.encode()]
        return tokens

    def decode(self, tokens: Iterable[int]) -> str:
        """Markers give no text, and bytes that spell no character give U+FFFD."""
        return b"".join(self._bytes[token] for token in tokens).decode(errors="replace")
