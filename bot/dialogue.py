"""Dialogues, their turns, and the votes on them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.text import clean
from seq2seq.sequences import Document, Segment
from seq2seq.settings import NetworkSettings

USER, BOT = 0, 1
# Whoever else replies to a user: the people and systems of public corpora. A model with this third
# speaker learns the language from them, without taking their lives and habits for its own.
OTHER = 2


class Votes(NamedTuple):
    """How many judges marked a reply O, T and X."""

    fine: int
    odd: int
    broken: int

    @property
    def fine_share(self) -> float:
        return self.fine / sum(self)

    @property
    def well_voted(self) -> bool:
        return self.fine_share >= 0.5

    @property
    def voted_broken(self) -> bool:
        return self.broken > max(self.fine, self.odd)


class Turn(NamedTuple):
    text: str
    speaker: int
    votes: Votes | None = None
    number: int | None = None  # its `turn-index` in a DBDC log

    def segment(self, weight: float = 1.0) -> Segment:
        return Segment(clean(self.text), self.speaker, weight)


class Dialogue(NamedTuple):
    id: str
    turns: Sequence[Turn]

    @property
    def texts(self) -> list[str]:
        return [turn.text for turn in self.turns]

    @property
    def has_reply(self) -> bool:
        return any(clean(turn.text) for turn in self.turns[1:])

    @property
    def has_votes(self) -> bool:
        return any(turn.votes for turn in self.turns)

    def pairs(self) -> list[tuple[Turn, Turn]]:
        """Return each user turn that the bot answered, with the answer."""
        return [
            (request, response)
            for request, response in pairwise(self.turns)
            if (request.speaker, response.speaker) == (USER, BOT)
        ]


def other_speaker(network: NetworkSettings) -> int:
    """A network with no third speaker takes everyone's replies for the bot's."""
    return min(OTHER, network.speakers - 1)


def alternate(texts: Sequence[str], first: int = USER) -> list[Turn]:
    """Give bare texts to the two speakers in turn."""
    return [Turn(text, (first + index) % 2) for index, text in enumerate(texts)]


def texts_of(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    return (turn.text for dialogue in dialogues for turn in dialogue.turns)


def in_voice(document: Document, voice: int) -> list[Segment]:
    """Give the replies to `voice`."""
    return [each if each.speaker == USER else each._replace(speaker=voice) for each in document]
