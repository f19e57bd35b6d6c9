"""Everything that a run needs, fixed before its first step so that resuming is exact."""

from collections.abc import Sequence
from itertools import islice

from pydantic import BaseModel

from bot.config import Config
from bot.corpus.loading import Corpus
from bot.dialogue import BOT, OTHER, texts_of
from bot.language import Language, language_of
from bot.listener import prepare
from bot.recall import read_exchanges
from bot.record import CorpusRecord, Record, read_record
from bot.training.lessons import (
    Lessons,
    chained,
    keep_language,
    make_lessons,
    weigh_by_votes,
    weigh_every_reply,
)
from bot.training.replay import replay
from seq2seq.model_files import WEIGHTS, ModelFolder
from seq2seq.settings import NetworkSettings, TrainingSettings
from seq2seq.tokenizer import Tokenizer

_CLASSIC_NETWORK = {
    "embedding_size": 100,
    "hidden_size": 100,
    "layers": 1,
    "attention_heads": 0,
    "reverse_request": True,
}
_CLASSIC_TRAINING = {"optimizer": "adamw", "weight_decay": 0.0, "dropout": 0.0}
_MAX_REPLAY_TOKENS = 200_000


class Plan(BaseModel):
    sources: list[str]  # file URIs, so that `--resume PATH` finds its run
    record: Record
    network: NetworkSettings
    settings: TrainingSettings
    pieces: list[str]
    lessons: Lessons

    def prompts(self, count: int = 3) -> list[str]:
        """Return a request from the middle of each of a few dialogues, for sample replies."""
        pairs = filter(None, (dialogue.pairs() for dialogue in self.lessons.showcase))
        requests = (prepare(each[len(each) // 2][0].text) for each in pairs)
        return list(islice(filter(None, requests), count))


def language_of_corpora(corpora: Sequence[Corpus]) -> Language:
    return language_of(texts_of(dialogue for corpus in corpora for dialogue in corpus.training))


def plan_tuning(corpora: Sequence[Corpus], base: ModelFolder, config: Config) -> Plan:
    base.read(WEIGHTS)  # refuse damaged weights before the slow part
    model, parent = base.load_model(), read_record(base)
    corpora = [keep_language(corpus, parent.language) for corpus in corpora]
    other_voice = min(OTHER, model.settings.speakers - 1)
    lessons = make_lessons(corpora, weigh_by_votes, config.tuning.seed, other_voice)
    lessons.exchanges = list(dict.fromkeys(lessons.exchanges + read_exchanges(base)))
    if not model.settings.reverse_request:  # such a model cannot write both sides
        tokens = sum(len(model.tokenizer.encode(text)) + 1 for text in lessons.texts())
        tokens_replayed = min(tokens * config.tuning.replay, _MAX_REPLAY_TOKENS)
        # Where the corpus gives the bot a new voice, rehearsing the old one would work against it.
        voices = [other_voice] if lessons.own_documents() else [other_voice, BOT]
        lessons.training += replay(model, voices, tokens_replayed, config.tuning.seed)
    return Plan(
        sources=[corpus.path.as_uri() for corpus in corpora],
        record=Record(
            language=parent.language,
            corpora=_describe(corpora),
            inherited_corpora=parent.inherited_corpora + parent.corpora,
        ),
        network=model.settings,
        settings=config.tuning,
        pieces=model.tokenizer.pieces,
        lessons=lessons,
    )


def plan_from_scratch(corpora: Sequence[Corpus], config: Config, classic: bool) -> Plan:
    seed, language = config.from_scratch.seed, language_of_corpora(corpora)
    has_both_voices = not classic and {corpus.background for corpus in corpora} == {True, False}
    other_voice = OTHER if has_both_voices else BOT
    weigh = weigh_every_reply if classic else weigh_by_votes
    lessons = make_lessons(corpora, weigh, seed, other_voice)
    if classic:
        lessons.exchanges, lessons.cases = [], []
    if has_both_voices:
        lessons.training += chained(lessons.own_documents(), seed)
    build = Tokenizer.build_subwords if language == "en" else Tokenizer.build
    tokenizer = build(lessons.texts(), config.network.vocabulary_size)
    sizes = {"vocabulary_size": len(tokenizer), "speakers": other_voice + 1}
    sizes |= _CLASSIC_NETWORK if classic else {}
    return Plan(
        sources=[corpus.path.as_uri() for corpus in corpora],
        record=Record(language=language, corpora=_describe(corpora)),
        network=config.network.model_copy(update=sizes),
        settings=config.from_scratch.model_copy(update=_CLASSIC_TRAINING if classic else {}),
        pieces=tokenizer.pieces,
        lessons=lessons,
    )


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
