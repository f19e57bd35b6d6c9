"""Writes with a text model."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from bot.language import has_japanese
from bot.record import TextRecord
from bot.text import clean, one_line
from bot.writing import korean
from seq2seq.decoding import decode
from seq2seq.model import Context, Model
from seq2seq.sequences import Document, Ints, Segment
from seq2seq.settings import DecodingSettings
from seq2seq.tokenizer import EOS

LINES = "lines.txt"  # the text as it was learned

_ROWS = 32
_TRIES = 20  # for each item that is wanted
_LONGEST_ITEM = 400
_STREAM_LENGTH = 200
_TOKENS_PER_WORD = 4


class Writer:
    def __init__(self, model: Model, kind: TextRecord) -> None:
        self.model, self._tokenizer, self.kind = model, model.tokenizer, kind
        self._is_ideographic = has_japanese("".join(model.tokenizer.pieces[:10]))
        self.continues = np.array(
            [self._tokenizer.continues_word(t) for t in range(len(model.tokenizer))]
        )

    def generate(
        self,
        prefix: str = "",
        count: int = 1,
        length: int | None = None,
        temperature: float = 0.8,
        seed: int | None = None,
        known: str | None = None,
    ) -> Iterator[str]:
        """Yield up to `count` items. With a `known` text, only new and different ones."""
        prefix, rng = self._tidy(prefix), np.random.default_rng(seed)
        begun, seen = self.as_learned(prefix), set((known or "").split("\n"))
        length = length or (_STREAM_LENGTH if self.kind.stream else None)
        # Line ends, and words of several tokens, need room. The rest is cut off.
        tokens_per_word = _TOKENS_PER_WORD if self.continues.any() else 1.25
        settings = DecodingSettings(
            temperature=temperature,
            top_k=0,
            max_tokens=int((length or _LONGEST_ITEM) * tokens_per_word),
            no_repeat_ngram=6 if self.kind.unit == "word" else 8 if self._is_ideographic else 20,
        )
        context, tries = self.read(begun), count * (_TRIES if temperature else 1)
        while count and tries > 0:
            rows = min(_ROWS, count)
            tries -= rows
            for draft in decode(
                self.model, context, settings, [[]] * rows, rng, self.kind.stream, bool(begun)
            ):
                learned = self._cut(begun, draft.tokens, length)
                is_old = known is not None and (
                    learned in seen or bool(length and learned in known)
                )
                is_whole = (draft.finished or length) and "\ufffd" not in learned
                if (is_whole or tries < count) and not is_old:
                    seen.add(learned)
                    count -= 1
                    yield self._as_written(learned.replace("\ufffd", ""), prefix, begun)

    def bits_per_char(self, documents: Sequence[Document]) -> float:
        """Each line's end is paid for, and counts as a character."""
        bits = sum(sum(self.model.segment_bits(each, with_first=True)) for each in documents)
        lines = (self._as_written(segment.text) for each in documents for segment in each)
        return bits / sum(len(line) + 1 for line in lines)

    def preview(self) -> Iterator[str]:
        for temperature in (0.5, 0.8, 1.1):
            for item in self.generate(length=40, temperature=temperature, seed=0):
                yield f"  at {temperature}: {item}"

    def read(self, *lines: str) -> Context:
        *earlier, last = map(Segment, lines)
        return self.model.read(earlier, last.speaker, not self.kind.stream, last.text)

    def word_starts(self, tokens: list[int]) -> Ints:
        return np.flatnonzero(~self.continues[tokens] & np.not_equal(tokens, EOS))

    def first_words(self, tokens: list[int], count: int | None) -> list[int]:
        starts = self.word_starts(tokens)
        return tokens[: starts[count]] if count and len(starts) > count else tokens

    def _cut(self, begun: str, tokens: list[int], length: int | None) -> str:
        if length and self.kind.unit == "char":
            return self._spell(begun, tokens).replace("\ufffd", "")[: len(begun) + length]
        return self._spell(begun, self.first_words(tokens, length))

    def _spell(self, begun: str, tokens: list[int]) -> str:
        """Put the lines of a running text on one, with a space between them unless it is CJK."""
        runs = groupby([*self._tokenizer.encode(begun), *tokens], lambda token: token == EOS)
        lines = [self._tokenizer.decode(run) for is_end, run in runs if not is_end]
        is_unspaced = has_japanese("".join(lines)) and not self._tokenizer.has_subwords
        return ("" if is_unspaced else " ").join(lines)

    def _tidy(self, text: str) -> str:
        """To a model of characters, a last space matters."""
        return one_line(text) + " " * (self.kind.unit == "char" and text.endswith(" "))

    def as_learned(self, text: str) -> str:
        text = self._tidy(text)
        if self.kind.korean:
            return korean.split(text)
        return text if self._tokenizer.verbatim else clean(text)

    def _as_written(self, learned: str, prefix: str = "", begun: str = "") -> str:
        """Return readable text, with `prefix` as it was typed in place of its learned form."""
        if self.kind.korean:
            learned, begun = korean.join(learned), korean.join(begun)
        return one_line(prefix + learned[len(begun) :] if learned.startswith(begun) else learned)
