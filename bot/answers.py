"""Finds the stored request that a message repeats or rewords, through the recall index."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from bot.gist import Gist, gist_of
from bot.language import language_of
from bot.recall import Exchange, Recall, overlap, pairs_of
from bot.text import clean, to_hiragana

_SHORTLIST = 20
_SPELLING_SHARE = 0.25  # of a score; the rest is for content words
_MIN_SCORE = 0.5
_MIN_SCORE_IN_MID_TALK = 0.9  # what was said there means little without the talk around it
_CLASH_FACTOR = 0.8  # mild, because 動かない and 止まった mean the same
_PART_CREDIT = 0.8
_PUNCTUATION = re.compile(
    r"(?!(?<=[A-Za-z+])[+#]|(?<=\d)[./:~〜-]\d)[\W_]"
)  # but not in C++ or 1/11


def request_key(request: str) -> str:
    """Return a prepared request without its punctuation, case and kana form."""
    return to_hiragana(_PUNCTUATION.sub("", request).casefold()) or request


def updated(old: Sequence[Exchange], new: Sequence[Exchange]) -> list[Exchange]:
    """Return the `new` exchanges, and the `old` ones whose request they do not answer."""
    answered = {request_key(each.request) for each in new} if old else set()
    return [
        *dict.fromkeys(new),
        *(each for each in old if request_key(each.request) not in answered),
    ]


class Answers:
    def __init__(self, exchanges: Sequence[Exchange]) -> None:
        self._by_request = defaultdict[str, list[Exchange]](list)
        for exchange in exchanges:
            self._by_request[request_key(exchange.request)].append(exchange)

    def __contains__(self, request: str) -> bool:
        return request_key(request) in self._by_request

    def to(self, request: str, turns: Sequence[str]) -> list[Exchange]:
        """Return the exchanges with this request, those that suit the talk best first."""
        said, earlier = set(turns[-2::-2]), pairs_of(" ".join(turns[-3:-1]))

        def misfit(each: Exchange) -> tuple[bool, float, bool]:
            return (
                _symbols(each.request) != _symbols(request),
                -each.suits(earlier),
                clean(each.reply) in said,
            )

        return sorted(self._by_request.get(request_key(request), [])[:200], key=misfit)

    def reworded(self, message: str) -> tuple[float, str] | None:
        """Return how closely `message` rewords a stored request, and that request."""
        if not self._by_request or not (asked := gist_of(message)).words:
            return None
        scored = []
        for exchange, _, likeness, _ in self._recall.find([message], _SHORTLIST):
            closeness = self._closeness(asked, gist_of(exchange.request))
            score = (1 - _SPELLING_SHARE) * closeness + _SPELLING_SHARE * likeness
            if score >= (_MIN_SCORE_IN_MID_TALK if exchange.earlier else _MIN_SCORE):
                scored.append((score, exchange.request))
        return max(scored, default=None)

    @cached_property
    def _recall(self) -> Recall:
        openings = [min(each)._replace(reply="") for each in self._by_request.values()]
        return Recall(openings, language_of(each.request for each in openings[:1000]))

    def _closeness(self, asked: Gist, stored: Gist) -> float:
        """Each side must be covered by the other, its rare words above all."""
        if asked.labels - stored.labels and stored.labels - asked.labels:
            return 0
        closeness = math.sqrt(self._covered(asked, stored) * self._covered(stored, asked))
        clashes = (asked.is_negative != stored.is_negative) + (asked.tells and stored.asks)
        return closeness * _CLASH_FACTOR**clashes

    def _covered(self, gist: Gist, by: Gist) -> float:
        covered = total = 0.0
        for word, written in gist.words.items():
            weight = self._recall.rarity(written)
            covered += weight * max((_resemblance(word, other) for other in by.words), default=0)
            total += weight
        return covered / (total or 1)


def _symbols(request: str) -> str:
    """Return what else may tell requests with one key apart, such as an emoji."""
    return "".join(re.findall(r"[^\w\s?!。、,~]", request.rstrip(".")))


def _resemblance(word: str, other: str) -> float:
    """Give part credit for shared kanji (給与, 給料) or a short form (メンテ)."""
    if word == other:
        return 1
    short, long = sorted((word, other), key=len)
    if len(short) >= 3 + short.isascii() and short in long and not short.isdecimal():
        return _PART_CREDIT
    kanji = [set(re.findall("[㐀-鿿]", each)) for each in (word, other)]
    return _PART_CREDIT * overlap(*kanji) ** (2 if len(word) == len(other) > 1 else 1)
