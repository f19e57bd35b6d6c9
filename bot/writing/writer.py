"""Writes with a text model, and predicts its next word."""

import hashlib
import heapq
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from bot.language import has_japanese
from bot.record import TextRecord
from bot.text import clean, one_line
from bot.writing import korean
from seq2seq.decoding import decode
from seq2seq.model import Context, Continuation, Model
from seq2seq.sequences import Document, Floats, Segment
from seq2seq.settings import DecodingSettings
from seq2seq.tokenizer import EOS

LINES = "lines.json"  # a fingerprint of each line of the text
END = "(end)"

_ROWS = 32
_TRIES = 20  # for each item that is wanted
_LONGEST_ITEM = 400
_STREAM_LENGTH = 200
_TOKENS_PER_WORD = 4
_MAX_EXPANSIONS = 400


def fingerprint(line: str) -> str:
    return hashlib.sha256(clean(line).encode()).hexdigest()[:12]


def serialize_lines(lines: Iterable[str]) -> bytes:
    return json.dumps(sorted(set(map(fingerprint, lines)))).encode()


class Writer:
    def __init__(self, model: Model, kind: TextRecord) -> None:
        self._model, self._tokenizer, self._kind = model, model.tokenizer, kind
        self._continues = np.array(
            [self._tokenizer.continues_word(t) for t in range(len(model.tokenizer))]
        )

    def generate(
        self,
        prefix: str = "",
        count: int = 1,
        length: int | None = None,
        temperature: float = 0.8,
        seed: int | None = None,
        known: Collection[str] | None = None,
    ) -> Iterator[str]:
        """Yield up to `count` items. With `known` fingerprints, only new and different ones."""
        prefix, rng = one_line(prefix), np.random.default_rng(seed)
        begun, seen = self._as_learned(prefix), set(known or ())
        length = length or (_STREAM_LENGTH if self._kind.stream else None)
        settings = DecodingSettings(
            temperature=temperature,
            top_k=0,
            max_tokens=(length or _LONGEST_ITEM)
            * (_TOKENS_PER_WORD if self._continues.any() else 1),
            no_repeat_ngram=8 if self._kind.unit == "char" else 6,
        )
        context, tries = self._read(begun), count * (_TRIES if temperature else 1)
        while count and tries > 0:
            rows = min(_ROWS, count)
            tries -= rows
            for draft in decode(
                self._model, context, settings, [[]] * rows, rng, self._kind.stream
            ):
                learned = self._spell(begun, self._cut(draft, length))
                is_whole = (draft.finished or length) and "\ufffd" not in learned
                if (is_whole or tries < count) and (
                    known is None or fingerprint(learned) not in seen
                ):
                    seen.add(fingerprint(learned))
                    count -= 1
                    yield self._as_written(learned.replace("\ufffd", ""), prefix, begun)

    def next_words(self, text: str, top: int) -> list[tuple[str, float]]:
        """Return the likeliest words, or characters, after `text`."""
        return self.words_after(self._as_learned(one_line(text)), top)

    def words_after(self, learned: str, top: int) -> list[tuple[str, float]]:
        """Search best first, because a word may take several tokens."""
        context = self._read(learned)
        found = defaultdict[str, float](float)
        frontier = [(-1.0, list[int]())]  # starts of words, likeliest first
        for _ in range(_MAX_EXPANSIONS + top):
            enough = heapq.nlargest(top, found.values())[-1] if len(found) >= top else 0
            if not frontier or -frontier[0][0] < enough:
                break
            chance, tokens = heapq.heappop(frontier)
            following = self._following(context, tokens)
            if tokens and (word := self._word(tokens)):
                found[word] += -chance * float(1 - following.sum())
            for token in (-following).argsort()[: 3 * top].tolist():
                if following[token]:
                    heapq.heappush(frontier, (chance * float(following[token]), [*tokens, token]))
        return heapq.nlargest(top, found.items(), key=lambda entry: entry[1])

    def bits_per_char(self, documents: Sequence[Document]) -> float:
        """Each line's end is paid for, and counts as a character."""
        bits = sum(sum(self._model.segment_bits(each, with_first=True)) for each in documents)
        lines = (self._as_written(segment.text) for each in documents for segment in each)
        return bits / sum(len(line) + 1 for line in lines)

    def preview(self) -> Iterator[str]:
        for temperature in (0.5, 0.8, 1.1):
            for item in self.generate(length=40, temperature=temperature, seed=0):
                yield f"  at {temperature}: {item}"

    def _read(self, begun: str) -> Context:
        return self._model.read([], Segment("").speaker, not self._kind.stream, begun)

    def _following(self, context: Context, tokens: list[int]) -> Floats:
        """Return the chance of each token that makes `tokens` a longer start of a word."""
        if not tokens:
            return np.where(self._continues, 0, context.probabilities)
        if tokens == [EOS] or not self._continues.any():
            return np.zeros(1, np.float32)
        row = np.array([tokens])
        step = self._model.step(
            row, np.full_like(row, context.speaker), context.state, last_only=True
        )
        return np.asarray(step.probabilities[0, 0] * self._continues)

    def _word(self, tokens: list[int]) -> str:
        text = END if tokens == [EOS] else self._tokenizer.decode(tokens)
        if self._kind.unit == "char":
            return text.replace("\ufffd", "").replace(" ", "(space)")
        return (korean.form_of(text) if self._kind.korean else text).replace("\ufffd", "").strip()

    def _cut(self, draft: Continuation, length: int | None) -> list[int]:
        starts = np.flatnonzero(~self._continues[draft.tokens])
        return draft.tokens[: starts[length]] if length and len(starts) > length else draft.tokens

    def _spell(self, begun: str, tokens: list[int]) -> str:
        """Put the lines of a running text on one, with a space between them unless it is CJK."""
        runs = groupby([*self._tokenizer.encode(begun), *tokens], lambda token: token == EOS)
        lines = [self._tokenizer.decode(run) for is_end, run in runs if not is_end]
        is_unspaced = has_japanese("".join(lines)) and not self._tokenizer.has_subwords
        return ("" if is_unspaced else " ").join(lines)

    def _as_learned(self, text: str) -> str:
        if self._kind.korean:
            return korean.split(text)
        return text if self._tokenizer.verbatim else clean(text)

    def _as_written(self, learned: str, prefix: str = "", begun: str = "") -> str:
        """Return readable text, with `prefix` as it was typed in place of its learned form."""
        if self._kind.korean:
            learned, begun = korean.join(learned), korean.join(begun)
        return one_line(prefix + learned[len(begun) :] if learned.startswith(begun) else learned)
