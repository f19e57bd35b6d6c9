"""What the detector is shown of a reply: the network's view of it, and some measurements.

A stored detector depends on the order and meaning of all this. Changing it needs a new format.
"""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bot.dialogue import BOT
from bot.listener import Listener, Reading, Situation
from bot.recall import keywords, overlap, pairs_of
from bot.text import first_sentence
from seq2seq.model import Continuation
from seq2seq.sequences import Floats


class Evidence(NamedTuple):
    measures: Floats  # [replies, M]
    features: Floats  # [replies, 4, E]: the reply's mean and end, and the message's


def gather(listener: Listener, situation: Situation, replies: Mapping[str, Reading]) -> Evidence:
    message = situation.turns[-1] if situation.turns else ""
    of_message = situation.context.features[-len(listener.model.tokenizer.encode(message)) - 1 :]
    here, bland = (_mean_features(side) for side in zip(*replies.values(), strict=True))
    ends = np.array([each.here.features[-1] for each in replies.values()])
    asked = np.broadcast_arrays(of_message.mean(0), of_message[-1], here)[:2]
    # How far the talk moved the network's view of each reply, and whether towards the message.
    closeness = [_cosines(*pair) for pair in ((here, bland), (here, asked[0]), (bland, asked[0]))]
    talk = _Talk(situation, message)
    measures = [
        [*_likelihoods(reading), *cosines, *talk.compare(text)]
        for (text, reading), *cosines in zip(replies.items(), *closeness, strict=True)
    ]
    return Evidence(np.array(measures, np.float32), np.stack([here, ends, *asked], 1))


def _likelihoods(reading: Reading) -> Iterator[float]:
    """How likely the tokens are here, after a neutral turn, and how much the talk adds."""
    length = len(reading.here.tokens) or 1  # a logged reply can be blank
    # Plain lists: at this size they are several times quicker than arrays.
    here, bland = (each.log_probabilities[:length].tolist() for each in reading)
    yield from (math.log(length), reading.here.log_probabilities[-1])
    for scores in (here, bland, list(map(operator.sub, here, bland))):
        ordered = sorted(scores)
        yield from (ordered[0], fmean(ordered[:3]), ordered[-1], fmean(scores), sum(scores))
        yield from (scores[0], fmean(scores[:4]), fmean(scores[len(scores) // 2 :]))
    # A word that is rare anywhere, and no likelier here, is a detail out of nowhere.
    unexplained = list(map(max, here, bland))
    yield from (min(unexplained), sum(each < -4 for each in unexplained))
    yield fmean([each < -2 for each in here])


def _mean_features(readings: Sequence[Continuation]) -> Floats:
    return np.array([each.features.sum(0) / len(each.features) for each in readings])


def _cosines(some: Floats, others: Floats) -> list[float]:
    lengths = np.linalg.norm(some, axis=1) * np.linalg.norm(others, axis=1)
    return list((some * others).sum(1) / lengths)


class _Talk:
    """The turns and the recalled exchanges, as sets to compare replies with."""

    def __init__(self, situation: Situation, message: str) -> None:
        turns, self._matches = situation.turns, situation.matches
        parts = [message, " ".join(turns[-2::-2][:2]), " ".join(turns[-3::-2][:2])]
        self._parts = [(pairs_of(part), keywords(part)) for part in parts]
        self._said = keywords(" ".join(turns))
        self._recalled = [pairs_of(match.exchange.reply) for match in self._matches]
        self._recalled_words = keywords(" ".join(each.exchange.reply for each in self._matches))
        self._weights = [match.score**3 for match in self._matches]
        self._outline = [
            situation.context.speaker == BOT,
            min(len(turns), 3),
            math.log1p(len(message)),
            math.log1p(len("".join(turns[-2:-1]))),
            "?" in "".join(turns[-2:-1]),
            "?" in message,
            max((match.likeness for match in self._matches), default=0),
        ]

    def compare(self, reply: str) -> Iterator[float]:
        yield from self._outline
        pairs, words = pairs_of(reply), keywords(reply)
        yield from (math.log1p(len(reply)), "?" in reply, "{" in reply, len(words))
        yield first_sentence(reply) == reply
        for part_pairs, part_words in self._parts:
            yield from (overlap(pairs, part_pairs), min(len(words & part_words), 4))
        yield from (len(words - self._said), len(words - self._said - self._recalled_words))
        # Replies to like requests agree on what suits them.
        agreement = [overlap(pairs, recalled) for recalled in self._recalled]
        yield sum(map(operator.mul, agreement, self._weights)) / (sum(self._weights) + 1e-9)
        yield max(map(operator.mul, agreement, map(math.cbrt, self._weights)), default=0)
        sources = (match for match in self._matches if match.exchange.reply.startswith(reply))
        if own := next(sources, None):
            is_whole, has_talk = own.exchange.reply == reply, bool(own.exchange.earlier)
            yield from (is_whole, 1, own.score, own.likeness, own.dangling, has_talk)
        else:
            yield from (0,) * 6
