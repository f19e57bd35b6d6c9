"""Everything that a run needs, fixed before its first step so that resuming is exact."""

import logging
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from pydantic import BaseModel

from bot.answers import updated
from bot.config import Config
from bot.corpus.loading import Corpus
from bot.detection.cases import voted_cases
from bot.dialogue import BOT, OTHER, Dialogue, other_speaker, texts_of
from bot.language import Language, chat_language, language_of
from bot.listener import prepare
from bot.recall import ANSWERS, Exchange, Recall, read_exchanges
from bot.record import CorpusRecord, Record, read_record
from bot.training.lessons import (
    Lessons,
    answers_of,
    candidates_of,
    chained,
    keep_language,
    make_lessons,
    weigh_by_votes,
    weigh_every_reply,
)
from bot.training.replay import replay
from bot.voice import is_small_talk, learn_voice, read_voice
from seq2seq.model_files import WEIGHTS, ModelFolder
from seq2seq.settings import NetworkSettings, TrainingSettings
from seq2seq.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

Mode = Literal["tune", "scratch", "classic"]

_CLASSIC_NETWORK = {
    "embedding_size": 100,
    "hidden_size": 100,
    "layers": 1,
    "attention_heads": 0,
    "reverse_request": True,
}
_CLASSIC_TRAINING = {"optimizer": "adamw", "weight_decay": 0.0, "dropout": 0.0}
_MAX_REPLAY_TOKENS = 200_000
_LEARNED_SHEET_CHARACTERS = 100_000
_LEARNED_CHAT_CHARACTERS = 250_000
_ENOUGH_TOKENS_FOR_A_VOICE = 150_000


