"""Predicts the next word: from the network, and from what followed the same words in the text."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, islice

import numpy as np

from bot.writing import korean
from bot.writing.writer import Writer
from seq2seq.mecab import split_words
from seq2seq.model import Context
from seq2seq.sequences import Floats
from seq2seq.tokenizer import EOS

END = "(end)"

_MAX_EXPANSIONS = 400
_MATCHED_WORDS = (1, 2, 3, 4)
_MAX_MATCHES = 300
_DOUBT = 3  # each different follower counts as this many votes for the estimate so far


class Predictor:
    """A network cannot learn by heart what a small text says only once. Counting can."""

    def __init__(self, writer: Writer, text: str) -> None:
        self._writer, self._tokenizer = writer, writer.model.tokenizer
        self._space = (
            " " if self._tokenizer.has_subwords else ""
        )  # the one before a line's first word
        self._text = self._space + text.replace("\n", f"\n{self._space}")

    def next_words(self, lines: Sequence[str], top: int) -> list[tuple[str, float]]:
        """Return the likeliest words, or characters, after `lines` in their learned form."""
        chances = self._by_network(self._writer.read(*lines), 4 * top)
        tokens = self._tokenizer.encode(lines[-1][-200:])
        starts = self._writer.word_starts(tokens)
        for count in _MATCHED_WORDS[: len(starts)]:  # Witten-Bell smoothing, over the network
            if followers := self._followers(
                self._space + self._tokenizer.decode(tokens[starts[-count] :])
            ):
                doubt = _DOUBT * len(followers)
                chances = {
                    word: (followers[word] + doubt * chances.get(word, 0))
                    / (followers.total() + doubt)
                    for word in dict.fromkeys([*chances, *followers])
                }
        return heapq.nlargest(top, chances.items(), key=lambda entry: entry[1])

    def _followers(self, words: str) -> Counter[str]:
        whole = r"(?!\w)" if self._space else ""
        followers: Counter[str] = Counter()
        for found in islice(re.finditer(re.escape(words) + whole, self._text), _MAX_MATCHES):
            rest = self._text[found.end() : found.end() + 30].partition("\n")[0]
            if self._writer.kind.unit == "word" and not self._space and rest:
                followers[_morpheme_after(words, rest)] += 1
                continue
            tokens = self._tokenizer.encode(rest.removeprefix(self._space)) or [EOS]
            followers[self._word(self._writer.first_words(tokens, 1))] += 1
        del followers[""]
        return followers

    def _by_network(self, context: Context, count: int) -> Mapping[str, float]:
        """Search best first, because a word may take several tokens."""
        found = defaultdict[str, float](float)
        frontier = [(-1.0, list[int]())]  # starts of words, likeliest first
        for _ in range(_MAX_EXPANSIONS + count):
            enough = heapq.nlargest(count, found.values())[-1] if len(found) >= count else 0
            if not frontier or -frontier[0][0] < enough:
                break
            chance, tokens = heapq.heappop(frontier)
            following = self._following(context, tokens)
            if tokens and (word := self._word(tokens)):
                found[word] += -chance * float(1 - following.sum())
            for token in (-following).argsort()[: 20 if tokens else 2 * count].tolist():
                if following[token]:
                    heapq.heappush(frontier, (chance * float(following[token]), [*tokens, token]))
        return found

    def _following(self, context: Context, tokens: list[int]) -> Floats:
        """Return the chance of each token that makes `tokens` a longer start of a word."""
        continues = self._writer.continues
        if not tokens:
            return np.where(continues, 0, context.probabilities)
        if tokens == [EOS] or not continues.any():
            return np.zeros(1, np.float32)
        row = np.array([tokens])
        step = self._writer.model.step(row, np.full_like(row, context.speaker), context.state, True)
        return np.where(continues, step.probabilities[0, 0], 0)

    def _word(self, tokens: list[int]) -> str:
        text = END if tokens == [EOS] else self._tokenizer.decode(tokens).replace("\ufffd", "")
        if not text.isprintable():
            return ""
        if self._writer.kind.unit == "char":
            return text.replace(" ", "(space)")
        return (korean.form_of(text) if self._writer.kind.korean else text).strip()


def _morpheme_after(words: str, rest: str) -> str:
    """Return "" where `words` end inside a morpheme, as は does in はじめ."""
    morphemes = split_words(words + rest)
    starts = accumulate(map(len, morphemes), initial=0)
    return dict(zip(starts, morphemes, strict=False)).get(len(words), "").strip()
