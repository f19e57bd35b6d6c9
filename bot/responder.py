"""Answers a list of turns: cleans them, drafts candidates, ranks them, or falls back."""

import zlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from bot.candidates import Candidate, assess, rank
from bot.config import Config, ReplySettings
from bot.dialogue import BOT, USER, alternate
from bot.record import read_record
from bot.text import clean, has_japanese, letters, without_urls
from seq2seq.decoding import decode
from seq2seq.model import Context
from seq2seq.model_files import ModelFolder
from seq2seq.sequences import Segment

MAX_TURN_CHARACTERS = 200  # a longer turn is read from this far before its end
_MAX_CONTEXT_CHARACTERS = 300
_NEUTRAL_TURN = {"ja": "そうなんですね", "other": "I see."}


class Reply(NamedTuple):
    text: str
    source: Literal["model", "unreadable", "no_reply"]  # the last two are fallback lines
    candidates: Sequence[Candidate] = ()  # best first


def prepare(message: str) -> str:
    """Return as much of `message` as the model reads, cleaned."""
    tail = message.rstrip()[-20 * MAX_TURN_CHARACTERS :]  # this cut only bounds the cleaning
    return without_urls(clean(tail))[-MAX_TURN_CHARACTERS:].lstrip()


class Responder:
    """Keeps nothing between calls. With a `seed`, the same turns always get the same reply."""

    def __init__(self, folder: ModelFolder, config: Config, seed: int | None = None) -> None:
        self._model = folder.load_model()
        self._language = read_record(folder).language
        self._config, self._seed = config, seed
        self._known_letters = set("".join(self._model.tokenizer.pieces))
        self._neutral = self._model.read([Segment(_NEUTRAL_TURN[self._language])], BOT, False)

    def respond(self, turns: Sequence[str], refused: Sequence[str] = ()) -> Reply:
        """Answer the last of `turns`, which is the user's, with none of the `refused` replies."""
        turns = [prepare(turn) for turn in turns]
        rng = self._rng([*turns, *refused])
        if not turns or not self._can_read(turns[-1], has_context=len(turns) > 1):
            return self._fall_back("unreadable", [*turns, *refused], rng)
        settings = self._config.replies
        if refused and settings.temperature == 0:  # greedy decoding has only one answer
            settings = settings.model_copy(update={"temperature": ReplySettings().temperature})
        candidates = [
            each for each in self._draft(turns, settings, rng) if each.text not in refused
        ]
        if candidates and candidates[0].score is not None:
            return Reply(candidates[0].text, "model", candidates)
        return self._fall_back("no_reply", [*turns, *refused], rng)._replace(candidates=candidates)

    def _can_read(self, message: str, has_context: bool) -> bool:
        spelled = letters(message)
        if not self._known_letters.intersection(spelled):
            return False
        # In the middle of a talk, "OK" or "PS5" is an answer and not another language.
        is_stray_word = has_context and spelled.isascii() and message.count(" ") < 2
        return is_stray_word or self._language != "ja" or has_japanese(message)

    def _draft(
        self, turns: Sequence[str], settings: ReplySettings, rng: np.random.Generator
    ) -> list[Candidate]:
        count = settings.drafts if settings.temperature else 1
        written = decode(self._model, self._read(turns), settings, count, rng)
        drafts = {self._model.tokenizer.decode(draft.tokens): draft for draft in written}
        blandness = np.zeros(len(drafts), np.float32)
        if len(drafts) > 1 and settings.blandness_penalty:
            anywhere = self._model.score(self._neutral, [draft.tokens for draft in drafts.values()])
            blandness = settings.blandness_penalty * anywhere
        scored = zip(drafts.items(), blandness.tolist(), strict=True)
        return rank([assess(text, draft, bland, turns) for (text, draft), bland in scored])

    def _read(self, turns: Sequence[str]) -> Context:
        lengths = np.cumsum([len(turn) + 1 for turn in reversed(turns)])
        recent = turns[-int((lengths <= _MAX_CONTEXT_CHARACTERS).sum()) :]
        first_speaker = USER if len(recent) % 2 else BOT
        document = [turn.segment() for turn in alternate(recent, first_speaker)]
        opening = len(recent) == len(turns) and self._model.opens(document[0])
        return self._model.read(document, BOT, opening)

    def _fall_back(
        self, source: Literal["unreadable", "no_reply"], said: list[str], rng: np.random.Generator
    ) -> Reply:
        lines: Sequence[str] = getattr(self._config.fallbacks, source)
        used = {prepare(turn) for turn in said}
        fresh = [line for line in lines if prepare(line) not in used] or lines
        return Reply(fresh[int(rng.integers(len(fresh)))], source)

    def _rng(self, texts: Sequence[str]) -> np.random.Generator:
        if self._seed is None:
            return np.random.default_rng()
        return np.random.default_rng([self._seed % 2**64, zlib.crc32("\n".join(texts).encode())])
