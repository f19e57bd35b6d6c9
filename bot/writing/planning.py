"""Fits a text model's unit, size and schedule to its text."""

import logging
import random
import re
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from bot.config import Config
from bot.language import Language, chat_language, has_japanese, has_kana, language_of
from bot.record import CorpusRecord, Record, TextRecord, read_record
from bot.store import BASES, ModelStore
from bot.text import clean
from bot.training.lessons import Lessons
from bot.training.plan import Plan
from bot.writing import korean
from seq2seq.errors import UserError
from seq2seq.model_files import ModelFolder
from seq2seq.sequences import Segment
from seq2seq.settings import NetworkSettings, TrainingSettings
from seq2seq.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

MAX_CHARACTERS = 50_000_000
_MAX_CHARACTERS_ON_A_BASE = 300_000
_VOCABULARY_SIZE = 8192
_MAX_HELD_OUT_CHARACTERS = 40_000
_BLOCKS = 100  # a running text is held out in stretches of a hundredth
_SAMPLE = 2000


class Shape(NamedTuple):
    """What the command line asks for. None leaves the choice to the text."""

    unit: Literal["word", "char"] | None = None
    stream: bool | None = None
    cell: Literal["lstm", "gru", "rnn"] | None = None
    layers: int | None = None
    width: int | None = None
    epochs: int | None = None


class _Size(NamedTuple):
    width: int
    embedding_size: int
    training: TrainingSettings


_FEW_WORDS = _Size(
    112,
    112,
    TrainingSettings(
        epochs=24,
        learning_rate=0.015,
        weight_decay=0.35,
        dropout=0.2,
        token_dropout=0.15,
        output_dropout=0.6,
    ),
)
_SMALL = _Size(192, 96, TrainingSettings(epochs=12, dropout=0.3))
_MEDIUM = _Size(256, 128, TrainingSettings(epochs=8, dropout=0.2))
_LARGE = _Size(384, 192, TrainingSettings(epochs=5))
_ON_A_BASE = TrainingSettings(epochs=4, optimizer="adamw", learning_rate=5e-4)
_MAX_TOKENS_SEEN = 2_000_000  # about four minutes on two cores


def plan_text(
    path: Path, lines: Sequence[str], shape: Shape, config: Config
) -> tuple[Plan, ModelFolder | None]:
    """Return the plan, and the base to start from, if any."""
    if (characters := sum(map(len, lines))) > MAX_CHARACTERS:
        raise UserError(f"{path} is past the limit of {MAX_CHARACTERS:,} characters. Use a part.")
    sample = _sample(lines)
    language = _language(" ".join(sample))
    kind = _kind(lines, sample, language, shape)
    lines = list(map(korean.split, lines)) if kind.korean else lines
    base = None
    wants_own_network = shape.cell or shape.layers or shape.width
    is_short = characters <= _MAX_CHARACTERS_ON_A_BASE
    if kind.unit == "word" and language != "other" and is_short and not wants_own_network:
        base = ModelStore(config.data_folder).open(BASES[chat_language(language)])
    tokenizer = base.load_tokenizer() if base else _tokenizer(lines, kind, language)
    lines = lines if tokenizer.verbatim else list(map(clean, lines))
    sample = _sample(lines)
    per_character = sum(len(tokenizer.encode(line)) + 1 for line in sample) / sum(map(len, sample))
    tokens = round(per_character * sum(map(len, lines)))
    network, settings = _design(tokens, kind.unit, tokenizer, base, shape)
    settings = settings.model_copy(update={"seed": config.from_scratch.seed})
    logger.info(
        "Read %s: %s lines, %s characters. Learning %s by %s, %s.",
        *(clean(path.name), f"{len(lines):,}", f"{characters:,}"),
        "one running text" if kind.stream else "separate lines",
        kind.unit,
        "from the base"
        if base
        else f"with a new {network.layers} × {network.hidden_size} {network.cell}",
    )
    parent = read_record(base) if base else None
    plan = Plan(
        sources=[path.resolve().as_uri()],
        record=Record(
            language=language,
            corpora=[CorpusRecord(name=clean(path.name), dialogues=len(lines))],
            inherited_corpora=parent.corpora if parent else [],
            text=kind,
        ),
        network=network,
        settings=settings,
        pieces=tokenizer.pieces,
        verbatim=tokenizer.verbatim,
        lessons=_split(lines, kind.stream, settings.seed),
    )
    return plan, base


