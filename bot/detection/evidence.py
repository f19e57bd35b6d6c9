"""What the detector is shown of a reply: the network's view of it, and some measurements.

A stored detector depends on the order and meaning of all this. Changing it needs a new format.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bot.dialogue import BOT
from bot.listener import Listener, Situation
from bot.recall import keywords, overlap, pairs_of
from bot.text import first_sentence
from seq2seq.model import Continuation
from seq2seq.sequences import Floats


class Evidence(NamedTuple):
    measures: Floats  # [replies, M]
    features: Floats  # [replies, 4, E]: the reply's mean and end, and the message's


def gather(
    listener: Listener, situation: Situation, replies: Mapping[str, Continuation]
) -> Evidence:
    message = situation.turns[-1] if situation.turns else ""
    of_message = situation.context.features[-len(listener.model.tokenizer.encode(message)) - 1 :]
    asked = of_message.mean(0), of_message[-1]
    anywhere = listener.read_anywhere(situation, list(replies.values()))
    talk = _Talk(situation, message)
    measures = [
        [*_likelihoods(here, bland), *_closeness(here, bland, of_message), *talk.compare(text)]
        for (text, here), bland in zip(replies.items(), anywhere, strict=True)
    ]
    features = [(each.features.mean(0), each.features[-1], *asked) for each in replies.values()]
    return Evidence(np.array(measures, np.float32), np.array(features, np.float32))


def _likelihoods(reply: Continuation, anywhere: Continuation) -> Iterator[float]:
    """How likely the tokens are here, after a neutral turn, and how much the talk adds."""
    length = len(reply.tokens) or 1  # a logged reply can be blank
    here, bland = reply.log_probabilities[:length], anywhere.log_probabilities[:length]
    yield from (np.log(length), reply.log_probabilities[-1])
    for scores in (here, bland, here - bland):
        ordered = np.sort(scores)
        yield from (ordered[0], ordered[:3].mean(), ordered[-1], scores.mean(), scores.sum())
        yield from (scores[0], scores[:4].mean(), scores[len(scores) // 2 :].mean())
    # A word that is rare anywhere, and no likelier here, is a detail out of nowhere.
    unexplained = np.maximum(here, bland)
    yield from (unexplained.min(), (unexplained < -4).sum(), (here < -2).mean())


def _closeness(reply: Continuation, anywhere: Continuation, message: Floats) -> Iterator[float]:
    """How far the talk moved the network's view of the reply, and whether towards the message."""
    here, bland = reply.features.mean(0), anywhere.features.mean(0)
    for some, other in ((here, bland), (here, message.mean(0)), (bland, message.mean(0))):
        yield some @ other / (np.linalg.norm(some) * np.linalg.norm(other))


class _Talk:
    """The turns and the recalled exchanges, as sets to compare replies with."""

    def __init__(self, situation: Situation, message: str) -> None:
        turns, self._matches = situation.turns, situation.matches
        parts = [message, " ".join(turns[-2::-2][:2]), " ".join(turns[-3::-2][:2])]
        self._parts = [(pairs_of(part), keywords(part)) for part in parts]
        self._said = keywords(" ".join(turns))
        self._recalled = [pairs_of(match.exchange.reply) for match in self._matches]
        self._recalled_words = keywords(" ".join(each.exchange.reply for each in self._matches))
        self._weights = np.array([match.score**3 for match in self._matches])
        self._outline = [
            situation.context.speaker == BOT,
            min(len(turns), 3),
            np.log1p(len(message)),
            np.log1p(len("".join(turns[-2:-1]))),
            "?" in "".join(turns[-2:-1]),
            "?" in message,
            max((match.likeness for match in self._matches), default=0),
        ]

    def compare(self, reply: str) -> Iterator[float]:
        yield from self._outline
        pairs, words = pairs_of(reply), keywords(reply)
        yield from (np.log1p(len(reply)), "?" in reply, "{" in reply, len(words))
        yield first_sentence(reply) == reply
        for part_pairs, part_words in self._parts:
            yield from (overlap(pairs, part_pairs), min(len(words & part_words), 4))
        yield from (len(words - self._said), len(words - self._said - self._recalled_words))
        # Replies to like requests agree on what suits them.
        agreement = np.array([overlap(pairs, recalled) for recalled in self._recalled])
        yield agreement @ self._weights / (self._weights.sum() + 1e-9)
        yield (agreement * np.cbrt(self._weights)).max(initial=0)
        sources = (match for match in self._matches if match.exchange.reply.startswith(reply))
        if own := next(sources, None):
            is_whole, has_talk = own.exchange.reply == reply, bool(own.exchange.earlier)
            yield from (is_whole, 1, own.score, own.likeness, own.dangling, has_talk)
        else:
            yield from (0,) * 6
