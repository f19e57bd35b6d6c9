"""Turns a PATH from the command line into a corpus, following its card if it has one."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path

import corpora
from bot.config import Config
from bot.corpus.cards import CARD, Archive, Card, read_card
from bot.corpus.download import UnavailableError, read_archive
from bot.corpus.reading import Contents, read_path
from bot.corpus.skipped import Skipped
from bot.corpus.transcripts import Casting
from bot.dialogue import Dialogue
from bot.text import clean
from seq2seq.errors import UserError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    name: str
    path: Path
    training: list[Dialogue]
    validation: list[Dialogue] = field(default_factory=list)  # only where a card sets it aside
    card: Card | None = None
    background: bool = False
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def dialogues(self) -> list[Dialogue]:
        return self.training + self.validation

    @property
    def is_own(self) -> bool:
        """Whether it is the operator's. What is public or shipped has a card."""
        return not self.card and not self.background


def load_corpus(path: Path, config: Config, casting: Casting | None = None) -> Corpus:
    """Read everything at `path` that may be trained or validated on."""
    path = locate(path)
    corpus = Corpus(clean(path.resolve().name), path.resolve(), [])
    card = read_card(path) if (path / CARD).is_file() else None
    if card:
        corpus = replace(corpus, name=clean(card.name or corpus.name), background=card.background)
    if not card or not card.archives:
        dialogues, skipped = read_path(path, casting=casting)
        return replace(corpus, training=dialogues, card=card, skipped=skipped)
    try:
        dialogues, skipped = _read_archives(card.archives, config)
    except UnavailableError as error:
        if not card.starter:
            raise
        logger.warning("%s\nUsing the small, model-written starter set instead.", error)
        starter = read_path(path / card.starter).dialogues
        return replace(corpus, name=f"{corpus.name}-starter", training=starter)
    corpus = replace(corpus, card=card, skipped=skipped)
    if not (split := card.split):
        return replace(corpus, training=dialogues)
    for dialogue in dialogues:
        if not dialogue.id.isdecimal():
            raise UserError(f"The dialogue ids are not numbers. Remove `split` from {path / CARD}.")
        remainder = int(dialogue.id) % split.modulo
        if remainder != split.reserved:
            (corpus.validation if remainder == split.validation else corpus.training).append(
                dialogue
            )
    return corpus


def load_for_evaluation(path: Path, config: Config) -> Corpus:
    """Return a card's test or validation set, or else all dialogues."""
    path = locate(path)
    if (path / CARD).is_file() and (card := read_card(path)).test_archives:
        test = _read_archives(card.test_archives, config).dialogues
        return Corpus(f"{path.resolve().name} (test set)", path, [], test, card, card.background)
    corpus = load_corpus(path, config)
    if corpus.validation:
        return replace(corpus, name=f"{corpus.name} (validation set)", training=[])
    return corpus


def locate(path: Path) -> Path:
    """Outside a checkout, `corpora/…` means the cards that were installed with the package."""
    packaged = Path(corpora.__file__).parent.parent / path
    is_packaged = path.parts[:1] == ("corpora",) and not path.exists() and packaged.exists()
    return packaged if is_packaged else path


def _read_archives(archives: tuple[Archive, ...], config: Config) -> Contents:
    cache = config.data_folder / "corpora"
    try:
        parts = [read_archive(archive, cache, config.corpus_mirror) for archive in archives]
    except UnavailableError as error:
        names = " and ".join(archive.name for archive in archives)
        raise UnavailableError(
            f"{error}\nPut {names} in {cache}, or set BOT_CORPUS_MIRROR to a folder or URL that "
            "has the files, and run this again."
        ) from error
    return Contents(
        [dialogue for each in parts for dialogue in each.dialogues],
        [skipped for each in parts for skipped in each.skipped],
    )