def _sample(lines: Sequence[str]) -> list[str]:
    return [line[:_SAMPLE] for line in lines[:: len(lines) // _SAMPLE + 1]]


def _language(text: str) -> Language:
    language = language_of([text])
    return "other" if language == "ja" and 20 * sum(map(has_kana, text)) < len(text) else language


def _kind(lines: Sequence[str], sample: list[str], language: Language, shape: Shape) -> TextRecord:
    text, length = " ".join(sample), statistics.mean(map(len, lines))
    is_korean = korean.is_korean(text)
    is_chinese = language == "other" and not is_korean and has_japanese(text[len(text) // 2 :][:50])
    if is_chinese and shape.unit == "word":
        raise UserError("There is no word splitter for Chinese. Train with --unit char.")
    has_words = length > 10 and (language == "ja" or text.count(" ") > 1.5 * len(sample))
    unit = shape.unit or ("word" if has_words and not is_chinese else "char")
    ended = statistics.mean(bool(re.search(r"[.。!?！？\"”」』]$", line)) for line in sample)
    is_wrapped = len(lines) > 1000 and length > 40 and 0.1 < ended < 0.5
    stream = (length > 100 or is_wrapped) if shape.stream is None else shape.stream
    return TextRecord(unit=unit, stream=stream, korean=is_korean and unit == "word")


def _tokenizer(lines: Sequence[str], kind: TextRecord, language: Language) -> Tokenizer:
    if kind.unit == "char":
        return Tokenizer.build_characters(lines, 2 * _VOCABULARY_SIZE)
    build = Tokenizer.build if language == "ja" else Tokenizer.build_spaced_words
    return build(lines, _VOCABULARY_SIZE)


def _design(
    tokens: int, unit: str, tokenizer: Tokenizer, base: ModelFolder | None, shape: Shape
) -> tuple[NetworkSettings, TrainingSettings]:
    small = _FEW_WORDS if unit == "word" else _SMALL
    size = small if tokens < 50_000 else _MEDIUM if tokens < 250_000 else _LARGE
    training = _ON_A_BASE if base else size.training
    epochs = shape.epochs or max(1, min(training.epochs, _MAX_TOKENS_SEEN // tokens))
    training = training.model_copy(
        update={"epochs": epochs, "patience": epochs, "chunk_tokens": 128}
    )
    if base:
        return base.manifest.network, training
    width = shape.width or size.width
    network = NetworkSettings(
        vocabulary_size=len(tokenizer),
        embedding_size=size.embedding_size * width // size.width,
        hidden_size=width,
        cell=shape.cell or "lstm",
        layers=shape.layers or 1,
        attention_heads=2,
        head_size=32,
        attention_window=128,
    )
    return network, training


def _split(lines: Sequence[str], stream: bool, seed: int) -> Lessons:
    """Hold out a tenth, by lot."""
    if stream:
        step = sum(map(len, lines)) // _BLOCKS + 200
        documents, length = list[list[Segment]](), step
        for piece in (line[at : at + step] for line in lines for at in range(0, len(line), step)):
            if length >= step:
                documents.append([])
                length = 0
            documents[-1].append(Segment(piece))
            length += len(piece)
    else:
        documents = [[Segment(line)] for line in lines]
    random.Random(seed).shuffle(documents)
    share = min(0.1, _MAX_HELD_OUT_CHARACTERS / sum(map(len, lines)))
    count = max(1, round(share * len(documents))) if len(documents) >= 20 else 0
    return Lessons(training=documents[count:], validation=documents[:count])
