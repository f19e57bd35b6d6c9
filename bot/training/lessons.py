"""Decides what to learn from each turn, and which dialogues to hold out."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pydantic import BaseModel

from bot.corpus.loading import Corpus
from bot.dialogue import BOT, USER, Dialogue, Turn
from bot.text import Language, clean, has_mask, language_of
from seq2seq.errors import UserError
from seq2seq.sequences import Segment

logger = logging.getLogger(__name__)

_VALIDATION_SHARE = 0.1
_MAX_HELD_OUT = 300
_MIN_DIALOGUES_TO_SPLIT = 20


class Lessons(BaseModel):
    training: list[list[Segment]]
    validation: list[list[Segment]]
    showcase: list[Dialogue]  # for the final figures: validation's, or without any, training's

    def texts(self) -> Iterator[str]:
        return (segment.text for document in self.training for segment in document)


def make_lessons(
    corpora: Sequence[Corpus], weigh: Callable[[Dialogue], list[Segment]], seed: int
) -> Lessons:
    training, validation = _split(corpora, seed)
    lessons = Lessons(
        training=[weigh(dialogue) for dialogue in training],
        validation=[weigh(dialogue) for dialogue in validation],
        showcase=[_cleaned(dialogue) for dialogue in (validation or training)[:_MAX_HELD_OUT]],
    )
    weights = [segment.weight for document in lessons.training for segment in document[1:]]
    if not any(weights):
        raise UserError(
            "The corpus has no reply to learn from: each is blank, holds a masked name or was "
            "voted down. Add dialogues with good replies."
        )
    logger.info(
        "Learning %d turns of %d dialogues; %d more are only context. Held out: %d dialogues.",
        sum(map(bool, weights)),
        len(training),
        weights.count(0),
        len(validation),
    )
    return lessons


def keep_language(corpus: Corpus, language: Language) -> Corpus:
    """Leave out the dialogues that a base in `language` would only turn into junk."""
    training, validation = (
        [dialogue for dialogue in part if language_of(dialogue.texts) == language]
        for part in (corpus.training, corpus.validation)
    )
    if not training:
        raise UserError(
            f"{corpus.name} is not in the language of the model being tuned. Train a model of its "
            "own with --from-scratch."
        )
    if left_out := len(corpus.dialogues) - len(training) - len(validation):
        logger.warning("Leaving out %d dialogues that are not in the model's language.", left_out)
    return replace(corpus, training=training, validation=validation)


def weigh_by_votes(dialogue: Dialogue) -> list[Segment]:
    """Learn people's turns, and replies as far as they were voted fine; only read the rest."""
    weights = [_weight(turn) for turn in dialogue.turns]
    if dialogue.turns[0].votes:  # a system's canned greeting, the same in hundreds of dialogues
        weights[0] = 0.0
    return [turn.segment(weight) for turn, weight in zip(dialogue.turns, weights, strict=True)]


def weigh_every_reply(dialogue: Dialogue) -> list[Segment]:
    """Learn each reply to a user's turn, whatever its votes."""
    return [dialogue.turns[0].segment(0)] + [
        turn.segment(float((before.speaker, turn.speaker) == (USER, BOT)))
        for before, turn in pairwise(dialogue.turns)
    ]


def _cleaned(dialogue: Dialogue) -> Dialogue:
    return Dialogue(
        clean(dialogue.id), [turn._replace(text=clean(turn.text)) for turn in dialogue.turns]
    )


def _weight(turn: Turn) -> float:
    text = clean(turn.text)
    if not text or has_mask(text):
        return 0.0
    if turn.votes is None:
        return 1.0
    return turn.votes.fine_share if turn.votes.well_voted else 0.0


def _split(corpora: Sequence[Corpus], seed: int) -> tuple[list[Dialogue], list[Dialogue]]:
    """Return training and validation dialogues: as the cards say, or else by lot."""
    training = [each for corpus in corpora for each in corpus.training if each.has_reply]
    validation = [each for corpus in corpora for each in corpus.validation if each.has_reply]
    if validation or len(training) < _MIN_DIALOGUES_TO_SPLIT:
        return training, validation
    random.Random(seed).shuffle(training)
    count = min(round(len(training) * _VALIDATION_SHARE), _MAX_HELD_OUT)
    return training[count:], training[:count]
