"""Finds the stored exchanges whose request is most like a message."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.language import Language
from seq2seq.model_files import ModelFolder
from seq2seq.sequences import Floats, Ints

RECALL = "recall.json"  # exchanges whose replies compete with the drafts
ANSWERS = "answers.json"  # the operator's, whose replies win outright

_SHORTLIST = 60
_EARLIER_TURN_WEIGHT = 0.25
_DANGLING_PENALTY = 0.15
_IGNORED = re.compile(r"[^\w ?\n]")
_KEYWORD = re.compile(r"[㐀-鿿]|[ァ-ヺー]{2,}|[a-z\d]{4,}")

_Numbers = NDArray[np.integer]


class Exchange(NamedTuple):
    earlier: str  # the talk before the request, if any
    request: str
    reply: str

    def suits(self, talk: set[str]) -> float:
        """Compare its earlier talk with the `pairs_of` another. An opening suits any, a little."""
        return overlap(talk, pairs_of(self.earlier)) if self.earlier else 0.3


class Match(NamedTuple):
    exchange: Exchange
    score: float  # higher is better
    likeness: float  # of its request to the message, from 0 to 1
    dangling: int  # words that its reply takes from its own talk, and that this talk lacks


class Recall:
    def __init__(self, exchanges: Sequence[Exchange], language: Language) -> None:
        self.exchanges = exchanges
        self._sizes = (1, 2, 3) if language == "ja" else (2, 3, 5)
        self._requests = _Index([each.request for each in exchanges], self._sizes)
        self.rarity = lru_cache(4096)(self._requests.rarity)

    def find(self, turns: Sequence[str], count: int) -> list[Match]:
        """Return the best matches for the last of `turns`, best first."""
        if not turns or not self.exchanges:
            return []
        likeness = self._requests.likeness(turns[-1])
        shortlist = (-likeness).argpartition(min(_SHORTLIST, len(likeness) - 1))[:_SHORTLIST]
        said, earlier = keywords(" ".join(turns)), pairs_of(" ".join(turns[-3:-1]))
        matches = []
        for row in sorted(shortlist[likeness[shortlist] > 0].tolist()):
            exchange, alike = self.exchanges[row], float(likeness[row])
            borrowed = keywords(exchange.reply) & keywords(f"{exchange.earlier} {exchange.request}")
            dangling = len(borrowed - said)
            setting = exchange.suits(earlier)
            score = alike * (1 - _DANGLING_PENALTY) ** dangling + _EARLIER_TURN_WEIGHT * setting
            matches.append(Match(exchange, score, alike, dangling))
        return sorted(matches, key=lambda match: -match.score)[:count]


def read_exchanges(folder: ModelFolder, name: str = RECALL) -> list[Exchange]:
    return list(map(Exchange._make, json.loads(folder.read(name)))) if folder.has(name) else []


def serialize_exchanges(exchanges: Sequence[Exchange]) -> bytes:
    lines = (json.dumps(exchange, ensure_ascii=False) for exchange in exchanges)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()


def keywords(text: str) -> set[str]:
    """Return what is likely to carry a subject: kanji, katakana words and longer Latin words."""
    return set(_KEYWORD.findall(text.lower()))


def pairs_of(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text) - 1)}


def overlap(some: set[str], others: set[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(some & others) / (len(some) + len(others) or 1)


class _Index:
    """Cosine likeness by TF-IDF over hashed character n-grams.

    It is built at every start, where importing scikit-learn alone would take longer.
    """

    def __init__(self, texts: Sequence[str], sizes: Sequence[int]) -> None:
        self._sizes, self._count = sizes, len(texts)
        grams, self._rows = self._ngrams(texts)
        starts = np.flatnonzero(np.concatenate([[len(grams) > 0], grams[1:] != grams[:-1]]))
        self._grams, self._starts = grams[starts], np.append(starts, len(grams))
        holders = np.diff(self._starts)
        squares = (self._rarity(holders) ** 2).repeat(holders)
        self._norms = np.sqrt(np.bincount(self._rows, squares, len(texts))) + 1e-9

    def likeness(self, text: str) -> Floats:
        starts, stops = self._postings(text)
        squares = self._rarity(stops - starts) ** 2
        dots = np.zeros(self._count)
        for start, stop, square in zip(starts, stops, squares, strict=True):
            dots[self._rows[start:stop]] += square
        return np.asarray(dots / self._norms / (np.sqrt(squares.sum()) + 1e-9), np.float32)

    def rarity(self, word: str) -> float:
        """Return about the inverse document frequency of `word`: that of its rarest n-gram."""
        starts, stops = self._postings(word, padding="")
        return float(self._rarity(stops - starts).max(initial=1))

    def _postings(self, text: str, padding: str = " ") -> tuple[Ints, Ints]:
        """Return where in `_rows` the holders of each of the text's n-grams start and stop."""
        grams, _ = self._ngrams([text], padding)
        starts, stops = (self._grams.searchsorted(grams, side) for side in ("left", "right"))
        return self._starts[starts], self._starts[stops]

    def _rarity(self, holders: Ints) -> Floats:
        return np.asarray(np.log((self._count + 1) / (holders + 1)) + 1, np.float32)

    def _ngrams(self, texts: Sequence[str], padding: str = " ") -> tuple[_Numbers, _Numbers]:
        """Return each distinct n-gram of each text, in order of hash, and the text's number."""
        joined = _IGNORED.sub("", (padding + f"{padding}\n{padding}".join(texts) + padding).lower())
        codes = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
        codes = np.where(
            (codes >= ord("ァ")) & (codes <= ord("ヶ")), codes - 0x60, codes
        )  # hiragana
        rows = (codes == ord("\n")).cumsum(dtype=np.uint32)
        hashes, whole, keys = np.zeros(len(codes), np.uint32), np.ones(len(codes), bool), []
        for size in range(1, max(self._sizes) + 1):
            last = codes[size - 1 :]
            hashes = (hashes[: len(last)] + last) * np.uint32(2654435761)
            whole = whole[: len(last)] & (last != ord("\n"))
            if size in self._sizes:
                kept = whole & (last != ord(" ")) if size == 1 else whole
                keys.append(np.stack([rows[: len(last)][kept], hashes[kept]], 1))
        # Each row and hash, read as one little-endian number, sort by hash and then by row.
        ordered = np.concatenate(keys, dtype="<u4").view("<u8")[:, 0]
        del keys
        ordered.sort()
        is_new = np.concatenate([[True], ordered[1:] != ordered[:-1]])[: len(ordered)]
        distinct = ordered[is_new].view("<u4")
        return distinct[1::2], distinct[::2].astype(np.int32)
