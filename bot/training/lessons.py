"""Decides what to learn from each turn, and which dialogues to hold out."""

import logging
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pydantic import BaseModel

from bot.corpus.loading import Corpus
from bot.detection.cases import Case, voted_cases
from bot.dialogue import BOT, OTHER, USER, Dialogue, Turn, in_voice, texts_of
from bot.language import Language, language_of
from bot.listener import MAX_TURN_CHARACTERS, prepare
from bot.recall import Exchange
from bot.screening import has_contact, screened
from bot.text import clean, has_mask, is_redacted, one_line
from seq2seq.errors import UserError
from seq2seq.sequences import Segment

logger = logging.getLogger(__name__)

_VALIDATION_SHARE = 0.1
_MAX_HELD_OUT = 300
_MIN_DIALOGUES_TO_SPLIT = 20
_CHAINED_DIALOGUES = 4
_RECALLED_TURNS = 2  # kept of the talk before a request


class Lessons(BaseModel):
    training: list[list[Segment]]
    validation: list[list[Segment]]
    showcase: list[Dialogue] = []  # for the final figures: validation's, or without any, training's

    exchanges: list[Exchange] = []  # to recall
    answers: list[Exchange] = []  # to give outright
    voice: dict[str, float] = {}
    cases: list[Case] = []  # for the detector

    def texts(self) -> Iterator[str]:
        return (segment.text for document in self.training for segment in document)

    def own_documents(self) -> list[list[Segment]]:
        return [each for each in self.training if any(turn.speaker == BOT for turn in each)]


class _Sourced(NamedTuple):
    dialogue: Dialogue
    background: bool


def make_lessons(
    corpora: Sequence[Corpus],
    weigh: Callable[[Dialogue], list[Segment]],
    seed: int,
    background_voice: int = OTHER,
) -> Lessons:
    def document(each: _Sourced) -> list[Segment]:
        if each.background:
            return in_voice(weigh(_rewritten(each.dialogue, screened)), background_voice)
        return weigh(each.dialogue)

    training, validation = _split(corpora, seed)
    shown = (validation or training)[:_MAX_HELD_OUT]
    lessons = Lessons(
        training=list(map(document, training)),
        validation=list(map(document, validation)),
        showcase=[_rewritten(each.dialogue, clean) for each in shown],
        cases=voted_cases(dialogue for corpus in corpora for dialogue in corpus.training),
    )
    weights = [segment.weight for document in lessons.training for segment in document[1:]]
    if not any(weights) and not answers_of(corpora):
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


def answers_of(corpora: Sequence[Corpus]) -> list[Exchange]:
    """Return the operator's pairs. A reply with votes is some system's, not the operator's."""
    return [
        exchange
        for exchange, reply in _exchanges(
            d for each in corpora if each.is_own for d in each.training
        )
        if not reply.votes and not is_redacted(reply.text)
    ]


def candidates_of(dialogues: Iterable[Dialogue]) -> list[Exchange]:
    """Return the exchanges whose replies may compete with the drafts."""
    return [
        exchange._replace(reply=clean(reply.text))
        for exchange, reply in _exchanges(dialogues)
        if _weight(reply)
        and len(exchange.reply) <= MAX_TURN_CHARACTERS
        and not has_contact(clean(reply.text))
    ]


def keep_language(corpora: Sequence[Corpus], language: Language) -> list[Corpus]:
    """Leave out the dialogues that a base in `language` would only turn into junk."""
    kept = [_in_language(corpus, language) for corpus in corpora]
    if not any(corpus.training for corpus in kept):
        raise UserError(
            f"{corpora[0].name} is not in the language of the model being tuned. Train a model of "
            "its own with --from-scratch."
        )
    return kept


def _in_language(corpus: Corpus, language: Language) -> Corpus:
    kept = {"en", "other"} if language == "other" else {language}
    if language != "other" and language_of(texts_of(corpus.training)) == "other":
        kept -= {"en"}  # one short dialogue in French would pass for English
    training, validation = (
        [dialogue for dialogue in part if language_of(dialogue.texts) in kept]
        for part in (corpus.training, corpus.validation)
    )
    if left_out := len(corpus.dialogues) - len(training) - len(validation):
        logger.warning(
            "Leaving out %d dialogues that are not in the model's language.%s",
            left_out,
            " Their requests still get their replies." * corpus.is_own,
        )
    return replace(corpus, training=training, validation=validation)


def chained(documents: Sequence[list[Segment]], seed: int) -> list[list[Segment]]:
    """String short dialogues together, to teach long talks that change their subject."""
    whole = [each for each in documents if (each[0].speaker, each[-1].speaker) == (USER, BOT)]
    random.Random(seed).shuffle(whole)
    return [
        [segment for document in whole[at : at + _CHAINED_DIALOGUES] for segment in document]
        for at in range(0, len(whole), _CHAINED_DIALOGUES)
    ]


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


def _rewritten(dialogue: Dialogue, change: Callable[[str], str]) -> Dialogue:
    turns = [turn._replace(text=change(turn.text)) for turn in dialogue.turns]
    return Dialogue(clean(dialogue.id), turns)


def _exchanges(dialogues: Iterable[Dialogue]) -> Iterator[tuple[Exchange, Turn]]:
    """Yield each answered request with its reply as written, and the reply's turn."""
    for dialogue in dialogues:
        texts = [prepare(text) for text in dialogue.texts[:-1]]
        for at, (request, reply) in enumerate(pairwise(dialogue.turns)):
            is_pair = (request.speaker, reply.speaker) == (USER, BOT)
            if is_pair and texts[at] and (text := one_line(reply.text)):
                earlier = " ".join(texts[max(0, at - _RECALLED_TURNS) : at])
                yield Exchange(earlier, texts[at], text), reply


def _weight(turn: Turn) -> float:
    text = clean(turn.text)
    if not text or has_mask(text):
        return 0.0
    if turn.votes is None:
        return 1.0
    return turn.votes.fine_share if turn.votes.well_voted else 0.0


def _split(corpora: Sequence[Corpus], seed: int) -> tuple[list[_Sourced], list[_Sourced]]:
    """Return training and validation dialogues: as the cards say, or else by lot."""
    training: list[_Sourced] = []
    validation: list[_Sourced] = []
    for corpus in corpora:
        for part, dialogues in ((training, corpus.training), (validation, corpus.validation)):
            part += [_Sourced(each, corpus.background) for each in dialogues if each.has_reply]
    if validation or len(training) < _MIN_DIALOGUES_TO_SPLIT:
        return training, validation
    random.Random(seed).shuffle(training)
    count = min(round(len(training) * _VALIDATION_SHARE), _MAX_HELD_OUT)
    return training[count:], training[:count]
