"""Dialogues, their turns, and the votes on them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.text import clean
from seq2seq.sequences import Segment

USER, BOT = 0, 1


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

    def pairs(self) -> list[tuple[Turn, Turn]]:
        """Return each user turn that the bot answered, with the answer."""
        return [
            (request, response)
            for request, response in pairwise(self.turns)
            if (request.speaker, response.speaker) == (USER, BOT)
        ]


def alternate(texts: Sequence[str], first: int = USER) -> list[Turn]:
    """Give bare texts to the two speakers in turn."""
    return [Turn(text, (first + index) % 2) for index, text in enumerate(texts)]