class Plan(BaseModel):
    sources: list[str]  # file URIs, so that `--resume PATH` finds its run
    record: Record
    network: NetworkSettings
    settings: TrainingSettings
    pieces: list[str]
    verbatim: bool = False
    lessons: Lessons

    def prompts(self) -> list[str]:
        """Return a request from the middle of each of a few dialogues, for sample replies."""
        pairs = filter(None, (dialogue.pairs() for dialogue in self.lessons.showcase))
        requests = (prepare(each[len(each) // 2][0].text) for each in pairs)
        return list(islice(filter(None, requests), 3))


class Wishes(NamedTuple):
    """What the command line asks for. None leaves the choice to the plan."""

    mode: Mode = "tune"
    base: str | None = None
    name: str | None = None
    speaker: str | None = None
    voice: bool | None = None
    epochs: int | None = None


def language_of_corpora(corpora: Sequence[Corpus]) -> Language:
    return language_of(texts_of(dialogue for corpus in corpora for dialogue in corpus.training))


def plan_tuning(
    corpora: Sequence[Corpus],
    taught: Sequence[Dialogue],
    base: ModelFolder,
    config: Config,
    wishes: Wishes,
) -> Plan:
    base.read(WEIGHTS)  # refuse damaged weights before the slow part
    model, parent, inherited = base.load_model(), read_record(base), read_exchanges(base)
    answers = answers_of(corpora)
    corpora = keep_language(corpora, parent.language)
    everyday = Recall(inherited, parent.language)
    chats = [
        each
        for each in corpora
        if each.is_own and each.training and _gives_voice(each, everyday, wishes)
    ]
    sheets = [each for each in corpora if each.is_own and each not in chats]
    settings = config.voice_tuning if chats else config.tuning
    other_voice = other_speaker(model.settings)
    learned = [
        _sample(each, each in chats, settings.seed) if each.is_own and not wishes.epochs else each
        for each in corpora
    ]
    lessons = make_lessons(learned, weigh_by_votes, settings.seed, other_voice)
    _add_taught(lessons, taught, parent.language)
    # An answer to one question is no candidate for another.
    own = _candidates([each for each in corpora if each not in sheets])
    own += candidates_of(d for each in sheets for d in each.training if d.has_votes)
    lessons.exchanges = list(dict.fromkeys(own + inherited))
    lessons.answers = updated(read_exchanges(base, ANSWERS), answers)
    lessons.voice = learn_voice(_candidates(chats), inherited) if chats else read_voice(base).marks
    tokens = sum(len(model.tokenizer.encode(text)) + 1 for text in lessons.texts())
    if not model.settings.reverse_request:  # such a model cannot write both sides
        # Where the corpus gives the bot a new voice, rehearsing the old one would work against it.
        voices = [other_voice] if chats or own else [other_voice, BOT]
        tokens_replayed = min(tokens * settings.replay, _MAX_REPLAY_TOKENS)
        lessons.training += replay(model, voices, tokens_replayed, settings.seed)
    if chats and not wishes.epochs:
        enough = math.ceil(_ENOUGH_TOKENS_FOR_A_VOICE / tokens)
        settings = settings.model_copy(update={"epochs": min(settings.epochs, enough)})
    return Plan(
        sources=[corpus.path.as_uri() for corpus in corpora],
        record=Record(
            language=parent.language,
            corpora=_describe(corpora),
            inherited_corpora=parent.inherited_corpora + parent.corpora,
            taught=parent.taught + len(taught),
        ),
        network=model.settings,
        settings=settings,
        pieces=model.tokenizer.pieces,
        lessons=lessons,
    )


def plan_from_scratch(
    corpora: Sequence[Corpus], taught: Sequence[Dialogue], config: Config, classic: bool
) -> Plan:
    seed, language = config.from_scratch.seed, language_of_corpora(corpora)
    has_both_voices = not classic and {corpus.background for corpus in corpora} == {True, False}
    other_voice = OTHER if has_both_voices else BOT
    weigh = weigh_every_reply if classic else weigh_by_votes
    lessons = make_lessons(corpora, weigh, seed, other_voice)
    if classic:
        lessons.cases = []
    else:
        lessons.exchanges, lessons.answers = _candidates(corpora), answers_of(corpora)
        _add_taught(lessons, taught, language)
    if has_both_voices:
        lessons.training += chained(lessons.own_documents(), seed)
    build = Tokenizer.build_subwords if language == "en" else Tokenizer.build
    tokenizer = build(lessons.texts(), config.network.vocabulary_size)
    sizes = {"vocabulary_size": len(tokenizer), "speakers": other_voice + 1}
    sizes |= _CLASSIC_NETWORK if classic else {}
    return Plan(
        sources=[corpus.path.as_uri() for corpus in corpora],
        record=Record(language=language, corpora=_describe(corpora), taught=len(taught)),
        network=config.network.model_copy(update=sizes),
        settings=config.from_scratch.model_copy(update=_CLASSIC_TRAINING if classic else {}),
        pieces=tokenizer.pieces,
        lessons=lessons,
    )


def _gives_voice(corpus: Corpus, everyday: Recall, wishes: Wishes) -> bool:
    if wishes.voice is not None:
        return wishes.voice
    if is_small_talk(corpus.training, everyday):
        logger.info("%s is chat: small talk will take its voice, unless --no-voice.", corpus.name)
        return True
    logger.info("%s is not chat: small talk keeps the base's voice, unless --voice.", corpus.name)
    return False


def _candidates(corpora: Sequence[Corpus]) -> list[Exchange]:
    return candidates_of(d for each in corpora if not each.background for d in each.training)


def _sample(corpus: Corpus, is_chat: bool, seed: int) -> Corpus:
    """The network needs only a corpus's words and manner: the replies themselves are stored."""
    limit = _LEARNED_CHAT_CHARACTERS if is_chat else _LEARNED_SHEET_CHARACTERS
    characters = sum(map(len, texts_of(corpus.training)))
    count = math.ceil(len(corpus.training) * limit / (characters or 1))
    if count >= len(corpus.training):
        return corpus
    logger.info(
        "All of %s is stored, and %d dialogues of it tune the network. With --epochs, all do.",
        *(corpus.name, count),
    )
    return replace(corpus, training=random.Random(seed).sample(corpus.training, count))


def _add_taught(lessons: Lessons, taught: Sequence[Dialogue], language: Language) -> None:
    """They are learned, but not stored in the model, so that they can still be undone."""
    wanted = chat_language(language)
    if fitting := [each for each in taught if chat_language(language_of(each.texts)) == wanted]:
        logger.info("Adding %d taught replies and votes.", len(fitting))
        lessons.training += map(weigh_by_votes, fitting)
        lessons.cases += voted_cases(fitting)


def _describe(corpora: Sequence[Corpus]) -> list[CorpusRecord]:
    return [
        CorpusRecord(
            name=corpus.name,
            dialogues=len(corpus.dialogues),
            credit=corpus.card.credit if corpus.card else None,
            licence=corpus.card.licence if corpus.card else None,
        )
        for corpus in corpora
    ]
