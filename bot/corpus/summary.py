"""Reads the corpora of a command line, and tells the operator what they held."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.config import Config
from bot.corpus.loading import Corpus, load_corpus
from bot.corpus.parallel import both_sides
from bot.corpus.skipped import describe
from bot.corpus.transcripts import Casting
from bot.dialogue import texts_of
from bot.language import LANGUAGE_NAMES, language_of
from bot.text import is_redacted
from seq2seq.characters import printable

logger = logging.getLogger(__name__)

_TOLD_BEFORE_TRAINING = 20  # line numbers for each reason, and reasons for each corpus


def load_and_tell(
    paths: Sequence[Path], config: Config, speaker: str | None, for_training: bool
) -> list[Corpus]:
    casting = Casting(speaker)
    distinct = {both_sides(path)[0].resolve(): path for path in paths}
    corpora = [load_corpus(path, config, casting) for path in distinct.values()]
    casting.check(required=for_training)
    for corpus in corpora:
        lines = _summarise(corpus, _TOLD_BEFORE_TRAINING if for_training else None)
        logger.info("%s", printable("\n".join(lines)))
    return corpora


def _summarise(corpus: Corpus, limit: int | None) -> Iterator[str]:
    pairs = [pair for dialogue in corpus.dialogues for pair in dialogue.pairs()]
    language = LANGUAGE_NAMES[language_of(texts_of(corpus.dialogues))]
    rows = sum(each.line is not None for each in corpus.skipped)
    yield (
        f"Read {corpus.name}: {len(corpus.dialogues):,} dialogues, {len(pairs):,} pairs, in "
        f"{language}; {rows:,} rows skipped."
    )
    yield from (f"  {line}" for line in describe(corpus.skipped, limit))
    if masked := sum(is_redacted(response.text) for _, response in pairs):
        yield f"  Replies with a masked name or contact detail, never learned or said: {masked:,}"
